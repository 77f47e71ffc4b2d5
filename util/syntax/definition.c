// SPDX-License-Identifier: GPL-2.0
#include "util/syntax/definition.h"

#include <errno.h>
#include <limits.h>

#include "util/base/string.h"
#include "util/syntax/facts.h"

/* "r10:group/event" */
static bool parse_head(char *word, struct definition *definition)
{
	char *colon = strchr(word, ':'), *slash = colon ? strchr(colon, '/') : NULL;
	u64 maxactive = 0;

	if (!slash)
		return false;
	*colon = *slash = '\0';
	definition->group = colon + 1;
	definition->event = slash + 1;
	definition->is_return = *word == 'r';
	if ((*word != 'p' && *word != 'r') || (word[1] && !parse_u64(word + 1, 10, &maxactive)) ||
	    maxactive > UINT_MAX)
		return false;
	definition->maxactive = maxactive;
	return true;
}

static bool parse_kernel_place(char *word, struct definition *definition)
{
	char *colon = strchr(word, ':'), *plus;

	if (starts_with(word, "0x"))
		return parse_u64(word, 16, &definition->offset);
	if (colon) {
		*colon = '\0';
		definition->module = word;
		word = colon + 1;
	}
	definition->symbol = word;
	plus = strchr(word, '+');
	if (plus)
		*plus = '\0';
	return *word && (!plus || parse_u64(plus + 1, 0, &definition->offset));
}

static bool parse_user_place(char *word, struct definition *definition)
{
	char *colon = strrchr(word, ':'), *counter;

	if (!colon || colon == word)
		return false;
	*colon = '\0';
	definition->path = word;
	counter = strchr(colon + 1, '(');
	if (counter) {
		*counter++ = '\0';
		if (!ends_with(counter, ")"))
			return false;
		counter[strlen(counter) - 1] = '\0';
		if (!parse_u64(counter, 0, &definition->counter_offset))
			return false;
	}
	return parse_u64(colon + 1, 0, &definition->offset);
}

static struct definition_argument parse_argument(char *word)
{
	struct definition_argument argument = { .fetch = word };
	char *mark = strchr(word, '=');

	if (mark && *word != '\\') {
		*mark = '\0';
		argument.name = word;
		argument.fetch = word = mark + 1;
	}
	mark = strchr(word, ':');
	if (mark) {
		*mark = '\0';
		argument.type = mark + 1;
	}
	return argument;
}

struct error *definition__parse(struct arena *arena, enum probe_kind kind, const char *line,
				struct definition *definition)
{
	char *state, *head = strtok_r(arena__strdup(arena, line), " \t", &state);
	char *word = head ? strtok_r(NULL, " \t", &state) : NULL;

	*definition = (struct definition){ .kind = kind };
	if (!head || !parse_head(head, definition) || !word ||
	    !(kind == KPROBE ? parse_kernel_place : parse_user_place)(word, definition))
		return error__new(EINVAL, "Failed to parse the probe definition: %s", line);
	while ((word = strtok_r(NULL, " \t", &state)))
		vec__push(arena, &definition->arguments, parse_argument(word));
	return NULL;
}

void definition__format_place(const struct definition *definition, struct strbuf *text)
{
	if (definition->kind == UPROBE) {
		strbuf__addf(text, "%s:0x%llx", definition->path, definition->offset);
		if (definition->counter_offset)
			strbuf__addf(text, "(0x%llx)", definition->counter_offset);
	} else if (definition->symbol) {
		if (definition->module)
			strbuf__addf(text, "%s:", definition->module);
		strbuf__addf(text, "%s+%llu", definition->symbol, definition->offset);
	} else {
		strbuf__addf(text, "0x%llx", definition->offset);
	}
}

void definition__format_arguments(const struct definition *definition, struct strbuf *text)
{
	vec_for_each(argument, &definition->arguments) {
		if (!argument->fetch)
			continue;
		strbuf__add_char(text, ' ');
		if (argument->name)
			strbuf__addf(text, "%s=", argument->name);
		strbuf__add(text, argument->fetch);
		if (argument->type)
			strbuf__addf(text, ":%s", argument->type);
	}
}

void definition__format(const struct definition *definition, struct strbuf *text)
{
	strbuf__add_char(text, definition->is_return ? 'r' : 'p');
	if (definition->maxactive)
		strbuf__addf(text, "%u", definition->maxactive);
	strbuf__addf(text, ":%s/%s ", definition->group, definition->event);
	definition__format_place(definition, text);
	definition__format_arguments(definition, text);
}

const char *definition__event_key(struct arena *arena, const struct definition *definition)
{
	return arena__printf(arena, "%s/%s", definition->group, definition->event);
}

const char *definition__site_key(struct arena *arena, const struct definition *definition)
{
	STRBUF(place);

	definition__format_place(definition, &place);
	return arena__printf(arena, "%c:%s/%s %s", definition->is_return ? 'r' : 'p',
			     definition->group, definition->event, strbuf__str(&place));
}

bool definition_argument__is_string(const struct definition_argument *argument)
{
	if (!argument->fetch)
		return argument->facts->kind == SOURCE_STRING;
	if (argument->type)
		return strstr(argument->type, "str") || *argument->type == '%';
	return !strcasecmp(argument->fetch, "$comm") || starts_with(argument->fetch, "\\\"");
}

bool definition__same_format(const struct definition *a, const struct definition *b)
{
	if (a->kind != b->kind || a->is_return != b->is_return ||
	    a->arguments.count != b->arguments.count)
		return false;
	for (size_t i = 0; i < a->arguments.count; i++) {
		const struct definition_argument *left = &a->arguments.items[i],
						 *right = &b->arguments.items[i];

		if (!streq_or_null(left->name, right->name) ||
		    !streq_or_null(left->type, right->type))
			return false;
	}
	return true;
}

bool definition__same_values(const struct definition *written, const struct definition *listed)
{
	for (size_t i = 0; i < written->arguments.count && i < listed->arguments.count; i++) {
		const struct definition_argument *ours = &written->arguments.items[i],
						 *theirs = &listed->arguments.items[i];

		/* The kernel lists "$arg*" and the type %pd as what it expands them to. */
		if (streq(ours->fetch, "$arg*"))
			return true;
		if (ours->name && !streq_or_null(ours->name, theirs->name))
			return false;
		if (ours->type && *ours->type == '%')
			continue;
		if (!streq(ours->fetch, theirs->fetch) || !streq_or_null(ours->type, theirs->type))
			return false;
	}
	return written->arguments.count == listed->arguments.count;
}

bool is_tracefs_word(const char *text)
{
	/* The kernel's isspace() is Latin-1, where 0xa0 is a space. */
	for (const u8 *c = (const u8 *)text; *c; c++) {
		if (*c <= ' ' || *c == '#' || *c == 0x7f || *c == 0xa0)
			return false;
	}
	return *text;
}

bool is_symbol_word(const char *text)
{
	return is_tracefs_word(text) && !strpbrk(text, "+-:%/") && (*text < '0' || *text > '9');
}
