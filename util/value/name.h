/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_NAME_H
#define PERF_VALUE_NAME_H

#include "util/value/compute/computer.h"
#include "util/value/reader.h"

/* What the names in an expression mean at a reader's place. */

#define TASK_NAME_SIZE 16

struct named_place {
	struct reader *reader;
	struct reading *reading; /* gets the warnings */
	struct computer computer;
};

/* Gives @place a computer whose state is @place, and which opens names as below. */
struct error *named_place__open(struct named_place *place, struct reader *reader,
				struct reading *reading);

struct error *open_name(struct computer *computer, const struct term *leaf, struct value *value);

struct error *open_variable(struct reader *reader, struct variable *variable, struct value *value);

struct error *check_has_result(const struct reader *reader);

/* Characters at @address: @length of them or, if that is 0, up to a NUL. */
void open_text(struct computer *computer, const char *name, const struct expr *address, u64 length,
	       struct value *value);

#endif
