// SPDX-License-Identifier: GPL-2.0
/* Reading C and C++. In these texts, '~' ends a line. */
#include <kselftest_harness.h>

#include "util/source/statements.h"
#include "util/source/written-calls.h"

static struct source source_of(struct arena *arena, const char *text)
{
	struct source source = {};

	strings__split(arena, arena__strdup(arena, text), "~", &source.lines);
	return source;
}

/* The tokens with a space between them. Of the arms of an #if, that with line @compiled counts. */
static const char *tokens_of(struct arena *arena, const char *text, int compiled)
{
	struct source source = source_of(arena, text);
	struct line_numbers lines = {};
	struct tokens tokens = {};
	struct strings words = {};

	vec__push(arena, &lines, compiled);
	if (!read_function_tokens(arena, &source, 1, &lines, &tokens))
		return "no function";
	vec_for_each(token, &tokens)
		vec__push(arena, &words, arena__strndup(arena, token->text, token->length));
	return strings__join(arena, &words, " ");
}

TEST(a_function_is_read_without_comments_and_directives)
{
	static const struct {
		const char *text, *tokens;
		int compiled;
	} cases[] = {
		{ "f(){a&&b||c::d;} g(){}", "f ( ) { a && b || c :: d ; }" },
		{ "f(){/* }~# */a;// }~}", "f ( ) { a ; }" },
		{ "f(){\"}\\\"//\";'}';'\\'';}", "f ( ) { \"}\\\"//\" ; '}' ; '\\'' ; }" },
		{ "f(){~#define A \\~}~a;}", "f ( ) { a ; }" },
		{ "f(){~#if A~a;~#else~b;~#endif~}", "f ( ) { a ; }", 3 },
		{ "f(){~#if A~a;~#else~b;~#endif~}", "f ( ) { b ; }", 5 },
		{ "f(){~#if A~# if B~a;~# endif~b;~#endif~c;}", "f ( ) { c ; }", 8 },
		{ "f();~g(){}", "no function" },
		{ "f(){~{}", "no function" },
	};
	ARENA(arena);

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		EXPECT_STREQ(cases[i].tokens, tokens_of(&arena, cases[i].text, cases[i].compiled));
}

/* "12 23": line 2 can run after line 1, and 3 after 2. The line after the last is the return. */
static const char *edges_of(struct arena *arena, const char *text)
{
	struct source source = source_of(arena, text);
	struct statements statements;
	struct tokens tokens = {};
	struct strings edges = {};

	if (!read_function_tokens(arena, &source, 1, &(struct line_numbers){}, &tokens) ||
	    !statements__parse(&statements, arena, &tokens, 1, "f"))
		return "not understood";
	vec_for_each(edge, &statements.edges)
		vec__push(arena, &edges, arena__printf(arena, "%d%d", edge->from, edge->to));
	strings__sort_unique(&edges);
	return strings__join(arena, &edges, " ");
}

TEST(lines_follow_each_other_as_the_language_says)
{
	static const struct {
		const char *text, *edges;
	} cases[] = {
		{ "f(){~a(1,~2);~b; c;}", "12 24 45" },
		{ "f(){~if (a)~b;~c;}", "12 23 24 34 45" },
		{ "f(){~if (a)~return b;~else~c;~d;}", "12 23 25 37 56 67" },
		{ "f(){~while (a)~b;~c;}", "12 23 24 32 45" },
		{ "f(){~while (a) b;~c;}", "12 22 23 34" },
		{ "f(){~while (1) {~if (a)~break;~}~b;}", "12 23 32 34 46 67" },
		{ "f(){~for (a;~b;~c)~d;~e;}", "12 23 35 36 43 54 67" },
		{ "f(){~for (auto a : b) {~if (a)~continue;~c;}}", "12 23 26 34 35 42 52" },
		{ "f(){~list_for_each(a, b)~c;~d;}", "12 23 24 32 45" },
		{ "f(){~do {~a;~} while (b);~c;}", "12 23 34 43 45 56" },
		{ "f(){~do {~a;~} while (0);~c;}", "12 23 34 45 56" },
		{ "f(){~switch (a) {~case 1: b;~case 2: break;~}~c;}", "12 23 24 26 34 46 67" },
		{ "f(){~switch (a) {~case 1: break;~default: b;~}~c;}", "12 23 24 36 46 67" },
		{ "f(){~if (a)~goto out;~b;~out:~c;}", "12 23 24 36 46 67" },
		{ "f(){~goto nowhere;}", "not understood" },
		{ "f(){~break;}", "not understood" },
	};
	ARENA(arena);

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		EXPECT_STREQ(cases[i].edges, edges_of(&arena, cases[i].text));
}

TEST(only_plain_calls_of_a_function_count)
{
	static const struct {
		const char *text;
		size_t calls;
	} cases[] = {
		{ "int f(int n)~{~return f(n - 1) + f(n - 2);~}", 2 },
		{ "int f(void)~{~p->f(); x.f(); Base::f(); ff(); g(f);~}", 0 },
		{ "int f(void)~{~/* f() */ puts(\"f()\"); // f()~}", 0 },
		{ "int f(void)~{~#if A~f();~#endif~f();~}", 1 },
		{ "int f(void)~{~}~int g(void)~{~f();~}", 0 },
	};
	ARENA(arena);

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct source source = source_of(&arena, cases[i].text);

		EXPECT_EQ(cases[i].calls, count_written_calls(&source.lines, 1, "f"))
		TH_LOG("%s", cases[i].text);
	}
}

TEST_HARNESS_MAIN
