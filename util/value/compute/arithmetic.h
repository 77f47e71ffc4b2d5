/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_COMPUTE_ARITHMETIC_H
#define PERF_VALUE_COMPUTE_ARITHMETIC_H

#include "util/value/compute/computer.h"

/* C's operators on integers and pointers. Each leaves its result in its first scalar. */

/* That of a binary operator, but for '~'. */
enum expr_kind kind_of_sign(const char *sign);

void apply_unary(struct computer *computer, const struct term *term, struct scalar *operand);

/* Any but a comparison. */
struct error *apply_binary(struct computer *computer, const struct term *term, struct scalar *left,
			   struct scalar right);

void apply_choice(struct computer *computer, struct scalar *chosen, struct scalar other,
		  const struct expr *condition);

struct error *apply_cast(struct computer *computer, const struct term *term, struct type *type,
			 struct value *value);

/* The size of @type, whose definition may be in another unit. */
struct error *measure(struct computer *computer, struct type *type, u64 *size);

#endif
