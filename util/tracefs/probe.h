/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACEFS_PROBE_H
#define PERF_TRACEFS_PROBE_H

#include "util/place/place.h"
#include "util/place/return/exits.h"
#include "util/syntax/definition.h"
#include "util/syntax/spec.h"

/* One line for tracefs, and where it came from. */
struct probe {
	const struct probe_spec *spec;
	struct probe_place place;
	struct definition definition;
	const struct elf_file *program; /* of a uprobe: the file in which its offset was found */

	/* If it stands in for a return probe; else NULL. */
	const struct function_exits *function;
	const struct function_exit *exit;
	const struct probe_place *entry; /* where that would be, and the arguments were resolved */

	struct caveats
		*caveats; /* shared by the probes of a spec; NULL for those of a saved plan */

	const char *wanted_event; /* its name before any number */
	bool is_partial;	  /* it lacks a value that was asked for */
	bool may_number;
	bool may_skip; /* a wildcard found it, so the add goes on if the kernel refuses the place */
	bool is_unasked; /* and without a word, since perf has chosen that */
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

/*
 * Renames the events to avoid the "GROUP/EVENT" keys of @taken, and adds the new names to it.
 * @splits gives each site an event of its own.
 */
struct error *probe_plan__rename(struct probe_plan *plan, struct arena *arena, struct strmap *taken,
				 bool splits);

/* Gives @probe the first name that is not in @taken, and adds that. */
struct error *name_new_event(struct arena *arena, struct strmap *taken, struct probe *probe);

#endif
