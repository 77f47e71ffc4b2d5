// SPDX-License-Identifier: GPL-2.0
#include "util/argument/doubt.h"

#include "util/base/string.h"
#include "util/code/store.h"
#include "util/dwarf/die.h"
#include "util/dwarf/view.h"
#include "util/line/body.h"
#include "util/line/source.h"

static const char overdue[] = "the compiler has moved the code that sets it past this address";

static bool is_from_gcc(struct frame *frame)
{
	return starts_with(unit_producer(&frame->subprogram), "GNU ");
}

static bool is_overwritten(const struct store *store, const struct term *term, u64 size)
{
	bool same_base = store->base ?
				 term->base == TERM_REGISTER && streq(store->base, term->name) :
				 term->base == TERM_ADDRESS;

	return same_base && ((u64)term->loads[0] - store->offset < store->size ||
			     (u64)store->offset - term->loads[0] < size);
}

/* Other architectures reach a global through a register, so any store but to the stack may be it.
 */
static bool may_set_global(const struct arch *arch, const struct store *store,
			   const struct term *term)
{
	return arch != &arch_x86_64 && (term->base == TERM_ADDRESS || term->base == TERM_SYMBOL) &&
	       store->base != arch__register_name(arch, arch->stack_pointer);
}

const char *doubt_memory(struct reader *reader, const struct term *term, u64 size)
{
	const struct arch *arch = reader->place.target->arch;

	if (!term->load_count)
		return NULL;
	if (term->load_count > 1)
		size = arch->pointer_size;
	for (size_t i = 0; i < reader->schedule.before_call; i++) {
		struct store store;

		if (instruction__store(&reader->schedule.overdue.items[i], arch, &store) &&
		    (is_overwritten(&store, term, size) || may_set_global(arch, &store, term)))
			return overdue;
	}
	return NULL;
}

struct expression {
	Dwarf_Op *ops;
	size_t count; /* 0 if the variable has no location there */
};

static struct expression expression_at(struct frame frame, u64 pc, Dwarf_Die *variable)
{
	struct expression found;
	Dwarf_Attribute list;

	frame.view = pc == frame.pc.value ? frame.view : 0;
	frame.pc.value = pc;
	if (!dwarf_attr(variable, DW_AT_location, &list) ||
	    !select_expression(&frame, variable, &list, &found.ops, &found.count))
		return (struct expression){};
	return found;
}

static bool same_expression(struct expression a, struct expression b)
{
	for (size_t i = 0; a.count == b.count && i < a.count; i++) {
		if (a.ops[i].atom != b.ops[i].atom || a.ops[i].number != b.ops[i].number)
			return false;
	}
	return a.count == b.count;
}

static bool may_change_operand(const struct instruction *instruction, const struct arch *arch,
			       struct expression expression)
{
	for (const Dwarf_Op *op = expression.ops; op < expression.ops + expression.count; op++) {
		const char *name = NULL;

		if (op->atom >= DW_OP_reg0 && op->atom <= DW_OP_breg31)
			name = arch__register_name(arch, (op->atom - DW_OP_reg0) % 32);
		if (name && instruction__may_change(instruction, arch, name))
			return true;
	}
	return false;
}

/*
 * An overdue instruction writes the register that goes on holding it. Without markers, the end of
 * its location there also counts, since that may be where it gets its value.
 */
static bool is_set_late(struct reader *reader, Dwarf_Die *variable)
{
	const struct schedule *schedule = &reader->schedule;
	struct frame *frame = &reader->frame;
	struct expression now = {};

	if (schedule->overdue.count)
		now = expression_at(*frame, frame->pc.value, variable);
	for (size_t i = 0; now.count && i < schedule->overdue.count; i++) {
		const struct instruction *instruction = &schedule->overdue.items[i];
		u64 after = site__address(instruction->site).value + instruction->length;
		bool is_written = may_change_operand(instruction, frame->arch, now);

		if (!same_expression(now, expression_at(*frame, after, variable)))
			return i < schedule->before_call && !has_statement_markers(frame) &&
			       (frame->line || is_written);
		if (is_written)
			return true;
	}
	return false;
}

/* "&name", but not "a &name", "&&name", "&name->member" or "&name[1]". */
static bool takes_address(const char *line, const char *name)
{
	for (const char *mark = line; (mark = strchr(mark, '&')); mark++) {
		const char *rest = skip_prefix(mark + 1, name), *before = mark;

		while (before > line && before[-1] == ' ')
			before--;
		if (rest && !is_identifier_char(*rest) && *rest != '[' &&
		    !starts_with(rest, "->") &&
		    (before == line || (before[-1] != '&' && !is_identifier_char(before[-1]))))
			return true;
	}
	return false;
}

/* "name.a[1] = ", "name.a += " or "name.a++". */
static bool assigns_member(const char *line, const char *name)
{
	for (const char *start = line; (start = strstr(start, name)); start++) {
		const char *rest = start + strlen(name);

		if (*rest != '.' || (start > line && is_identifier_char(start[-1])))
			continue;
		while (*rest && (is_identifier_char(*rest) || strchr(".[] ", *rest)))
			rest++;
		if (starts_with(rest, "++") || starts_with(rest, "--") ||
		    starts_with(rest, "<<=") || starts_with(rest, ">>="))
			return true;
		rest += *rest && strchr("+-*/%&|^", *rest);
		if (*rest == '=' && rest[1] != '=')
			return true;
	}
	return false;
}

/* What the DWARF does not show is asked of the source, if that is there. */
static bool source_has(struct reader *reader, bool (*test)(const char *line, const char *name),
		       const char *name)
{
	struct source_line declared = declared_line(reader->place.target, &reader->frame.scope);
	struct strings *notes = &reader->place.target->context->notes;
	struct source *source = &reader->source;
	size_t note_count = notes->count, last;

	if (!declared.file || declared.number < 1)
		return false;
	if (!source->path)
		error__ignore(
			source__read(reader->place.target, NULL, declared.file, false, source));
	notes->count = note_count;
	last = source->lines.count ?
		       source__function_end(source, declared.number, reader->frame.line) :
		       0;
	for (size_t i = declared.number - 1; i < last && i < source->lines.count; i++) {
		if (test(source->lines.items[i], name))
			return true;
	}
	return false;
}

/* Nothing but the function can see such a parameter, so its stores need not happen. */
static bool stays_in_callers_frame(struct frame *frame, Dwarf_Die *parameter)
{
	struct piece piece;

	return !locate_piece(frame, parameter, (struct bit_range){ 0, 1 }, &piece) &&
	       !piece.is_tracked && piece.location.kind == LOCATION_MEMORY &&
	       (piece.location.term.base != TERM_CFA || piece.location.term.addend >= 0);
}

const char *doubt_variable(struct reader *reader, struct variable *variable)
{
	struct frame *frame = &reader->frame;
	Dwarf_Attribute location;

	if (is_set_late(reader, &variable->die))
		return overdue;
	if (!variable->is_parameter || !frame->line || !frame->is_optimized)
		return NULL;
	if (die__equal(&frame->scope, &frame->subprogram) || !is_from_gcc(frame)) {
		if (stays_in_callers_frame(frame, &variable->die) &&
		    source_has(reader, assigns_member, variable->name))
			return "the function changes it, and the debug info knows only what the caller passed";
	} else if (dwarf_attr(&variable->die, DW_AT_location, &location) &&
		   is_location_list(&location) &&
		   source_has(reader, takes_address, variable->name)) {
		return "its address is taken, and gcc does not follow such a parameter in an inlined copy";
	}
	return NULL;
}
