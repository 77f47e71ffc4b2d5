/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PROBE_ARGUMENT_H
#define PERF_PROBE_ARGUMENT_H

#include "util/place/place.h"
#include "util/probe/options.h"
#include "util/syntax/definition.h"
#include "util/syntax/spec.h"

/* The arguments of one spec, to be read at each of its places. */
struct argument_request {
	const struct probe_spec *spec;
	const struct probe_places *places;
	const struct probe_options *options;
	struct place_counts *counts; /* for each argument, once they have been needed */
};

struct argument_request argument_request__new(struct arena *arena,
					      const struct probe_options *options,
					      const struct probe_spec *spec,
					      const struct probe_places *places);

/*
 * Fills in the arguments of @definition as they are read at @place. An entry probe is moved past
 * the prologue where the debug info describes the parameters only from there on.
 */
struct error *convert_arguments(const struct argument_request *request, struct probe_place *place,
				struct definition *definition, bool *is_partial);

#endif
