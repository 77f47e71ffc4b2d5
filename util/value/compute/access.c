// SPDX-License-Identifier: GPL-2.0
#include "util/value/compute/access.h"

#include <errno.h>

#include "util/base/string.h"
#include "util/base/suggest.h"
#include "util/value/compute/arithmetic.h"
#include "util/value/show/library.h"

#define MAX_INNER_DEPTH 3
#define MAX_INNER_MEMBERS 4096
#define MAX_LISTED_MEMBERS 400
#define MAX_COUNT (1ULL << 32)

/* The members of members: "skc_daddr", and at the same index "__sk_common.skc_daddr". */
struct inner_members {
	struct strings names, paths;
};

static void list_inner(struct arena *arena, struct type *record, const char *prefix, int depth,
		       struct inner_members *found)
{
	struct members members = {};

	error__ignore(type__members(arena, record, &members));
	vec_for_each(member, &members) {
		const char *path = arena__printf(arena, "%s%s", prefix, member->name);
		struct type type;

		if (found->names.count >= MAX_INNER_MEMBERS || member->is_base || member->is_static)
			continue;
		vec__push(arena, &found->names, member->name);
		vec__push(arena, &found->paths, path);
		if (depth < MAX_INNER_DEPTH && type__of(&member->die, &type) &&
		    type__class(&type) == TYPE_RECORD)
			list_inner(arena, &type, arena__printf(arena, "%s.", path), depth + 1,
				   found);
	}
}

static struct error *explain_no_member(struct computer *computer, const struct term *term,
				       struct value *record, struct error *error)
{
	struct suggestions suggestions = suggestions_for(term->name);
	int prefix = (int)(strlen(term->text) - strlen(term->name));
	struct strings own = {}, meant = {};
	struct inner_members all = {};

	list_inner(computer->arena, &record->type, "", 0, &all);
	vec_for_each(name, &all.names)
		suggestions__consider(&suggestions, *name);
	for (size_t i = 0; i < all.names.count; i++) {
		const char *name = all.names.items[i], *path = all.paths.items[i];

		if (streq(name, path)) {
			if (own.count < MAX_LISTED_MEMBERS)
				vec__push(computer->arena, &own, name);
		} else if (meant.count < MAX_SUGGESTIONS && prefix >= 0 &&
			   (strings__contains(&all.names, term->name) ?
				    streq(name, term->name) :
				    !error->suggests && suggestions.count &&
					    streq(name, suggestions.best[0].name))) {
			vec__push(computer->arena, &meant,
				  arena__printf(computer->arena, "'%.*s%s'", prefix, term->text,
						path));
		}
	}
	if (meant.count) {
		struct error *better = error__new(error->code, "%s", error->message);

		error__free(error);
		return error__hint(better, "Did you mean %s?",
				   list_names(computer->arena, &meant, "or"));
	}
	if (error->suggests && own.count > MAX_LISTED_MEMBERS / 10)
		return error;
	return error__hint(error, "Its members are: %s%s.",
			   own.count ? strings__join(computer->arena, &own, ", ") : "none",
			   own.count == MAX_LISTED_MEMBERS ? " and more" : "");
}

static const struct expr *fault(struct expr_pool *pool)
{
	return expr__load(pool, expr__constant(pool, 0), 1);
}

/*
 * Gives a container or a smart pointer the ->, * and [] that its class has, by making it a pointer
 * to its first element. With BPF, that faults unless it has an element at @index.
 */
static void enter_library_type(struct computer *computer, const struct expr *index,
			       struct value *value)
{
	const struct expr *first, *has_index;
	struct expr_pool *pool = computer->pool;
	struct library_contents contents;
	struct type pointer;

	if ((value__has_implicit_arrows(value) && !pool->computes) ||
	    !open_contents(value, &contents))
		return;
	first = computer__address(computer, &contents.first);
	if (pool->computes && contents.kind != CONTENTS_POINTEE) {
		has_index = computer__apply(
			computer, EXPR_LESS, index,
			computer->hooks->check(computer, contents.count, pool->arch->pointer_size),
			false);
		first = expr__select(pool, has_index, first, fault(pool));
	}
	pointer = made_types__pointer(computer->types, &contents.first.type);
	value__of_expr(value, value->frame, value->name, &pointer, first);
}

