// SPDX-License-Identifier: GPL-2.0
/*
 * Follows the jumps from a function's entry, but not its calls:
 *
 *	f:	test  %edi, %edi
 *		js    f.cold		its own code, elsewhere
 *		je    1f
 *		ret			an exit
 *	1:	jmp   g			a tail call: the exits of g are those of f too
 *
 * Only instructions that can be reached count, since assembly may keep data among its code.
 */
#include "util/place/return/exits.h"

#include <errno.h>

#include "arch/idioms.h"
#include "util/base/string.h"
#include "util/code/callers.h"
#include "util/code/reference.h"
#include "util/elf/slot.h"
#include "util/elf/unwind-index.h"
#include "util/place/go.h"

/* Past these, a tail call is not followed and callers get no probes. */
#define MAX_REGIONS 64
#define MAX_CALLERS 256

/* How many instructions before an indirect jump can show what it is. */
#define LOOK_BACK 8

struct exit_visit {
	struct exit_region *region;
	size_t index;
};

struct finder {
	struct function_exits *found;
	struct target *target;
	struct site entry;
	bool is_go;
	VEC(struct exit_visit) pending;
};

static void reach(struct finder *finder, struct exit_region *region, size_t index)
{
	if (region->is_reached[index])
		return;
	region->is_reached[index] = true;
	vec__push(finder->found->arena, &finder->pending, (struct exit_visit){ region, index });
}

/* The C library jumps past a lock prefix, so @site need not start its instruction. */
static void reach_site(struct finder *finder, struct exit_region *region, struct site site)
{
	size_t low = 0, high = region->code.count;

	while (high - low > 1) {
		size_t middle = low + (high - low) / 2;

		if (site__compare(region->code.items[middle].site, site) <= 0)
			low = middle;
		else
			high = middle;
	}
	reach(finder, region, low);
}

/* Switch cases and the places where exceptions land have no jump that leads to them. */
static void reach_all(struct finder *finder, struct exit_region *region)
{
	for (size_t i = 0; i < region->code.count; i++) {
		if (!instruction__may_be_padding(&region->code.items[i]))
			reach(finder, region, i);
	}
}

static bool has_hidden_entries(const struct finder *finder, const struct instructions *code)
{
	GElf_Shdr header;
	bool can_land = finder->is_go ||
			elf_file__section(finder->target->file, ".gcc_except_table", &header);

	vec_for_each(instruction, code) {
		if (instruction__jumps_indirectly(instruction) ||
		    (can_land && instruction->kind == INSTRUCTION_CALL))
			return true;
	}
	return false;
}

static struct exit_region *known_region(const struct function_exits *exits,
					struct image_addr address)
{
	vec_for_each(region, &exits->regions) {
		if (region__contains(&(*region)->extent, address))
			return *region;
	}
	return NULL;
}

static enum instruction_kind retpoline_at(const struct target *target, struct image_addr address)
{
	const struct idioms *idioms = target->arch->idioms;
	struct site site;

	return idioms->retpoline_at && layout__code_at(&target->layout, address, &site) ?
		       idioms->retpoline_at(code_at(target, site)) :
		       INSTRUCTION_OTHER;
}

/* A jump to one stands for a return or an indirect jump. */
static struct error *see_through_retpolines(const struct target *target, struct instructions *code)
{
	vec_for_each(instruction, code) {
		enum instruction_kind kind;

		if (instruction->kind == INSTRUCTION_CALL &&
		    retpoline_at(target, site__address(instruction->site)) != INSTRUCTION_OTHER)
			return error__new(ENOTSUP, "it has a retpoline among its own code");
		if (instruction->kind != INSTRUCTION_JUMP || !instruction->has_destination)
			continue;
		kind = retpoline_at(target, instruction->destination);
		if (kind == INSTRUCTION_OTHER)
			continue;
		instruction->kind = kind;
		instruction->has_destination = false;
		instruction->is_indirect = kind == INSTRUCTION_JUMP;
	}
	return NULL;
}

static struct error *enter(struct finder *finder, struct site site, bool is_own)
{
	struct function_exits *found = finder->found;
	struct exit_region *region = known_region(found, site__address(site));

