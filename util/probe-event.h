/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PROBE_EVENT_H
#define PERF_PROBE_EVENT_H

#include "util/place/return/exits.h"
#include "util/probe-finder.h"
#include "util/syntax/definition.h"
#include "util/tracefs/obstacle.h"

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
	enum ban_search bans;
	enum return_method returns;
};

/* One line for tracefs, and where it came from. */
struct probe {
	const struct probe_spec *spec;
	struct probe_place place;
	struct definition definition;
	const struct elf_file *program; /* of a uprobe: the file in which its offset was found */

	/* If it stands in for a return probe; else NULL. */
	const struct function_exits *function;
	const struct function_exit *exit;

	const char *wanted_event; /* its name before any number */
	bool is_partial;	  /* it lacks a value that was asked for */
	bool may_number;
	bool may_skip; /* a wildcard found it, so the add goes on if the kernel refuses the place */
};

DEFINE_VEC(probes, struct probe);

/* All that one command adds, worked out in full before the kernel is touched. */
struct probe_plan {
	struct probes probes;
	struct strmap taken_names; /* "GROUP/EVENT" of each */
};

/* Appends the targets of @plan, each once. */
void probe_plan__targets(const struct probe_plan *plan, struct arena *arena,
			 struct target_list *targets);

/* The target that -x, -m or -k selects. */
struct error *select_target(struct targets *targets, const struct probe_options *options,
			    struct target **target);

/* The places of @point there; without -m or -x, those in loaded modules if vmlinux has none. */
struct error *resolve_point(struct targets *targets, const struct probe_options *options,
			    const struct probe_point *point, struct probe_places *places);

/*
 * Names the events again, off the "GROUP/EVENT" keys of @taken, to which it adds. @splits gives
 * each site an event of its own.
 */
struct error *probe_plan__rename(struct probe_plan *plan, struct arena *arena, struct strmap *taken,
				 bool splits);

/* spec -> places -> arguments -> anchor -> name -> checked definitions, appended to @plan. */
struct error *probe_plan__add(struct probe_plan *plan, struct targets *targets,
			      const struct probe_options *options, const struct probe_spec *spec);

#endif
