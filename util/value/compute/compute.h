/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_COMPUTE_COMPUTE_H
#define PERF_VALUE_COMPUTE_COMPUTE_H

#include "util/value/compute/computer.h"

/* Types @term by C's rules. What is only a member or an element of something is not read yet. */
struct error *compute(struct computer *computer, const struct term *term, struct value *value);

/* Comes first: decides what the parser could not, such as whether "(a) - b" is a cast. */
struct error *settle_guesses(struct computer *computer, const struct term **term);

#endif
