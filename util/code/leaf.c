// SPDX-License-Identifier: GPL-2.0
#include "util/code/leaf.h"

#include "util/base/string.h"
#include "util/code/effect.h"

#define MAX_LEAF 1024 /* bytes */

/* Whether @branch leads to another function of the source. */
static bool leaves(struct target *target, const struct symbol *own,
		   const struct instruction *branch)
{
	const struct symbol *callee = destination_symbol(target, branch);
	const struct arch *arch = target->arch;

	if (!callee || callee == own)
		return !callee || branch->kind == INSTRUCTION_CALL;
	return !streq(callee->name, "__fentry__") &&
	       !(arch->is_epilogue && arch->is_epilogue(callee->name));
}

bool read_leaf(struct target *target, const struct instruction *call, struct leaf *leaf)
{
	const struct symbol *callee = destination_symbol(target, call);
	struct instructions code = {};
	u64 changed = 0;
	ARENA(scratch);

	if (!callee || !callee->size || callee->size > MAX_LEAF ||
	    call->destination.value >
		    site__address(symbols__entry(target->symbols, callee)).value ||
	    error__ignore(decode_instructions(&scratch, target, callee->site, callee->size, &code)))
		return false;
	*leaf = (struct leaf){};
	vec_for_each(instruction, &code) {
		enum instruction_kind kind = instruction->kind;
		struct effect effect;

		if (kind == INSTRUCTION_UNKNOWN ||
		    ((kind == INSTRUCTION_CALL || kind == INSTRUCTION_JUMP) &&
		     leaves(target, callee, instruction)))
			return false;
		if (kind != INSTRUCTION_OTHER)
			continue;
		effect = instruction__effect(instruction, target->arch);
		leaf->may_store |= instruction__may_store(instruction, &effect, target->arch);
		leaf->inputs |= effect.needed & ~changed;
		changed |= effect.changed;
	}
	return true;
}
