/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PROBE_FETCH_H
#define PERF_PROBE_FETCH_H

#include "util/dwarf/value.h"
#include "util/probe-place.h"
#include "util/syntax/definition.h"
#include "util/syntax/spec.h"

/* Spells @value in the kernel's fetch syntax, with the type that @argument asks for or its own. */
struct error *fetch_value(const struct probe_place *place, struct value *value,
			  const struct probe_argument *argument,
			  struct definition_argument *result);

#endif
