/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PROBE_OPTIONS_H
#define PERF_PROBE_OPTIONS_H

#include "util/probe-finder.h"
#include "util/tracefs/refusal.h"

#define DEFAULT_MAX_PROBES 128

/* How %return is probed in a program: see util/probe/return.c. */
enum return_method {
	RETURNS_SAFELY,	  /* by the kernel's return probe if that is harmless, else at the exits */
	RETURNS_AT_EXITS, /* at the exits, unless they do not see each return */
	RETURNS_PAIRED,	  /* at all that may be an exit, for a reader who pairs them with entries */
	RETURNS_BY_KERNEL, /* --uretprobe */
};

struct probe_options {
	const char *module;  /* -m */
	const char *program; /* -x */
	struct finder_options finder;
	int max_probes;
	int maxactive;	       /* for return probes; 0 leaves it to the kernel */
	bool partial;	       /* places that lack a value get an event of their own */
	bool may_be_in_kernel; /* with -p alone, look there for what the process lacks */
	bool has_plain_fields; /* "path:string" is named path, not path_string */
	bool force;	       /* a name that is taken gets a number */
	bool splits_lines;     /* each line that a pattern matches gets an event */
	bool computes;	       /* for BPF: arguments have data and a display, and no operand */
	int max_string;	       /* --max-string; 0 is the default */
	bool only_counts;      /* no line is printed, so a tracepoint needs no values by default */
	bool is_lenient;       /* a match of a wildcard does without what it does not have */
	bool pairs_entries;    /* the reader tells a further turn of an opening loop from a call */
	const struct term
		*filter; /* of a trace with BPF, whose variables may move an entry probe */
	enum ban_search bans;
	enum return_method returns;
};

#endif
