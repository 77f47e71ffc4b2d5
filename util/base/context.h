/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BASE_CONTEXT_H
#define PERF_BASE_CONTEXT_H

#include "util/base/caveat.h"
#include "util/base/progress.h"
#include "util/base/strmap.h"
#include "util/base/vec.h"

struct note {
	const char *line; /* "Warning: TEXT" */
	const char *text;
};

DEFINE_VEC(notes, struct note);

/* What library code shares during one command. */
struct context {
	struct arena *arena; /* owns every spec, target, site and string of the command */
	const char *procfs;
	const char *sysfs;
	const char *tracefs; /* NULL: wherever it is mounted */
	const char *symfs;   /* goes before /boot, /lib/modules and /usr/lib/debug; "" for none */
	const char *source_root; /* -s, or NULL */
	const char *probe_help;	 /* private to util/kernel/features.c */

	bool no_index;		   /* neither read nor write an index on disk */
	struct progress *progress; /* told of long work; may be NULL */

	bool is_rehearsal; /* no line will be written, so nothing is created for one */

	bool inexact;	/* --inexact: go on where a count or a value is known to be unreliable */
	bool unguarded; /* --unguarded: go on without a lease or a journal */
	struct caveats *caveats; /* of the spec that is being planned, or NULL */

	/* Warnings for the user, in order, which the command prints. */
	struct notes notes;
	size_t notes_shown;
	struct strmap noted;
};

/* Takes the roots from PERF_PROBE_PROCFS, PERF_PROBE_SYSFS and PERF_PROBE_TRACEFS, if set. */
void context__init(struct context *context, struct arena *arena);

/* Records a warning, once however often it comes up. */
#define context__warn(context, ...) context__add_note(context, "Warning: ", __VA_ARGS__)
__printf(3, 4) void context__add_note(struct context *context, const char *label,
				      const char *format, ...);

/* Drops the warnings of an attempt that is given up, so that a later one can give them again. */
void context__forget_notes(struct context *context, size_t kept);

/* A warning that says which calls of @function hit. It stays with their count. */
__printf(3, 4) void context__qualify(struct context *context, const char *function,
				     const char *format, ...);

/* The same where no wording would make the count true, so that the spec is refused if strict. */
__printf(3, 4) void context__miscount(struct context *context, const char *function,
				      const char *format, ...);

/* All the notes, one a line. */
const char *context__join_notes(const struct context *context, struct arena *arena);

#endif
