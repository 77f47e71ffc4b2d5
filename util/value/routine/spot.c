// SPDX-License-Identifier: GPL-2.0
#include "util/value/routine/spot.h"

#include <sys/param.h>

#include "util/dwarf/block.h"
#include "util/dwarf/die.h"
#include "util/dwarf/scope.h"
#include "util/dwarf/type.h"
#include "util/dwarf/view.h"

/* How much of a struct is searched for a value. */
#define MAX_TWIN_BYTES 32

struct routine *frame__routine(struct frame *frame, u32 *node)
{
	struct routine *routine =
		frame->target ? routine__get(frame->target, &frame->subprogram) : NULL;

	return routine && flow__find(&routine->flow, frame->pc.value, node) ? routine : NULL;
}

struct frame frame_before(const struct frame *frame, u64 pc)
{
	struct frame there = *frame;

	there.pc.value = pc;
	there.view = LAST_VIEW;
	there.spare_view = 0;
	there.at_entry = false;
	there.aids = NULL;
	return there;
}

static bool relate(const struct expr *address, struct frame *frame, s64 *offset)
{
	struct expr_chain chain = expr__chain(address);
	const struct arch *arch = frame->arch;

	if (chain.loads || (chain.kind != EXPR_CFA && chain.kind != EXPR_REGISTER))
		return false;
	if (chain.kind == EXPR_CFA || frame__relate_to_cfa(frame, &address)) {
		*offset = expr__chain(address).offset;
		return *offset < FROM_STACK_POINTER;
	}
	*offset = FROM_STACK_POINTER + (u32)chain.offset;
	return !arch->call_pushes && chain.offset >= 0 && chain.number == arch->stack_pointer;
}

bool access__frame_offset(const struct memory_access *access, struct frame *frame, s64 *offset)
{
	return access->base < FIRST_FLOAT_REGISTER &&
	       relate(expr__add(frame->pool, expr__register(frame->pool, access->base),
				access->offset),
		      frame, offset);
}

bool access__overlaps(const struct memory_access *access, const struct arch *arch,
		      struct expr_chain chain, u64 size)
{
	bool same_base = access->base == NO_REGISTER ?
				 chain.kind == EXPR_IMAGE :
				 access->base == register_of_chain(arch, chain);

	return access->size && same_base &&
	       ((u64)chain.offset - access->offset < access->size ||
		(u64)access->offset - chain.offset < size);
}

bool piece__frame_offset(const struct piece *piece, struct frame *frame, s64 *offset)
{
	return piece->location.kind == LOCATION_MEMORY &&
	       relate(piece->location.expr, frame, offset);
}

static u64 mix(u64 digest, u64 number)
{
	return (digest ^ digest >> 29) * 0x9e3779b97f4a7c15 + number;
}

static void add_inputs(struct spot *spot, struct frame *frame, const struct expr *expr)
{
	spot->number = mix(mix(spot->number, expr->kind + (expr->width << 8)), expr->number);
	if (expr->kind == EXPR_REGISTER)
		spot->registers |= register_bit(register_from_dwarf(frame->arch, expr->number));
	if (expr->kind == EXPR_LOAD && relate(expr->operands[0], frame, &spot->slot))
		spot->has_slot = true;
	else if (expr->kind != EXPR_AT_ENTRY && expr->kind != EXPR_ENTRY)
		for (size_t i = 0; i < expr__operand_count(expr); i++)
			add_inputs(spot, frame, expr->operands[i]);
}

struct spot spot_of_piece(struct frame *frame, const struct piece *piece)
{
	const struct expr *expr = piece->location.expr;
	struct spot spot = { SPOT_COMPUTED };
	unsigned int number;

	if (piece->location.kind == LOCATION_MEMORY)
		expr = expr__load(frame->pool, expr__add(frame->pool, expr, piece->offset / 8), 1);
	while (expr->kind == EXPR_BITS && !expr->shift)
		expr = expr->operands[0];
	number = register_from_dwarf(frame->arch, expr->number);
	if (expr->kind == EXPR_ABSENT)
		return (struct spot){ SPOT_NONE };
	if (expr->kind == EXPR_CONSTANT)
		return (struct spot){ SPOT_CONSTANT, expr->number };
	if (expr->kind == EXPR_ENTRY && number != NO_REGISTER)
		return (struct spot){ SPOT_ENTRY, number };
	if (expr->kind == EXPR_REGISTER && number != NO_REGISTER)
		return (struct spot){ SPOT_REGISTER, number, register_bit(number) };
	if (expr->kind == EXPR_LOAD && relate(expr->operands[0], frame, &spot.slot))
		return (struct spot){ SPOT_SLOT, .has_slot = true, spot.slot };
	add_inputs(&spot, frame, expr);
	return spot;
}

struct spot spot_in(struct frame frame, Dwarf_Die *variable, struct bit_range bits)
{
	enum absence reason;
	struct piece piece;

