// SPDX-License-Identifier: GPL-2.0
#include "util/value/raw.h"

#include <errno.h>

#include "util/base/string.h"
#include "util/base/suggest.h"
#include "util/value/operand.h"
#include "util/value/static.h"
#include "util/value/thread-local.h"

bool reads_machine_state(const struct probe_argument *argument)
{
	const char *text = argument->expression;

	return !argument->variable && *text != '\\' &&
	       (strchr(text, '%') || strstr(text, "$arg") || strstr(text, "$stack"));
}

static struct error *explain_no_symbol(struct target *target, const char *name)
{
	struct suggestions suggestions = suggestions_for(name);
	struct symbol_list symbols = {};

	symbols__find(target->symbols, (struct name_pattern){ "*", true }, &symbols);
	vec_for_each(symbol, &symbols) {
		if ((*symbol)->kind == SYMBOL_DATA && !streq((*symbol)->name, name))
			suggestions__consider(&suggestions, (*symbol)->name);
	}
	return error__suggest(error__new(ENOENT, "Failed to find one symbol called '%s' in %s.",
					 name, target->name),
			      &suggestions);
}

/* Uprobes have no @SYMBOL, and many kernels know no variable by name. */
static struct error *translate_symbol(struct reader *reader, const char *mark, struct field *field,
				      struct reading *reading)
{
	struct target *target = reader->place.target;
	size_t length = strcspn(mark + 1, "+-)");
	struct term term = { TERM_SYMBOL, arena__strndup(reader->arena, mark + 1, length),
			     .load_count = 1 };
	const char *caveat = NULL;
	STRBUF(operand);
	char *rest;

	errno = 0;
	term.loads[0] = strtoll(mark + 1 + length, &rest, 0);
	if (errno == ERANGE || (*rest && *rest != ')'))
		return error__new(EINVAL, "The offset from '%s' must be a number of up to 63 bits.",
				  term.name);
	reading->reason = format_static(&reader->place, &term, &operand, &caveat);
	if (reading->reason == REASON_NO_SYMBOL)
		return check_not_thread_local(target, term.name) ?:
			       explain_no_symbol(target, term.name);
	if (reading->reason == REASON_OUTSIDE_MODULE)
		reading->reason = NULL;
	if (caveat)
		vec__push(reader->arena, &reading->warnings,
			  arena__printf(reader->arena, "%s %s.", term.name, caveat));
	if (operand.length && !streq(operand.text, arena__printf(reader->arena, "@%s%+lld",
								 term.name, term.loads[0])))
		field->fetch = arena__printf(reader->arena, "%.*s%s%s", (int)(mark - field->fetch),
					     field->fetch, operand.text, rest);
	return NULL;
}

static bool is_register(const char *operand)
{
	return *operand == '%' || streq(operand, "$retval") || starts_with(operand, "$arg");
}

struct error *read_raw(struct reader *reader, const struct probe_argument *argument,
		       struct reading *reading)
{
	const char *text = argument->expression, *type = argument->type;
	const char *mark = *text == '\\' ? NULL : strchr(text, '@');
	const char *go_result = reader->place.target->arch->go_result_register;
	struct field field = { "", text, type, sizeof(u64), { text, .origin = text } };

	if (reader->place.kind == PLACE_RETURN && streq(text, "$retval") && go_result)
		field.fetch = text = arena__printf(reader->arena, "%%%s", go_result);
	if (mark && (mark[1] == '_' || (is_identifier_char(mark[1]) && mark[1] > '9')))
		TRY(translate_symbol(reader, mark, &field, reading));
	if (type && !type[1])
		field.type = arena__printf(reader->arena, "%s%u", type,
					   reader->place.target->arch->pointer_size * 8);
	if (streq_or_null(type, "string") || streq_or_null(type, "ustring")) {
		field.facts.kind = SOURCE_STRING;
		if (is_register(text))
			field.fetch = arena__printf(reader->arena, "+%s0(%s)",
						    argument->in_user_memory ? "u" : "", text);
	}
	if (argument->in_user_memory && strchr("+-", *text) && text[1] != 'u')
		field.fetch = arena__printf(reader->arena, "%cu%s", *text, field.fetch + 1);
	reading->reason = reading->reason ?: check_raw_operand(&reader->place, text);
	if (!reading->reason)
		reading->reason =
			check_pointer_width(reader->place.target, field.fetch, field.type);
	if (!reading->reason)
		vec__push(reader->arena, &reading->fields, field);
	return NULL;
}
