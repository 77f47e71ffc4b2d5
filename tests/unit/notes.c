// SPDX-License-Identifier: GPL-2.0
#include <kselftest_harness.h>

#include "util/base/context.h"

TEST(a_forgotten_warning_can_be_given_again)
{
	struct context context;
	ARENA(arena);

	context__init(&context, &arena);
	context__warn(&context, "kept");
	context__warn(&context, "tried");
	context__forget_notes(&context, 1);
	ASSERT_EQ(1, context.notes.count);
	context__warn(&context, "kept");
	context__warn(&context, "tried");
	ASSERT_EQ(2, context.notes.count);
	EXPECT_STREQ("tried", context.notes.items[1].text);
}

TEST_HARNESS_MAIN
