/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_COMPUTE_LOOKUP_H
#define PERF_VALUE_COMPUTE_LOOKUP_H

#include "util/dwarf/made-type.h"
#include "util/dwarf/named-type.h"
#include "util/syntax/term.h"
#include "util/target/target.h"

/*
 * Types and enumerators are sought as the source would at @frame, which may be NULL or have no
 * scope, and then in all of the target, by DWARF or BTF. A module also has those of the kernel.
 * ENOENT means that there is none of that name.
 */

/* The die of @type has no addr for void. */
struct error *find_type(struct target *target, struct frame *frame, const struct type_name *name,
			struct type *type);

/* Only a name with a capital is sought beyond the frame: a misspelt variable should fail fast. */
struct error *find_enumerator(struct target *target, struct frame *frame, const char *name,
			      struct named_type *enumerator);

/* One that has no file is the running kernel, or a module of it. */
static inline bool has_big_endian_data(const struct target *target)
{
	return target->file ? target->file->is_big_endian : __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;
}

struct error *target__made_types(struct target *target, const struct made_types **result);

/* Whether @type came from BTF. */
bool is_from_btf(const struct target *target, const struct type *type);

#endif
