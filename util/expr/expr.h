/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_EXPR_EXPR_H
#define PERF_EXPR_EXPR_H

/*
 * How a value is got at the moment of a hit, whoever described it and whatever will fetch it. With
 * "file" in register 5, a 3-bit field at byte 72 of it is
 *
 *	BITS(LOAD(ADD(REGISTER 5, CONSTANT 72), 4 bytes), from 2, 3 wide)
 *
 * Nodes never change, and may be shared. Arithmetic is on words of the target. The functions that
 * make nodes simplify as they go and never fail: what cannot be had is an EXPR_ABSENT.
 */

#include "arch/arch.h"
#include "util/base/arena.h"
#include "util/expr/absence.h"

/* A, B and C are the operands. Registers have their DWARF numbers. */
enum expr_kind {
	EXPR_CONSTANT, /* @number */
	EXPR_REGISTER, /* the register @number, at the probe */
	EXPR_ENTRY, /* the same at the function's entry; A, if any, still has its low @width bits */
	EXPR_RESULT,  /* the same as a return probe finds it */
	EXPR_CFA,     /* the canonical frame address: see frame__resolve_cfa() */
	EXPR_IMAGE,   /* image address 0, wherever that is loaded */
	EXPR_SYMBOL,  /* the address of @name, which may be in another image */
	EXPR_RAW,     /* @name, which the user wrote in the kernel's syntax */
	EXPR_CONTEXT, /* what the kernel knows of the hit: @number is an enum hit_fact */
	EXPR_KEPT, /* number @number of those that the call's entry has kept: util/bpf/handler.h */
	EXPR_ABSENT, /* nothing, for the reason @number; A, if any, is how far the way to it led */

	EXPR_THREAD_LOCAL, /* the address of byte A of the image's storage in this thread */
	EXPR_AT_ENTRY,	   /* A, as it was worked out when this call was entered */
	EXPR_LOAD,	   /* the @number bytes at A, extended with zeros */
	EXPR_BITS,	   /* @width bits of A from bit @shift up, extended as @is_signed says */
	EXPR_JOIN,	   /* the low @width bits of A, with B above them */
	EXPR_SELECT,	   /* C ? A : B */

	EXPR_MATCH, /* 1 if the B bytes at A fit the glob @name; @number is an enum text_end */

	/* && and ||. One operand can decide although the other cannot be read. */
	EXPR_BOTH,
	EXPR_EITHER,

	/* As in C. Those from EXPR_SHIFT_RIGHT on heed @is_signed. */
	EXPR_ADD,
	EXPR_SUBTRACT,
	EXPR_MULTIPLY,
	EXPR_AND,
	EXPR_OR,
	EXPR_XOR,
	EXPR_SHIFT_LEFT,
	EXPR_SHIFT_RIGHT,
	EXPR_DIVIDE,
	EXPR_REMAINDER,
	EXPR_EQUAL,
	EXPR_UNEQUAL,
	EXPR_LESS,
	EXPR_AT_MOST,
	EXPR_GREATER,
	EXPR_AT_LEAST,
};

/* The kernel's table of where each CPU has its copies of per-CPU data. */
#define CPU_OFFSETS "__per_cpu_offset"

enum text_end {
	TEXT_TO_NUL,  /* B is a constant, and only a bound */
	TEXT_COUNTED, /* a NUL is a character like any other */
};

enum hit_fact {
	HIT_PID, /* as perf's own PID namespace numbers them */
	HIT_TID,
	HIT_CPU,
	HIT_COMM,    /* the address of the task's name */
	HIT_TASK,    /* the address of its struct task_struct */
	HIT_TIME,    /* CLOCK_MONOTONIC, in nanoseconds */
	HIT_THREAD,  /* a number that no other live thread has, in any namespace */
	HIT_ADDRESS, /* the instruction pointer, which at a kprobe may be a little past the place */
	HIT_COOKIE,  /* the number that was given when the program was attached */
	HIT_FUNCTION, /* the address of the kernel function that is entered or left */
};

struct expr {
	enum expr_kind kind;
	u8 shift, width;
	bool is_signed;
	u64 number;
	const char *name;
	const struct expr *operands[3];
	size_t size; /* in nodes, counting a shared one each time */
};

static inline size_t expr__operand_count(const struct expr *expr)
{
	if (expr->kind < EXPR_THREAD_LOCAL)
		return expr->operands[0] != NULL;
	if (expr->kind < EXPR_JOIN)
		return 1;
	return expr->kind == EXPR_SELECT ? 3 : 2;
}

/* Makes nodes, and reuses recent ones: a check wants one location at thousands of addresses. */
struct expr_pool {
	struct arena *arena;
	const struct arch *arch;
	bool computes; /* the trees are for BPF, which has 64 bits whatever the word is */
	const struct expr *recent[127];
};

struct expr_pool *expr_pool__new(struct arena *arena, const struct arch *arch);

/* @node as it is. For the kinds that have no function of their own below. */
const struct expr *expr__make(struct expr_pool *pool, struct expr node);

const struct expr *expr__constant(struct expr_pool *pool, u64 value);
const struct expr *expr__register(struct expr_pool *pool, u64 number);
const struct expr *expr__context(struct expr_pool *pool, enum hit_fact fact);
const struct expr *expr__absent(struct expr_pool *pool, enum absence reason,
				const struct expr *so_far);

/* EXPR_CFA or EXPR_IMAGE, plus @offset. */
const struct expr *expr__address(struct expr_pool *pool, enum expr_kind base, u64 offset);

const struct expr *expr__add(struct expr_pool *pool, const struct expr *expr, u64 addend);
const struct expr *expr__load(struct expr_pool *pool, const struct expr *address, u64 size);
const struct expr *expr__bits(struct expr_pool *pool, const struct expr *expr, u64 shift, u64 width,
			      bool is_signed);
const struct expr *expr__binary(struct expr_pool *pool, enum expr_kind kind,
				const struct expr *left, const struct expr *right, bool is_signed);

/* The same without a sign, and with a constant on the right. */
const struct expr *expr__with_constant(struct expr_pool *pool, enum expr_kind kind,
				       const struct expr *left, u64 right);

const struct expr *expr__at_entry(struct expr_pool *pool, const struct expr *expr);

/* What a per-CPU @pointer stands for at the hit. @table is the address of CPU_OFFSETS. */
const struct expr *expr__on_this_cpu(struct expr_pool *pool, const struct expr *table,
				     const struct expr *pointer);

/* @condition ? @expr : @otherwise */
const struct expr *expr__select(struct expr_pool *pool, const struct expr *condition,
				const struct expr *expr, const struct expr *otherwise);

/* @expr at the hits at which @condition holds. */
const struct expr *expr__provided(struct expr_pool *pool, const struct expr *condition,
				  const struct expr *expr, enum absence otherwise);

/* @expr with @with in the place of each leaf that has the kind and the number of @leaf. */
const struct expr *expr__replace(struct expr_pool *pool, const struct expr *expr, struct expr leaf,
				 const struct expr *with);

/* @expr, which holds at a function's entry, as it is meant later: each register an EXPR_ENTRY. */
const struct expr *expr__as_at_entry(struct expr_pool *pool, const struct expr *expr);

/* Whether it has a node of @kind. @expr may be NULL. */
bool expr__has(const struct expr *expr, enum expr_kind kind);

/* Whether it starts from the task or its name, which are the kernel's whatever is probed. */
bool expr__leads_into_kernel(const struct expr *expr);

/* How many bits it has of its own, if that is not a word; else 0. */
unsigned int expr__width(const struct expr_pool *pool, const struct expr *expr);

#endif
