// SPDX-License-Identifier: GPL-2.0
/*
 * A value is located only when it is read, and looking up a name can change the frame that it would
 * be located in. So each operand is read before the next is looked at, and indexes come first.
 */
#include "util/value/compute/compute.h"

#include <errno.h>

#include "util/base/string.h"
#include "util/base/suggest.h"
#include "util/dwarf/die.h"
#include "util/value/compute/access.h"
#include "util/value/compute/arithmetic.h"
#include "util/value/compute/comparison.h"
#include "util/value/compute/constant.h"
#include "util/value/compute/inheritance.h"
#include "util/value/show/scalar.h"

static struct error *compute_in(struct computer *computer, const struct term *term,
				const struct term *outer, struct value *value);

static struct error *compute_scalar(struct computer *computer, const struct term *term,
				    struct scalar *scalar)
{
	struct value value;

	TRY(compute(computer, term, &value));
	return computer__scalar(computer, &value, scalar);
}

static struct error *compute_name(struct computer *computer, const struct term *term,
				  struct value *value)
{
	struct error *error = computer->hooks->open(computer, term, value), *other;

	if (!error || error->code != ENOENT || term->kind != TERM_NAME ||
	    (computer->whole && term == term__root(computer->whole)))
		return error;
	other = open_constant(computer, term->name, value);
	if (other && other->code == ENOENT) {
		error__free(other);
		return error;
	}
	error__free(error);
	return other;
}

static struct error *explain_no_number(struct computer *computer, struct value *left,
				       const struct term *right)
{
	bool is_enum = dwarf_tag(&left->type.die) == DW_TAG_enumeration_type;
	struct strings names = {};

	if (may_be_text(computer, left) && type__class(&left->type) != TYPE_INTEGER)
		return explain_text_relation(left->name);
	die_for_each_child(child, &left->type.die)
		vec__push(computer->arena, &names, dwarf_diename(&child) ?: "");
	return error__suggest_from(
		error__new(right->kind == TERM_NAME ? ENOENT : EINVAL,
			   "The filter compares %s with '%s', which is no number%s.", left->name,
			   right->name, is_enum ? " and none of its enumerators" : ""),
		right->name, &names);
}

/* For a name that is nothing else, where an address is due. Elsewhere it may be a misspelling. */
static bool names_function(struct computer *computer, const struct term *term, struct value *value)
{
	struct error *error = term->kind == TERM_NAME ? compute(computer, term, value) : NULL;
	bool is_unknown = error && error->code == ENOENT;

	error__ignore(error);
	return is_unknown && open_function(computer, term->name, value);
}

static bool points_to_function(struct type *type)
{
	struct type inner;

	return type__class(type) == TYPE_POINTER && type__inner(type, &inner) &&
	       dwarf_tag(&inner.die) == DW_TAG_subroutine_type;
}

/* The enumerators of the left operand's type need no search, and come before all other names. */
static struct error *compute_right(struct computer *computer, struct value *left,
				   const struct term *term, struct value *right)
{
	struct error *error;

	if (open_enumerator_of(computer, &left->type, term, right) ||
	    (points_to_function(&left->type) && names_function(computer, term, right)))
		return NULL;
	/* Whether char has a sign depends on the build, and '\xff' is to equal that byte in any. */
	if (type__class(&left->type) == TYPE_INTEGER && type__size(&left->type) == 1 &&
	    open_character(computer, term, type__is_signed(&left->type), right))
		return NULL;
	error = compute(computer, term, right);
	if (!error || !computer->is_filter ||
	    !(term->kind == TERM_STRING || (term->kind == TERM_NAME && error->code == ENOENT)) ||
	    (error->suggests && dwarf_tag(&left->type.die) != DW_TAG_enumeration_type))
		return error;
	error__free(error);
	return explain_no_number(computer, left, term);
}

static void warn_if_never_negative(struct computer *computer, enum expr_kind relation,
				   struct value *value, struct scalar left, struct scalar right)
{
	const struct expr *bound = right.expr;