	if (!region) {
		region = arena__new(found->arena, struct exit_region);
		*region = (struct exit_region){ .entered_at = site, .is_own = is_own };
		if (!region_at(finder->target, site, &region->extent))
			return error__new(
				ENODATA,
				"neither a symbol nor unwind information says where its code ends");
		TRY(region__decode(&region->extent, found->arena, finder->target, &region->code));
		if (!region->code.count)
			return error__new(ENODATA, "it has no code");
		TRY(see_through_retpolines(finder->target, &region->code));
		region->is_reached = arena__alloc(found->arena, region->code.count, sizeof(bool));
		vec__push(found->arena, &found->regions, region);
		if (has_hidden_entries(finder, &region->code))
			reach_all(finder, region);
	}
	reach_site(finder, region, site);
	return NULL;
}

static struct function_exit *add_exit(struct finder *finder, enum exit_kind kind,
				      const struct exit_region *region,
				      const struct instruction *instruction)
{
	return vec__push(finder->found->arena, &finder->found->exits,
			 (struct function_exit){ kind, instruction->site, region,
						 instruction->is_conditional });
}

static bool is_cold_part(struct target *target, struct site site)
{
	const struct symbol *symbol = symbols__at(target->symbols, site);

	return symbol && symbol->size && symbol_name__piece(symbol->name) == PIECE_COLD;
}

/* The loader may bind the name to another file, so this is only where it most likely leads. */
static bool find_likely_callee(struct target *target, const struct instruction *jump,
			       const char *name, struct site *site)
{
	const struct symbol *symbol = name ? symbols__named(target->symbols, name) : NULL;
	struct references references = {};
	struct instruction copy = *jump;
	struct pointer_slot slot;
	struct site holder;
	ARENA(scratch);

	if (symbol)
		*site = symbol->site;
	if (name)
		return symbol && symbol->kind == SYMBOL_FUNCTION;
	find_references(&scratch, target, &(struct instructions){ &copy, 1 }, &references);
	return references.count &&
	       layout__site_at(&target->layout, references.items->address, &holder) &&
	       streq(holder.section->name, ".got") &&
	       read_pointer_slot(target->file, &target->layout, references.items->address, &slot) &&
	       layout__code_at(&target->layout, slot.value, site);
}

static bool follow(struct finder *finder, struct site site, bool is_own)
{
	return (finder->found->regions.count < MAX_REGIONS ||
		known_region(finder->found, site__address(site))) &&
	       !error__ignore(enter(finder, site, is_own));
}

static void leave_file(struct finder *finder, const struct exit_region *region,
		       const struct instruction *jump, const char *name)
{
	struct function_exit *exit = add_exit(finder, EXIT_JUMP, region, jump);
	struct site site;

	exit->callee = name ?: "another function";
	if (find_likely_callee(finder->target, jump, name, &site))
		exit->is_uncertain |= follow(finder, site, false);
}

static void take_jump(struct finder *finder, struct exit_region *region,
		      const struct instruction *jump)
{
	struct target *target = finder->target;
	struct site site;
	bool is_own;

	if (!layout__code_at(&target->layout, jump->destination, &site)) {
		leave_file(finder, region, jump, NULL);
		return;
	}
	finder->found->reenters |= !finder->is_go && site__equal(site, finder->entry);
	if (region__contains(&region->extent, jump->destination)) {
		reach_site(finder, region, site);
		return;
	}
	if (target->arch->is_epilogue &&
	    target->arch->is_epilogue(callee_name(target, jump) ?: "")) {
		add_exit(finder, EXIT_RETURN, region, jump);
		return;
	}
	is_own = region->is_own && (is_cold_part(target, site) || has_frame_at(target, jump->site));
	if (is_plt(site) || !follow(finder, site, is_own))
		leave_file(finder, region, jump, callee_name(target, jump));
	else
		vec__push(finder->found->arena, &finder->found->tail_calls,
			  (struct function_exit){
				  EXIT_FOLLOWED, jump->site, region, jump->is_conditional,
				  .leads_to = known_region(finder->found, jump->destination) });
}

