/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_PROTOTYPE_BTF_STRAY_H
#define PERF_VALUE_PROTOTYPE_BTF_STRAY_H

#include "util/btf/types.h"
#include "util/symbol/symbol.h"

/* Whether the record @function seems to come from another source file than @symbol's code. */
bool btf_function__is_stray(const struct btf_function *function, const struct btf_types *types,
			    struct symbols *symbols, const struct symbol *symbol);

#endif
