// SPDX-License-Identifier: GPL-2.0
#include "util/replay/body.h"

#include <errno.h>

#include "util/base/glob.h"
#include "util/code/dead-end.h"
#include "util/code/effect.h"
#include "util/code/reference.h"
#include "util/code/switch.h"

#define MAX_PARTS 16

/* Larger or deeper callees are taken to change the register of the result. */
#define MAX_SPARING_SIZE 512
#define MAX_SPARING_DEPTH 3

/* In instructions. */
#define MAX_RUN 64

struct code_body_reader {
	struct code_body *body;
	struct arena *arena;
	const struct patches *patches;
	const struct operation_model *model;
	VEC(struct region) parts;
};

static void forget_constant(struct machine_operand *operand)
{
	if (operand->place == PLACED_IN_CODE)
		operand->place = PLACED_NOWHERE;
	operand->is_vague = true;
}

/* A branch gets its destination. Any other instruction has a number that is not known. */
static void apply_relocations(const struct code_body_reader *reader, struct body_line *line)
{
	struct instruction *instruction = &line->instruction;
	u64 start = site__address(instruction->site).value;

	for (u64 at = 1; reader->patches->relocations.count && at < instruction->length; at++) {
		const struct patch *patch = idmap__get(&reader->patches->relocations, start + at);

		if (!patch)
			continue;
		if (line->role != LINE_PLAIN && !instruction->is_indirect) {
			line->callee = patch->name;
			instruction->has_destination = patch->address;
			instruction->destination.value = patch->address + instruction->length - at;
		} else {
			forget_constant(&line->operation.left);
			forget_constant(&line->operation.right);
		}
	}
}

static void forget_placeholder(const struct code_body_reader *reader,
			       struct machine_operand *operand)
{
	if (operand->is_in_image || reader->model->is_placeholder(operand->number))
		forget_constant(operand);
}

static struct body_line describe(const struct code_body_reader *reader,
				 const struct instruction *instruction)
{
	static const enum line_role roles[] = { [INSTRUCTION_CALL] = LINE_CALL,
						[INSTRUCTION_JUMP] = LINE_JUMP,
						[INSTRUCTION_RETURN] = LINE_RETURN,
						[INSTRUCTION_TRAP] = LINE_STOP,
						[INSTRUCTION_UNKNOWN] = LINE_STOP };
	struct body_line line = { *instruction, {},	 roles[instruction->kind],
				  NO_LINE,	NO_LINE, NO_LINE };

	if (instruction->kind != INSTRUCTION_NOP && line.role != LINE_STOP)
		reader->model->describe(instruction__code(instruction), &line.operation);
	if (idmap__get(&reader->patches->warnings, site__address(instruction->site).value))
		line.role = LINE_PLAIN;
	apply_relocations(reader, &line);
	if (reader->body->target->kind != TARGET_PROGRAM) {
		forget_placeholder(reader, &line.operation.left);
		forget_placeholder(reader, &line.operation.right);
	}
	return line;
}

/* gcc's cold parts have symbols of their own. Without one, a part starts with a frame. */
static bool is_part(struct target *target, const struct region *region, struct site site)
{
	if (region->symbol)
		return symbol_name__piece(region->symbol->name) == PIECE_COLD;
	return !is_plt(site) && (!site__equal(region->start, site) || has_frame_at(target, site));
}

static void add_part_at(struct code_body_reader *reader, u64 address)
{
	struct target *target = reader->body->target;
	struct image_addr wanted = { address };
	struct region region;
	struct site site;

	vec_for_each(part, &reader->parts) {
		if (region__contains(part, wanted))
			return;
	}
	if (reader->parts.count < MAX_PARTS && layout__code_at(&target->layout, wanted, &site) &&
	    region_at(target, site, &region) && is_part(target, &region, site))
		vec__push(reader->arena, &reader->parts, region);
}

static struct error *read_part(struct code_body_reader *reader, struct region part)
{
	struct instructions code = {};
	ARENA(scratch);

