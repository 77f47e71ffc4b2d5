// SPDX-License-Identifier: GPL-2.0
#include <kselftest_harness.h>

#include "util/syntax/spec.h"

TEST(every_part_of_a_spec)
{
	struct probe_spec spec;
	ARENA(arena);

	ASSERT_EQ(NULL,
		  probe_spec__parse(&arena, " g:e=f@a\\+b.c+0x10  n=p->q.r[2]:u8@user %ax", &spec));
	EXPECT_STREQ("g", spec.group);
	EXPECT_STREQ("e", spec.event);
	EXPECT_STREQ("f", spec.point.function.text);
	EXPECT_STREQ("a+b.c", spec.point.file);
	EXPECT_EQ(16, spec.point.offset);
	ASSERT_EQ(2, spec.arguments.count);
	EXPECT_STREQ("p", spec.arguments.items[0].variable);
	EXPECT_STREQ("u8", spec.arguments.items[0].type);
	EXPECT_EQ(3, spec.arguments.items[0].path.count);
	EXPECT_TRUE(spec.arguments.items[0].in_user_memory);
	EXPECT_EQ(NULL, spec.arguments.items[1].variable);
}

TEST(a_dot_makes_a_file_only_before_a_line)
{
	struct probe_spec spec;
	ARENA(arena);

	ASSERT_EQ(NULL, probe_spec__parse(&arena, "f.cold", &spec));
	EXPECT_STREQ("f.cold", spec.point.function.text);
	ASSERT_EQ(NULL, probe_spec__parse(&arena, "f.c:3", &spec));
	EXPECT_STREQ("f.c", spec.point.file);
}

TEST(bad_specs_are_refused)
{
	static const char *const bad[] = { "",	      "f+",   "f%foo", "f+1%return", "1a=f",
					   "g-x:e=f", "f@",   "0xz",   "f a[",	     "f a->",
					   "f a:",    "f =a", "+3" };
	struct probe_spec spec;
	ARENA(arena);

	for (size_t i = 0; i < ARRAY_SIZE(bad); i++) {
		EXPECT_TRUE(error__ignore(probe_spec__parse(&arena, bad[i], &spec)))
		TH_LOG("'%s'", bad[i]);
	}
}

TEST_HARNESS_MAIN
