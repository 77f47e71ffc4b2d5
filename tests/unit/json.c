// SPDX-License-Identifier: GPL-2.0
#include <kselftest_harness.h>

#include "util/base/json.h"

TEST(values_keep_their_order_and_stay_ascii)
{
	struct json root, list;
	ARENA(arena);
	STRBUF(text);

	ASSERT_EQ(NULL, json__new(&arena, &root));
	json__add_string(root, "z", "\"\n\033\xc3\xa9\xff \\6 \\xff");
	list = json__add_array(root, "a");
	json__add_integer(list, NULL, -1);
	json__add_hex(list, NULL, ~0ULL);
	json__add_string(list, NULL, NULL);
	json__add_bool(json__add_object(list, NULL), "\x80", true);
	json__format(root, JSON_ONE_LINE, &text);
	EXPECT_STREQ("{\"z\":\"\\\"\\n\\u001B\\u00E9\\\\xff \\\\6 \\\\x5cxff\","
		     "\"a\":[-1,\"0xffffffffffffffff\",null,{\"\\\\x80\":true}]}\n",
		     strbuf__str(&text));
}

TEST(any_bytes_come_back_as_they_were)
{
	static const char alphabet[] = "\\x5c8f\n\x7f\x80\xa0\xc2\xe0\xed\xf4\xff";
	struct json root, parsed;
	ARENA(arena);

	ASSERT_EQ(NULL, json__new(&arena, &root));
	for (int round = 0; round < 5000; round++) {
		char name[9] = {};
		STRBUF(text);

		for (size_t i = 0; i < sizeof(name) - 1; i++)
			name[i] = alphabet[random() % (round % 2 ? 6 : sizeof(alphabet) - 1)];
		json__clear(root);
		json__add_string(root, "name", name);
		json__format(root, JSON_INDENTED, &text);
		ASSERT_FALSE(json__parse(&arena, "text", text.text, text.length, &parsed))
		{
			TH_LOG("%s", text.text);
		}
		ASSERT_EQ(0,
			  strcmp(name, json__string(&arena, json__member(parsed, "name")) ?: ""));
	}
}

TEST(reading_tolerates_a_mark_and_wrong_types)
{
	static const char text[] = "\xef\xbb\xbf{\"a\": [7]}\r\n";
	struct error *error;
	struct json root;
	ARENA(arena);
	s64 number;

	ASSERT_EQ(NULL, json__parse(&arena, "text", text, strlen(text), &root));
	EXPECT_TRUE(json__integer(json__item(json__member(root, "a"), 0), &number));
	EXPECT_EQ(7, number);
	EXPECT_FALSE(json__integer(json__item(json__member(root, "b"), 0), &number));
	EXPECT_EQ(NULL, json__string(&arena, json__member(root, "a")));
	error = json__parse(&arena, "cut", text, 8, &root);
	ASSERT_NE(NULL, error);
	EXPECT_NE(NULL, strstr(error->message, "cut:1: This is not valid JSON"));
	error__free(error);
}

TEST_HARNESS_MAIN
