// SPDX-License-Identifier: GPL-2.0
#include "arch/stepping.h"

#include <sys/param.h>

#define NOP 0xd503201f
#define ATOMIC_REACH 32

/* svc, brk, udf and the branches that authenticate. */
static enum step_fault uprobe_fault(struct machine_code code, bool *can_be_passed __maybe_unused)
{
	u32 word = first_word(code);

	if (code.length >= 4 &&
	    (word >> 24 == 0xd4 || !(word >> 16) || (word & 0xfe1f0800) == 0xd61f0800))
		return STEP_UNSUPPORTED;
	return STEP_WORKS;
}

/* ldxr and stxr, ldxp and stxp. */
static enum reservation reservation(u32 word)
{
	if ((word & 0x3fa00000) != 0x08000000 && (word & 0xbfa00000) != 0x88200000)
		return RESERVATION_KEPT;
	return word & 1 << 22 ? RESERVATION_TAKEN : RESERVATION_ENDED;
}

/* The kernel takes any load that acquires for the start of an atomic sequence, up to a store. */
static bool follows_acquire(struct machine_code code, u64 offset)
{
	for (u64 back = 1; back <= MIN(offset / 4, ATOMIC_REACH); back++) {
		u32 word = load_number(code.bytes - back * 4, 4, false);

		if ((word & 0x3f000000) == 0x08000000)
			return word & 1 << 22;
	}
	return false;
}

static const char *explain_refused_kprobe(struct machine_code code, u64 offset,
					  bool follows_trace_site)
{
	u32 word = first_word(code);

	/* Of the two NOPs that ftrace's table points at, the second becomes the call. */
	if (follows_trace_site && word == NOP)
		return "is ftrace's call, which this kernel will not probe. Leave out the offset";
	if ((word & 0x3f800000) == 0x08000000 || follows_acquire(code, offset))
		return "is within 32 instructions after an atomic or acquiring load, where the kernel allows no probe";
	if ((word & ~0x40U) == 0xd50323bf) /* autiasp, autibsp */
		return "checks the return address, which the kernel will not probe. Try the instruction before it";
	/* msr and mrs of DAIF */
	if ((word & 0xfffff0ff) == 0xd50340df || (word & 0xfffff0ff) == 0xd50340ff ||
	    (word & 0xffdfffe0) == 0xd51b4220)
		return "uses the mask of interrupts, which the kernel will not probe. Try the instruction before it";
	return NULL;
}

const struct stepping arm64_stepping = {
	.uprobe_fault = uprobe_fault,
	.reservation = reservation,
	.explain_refused_kprobe = explain_refused_kprobe,
	.refuses_faulting_access = true,
};
