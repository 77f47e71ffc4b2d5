/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DWARF_VARIABLE_H
#define PERF_DWARF_VARIABLE_H

#include "util/dwarf/frame.h"

struct variable {
	Dwarf_Die die;
	const char *name;
	bool is_parameter;
	bool is_global;
	Dwarf_Die scope;     /* the block that holds a local */
	enum absence reason; /* why it has no value here, wherever it is stored */
};

DEFINE_VEC(variables, struct variable);

/* Appends the parameters and locals in scope, then the globals if asked; one for each name. */
void find_variables(struct arena *arena, struct frame *frame, bool with_globals,
		    struct variables *variables);

/* What @name means in @frame. Failing all else, a local in another block, with a reason. */
bool find_variable(struct frame *frame, const char *name, struct variable *variable);

/* Go lists results among the parameters. */
bool is_result_parameter(Dwarf_Die *die);

/* The DIE that says where a global or a static member is stored; else @declaration itself. */
Dwarf_Die find_definition_of(struct frame *frame, Dwarf_Die *declaration);

#endif
