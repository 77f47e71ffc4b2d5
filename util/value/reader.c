// SPDX-License-Identifier: GPL-2.0
#include "util/value/reader.h"

#include <errno.h>

#include "util/base/string.h"
#include "util/code/steppable.h"
#include "util/dwarf/compiler.h"
#include "util/dwarf/die.h"
#include "util/dwarf/entry.h"
#include "util/dwarf/markers.h"
#include "util/dwarf/search.h"
#include "util/dwarf/view.h"
#include "util/value/check/check.h"
#include "util/value/compute/compute.h"
#include "util/value/fetch.h"
#include "util/value/name.h"
#include "util/value/prototype.h"
#include "util/value/recover/address-taken-slot.h"
#include "util/value/recover/call-site.h"
#include "util/value/recover/entry-value.h"
#include "util/value/recover/live-copy.h"
#include "util/value/recover/prologue-spill.h"
#include "util/value/result.h"

static const struct frame_aids aids = { trace_spill, trace_entry_value, locate_at_home,
					locate_copy, check_piece,	ask_callers };

/* A place's pc is past any patch area, and DWARF starts a ppc64le function at its global entry. */
static bool is_at_entry(const struct probe_place *place, Dwarf_Die *subprogram)
{
	const struct symbol *symbol = place->symbol;
	struct image_addr entry;

	if (place->kind == PLACE_ENTRY)
		return true;
	if (symbol)
		return symbol_name__piece(symbol->name) <= PIECE_PART &&
		       site__equal(place->site, symbols__entry(place->target->symbols, symbol));
	return die__entry(subprogram, &entry) && entry.value == place->pc.value;
}

/* gcc renames a function whose parameters it changes. clang changes only static ones. */
static bool keeps_convention(const struct probe_place *place)
{
	Dwarf_Die scope = place->scope;

	return place->symbol && !strchr(place->symbol->name, '.') &&
	       (place->symbol->is_global || is_from_gcc(&scope));
}

/* Moves on, within the line and its basic block, to where the earlier lines have finished. */
static void settle(struct reader *reader)
{
	struct site site = reader->frame.schedule->settled, next;
	struct probe_place *place = &reader->place;
	struct frame *frame = &reader->frame;
	bool can_be_passed;

	if (!site.section || frame->is_fixed || frame->has_markers || !place->symbol ||
	    !site__advance(place->site, 1, &next) ||
	    is_jumped_to(place, place->symbol->site, next, site) ||
	    explain_fatal_kprobe(place->target, site) ||
	    (place->target->kind == TARGET_PROGRAM &&
	     (explain_unsteppable(place->target, site, &can_be_passed) ||
	      repeats_under_uprobe(place->target, site))))
		return;
	place->site = site;
	place->overwritten = 0;
	place->is_before_store = false;
	place->kind = PLACE_INSIDE;
	place->pc = frame->pc = site__address(site);
	frame->view = LAST_VIEW;
	frame->at_entry = false;
	frame->schedule = read_schedule(place, frame);
}

struct error *reader__open(struct reader *reader, const struct probe_place *place, bool at_return,
			   bool is_fixed)
{
	struct frame *frame = &reader->frame;
	struct target *target = place->target;

	*reader = (struct reader){ target->context->arena,
				   expr_pool__new(target->context->arena, target->arch), *place,
				   .at_return = at_return && place->kind != PLACE_RETURN };
	if (place->tracepoint)
		error__ignore(reader__use_prototype(reader, ""));
	if (!place->scope.addr)
		return NULL;
	*frame = (struct frame){
		.pool = reader->pool,
		.arch = target->arch,
		.is_big_endian = has_big_endian_data(target),
		.pc = place->pc,
		.view = LAST_VIEW,
		.line = place->line,
		.scope = place->scope,
		.subprogram = place->scope,
		.opens_scope = (place->kind == PLACE_ENTRY || place->kind == PLACE_INLINED) &&
			       !place->line,
		.keeps_convention = keeps_convention(place),
		.is_fixed = is_fixed || at_return,
		.is_recalled = reader->at_return,
		.find_base = frame__base,
		.aids = &aids,
		.target = target,
	};
	TRY(target__debuginfo(target, &frame->debuginfo));
	if (dwarf_tag(&frame->scope) != DW_TAG_subprogram)
		debuginfo__subprogram_at(frame->debuginfo, place->pc, &frame->subprogram);
	frame->is_optimized = is_optimized(&frame->subprogram);
	frame->has_markers = frame->is_optimized && has_statement_markers(&frame->subprogram);
	frame->at_entry = is_at_entry(place, &frame->subprogram);
	if (place->line || place->view)
		frame->view = place->view;
	else if (place->kind == PLACE_INLINED)
		choose_views_of_copy(frame);
	else if (place->kind == PLACE_ENTRY)
		frame->view = 0;
	frame->schedule = read_schedule(place, frame);
	settle(reader);
	return NULL;
}

void reader__leave_prologue(struct reader *reader)
{
	struct probe_place *place = &reader->place;
	struct frame *frame = &reader->frame;
	struct image_addr end;
	struct site site;

	if (frame->is_fixed || !find_body(frame, &end) ||
	    !layout__code_at(&place->target->layout, end, &site) ||
	    is_jumped_to(place, site, site, site) || explain_fatal_kprobe(place->target, site)) {
		frame->is_fixed = true;
		return;
	}
	if (end.value != place->pc.value)
		place->kind = PLACE_INSIDE;
	place->site = site;
	place->overwritten = 0;
	place->pc = frame->pc = end;
	frame->at_entry = false;
}

