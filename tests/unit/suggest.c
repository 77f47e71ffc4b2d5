// SPDX-License-Identifier: GPL-2.0
#include <kselftest_harness.h>
#include <sys/param.h>

#include "util/base/suggest.h"

static const char *suggest(struct arena *arena, const char *typed, const char *candidates)
{
	struct strings names = {};
	struct error *error;
	const char *message;

	strings__split(arena, arena__strdup(arena, candidates), " ", &names);
	error = error__suggest_from(error__new(1, "-"), typed, &names);
	message = arena__strdup(arena, error__text(error) + 1);
	error__free(error);
	return message;
}

TEST(only_the_closest_names_are_offered)
{
	static const char names[] =
		"vfs_readv vfs_read vfs_write vfs_read __x64_sys_open do_sys_open i";
	ARENA(arena);

	EXPECT_STREQ("\n Did you mean 'vfs_read'?", suggest(&arena, "vfs_raed", names));
	EXPECT_STREQ("\n Did you mean 'vfs_read'?", suggest(&arena, "VFS_READ", names));
	EXPECT_STREQ("\n Did you mean 'vfs_read' or 'vfs_readv'?",
		     suggest(&arena, "vfs_readx", names));
	EXPECT_STREQ("\n Did you mean 'do_sys_open' or '__x64_sys_open'?",
		     suggest(&arena, "sys_open", names));
	EXPECT_STREQ("\n Did you mean 'aa', 'ab' or 'ac'?", suggest(&arena, "az", "ad ac aa ab"));
	EXPECT_STREQ("", suggest(&arena, "schedule", names));
	EXPECT_STREQ("", suggest(&arena, "j", names));
}

/* The definition, without any shortcut. */
static unsigned int distance(const char *a, const char *b)
{
	unsigned int d[16][16], m = strlen(a), n = strlen(b);

	for (unsigned int i = 0; i <= m; i++) {
		for (unsigned int j = 0; j <= n; j++) {
			d[i][j] = i + j;
			if (i && j)
				d[i][j] = MIN(MIN(d[i - 1][j], d[i][j - 1]) + 1,
					      d[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
			if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
				d[i][j] = MIN(d[i][j], d[i - 2][j - 2] + 1);
		}
	}
	return d[m][n];
}

static void make_word(char *word, unsigned int *seed)
{
	int length = 1 + rand_r(seed) % 12;

	word[length] = '\0';
	while (length--)
		word[length] = "ab"[rand_r(seed) % 2];
}

TEST(the_band_agrees_with_the_whole_table)
{
	unsigned int seed = 1;

	for (int round = 0; round < 20000; round++) {
		struct suggestions found;
		unsigned int limit, edits;
		char typed[16], name[16];
		bool is_close, is_part;

		make_word(typed, &seed);
		make_word(name, &seed);
		found = suggestions_for(typed);
		limit = found.max_edits;
		edits = distance(typed, name);
		suggestions__consider(&found, name);
		is_close = edits && edits <= limit;
		is_part = edits && found.length >= 4 && strstr(name, typed);
		/* The harness ends its macros in a loop. NOLINTNEXTLINE(bugprone-suspicious-*) */
		ASSERT_EQ(is_close || is_part, found.count);
		ASSERT_TRUE(!is_close || found.best[0].rank == edits);
	}
}

TEST_HARNESS_MAIN