	if (computer->is_filter && !type__is_signed(&value->type) && !left.may_be_error &&
	    bound->kind == EXPR_CONSTANT &&
	    (bound->number ? right.is_signed && (s64)bound->number < 0 : relation == EXPR_LESS))
		vec__push(
			computer->arena, computer->warnings,
			arena__printf(computer->arena,
				      "%s is never negative. To give it a sign, record it with :s.",
				      value->name));
}

static double as_real(struct scalar constant)
{
	return constant.is_signed ? (double)(s64)constant.expr->number :
				    (double)constant.expr->number;
}

static struct error *compare_numbers(struct computer *computer, enum expr_kind relation,
				     struct value *value, const struct term *other,
				     const struct expr **result)
{
	bool is_float = type__class(&value->type) == TYPE_FLOAT;
	struct scalar left = {}, right;
	struct value second;

	if (!is_float)
		TRY(computer__scalar(computer, value, &left));
	TRY(compute_right(computer, value, other, &second));
	if (!is_float && left.expr->kind == EXPR_CONSTANT &&
	    type__class(&second.type) == TYPE_FLOAT)
		return compare_with_real(computer, mirror_relation(relation), &second,
					 as_real(left), result);
	TRY(computer__scalar(computer, &second, &right));
	if (is_float && right.expr->kind == EXPR_CONSTANT)
		return compare_with_real(computer, relation, value, as_real(right), result);
	if (is_float)
		return computer__scalar(computer, value, &left);
	if (type__class(&value->type) == TYPE_ARRAY && !right.is_pointer)
		return may_be_text(computer, value) && !type__length(&value->type) ?
			       explain_text_relation(value->name) :
			       error__new(
				       EINVAL,
				       "A filter cannot test the array %s. Test one of its elements: %s[0].",
				       value->name, value->name);
	if (other->kind == TERM_IP && !is_big_endian_type(&value->type))
		left.expr = computer__from_network(computer, left.expr, sizeof(u32));
	TRY(convert_to_common_base(computer, &left, &right));
	warn_if_never_negative(computer, relation, value, left, right);
	*result = compare_scalars(computer, relation, left, right);
	return NULL;
}

static struct error *compute_comparison(struct computer *computer, const struct term *term,
					const struct expr **result)
{
	const struct term *left = term->operands[0], *right = term->operands[1];
	enum expr_kind relation = kind_of_sign(term->sign);
	struct value value;
	double real;

	if (relation != EXPR_MATCH &&
	    (left->kind == TERM_STRING || is_real_constant(left, false, &real))) {
		left = term->operands[1];
		right = term->operands[0];
		relation = mirror_relation(relation);
	}
	TRY(compute(computer, left, &value));
	if (right->kind == TERM_STRING)
		enter_library_text(computer, &value);
	if (right->kind == TERM_STRING && may_be_text(computer, &value) &&
	    (relation == EXPR_MATCH || type__class(&value.type) != TYPE_INTEGER ||
	     !is_one_character(right)))
		return compare_with_text(computer, relation, &value, right->name, result);
	if ((relation == EXPR_EQUAL || relation == EXPR_UNEQUAL) && right->kind == TERM_NAME &&
	    compare_with_variant(computer, relation, &value, right->name, result))
		return NULL;
	if (relation == EXPR_MATCH && may_be_text(computer, &value))
		return explain_text_relation(left->text);
	if (relation == EXPR_MATCH)
		return error__new(EINVAL, "The filter's ~ is for strings, and %s is a number.",
				  left->text);
	if (is_real_constant(right, type__class(&value.type) == TYPE_FLOAT, &real))
		return compare_with_real(computer, relation, &value, real, result);
	return compare_numbers(computer, relation, &value, right, result);
}

static struct error *compute_arithmetic(struct computer *computer, const struct term *term,
					struct scalar *result)
{
	struct value left, right;
	struct scalar other;
	double real;

	TRY(compute(computer, term->operands[0], &left));
	if (streq(term->sign, "&") && computer->is_filter &&
	    (type__class(&left.type) == TYPE_FLOAT ||
	     is_real_constant(term->operands[1], false, &real)))
		return error__new(EINVAL, "The filter's & is for integers: %s", term->text);
	TRY(computer__scalar(computer, &left, result));
	if (streq(term->sign, "&") || streq(term->sign, "|"))
		TRY(compute_right(computer, &left, term->operands[1], &right));
	else
		TRY(compute(computer, term->operands[1], &right));
	TRY(computer__scalar(computer, &right, &other));
	return apply_binary(computer, term, result, other);
}

