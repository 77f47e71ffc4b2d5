/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PLAN_OPERANDS_H
#define PERF_PLAN_OPERANDS_H

#include "util/symbol/kallsyms.h"
#include "util/syntax/definition.h"

/* Whether the operands of a module's probe keep their meaning once the probe has been saved. */

/* Fails if one is a run-time address, which holds only until the module is unloaded. */
struct error *check_no_module_address(const struct definition *definition);

/* The same, and if this kernel might take an "@NAME" for another's symbol. May read @kallsyms. */
struct error *check_module_operands(struct context *context, struct kallsyms *kallsyms,
				    const struct definition *definition);

#endif
