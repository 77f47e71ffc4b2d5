// SPDX-License-Identifier: GPL-2.0
/*
 * What follows a call that never returns is another path's code. The debug info names only the
 * functions that are declared so, not those that the compiler has found out about.
 */
#include "util/code/dead-end.h"

#include "util/base/string.h"
#include "util/code/reference.h"

#define MAX_CALLEE 1024 /* bytes */

bool is_name_of_dead_end(const char *callee)
{
	static const char *const globs[] = {
		"__stack_chk_fail*", "abort",	      "exit",		"_exit",
		"__assert_fail",     "panic",	      "do_exit",	"*fortify_panic",
		"__cxa_throw",	     "__cxa_rethrow", "_Unwind_Resume", "longjmp",
		"_longjmp",	     "siglongjmp",    "__longjmp_chk",	"_ZSt*__throw_*",
		"_ZSt9terminatev"
	};

	for (size_t i = 0; i < ARRAY_SIZE(globs); i++) {
		if (glob_matches(globs[i], callee))
			return true;
	}
	return false;
}

static bool has_way_out(struct target *target, const struct symbol *function)
{
	u64 start = site__address(function->site).value;
	struct instructions code = {};
	bool runs_on = true;
	ARENA(scratch);

	if (error__ignore(
		    decode_instructions(&scratch, target, function->site, function->size, &code)))
		return true;
	vec_for_each(instruction, &code) {
		enum instruction_kind kind = instruction->kind;

		if (kind == INSTRUCTION_RETURN || kind == INSTRUCTION_UNKNOWN ||
		    (kind == INSTRUCTION_JUMP &&
		     (!instruction->has_destination ||
		      instruction->destination.value - start >= function->size)))
			return true;
		if (kind != INSTRUCTION_NOP)
			runs_on =
				kind != INSTRUCTION_CALL && instruction__falls_through(instruction);
	}
	return runs_on;
}

bool calls_dead_end(struct target *target, const struct instruction *call)
{
	const struct symbol *callee = destination_symbol(target, call);
	const char *name = callee_name(target, call);

	if (!name)
		return false;
	/* A program's own function may have any name. */
	if (callee && streq(callee->name, name))
		return callee->size && callee->size <= MAX_CALLEE && !has_way_out(target, callee);
	return is_name_of_dead_end(name);
}