static struct error *compute_binary(struct computer *computer, const struct term *term,
				    struct value *value)
{
	enum expr_kind kind = kind_of_sign(term->sign);
	struct scalar result = computer__int(NULL);

	if (kind == EXPR_MATCH || kind >= EXPR_EQUAL)
		TRY(compute_comparison(computer, term, &result.expr));
	else
		TRY(compute_arithmetic(computer, term, &result));
	computer__result(computer, term->text, result, value);
	return NULL;
}

static struct error *compute_choice(struct computer *computer, const struct term *term,
				    struct value *value)
{
	struct scalar condition, first, second;

	TRY(compute_scalar(computer, term->operands[0], &condition));
	TRY(compute_scalar(computer, term->operands[1], &first));
	TRY(compute_scalar(computer, term->operands[2], &second));
	TRY(convert_to_common_base(computer, &first, &second));
	apply_choice(computer, &first, second, condition.expr);
	computer__result(computer, term->text, first, value);
	return NULL;
}

static struct error *compute_element(struct computer *computer, const struct term *term,
				     const struct term *outer, struct value *value)
{
	struct scalar index = computer__int(expr__constant(computer->pool, 0));

	if (term->operands[1])
		TRY(compute_scalar(computer, term->operands[1], &index));
	TRY(compute_in(computer, term->operands[0], term, value));
	if (term->kind == TERM_COUNTED)
		return access_counted(computer, term, index, value);
	return access_element(computer, term, outer, index, value);
}

static struct error *compute_unary(struct computer *computer, const struct term *term,
				   struct value *value)
{
	struct scalar operand;

	if (*term->sign == '&' && names_function(computer, term->operands[0], value))
		return NULL;
	TRY(compute_in(computer, term->operands[0], term, value));
	if (*term->sign == '&')
		return access_address(computer, term, value);
	TRY(computer__scalar(computer, value, &operand));
	apply_unary(computer, term, &operand);
	computer__result(computer, term->text, operand, value);
	return NULL;
}

static struct error *compute_cast(struct computer *computer, const struct term *term,
				  struct value *value)
{
	struct type type;

	TRY(find_type(computer->target, computer->frame, &term->type, &type));
	TRY(compute(computer, term->operands[0], value));
	return apply_cast(computer, term, &type, value);
}

static void open_size(struct computer *computer, const struct term *term, const struct expr *size,
		      struct value *value)
{
	computer__result(computer, term->text,
			 (struct scalar){ size, computer->pool->arch->pointer_size }, value);
}

static bool is_type(void *state, const char *name)
{
	struct term leaf = { TERM_NAME, name, name };
	struct computer *computer = state;
	struct value value;

	return error__ignore(compute(computer, &leaf, &value)) &&
	       !error__ignore(find_type(computer->target, computer->frame,
					&(struct type_name){ .name = name }, &value.type));
}

static struct error *compute_sizeof(struct computer *computer, const struct term *term,
				    struct value *value)
{
	u64 size = 1;

	if (term->type.name && (!term->operands[0] || is_type(computer, term->type.name)))
		TRY(find_type(computer->target, computer->frame, &term->type, &value->type));
	else
		TRY(compute(computer, term->operands[0], value));
	if (value->type.die.addr)
		TRY(measure(computer, &value->type, &size));
	open_size(computer, term, expr__constant(computer->pool, size), value);
	return NULL;
}

static struct error *follow_path(struct computer *computer, const struct term *path,
				 struct value *value)
{
	struct scalar index;

	if (path->kind != TERM_NAME)
		TRY(follow_path(computer, path->operands[0], value));
	if (path->kind != TERM_INDEX)
		return access_member(computer, path, value);
	if (type__class(&value->type) != TYPE_ARRAY)
		return error__new(EINVAL, "%s is not an array.", value->name);
	TRY(compute_scalar(computer, path->operands[1], &index));
	return access_element(computer, path, NULL, index, value);
}

