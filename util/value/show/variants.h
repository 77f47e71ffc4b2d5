/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_SHOW_VARIANTS_H
#define PERF_VALUE_SHOW_VARIANTS_H

#include "util/value/show/builder.h"

/* An enum of Rust's that holds data. @variants is its DW_TAG_variant_part. */
struct display *show_variants(struct builder *builder, struct object object, Dwarf_Die *variants,
			      show_function show_members);

/* Whether @value is its variant @name; NULL if it has none of that name. */
const struct expr *test_for_variant(struct value value, const char *name);

#endif
