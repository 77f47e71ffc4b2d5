// SPDX-License-Identifier: GPL-2.0
/*
 * A compiler that sees all calls of a function drops a result that they ignore or that is constant,
 * but leaves its type in the debug info:
 *
 *	static int save(void) { ...; return 0; }   may leave anything in the result's register
 *
 * So the result counts only if the code of some caller reads it, or if the function is called only
 * through pointers.
 */
#include "util/value/check/dropped-result.h"

#include "arch/result.h"
#include "util/base/string.h"
#include "util/code/callers.h"
#include "util/code/effect.h"
#include "util/dwarf/compiler.h"
#include "util/dwarf/die.h"
#include "util/dwarf/frame.h"
#include "util/dwarf/search.h"
#include "util/dwarf/type.h"

/* Most callers of a static function are this near, which spares reading all of a vmlinux. */
#define NEARBY (64ULL << 10)

/* How far a result is followed: bytes of a run of code, runs after a call, and functions. */
#define RUN_SIZE 96
#define MAX_RUNS 12
#define MAX_FUNCTIONS 8

struct inquiry {
	struct target *target;
	unsigned int number;
	int functions;
};

/* What a caller does with the result. If its paths differ, the highest value wins. */
enum fate {
	FATE_UNKNOWN,
	FATE_RETURNED,
	FATE_NEEDED,
};

bool may_change_result(const struct symbol *function, Dwarf_Die *die)
{
	if (is_from_gcc(die))
		return strstr(function->name, ".isra") || strstr(function->name, ".part");
	/* rustc does not say whether it has optimized. */
	return !function->is_global && unit_compiler(die) == COMPILER_CLANG &&
	       (language_of(die) == DW_LANG_Rust || is_optimized(die));
}

static bool find_destination(struct target *target, const struct instruction *branch,
			     struct site *site)
{
	return branch->has_destination &&
	       layout__code_at(&target->layout, branch->destination, site);
}

/* What the code from @site on does with the register. */
static enum fate follow(const struct inquiry *inquiry, struct site site, int *runs)
{
	struct target *target = inquiry->target;
	const struct arch *arch = target->arch;
	struct instructions code = {};
	enum fate fate = FATE_UNKNOWN;
	ARENA(scratch);

	if (++*runs > MAX_RUNS ||
	    error__ignore(decode_instructions(&scratch, target, site, RUN_SIZE, &code)))
		return fate;
	vec_for_each(instruction, &code) {
		struct effect effect = instruction__effect(instruction, arch);
		enum fate there =
			instruction->kind == INSTRUCTION_RETURN ? FATE_RETURNED : FATE_UNKNOWN;
		bool is_call = instruction->kind == INSTRUCTION_CALL;

		if (effect.needed & register_bit(inquiry->number))
			return FATE_NEEDED;
		if ((!is_call || inquiry->number == arch->argument_registers[0]) &&
		    find_destination(target, instruction, &site))
			there = follow(inquiry, site, runs);
		if (there > fate && (!is_call || there == FATE_NEEDED))
			fate = there;
		if (fate == FATE_NEEDED || is_call ||
		    (instruction->kind > INSTRUCTION_CALL ?
			     !instruction->is_conditional :
			     effect.changed & register_bit(inquiry->number)))
			break;
	}
	return fate;
}

/* gcc's callers may keep a value of their own in a register that the callee leaves alone. */
static bool sets_register(const struct inquiry *inquiry, const struct symbol *function, int *visits)
{
	struct target *target = inquiry->target;
	struct instructions code = {};
	ARENA(scratch);

	if (++*visits > MAX_FUNCTIONS ||
	    error__ignore(
		    decode_instructions(&scratch, target, function->site, function->size, &code)))
		return false;
	vec_for_each(instruction, &code) {
		u64 changed = instruction__effect(instruction, target->arch).changed;

		if (instruction->kind == INSTRUCTION_OTHER && changed != ALL_REGISTERS &&
		    changed & register_bit(inquiry->number))
			return true;
	}
	vec_for_each(instruction, &code) {
		const struct symbol *callee = NULL;
		struct site site;

		/* A kernel's function opens with a call for ftrace, which changes nothing. */
		if ((instruction->kind != INSTRUCTION_CALL &&
		     instruction->kind != INSTRUCTION_JUMP) ||
		    (target->kind != TARGET_PROGRAM && instruction->kind == INSTRUCTION_CALL &&
		     instruction < code.items + 2))
			continue;
		if (find_destination(target, instruction, &site))
			callee = symbols__at(target->symbols, site);
		if (callee ? callee != function && sets_register(inquiry, callee, visits) :
			     instruction->kind == INSTRUCTION_CALL || instruction->has_destination)
			return true;
	}
	return false;
}

static bool is_kept(struct inquiry *inquiry, const struct symbol *function, Dwarf_Die *die);

/* Whether the function around @site has a result of its own in the first result register. */
static bool returns_result(struct inquiry *inquiry, struct site site)
{
	struct target *target = inquiry->target;
	const struct symbol *caller = symbols__at(target->symbols, site);
	enum type_class class;
	struct type type;
	Dwarf_Die die;

	if (!caller || symbol_name__piece(caller->name) > PIECE_PART || !target->debuginfo ||
	    inquiry->number != target->arch->results->registers[0] ||
	    !debuginfo__subprogram_at(target->debuginfo, site__address(site), &die) ||
	    !type__of(&die, &type))
		return false;
	class = type__class(&type);
	return (class == TYPE_INTEGER || class == TYPE_POINTER || class == TYPE_REFERENCE) &&
	       (!may_change_result(caller, &die) || is_kept(inquiry, caller, &die));
}

static bool is_needed(struct inquiry *inquiry, struct direct_calls *calls)
{
	vec_for_each(call, calls) {
		enum fate fate = call->next.section ? follow(inquiry, call->next, &(int){ 0 }) :
						      FATE_RETURNED;

		if (fate == FATE_NEEDED ||
		    (fate == FATE_RETURNED && returns_result(inquiry, call->site)))
			return true;
	}
	return false;
}

static bool is_kept(struct inquiry *inquiry, const struct symbol *function, Dwarf_Die *die)
{
	struct direct_calls near = {}, all = {};
	ARENA(scratch);

	if (++inquiry->functions > MAX_FUNCTIONS ||
	    (is_from_gcc(die) && !sets_register(inquiry, function, &(int){ 0 })))
		return false;
	find_direct_calls(&scratch, inquiry->target, function, NEARBY, &near);
	if (is_needed(inquiry, &near))
		return true;
	if (find_direct_calls(&scratch, inquiry->target, function, UINT64_MAX, &all) && !all.count)
		return !is_from_gcc(die);
	return all.count > near.count && is_needed(inquiry, &all);
}

bool keeps_result(struct target *target, const struct symbol *function, Dwarf_Die *die,
		  unsigned int number)
{
	return number != NO_REGISTER && is_kept(&(struct inquiry){ target, number }, function, die);
}
