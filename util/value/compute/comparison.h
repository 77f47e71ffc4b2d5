/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_COMPUTE_COMPARISON_H
#define PERF_VALUE_COMPUTE_COMPARISON_H

#include "util/value/compute/computer.h"

/* Each gives a tree that is 1 or 0, and that fails whenever a side cannot be read. */

/* By C's rules or, in a filter, by the numbers that are printed: there no unsigned one is -1. */
const struct expr *compare_scalars(struct computer *computer, enum expr_kind relation,
				   struct scalar left, struct scalar right);

/* @value is an integer or has floating point. */
struct error *compare_with_real(struct computer *computer, enum expr_kind relation,
				struct value *value, double real, const struct expr **result);

/* The relation may also be EXPR_MATCH. */
struct error *compare_with_text(struct computer *computer, enum expr_kind relation,
				struct value *value, const char *text, const struct expr **result);

/* Whether @value is characters, or may point at some. */
bool may_be_text(struct computer *computer, struct value *value);

struct error *explain_text_relation(const char *name);

/* For the same test with its sides swapped. */
enum expr_kind mirror_relation(enum expr_kind relation);

/* == or != with a variant of a Rust enum, nullopt or nil. False if @name is none for @value. */
bool compare_with_variant(struct computer *computer, enum expr_kind relation, struct value *value,
			  const char *name, const struct expr **result);

#endif
