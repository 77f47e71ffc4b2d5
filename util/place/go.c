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
#include "util/code/instruction.h"
#include "util/base/bytes.h"

/* The compiler inlines only small functions; one of more bytes than this hardly ever. */
#define MAX_INLINED_SIZE 512

#define ARM64_SCRATCH_REGISTER 27
#define PPC_MFLR 0x7c0802a6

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

/*
 * On arm64, a goroutine that is preempted between an instruction that sets the scratch register
 * and the one that uses it goes back to the first. A signal often arrives just after a probe.
 */
struct site skip_go_restart(struct target *target, struct site site)
{
	const u8 *bytes;
	size_t size;

	while (target->arch == &arch_arm64 &&
	       (bytes = site__bytes(site, &target->layout, target->file, &size)) && size >= 8) {
		/* Data processing with an immediate: adrp, add, orr, movz, movk and the like. */
		if ((load_number(bytes, 4, false) & 0x1c00001f) !=
			    (0x10000000 | ARM64_SCRATCH_REGISTER) ||
		    !site__advance(site, 4, &site))
			break;
	}
	return site;
}

/* On ppc64le the kernel imitates "mflr r31" and then loses the register, the return address. */
static struct site skip_link_register_move(struct target *target, struct site site)
{
	size_t size;
	const u8 *bytes = site__bytes(site, &target->layout, target->file, &size);
	struct site next;

	if (target->arch == &arch_ppc64le && bytes && size >= 8 &&
	    (load_number(bytes, 4, false) & 0xfc1fffff) == PPC_MFLR &&
	    site__advance(site, 4, &next))
		return next;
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
	*entry = skip_link_register_move(target, skip_go_restart(target, *entry));
	return NULL;
}

void warn_of_unseen_go_copies(const struct probe_place *place)
{
	if (!place->scope.addr && place->symbol && place->symbol->size <= MAX_INLINED_SIZE &&
	    is_go_code(place->target, place->site))
		context__note(
			place->target->context,
			"Warning: %s has no debug info, so calls that the compiler has inlined are not seen.",
			path_basename(place->target->name));
}
