// SPDX-License-Identifier: GPL-2.0
/* Names in C++, Rust and Go: what is typed, then on the next line what a file says. */
#include "tests/fuzz/fuzz.h"
#include "util/lang/demangle.h"
#include "util/lang/source-name.h"
#include "util/symbol/name.h"
#include "util/syntax/function-name.h"

static void compare_names(const char *typed_text, const char *actual_text, bool is_go)
{
	struct source_name typed, actual;
	struct name_match match;
	STRBUF(path);

	if (!source_name__parse(actual_text, is_go, &actual))
		return;
	source_name__format_path(&actual, &path);
	REQUIRE(source_name__length_without_parameters(&actual) <= strlen(actual_text));
	source_name__matches_glob(&actual, typed_text);
	if (source_name__parse(typed_text, is_go, &typed))
		source_name__matches(&typed, &actual, &match);
}

void fuzz_names(struct context *context, char *bytes, size_t size __maybe_unused)
{
	const char *typed = arena__strndup(context->arena, bytes, strcspn(bytes, "\n"));
	const char *actual = bytes + strlen(typed) + (bytes[strlen(typed)] != '\0');
	size_t length = function_name_length(typed);
	STRBUF(demangled);
	STRBUF(typable);

	REQUIRE(length <= strlen(typed));
	symbol_name__matches(actual, function_name__pattern(context->arena, typed, length));
	symbol_name__piece(actual);
	if (demangle(actual, &demangled))
		actual = arena__strdup(context->arena, strbuf__str(&demangled));
	function_name__format(actual, &typable);
	compare_names(typed, actual, false);
	compare_names(typed, actual, true);
}
