/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_INDEX_UNPACKED_H
#define PERF_INDEX_UNPACKED_H

#include "util/base/context.h"
#include "util/elf/file.h"

/* elf_file__unpack_sections(), whose result is kept for later runs. */
struct error *unpack_sections_once(struct context *context, struct elf_file *file,
				   struct elf_file **result);

#endif
