/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_SYNTAX_DEFINITION_H
#define PERF_SYNTAX_DEFINITION_H

#include "util/base/error.h"
#include "util/base/strbuf.h"
#include "util/base/vec.h"

/*
 * One line of kprobe_events or uprobe_events:
 *
 *	p:GROUP/EVENT [MODULE:]SYMBOL+OFFSET NAME=FETCH:TYPE ...
 *	r[MAXACTIVE]:GROUP/EVENT PATH:OFFSET[(COUNTER)] ...
 */

enum probe_kind {
	KPROBE,
	UPROBE
};

/* Arguments whose names start with this are ours, and are not shown. */
#define HIDDEN_ARGUMENT "perf__"

struct definition_argument {
	const char *name;  /* NULL leaves it to the kernel */
	const char *fetch; /* NULL if BPF reads it: it is then no part of the line */
	const char *type;  /* NULL leaves it to the kernel */

	/* See util/syntax/facts.h. NULL in a line that was read back. */
	const struct argument_facts *facts;
	const struct read_check *checks; /* see util/trace/read-check.h */
};

struct definition {
	enum probe_kind kind;
	bool is_return;
	unsigned int maxactive; /* 0 leaves it to the kernel */
	const char *group;
	const char *event;
	const char *module;
	const char *symbol; /* of a kprobe; without one, @offset is a raw address */
	const char *path;   /* of a uprobe */
	u64 offset;
	u64 counter_offset; /* of an SDT semaphore in the file, or 0 */
	VEC(struct definition_argument) arguments;
};

DEFINE_VEC(definitions, struct definition);

/* Reads a line as we write it or as the kernel lists it. The names are set as far as it got. */
struct error *definition__parse(struct arena *arena, enum probe_kind kind, const char *line,
				struct definition *definition);

/* Without the newline. */
void definition__format(const struct definition *definition, struct strbuf *text);
void definition__format_place(const struct definition *definition, struct strbuf *text);
void definition__format_arguments(const struct definition *definition, struct strbuf *text);

/* For maps: "GROUP/EVENT", and that with the place. */
const char *definition__event_key(struct arena *arena, const struct definition *definition);
const char *definition__site_key(struct arena *arena, const struct definition *definition);

/* Whether it records text, or an array of texts. */
bool definition_argument__is_string(const struct definition_argument *argument);

/* Whether the kernel lets the two be sites of one event. */
bool definition__same_format(const struct definition *a, const struct definition *b);

/* Whether @listed, a line that the kernel lists, reads the values that @written asked for. */
bool definition__same_values(const struct definition *written, const struct definition *listed);

/* Whether @text stays one word of one line, which has no quoting and in which '#' is a comment. */
bool is_tracefs_word(const char *text);

/* Whether the kernel reads all of @text as the name of a symbol or a module. */
bool is_symbol_word(const char *text);

#endif
