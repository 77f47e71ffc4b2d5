// SPDX-License-Identifier: GPL-2.0
#include <limits.h>
#include <kselftest_harness.h>

#include "util/syntax/filter.h"
#include "util/syntax/line-range.h"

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
	EXPECT_TRUE(term__is_path(spec.arguments.items[0].term));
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

TEST(quotes_and_escapes_keep_marks_in_a_name)
{
	struct probe_spec spec;
	ARENA(arena);

	ASSERT_EQ(NULL, probe_spec__parse(&arena, "\"a=b+c d.c\":4 x", &spec));
	EXPECT_STREQ("a=b+c d.c", spec.point.file);
	EXPECT_EQ(4, spec.point.line);
	EXPECT_EQ(1, spec.arguments.count);
	ASSERT_EQ(NULL, probe_spec__parse(&arena, "e='f*%'@\"x:y.c\";\"a = *\" v", &spec));
	EXPECT_STREQ("f*%", spec.point.function.text);
	EXPECT_FALSE(spec.point.function.is_glob);
	EXPECT_STREQ("x:y.c", spec.point.file);
	EXPECT_STREQ("a = *", spec.point.lazy_pattern);
	ASSERT_EQ(NULL, probe_spec__parse(&arena, "a\\+b.c;x=y+1:*", &spec));
	EXPECT_STREQ("a+b.c", spec.point.file);
	EXPECT_STREQ("x=y+1:*", spec.point.lazy_pattern);
}

TEST(a_marker_is_not_a_line_of_a_function)
{
	struct probe_spec spec;
	ARENA(arena);

	ASSERT_EQ(NULL, probe_spec__parse(&arena, "sdt_app:start@/bin/a", &spec));
	EXPECT_STREQ("sdt_app", spec.point.predefined.group);
	EXPECT_STREQ("start", spec.point.predefined.name);
	EXPECT_STREQ("/bin/a", spec.point.predefined.program);
	ASSERT_EQ(NULL, probe_spec__parse(&arena, "sdt_app:3", &spec));
	EXPECT_STREQ("sdt_app", spec.point.function.text);
	ASSERT_EQ(NULL, probe_spec__parse(&arena, "sdt_app:e=f", &spec));
	EXPECT_STREQ("f", spec.point.function.text);
}

TEST(line_ranges)
{
	struct line_range range;
	ARENA(arena);

	ASSERT_EQ(NULL, line_range__parse(&arena, "ns::f@a.cc:3+2", &range));
	EXPECT_STREQ("ns::f", range.function.text);
	EXPECT_STREQ("a.cc", range.file);
	EXPECT_EQ(3, range.first);
	EXPECT_EQ(4, range.last);
	ASSERT_EQ(NULL, line_range__parse(&arena, "\"a:b.c\"", &range));
	EXPECT_STREQ("a:b.c", range.file);
	EXPECT_EQ(INT_MAX, range.last);
	ASSERT_EQ(NULL, line_range__parse(&arena, "c++/list.h:3+2", &range));
	EXPECT_STREQ("c++/list.h", range.file);
	ASSERT_EQ(NULL, line_range__parse(&arena, "f@a+b.c", &range));
	EXPECT_STREQ("a+b.c", range.file);
	EXPECT_TRUE(error__ignore(line_range__parse(&arena, "f+4", &range)));
	EXPECT_TRUE(error__ignore(line_range__parse(&arena, "f%return", &range)));
	EXPECT_TRUE(error__ignore(line_range__parse(&arena, "f:99999999999", &range)));
}

TEST(a_colon_in_a_name_starts_no_line_range)
{
	struct line_range range;
	ARENA(arena);

	ASSERT_EQ(NULL, line_range__parse(&arena, "label[abi:cxx11]", &range));
	EXPECT_STREQ("label[abi:cxx11]", range.function.text);
	ASSERT_EQ(NULL, line_range__parse(&arena, "label[abi:cxx11]:2", &range));
	EXPECT_EQ(2, range.first);
	ASSERT_EQ(NULL, line_range__parse(&arena, "'a:b.c'", &range));
	EXPECT_STREQ("a:b.c", range.file);
	ASSERT_EQ(NULL, line_range__parse(&arena, "f@'a:b.c'", &range));
	EXPECT_STREQ("a:b.c", range.file);
	EXPECT_TRUE(error__ignore(line_range__parse(&arena, "f:1:2", &range)));
}

TEST(a_filter_takes_the_parentheses_of_a_name)
{
	struct filter *filter;
	ARENA(arena);

	ASSERT_EQ(NULL, filter__parse(&arena, "(main.(*T).* | x) & !*Set", &filter));
	EXPECT_TRUE(filter__matches(filter, "main.(*T).Get"));
	EXPECT_FALSE(filter__matches(filter, "main.(*T).Set"));
	EXPECT_FALSE(filter__matches(filter, "main.Get"));
}

TEST(bad_specs_are_refused)
{
	static const char *const bad[] = { "",	      "f+",   "f%foo", "f+1%return", "1a=f",
					   "g-x:e=f", "f@",   "0xz",   "f a[",	     "f a->",
					   "f a:",    "f =a", "+3",    "f+4+8",	     "f:1:2" };
	struct probe_spec spec;
	ARENA(arena);

	for (size_t i = 0; i < ARRAY_SIZE(bad); i++) {
		EXPECT_TRUE(error__ignore(probe_spec__parse(&arena, bad[i], &spec)))
		TH_LOG("'%s'", bad[i]);
	}
}

TEST_HARNESS_MAIN
