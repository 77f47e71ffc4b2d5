/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BTF_FUNCTION_H
#define PERF_BTF_FUNCTION_H

#include "util/btf/types.h"
#include "util/symbol.h"

/* ENOENT if it has no record, ENOTUNIQ if several differ. */
struct error *btf_types__function(struct btf_types *types, const char *name,
				  const struct btf_function **result);

/* Whether the record @function seems to come from another source file than @symbol's code. */
bool btf_function__is_stray(const struct btf_function *function, const struct btf_types *types,
			    struct symbols *symbols, const struct symbol *symbol);

#endif
