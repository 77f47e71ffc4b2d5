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

/* Nothing in the DWARF shows that the address is taken, so the source is asked, if it is there. */
const char *doubt_parameter(struct reader *reader, struct variable *variable)
{
	struct strings *notes = &reader->place.target->context->notes;
	size_t note_count = notes->count;
	struct frame *frame = &reader->frame;
	struct source_line declared;
	Dwarf_Attribute location;
	int last;

	if (!variable->is_parameter || !frame->line ||
	    die__equal(&frame->scope, &frame->subprogram) || !is_from_gcc(frame) ||
	    (dwarf_attr(&variable->die, DW_AT_location, &location) && !is_location_list(&location)))
		return NULL;
	declared = declared_line(reader->arena, &frame->scope);
	if (!declared.file || declared.number < 1)
		return NULL;
	if (!reader->source.path)
		error__ignore(
			source__read(reader->place.target, NULL, declared.file, false,
				     &reader->source));
	notes->count = note_count;
	if (!reader->source.lines.count)
		return NULL;
	last = source__function_end(&reader->source, declared.number, frame->line);
	for (size_t i = declared.number - 1; i < (size_t)last && i < reader->source.lines.count;
	     i++) {
		if (takes_address(reader->source.lines.items[i], variable->name))
			return "its address is taken, and gcc does not follow such a parameter in an inlined copy";
	}
	return NULL;
}
