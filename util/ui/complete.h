/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_UI_COMPLETE_H
#define PERF_UI_COMPLETE_H

#include "util/probe-event.h"

/* What a shell may put in place of the end of a word. Any failure just leaves nothing to offer. */

enum completion_kind {
	COMPLETE_WORDS,
	COMPLETE_PARTS, /* of a spec: more may follow, so a quote stays open */
	COMPLETE_FILES,
	COMPLETE_DIRECTORIES,
};

struct completion {
	enum completion_kind kind;
	const char *fragment; /* the end of what was typed, with which each candidate starts */
	struct strings candidates;
	bool is_single_quoted; /* the cursor stands inside '...' */

	struct arena *arena;
	struct targets *targets;
	const struct probe_options *options;
};

/* Keeps @candidate if it continues the fragment with characters that the shell takes as text. */
void completion__offer(struct completion *completion, const char *candidate);

void complete_function(struct completion *completion, const char *typed);
void complete_spec(struct completion *completion, const char *typed);
void complete_event(struct completion *completion, const char *typed);
void complete_module(struct completion *completion);

/* "KIND FRAGMENT", then one candidate a line. */
void completion__print(struct completion *completion);

#endif
