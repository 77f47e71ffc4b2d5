/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_COMPUTE_CONSTANT_H
#define PERF_VALUE_COMPUTE_CONSTANT_H

#include "util/value/compute/computer.h"

/* A number, or one character in quotes. */
struct error *open_literal(struct computer *computer, const struct term *term, struct value *value);

/* Whether the TERM_STRING @term can stand for a number: "a", 'a' or '\n'. */
/* False unless @term is one character in quotes. */
bool open_character(struct computer *computer, const struct term *term, bool is_signed,
		    struct value *value);

bool is_one_character(const struct term *term);

/* An enumerator, an errno name, NULL, true or false. ENOENT if @name is none of those. */
struct error *open_constant(struct computer *computer, const char *name, struct value *value);

/* False unless @term names one of the enumerators of @type. */
bool open_enumerator_of(struct computer *computer, struct type *type, const struct term *term,
			struct value *value);

/* Whether @term is a number with a fraction or, if @has_names, also inf or nan. */
bool is_real_constant(const struct term *term, bool has_names, double *real);

/* The address of the function @name, if there is one. */
bool open_function(struct computer *computer, const char *name, struct value *value);

#endif
