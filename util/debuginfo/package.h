/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DEBUGINFO_PACKAGE_H
#define PERF_DEBUGINFO_PACKAGE_H

#include "util/base/context.h"
#include "util/elf/file.h"

/* A sentence on how to get debug info, by the habits of the distribution that the file is from. */
const char *kernel_debug_advice(struct context *context, const char *release);
const char *program_debug_advice(struct context *context, const struct elf_file *program);

/* The same for a kernel's source. @release is NULL if it is unknown. */
const char *kernel_source_advice(struct context *context, const char *release);

#endif
