/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BASE_OPTIONS_H
#define PERF_BASE_OPTIONS_H

#include "util/base/error.h"
#include "util/base/strbuf.h"
#include "util/base/vec.h"

/*
 * Command-line options, parsed and worded as perf does: bundled short options, unambiguous
 * abbreviations, --no-FLAG, and an end to options at the first other word. getopt_long() has
 * neither perf's messages nor its "value, unless this is the last word" rule.
 */
enum option_type {
	OPTION_FLAG,	 /* value: bool */
	OPTION_COUNT,	 /* value: int, one more at each use */
	OPTION_INTEGER,	 /* value: int */
	OPTION_STRING,	 /* value: const char * */
	OPTION_STRINGS,	 /* value: struct strings, one more at each use */
	OPTION_CALLBACK, /* value: whatever the callback wants */
};

struct option {
	enum option_type type;
	char short_name;
	const char *long_name;
	void *value;
	const char *argument; /* its name in the help */
	const char *help;
	struct error *(*callback)(const struct option *option, const char *argument);
	const char *default_argument; /* used when no value follows; NULL if one must */
	bool exclusive;		      /* cannot be used with another exclusive option */
	const char *companion;	      /* the long name of one that it can be used with even so */
};

struct option_parser {
	struct arena *arena;
	const char *const *usage;     /* ends with NULL */
	const struct option *options; /* ends with one that has no names */

	/* Results */
	struct strings words;		       /* all that follows the options */
	bool saw_separator;		       /* "--" ended the options */
	bool wants_usage;		       /* -h */
	bool wants_manual;		       /* --help */
	const struct option *culprits[2];      /* of an error: help is shown for these alone */
	VEC(const struct option *) exclusives; /* those seen so far */
};

/* @argv starts after the command's name. */
struct error *option_parser__parse(struct option_parser *parser, int argc, const char **argv);

/* The usage lines, then the help of the culprits or else of all options. */
void option_parser__format_usage(const struct option_parser *parser, struct strbuf *text);

#endif
