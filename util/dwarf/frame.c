// SPDX-License-Identifier: GPL-2.0
/*
 * gcc counts stack slots from the CFA, which is the same address throughout a call. clang counts
 * them from a register and means its value once the frame is built, so the offsets are wrong in
 * the prologue, in an epilogue and between the pushes before a call. Both become offsets from the
 * CFA here, and the unwind rule at the probe turns those into the right register and offset.
 */
#include "util/dwarf/frame.h"

#include "util/base/memory.h"
#include "util/base/string.h"
#include "util/dwarf/die.h"
#include "util/dwarf/expression.h"
#include "util/dwarf/line.h"
#include "util/dwarf/view.h"

/* A rule that holds for more bytes than this outlasts any one instruction of a prologue. */
#define MAX_PROLOGUE_STEP 7
#define MAX_RULES 64

static const char no_unwind_rule[] =
	"it is on the stack and there is no unwind information for this address";

/* The CFA at @pc, by a rule that holds up to @end. */
static bool find_cfa(struct frame *frame, struct image_addr pc, struct term *cfa, Dwarf_Addr *end)
{
	Dwarf_Frame *rules __free = debuginfo__frame_at(frame->debuginfo, pc);
	struct location result;
	Dwarf_Op *ops;
	size_t count;

	if (!rules || dwarf_frame_cfa(rules, &ops, &count) ||
	    dwarf_frame_info(rules, NULL, end, NULL) < 0 ||
	    evaluate_expression(frame, NULL, ops, count, &result))
		return false;
	*cfa = result.term;
	return cfa->base == TERM_REGISTER && !cfa->width;
}

static bool same_rule(const struct term *a, const struct term *b)
{
	return a->name == b->name && a->addend == b->addend;
}

/* The rule once the frame is built. With shrink-wrapping that is later than the prologue's end. */
static bool find_settled_cfa(struct frame *frame, struct term *cfa)
{
	struct image_addr entry, pc;
	struct term initial;
	Dwarf_Addr end;

	if (!die__entry(&frame->subprogram, &entry) || !find_cfa(frame, entry, &initial, &end))
		return false;
	if (prologue_end(&frame->subprogram, entry, &pc) && find_cfa(frame, pc, cfa, &end) &&
	    !same_rule(cfa, &initial))
		return true;
	pc = entry;
	for (int i = 0; i < MAX_RULES && dwarf_haspc(&frame->subprogram, pc.value) > 0; i++) {
		if (!find_cfa(frame, pc, cfa, &end))
			return false;
		if (!same_rule(cfa, &initial) &&
		    (end - pc.value > MAX_PROLOGUE_STEP || frame->arch->instruction_alignment > 1))
			return true;
		pc.value = end;
	}
	*cfa = initial;
	return true;
}

static bool relate(struct term *term, const struct term *cfa)
{
	s64 *offset = term->load_count ? &term->loads[0] : &term->addend;

	if (term->base != TERM_REGISTER || term->name != cfa->name || cfa->load_count)
		return false;
	term->base = TERM_CFA;
	*offset = (s64)((u64)*offset - cfa->addend);
	return true;
}

bool frame__relate_to_cfa(struct frame *frame, struct term *term)
{
	struct term cfa;
	Dwarf_Addr end;

	return find_cfa(frame, frame->pc, &cfa, &end) && relate(term, &cfa);
}

const char *frame__base(struct frame *frame, struct term *base)
{
	Dwarf_Attribute attribute;
	struct location result;
	struct term settled;
	Dwarf_Block block;
	Dwarf_Op *ops;
	size_t count;

	if (!dwarf_attr(&frame->subprogram, DW_AT_frame_base, &attribute) ||
	    !operations_at(attribute, frame->pc, &ops, &count) ||
	    evaluate_expression(frame, NULL, ops, count, &result))
		return "it is on the stack and the function has no frame base here";
	*base = result.term;
	/* A list of frame bases is exact already. */
	if (base->base == TERM_REGISTER && !dwarf_formblock(&attribute, &block) &&
	    find_settled_cfa(frame, &settled))
		relate(base, &settled);
	return NULL;
}

const char *frame__resolve_cfa(struct frame *frame, struct term *term)
{
	struct term result;
	Dwarf_Addr end;

	if (term->base != TERM_CFA)
		return NULL;
	if (!find_cfa(frame, frame->pc, &result, &end))
		return no_unwind_rule;
	for (unsigned int i = 0; i < term->load_count; i++) {
		unsigned int size = frame->arch->pointer_size;
		const char *reason =
			term__add(&result, term->loads[i]) ?: term__load(&result, size, size);

		if (reason)
			return reason;
	}
	term__add(&result, term->addend);
	result.load_size = term->load_size;
	result.shift = term->shift;
	result.width = term->width;
	result.is_signed = term->is_signed;
	result.is_cut = term->is_cut;
	*term = result;
	return NULL;
}

/* Even unoptimized code may have a list, but only for a record that is passed by address. */
static bool moves_into_register(Dwarf_Die *variable)
{
	Dwarf_Addr base, start, end;
	Dwarf_Attribute list;
	ptrdiff_t next = 0;
	Dwarf_Op *ops;
	size_t count;

	if (!dwarf_attr(variable, DW_AT_location, &list) || !is_location_list(&list))
		return false;
	while ((next = dwarf_getlocations(&list, next, &base, &start, &end, &ops, &count)) > 0) {
		for (size_t i = 0; i < count; i++) {
			if (ops[i].atom >= DW_OP_reg0 && ops[i].atom <= DW_OP_reg31)
				return true;
		}
	}
	return false;
}

static bool tracks_registers(Dwarf_Die *scope, int depth)
{
	die_for_each_child(child, scope) {
		if (moves_into_register(&child) ||
		    (depth < MAX_DIE_DEPTH && tracks_registers(&child, depth + 1)))
			return true;
	}
	return false;
}

/* gcc records its options, of which the last -O counts. clang marks optimized functions. */
bool is_optimized(Dwarf_Die *subprogram)
{
	const char *options = unit_producer(subprogram), *level = "0";

	if (!starts_with(options, "GNU ") && (dwarf_hasattr(subprogram, DW_AT_call_all_calls) ||
					      dwarf_hasattr(subprogram, DW_AT_GNU_all_call_sites)))
		return true;
	while ((options = strstr(options, " -O")))
		level = options += strlen(" -O");
	return *level != '0' || tracks_registers(subprogram, 0);
}
