/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PLACE_SAFETY_OBSTACLE_H
#define PERF_PLACE_SAFETY_OBSTACLE_H

#include "util/place/place.h"

enum obstacle_kind {
	OBSTACLE_NONE,
	OBSTACLE_NOT_AN_ENTRY,
	OBSTACLE_PROGRAM_START,
	OBSTACLE_MISALIGNED,
	OBSTACLE_MID_INSTRUCTION, /* the detail has the nearest boundaries */
	OBSTACLE_UNSURE_BOUNDARY, /* the detail says why it cannot be checked */
	OBSTACLE_UNKNOWN_ENTRY,
	OBSTACLE_UNKNOWN_INSTRUCTION,
	OBSTACLE_NOT_AS_CACHED,
	OBSTACLE_TOO_DEEP,
	OBSTACLE_OVERRIDDEN,
	OBSTACLE_PLT_STUB,
	OBSTACLE_THUMB,
	OBSTACLE_REPEATED,
	OBSTACLE_PROCESSOR, /* the detail is all that the architecture says of the instruction */
	OBSTACLE_BLACKLISTED,
	OBSTACLE_NOTRACE,
	OBSTACLE_INIT_CODE,
	OBSTACLE_MODULE_INIT_CODE,
	OBSTACLE_JUMP_LABEL,
	OBSTACLE_STATIC_CALL,
	OBSTACLE_BUG_TRAP,
	OBSTACLE_MAY_FAULT,
	OBSTACLE_REFUSED, /* by the kernel, for no reason that can be found */
};

/* Why a place gets no probe. */
struct obstacle {
	enum obstacle_kind kind;
	const char *detail; /* follows the words of the kind; NULL for most */
};

#define NO_OBSTACLE ((struct obstacle){})
#define OBSTACLE(name, ...) ((struct obstacle){ OBSTACLE_##name, ##__VA_ARGS__ })

/* From what an architecture says of an instruction; none if that is NULL. */
struct obstacle processor_obstacle(const char *words);

/* For a place inside the instruction of @length bytes at @offset. */
struct obstacle inside_instruction(struct arena *arena, u64 offset, u64 length);

/* A sentence such as "main+3 is not an instruction boundary." */
const char *obstacle__describe(struct obstacle obstacle, const struct probe_place *place);

#endif
