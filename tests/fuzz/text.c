// SPDX-License-Identifier: GPL-2.0
/* What users type, what the kernel lists and what plans hold. */
#include "tests/fuzz/fuzz.h"
#include "util/base/string.h"
#include "util/plan/saved.h"
#include "util/syntax/filter.h"
#include "util/syntax/line-range.h"
#include "util/syntax/spec-file.h"
#include "util/tracefs/limits.h"

static void check_argument_reads_back(struct arena *arena, const struct probe_argument *argument)
{
	struct probe_argument again;
	STRBUF(text);

	probe_argument__format(argument, &text);
	if (argument->in_user_memory)
		strbuf__add(&text, "@user");
	REQUIRE(!probe_argument__parse(arena, arena__strdup(arena, strbuf__str(&text)), &again));
	REQUIRE(streq_or_null(again.name, argument->name));
	REQUIRE(streq_or_null(again.variable, argument->variable));
	REQUIRE(streq_or_null(again.type, argument->type));
	REQUIRE(streq(again.expression, argument->expression));
}

void fuzz_spec(struct context *context, char *bytes, size_t size)
{
	struct arena *arena = context->arena;
	struct spec_lines lines = {};
	struct line_range range;
	struct probe_spec spec;
	STRBUF(text);

	if (!error__ignore(probe_spec__parse(arena, bytes, &spec))) {
		probe_point__format(&spec.point, &text);
		REQUIRE(spec.point.line >= 0);
		vec_for_each(argument, &spec.arguments)
			check_argument_reads_back(arena, argument);
	}
	if (!error__ignore(line_range__parse(arena, bytes, &range)))
		REQUIRE(range.first >= 0 && range.first <= range.last);
	error__ignore(spec_file__split(arena, "input", bytes, size, &lines));
	vec_for_each(line, &lines)
		REQUIRE(*line->text && !strchr(line->text, '\n'));
}

/* A filter, then on the next line a name. */
void fuzz_filter(struct context *context, char *bytes, size_t size __maybe_unused)
{
	char *name = strchrnul(bytes, '\n');
	struct filter *filter, *negation;

	if (*name)
		*name++ = '\0';
	if (error__ignore(filter__parse(context->arena, bytes, &filter)))
		return;
	filter__matches_event(filter, "group", name);
	/* Nesting has a limit, and a last backslash would take the bracket. */
	if (!ends_with(bytes, "\\") &&
	    !error__ignore(filter__parse(context->arena,
					 arena__printf(context->arena, "!(%s)", bytes), &negation)))
		REQUIRE(filter__matches(filter, name) != filter__matches(negation, name));
}

/* What passes the checks is one line, which reads back as the same fields. */
static void check_line(struct arena *arena, const struct definition *definition,
		       const struct arch *arch)
{
	struct definition_needs needs = {};
	struct definition again;
	STRBUF(line);
	STRBUF(line_again);

	if (error__ignore(check_limits(definition, arch, &needs)))
		return;
	definition__format(definition, &line);
	REQUIRE(!strpbrk(line.text, "\n\r\t\033#"));
	REQUIRE(!definition__parse(arena, definition->kind, line.text, &again));
	definition__format(&again, &line_again);
	REQUIRE(streq(line.text, line_again.text));
	REQUIRE(streq(again.event, definition->event) && streq(again.group, definition->group));
	REQUIRE(again.offset == definition->offset);
	REQUIRE(again.arguments.count == definition->arguments.count);
}

void fuzz_definition(struct context *context, char *bytes, size_t size __maybe_unused)
{
	for (enum probe_kind kind = KPROBE; kind <= UPROBE; kind++) {
		struct definition definition;

		if (!error__ignore(definition__parse(context->arena, kind, bytes, &definition)))
			check_line(context->arena, &definition,
				   arch__from_elf(EM_X86_64, true, false));
	}
}

void fuzz_plan(struct context *context, char *bytes, size_t size)
{
	struct saved_plan saved = {};

	if (error__ignore(saved_plan__parse(context->arena, "input", bytes, size, &saved)))
		return;
	vec_for_each(target, &saved.targets) {
		vec_for_each(probe, &target->probes)
			check_line(context->arena, &probe->definition, target->arch);
	}
}
