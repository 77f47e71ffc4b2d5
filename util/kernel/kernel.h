/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_KERNEL_KERNEL_H
#define PERF_KERNEL_KERNEL_H

#include "util/base/context.h"
#include "util/elf/layout.h"

/* What procfs and sysfs say of the running kernel. Module names are spelled with '_'. */

const char *kernel__release(struct context *context);

/* Whether its release is below @version, such as "5.14". It may have later changes even so. */
bool kernel__is_before(struct context *context, const char *version);

/* NULL if the architecture is not supported. */
const struct arch *kernel__arch(struct context *context);

/* Fails if @file is for another architecture. */
struct error *kernel__check_can_run(struct context *context, const struct elf_file *file,
				    bool is_program);

/* Of a loaded module, or of vmlinux if @module is NULL. NULL if the kernel does not say. */
const char *kernel__build_id(struct context *context, const char *module);

bool kernel__has_module(struct context *context, const char *module);
void kernel__list_modules(struct context *context, struct strings *modules);

/* False if the section is not loaded or its address is hidden. */
bool kernel__section_address(struct context *context, const char *module, const char *section,
			     struct runtime_addr *address);

#endif
