/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PLACE_FUNCTION_GO_COPIES_H
#define PERF_PLACE_FUNCTION_GO_COPIES_H

#include "util/place/place.h"
#include "util/syntax/spec.h"

/*
 * For the entries among @places that are in a Go program without DWARF, adds their inlined copies.
 * It says so instead if those have not what @spec asks for: a return, or arguments in registers.
 */
void add_go_copies(const struct probe_spec *spec, struct probe_places *places);

#endif
