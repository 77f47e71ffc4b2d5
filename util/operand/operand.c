// SPDX-License-Identifier: GPL-2.0
#include "util/operand/operand.h"

#include "util/base/string.h"
#include "util/dwarf/entry.h"
#include "util/kernel/kernel.h"
#include "util/operand/static.h"

/* The kernel's limits. */
#define MAX_LOADS 13
#define MAX_OPERAND_TEXT 63

void operand_request__warn(const struct operand_request *request, const char *format, ...)
{
	va_list arguments;
	STRBUF(text);

	va_start(arguments, format);
	strbuf__vaddf(&text, format, arguments);
	va_end(arguments);
	vec__push(request->pool->arena, request->warnings,
		  arena__strdup(request->pool->arena, strbuf__str(&text)));
}

enum absence check_operand_shape(const struct expr_pool *pool, const struct expr *expr)
{
	const struct expr *obstacle = expr__first_break(pool, expr);

	if (!obstacle)
		return expr__chain(expr).loads > MAX_LOADS ? ABSENT_TOO_MANY_READS : PRESENT;
	switch (obstacle->kind) {
	case EXPR_ABSENT:
		return obstacle->number;
	case EXPR_REGISTER:
		return ABSENT_FLOAT_REGISTER;
	case EXPR_ENTRY:
		return ABSENT_OVERWRITTEN;
	case EXPR_THREAD_LOCAL:
		return ABSENT_THREAD_LOCAL;
	case EXPR_JOIN:
		return ABSENT_SPLIT;
	case EXPR_LOAD:
		return obstacle->operands[0]->kind == EXPR_CONSTANT ? ABSENT_CONSTANT_POINTER :
								      ABSENT_COMPUTED;
	default:
		return ABSENT_COMPUTED;
	}
}

/* A return probe finds the registers and the stack changed. The kernel can save $argN for it. */
static enum absence format_register(const struct operand_request *request, struct expr_chain chain,
				    struct strbuf *text)
{
	const struct target *target = request->place->target;
	unsigned int argument = argument_number(target->arch, chain.number);

	if (chain.kind == EXPR_RESULT && chain.number == target->arch->result_register)
		strbuf__add(text, "$retval");
	else if (chain.kind == EXPR_RESULT || !request->at_return)
		strbuf__addf(text, "%%%s", arch__register_name(target->arch, chain.number));
	else if (target->kind == TARGET_PROGRAM)
		return ABSENT_GONE_AT_RETURN;
	else if (!argument)
		return ABSENT_NOT_AN_ARGUMENT;
	else
		strbuf__addf(text, "$arg%u", argument);
	return PRESENT;
}

/* Wraps @base in the outermost @count loads of @expr. */
static void format_loads(const struct expr *expr, unsigned int count, const char *base,
			 bool in_user_memory, struct strbuf *text)
{
	for (unsigned int i = 0; i < count; i++) {
		s64 offset;

		expr = expr__last_load(expr)->operands[0];
		offset = expr__take_addend(&expr);
		strbuf__addf(text, "%c%s%llu(", offset < 0 ? '-' : '+',
			     in_user_memory && !i ? "u" : "",
			     offset < 0 ? -(u64)offset : (u64)offset);
	}
	strbuf__add(text, base);
	while (count--)
		strbuf__add_char(text, ')');
}

/* A register, or static memory, whose text includes the first load. */
static enum absence format_base(const struct operand_request *request, struct expr_chain chain,
				struct strbuf *text, const char **caveat)
{
	if (!expr_chain__is_static(chain))
		return format_register(request, chain, text) ?:
			       chain.addend		     ? ABSENT_COMPUTED :
							       PRESENT;
	if (!chain.loads)
		return ABSENT_LOAD_ADDRESS;
	return chain.addend ? ABSENT_COMPUTED : format_static(request, &chain, text, caveat);
}

static const char *describe_origin(const struct operand_request *request, const struct expr *expr,
				   const char *base, const char *operand)
{
	struct arena *arena = request->pool->arena;
	struct expr_chain chain = expr__chain(expr);
	const char *whole;

	if (chain.kind == EXPR_CONSTANT)
		return arena__printf(arena, "the constant %s", operand + 1);
	if (!chain.loads && (chain.kind == EXPR_RESULT || request->at_return))
		whole = streq(operand, "$retval") ? "the result register" : operand;
	else if (!chain.loads)
		whole = arena__printf(arena, "register %s", operand);
	else if (chain.loads > 1)
		whole = arena__printf(arena, "memory at %s, through %u more %s", operand,
				      chain.loads - 1, chain.loads > 2 ? "reads" : "read");
	else if (!expr_chain__is_static(chain))
		whole = arena__printf(arena, "memory at %s%+lld", base, chain.offset);
	else
		whole = arena__printf(arena, "static memory at %s", operand);
	if (!expr->shift && expr->width % 8 == 0)
		return whole;
	return arena__printf(arena, "bits %u to %u of %s", expr->shift,
			     expr->shift + expr->width - 1, whole);
}

enum absence check_pointer_width(struct target *target, const struct field *field)
{
	const char *fetch = field->fetch, *type = field->type;
	const struct arch *kernel =
		target->kind == TARGET_PROGRAM ? kernel__arch(target->context) : NULL;
	const char *slot = strstr(fetch, "$stack");
	unsigned int loads = type && strstr(type, "string[");

	if (!kernel || kernel->pointer_size <= target->arch->pointer_size || *fetch == '\\' ||
	    error__ignore(kernel__check_can_run(target->context, target->file, true)))
		return PRESENT;
	if (slot && is_identifier_char(slot[strlen("$stack")]))
		return ABSENT_NARROW_STACK;
	for (const char *c = fetch; *c; c++)
		loads += *c == '(' || *c == '@';
	if (loads < 2)
		return PRESENT;
	return ABSENT_NARROW_POINTER;
}

enum absence spell_operand(const struct operand_request *request, const struct expr *expr,
			   struct field *field)
{
	struct target *target = request->place->target;
	enum absence reason = check_operand_shape(request->pool, expr);
	struct expr_chain chain = expr__chain(expr);
	const char *caveat = NULL;
	STRBUF(base);
	STRBUF(text);

	if (reason)
		return reason;
	if (expr_chain__is(chain, EXPR_IMAGE) && target->kind == TARGET_PROGRAM &&
	    target->file->header.e_type == ET_EXEC)
		expr = expr__constant(request->pool, chain.offset);
	if (expr->kind == EXPR_CONSTANT)
		strbuf__addf(&base, field->facts.is_signed ? "\\%lld" : "\\%llu", expr->number);
	else
		reason = format_base(request, chain, &base, &caveat);
	if (reason)
		return reason;
	format_loads(expr, chain.loads - (chain.loads && expr_chain__is_static(chain)),
		     strbuf__str(&base), request->in_user_memory, &text);
	field->fetch = arena__strdup(request->pool->arena, strbuf__str(&text));
	reason = check_pointer_width(target, field);
	if (reason)
		return reason;
	if (caveat)
		operand_request__warn(request, "%s %s.", field->facts.expression, caveat);
	field->facts.origin = describe_origin(request, expr, strbuf__str(&base), field->fetch);
	return text.length + 1 + strlen(field->type) > MAX_OPERAND_TEXT ? ABSENT_TOO_LONG : PRESENT;
}
