/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_LIST_H
#define PERF_VALUE_LIST_H

#include "util/expr/absence.h"
#include "util/place/place.h"

/* What can be named as an argument at a place. Nothing here prints or leaves a note. */

enum variable_kind {
	VARIABLE_PARAMETER,
	VARIABLE_LOCAL,
	VARIABLE_GLOBAL,
	VARIABLE_MEMBER,
};

/* Bytes from the symbol of the place; @end is past the last. */
struct offset_range {
	s64 start, end;
};

struct listed_variable {
	const char *name;	/* "f_flags" */
	const char *expression; /* "file->f_flags", as a spec takes it */
	const char *type;	/* "struct file*" */
	enum variable_kind kind;
	enum absence absence;
	const char *reason;		 /* in words; NULL if a probe can read it */
	const char *origin;		 /* if it can: "register %di" */
	bool has_members;		 /* list_members() has something to say */
	bool is_string;			 /* ":string" applies */
	VEC(struct offset_range) ranges; /* where it can be read, if asked for */
};

DEFINE_VEC(listed_variables, struct listed_variable);

struct list_options {
	bool externs;
	bool ranges;
	bool at_return;
};

/* Appends the parameters in their order, then the locals, then the globals. */
struct error *list_variables(const struct probe_place *place, const struct list_options *options,
			     struct listed_variables *variables);

/* Appends the members of the struct, class or union that @expression is or points to. */
struct error *list_members(const struct probe_place *place, const char *expression,
			   struct listed_variables *members);

#endif
