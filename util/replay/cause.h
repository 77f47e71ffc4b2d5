/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_REPLAY_CAUSE_H
#define PERF_REPLAY_CAUSE_H

#include "util/replay/paths.h"

/*
 * Why one call returned what it did, within its own function.
 *
 * A result that a callee has given is that callee's matter. A constant is put down to the last
 * branch on the way whose other side could have ended in success. So neither the tests of a
 * clean-up nor an error that was handled is taken for the cause, and it does not matter where the
 * compiler loads the constant or which returns it has merged. A test whose operands were constants
 * on that way counts too, unless an earlier branch has only handed it its outcome.
 */

enum result_class {
	RESULT_UNTYPED,
	RESULT_NUMBER,	/* negative on failure */
	RESULT_POINTER, /* NULL, or in the kernel an error */
	RESULT_BOOL,
	RESULT_OTHER, /* it cannot fail */
};

enum cause_kind {
	CAUSE_TEST,
	CAUSE_CALLEE,
	CAUSE_UNSEEN_CALLEE,
	CAUSE_EXCEPTION, /* which the call at the line has thrown */
	CAUSE_ARGUMENT,
	CAUSE_ALWAYS,
	CAUSE_MEMORY,
	CAUSE_ARITHMETIC,
	CAUSE_UNKNOWN,
};

struct cause {
	enum cause_kind kind;
	u32 line;
	u32 compared_at;	   /* of a test; NO_LINE if that is not known */
	u32 made_at;		   /* of a test: where the result was made */
	u32 worked_out_at;	   /* where arithmetic has made the tested word, or NO_LINE */
	struct invocation *callee; /* that gave the result, or the word that was tested; or NULL */
	bool is_of_whole_result;   /* the tested word is that of @callee, as it came */
	u32 unseen_call;	   /* the line of such a call that was not recorded, or NO_LINE */
	u8 argument;		   /* the register, of CAUSE_ARGUMENT or of @is_relay */
	bool is_relay;		   /* the test has found the result in an argument */
	bool sorts_error;	   /* the test is of an argument that is negative */
	struct way way;		   /* out of the test */
	u32 doomed_at;		   /* an earlier test that may have left it no choice, or NO_LINE */
	bool tests_flag;	   /* which that has set; else its other side fails too */
	struct replay_machine *state; /* at the line, as far as it is known; may be NULL */
};

DEFINE_VEC(causes, struct cause);

struct cause_inquiry {
	const struct invocation *call; /* it has returned */
	const struct code_body *body;
	struct coverage coverage;
	enum result_class class;
	unsigned int result_size;

	/* Whether the @earlier line is in a function that is inlined in that of @line, if any. */
	bool (*is_in_callee)(const struct invocation *call, u32 earlier, u32 line);
};

/*
 * Appends each cause that agrees with the recording; one of them is the true one. There are none if
 * no way through the code agrees with it, or there are too many ways.
 */
void find_causes(struct arena *arena, const struct cause_inquiry *inquiry, struct causes *causes);

#endif
