// SPDX-License-Identifier: GPL-2.0
#include "util/place/safety/harm.h"

#include "util/code/arrival.h"
#include "util/code/effect.h"
#include "util/code/region.h"
#include "util/code/steppable.h"
#include "util/elf/unwind-index.h"
#include "util/place/go.h"
#include "arch/stepping.h"

#define MAX_STEPS 12

/* The nearest site at or before @place at which an instruction is known to start. */
static bool find_known_start(const struct probe_place *place, struct site *start)
{
	const struct target *target = place->target;
	bool is_indexed =
		unwind_index__start_before(target->file, &target->layout, place->site, start);

	if (place->symbol &&
	    (place->symbol->size || !is_indexed || site__compare(place->symbol->site, *start) > 0))
		*start = place->symbol->site;
	return place->symbol || is_indexed;
}

/* The instructions from a known start. The places in one function share them. */
struct decoded_run {
	struct arena arena;
	struct site start;
	struct instructions code;
};

static void decoded_run__release(void *run)
{
	arena__release(&((struct decoded_run *)run)->arena);
}

static struct decoded_run *run_from(struct target *target, struct site start)
{
	if (!target->run) {
		target->run = arena__new(target->context->arena, struct decoded_run);
		arena__on_release(target->context->arena, decoded_run__release, target->run);
	}
	if (!site__equal(target->run->start, start)) {
		decoded_run__release(target->run);
		*target->run = (struct decoded_run){ .start = start };
	}
	return target->run;
}

/* The last instruction at or before @site, when decoding begins at @start. It may be unknown. */
static struct error *decode_up_to(struct target *target, struct site start, struct site site,
				  const struct instruction **last)
{
	struct decoded_run *run = run_from(target, start);
	size_t low = 0, high;

	/* An unknown instruction swallows the rest, so the last one is decoded again. */
	if (!run->code.count || run->code.items[run->code.count - 1].site.offset < site.offset) {
		start = run->code.count ? run->code.items[--run->code.count].site : start;
		TRY(decode_instructions(&run->arena, target, start, site.offset - start.offset + 1,
					&run->code));
	}
	for (high = run->code.count; low < high;) {
		size_t middle = low + (high - low) / 2;

		if (run->code.items[middle].site.offset <= site.offset)
			low = middle + 1;
		else
			high = middle;
	}
	*last = low ? &run->code.items[low - 1] : NULL;
	return NULL;
}

/* What debug info says is believed where it cannot be checked; what the user says is not. */
static struct obstacle check_boundary(const struct probe_place *place, bool is_explicit)
{
	struct arena *arena = place->target->context->arena;
	const char *doubt = "no function is known to start before it";
	const struct instruction *last = NULL;
	struct error *error = NULL;
	struct site start;

	/* Among aligned words, only a prefix makes an instruction longer. */
	if (place->target->arch->decoder->has_one_length ||
	    (place->target->arch->instruction_alignment == 4 && !(is_explicit && place->symbol)))
		return NO_OBSTACLE;
	if (find_known_start(place, &start)) {
		if (site__equal(start, place->site))
			return NO_OBSTACLE;
		error = decode_up_to(place->target, start, place->site, &last);
		doubt = error ? arena__strdup(arena, error__text(error)) :
				"an unknown one precedes it";
		error__free(error);
	}
	if (last && site__equal(last->site, place->site))
		return NO_OBSTACLE;
	if (!last || last->kind == INSTRUCTION_UNKNOWN)
		return is_explicit ? OBSTACLE(UNSURE_BOUNDARY, doubt) : NO_OBSTACLE;
	start = place->symbol ? place->symbol->site : (struct site){};
	return inside_instruction(arena, last->site.offset - start.offset, last->length);
}

/* Variables keep the locations that they have at @from, but a register that is named does not. */
static void tell_of_move(const struct probe_place *moved, const struct probe_place *from)
{
	if (moved->target->arch->stepping->passing_changes_register)
		context__warn(moved->target->context,
			      "A uprobe at %s would corrupt a register, so the probe is at %s.",
			      probe_place__describe(from), probe_place__describe(moved));
}

/* Only where nothing else leads to the next instruction does each pass of it follow this one. */
static bool step_forward(struct probe_place *place)
{
	struct target *target = place->target;
	struct instructions code = {};
	struct instruction before;
	struct site next;
	ARENA(scratch);

	if (error__ignore(decode_instructions(&scratch, target, place->site, 1, &code)) ||
	    !code.count || code.items->kind != INSTRUCTION_OTHER ||
	    !site__advance(place->site, code.items->length, &next) ||
	    symbols__at(target->symbols, next) != symbols__at(target->symbols, place->site) ||
	    !is_only_fallen_into(target, next, place->kind == PLACE_ENTRY, &before))
		return false;
	if (target->arch->stepping->passing_changes_register)
		place->overwritten |= instruction__effect(code.items, target->arch).changed;
	place->site = next;
	return true;
}

