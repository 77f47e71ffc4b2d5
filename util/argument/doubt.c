// SPDX-License-Identifier: GPL-2.0
#include "util/argument/doubt.h"

#include "util/base/string.h"
#include "util/code/store.h"
#include "util/dwarf/die.h"
#include "util/dwarf/view.h"
#include "util/line/body.h"
#include "util/line/source.h"

/* Schedulers move a store by less than this many bytes of code. */
#define LOOKAHEAD 160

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

/* Whether the source has @row before the probe. */
static bool is_earlier(struct frame *frame, struct line_row row)
{
	int first = frame->line;

	if (!first && !dwarf_decl_line(&frame->scope, &first))
		first++;
	return row.line.number &&
	       (row.line.number < first || dwarf_haspc(&frame->scope, row.address) <= 0);
}

/* gcc marks where a statement begins, so one such as a loop's "i++" is known to come later. */
static bool is_left_over(struct frame *frame, struct image_addr pc)
{
	struct line_table table;
	struct line_row row;
	size_t count;

	if (!line_table__open(&table, &frame->scope))
		return false;
	count = line_table__count_up_to(&table, pc);
	if (!count)
		return false;
	row = line_table__row(&table, count - 1);
	row.address = pc.value;
	for (size_t i = line_table__count_up_to(&table, frame->pc); is_from_gcc(frame) && i < count;
	     i++) {
		struct line_row marker = line_table__row(&table, i);

		if (marker.is_statement && marker.line.number == row.line.number)
			return false;
	}
	return is_earlier(frame, row);
}

const char *doubt_memory(struct reader *reader, const struct term *term, u64 size)
{
	struct frame *frame = &reader->frame;
	struct instructions code = {};
	ARENA(scratch);

	if (!term->load_count || (!frame->line && reader->place.kind != PLACE_INLINED) ||
	    !frame->scope.addr || !frame->is_optimized ||
	    error__ignore(decode_instructions(&scratch, reader->place.target, reader->place.site,
					      LOOKAHEAD, &code)))
		return NULL;
	if (term->load_count > 1)
		size = frame->arch->pointer_size;
	vec_for_each(instruction, &code) {
		struct store store;

		if (instruction->kind > INSTRUCTION_NOP)
			break;
		if (instruction__store(instruction, frame->arch, &store) &&
		    is_overwritten(&store, term, size) &&
		    is_left_over(frame, site__address(instruction->site)))
			return "the compiler has moved the instruction that stores it past this address";
	}
	return NULL;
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
		if (starts_with(rest, "++") || starts_with(rest, "--") || starts_with(rest, "<<=") ||
		    starts_with(rest, ">>="))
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
	struct source_line declared = declared_line(reader->arena, &reader->frame.scope);
	struct strings *notes = &reader->place.target->context->notes;
	struct source *source = &reader->source;
	size_t note_count = notes->count, last;

	if (!declared.file || declared.number < 1)
		return false;
	if (!source->path)
		error__ignore(source__read(reader->place.target, declared.file, source));
	notes->count = note_count;
	last = source->lines.count ? source__function_end(source, declared.number, reader->frame.line) : 0;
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

const char *doubt_parameter(struct reader *reader, struct variable *variable)
{
	struct frame *frame = &reader->frame;
	Dwarf_Attribute location;

	if (!variable->is_parameter || !frame->line || !frame->is_optimized)
		return NULL;
	if (die__equal(&frame->scope, &frame->subprogram) || !is_from_gcc(frame)) {
		if (stays_in_callers_frame(frame, &variable->die) &&
		    source_has(reader, assigns_member, variable->name))
			return "the function changes it, and the debug info knows only what the caller passed";
	} else if (dwarf_attr(&variable->die, DW_AT_location, &location) &&
		   is_location_list(&location) && source_has(reader, takes_address, variable->name)) {
		return "its address is taken, and gcc does not follow such a parameter in an inlined copy";
	}
	return NULL;
}
