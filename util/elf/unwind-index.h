/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_ELF_UNWIND_INDEX_H
#define PERF_ELF_UNWIND_INDEX_H

#include "util/elf/layout.h"

/*
 * Where the function or cold part that holds @site starts, by .eh_frame_hdr, which survives
 * stripping. That has no sizes: past a function's end, it is still the answer.
 */
bool unwind_index__start_before(const struct elf_file *file, const struct layout *layout,
				struct site site, struct site *start);

/* The code that one record of .eh_frame describes. */
struct unwind_range {
	struct site start;
	u64 size;
	struct image_addr next_record;
};

bool unwind_index__range_at(const struct elf_file *file, const struct layout *layout,
			    struct site site, struct unwind_range *range);

/* Moves on to the next record. gcc puts that of a cold part right behind its function's. */
bool unwind_index__next_range(const struct elf_file *file, const struct layout *layout,
			      struct unwind_range *range);

#endif