	TRY(region__decode(&part, &scratch, reader->body->target, &code));
	vec_for_each(instruction, &code) {
		const struct body_line *line = vec__push(reader->arena, &reader->body->lines,
							 describe(reader, instruction));
		const struct patch *key =
			idmap__get(&reader->patches->keys, site__address(instruction->site).value);

		if (instruction->kind == INSTRUCTION_UNKNOWN)
			return error__new(EILSEQ, "It has an instruction that is not known.");
		if (line->role == LINE_JUMP && line->instruction.has_destination)
			add_part_at(reader, line->instruction.destination.value);
		if (key)
			add_part_at(reader, key->address);
	}
	return NULL;
}

u32 code_body__line_at(const struct code_body *body, u64 address)
{
	size_t low = 0, high = body->lines.count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (code_body__address(body, middle) <= address)
			low = middle + 1;
		else
			high = middle;
	}
	if (!low || address - code_body__address(body, low - 1) >=
			    body->lines.items[low - 1].instruction.length)
		return NO_LINE;
	return low - 1;
}

static void link_feature_test(const struct code_body_reader *reader, struct body_line *line,
			      struct site test)
{
	struct instructions code = {};
	ARENA(scratch);

	error__ignore(decode_instructions(&scratch, reader->body->target, test,
					  reader->model->feature_test_size, &code));
	vec_for_each(instruction, &code) {
		struct body_line jump = describe(reader, instruction);

		if (jump.role == LINE_JUMP)
			*(instruction->is_conditional ? &line->detour : &line->destination) =
				code_body__line_at(reader->body,
						   jump.instruction.destination.value);
	}
}

/* Those of the registers for results that the function at @entry is seen to leave alone. */
static u64 spared_by(struct target *target, struct image_addr entry, int depth)
{
	u64 spared = register_bit(target->arch->result_register) |
		     register_bit(target->arch->high_result_register);
	struct instructions code = {};
	struct region region;
	struct site site;
	ARENA(scratch);

	if (depth == MAX_SPARING_DEPTH || !layout__code_at(&target->layout, entry, &site) ||
	    !region_at(target, site, &region) || region.size > MAX_SPARING_SIZE ||
	    error__ignore(region__decode(&region, &scratch, target, &code)))
		return 0;
	vec_for_each(instruction, &code) {
		if (instruction->kind != INSTRUCTION_CALL &&
		    instruction->kind != INSTRUCTION_JUMP) {
			if (instruction->kind != INSTRUCTION_RETURN)
				spared &= ~instruction__effect(instruction, target->arch).changed;
		} else if (!instruction->has_destination) {
			return 0;
		} else if (!region__contains(&region, instruction->destination)) {
			spared &= spared_by(target, instruction->destination, depth + 1);
		}
		if (!spared)
			return 0;
	}
	return spared;
}

static void link_callee(const struct code_body_reader *reader, struct body_line *line)
{
	struct target *target = reader->body->target;
	struct site site = {};
	u8 pointer;

	if (line->instruction.has_destination &&
	    layout__code_at(&target->layout, line->instruction.destination, &site) &&
	    streq(site.section->name, reader->model->feature_tests)) {
		link_feature_test(reader, line, site);
		return;
	}
	if (site.section && !is_plt(site))
		line->callee_site = site;
	if (line->callee_site.section && target->kind == TARGET_PROGRAM)
		line->changed &= ~spared_by(target, line->instruction.destination, 0);
	if (!line->callee && (target->kind == TARGET_PROGRAM || site.section))
		line->callee = callee_name(target, &line->instruction);
	if (!line->callee) {
		/* The kernel's plain indirect calls are those of its paravirtual operations. */
		if (line->instruction.is_indirect)
			line->idiom =
				target->kind != TARGET_PROGRAM && line->operation.left.is_in_image ?
					CALL_PATCHED :
					CALL_BY_POINTER;
		return;
	}
	line->idiom = reader->model->classify_call(line->callee, &pointer, &line->changed);
	if (line->idiom == CALL_BY_POINTER) {
		line->operation.left = (struct machine_operand){ PLACED_IN_REGISTER, 8, pointer };
		line->callee = NULL;
		line->callee_site = (struct site){};
	} else if (line->idiom == CALL_RETURNS) {
		line->role = LINE_RETURN;
	} else if (line->idiom == CALL_HARMLESS && line->role == LINE_CALL) {
		line->role = LINE_PLAIN;
	} else if (line->role == LINE_CALL && is_name_of_dead_end(line->callee)) {
		line->next = NO_LINE;
	}
}

