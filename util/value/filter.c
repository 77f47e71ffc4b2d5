// SPDX-License-Identifier: GPL-2.0
#include "util/value/filter.h"

#include <errno.h>

#include "util/base/string.h"
#include "util/base/suggest.h"
#include "util/value/compute/compute.h"
#include "util/value/computed.h"
#include "util/value/printed.h"

#define RESULT_NAME "ret"
#define DURATION_NAME "duration"

/* One probe that the filter reads: a hit, or the end of a call. */
struct filter_side {
	struct named_place place; /* first, since the hooks of name.h get this for their state */
	struct reader reader;
	struct reading reading;
	const struct definition *definition;
	struct filter_side *entry; /* of an end */
	const char *part;	   /* of the filter, that is being worked out */
	struct error *missing;	   /* about the first value that cannot be read */
};

static const struct {
	const char *name;
	enum hit_fact fact;
} facts_of_hit[] = {
	{ "comm", HIT_COMM }, { "COMM", HIT_COMM },	 { "pid", HIT_PID },
	{ "tid", HIT_TID },   { "common_pid", HIT_TID }, { "common_comm", HIT_COMM },
	{ "cpu", HIT_CPU },   { "CPU", HIT_CPU },	 { "common_cpu", HIT_CPU },
};

static bool is_at_return(const struct filter_side *side)
{
	return side->reader.at_return || side->reader.place.kind == PLACE_RETURN;
}

static bool open_fact(struct filter_side *side, const char *name, struct value *value)
{
	struct computer *computer = &side->place.computer;
	struct variable variable;

	for (size_t i = 0; i < ARRAY_SIZE(facts_of_hit); i++) {
		const struct expr *fact = expr__context(computer->pool, facts_of_hit[i].fact);

		if (!streq(facts_of_hit[i].name, name))
			continue;
		if (reader__has_variable(&side->reader, name, &variable) && !variable.is_global)
			context__warn(
				computer->target->context,
				"The filter's %s is the running task's. To test the variable %s, add it to the probe's arguments.",
				name, name);
		if (facts_of_hit[i].fact == HIT_COMM)
			open_text(computer, name, fact, TASK_NAME_SIZE, value);
		else
			computer__result(computer, name, computer__int(fact), value);
		return true;
	}
	return false;
}

static const struct expr *at_entry(struct expr_pool *pool, const struct expr *expr)
{
	return expr->kind == EXPR_CONSTANT ? expr : expr__at_entry(pool, expr);
}

static void open_duration(struct computer *computer, struct value *value)
{
	const struct expr *now = expr__context(computer->pool, HIT_TIME);
	const struct expr *duration = expr__binary(computer->pool, EXPR_SUBTRACT, now,
						   at_entry(computer->pool, now), false);

	computer__result(computer, DURATION_NAME, (struct scalar){ duration, sizeof(u64) }, value);
}

/* As a function begins, the "ret" that most have is not set. */
static bool means_result(struct filter_side *side)
{
	struct variable variable;

	return is_at_return(side) || !reader__has_variable(&side->reader, RESULT_NAME, &variable) ||
	       (side->reader.frame.opens_scope && !variable.is_parameter);
}

static struct error *explain_unknown(struct filter_side *side, const char *name,
				     struct error *cause)
{
	struct error *error = error__new(
		ENOENT, "The filter uses '%s', which is not recorded and is no variable at %s.",
		name, probe_place__describe(&side->reader.place));
	struct strings names = {};

	vec_for_each(argument, &side->definition->arguments) {
		if (argument->name && find_printed(side->definition, argument->name))
			vec__push(side->reader.arena, &names, argument->name);
	}
	error__suggest_from(error, name, &names);
	if (!error->suggests && cause->hint) {
		error__hint(error, "%-s", cause->hint + strspn(cause->hint, " "));
		error->suggests = cause->suggests;
	}
	error__free(cause);
	return error;
}

static struct error *open_in_filter(struct computer *computer, const struct term *leaf,
				    struct value *value)
{
	static const struct term result = { TERM_MACHINE, "$retval", "$retval" };
	struct filter_side *side = computer->state;
	const struct definition_argument *printed = find_printed(side->definition, leaf->name);
	bool is_result = streq(leaf->name, RESULT_NAME);
	struct error *error;

	if (printed)
		return open_printed(&side->place, printed, value);
	if (open_fact(side, leaf->name, value))
		return NULL;
	if (side->entry && streq(leaf->name, DURATION_NAME)) {
		open_duration(computer, value);
		return NULL;
	}
	if (streq(leaf->name, "$retval") || (is_result && means_result(side)))
		return is_at_return(side) ?
			       open_name(computer, &result, value) :
			       error__new(
				       ENOENT,
				       "The filter uses '%s', which is not recorded. Add it to the probe's arguments, or use --calls for the result.",
				       leaf->name);
	if (starts_with(leaf->name, "common_") &&
	    !reader__has_variable(&side->reader, leaf->name, &(struct variable){}))
		return error__new(EOPNOTSUPP, "Only tracefs can test %s.", leaf->name);
	error = open_name(computer, leaf, value);
	if (error && error->code == ENOENT && leaf->kind == TERM_NAME)
		return explain_unknown(side, leaf->name, error);
	return error;
}

