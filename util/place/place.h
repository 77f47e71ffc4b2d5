/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PLACE_PLACE_H
#define PERF_PLACE_PLACE_H

#include "util/target/target.h"

enum place_kind {
	PLACE_ENTRY,   /* of a real function: the only kind that can have a return probe */
	PLACE_INLINED, /* the start of an inlined copy */
	PLACE_INSIDE,  /* any other instruction */
	PLACE_RETURN,  /* a return instruction, whose plain probe stands in for a return probe */
	PLACE_TRACEPOINT,
};

/* One instruction to probe, and what it is to the user. */
struct probe_place {
	struct target *target;
	struct site site;
	enum place_kind kind;
	const char *function;	     /* the name that it was found by */
	const struct symbol *symbol; /* holds the site; NULL in code without symbols */

	/* With DWARF: the function or inlined copy whose variables are meant. Else addr is NULL. */
	Dwarf_Die scope;

	/*
	 * Where DWARF describes the site: later, if NOPs for patching precede the function. For a
	 * thunk that holds a copy of it, its entry.
	 */
	struct image_addr pc;

	/* Of a probe on a line: its number in the file, else 0; and its row of those at @pc. */
	int line;
	unsigned int view;
	const char *matched_line; /* if a pattern found it: "FUNC:N" or "SRC:N" */

	/* If the probe had to stay off @pc: what the instructions in between do. */
	u64 overwritten; /* registers, as arch/effect.h numbers them */
	bool is_before_store;

	/* The names and arguments of an SDT marker or a cached event; else NULL. */
	const struct definition *preset;
	bool is_cached; /* then its spec adds no arguments */

	struct tracepoint *tracepoint; /* of PLACE_TRACEPOINT: see tracepoint.h */
};

DEFINE_VEC(probe_places, struct probe_place);

struct finder_options {
	bool no_inlines;
};

/* The first instruction of @function that every call runs, and runs once. */
struct error *function_entry(struct target *target, const struct symbol *function,
			     struct site *entry);

/* The place at @site, which is an entry if the site is the start or the entry of a function. */
struct error *probe_place__at(struct target *target, struct site site, struct probe_place *place);

/* The same, named after @symbol, at or after which the site lies. */
struct error *probe_place__in_symbol(struct target *target, const struct symbol *symbol,
				     struct site site, struct probe_place *place);

/* "symbol+offset", for messages. */
const char *probe_place__describe(const struct probe_place *place);

#endif