/*
 * Moves the site to the instruction before it, and records what that one sets. False, with nothing
 * changed, unless that is the only way to the site.
 */
static bool probe_place__step_back(struct probe_place *place)
{
	struct target *target = place->target;
	struct instruction before;
	struct effect effect;

	if (!place->symbol ||
	    site__compare(place->site, symbols__entry(target->symbols, place->symbol)) <= 0 ||
	    !is_only_fallen_into(target, place->site, false, &before) ||
	    before.kind > INSTRUCTION_NOP)
		return false;
	effect = instruction__effect(&before, target->arch);
	if (effect.changed & register_bit(target->arch->stack_pointer))
		return false;
	place->site = before.site;
	place->overwritten |= effect.changed;
	place->is_before_store = instruction__may_store(&before, &effect, target->arch);
	return true;
}

static struct obstacle check_instruction(struct probe_place *place, bool is_explicit)
{
	struct probe_place moved = *place;
	bool can_be_passed;
	const char *first = explain_unsteppable(place->target, place->site, &can_be_passed);

	if (!first || is_explicit || !can_be_passed)
		return processor_obstacle(first);
	for (int i = 0; can_be_passed && i < MAX_STEPS; i++) {
		if (!step_forward(&moved))
			break;
		if (!explain_unsteppable(place->target, moved.site, &can_be_passed)) {
			tell_of_move(&moved, place);
			*place = moved;
			return NO_OBSTACLE;
		}
	}
	/* As from the padding before a loop, whose head would hit once for each turn. */
	moved = *place;
	if (!probe_place__step_back(&moved) ||
	    explain_unsteppable(place->target, moved.site, &can_be_passed) ||
	    repeats_under_uprobe(place->target, moved.site))
		return processor_obstacle(first);
	tell_of_move(&moved, place);
	*place = moved;
	return NO_OBSTACLE;
}

static struct obstacle check_return(const struct probe_place *place)
{
	struct target *target = place->target;
	struct site start;

	if (!find_known_start(place, &start) ||
	    (!place->symbol && !site__equal(start, place->site)) ||
	    has_frame_at(target, place->site))
		return OBSTACLE(NOT_AN_ENTRY);
	if (site__address(start).value == target->file->header.e_entry)
		return OBSTACLE(PROGRAM_START);
	return NO_OBSTACLE;
}

static struct obstacle avoid_repeats(struct probe_place *place, bool is_explicit)
{
	struct probe_place moved = *place;
	bool can_be_passed;

	if (!repeats_under_uprobe(place->target, place->site))
		return NO_OBSTACLE;
	if (is_explicit || !probe_place__step_back(&moved) ||
	    explain_unsteppable(moved.target, moved.site, &can_be_passed) ||
	    repeats_under_uprobe(moved.target, moved.site))
		return OBSTACLE(REPEATED);
	*place = moved;
	return NO_OBSTACLE;
}

static struct obstacle kprobe_obstacle(struct probe_place *place, bool is_explicit)
{
	const char *reason = explain_fatal_kprobe(place->target, place->site);
	struct probe_place moved = *place;

	if (!reason || is_explicit || !probe_place__step_back(&moved) ||
	    explain_fatal_kprobe(moved.target, moved.site))
		return processor_obstacle(reason);
	context__warn(place->target->context,
		      "A kprobe at %s could crash the kernel, so the probe is at %s.",
		      probe_place__describe(place), probe_place__describe(&moved));
	*place = moved;
	return NO_OBSTACLE;
}

struct obstacle avoid_harm(struct probe_place *place, const struct probe_point *point)
{
	bool is_explicit = point->offset || point->is_address;
	struct obstacle found = {};

	if (place->target->kind != TARGET_PROGRAM)
		return kprobe_obstacle(place, is_explicit);
	if (is_plt(place->site))
		return OBSTACLE(PLT_STUB);
	if (!is_explicit && is_go_code(place->target, place->site))
		place->site = skip_go_restart(place->target, place->site);
	if (point->is_return && place->kind != PLACE_RETURN)
		found = check_return(place);
	if (!found.kind)
		found = check_boundary(place, is_explicit);
	if (!found.kind)
		found = check_instruction(place, is_explicit);
	return found.kind ? found : avoid_repeats(place, is_explicit);
}
