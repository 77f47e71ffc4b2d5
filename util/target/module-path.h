/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TARGET_MODULE_PATH_H
#define PERF_TARGET_MODULE_PATH_H

#include "util/base/context.h"
#include "util/base/error.h"

/* The file that modprobe would load for the running kernel. EEXIST if the module is built in. */
struct error *find_module_path(struct context *context, const char *name, const char **path);

/* Adds to @error the loaded and installed modules whose names are close to @name. */
struct error *suggest_modules(struct context *context, const char *name, struct error *error)
	__attribute__((returns_nonnull));

/* "nf-nat.ko.xz" and "nf-nat" both give "nf_nat", the kernel's spelling. */
const char *module_name_of(struct arena *arena, const char *name_or_path);

#endif