/* Compilers add a table's entry to a base, or index a table of the function's addresses. */
static bool jumps_by_table(struct target *target, const struct exit_region *region,
			   const struct instruction *jump)
{
	const struct idioms *idioms = target->arch->idioms;
	const struct instruction *before = jump - idioms->switch_lead;
	struct pointer_slot slot;
	struct image_addr table;
	enum idiom_match match;

	if (!idioms->jumps_by_table || before < region->code.items)
		return false;
	match = idioms->jumps_by_table(instruction__code(before), instruction__code(jump),
				       &table.value);
	if (match != IDIOM_DEPENDS)
		return match == IDIOM_PRESENT;
	return read_pointer_slot(target->file, &target->layout, table, &slot) &&
	       region__contains(&region->extent, slot.value);
}

static bool follows_epilogue(struct target *target, const struct exit_region *region,
			     const struct instruction *jump)
{
	for (const struct instruction *before = jump;
	     before > region->code.items && jump - before < LOOK_BACK;) {
		if (!instruction__falls_through(--before))
			break;
		if (has_frame_at(target, before->site))
			return true;
	}
	return false;
}

static bool is_jumped_to(const struct instructions *code, const struct instruction *instruction)
{
	vec_for_each(jump, code) {
		if (jump->has_destination &&
		    jump->destination.value == site__address(instruction->site).value)
			return true;
	}
	return false;
}

/* Whether some code is entered neither from the instruction before it nor by a direct jump. */
static bool has_orphans(const struct instructions *code)
{
	bool is_fallen_into = true;

	vec_for_each(instruction, code) {
		if (!is_fallen_into && !is_jumped_to(code, instruction)) {
			if (instruction__may_be_padding(instruction))
				continue;
			return true;
		}
		is_fallen_into = instruction__falls_through(instruction);
	}
	return false;
}

static bool are_own_jumps(const struct function_exits *exits, const struct mentions *mentions)
{
	vec_for_each(branch, &mentions->branches) {
		const struct exit_region *from = known_region(exits, site__address(branch->site));

		if (branch->kind != INSTRUCTION_JUMP || !from || !from->is_own)
			return false;
	}
	return !mentions->has_others;
}

static bool is_exclusive(const struct function_exits *exits, struct site start, struct site entry)
{
	struct mentions mentions;
	ARENA(scratch);

	find_mentions(&scratch, exits->target, start, entry, &mentions);
	return are_own_jumps(exits, &mentions);
}

/* Where the cold part of @region would start. */
static bool find_cold_candidate(struct target *target, const struct exit_region *region,
				struct site *start)
{
	struct unwind_range range;

	if (!target->arch->idioms->has_cold_parts ||
	    !unwind_index__range_at(target->file, &target->layout, region->extent.start, &range) ||
	    !unwind_index__next_range(target->file, &target->layout, &range))
		return false;
	*start = range.start;
	return true;
}

/* A jump table may be all that leads to the cold part. */
static void enter_cold_cases(struct finder *finder, const struct exit_region *region)
{
	struct target *target = finder->target;
	struct exit_region *cold;
	struct region extent;
	struct site start;

	if (!find_cold_candidate(target, region, &start) || !region_at(target, start, &extent))
		return;
	cold = known_region(finder->found, site__address(start));
	if (extent.symbol ?
		    !is_cold_part(target, start) :
		    !has_frame_at(target, start) && !is_exclusive(finder->found, start, start))
		return;
	if (cold || follow(finder, start, region->is_own))
		reach_all(finder, known_region(finder->found, site__address(start)));
}

static void take_indirect_jump(struct finder *finder, struct exit_region *region,
			       const struct instruction *jump)
{
	struct target *target = finder->target;
	const char *name = callee_name(target, jump);
	struct site site;

	if (name || find_likely_callee(target, jump, NULL, &site))
		leave_file(finder, region, jump, name);
	else if (finder->is_go && region->code.count > LOOK_BACK)
		return;
	else if (has_frame_at(target, jump->site) || jumps_by_table(target, region, jump))
		enter_cold_cases(finder, region);
	else
		add_exit(finder, EXIT_JUMP, region, jump)->is_uncertain |=
			!follows_epilogue(target, region, jump) && has_orphans(&region->code);
}

