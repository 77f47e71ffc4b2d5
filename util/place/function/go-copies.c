// SPDX-License-Identifier: GPL-2.0
#include "util/place/function/go-copies.h"

#include "util/code/instruction.h"
#include "util/place/go.h"
#include "util/symbol/go.h"

/* The inlined calls of one function. */
struct copies {
	struct probe_place body;
	size_t left_out;
	size_t unsure;
};

static bool is_nop(struct target *target, struct site site)
{
	struct instructions code = {};
	ARENA(scratch);

	return !error__ignore(decode_instructions(&scratch, target, site, 1, &code)) &&
	       code.count && code.items->kind == INSTRUCTION_NOP;
}

/* The compiler saves the NOP if the calling line has another instruction, on whatever path. */
static void add_copy(struct copies *copies, const struct go_inlined_call *call,
		     struct probe_places *places)
{
	struct probe_place place = copies->body;
	struct target *target = place.target;
	bool is_marked = is_nop(target, call->mark);

	place.kind = PLACE_INLINED;
	place.site = is_marked ? call->mark : call->start;
	if (!place.site.section) {
		copies->left_out++;
		return;
	}
	copies->unsure += !is_marked;
	place.pc = site__address(place.site);
	place.symbol = symbols__at(target->symbols, place.site);
	vec__push(target->context->arena, places, place);
}

static void qualify(const struct copies *copies)
{
	struct context *context = copies->body.target->context;
	const char *function = copies->body.function;

	if (copies->left_out)
		context__qualify(context, function, "%zu inlined %s of %s %s not seen.",
				 copies->left_out, copies->left_out == 1 ? "call" : "calls",
				 function, copies->left_out == 1 ? "is" : "are");
	if (copies->unsure)
		context__qualify(
			context, function,
			"The hits of %s may differ from its calls: an inlined copy is probed at its first instruction.",
			function);
}

void add_go_copies(const struct probe_spec *spec, struct probe_places *places)
{
	const struct probe_point *point = &spec->point;
	struct target *target = places->count ? places->items->target : NULL;
	struct go_inlined_calls calls = {};
	VEC(struct copies *) functions = {};
	struct strmap wanted = {};
	ARENA(scratch);

	if (!target || !point->function.text || point->offset || !is_go_program(target))
		return;
	vec_for_each(place, places) {
		struct copies *copies;

		if (place->target != target || place->kind != PLACE_ENTRY || place->scope.addr ||
		    place->preset || !place->symbol || !is_go_code(target, place->site))
			continue;
		copies = *vec__push(&scratch, &functions, arena__new(&scratch, struct copies));
		copies->body = *place;
		strmap__set(&scratch, &wanted, place->symbol->name, copies);
	}
	if (functions.count &&
	    !find_go_inlined_calls(&scratch, &target->layout, target->file, &wanted, &calls))
		context__qualify(
			target->context, NULL,
			"%s has no debug info, so calls that the compiler has inlined are not seen.",
			path_basename(target->name));
	vec_for_each(call, &calls) {
		struct copies *copies = strmap__get(&wanted, call->name);

		if (point->is_return || spec->arguments.count)
			copies->left_out++;
		else
			add_copy(copies, call, places);
	}
	vec_for_each(copies, &functions)
		qualify(*copies);
}
