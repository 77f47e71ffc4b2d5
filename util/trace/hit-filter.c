// SPDX-License-Identifier: GPL-2.0
#include "util/trace/hit-filter.h"

#include <errno.h>
#include <math.h>

#include "util/base/glob.h"
#include "util/base/string.h"
#include "util/base/suggest.h"
#include "util/syntax/facts.h"

/* In this order, && is the least of its operands and || the greatest. */
enum truth {
	NO,
	UNKNOWN,
	YES
};

struct hit_filter {
	const struct condition *condition;
	VEC(struct hit_filter) operands;
	bool is_exact;	 /* the kernel comes to the same answer */
	bool is_settled; /* and has dropped the hit unless it holds */

	/* Of a comparison. */
	ssize_t argument; /* -1 for a field that every event has */
	bool may_be_error;
	struct shown_value literal;
	const char *for_kernel; /* right for all but a fault; or NULL */
	bool needs_kernel;	/* only the kernel knows what it means */
};

struct binder {
	struct context *context;
	const struct definition *definition;
	bool names_errors;
};

static bool is_relation(const struct hit_filter *filter, const char *relation)
{
	return streq(filter->condition->relation, relation);
}

static bool parse_number(const char *text, struct shown_value *value)
{
	bool has_sign = *text == '-';
	char *end;

	if (parse_u64(text + has_sign, 0, &value->number) &&
	    (!has_sign || value->number <= 1ULL << 63)) {
		value->is_negative = has_sign && value->number;
		value->number = has_sign ? -value->number : value->number;
		return true;
	}
	value->is_real = true;
	value->real = strtod(text, &end);
	return end > text && !*end;
}

static bool parse_name(const char *text, const struct argument_facts *facts,
		       struct shown_value *value)
{
	if (facts->kind == SOURCE_BOOL && (streq(text, "true") || streq(text, "false"))) {
		value->number = *text == 't';
		return true;
	}
	vec_for_each(enumerator, &facts->enumerators) {
		if (!streq(enumerator->name, text))
			continue;
		value->is_negative = facts->is_signed && enumerator->value < 0;
		value->number = enumerator->value;
		if (!facts->is_signed && facts->bits && facts->bits < 64)
			value->number &= (1ULL << facts->bits) - 1;
		return true;
	}
	return false;
}

static struct error *bind_literal(struct arena *arena, struct hit_filter *filter,
				  const struct argument_facts *facts)
{
	const struct condition *condition = filter->condition;
	struct strings names = {};

	if (is_relation(filter, "~"))
		return error__new(EINVAL, "The filter's ~ is for strings, and %s is a number.",
				  condition->field);
	if (parse_name(condition->value, facts, &filter->literal))
		return NULL;
	if (condition->is_quoted && strlen(condition->value) == 1) {
		filter->literal.number = (u8)*condition->value;
		return NULL;
	}
	if (!condition->is_quoted && parse_number(condition->value, &filter->literal))
		return is_relation(filter, "&") &&
				       (filter->literal.is_real || facts->kind == SOURCE_FLOAT) ?
			       error__new(EINVAL, "The filter's & is for integers: %s",
					  condition->text) :
			       NULL;
	vec_for_each(enumerator, &facts->enumerators)
		vec__push(arena, &names, enumerator->name);
	return error__suggest_from(
		error__new(EINVAL, "The filter compares %s with '%s', which is no number%s.",
			   condition->field, condition->value,
			   names.count ? " and none of its enumerators" : ""),
		condition->value, &names);
}

/* The kernel cuts a number down to the size of the field without a word. */
static bool fits(const struct shown_value *literal, const char *type)
{
	const char *size = *type == 'b' ? strchr(type, '/') : type;
	u64 bits;

	if (!size || !parse_u64(size + 1, 10, &bits) || !bits || bits > 64)
		bits = streq(type, "char") ? 8 : 32;
	if (*type != 's' || streq(type, "symbol"))
		return !literal->is_negative && !(literal->number >> (bits - 1) >> 1);
	return !((literal->is_negative ? ~literal->number : literal->number) >> (bits - 1));
}

