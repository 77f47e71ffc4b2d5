/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BROWSER_ANSWERS_H
#define PERF_BROWSER_ANSWERS_H

#include "util/source/trust.h"
#include "util/probe-event.h"
#include "util/value/list.h"
#include "util/trace/engine.h"

/* What the browser wants to know, as plain data. The code behind -F, -L, -V, -D and -l tells it. */

enum question_kind {
	ASK_FUNCTIONS,
	ASK_SOURCE,	/* of a function */
	ASK_VARIABLES,	/* "POINT", or "POINT EXPRESSION" for members */
	ASK_DEFINITION, /* of a spec */
	ASK_PROBES,	/* any text; a new one reads tracefs again */
};

struct shown_line {
	int number;
	const char *text;  /* its point if the source is missing */
	const char *point; /* "vfs_read:3"; NULL if the line cannot be probed */
};

/* One definition of a function. */
struct shown_source {
	const char *file;
	const char *entry; /* the point of the function as a whole */
	bool has_text;
	enum source_match match;
	VEC(struct shown_line) lines; /* at least one */
};

struct shown_probe {
	const char *event; /* "GROUP:EVENT" */
	const char *place; /* "vfs_read@fs/read_write.c with count" */
	const char *line;  /* in tracefs */
};

struct answer {
	const char *problem; /* NULL if there was none */
	const char *notes;   /* the warnings, one a line */

	/* One of these, by the kind of question. */
	struct strings functions;
	VEC(struct shown_source) sources;
	struct listed_variables variables;
	const char *definitions; /* one a line */
	size_t place_count;
	VEC(struct shown_probe) probes;
};

/* What the command line chose. @targets has opened nothing, and serves as a pattern. */
struct subject {
	const struct targets *targets;
	const struct probe_options *options;
	enum engine engine; /* --engine */
};

/* A context and targets of their own, in @arena. */
struct targets *subject__open(const struct subject *subject, struct arena *arena, bool offline);

/* The answer lies in the arena of @targets, and never changes. */
const struct answer *find_answer(const struct subject *subject, struct targets *targets,
				 enum question_kind kind, const char *text);

#endif
