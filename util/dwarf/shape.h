/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DWARF_SHAPE_H
#define PERF_DWARF_SHAPE_H

#include "arch/convention.h"
#include "util/dwarf/debuginfo.h"

/* What a calling convention looks at in a type, whose addr is NULL for void. */
struct argument_shape shape_of(Dwarf_Die *declared);

#endif
