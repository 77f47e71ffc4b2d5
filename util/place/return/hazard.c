// SPDX-License-Identifier: GPL-2.0
#include "util/place/return/hazard.h"

#include "arch/idioms.h"
#include "util/base/string.h"
#include "util/code/effect.h"
#include "util/code/reference.h"
#include "util/place/libraries.h"
#include "util/place/return/unwinders.h"

/* Of the functions that one reaches, only so many are read. */
#define MAX_CALLEES 100

struct survey {
	struct arena *arena;
	struct target *target;
	const struct region *body; /* of the probed function */
	bool links_no_unwinder;
	bool is_c_library;
	VEC(struct site) callees;
	enum hazard worst;
};

static void note(struct survey *survey, enum hazard hazard)
{
	if (hazard == HAZARD_UNLIKELY && !survey->links_no_unwinder)
		hazard = HAZARD_POSSIBLE;
	if (hazard > survey->worst)
		survey->worst = hazard;
}

static bool is_among(const char *name, const char *words)
{
	size_t length = strcspn(name, "@");

	for (const char *at = words; length && (at = memmem(at, strlen(at), name, length)); at++) {
		if (at[-1] == ' ' && at[length] == ' ')
			return true;
	}
	return false;
}

/* They call nothing back and are no point of cancellation, or else they end the process. */
static bool is_self_contained(const char *name)
{
	return is_among(
		name,
		" memcpy memmove memset memcmp memchr strlen strnlen strcmp strncmp strchr"
		" strrchr strstr strcpy strncpy stpcpy strcat strspn strcspn strtol strtoul atoi"
		" sqrt pow exp log sin cos floor ceil"
		" __errno_location __tls_get_addr __stack_chk_fail __assert_fail abort _exit ");
}

/* Any file may replace these with code of its own, so they are known only in the C library. */
static bool is_allocator(const char *name)
{
	return is_among(name, " malloc calloc realloc free strdup ");
}

static bool is_harmless_in_c_library(const char *name)
{
	return is_self_contained(name) || is_allocator(name);
}

/* For the processors whose instructions are not understood well enough to see it. */
static bool is_known_to_read_return_address(const char *name)
{
	return is_among(
		name + strspn(name, "_"),
		" setjmp sigsetjmp getcontext swapcontext vfork dlopen dlmopen dlsym dlvsym ");
}

static void survey_import(struct survey *survey, const char *name)
{
	if (name && is_unwinder(name))
		note(survey, HAZARD_POSSIBLE);
	else if (!name || !(survey->links_no_unwinder || is_self_contained(name)))
		note(survey, HAZARD_UNLIKELY);
}

static void survey_call(struct survey *survey, const struct instruction *call)
{
	struct target *target = survey->target;
	const char *name = callee_name(target, call);
	const struct symbol *symbol;
	struct site site;

	if (!call->has_destination || !layout__code_at(&target->layout, call->destination, &site)) {
		survey_import(survey, name);
		return;
	}
	symbol = symbols__at(target->symbols, site);
	if (is_plt(site) || (symbol && symbol_name__piece(symbol->name) == PIECE_PADDING) ||
	    (name && is_unwinder(name))) {
		survey_import(survey, name);
		return;
	}
	if (name && survey->is_c_library && is_harmless_in_c_library(name))
		return;
	/* The kernel's probe would lose the returns of a recursion beyond 64 calls. */
	if (region__contains(survey->body, call->destination) && survey->worst == HAZARD_NONE)
		survey->worst = HAZARD_UNLIKELY;
	vec_for_each(known, &survey->callees) {
		if (site__equal(*known, site))
			return;
	}
	vec__push(survey->arena, &survey->callees, site);
}

/* A system call may deliver a signal, or be the one that cancellation waits in. */
static bool enters_kernel(const struct target *target, const struct instruction *instruction)
{
	const struct idioms *idioms = target->arch->idioms;

	return idioms->enters_kernel && idioms->enters_kernel(instruction__code(instruction));
}