static struct error *bind_number(const struct binder *binder, struct hit_filter *filter,
				 const struct definition_argument *argument)
{
	static const struct argument_facts no_facts;
	const struct argument_facts *facts = argument->facts ?: &no_facts;
	const struct condition *condition = filter->condition;
	const struct shown_value *literal = &filter->literal;
	struct arena *arena = binder->context->arena;
	const char *type = argument->type ?: sizeof(long) == sizeof(u64) ? "x64" : "x32";
	bool kernel_has_sign = *type == 's' && !streq(type, "symbol");
	bool has_sign = facts->kind != SOURCE_UNKNOWN && facts->is_signed;

	TRY(bind_literal(arena, filter, facts));
	if (facts->kind == SOURCE_INTEGER && facts->type_name && strstr(facts->type_name, "__be"))
		context__warn(
			binder->context,
			"Without BPF, the filter sees %s in the network's byte order, as it is printed.",
			condition->field);
	filter->may_be_error = binder->names_errors && !filter->argument && !kernel_has_sign;
	if (filter->may_be_error || facts->kind == SOURCE_FLOAT || (has_sign && !kernel_has_sign))
		return NULL;
	if (!kernel_has_sign && !is_relation(filter, "&") &&
	    (literal->is_negative ||
	     (!literal->is_real && !literal->number && is_relation(filter, "<"))))
		context__warn(binder->context,
			      "%s is never negative. To give it a sign, record it with :s.",
			      condition->field);
	if (literal->is_real || !fits(literal, type))
		return NULL;
	filter->for_kernel =
		arena__printf(arena, literal->is_negative ? "%s %s %lld" : "%s %s %llu",
			      condition->field, condition->relation, literal->number);
	filter->is_exact = !argument->checks;
	return NULL;
}

static struct error *bind_string(struct hit_filter *filter)
{
	const struct condition *condition = filter->condition;

	if (!condition->is_quoted || strchr("<>&", *condition->relation))
		return error__new(EINVAL,
				  "%s is a string. Compare it with ==, != or ~ to text in quotes.",
				  condition->field);
	filter->literal.string = condition->value;
	filter->for_kernel = condition->text;
	return NULL;
}

/* The kernel calls an argument without a name argN. */
static ssize_t find_argument(const struct binder *binder, const char *name)
{
	const struct definition *definition = binder->definition;

	for (size_t i = 0; i < definition->arguments.count; i++) {
		if (streq(name, definition->arguments.items[i].name ?:
					arena__printf(binder->context->arena, "arg%zu", i + 1)))
			return (ssize_t)i;
	}
	return -1;
}

static struct error *bind_comparison(const struct binder *binder, struct hit_filter *filter)
{
	const struct condition *condition = filter->condition;
	const struct definition_argument *argument;

	filter->argument = find_argument(binder, condition->field);
	filter->needs_kernel = *condition->suffix ||
			       (!condition->is_quoted && starts_with(condition->value, "CPUS{"));
	if (filter->argument < 0 || filter->needs_kernel) {
		filter->is_exact = true;
		filter->for_kernel = condition->text;
		if (filter->needs_kernel)
			return NULL;
		if (!strcasecmp(condition->field, "comm"))
			return bind_string(filter);
		return bind_literal(binder->context->arena, filter, &(struct argument_facts){});
	}
	argument = &binder->definition->arguments.items[filter->argument];
	if (argument->type && strchr(argument->type, '['))
		return error__new(
			EINVAL,
			"A filter cannot test the array %s. Record one of its elements too.",
			condition->field);
	return definition_argument__is_string(argument) ? bind_string(filter) :
							  bind_number(binder, filter, argument);
}

static struct error *bind(const struct binder *binder, const struct condition *condition,
			  struct hit_filter *filter)
{
	*filter = (struct hit_filter){ condition };
	if (condition->kind == CONDITION_COMPARISON)
		return bind_comparison(binder, filter);
	filter->is_exact = true;
	vec_for_each(part, &condition->operands) {
		struct hit_filter operand;

		TRY(bind(binder, *part, &operand));
		filter->is_exact &= operand.is_exact;
		vec__push(binder->context->arena, &filter->operands, operand);
	}
	return NULL;
}

/* @is_required: the whole filter fails if this part does. */
static struct error *settle(struct hit_filter *filter, bool is_required)
{
	filter->is_settled = is_required && filter->is_exact;
	if (filter->is_settled)
		return NULL;
	if (filter->needs_kernel)
		return error__new(
			EINVAL,
			"Only the kernel can test '%s', and it cannot test the rest. Join the two with &&.",
			filter->condition->text);
	vec_for_each(operand, &filter->operands)
		TRY(settle(operand, is_required && filter->condition->kind == CONDITION_ALL));
	return NULL;
}

struct error *hit_filter__new(struct context *context, const struct condition *condition,
			      const struct definition *definition, bool names_errors,
			      const struct hit_filter **result)
{
	struct hit_filter *filter = arena__new(context->arena, struct hit_filter);

	*result = filter;
	return bind(&(struct binder){ context, definition, names_errors }, condition, filter) ?:
		       settle(filter, true);
}

