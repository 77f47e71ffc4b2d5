// SPDX-License-Identifier: GPL-2.0
#include "util/place/safety/obstacle.h"

/* Each completes "it ...". */
static const char *const words_for[] = {
	[OBSTACLE_NOT_AN_ENTRY] = "is not the entry of a function, which a return probe needs",
	[OBSTACLE_PROGRAM_START] = "is where the program starts, and has no return address",
	[OBSTACLE_MISALIGNED] = "is not an instruction boundary",
	[OBSTACLE_MID_INSTRUCTION] = "is not an instruction boundary. The nearest are ",
	[OBSTACLE_UNSURE_BOUNDARY] = "may not be an instruction boundary: ",
	[OBSTACLE_UNKNOWN_ENTRY] =
		"shares its name, and kallsyms does not say where its entry is. Give the kernel's file with -k",
	[OBSTACLE_UNKNOWN_INSTRUCTION] =
		"may be an instruction on which a kprobe crashes a ppc64le kernel, and kallsyms cannot tell. Give the kernel's file with -k, or probe the function's entry",
	[OBSTACLE_NOT_AS_CACHED] =
		"is not the instruction that the event was cached for. Add it by its function",
	[OBSTACLE_TOO_DEEP] = "lies in more nested scopes than are read",
	[OBSTACLE_OVERRIDDEN] = "is in a weak function that another has replaced, so it never runs",
	[OBSTACLE_PLT_STUB] = "is a PLT stub. Probe the library that has the function",
	[OBSTACLE_THUMB] = "is Thumb code, which uprobes cannot handle",
	[OBSTACLE_REPEATED] =
		"is a repeated string instruction, on which a uprobe hits once for each element. Probe the line or the instruction after it",
	[OBSTACLE_PROCESSOR] = "",
	/* In perf's words, which scripts look for. */
	[OBSTACLE_BLACKLISTED] = "is blacklisted function, skip it",
	[OBSTACLE_NOTRACE] =
		"is in a notrace function, which this kernel does not let be probed. Probe a caller",
	[OBSTACLE_INIT_CODE] =
		"is in init code, which the kernel has freed. -k VMLINUX --bootconfig -D makes probes for the next boot",
	[OBSTACLE_MODULE_INIT_CODE] =
		"is in init code, which the kernel has freed. Add the probe before the module is loaded",
	[OBSTACLE_JUMP_LABEL] =
		"is a jump label, which the kernel rewrites and so will not probe. Try the next instruction, or the tracepoint if it is one",
	[OBSTACLE_STATIC_CALL] =
		"is a static call, which the kernel rewrites and so will not probe",
	[OBSTACLE_BUG_TRAP] = "is the trap of a BUG() or WARN(), which the kernel will not probe",
	[OBSTACLE_MAY_FAULT] =
		"is an access that may fault, which this kernel will not probe. Try the instruction before it",
	[OBSTACLE_REFUSED] =
		"is an instruction that the kernel rewrites or cannot step over: try the one before or after",
};

struct obstacle processor_obstacle(const char *words)
{
	return words ? OBSTACLE(PROCESSOR, words) : NO_OBSTACLE;
}

struct obstacle inside_instruction(struct arena *arena, u64 offset, u64 length)
{
	return OBSTACLE(MID_INSTRUCTION,
			arena__printf(arena, "+%llu and +%llu", offset, offset + length));
}

const char *obstacle__describe(struct obstacle obstacle, const struct probe_place *place)
{
	bool is_whole_function = obstacle.kind == OBSTACLE_BLACKLISTED && place->symbol;

	return arena__printf(place->target->context->arena, "%s %s%s.",
			     is_whole_function ? place->symbol->name : probe_place__describe(place),
			     words_for[obstacle.kind], obstacle.detail ?: "");
}
