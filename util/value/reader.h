/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_READER_H
#define PERF_VALUE_READER_H

#include "util/dwarf/value.h"
#include "util/dwarf/variable.h"
#include "util/operand/operand.h"
#include "util/syntax/spec.h"
#include "util/value/check/pending-instructions.h"

/* Works out arguments at one place. Adding, listing and suggesting all go through it. */
struct reader {
	struct arena *arena;
	struct expr_pool *pool;
	struct probe_place place;
	struct frame frame; /* its scope has no addr without debug info */
	bool at_return;
	bool extends_signs; /* perf itself prints the values, and gives a bitfield its sign */
	bool computes;	    /* for BPF: nothing is spelled for tracefs */
	u32 max_string;	    /* for BPF; 0 is the default */
};

/* One argument of the user's. */
struct reading {
	VEC(struct field) fields;
	enum absence reason; /* why there are none */
	const char *detail;  /* the words for a reason that has none of its own */
	bool needs_prologue; /* reader__leave_prologue() would bring more */
	bool is_unchecked;
	struct strings warnings; /* due if the fields are used */
};

/* Completes "The value is unavailable because ..."; NULL if it is there. */
static inline const char *reading__why(const struct reading *reading)
{
	return reading->reason ? absence__text(reading->reason) ?: reading->detail : NULL;
}

/* @is_fixed keeps it at the very instruction of @place. */
struct error *reader__open(struct reader *reader, const struct probe_place *place, bool at_return,
			   bool is_fixed);

/* Moves an entry to the end of its prologue or, if a call may pass there twice, fixes it. */
void reader__leave_prologue(struct reader *reader);

/* As find_variable(), but the place need not have debug info. */
static inline bool reader__has_variable(struct reader *reader, const char *name,
					struct variable *variable)
{
	return reader->frame.scope.addr && find_variable(&reader->frame, name, variable);
}

/* Fails if there is no debug info for the place. @wanted is for the message. */
struct error *reader__need_frame(struct reader *reader, const char *wanted);

/* Follows a variable or $retval along its path. A name that is unknown here gives ENOENT. */
struct error *reader__find(struct reader *reader, const struct probe_argument *argument,
			   struct reading *reading, struct value *value);

/* A value that is missing at this place is no error, but a reading without fields. */
struct error *reader__read(struct reader *reader, const struct probe_argument *argument,
			   struct reading *reading);

/* The same as if it were the only argument, leaving the prologue if need be. */
struct error *reader__try(struct reader reader, const struct probe_argument *argument,
			  struct reading *reading);

/* As reader__read(), for one of find_variables(), in which any fault becomes the reason. */
void reader__read_variable(struct reader *reader, struct variable *variable,
			   struct reading *reading);

/* Turns @error, if any, into the reason of @reading. */
void reading__absorb(struct reading *reading, struct arena *arena, struct error *error);

#endif