static void link_line(const struct code_body_reader *reader, u32 index)
{
	const struct code_body *body = reader->body;
	struct body_line *line = &body->lines.items[index];
	u64 address = code_body__address(body, index);
	const struct patch *key = idmap__get(&reader->patches->keys, address),
			   *fault = idmap__get(&reader->patches->faults, address);

	line->next = code_body__line_at(body, address + line->instruction.length);
	/* Of any line, since the kernel may patch a call in. */
	line->changed = ~body->target->arch->effects->kept_by_calls;
	if (key || fault) {
		line->detour = code_body__line_at(body, (key ?: fault)->address);
		line->may_fault = !key;
	}
	if (key) {
		line->role = LINE_PLAIN;
		return;
	}
	if (line->role == LINE_JUMP && line->instruction.has_destination)
		line->destination = code_body__line_at(body, line->instruction.destination.value);
	if (body_line__calls(line))
		link_callee(reader, line);
}

static bool may_be_switch(const struct body_line *line)
{
	return instruction__jumps_indirectly(&line->instruction) && !line->callee;
}

static void find_own_cases(const struct code_body_reader *reader, const struct flow *flow)
{
	struct code_body *body = reader->body;

	for (u32 i = 0; i < body->lines.count; i++) {
		struct body_line *line = &body->lines.items[i];
		struct flow_indexes *own;

		if (!may_be_switch(line))
			continue;
		own = arena__new(reader->arena, struct flow_indexes);
		read_table_of_jump(flow, body->target, i, own);
		line->cases = own->count ? own : NULL;
	}
}

/* What the jump tables name, and whatever else nothing leads to. */
static void find_cases(const struct code_body_reader *reader)
{
	struct code_body *body = reader->body;
	struct flow_indexes listed = {};
	bool has_switch = false, *is_reached;
	ARENA(scratch);
	struct flow flow = { &scratch };

	is_reached = arena__alloc(&scratch, body->lines.count, sizeof(*is_reached));
	is_reached[body->entry] = true;
	vec_for_each(line, &body->lines) {
		bool goes_on =
			line->role == LINE_PLAIN || line->role == LINE_CALL || line->operation.test;

		has_switch |= may_be_switch(line);
		vec__push(&scratch, &flow.code, line->instruction);
		if (goes_on && line->next != NO_LINE &&
		    (line->instruction.kind != INSTRUCTION_NOP ||
		     is_reached[line - body->lines.items]))
			is_reached[line->next] = true;
		if (line->destination != NO_LINE)
			is_reached[line->destination] = true;
	}
	if (!has_switch)
		return;
	read_jump_tables(&flow, body->target, &listed);
	vec_for_each(line, &listed)
		is_reached[*line] = false;
	for (u32 i = 0; i < body->lines.count; i++) {
		if (!is_reached[i] && body->lines.items[i].instruction.kind != INSTRUCTION_NOP)
			vec__push(reader->arena, &body->cases, i);
	}
	flow.arena = reader->arena; /* these lists outlast the flow */
	find_own_cases(reader, &flow);
}

static int compare_lines(const void *a, const void *b)
{
	return site__compare(((const struct body_line *)a)->instruction.site,
			     ((const struct body_line *)b)->instruction.site);
}

