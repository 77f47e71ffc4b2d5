/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PLACE_SDT_SEMAPHORE_H
#define PERF_PLACE_SDT_SEMAPHORE_H

#include "util/base/context.h"
#include "util/elf/file.h"
#include "util/syntax/definition.h"

/* Fails if the kernel would not set the semaphore of @definition, if any, when @file is loaded. */
struct error *check_semaphore(struct context *context, const struct elf_file *file,
			      const struct definition *definition);

#endif
