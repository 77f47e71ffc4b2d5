/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_TARGET_VARIABLE_H
#define PERF_TARGET_VARIABLE_H

#include "util/expr/chain.h"
#include "util/target/target.h"

/* The global of that name, or else the only variable. */
const struct symbol *find_variable_symbol(struct target *target, const char *name);

/* How the code of a program reaches static memory. */
struct binding {
	u64 address;  /* in the image */
	bool is_slot; /* the loader stores the variable's address there, and @offset counts from it
		       */
	s64 offset;
};

/* For @chain, which starts from an image address or a symbol. */
enum absence bind_variable(struct target *target, const struct expr_chain *chain,
			   struct binding *binding);

#endif
