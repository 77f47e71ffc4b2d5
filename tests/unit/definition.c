// SPDX-License-Identifier: GPL-2.0
#include <kselftest_harness.h>

#include "util/syntax/definition.h"

TEST(a_kprobe_as_the_kernel_lists_it)
{
	struct definition definition;
	ARENA(arena);

	ASSERT_EQ(NULL, definition__parse(&arena, KPROBE, "r10:g/e mod:f.isra.0+12 a=+8(%di):u8",
					  &definition));
	EXPECT_TRUE(definition.is_return);
	EXPECT_EQ(10, definition.maxactive);
	EXPECT_STREQ("mod", definition.module);
	EXPECT_STREQ("f.isra.0", definition.symbol);
	EXPECT_EQ(12, definition.offset);
	ASSERT_EQ(1, definition.arguments.count);
	EXPECT_STREQ("+8(%di)", definition.arguments.items[0].fetch);
}

TEST(a_uprobe_path_may_hold_colons)
{
	struct definition definition;
	ARENA(arena);

	ASSERT_EQ(NULL, definition__parse(&arena, UPROBE, "p:g/e /a:b/c:0x0000000000001040(0x3010)",
					  &definition));
	EXPECT_STREQ("/a:b/c", definition.path);
	EXPECT_EQ(0x1040, definition.offset);
	EXPECT_EQ(0x3010, definition.counter_offset);
}

TEST(an_unknown_place_keeps_its_names)
{
	struct definition definition;
	ARENA(arena);

	EXPECT_TRUE(error__ignore(
		definition__parse(&arena, KPROBE, "p:g/e 0x(____ptrval____)", &definition)));
	EXPECT_STREQ("e", definition.event);
}

TEST_HARNESS_MAIN
