/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TRACE_WILDCARD_H
#define PERF_TRACE_WILDCARD_H

#include "util/base/context.h"

/* What a trace says of a wildcard, which may match thousands of functions. -v says it all. */

/* More would take the kernel minutes to arm. --max-probes overrides it. */
#define MAX_TRACED_PLACES 10000

/* Cuts the context's notes from @first on down to a few, and a line that counts the rest. */
void wildcard__fold_notes(struct context *context, const char *pattern, size_t first);

/* Replaces the notes from @first on with one line. @functions have no probe on their returns. */
void wildcard__tell_untimed(struct context *context, const char *pattern, size_t first,
			    size_t inlined_copies, struct strings *functions);

/* For the @labels of probes to which the filter does not apply. */
void warn_of_unfiltered(struct context *context, const struct strings *labels);

#endif
