// SPDX-License-Identifier: GPL-2.0
/*
 * A Go function starts by checking that its stack has room. If not, or if the scheduler wants a
 * turn, it calls runtime.morestack and starts over, so a probe on its symbol would count it again:
 *
 *	x86, arm64, s390x		ppc64le, riscv64
 *
 *	start:	if full goto grow	start:	if not full goto entry
 *	entry:	...				call morestack
 *	grow:	call morestack			goto start
 *		goto start		entry:	...
 *
 * To move a stack, the runtime looks up each return address on it, and dies of the one that a
 * return probe puts there.
 */
#include "util/place/go.h"

#include "util/base/string.h"
#include "arch/idioms.h"
#include "util/code/instruction.h"

bool is_go_program(const struct target *target)
{
	static const char *const names[] = { ".go.buildinfo", ".note.go.buildid", ".gopclntab" };

	if (target->kind != TARGET_PROGRAM)
		return false;
	vec_for_each(section, &target->layout.sections) {
		for (size_t i = 0; strstr(section->name, ".go") && i < ARRAY_SIZE(names); i++) {
			if (streq(section->name, names[i]))
				return true;
		}
	}
	return false;
}

bool is_go_code(struct target *target, struct site site)
{
	const struct symbol *start, *end;

	if (!is_go_program(target))
		return false;
	start = symbols__named(target->symbols, "runtime.text");
	end = symbols__named(target->symbols, "runtime.etext");
	return !start || !end ||
	       (site__compare(start->site, site) <= 0 && site__compare(site, end->site) < 0);
}

static bool jumps_into(const struct instruction *jump, struct site first, struct site last)
{
	return jump->kind == INSTRUCTION_JUMP && jump->has_destination &&
	       jump->destination.value >= site__address(first).value &&
	       jump->destination.value <= site__address(last).value;
}

/* The nearest instruction before @instruction that can lead elsewhere, or NULL. */
static const struct instruction *branch_before(const struct instructions *code,
					       const struct instruction *instruction)
{
	while (instruction > code->items) {
		instruction--;
		if (instruction->kind > INSTRUCTION_NOP)
			return instruction;
	}
	return NULL;
}

/* The instruction after the check whose slow path ends in @restart; NULL if it ends none. */
static const struct instruction *end_of_stack_check(const struct instructions *code,
						    const struct instruction *restart)
{
	const struct instruction *call = branch_before(code, restart), *before;

	if (!call || call->kind != INSTRUCTION_CALL)
		return NULL;
	before = branch_before(code, call);
	if (before && restart + 1 < code->items + code->count && before->is_conditional &&
	    jumps_into(before, restart[1].site, restart[1].site))
		return restart + 1;
	for (const struct instruction *check = before; check; check = branch_before(code, check)) {
		if (check->is_conditional && jumps_into(check, before[1].site, call->site))
			return check + 1;
	}
	return NULL;
}

/* Moves *@site behind its instruction if @matches that, and another follows it. */
static bool skip_word(struct target *target, struct site *site, bool (*matches)(u32 word))
{
	struct machine_code code = matches ? code_at(target, *site) : (struct machine_code){};

	return matches && code.length >= 8 && matches(first_word(code)) &&
	       site__advance(*site, 4, site);
}

struct site skip_go_restart(struct target *target, struct site site)
{
	while (skip_word(target, &site, target->arch->idioms->go_restarts_at))
		;
	return site;
}

struct error *find_go_entry(struct target *target, const struct symbol *function,
			    struct site *entry)
{
	struct instructions code = {};
	ARENA(scratch);

	*entry = symbols__entry(target->symbols, function);
	TRY(decode_instructions(&scratch, target, function->site, function->size, &code));
	vec_for_each(restart, &code) {
		const struct instruction *end = NULL;

		if (!restart->is_conditional && jumps_into(restart, function->site, *entry))
			end = end_of_stack_check(&code, restart);
		if (end) {
			*entry = end->site;
			break;
		}
	}
	*entry = skip_go_restart(target, *entry);
	skip_word(target, entry, target->arch->idioms->go_entry_skips);
	return NULL;
}
