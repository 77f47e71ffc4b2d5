// SPDX-License-Identifier: GPL-2.0
#include <kselftest_harness.h>

#include "util/trace/calls.h"
#include "util/trace/duration.h"

TEST(idmap_keeps_the_rest_when_one_goes)
{
	static char values[3000];
	struct idmap map = {};

	for (size_t i = 0; i < sizeof(values); i++)
		idmap__set(&map, i * 4096, &values[i]);
	for (size_t i = 0; i < sizeof(values); i += 3)
		idmap__remove(&map, i * 4096);
	for (size_t i = 0; i < sizeof(values); i++)
		ASSERT_EQ(idmap__get(&map, i * 4096), i % 3 ? &values[i] : NULL);
	idmap__release(&map, NULL);
}

TEST(durations_round_into_the_next_unit)
{
	static const u64 durations[] = {
		999, 1000, 4149, 999949, 999950, 2500000000, 7200000000000
	};
	STRBUF(text);

	for (size_t i = 0; i < ARRAY_SIZE(durations); i++) {
		format_duration(durations[i], &text);
		strbuf__add_char(&text, ' ');
	}
	EXPECT_STREQ(text.text, "999ns 1.0us 4.1us 999.9us 1.0ms 2.5s 7200.0s ");
}

/* Writes "ENTRY-RETURN" by their times, with 0 for no return. */
static void log_call(void *log, const struct call *call, const struct call_end *end)
{
	strbuf__addf(log, "%llu-%llu ", call->entry.sample.time,
		     end->exit ? end->exit->sample.time : 0);
}

/* Positive stack pointers are entries and negative ones returns, at the times 1, 2, 3... */
static void play(struct strbuf *log, const s64 *steps, size_t count)
{
	struct calls calls = { .on_call = log_call, .state = log };
	struct arrival arrival = { .may_vanish = true };
	struct departure departure = { .ending = ENDED_BY_RETURN };
	struct task task = {};

	for (size_t i = 0; i < count; i++) {
		struct hit hit = { .task = &task, .sample = { i + 1, .raw = (const u8 *)"" } };
		struct stack_position position = { 1, llabs(steps[i]) };

		if (steps[i] > 0)
			calls__enter(&calls, &arrival, position, &hit);
		else
			calls__leave(&calls, &departure, position, &hit);
	}
	calls__abandon_all(&calls);
}

#define EXPECT_CALLS(expected, ...)                          \
	do {                                                 \
		const s64 steps[] = { __VA_ARGS__ };         \
		STRBUF(log);                                 \
		play(&log, steps, ARRAY_SIZE(steps));        \
		EXPECT_STREQ(strbuf__str(&log), (expected)); \
	} while (0)

TEST(a_return_takes_only_the_entry_that_it_fits)
{
	/* The inner entry was not seen; then, the inner return. */
	EXPECT_CALLS("1-3 ", 900, -800, -900);
	EXPECT_CALLS("2-0 1-3 ", 900, 800, -900);
	/* A tail call keeps the stack pointer, and both calls return. */
	EXPECT_CALLS("2-3 1-4 ", 900, 900, -900, -900);
	/* A coroutine on another stack outlasts the call that started it. */
	EXPECT_CALLS("1-3 2-4 ", 0x70000000, 900, -0x70000000, -900);
}

TEST_HARNESS_MAIN