/* Epilogues take the stack pointer back from the frame pointer, and from nowhere else. */
static bool switches_stack(const struct arch *arch, const struct effect *effect)
{
	unsigned int source = effect->copies[0].from;

	if (effect->changed != register_bit(arch->stack_pointer))
		return false;
	if (effect->takes_address)
		source = effect->access.base;
	else if (!effect->copies[0].size)
		return false;
	return source != arch->idioms->frame_pointer && source != arch->stack_pointer;
}

/* Whether @effect reaches the word that lies @offset bytes above the entry's stack pointer. */
static bool touches_stack_at(struct target *target, const struct instruction *instruction,
			     const struct effect *effect, s64 offset)
{
	struct entry_stack stack;

	return (effect->access.size || effect->takes_address) && !effect->access.is_store &&
	       effect->access.offset >= 0 && find_entry_stack(target, instruction->site, &stack) &&
	       stack.base == effect->access.base && effect->access.offset == stack.offset + offset;
}

static bool reads_return_address(struct target *target, const struct instruction *instruction,
				 const struct effect *effect)
{
	const struct idioms *idioms = target->arch->idioms;
	enum idiom_match match = IDIOM_ABSENT;

	if (idioms->reads_return_address)
		match = idioms->reads_return_address(instruction__code(instruction), effect);
	if (match != IDIOM_DEPENDS)
		return match == IDIOM_PRESENT;
	return touches_stack_at(target, instruction, effect, idioms->return_slot);
}

static void survey_region(struct survey *survey, const struct exit_region *region, bool is_probed)
{
	struct target *target = survey->target;

	if (is_probed && region->extent.symbol &&
	    is_known_to_read_return_address(region->extent.symbol->name))
		note(survey, HAZARD_CERTAIN);
	for (size_t i = 0; i < region->code.count; i++) {
		const struct instruction *instruction = &region->code.items[i];
		struct effect effect;

		if (!region->is_reached[i])
			continue;
		effect = instruction__effect(instruction, target->arch);
		if (instruction->kind == INSTRUCTION_CALL)
			survey_call(survey, instruction);
		else if (enters_kernel(target, instruction))
			note(survey, HAZARD_UNLIKELY);
		else if (switches_stack(target->arch, &effect))
			note(survey, HAZARD_POSSIBLE);
		else if (is_probed && effect.changed != ALL_REGISTERS &&
			 reads_return_address(target, instruction, &effect))
			note(survey, HAZARD_CERTAIN);
	}
}

static void survey_function(struct survey *survey, const struct function_exits *function,
			    bool is_probed)
{
	vec_for_each(region, &function->regions)
		survey_region(survey, *region, is_probed);
	vec_for_each(exit, &function->exits) {
		if (exit->kind == EXIT_JUMP)
			survey_import(survey, exit->callee);
	}
}

/* The C library's malloc() is harmless, but its code is too involved to show it. */
static bool is_vouched_for(const struct function_exits *function)
{
	const struct symbol *symbol = function->regions.items[0]->extent.symbol;
	struct symbol_list aliases = {};

	if (symbol && is_c_library(function->target))
		symbols__aliases(function->target->symbols, symbol, &aliases);
	vec_for_each(alias, &aliases) {
		if (is_harmless_in_c_library((*alias)->name))
			return true;
	}
	return false;
}

enum hazard find_hazard(const struct function_exits *function)
{
	struct target *target = function->target;
	ARENA(scratch);
	struct survey survey = { &scratch, target, &function->regions.items[0]->extent,
				 links_no_unwinder(target), is_c_library(target) };

	if (uses_signal_stack(target))
		note(&survey, HAZARD_POSSIBLE);
	survey_function(&survey, function, true);
	for (size_t i = 0; i < survey.callees.count && survey.worst < HAZARD_POSSIBLE; i++) {
		struct function_exits callee;
		ARENA(code);

		if (i < MAX_CALLEES &&
		    !error__ignore(find_exits(&code, target, survey.callees.items[i], &callee)))
			survey_function(&survey, &callee, false);
		else
			note(&survey, HAZARD_UNLIKELY);
	}
	if (survey.worst == HAZARD_POSSIBLE && is_vouched_for(function))
		return HAZARD_UNLIKELY;
	return survey.worst;
}