struct error *reader__find(struct reader *reader, const struct probe_argument *argument,
			   struct reading *reading, struct value *value)
{
	const struct term *term = argument->term;
	struct computer *computer;
	struct named_place place;
	struct type type;

	if (!term)
		return error__new(EINVAL, "%s has no type.", argument->expression);
	frame__ask(&reader->frame, argument->expression);
	TRY(named_place__open(&place, reader, reading));
	computer = &place.computer;
	TRY(settle_guesses(computer, &term));
	computer->whole = term;
	computer->cast = argument->type;
	TRY(compute(computer, term, value));
	if (!argument->type || !made_types__is_word(computer->types, &value->type) ||
	    !(strstr(argument->type, "string") || strchr(argument->type, '[')))
		return NULL;
	/* Such a cast says that a word without a type is an address. */
	type = made_types__pointer(computer->types, NULL);
	value__of_expr(value, value->frame, value->name, &type, value__read(value));
	return NULL;
}

static bool is_raw(struct reader *reader, const struct probe_argument *argument)
{
	if (!streq(argument->expression, "$retval"))
		return !argument->term;
	if (reader->place.tracepoint)
		return false;
	if (!argument->type)
		error__ignore(reader__use_prototype(reader, "$retval"));
	return !is_typed_result(reader, argument->type);
}

/* No other place or line would do better. */
static bool is_beyond_tracefs(const struct probe_argument *argument, enum absence reason)
{
	return !term__is_path(argument->term) &&
	       (reason == ABSENT_COMPUTED || reason == ABSENT_LOAD_ADDRESS ||
		reason == ABSENT_CONSTANT_POINTER);
}

static struct error *explain_beyond_tracefs(const struct probe_argument *argument)
{
	return error__hint(
		error__new(
			EOPNOTSUPP,
			"Failed to record '%s': tracefs can only read registers, and memory at constant offsets.",
			argument->expression),
		"--trace can compute it, with BPF on Linux 6.1 and later.");
}

static struct error *read_argument(struct reader *reader, const struct probe_argument *argument,
				   struct reading *reading)
{
	struct value value;

	*reading = (struct reading){};
	if (!argument->variable && strstr(argument->expression, "$retval"))
		TRY(check_has_result(reader));
	if (is_raw(reader, argument))
		return fetch_raw(reader, argument, reading);
	TRY(reader__find(reader, argument, reading, &value));
	if (!reader->computes &&
	    (term__uses(argument->term, "$current") || term__uses(argument->term, "$comm") ||
	     (value.count && value.count->kind != EXPR_CONSTANT)))
		return explain_beyond_tracefs(argument);
	TRY(fetch_value(reader, &value, argument, reading));
	if (!reader->computes && is_beyond_tracefs(argument, reading->reason))
		return explain_beyond_tracefs(argument);
	return NULL;
}

/* A value that may be wrong is given only under a name that says so. */
static void mark_unchecked(struct reader *reader, struct reading *reading)
{
	bool has_unchecked = reader->frame.has_unchecked;

	reader->frame.has_unchecked = reader->frame.takes_unchecked = false;
	if (!has_unchecked)
		return;
	reading->is_unchecked = true;
	vec_for_each(field, &reading->fields) {
		field->suffix = arena__printf(reader->arena, "%s_unchecked", field->suffix);
		vec__push(
			reader->arena, &reading->warnings,
			arena__printf(
				reader->arena,
				"At %s, %s may be wrong, so its name ends in _unchecked: compilers often misplace such a value, and neither the code nor the source confirms this one.",
				probe_place__describe(&reader->place), field->facts.expression));
	}
}

static void allow_unchecked(struct reader *reader)
{
	reader->frame.takes_unchecked =
		reader->computes || reader->extends_signs || reader->place.target->context->inexact;
}

struct error *reader__read(struct reader *reader, const struct probe_argument *argument,
			   struct reading *reading)
{
	struct error *error;

	allow_unchecked(reader);
	error = read_argument(reader, argument, reading);
	mark_unchecked(reader, reading);
	return error;
}

struct error *reader__try(struct reader reader, const struct probe_argument *argument,
			  struct reading *reading)
{
	TRY(reader__read(&reader, argument, reading));
	if (!reading->needs_prologue)
		return NULL;
	reader__leave_prologue(&reader);
	return reader__read(&reader, argument, reading);
}

void reading__absorb(struct reading *reading, struct arena *arena, struct error *error)
{
	if (!error)
		return;
	reading->fields.count = 0;
	if (reading->reason != ABSENT_NO_RESULT)
		reading->reason = ABSENT_ERROR;
	reading->detail = error__headline(error, arena);
	if (ends_with(reading->detail, "."))
		reading->detail =
			arena__strndup(arena, reading->detail, strlen(reading->detail) - 1);
	error__free(error);
}

void reader__read_variable(struct reader *reader, struct variable *variable,
			   struct reading *reading)
{
	struct probe_argument argument = { .expression = variable->name,
					   .variable = variable->name };
	struct value value;

	*reading = (struct reading){};
	frame__ask(&reader->frame, variable->name);
	allow_unchecked(reader);
	reading__absorb(reading, reader->arena,
			open_variable(reader, variable, &value) ?:
				fetch_value(reader, &value, &argument, reading));
	mark_unchecked(reader, reading);
}