/* Compiled code ends with a call that does not return. Assembly may run into the next function. */
static void run_off_end(struct finder *finder, const struct exit_region *region)
{
	const struct instruction *last = &region->code.items[region->code.count - 1];
	struct function_exit *exit;
	struct site next;

	while (last > region->code.items && instruction__may_be_padding(last))
		last--;
	if (last->kind == INSTRUCTION_CALL || !instruction__falls_through(last) ||
	    has_frame_at(finder->target, last->site) ||
	    !site__advance(region->extent.start, region->extent.size, &next))
		return;
	exit = add_exit(finder, EXIT_JUMP, region, last);
	exit->callee = "the code behind it";
	exit->is_uncertain = true;
	follow(finder, next, false);
}

static struct error *visit(struct finder *finder, struct exit_region *region, size_t index)
{
	const struct instruction *instruction = &region->code.items[index];
	const struct idioms *idioms = finder->target->arch->idioms;
	struct function_exit *exit;

	if (instruction->kind == INSTRUCTION_UNKNOWN)
		return error__new(EILSEQ, "it has an unknown instruction");
	if (instruction->kind == INSTRUCTION_RETURN) {
		exit = add_exit(finder, EXIT_RETURN, region, instruction);
		if (exit->is_uncertain && idioms->return_condition)
			exit->condition = idioms->return_condition(instruction__code(instruction));
	} else if (instruction->kind == INSTRUCTION_JUMP && instruction->has_destination) {
		take_jump(finder, region, instruction);
	} else if (instruction->kind == INSTRUCTION_JUMP) {
		take_indirect_jump(finder, region, instruction);
	}
	if (instruction__falls_through(instruction) && index + 1 < region->code.count)
		reach(finder, region, index + 1);
	else if (instruction__falls_through(instruction))
		run_off_end(finder, region);
	return NULL;
}

static int compare_exits(const void *a, const void *b)
{
	const struct function_exit *left = a, *right = b;

	return site__compare(left->site, right->site);
}

struct error *find_exits(struct arena *arena, struct target *target, struct site entry,
			 struct function_exits *exits)
{
	struct finder finder = { exits, target, entry, is_go_code(target, entry) };

	*exits = (struct function_exits){ arena, target };
	TRY(enter(&finder, entry, true));
	while (finder.pending.count) {
		struct exit_visit next = finder.pending.items[--finder.pending.count];

		TRY(visit(&finder, next.region, next.index));
	}
	vec__sort(&exits->exits, compare_exits);
	return NULL;
}

void function_exits__add_callers(struct function_exits *exits)
{
	const struct exit_region *body = exits->regions.items[0];
	struct mentions mentions = {};
	size_t known = exits->exits.count;
	bool jumps_away = false;
	ARENA(scratch);

	vec_for_each(exit, &exits->exits)
		jumps_away |= exit->kind == EXIT_JUMP;
	if (jumps_away)
		find_mentions(&scratch, exits->target, body->extent.start, body->entered_at,
			      &mentions);
	for (size_t i = 0; i < mentions.branches.count && i < MAX_CALLERS; i++) {
		const struct instruction *call = &mentions.branches.items[i];
		struct function_exit resumed = { EXIT_RESUMED };

		if (call->kind == INSTRUCTION_CALL &&
		    site__advance(call->site, call->length, &resumed.site))
			vec__push(exits->arena, &exits->exits, resumed);
	}
	for (size_t i = 0; i < known && known < exits->exits.count; i++)
		exits->exits.items[i].is_uncertain |= exits->exits.items[i].kind == EXIT_JUMP;
}

void function_exits__adopt_callees(struct function_exits *exits)
{
	struct site cold = {};

	find_cold_candidate(exits->target, exits->regions.items[0], &cold);
	vec_for_each(item, &exits->regions) {
		struct exit_region *region = *item;
		struct site start = region->extent.start, entry = start;

		if (region->extent.symbol)
			entry = symbols__entry(exits->target->symbols, region->extent.symbol);
		else if (region->entered_at.offset - start.offset ==
			 exits->target->arch->usual_entry_offset)
			entry = region->entered_at;
		if (!region->is_own &&
		    (site__compare(region->entered_at, entry) <= 0 || site__equal(start, cold)))
			region->is_own = is_exclusive(exits, start, entry);
	}
}
