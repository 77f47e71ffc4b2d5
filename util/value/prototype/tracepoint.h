/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_PROTOTYPE_TRACEPOINT_H
#define PERF_VALUE_PROTOTYPE_TRACEPOINT_H

#include "util/dwarf/prototype.h"
#include "util/place/tracepoint.h"

/* The arguments of the tracepoint at @place. *@debuginfo is set if their types are from DWARF. */
struct error *tracepoint_prototype(const struct probe_place *place, struct prototype *prototype,
				   struct debuginfo **debuginfo);

#endif