	frame.aids = NULL;
	reason = locate_piece(&frame, variable, bits, &piece);
	return reason && reason != ABSENT_COMPUTED ? (struct spot){ SPOT_NONE } :
						     spot_of_piece(&frame, &piece);
}

bool spot__equal(struct spot a, struct spot b)
{
	return a.kind == b.kind && a.number == b.number && (!a.has_slot || a.slot == b.slot);
}

bool spot__is_written(struct spot spot, const struct routine *routine, u32 node)
{
	const struct routine_step *step = &routine->steps[node];

	return step->effect.changed & spot.registers ||
	       (spot.has_slot && routine_step__stores_to(step, spot.slot));
}

static u64 name_of(struct content content)
{
	return (u64)content.node << 16 | content.holder << 8 | content.origin;
}

u64 spot__value(struct spot spot, struct routine *routine, const struct contents *contents)
{
	int slot = spot.has_slot ? routine__slot(routine, spot.slot) : NO_HOLDER;
	u64 digest = mix(mix(~(u64)spot.kind, spot.number), spot.slot);

	if (spot.kind == SPOT_ENTRY)
		return name_of((struct content){ 0, spot.number, ORIGIN_ENTRY });
	if (spot.kind == SPOT_REGISTER)
		return name_of(contents->of[spot.number]);
	if (slot != NO_HOLDER && spot.kind == SPOT_SLOT)
		return name_of(contents->of[slot]);
	if (slot != NO_HOLDER)
		digest = mix(digest, name_of(contents->of[slot]));
	for (u64 rest = spot.registers; rest; rest &= rest - 1)
		digest = mix(digest, name_of(contents->of[__builtin_ctzll(rest)]));
	return digest;
}

static bool has_value(const struct frame *frame, Dwarf_Die *variable, struct routine *routine,
		      const struct contents *contents, struct content value)
{
	struct type type;

	if (!type__of(variable, &type))
		return false;
	for (u64 start = 0; start < MIN(type__size(&type), MAX_TWIN_BYTES); start += 4) {
		int holder = spot__holder(
			spot_in(*frame, variable, (struct bit_range){ start * 8, 8 }), routine);

		if (holder != NO_HOLDER &&
		    content__equal(routine__portion(routine, contents->of[holder]).of, value))
			return true;
	}
	return false;
}

bool is_anothers(struct frame *frame, Dwarf_Die *variable, struct routine *routine,
		 const struct contents *contents, struct content value)
{
	struct dies scopes = {};
	ARENA(scratch);

	scopes_at(&scratch, &frame->subprogram, frame->pc, &scopes);
	vec_for_each(scope, &scopes) {
		die_for_each_child(other, scope) {
			int tag = dwarf_tag(&other);

			if ((tag == DW_TAG_variable || tag == DW_TAG_formal_parameter) &&
			    !die__equal(&other, variable) &&
			    has_value(frame, &other, routine, contents, value))
				return true;
		}
	}
	return false;
}

static void add_homes(struct arena *arena, struct frame *frame, Dwarf_Die *scope, int depth,
		      struct stack_homes *homes)
{
	die_for_each_child(child, scope) {
		struct stack_home home = { child, *scope };
		Dwarf_Attribute location;
		struct piece piece;

		if (dwarf_attr(&child, DW_AT_location, &location) && !is_location_list(&location) &&
		    (dwarf_tag(&child) == DW_TAG_variable ||
		     dwarf_tag(&child) == DW_TAG_formal_parameter) &&
		    !locate_piece(frame, &child, (struct bit_range){ 0, 1 }, &piece) &&
		    piece__frame_offset(&piece, frame, &home.offset)) {
			home.size = piece.size / 8;
			vec__push(arena, homes, home);
		}
		if (depth < MAX_DIE_DEPTH)
			add_homes(arena, frame, &child, depth + 1, homes);
	}
}

void find_stack_homes(struct arena *arena, const struct frame *frame, struct stack_homes *homes)
{
	struct frame plain = frame_before(frame, frame->pc.value);

	add_homes(arena, &plain, &plain.subprogram, 0, homes);
}

/* Until its declaration, gcc may lend a variable's slot to one of an inlined call. */
static bool is_declared_by(struct stack_home *home, u64 pc)
{
	struct line_row row = { .address = pc };
	int declared = 0, line;

	dwarf_decl_line(&home->variable, &declared);
	line = line_in_scope(&home->scope, row);
	return !line || declared <= line || dwarf_tag(&home->variable) == DW_TAG_formal_parameter;
}

bool stack_homes__cover(const struct stack_homes *homes, u64 pc, s64 offset)
{
	vec_for_each(home, homes) {
		if ((u64)offset - home->offset < home->size && dwarf_haspc(&home->scope, pc) > 0 &&
		    is_declared_by(home, pc))
			return true;
	}
	return false;
}
