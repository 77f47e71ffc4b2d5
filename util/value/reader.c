// SPDX-License-Identifier: GPL-2.0
#include "util/value/reader.h"

#include <errno.h>

#include "util/base/string.h"
#include "util/base/suggest.h"
#include "util/code/steppable.h"
#include "util/dwarf/compiler.h"
#include "util/dwarf/die.h"
#include "util/dwarf/entry.h"
#include "util/dwarf/scope.h"
#include "util/dwarf/view.h"
#include "util/value/check/false-location.h"
#include "util/value/check/missed-assignment.h"
#include "util/value/check/register-at-join.h"
#include "util/value/external.h"
#include "util/value/fetch.h"
#include "util/value/prototype.h"
#include "util/value/prototype/btf.h"
#include "util/value/recover/address-taken-slot.h"
#include "util/value/recover/entry-value.h"
#include "util/value/recover/prologue-spill.h"
#include "util/value/result.h"
#include "util/value/routine/routine.h"
#include "util/operand/thread-local.h"

static const struct frame_aids aids = { trace_spill, trace_entry_value, locate_at_home,
					is_unfounded, misses_assignment };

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
	struct site site = reader->schedule.settled, next;
	struct probe_place *place = &reader->place;
	struct frame *frame = &reader->frame;
	bool can_be_passed;

	if (!site.section || frame->is_fixed || has_statement_markers(frame) || !place->symbol ||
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
	read_schedule(place, frame, &reader->schedule);
}