static const struct expr *check_in_filter(struct computer *computer, const struct expr *expr,
					  u64 size)
{
	struct filter_side *side = computer->state;
	enum absence reason;

	side->reader.frame.asked = side->part;
	reason = check_computed(&side->reader, expr, size);
	if (side->reader.at_return)
		expr = expr__as_at_entry(computer->pool, expr);
	if (reason && !side->missing)
		side->missing = error__hint(
			error__new(ENODATA, "The filter needs a value that cannot be read: %s",
				   side->part),
			"At %s, %s.", probe_place__describe(&side->reader.place),
			absence__text(reason)	     ?:
				side->reading.detail ?:
						       "it is unavailable");
	return reason ? expr__absent(computer->pool, reason, NULL) : expr;
}

static bool needs_end(const struct filter_side *end, const struct term *term)
{
	const struct definition *definition = end->definition;

	for (size_t i = 0; i < definition->arguments.count; i++) {
		const char *name = definition->arguments.items[i].name;

		if (name && term__uses(term, name))
			return true;
	}
	return term__uses(term, RESULT_NAME) || term__uses(term, "$retval") ||
	       (term__uses(term, DURATION_NAME) &&
		!find_printed(end->entry->definition, DURATION_NAME));
}

/* All that does not need the call's end is as it was at the entry. */
static struct error *take_from_entry(struct computer *computer, const struct term *term,
				     struct value *value)
{
	struct filter_side *end = computer->state;
	struct computer *entry = &end->entry->place.computer;
	struct value early;
	u64 size;

	if (needs_end(end, term))
		return NULL;
	TRY(compute(entry, term, &early));
	size = type__size(&early.type);
	if (type__class(&early.type) == TYPE_ARRAY || type__class(&early.type) == TYPE_RECORD)
		value__of_memory(value, early.frame, early.name, &early.type,
				 at_entry(computer->pool, computer__address(entry, &early)));
	else
		value__of_expr(value, early.frame, early.name, &early.type,
			       at_entry(computer->pool,
					check_in_filter(entry, value__read(&early), size)));
	return NULL;
}

static struct error *open_side(struct filter_side *side, const struct filtered_probe *probe,
			       struct filter_side *entry)
{
	static const struct computer_hooks hooks = { open_in_filter, check_in_filter };
	static const struct computer_hooks end_hooks = { open_in_filter, check_in_filter,
							 take_from_entry };

	*side = (struct filter_side){ .definition = probe->definition, .entry = entry };
	TRY(reader__open(&side->reader, probe->place, probe->at_return, true));
	side->reader.computes = side->reader.pool->computes = true;
	TRY(named_place__open(&side->place, &side->reader, &side->reading));
	side->place.computer.hooks = entry ? &end_hooks : &hooks;
	side->place.computer.is_filter = true;
	return NULL;
}

/* Each part of "a && b && c" is tested as early as it can be. */
static struct error *add_parts(struct filter_side *hit, struct filter_side *end,
			       const struct term *term, struct filter_trees *trees)
{
	struct filter_side *side = end && needs_end(end, term) ? end : hit;
	const struct expr **tree = side == end ? &trees->at_end : &trees->at_hit;
	struct computer *computer = &side->place.computer;
	struct scalar truth;
	struct value value;

	if (term__is_sign(term, TERM_BINARY, "&&"))
		return add_parts(hit, end, term->operands[0], trees) ?:
			       add_parts(hit, end, term->operands[1], trees);
	hit->part = side->part = term->text;
	TRY(compute(computer, term, &value));
	TRY(computer__scalar(computer, &value, &truth));
	*tree = *tree ? computer__apply(computer, EXPR_BOTH, *tree, truth.expr, false) : truth.expr;
	return NULL;
}

static struct error *close_side(struct filter_side *side, struct error *error)
{
	vec_for_each(warning, &side->reading.warnings) {
		if (!error)
			context__warn(side->reader.place.target->context, "%s", *warning);
	}
	if (!error)
		return side->missing;
	error__ignore(side->missing);
	return error;
}

struct error *express_filter(const struct term *filter, const struct filtered_probe *hit,
			     const struct filtered_probe *end, struct filter_trees *trees)
{
	struct filter_side first, last = {};
	struct error *error;

	*trees = (struct filter_trees){};
	TRY(open_side(&first, hit, NULL));
	if (end)
		TRY(open_side(&last, end, &first));
	first.part = filter->text;
	error = settle_guesses(&first.place.computer, &filter) ?:
			add_parts(&first, end ? &last : NULL, filter, trees);
	return close_side(&last, close_side(&first, error));
}