/* offsetof() and container_of(). */
static struct error *compute_offset(struct computer *computer, const struct term *term,
				    struct value *value)
{
	const struct expr *offset;
	struct scalar pointer;
	struct type type;

	TRY(find_type(computer->target, computer->frame, &term->type, &type));
	if (!type.die.addr || type__class(&type) != TYPE_RECORD)
		return error__new(EINVAL, "The type in '%s' is not a data structure nor a union.",
				  term->text);
	value__of_memory(value, computer__frame(computer), term->type.name, &type,
			 expr__constant(computer->pool, 0));
	TRY(follow_path(computer, term->operands[1], value));
	if (value->bit_size)
		return error__new(EINVAL, "%s is a bitfield, and has no address.", value->name);
	offset = value__address(value);
	if (term->kind == TERM_OFFSETOF) {
		open_size(computer, term, offset, value);
		return NULL;
	}
	TRY(compute_scalar(computer, term->operands[0], &pointer));
	if (pointer.size != computer->pool->arch->pointer_size)
		return error__new(EINVAL, "%s is not a pointer.", term->operands[0]->text);
	pointer.expr = computer__apply(computer, EXPR_SUBTRACT, pointer.expr, offset, false);
	type = made_types__pointer(computer->types, &type);
	value__of_expr(value, computer__frame(computer), term->text, &type, pointer.expr);
	return NULL;
}

/* The address of a per-CPU variable is that of this CPU's copy already. */
static bool counts_from_a_variable(const struct expr *expr)
{
	if (expr->kind == EXPR_ADD)
		return counts_from_a_variable(expr->operands[0]) ||
		       counts_from_a_variable(expr->operands[1]);
	return expr->kind == EXPR_IMAGE || expr->kind == EXPR_SYMBOL;
}

static struct error *compute_this_cpu(struct computer *computer, const struct term *term,
				      struct value *value)
{
	const struct expr *table =
		expr__make(computer->pool, (struct expr){ EXPR_SYMBOL, .name = CPU_OFFSETS });
	struct scalar pointer;

	if (computer->target->kind == TARGET_PROGRAM)
		return error__new(EINVAL, "this_cpu_ptr() is for probes in the kernel.");
	TRY(compute_scalar(computer, term->operands[0], &pointer));
	if (!pointer.is_pointer)
		return error__new(EINVAL, "%s is not a pointer.", term->operands[0]->text);
	if (!counts_from_a_variable(pointer.expr))
		pointer.expr = expr__on_this_cpu(computer->pool, table, pointer.expr);
	computer__result(computer, term->text, pointer, value);
	return NULL;
}

static struct error *compute_in(struct computer *computer, const struct term *term,
				const struct term *outer, struct value *value)
{
	*value = (struct value){};
	if (computer->hooks->intercept)
		TRY(computer->hooks->intercept(computer, term, value));
	if (value->frame)
		return NULL;
	switch (term->kind) {
	case TERM_NAME:
	case TERM_MACHINE:
		return compute_name(computer, term, value);
	case TERM_DOT:
	case TERM_ARROW:
		TRY(compute_in(computer, term->operands[0], term, value));
		return access_member(computer, term, value);
	case TERM_INDEX:
	case TERM_COUNTED:
		return compute_element(computer, term, outer, value);
	case TERM_UNARY:
		return *term->sign == '*' ? compute_element(computer, term, outer, value) :
					    compute_unary(computer, term, value);
	case TERM_BINARY:
		return compute_binary(computer, term, value);
	case TERM_CHOICE:
		return compute_choice(computer, term, value);
	case TERM_CAST:
		return compute_cast(computer, term, value);
	case TERM_SIZEOF:
		return compute_sizeof(computer, term, value);
	case TERM_OFFSETOF:
	case TERM_CONTAINER:
		return compute_offset(computer, term, value);
	case TERM_THIS_CPU:
		return compute_this_cpu(computer, term, value);
	default:
		return open_literal(computer, term, value);
	}
}

struct error *compute(struct computer *computer, const struct term *term, struct value *value)
{
	return compute_in(computer, term, NULL, value);
}

struct error *settle_guesses(struct computer *computer, const struct term **term)
{
	return term__parse_again(computer->arena, computer->is_filter,
				 (struct name_oracle){ is_type, computer }, term);
}
