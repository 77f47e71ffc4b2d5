// SPDX-License-Identifier: GPL-2.0
#include <kselftest_harness.h>
#include <fnmatch.h>

#include "util/base/glob.h"
#include "util/base/message.h"
#include "util/base/string.h"
#include "util/syntax/filter.h"

TEST(globs_agree_with_fnmatch)
{
	static const char *const patterns[] = { "*",	 "a*",	 "*b",	"a?c", "[a-c]*", "[!a]*",
						"*a*b*", "a\\*", "[]]", "",    "abc",	 "a[" };
	static const char *const texts[] = { "",    "a",  "ab", "abc", "b",
					     "cab", "a*", "]",	"a[",  "aab" };

	for (size_t p = 0; p < ARRAY_SIZE(patterns); p++) {
		for (size_t t = 0; t < ARRAY_SIZE(texts); t++) {
			EXPECT_EQ(!fnmatch(patterns[p], texts[t], 0),
				  glob_matches(patterns[p], texts[t]))
			TH_LOG("'%s' on '%s'", patterns[p], texts[t]);
		}
	}
}

TEST(paths_match_by_whole_components)
{
	EXPECT_TRUE(path_tail_matches("/src/fs/open.c", "fs/open.c"));
	EXPECT_TRUE(path_tail_matches("fs/open.c", "/src/fs/open.c"));
	EXPECT_TRUE(path_tail_matches("./open.c", "open.c"));
	EXPECT_FALSE(path_tail_matches("fs/reopen.c", "open.c"));
	EXPECT_FALSE(path_tail_matches("open.c", "fs/open.c"));
}

TEST(control_characters_are_escaped)
{
	STRBUF(text);

	strbuf__add_printable(&text, "a\033[2J\t\n\xc3\xa9\xc2\x9b\xff", "\t");
	EXPECT_STREQ("a\\x1b[2J\t\\x0a\xc3\xa9\\xc2\\x9b\\xff", strbuf__str(&text));
}

TEST(only_the_format_breaks_the_lines_of_a_message)
{
	STRBUF(text);

	message__addf(&text, "%d%%\n%s %.*s %c %-s.\n", 5, "a\nb", 2, "\n\n\n", '\n', "c\nd");
	EXPECT_STREQ("5%\na\\x0ab \\x0a\\x0a \\x0a c\nd.\n", strbuf__str(&text));
}

TEST(filters_bind_not_then_and_then_or)
{
	struct filter *filter;
	ARENA(arena);

	ASSERT_EQ(NULL, filter__parse(&arena, "x | !foo* & *bar", &filter));
	EXPECT_TRUE(filter__matches(filter, "fizzbar"));
	EXPECT_TRUE(filter__matches(filter, "x"));
	EXPECT_FALSE(filter__matches(filter, "foobar"));
	EXPECT_TRUE(error__ignore(filter__parse(&arena, "(a | b", &filter)));
	EXPECT_TRUE(error__ignore(filter__parse(&arena, "a &", &filter)));
}

TEST(a_negated_event_is_not_matched_through_its_group)
{
	struct filter *filter;
	ARENA(arena);

	ASSERT_EQ(NULL, filter__parse(&arena, "!keep", &filter));
	EXPECT_FALSE(filter__matches_event(filter, "probe", "keep"));
	EXPECT_TRUE(filter__matches_event(filter, "probe", "other"));
}

TEST_HARNESS_MAIN