struct error *reader__open(struct reader *reader, const struct probe_place *place, bool at_return,
			   bool is_fixed)
{
	struct frame *frame = &reader->frame;
	struct target *target = place->target;

	*reader = (struct reader){ target->context->arena,
				   expr_pool__new(target->context->arena, target->arch), *place,
				   .at_return = at_return && place->kind != PLACE_RETURN };
	if (!place->scope.addr)
		return NULL;
	*frame = (struct frame){
		.pool = reader->pool,
		.arch = target->arch,
		.is_big_endian = target->file && target->file->is_big_endian,
		.pc = place->pc,
		.view = LAST_VIEW,
		.line = place->line,
		.scope = place->scope,
		.subprogram = place->scope,
		.opens_scope = (place->kind == PLACE_ENTRY || place->kind == PLACE_INLINED) &&
			       !place->line,
		.keeps_convention = keeps_convention(place),
		.is_fixed = is_fixed || at_return,
		.find_base = frame__base,
		.aids = &aids,
		.routine = arena__new(reader->arena, struct routine),
	};
	frame->routine->target = target;
	TRY(target__debuginfo(target, &frame->debuginfo));
	if (dwarf_tag(&frame->scope) != DW_TAG_subprogram)
		debuginfo__subprogram_at(frame->debuginfo, place->pc, &frame->subprogram);
	frame->is_optimized = is_optimized(&frame->subprogram);
	frame->at_entry = is_at_entry(place, &frame->subprogram);
	if (place->line || place->view)
		frame->view = place->view;
	else if (place->kind == PLACE_INLINED)
		choose_views_of_copy(frame);
	else if (place->kind == PLACE_ENTRY)
		frame->view = 0;
	read_schedule(place, frame, &reader->schedule);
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

struct error *reader__need_frame(struct reader *reader, const char *wanted)
{
	struct target *target = reader->place.target;

	TRY(reader__use_prototype(reader, wanted));
	if (reader->frame.scope.addr)
		return NULL;
	return target__report_debug_search(
		target,
		error__new(ENOENT, "Failed to find '%s': there is no debug info for %s in %s.",
			   wanted, probe_place__describe(&reader->place), target->name));
}

static bool open_parameter(struct reader *reader, const char *name, struct value *value)
{
	struct variable parameter;

	return !is_written_in_c(&reader->frame.scope) &&
	       find_variable(&reader->frame, name, &parameter) && parameter.is_parameter &&
	       !error__ignore(value__of_variable(value, &reader->frame, &parameter.die));
}

static bool enter_member(struct value *value, const char *name)
{
	struct value member = *value;

	if (error__ignore(value__member(&member, name, true)))
		return false;
	*value = member;
	return true;
}

/* gcc keeps what a lambda captures in __closure->__NAME. */
static bool open_capture(struct reader *reader, const char *name, struct value *value)
{
	return open_parameter(reader, "__closure", value) &&
	       enter_member(value, arena__printf(reader->arena, "__%s", name));
}

/*
 * In a method, a member can be named as the source names it, without "this->". In clang's lambdas,
 * "this" is the closure, and has the method's object as its member "this".
 */
static bool find_in_this(struct reader *reader, const char *name, struct value *value)
{
	return (open_parameter(reader, "this", value) || open_capture(reader, "this", value)) &&
	       (enter_member(value, name) ||
		(enter_member(value, "this") && enter_member(value, name)));
}

static struct error *explain_unknown(struct reader *reader, const char *name)
{
	struct error *error = error__new(ENOENT, "Failed to find '%s' in this function.", name);
	const struct symbol *symbol = symbols__named(reader->place.target->symbols, name);
	struct suggestions suggestions = suggestions_for(name);
	struct variables variables = {};

	if (symbol && symbol->kind == SYMBOL_DATA)
		return error__hint(error,
				   "Another file has a variable of that name: read it as @%s:TYPE.",
				   name);
	find_variables(reader->arena, &reader->frame, true, &variables);
	vec_for_each(variable, &variables)
		suggestions__consider(&suggestions, variable->name);
	return error__suggest(error, &suggestions);
}

static struct error *open_variable(struct reader *reader, struct variable *variable,
				   struct value *value)
{
	Dwarf_Die die = variable->die;

	if (!variable->is_global && open_named_result(reader, variable->name, value))
		return NULL;
	if (!variable->is_parameter && dwarf_hasattr_integrate(&die, DW_AT_artificial) &&
	    open_capture(reader, variable->name, value)) {
		value->name = variable->name;
		return NULL;
	}
	/* With LTO, the static of an inlined function is stored apart from it too. */
	if (variable->is_global || !dwarf_hasattr(&die, DW_AT_abstract_origin))
		die = find_definition_of(&reader->frame, &variable->die);
	TRY(value__of_variable(value, &reader->frame, &die));
	value->name = variable->name;
	value->reason = variable->reason						    ?:
				doubt_variable(&reader->frame, &reader->schedule, variable) ?:
				value->reason;
	return NULL;
}

static struct error *find_root(struct reader *reader, const char *name, struct value *value)
{
	struct variable variable;
	bool is_found = find_variable(&reader->frame, name, &variable);

	if ((!is_found || variable.is_global) && find_in_this(reader, name, value))
		return NULL;
	if (!is_found && !find_external(reader, name, &variable))
		return check_not_thread_local(reader->place.target, name) ?:
			       explain_unknown(reader, name);
	return open_variable(reader, &variable, value);
}

static void check_bounds(struct reader *reader, struct value *value, s64 index,
			 struct reading *reading)
{
	u64 length = type__class(&value->type) == TYPE_ARRAY ? type__length(&value->type) : 0;

	if (length && (u64)index >= length)
		vec__push(reader->arena, &reading->warnings,
			  arena__printf(reader->arena,
					"Index %lld is outside the array %s, whose length is %llu.",
					index, value->name, length));
}

struct error *reader__find(struct reader *reader, const struct probe_argument *argument,
			   struct reading *reading, struct value *value)
{
	TRY(reader__need_frame(reader, argument->variable ?: "$retval"));
	TRY(argument->variable ? find_root(reader, argument->variable, value) :
				 find_result(reader, reading, value));
	vec_for_each(access, &argument->path) {
		if (access->kind == ACCESS_INDEX) {
			const char *doubt =
				doubt_flat_index(reader->place.target, value, argument, access);

			reading->detail = reading->detail ?: doubt;
			check_bounds(reader, value, access->index, reading);
			TRY(value__element(value, access->index));
		} else {
			TRY(value__member(value, access->member, access->kind == ACCESS_ARROW));
		}
	}
	return NULL;
}

struct error *reader__read(struct reader *reader, const struct probe_argument *argument,
			   struct reading *reading)
{
	struct value value;

	*reading = (struct reading){};
	if (!argument->variable && strstr(argument->expression, "$retval") && !reader->at_return &&
	    reader->place.kind != PLACE_RETURN)
		return error__new(EINVAL,
				  "$retval can be read only by a return probe: add %%return.");
	if (streq(argument->expression, "$retval") && !argument->type)
		error__ignore(reader__use_prototype(reader, "$retval"));
	if (!argument->variable && !is_typed_result(reader, argument))
		return fetch_raw(reader, argument, reading);
	TRY(reader__find(reader, argument, reading, &value));
	return fetch_value(reader, &value, argument, reading);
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
	reading__absorb(reading, reader->arena,
			open_variable(reader, variable, &value) ?:
				fetch_value(reader, &value, &argument, reading));
}
