/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_CMD_TRACE_OPTIONS_H
#define PERF_CMD_TRACE_OPTIONS_H

#include "util/base/options.h"
#include "util/trace/engine.h"

struct follow_options {
	bool why, tree, steps;
	int depth; /* 0 for no limit */
	struct strings also;
};

/* The options of perf probe that only --trace has. */
struct trace_options {
	bool is_wanted;
	bool calls;
	bool summary;
	bool call_chains;
	bool shows_time;
	u64 duration; /* in nanoseconds; 0 for no limit */
	unsigned int pages;
	enum engine engine;
	struct table_options table;
	struct follow_options follow;
	struct follower *follower; /* made from those, or NULL */
	struct strings command;
};

/* Callbacks whose value is the member. */
struct error *on_top(const struct option *option, const char *text);
struct error *on_duration(const struct option *option, const char *text);
struct error *on_buffer_size(const struct option *option, const char *text);
struct error *on_engine(const struct option *option, const char *text);

struct probe_command;

/* With --trace each word is a probe, more options may follow, and "--" starts the command. */
struct error *probe_command__take_trace_words(struct probe_command *command,
					      struct option_parser *parser);

#endif
