// SPDX-License-Identifier: GPL-2.0
#include "util/code/steppable.h"

#include "arch/stepping.h"
#include "util/code/instruction.h"

#define MAX_ATOMIC_INSTRUCTIONS 16

/* The nearest instruction that takes or ends a reservation, going by @step bytes from @site. */
static enum reservation nearest_reservation(const struct target *target, struct site site, int step)
{
	const struct symbol *function = symbols__at(target->symbols, site);

	for (int i = step < 0; i < MAX_ATOMIC_INSTRUCTIONS; i++) {
		enum reservation reservation;
		struct site other;

		if (!site__in_section(site.section, site.offset + (s64)i * step, &other))
			break;
		reservation =
			target->arch->stepping->reservation(first_word(code_at(target, other)));
		if (reservation != RESERVATION_KEPT)
			return symbols__at(target->symbols, other) == function ? reservation :
										 RESERVATION_KEPT;
	}
	return RESERVATION_KEPT;
}

static bool is_in_atomic_sequence(const struct target *target, struct site site)
{
	const struct stepping *stepping = target->arch->stepping;

	return stepping->reservation &&
	       (stepping->reservation(first_word(code_at(target, site))) != RESERVATION_KEPT ||
		(nearest_reservation(target, site, -4) == RESERVATION_TAKEN &&
		 nearest_reservation(target, site, 4) == RESERVATION_ENDED));
}

const char *explain_unsteppable(const struct target *target, struct site site, bool *can_be_passed)
{
	static const char *const explanations[] = {
		[STEP_UNSUPPORTED] =
			"is an instruction on which the kernel never lets a uprobe fire",
		[STEP_MISREAD] = "is a vector instruction that the kernel would take for a jump",
		[STEP_LOSES_REGISTER] =
			"sets a register whose new value the kernel would lose under a uprobe",
	};
	const struct stepping *stepping = target->arch->stepping;
	struct machine_code code = code_at(target, site);
	enum step_fault fault;

	*can_be_passed = false;
	if (!code.bytes || !stepping->uprobe_fault)
		return NULL;
	fault = stepping->uprobe_fault(code, can_be_passed);
	if (fault == STEP_UNSUPPORTED || !is_in_atomic_sequence(target, site))
		return explanations[fault];
	*can_be_passed = false;
	return "is inside an atomic sequence, which a probe would make fail for ever";
}

bool repeats_under_uprobe(const struct target *target, struct site site)
{
	const struct stepping *stepping = target->arch->stepping;

	return stepping->repeats && stepping->repeats(code_at(target, site));
}

/* A probe on the call of _mcount is ftrace's, which works another way. */
static bool is_mcount(struct target *target, u64 address)
{
	const struct symbol *mcount = symbols__named(target->symbols, "_mcount");

	return mcount && address == site__address(symbols__entry(target->symbols, mcount)).value;
}

const char *explain_fatal_kprobe(struct target *target, struct site site)
{
	const struct stepping *stepping = target->arch->stepping;
	const char *reason = NULL;
	u64 callee;

	if (target->kind == TARGET_PROGRAM || !stepping->explain_fatal_kprobe)
		return NULL;
	if (target->kind == TARGET_KERNEL && stepping->explain_fatal_call)
		reason = stepping->explain_fatal_call(code_at(target, site), &callee);
	if (reason && !is_mcount(target, callee))
		return reason;
	return stepping->explain_fatal_kprobe(code_at(target, site));
}