/* *opt for a number in a register, to which no pointer leads. */
static bool enter_loose_optional(struct computer *computer, struct value *value)
{
	struct expr_pool *pool = computer->pool;
	struct library_contents contents;
	const struct expr *number;

	if (!pool->computes || !open_contents(value, &contents) ||
	    contents.kind != CONTENTS_OPTIONAL ||
	    type__class(&contents.first.type) > TYPE_POINTER ||
	    value__address(&contents.first)->kind != EXPR_ABSENT)
		return false;
	number = expr__select(pool, contents.count, value__read(&contents.first), fault(pool));
	value__of_expr(value, value->frame, value->name, &contents.first.type, number);
	return true;
}

struct error *access_member(struct computer *computer, const struct term *term, struct value *value)
{
	struct error *error;

	if (computer->is_filter && term->kind == TERM_DOT &&
	    type__class(&value->type) != TYPE_RECORD && !value__has_implicit_arrows(value)) {
		if (streq(term->name, "ustring"))
			return NULL;
		if (streq(term->name, "function"))
			return error__new(EOPNOTSUPP, "Only tracefs can test %s.", term->text);
	}
	if (term->kind == TERM_ARROW && !value__has_implicit_arrows(value))
		enter_library_type(computer, expr__constant(computer->pool, 0), value);
	error = value__member(value, term->name, term->kind == TERM_ARROW);
	if (error && made_types__is_word(computer->types, &value->type))
		return error__hint(error, "It has no type. Give it one: ((struct NAME *)%s)->%s",
				   value->name, term->name);
	if (!error || error->code != ENOENT || type__class(&value->type) != TYPE_RECORD)
		return error;
	return explain_no_member(computer, term, value, error);
}

/* An upper bound on the rows of any array with @length elements; 0 if it can have only one. */
static u64 most_rows(u64 length)
{
	for (u64 columns = 2; columns * columns <= length; columns++) {
		if (length % columns == 0)
			return length / columns;
	}
	return 0;
}

/*
 * pahole writes "T a[2][3]" as "T a[6]". Most paths that fit the one are an error for the other.
 * Those that fit both end in a[I], or go on to a[I][J] where T is a pointer.
 */
static void doubt_flat_index(struct computer *computer, const struct term *term,
			     const struct term *outer, s64 index, struct value *array)
{
	const char *cast = computer->cast;
	u64 length = type__length(&array->type);
	struct type element;

	if (!is_from_btf(computer->target, &array->type) || (u64)index >= most_rows(length) ||
	    !type__inner(&array->type, &element))
		return;
	/* The type of one element says that no row is meant. */
	if (term == computer->whole ?
		    !index || (cast && !strchr(cast, '[')) :
		    !term__is_element(outer) || type__class(&element) != TYPE_POINTER)
		return;
	value__lose(array, ABSENT_FLAT_ARRAY);
	if (*computer->detail)
		return;
	*computer->detail = arena__printf(
		computer->arena,
		"BTF does not show whether %s has several dimensions, so [%s] may be a row. To count through all its %llu elements, end with one index and a type, as in %s[%s]:x",
		array->name, term->operands[1] ? term->operands[1]->text : "0", length, array->name,
		term->operands[1] ? term->operands[1]->text : "0");
}

static struct error *check_bounds(struct computer *computer, struct value *array, s64 index)
{
	u64 length = type__length(&array->type);
	const char *doubt;

	if (!length || (u64)index < length)
		return NULL;
	doubt = arena__printf(computer->arena,
			      "Index %lld is outside the array %s, whose length is %llu.", index,
			      array->name, length);
	/* A length of 1 is the old way to leave it open. */
	if (length > 1 && !computer->target->context->inexact)
		return error__hint(error__new(ERANGE, "%s", doubt), "--inexact reads it anyway.");
	vec__push(computer->arena, computer->warnings, doubt);
	return NULL;
}

