/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PROBE_EVENT_H
#define PERF_PROBE_EVENT_H

#include "util/probe-check.h"
#include "util/probe-finder.h"
#include "util/syntax/definition.h"

#define DEFAULT_MAX_PROBES 128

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
	enum ban_search bans;
};

/* One line for tracefs, and where it came from. */
struct probe {
	const struct probe_spec *spec;
	struct probe_place place;
	struct definition definition;
	const struct elf_file *program; /* of a uprobe: the file in which its offset was found */

	const char *wanted_event; /* its name before any number */
	bool is_partial;	  /* it lacks a value that was asked for */
	bool may_number;
	bool may_skip; /* a wildcard found it, so the add goes on if the kernel refuses the place */
};

/* All that one command adds, worked out in full before the kernel is touched. */
struct probe_plan {
	VEC(struct probe) probes;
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
