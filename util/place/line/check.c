// SPDX-License-Identifier: GPL-2.0
#include "util/place/line/check.h"

#include "util/dwarf/compiler.h"
#include "util/dwarf/die.h"
#include "util/place/function/shared-code.h"
#include "util/place/line/audit.h"
#include "util/place/line/copies.h"
#include "util/place/line/folded-call.h"
#include "util/place/line/paths.h"

/* In bytes. gcc keeps the markers of a copy for as long as it has any code. */
#define MAX_TINY_COPY 16

static struct probe_places places_in_copy(const struct line_check *check, struct arena *arena,
					  const struct body *body, const struct function_copy *copy)
{
	struct probe_places places = {};

	vec_for_each(piece, &body->copies) {
		if ((*piece)->whole != copy)
			continue;
		vec_for_each(place, check->places) {
			if (!die__equal(&place->scope, &(*piece)->die))
				continue;
			vec__push(arena, &places, *place);
			if (!place->line && place->pc.value == (*piece)->entry)
				places.items[places.count - 1].view = (*piece)->entry_view;
		}
	}
	return places;
}

/* Even unoptimized, gcc sends a jump to a "break" or a "return" straight on to where that leads. */
static bool are_mere_jumps(const struct flow *flow, const struct probe_places *places)
{
	vec_for_each(place, places) {
		const struct instruction *instruction;
		u32 node;

		if (!flow__find(flow, place->pc.value, &node))
			return false;
		instruction = &flow->code.items[node];
		if (instruction->kind != INSTRUCTION_NOP &&
		    (instruction->kind != INSTRUCTION_JUMP || instruction->is_conditional))
			return false;
	}
	return places->count;
}

static bool check_copy(struct line_check *check, struct body *body, const struct flow *flow,
		       struct function_copy *copy)
{
	struct probe_places places;
	struct routes routes;
	ARENA(scratch);

	if (!routes__open(&routes, &scratch, check->listing->sources, body, copy, check->line))
		return false;
	if (routes__counts_a_loop(&routes) && check->line.number != copy->start.number)
		check->miscounts |= MISCOUNT_LOOP;
	places = places_in_copy(check, &scratch, body, copy);
	if (!body->is_optimized && !are_mere_jumps(flow, &places))
		return false;
	check->miscounts |= audit_places(&routes, body, flow, &places) &
			    (body->is_optimized ? ~0U : MISCOUNT_BYPASSED);
	return true;
}

bool line_check__body(struct line_check *check, struct body *body, const struct flow *flow,
		      const struct function_copy *function)
{
	if (!check->listing->sources)
		return false;
	/* One reason is enough, and some functions have thousands of copies. */
	for (size_t i = 0; i < body->copies.count && !check->miscounts; i++) {
		struct function_copy *copy = body->copies.items[i];

		if (copy->whole == copy && function_copy__has_same_source(copy, function) &&
		    !(check->no_inlines && copy->caller) && !check_copy(check, body, flow, copy))
			return false;
	}
	return true;
}

static bool has_place(const struct line_check *check, const struct body *body)
{
	vec_for_each(place, check->places) {
		if (code_ranges__contain(&body->copies.items[0]->ranges, place->pc.value))
			return true;
	}
	return false;
}

/* A file's listing may lack the bodies in which the line has left no code. A function's has all. */
static const struct listing *listing_with_all_copies(const struct listing *listing,
						     struct function_copy *function)
{
	const char *name = dwarf_diename(&function->die);
	struct listings listings = {};

	if (listing->function || !name || !function->declared.file ||
	    !dwarf_hasattr(&function->die, DW_AT_abstract_origin))
		return listing;
	error__ignore(
		find_listings(listing->target, literal_name(name), listing->file, 0, &listings));
	vec_for_each(other, &listings) {
		if (other->function_line == function->declared.number)
			return other;
	}
	return listing;
}

static bool listing_has_source(const struct listing *listing)
{
	return listing->sources && sources__get(listing->sources, listing->file)->lines.count;
}

/* Such a copy can only be merged with another, which the source shows. */
static bool has_effect(const struct body *body, const struct function_copy *copy)
{
	struct instructions code = {};
	struct site start;
	ARENA(scratch);

	vec_for_each(range, &copy->ranges) {
		if (layout__code_at(&body->target->layout, (struct image_addr){ range->start },
				    &start))
			error__ignore(decode_instructions(&scratch, body->target, start,
							  range->end - range->start, &code));
	}
	vec_for_each(instruction, &code) {
		if (instruction->kind == INSTRUCTION_CALL ||
		    (body->target->arch->effects && stays_on_its_path(body, instruction)))
			return true;
	}
	return false;
}

/* Where one copy has shrunk so far, another may have left no trace at all. */
static bool is_nearly_gone(const struct body *body, const struct function_copy *copy)
{
	u64 size = 0;

	vec_for_each(range, &copy->ranges)
		size += range->end - range->start;
	return body->is_optimized && copy->caller &&
	       size <= (body->has_markers ? 0 : MAX_TINY_COPY);
}

