/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PROBE_ARGUMENT_H
#define PERF_PROBE_ARGUMENT_H

#include "util/place/place.h"
#include "util/syntax/definition.h"
#include "util/syntax/spec.h"

/* The arguments of one spec, to be read at each of its places. */
struct argument_request {
	const struct probe_spec *spec;
	const struct probe_places *places;
	bool allows_partial; /* a place may do without a value that was asked for by name */
	bool has_plain_fields;
	bool computes;
	u32 max_string;
	const struct term *filter; /* its variables must be readable too; may be NULL */
};

/*
 * Fills in the arguments of @definition as they are read at @place. An entry probe is moved past
 * the prologue where the debug info describes the parameters only from there on.
 */
struct error *convert_arguments(const struct argument_request *request, struct probe_place *place,
				struct definition *definition, bool *is_partial);

#endif
