/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_DATA_H
#define PERF_VALUE_DATA_H

#include "util/value/reader.h"

/* What fetch.h is for tracefs, this is for BPF: one field, whose facts have data and a display. */

struct error *data_of_value(struct reader *reader, struct value *value,
			    const struct probe_argument *argument, struct reading *reading);

/* For an argument in the kernel's own syntax. */
struct error *data_of_raw(struct reader *reader, const struct probe_argument *argument,
			  struct reading *reading);

/* @facts, which are those of an SDT marker's operand, with data and a display. */
const struct argument_facts *data_of_operand(struct reader *reader,
					     const struct argument_facts *facts);

/* Gives a @reading that has failed a field, which says so at each hit. */
void reading__show_absence(struct reading *reading, struct arena *arena, const char *expression);

#endif
