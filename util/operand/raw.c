// SPDX-License-Identifier: GPL-2.0
#include "util/operand/raw.h"

#include <errno.h>

#include "util/base/string.h"
#include "util/operand/raw-tree.h"
#include "util/operand/static.h"

bool reads_machine_state(const struct probe_argument *argument)
{
	const char *text = argument->expression;

	if (argument->term)
		return term__uses(argument->term, "%*") || term__uses(argument->term, "$arg*") ||
		       term__uses(argument->term, "$stack*");
	return *text != '\\' &&
	       (strchr(text, '%') || strstr(text, "$arg") || strstr(text, "$stack"));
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
		return explain_no_symbol(target, chain.name);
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

/* Uprobes have no $argN, and that of a wrapper is not the system call's. Say where it is. */
static struct error *translate_argument(const struct operand_request *request, const char **text,
					enum absence *reason)
{
	bool is_past_entry = request->at_return || request->place->kind == PLACE_RETURN;
	const char *mark = strstr(*text, "$arg");
	struct field field = { .type = "" };
	const struct expr *argument;
	char *rest;

	if (!mark || **text == '\\' || mark[4] < '0' || mark[4] > '9')
		return NULL;
	TRY(express_argument(request, strtoull(mark + 4, &rest, 10), &argument));
	*reason = is_past_entry && !request->in_syscall_wrapper ?
			  ABSENT_GONE_AT_RETURN :
			  spell_operand(request, argument, &field);
	if (*reason == ABSENT_OVERWRITTEN)
		return error__hint(
			error__new(EINVAL, "tracefs can read $argN only at a function's entry."),
			"Name a variable or a register, or use --trace.");
	if (*reason)
		return NULL;
	/* A string is at the argument, not in its slot on the stack. */
	if (mark == *text && *field.fetch != '%' && request->cast &&
	    strstr(request->cast, "string"))
		field.fetch = arena__printf(request->pool->arena, "+0(%s)", field.fetch);
	*text = arena__printf(request->pool->arena, "%.*s%s%s", (int)(mark - *text), *text,
			      field.fetch, rest);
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
	const char *mark;
	const char *go_result = request->place->target->arch->go_result_register;

	*field = (struct field){ "", text, type, sizeof(u64), { text, .origin = text } };
	if (request->place->target->kind == TARGET_PROGRAM || request->in_syscall_wrapper)
		TRY(translate_argument(request, &text, reason));
	field->fetch = text;
	if (request->place->kind == PLACE_RETURN && streq(text, "$retval") && go_result)
		field->fetch = text = arena__printf(arena, "%%%s", go_result);
	mark = *text == '\\' ? NULL : strchr(text, '@');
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
