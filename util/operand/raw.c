// SPDX-License-Identifier: GPL-2.0
#include "util/operand/raw.h"

#include <errno.h>

#include "util/base/string.h"
#include "util/base/suggest.h"
#include "util/operand/static.h"
#include "util/operand/thread-local.h"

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
static struct error *translate_symbol(const struct operand_request *request, const char *mark,
				      struct field *field, enum absence *reason)
{
	struct target *target = request->place->target;
	size_t length = strcspn(mark + 1, "+-)");
	struct arena *arena = request->pool->arena;
	struct expr_chain chain = { EXPR_SYMBOL, .name = arena__strndup(arena, mark + 1, length) };
	const char *caveat = NULL;
	STRBUF(operand);
	char *rest;

	errno = 0;
	chain.offset = strtoll(mark + 1 + length, &rest, 0);
	if (errno == ERANGE || (*rest && *rest != ')'))
		return error__new(EINVAL, "The offset from '%s' must be a number of up to 63 bits.",
				  chain.name);
	*reason = format_static(request, &chain, &operand, &caveat);
	if (*reason == ABSENT_NO_SYMBOL)
		return check_not_thread_local(target, chain.name) ?:
			       explain_no_symbol(target, chain.name);
	if (*reason == ABSENT_OUTSIDE_MODULE)
		*reason = PRESENT;
	if (caveat)
		operand_request__warn(request, "%s %s.", chain.name, caveat);
	if (operand.length &&
	    !streq(operand.text, arena__printf(arena, "@%s%+lld", chain.name, chain.offset)))
		field->fetch = arena__printf(arena, "%.*s%s%s", (int)(mark - field->fetch),
					     field->fetch, operand.text, rest);
	return NULL;
}

static bool is_register(const char *operand)
{
	return *operand == '%' || streq(operand, "$retval") || starts_with(operand, "$arg");
}

struct error *spell_raw(const struct operand_request *request, const char *text,
			struct field *field, enum absence *reason)
{
	struct arena *arena = request->pool->arena;
	const char *type = request->cast;
	const char *mark = *text == '\\' ? NULL : strchr(text, '@');
	const char *go_result = request->place->target->arch->go_result_register;

	*field = (struct field){ "", text, type, sizeof(u64), { text, .origin = text } };
	if (request->place->kind == PLACE_RETURN && streq(text, "$retval") && go_result)
		field->fetch = text = arena__printf(arena, "%%%s", go_result);
	if (mark && (mark[1] == '_' || (is_identifier_char(mark[1]) && mark[1] > '9')))
		TRY(translate_symbol(request, mark, field, reason));
	if (type && !type[1])
		field->type = arena__printf(arena, "%s%u", type,
					    request->place->target->arch->pointer_size * 8);
	if (streq_or_null(type, "string") || streq_or_null(type, "ustring")) {
		field->facts.kind = SOURCE_STRING;
		if (is_register(text))
			field->fetch = arena__printf(arena, "+%s0(%s)",
						     request->in_user_memory ? "u" : "", text);
	}
	if (request->in_user_memory && strchr("+-", *text) && text[1] != 'u')
		field->fetch = arena__printf(arena, "%cu%s", *text, field->fetch + 1);
	field->facts.value = expr__make(request->pool, (struct expr){ EXPR_RAW, .name = text });
	field->facts.in_user_memory = request->in_user_memory;
	return NULL;
}
