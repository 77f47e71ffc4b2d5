// SPDX-License-Identifier: GPL-2.0
/* What is printed parses back to the same, for values drawn from a fixed seed. */
#include <kselftest_harness.h>

#include "util/base/string.h"
#include "util/syntax/definition.h"
#include "util/syntax/function-name.h"
#include "util/syntax/spec.h"

#define ROUNDS 5000

struct dice {
	struct arena *arena;
	unsigned short state[3];
};

static unsigned int roll(struct dice *dice, unsigned int sides)
{
	return nrand48(dice->state) % sides;
}

static u64 some_number(struct dice *dice)
{
	u64 high = nrand48(dice->state);

	return (high << 32 | nrand48(dice->state)) >> roll(dice, 63);
}

static const char *some_text(struct dice *dice, const char *alphabet)
{
	size_t length = 1 + roll(dice, 12);
	char *text = arena__alloc(dice->arena, length + 1, 1);

	text[0] = "fgh_"[roll(dice, 4)];
	for (size_t i = 1; i < length; i++)
		text[i] = alphabet[roll(dice, strlen(alphabet))];
	return text;
}

static const char *some_name(struct dice *dice)
{
	return some_text(dice, "abxyzAZ_019");
}

static struct probe_point some_point(struct dice *dice)
{
	struct probe_point point = { literal_name(some_name(dice)) };

	if (roll(dice, 2))
		point.file =
			arena__printf(dice->arena, "%s/%s.c", some_name(dice), some_name(dice));
	switch (roll(dice, 5)) {
	case 0:
		point.offset = some_number(dice);
		break;
	case 1:
		point.is_return = true;
		break;
	case 2:
		point.line = 1 + (int)roll(dice, 100000);
		if (point.file && roll(dice, 2))
			point.function.text = NULL;
		break;
	case 3:
		return (struct probe_point){ .is_address = true, .address = some_number(dice) };
	}
	return point;
}

TEST(points)
{
	ARENA(arena);
	struct dice dice = { &arena, { 1 } };

	for (int i = 0; i < ROUNDS; i++) {
		struct probe_point point = some_point(&dice);
		struct probe_spec spec;
		STRBUF(text);

		probe_point__format(&point, &text);
		ASSERT_EQ(NULL, probe_spec__parse(&arena, text.text, &spec))
		TH_LOG("%s", text.text);
		ASSERT_TRUE(streq_or_null(point.function.text, spec.point.function.text) &&
			    streq_or_null(point.file, spec.point.file) &&
			    point.line == spec.point.line && point.offset == spec.point.offset &&
			    point.address == spec.point.address &&
			    point.is_return == spec.point.is_return)
		TH_LOG("%s", text.text);
	}
}

/* Without an '@', which starts a version or a file. */
TEST(function_names)
{
	ARENA(arena);
	struct dice dice = { &arena, { 2 } };

	for (int i = 0; i < ROUNDS; i++) {
		const char *name = some_text(&dice, "ab_.::<>()[]{}*?+%=;,& \\");
		struct name_pattern pattern;
		STRBUF(text);

		function_name__format(name, &text);
		ASSERT_EQ(text.length, function_name_length(text.text)) TH_LOG("%s", name);
		pattern = function_name__pattern(&arena, text.text, text.length);
		ASSERT_FALSE(pattern.is_glob) TH_LOG("%s", name);
		ASSERT_STREQ(name, pattern.text);
	}
}

static struct definition some_definition(struct dice *dice)
{
	static const char *const fetches[] = { "%di", "+8(-16(%bp))", "$retval", "\\7",
					       "@jiffies" };
	static const char *const types[] = { NULL, "s32", "string", "b4@2/32", "x8[4]" };
	struct definition definition = { roll(dice, 2) ? KPROBE : UPROBE };

	definition.is_return = roll(dice, 2);
	definition.group = some_name(dice);
	definition.event = some_name(dice);
	definition.offset = some_number(dice);
	if (definition.kind == UPROBE) {
		definition.path = arena__printf(dice->arena, "/%s", some_text(dice, "ab/.-+:(0x"));
		definition.counter_offset = roll(dice, 2) ? some_number(dice) : 0;
	} else if (roll(dice, 4)) {
		definition.symbol = some_text(dice, "ab_.0");
		definition.module = roll(dice, 2) ? some_name(dice) : NULL;
		definition.maxactive = definition.is_return ? roll(dice, 100) : 0;
	}
	for (unsigned int left = roll(dice, 4); left; left--) {
		struct definition_argument argument = { some_name(dice) };

		argument.fetch = fetches[roll(dice, ARRAY_SIZE(fetches))];
		argument.type = types[roll(dice, ARRAY_SIZE(types))];
		vec__push(dice->arena, &definition.arguments, argument);
	}
	return definition;
}

static bool is_same(const struct definition *a, const struct definition *b)
{
	bool same = a->is_return == b->is_return && a->maxactive == b->maxactive &&
		    streq(a->group, b->group) && streq(a->event, b->event) &&
		    streq_or_null(a->module, b->module) && streq_or_null(a->symbol, b->symbol) &&
		    streq_or_null(a->path, b->path) && a->offset == b->offset &&
		    a->counter_offset == b->counter_offset &&
		    a->arguments.count == b->arguments.count;

	for (size_t i = 0; same && i < a->arguments.count; i++) {
		const struct definition_argument *left = &a->arguments.items[i],
						 *right = &b->arguments.items[i];

		same = streq(left->name, right->name) && streq(left->fetch, right->fetch) &&
		       streq_or_null(left->type, right->type);
	}
	return same;
}

TEST(tracefs_lines)
{
	ARENA(arena);
	struct dice dice = { &arena, { 3 } };

	for (int i = 0; i < ROUNDS; i++) {
		struct definition definition = some_definition(&dice), again;
		STRBUF(line);

		definition__format(&definition, &line);
		ASSERT_EQ(NULL, definition__parse(&arena, definition.kind, line.text, &again))
		TH_LOG("%s", line.text);
		ASSERT_TRUE(is_same(&definition, &again)) TH_LOG("%s", line.text);
	}
}

TEST_HARNESS_MAIN
