/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_PROTOTYPE_BTF_H
#define PERF_VALUE_PROTOTYPE_BTF_H

#include "util/dwarf/prototype.h"
#include "util/dwarf/value.h"
#include "util/place/place.h"
#include "util/syntax/spec.h"

/* The parameters at @place, each with its location. Fails where BTF cannot vouch for them. */
struct error *btf_prototype(const struct probe_place *place, struct prototype *prototype);

/*
 * Makes @array unavailable if it is known from BTF and @access, an index in @argument's path, would
 * mean another value had the source given the array several dimensions. Gives the words for that,
 * or NULL.
 */
const char *doubt_flat_index(const struct target *target, struct value *array,
			     const struct probe_argument *argument, const struct access *access);

#endif
