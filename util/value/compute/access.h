/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_COMPUTE_ACCESS_H
#define PERF_VALUE_COMPUTE_ACCESS_H

#include "util/value/compute/computer.h"

/* The operators that lead from @value to a part of it, or to where it is. */

/* @term is a TERM_DOT, a TERM_ARROW, or a name that stands for a member. */
struct error *access_member(struct computer *computer, const struct term *term,
			    struct value *value);

/* @term is a TERM_INDEX or a '*'. @outer is the term that uses it, or NULL. */
struct error *access_element(struct computer *computer, const struct term *term,
			     const struct term *outer, struct scalar index, struct value *value);

struct error *access_address(struct computer *computer, const struct term *term,
			     struct value *value);

/* "buf@len", and gdb's "*buf@len". */
struct error *access_counted(struct computer *computer, const struct term *term,
			     struct scalar count, struct value *value);

/* Makes a string of C++, Rust or Go the array of its characters, and leaves all else alone. */
void enter_library_text(struct computer *computer, struct value *value);

#endif