struct error *access_element(struct computer *computer, const struct term *term,
			     const struct term *outer, struct scalar index, struct value *value)
{
	bool is_constant = index.expr->kind == EXPR_CONSTANT;
	s64 number = is_constant ? (s64)index.expr->number : 1;
	const struct expr *offset;
	u64 size;

	if (index.is_pointer)
		return error__new(EINVAL, "The index in '%s' is a pointer.", term->text);
	if (made_types__is_word(computer->types, &value->type))
		return error__new(EINVAL, "%s has no type. Give it one, as in *(int *)%s.",
				  value->name, value->name);
	if (type__class(&value->type) == TYPE_ARRAY) {
		doubt_flat_index(computer, term, outer, number, value);
		/* &a[N] is the end of a. */
		if (is_constant && !(outer && term__is_sign(outer, TERM_UNARY, "&")))
			TRY(check_bounds(computer, value, number));
	}
	if (!term->operands[1] && enter_loose_optional(computer, value))
		return NULL;
	enter_library_type(computer, index.expr, value);
	TRY(value__element(value, is_constant ? number : 0));
	if (is_constant)
		return NULL;
	TRY(measure(computer, &value->type, &size));
	offset = size == 1 ? index.expr :
			     computer__apply(computer, EXPR_MULTIPLY, index.expr,
					     expr__constant(computer->pool, size), false);
	value__of_memory(value, value->frame, value->name, &value->type,
			 computer__apply(computer, EXPR_ADD, computer__address(computer, value),
					 offset, false));
	return NULL;
}

static struct error *check_has_address(const struct term *term, struct value *value)
{
	if (value->bit_size)
		return error__new(EINVAL, "%s is a bitfield, and has no address.", term->text);
	if (!value->variable.addr && value->location.kind == LOCATION_VALUE)
		return error__new(EINVAL, "%s is not in memory, and has no address.", term->text);
	return NULL;
}

struct error *access_address(struct computer *computer, const struct term *term,
			     struct value *value)
{
	struct type pointer = made_types__pointer(computer->types, &value->type);

	TRY(check_has_address(term->operands[0], value));
	value__of_expr(value, value->frame, term->text, &pointer,
		       computer__address(computer, value));
	return NULL;
}

struct error *access_counted(struct computer *computer, const struct term *term,
			     struct scalar count, struct value *value)
{
	enum type_class class = type__class(&value->type);
	bool is_constant = count.expr->kind == EXPR_CONSTANT;
	struct type element = value->type, array;
	struct scalar start;
	u64 size;

	if (count.is_pointer ||
	    (is_constant && (!count.expr->number || count.expr->number >= MAX_COUNT)))
		return error__new(EINVAL, "The count in '%s' must be a number from 1 to %llu.",
				  term->text, MAX_COUNT - 1);
	if (!term__is_element(term->operands[0]) &&
	    (class == TYPE_POINTER || class == TYPE_ARRAY ||
	     made_types__is_word(computer->types, &value->type))) {
		TRY(computer__raw_scalar(computer, value, &start));
		if (!start.is_pointer || !type__inner(&start.type, &element))
			made_types__named(computer->types, "char", &element);
	} else {
		TRY(check_has_address(term->operands[0], value));
		start.expr = computer__address(computer, value);
	}
	TRY(measure(computer, &element, &size));
	array = made_types__array(computer->types, &element, is_constant ? count.expr->number : 0);
	value__of_memory(value, value->frame, value->name, &array, start.expr);
	value->count = count.expr;
	/* A result that is an error counts nothing. */
	if (count.is_signed && !is_constant)
		value->count =
			computer__apply(computer, EXPR_MULTIPLY, count.expr,
					computer__apply(computer, EXPR_GREATER, count.expr,
							expr__constant(computer->pool, 0), true),
					false);
	return NULL;
}

void enter_library_text(struct computer *computer, struct value *value)
{
	struct library_contents contents;
	struct type array;

	if (!open_contents(value, &contents) || contents.kind > CONTENTS_SEQUENCE)
		return;
	array = made_types__array(computer->types, &contents.first.type, 0);
	value__of_memory(value, value->frame, value->name, &array, value__address(&contents.first));
	value->count = computer->hooks->check(computer, contents.count,
					      computer->pool->arch->pointer_size);
}
