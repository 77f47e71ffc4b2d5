/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_CODE_REGION_H
#define PERF_CODE_REGION_H

#include "util/base/string.h"
#include "util/code/instruction.h"

/* A function or a cold part, known by its symbol or else by its unwind record. */
struct region {
	struct site start;
	u64 size;
	const struct symbol *symbol; /* NULL in stripped code */
};

bool region_at(struct target *target, struct site site, struct region *region);

static inline bool region__contains(const struct region *region, struct image_addr address)
{
	return address.value - site__address(region->start).value < region->size;
}

static inline bool is_plt(struct site site)
{
	return starts_with(site.section->name, ".plt") || starts_with(site.section->name, ".iplt");
}

/* Its instructions, without the table that follows them on ppc64le. */
struct error *region__decode(const struct region *region, struct arena *arena,
			     struct target *target, struct instructions *code);

/* The stack pointer as it was at the function's entry: a register plus an offset. */
struct entry_stack {
	unsigned int base; /* a DWARF number */
	s64 offset;
};

/* By the unwind rules at @site. False if there are none, or they say something more involved. */
bool find_entry_stack(struct target *target, struct site site, struct entry_stack *stack);

/* Whether the unwind rules say that the function has pushed something at @site. */
bool has_frame_at(struct target *target, struct site site);

#endif
