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

#endif
