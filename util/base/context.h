/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BASE_CONTEXT_H
#define PERF_BASE_CONTEXT_H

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
	const char *probe_help;	 /* private to util/kernel/tracefs.c */

	bool no_index;		   /* neither read nor write an index on disk */
	struct progress *progress; /* told of long work; may be NULL */

	bool is_rehearsal; /* no line will be written, so nothing is created for one */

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

/* All the notes, one a line. */
const char *context__join_notes(const struct context *context, struct arena *arena);

#endif
