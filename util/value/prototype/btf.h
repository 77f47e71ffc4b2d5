/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_PROTOTYPE_BTF_H
#define PERF_VALUE_PROTOTYPE_BTF_H

#include "util/dwarf/prototype.h"
#include "util/place/place.h"

/* The parameters at @place, each with its location. Fails where BTF cannot vouch for them. */
struct error *btf_prototype(const struct probe_place *place, struct prototype *prototype);

#endif