void line_check__tiny_copies(struct line_check *check, const struct function_copy *function)
{
	vec_for_each(body, &check->listing->bodies) {
		vec_for_each(copy, &(*body)->copies) {
			if (!check->no_inlines && is_nearly_gone(*body, *copy) &&
			    function_copy__has_same_source(*copy, function) &&
			    !(listing_has_source(check->listing) && has_effect(*body, *copy)))
				check->miscounts |= MISCOUNT_FOLDED;
		}
	}
}

/* Even unoptimized, clang drops a statement such as "x = x" from some inlined copies. */
static bool is_missing_from_a_copy(struct line_check *check, struct body *body,
				   struct function_copy *function)
{
	Dwarf_Die origin = die__origin(&function->die);
	ARENA(scratch);

	vec_for_each(copy, &body->copies) {
		Dwarf_Die own = die__origin(&(*copy)->die);

		if ((*copy)->caller && (*copy)->whole == *copy && die__equal(&own, &origin) &&
		    !places_in_copy(check, &scratch, body, *copy).count)
			return true;
	}
	return false;
}

void line_check__other_bodies(struct line_check *check, struct function_copy *function)
{
	const struct listing *listing = check->listing;
	bool is_entry = source_line__equal(check->line, function->declared);
	bool has_source = listing_has_source(listing);

	if (check->miscounts || (!has_source && (is_entry || check->no_inlines)))
		return;
	listing = listing_with_all_copies(listing, function);
	for (size_t i = 0; i < listing->bodies.count && !check->miscounts; i++) {
		struct body *body = listing->bodies.items[i];
		struct flow flow;
		ARENA(scratch);

		if (!body->is_optimized && !is_entry && !check->no_inlines &&
		    is_missing_from_a_copy(check, body, function))
			check->miscounts |= MISCOUNT_BYPASSED;
		if (!body->is_optimized || !body__has_copy_of(body, function) ||
		    (!is_entry && has_place(check, body)))
			continue;
		if (!has_source)
			check->miscounts |= MISCOUNT_BYPASSED;
		else if (!error__ignore(body__flow(body, &scratch, &flow)) &&
			 !line_check__body(check, body, &flow, function))
			break;
	}
	if (!check->miscounts && has_source && !check->no_inlines &&
	    has_folded_call(listing, function))
		check->miscounts |= MISCOUNT_FOLDED;
}

/* gcc says that it has inlined a function, also if it has only cloned it. */
static bool has_lost_all_copies(const struct line_check *check, struct function_copy *function)
{
	const struct symbol *symbol = check->places->items->symbol;
	u64 how;

	if (!is_from_gcc(&function->die) || !die__number(&function->die, DW_AT_inline, &how) ||
	    (how != DW_INL_inlined && how != DW_INL_declared_inlined))
		return false;
	if (check->places->count > 1 || !symbol || strchr(symbol->name, '.'))
		return false;
	vec_for_each(body, &check->listing->bodies) {
		vec_for_each(copy, &(*body)->copies) {
			if ((*copy)->caller && function_copy__has_same_source(*copy, function))
				return false;
		}
	}
	return true;
}

void line_check__entries(struct line_check *check, struct function_copy *function)
{
	if (check->no_inlines)
		return;
	if (has_lost_all_copies(check, function))
		check->miscounts |= MISCOUNT_FOLDED;
	vec_for_each(body, &check->listing->bodies) {
		if (!check->miscounts && (*body)->copies.count > 1 &&
		    body__has_copy_of(*body, function))
			check->miscounts |= find_entry_miscounts(*body, check->places);
	}
}

void line_check__warn_that(const struct line_check *check, const char *reason)
{
	const struct listing *listing = check->listing;

	if (check->function)
		return context__qualify(listing->target->context, check->function,
					"The hits of %s may differ from its calls: %-s",
					check->function, reason);
	context__warn(listing->target->context, "The hits of %s:%d may differ from its passes: %-s",
		      listing->subject, check->line.number - listing->function_line, reason);
}

void line_check__shared_code(const struct line_check *check)
{
	vec_for_each(place, check->places) {
		Dwarf_Die scope = place->scope;
		const char *others = place->line && dwarf_tag(&scope) == DW_TAG_subprogram ?
					     list_sharers(place) :
					     NULL;

		if (others)
			return line_check__warn_that(
				check, arena__printf(place->target->context->arena,
						     "its function shares code with %s.", others));
	}
}

void line_check__warn(const struct line_check *check)
{
	static const struct {
		enum miscount miscount;
		const char *reason;
	} reasons[] = {
		{ MISCOUNT_LOOP, "a whole loop lies on it." },
		{ MISCOUNT_UNROLLED,
		  "the compiler may have unrolled, vectorized or merged its copies." },
		{ MISCOUNT_REPEATS, "a jump leads back to a probed instruction within the line." },
		{ MISCOUNT_SHARED, "other paths also run the probed instruction." },
		{ MISCOUNT_HOISTED, "the compiler has moved it above a test." },
		{ MISCOUNT_BYPASSED, "the compiler has sent some paths around it." },
		{ MISCOUNT_FOLDED,
		  "the compiler may have folded away some calls of its function." },
	};

	for (size_t i = 0; i < ARRAY_SIZE(reasons); i++) {
		if (check->miscounts & reasons[i].miscount)
			return line_check__warn_that(check, reasons[i].reason);
	}
}
