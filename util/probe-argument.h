/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PROBE_ARGUMENT_H
#define PERF_PROBE_ARGUMENT_H

#include "util/probe-place.h"
#include "util/syntax/definition.h"
#include "util/syntax/spec.h"

/*
 * Fills in the arguments of @definition as they are read at @place. An entry probe is moved past
 * the prologue where the debug info describes the parameters only from there on.
 */
struct error *convert_arguments(struct probe_place *place, const struct probe_spec *spec,
				struct definition *definition);

#endif