/* Padding leads to the line behind it only if nothing else does. */
static void find_only_ways(struct code_body *body)
{
	struct body_line *lines = body->lines.items;
	ARENA(scratch);
	u32 *ways_in = arena__alloc(&scratch, body->lines.count, sizeof(*ways_in));

	vec_for_each(line, &body->lines)
		line->only_way_in = NO_LINE;
	for (u32 i = 0; i < body->lines.count; i++) {
		const struct instruction *instruction = &lines[i].instruction;
		u32 next = instruction__falls_through(instruction) ? lines[i].next : NO_LINE;
		u32 destination = lines[i].destination;

		if (destination != NO_LINE)
			lines[destination].only_way_in = ways_in[destination]++ ? NO_LINE : i;
		if (next == NO_LINE || next == destination)
			continue;
		if (!instruction__may_be_padding(instruction))
			lines[next].only_way_in = ways_in[next]++ ? NO_LINE : i;
		else if (!ways_in[next])
			lines[next].only_way_in = i;
	}
}

struct error *code_body__read(struct code_body *body, struct target *target,
			      const struct patches *patches, struct site entry)
{
	struct code_body_reader reader = { body, target->context->arena, patches,
					   target->arch->operations };
	struct region region;

	*body = (struct code_body){ target };
	if (!target->file || !region_at(target, entry, &region))
		return error__new(ENODATA, "There is no file with its code.");
	vec__push(reader.arena, &reader.parts, region);
	for (size_t i = 0; i < reader.parts.count; i++)
		TRY(read_part(&reader, reader.parts.items[i]));
	vec__sort(&body->lines, compare_lines);
	body->entry = code_body__line_at(body, site__address(entry).value);
	if (body->entry == NO_LINE)
		return error__new(EILSEQ, "It does not start with an instruction.");
	for (u32 i = 0; i < body->lines.count; i++)
		link_line(&reader, i);
	find_cases(&reader);
	find_only_ways(body);
	return NULL;
}

bool body_line__has_effect(const struct code_body *body, u32 line)
{
	const struct machine_operand *to = &body->lines.items[line].operation.to;

	return body->lines.items[line].role == LINE_CALL ||
	       (to->place == PLACED_IN_MEMORY && !is_stack_operand(body, to));
}

bool code_body__leads_straight(const struct code_body *body, u32 earlier, u32 line)
{
	for (size_t left = body->lines.count; left && line != NO_LINE && line != earlier; left--)
		line = body->lines.items[line].only_way_in;
	return line == earlier;
}

u32 code_body__comparison_for(const struct code_body *body, u32 test)
{
	while (test && !body->lines.items[--test].operation.flags)
		continue;
	return test;
}

u32 code_body__run_to(const struct code_body *body, u32 at,
		      bool (*is_wanted)(const struct body_line *))
{
	for (int left = MAX_RUN; left && at != NO_LINE; left--) {
		const struct body_line *line = &body->lines.items[at];

		if (is_wanted(line))
			return at;
		if (body_line__forks(line) || line->role == LINE_RETURN || line->role == LINE_STOP)
			break;
		at = line->role == LINE_JUMP ? line->destination : line->next;
	}
	return NO_LINE;
}

bool code_body__reaches(const struct code_body *body, u32 from, u32 to, u32 barred)
{
	struct flow_indexes pending = {};
	ARENA(scratch);
	bool *is_seen = arena__alloc(&scratch, body->lines.count, sizeof(*is_seen));

	vec__push(&scratch, &pending, from);
	while (pending.count && !is_seen[to]) {
		u32 at = pending.items[--pending.count];
		const struct body_line *line;

		if (at == NO_LINE || at == barred || is_seen[at])
			continue;
		is_seen[at] = true;
		line = &body->lines.items[at];
		vec__push(&scratch, &pending, line->destination);
		if (instruction__falls_through(&line->instruction) && line->role != LINE_STOP)
			vec__push(&scratch, &pending, line->next);
		if (!may_be_switch(line))
			continue;
		vec_for_each(label, line->cases ?: &body->cases)
			vec__push(&scratch, &pending, *label);
	}
	return is_seen[to];
}
