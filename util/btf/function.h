/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BTF_FUNCTION_H
#define PERF_BTF_FUNCTION_H

#include "util/btf/types.h"

/* ENOENT if it has no record, ENOTUNIQ if several differ. */
struct error *btf_types__function(struct btf_types *types, const char *name,
				  const struct btf_function **result);

#endif