/* Holds wherever @filter does or, if @is_negated, wherever it fails. NULL holds everywhere. */
static const char *for_kernel(const struct hit_filter *filter, bool is_negated, struct arena *arena)
{
	enum condition_kind kind = filter->condition->kind;
	bool needs_all = (kind == CONDITION_ALL) != is_negated;
	struct strings parts = {};

	if (kind == CONDITION_COMPARISON)
		return filter->for_kernel && is_negated ?
			       arena__printf(arena, "!(%s)", filter->for_kernel) :
			       filter->for_kernel;
	if (kind == CONDITION_NOT)
		return for_kernel(filter->operands.items, !is_negated, arena);
	vec_for_each(operand, &filter->operands) {
		const char *part = for_kernel(operand, is_negated, arena);

		if (part)
			vec__push(arena, &parts, part);
		else if (!needs_all)
			return NULL;
	}
	return parts.count ?
		       arena__printf(arena, "(%s)",
				     strings__join(arena, &parts, needs_all ? " && " : " || ")) :
		       NULL;
}

const char *hit_filter__for_kernel(const struct hit_filter *filter, struct arena *arena)
{
	return for_kernel(filter, false, arena);
}

static struct shown_value common_value(const char *name, const struct hit *hit)
{
	static const struct event_field fields[] = {
		{ "common_type", FIELD_UNSIGNED, 0, 2 },
		{ "common_flags", FIELD_UNSIGNED, 2, 1 },
		{ "common_preempt_count", FIELD_UNSIGNED, 3, 1 },
		{ "common_pid", FIELD_UNSIGNED, 4, 4 },
	};

	if (!strcasecmp(name, "comm"))
		return (struct shown_value){ .string = hit->task->name };
	if (!strcasecmp(name, "cpu") || streq(name, "common_cpu"))
		return (struct shown_value){ .number = hit->sample.cpu };
	for (size_t i = 0; i < ARRAY_SIZE(fields); i++) {
		if (streq(name, fields[i].name))
			return (struct shown_value){ .number = field__number(&fields[i],
									     hit->sample.raw, 0) };
	}
	return (struct shown_value){ .is_fault = true };
}

static double as_real(const struct shown_value *value)
{
	if (value->is_real)
		return value->real;
	return value->is_negative ? (double)(s64)value->number : (double)value->number;
}

static bool string_holds(const struct hit_filter *filter, const char *string)
{
	const char *text = filter->literal.string;

	if (is_relation(filter, "~"))
		return glob_matches(text + (*text == '!'), string) != (*text == '!');
	return streq(string, text) == is_relation(filter, "==");
}

static bool number_holds(const struct hit_filter *filter, const struct shown_value *value)
{
	const struct shown_value *literal = &filter->literal;
	const char *relation = filter->condition->relation;
	bool is_less = value->number < literal->number, is_equal = value->number == literal->number;

	if (*relation == '&')
		return value->number & literal->number;
	if (value->is_real || literal->is_real) {
		if (isunordered(as_real(value), as_real(literal)))
			return *relation == '!';
		is_less = as_real(value) < as_real(literal);
		is_equal = as_real(value) == as_real(literal);
	} else if (value->is_negative != literal->is_negative) {
		/* An error pointer also equals its address. */
		is_equal &= filter->may_be_error;
		is_less = value->is_negative && !is_equal;
	}
	if (*relation == '!')
		return !is_equal;
	if (is_equal)
		return strchr(relation, '=');
	return *relation == (is_less ? '<' : '>');
}

static enum truth compare(const struct hit_filter *filter, const struct hit *hit,
			  const struct values *values)
{
	struct shown_value value = filter->argument < 0 ?
					   common_value(filter->condition->field, hit) :
					   values__shown(values, filter->argument);
	int code = filter->may_be_error ? values__errno(values, filter->argument) : 0;

	if (code)
		value = (struct shown_value){ .is_negative = true, .number = (s64)code };
	if (value.is_fault || !value.string != !filter->literal.string)
		return UNKNOWN;
	return (value.string ? string_holds(filter, value.string) : number_holds(filter, &value)) ?
		       YES :
		       NO;
}

static enum truth evaluate(const struct hit_filter *filter, const struct hit *hit,
			   const struct values *values)
{
	enum condition_kind kind = filter->condition->kind;
	enum truth result = kind == CONDITION_ANY ? NO : YES;

	if (filter->is_settled)
		return YES;
	if (kind == CONDITION_COMPARISON)
		return compare(filter, hit, values);
	vec_for_each(operand, &filter->operands) {
		enum truth truth = evaluate(operand, hit, values);

		if (kind == CONDITION_ANY ? truth > result : truth < result)
			result = truth;
	}
	return kind == CONDITION_NOT ? YES - result : result;
}

bool hit_filter__accepts(const struct hit_filter *filter, const struct hit *hit,
			 const struct values *values)
{
	return evaluate(filter, hit, values) == YES;
}
