/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PLACE_FUNCTION_THUNKS_H
#define PERF_PLACE_FUNCTION_THUNKS_H

#include "util/place/place.h"

/*
 * A virtual call by way of a later base goes to a thunk, which moves "this" and goes on to the
 * function. gcc may copy a short function into it instead, and describes neither. Appends such a
 * thunk of any of @places, as another entry of that function.
 */
struct error *add_copies_in_thunks(struct target *target, struct probe_places *places);

#endif
