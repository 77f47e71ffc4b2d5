/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_PRINTED_H
#define PERF_VALUE_PRINTED_H

#include "util/syntax/definition.h"
#include "util/value/name.h"

/* The arguments of a probe for BPF, as values again: a filter may name them. */

/* NULL if none has the @name. */
const struct definition_argument *find_printed(const struct definition *definition,
					       const char *name);

/* It has the type of its source, or else that of its cast. */
struct error *open_printed(struct named_place *place, const struct definition_argument *argument,
			   struct value *value);

#endif
