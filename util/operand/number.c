// SPDX-License-Identifier: GPL-2.0
/*
 * tracefs has no operator for bits. The type says how much the last load reads, and what is kept:
 *
 *	BITS(LOAD(x, 4), from 8, 8 wide, signed)	+1(x):s8
 *	BITS(LOAD(x, 4), from 2, 3 wide)		+0(x):b3@2/32
 */
#include "util/operand/number.h"

#include "util/base/string.h"

static bool may_set_top_bit(const struct argument_facts *facts)
{
	vec_for_each(enumerator, &facts->enumerators) {
		if ((u64)enumerator->value >> ((facts->bits - 1) % 64))
			return true;
	}
	return !facts->enumerators.count;
}

/* perf shows all that is unsigned in hexadecimal, and enums as signed, which suits most of them. */
static char letter_of(const struct argument_facts *facts)
{
	if (facts->is_signed)
		return 's';
	if (facts->kind != SOURCE_ENUM)
		return 'x';
	return may_set_top_bit(facts) ? 'u' : 's';
}

/* The load that @expr is, or takes its bits from; or NULL. */
static const struct expr *load_of(const struct expr *expr)
{
	if (expr->kind == EXPR_BITS)
		expr = expr->operands[0];
	return expr->kind == EXPR_LOAD ? expr : NULL;
}

/* Whole bytes in memory are read by themselves, which lets the kernel extend their sign. */
static const struct expr *narrow_load(const struct operand_request *request,
				      const struct expr *expr, unsigned int bits)
{
	const struct expr *load = load_of(expr);
	unsigned int skipped = expr->shift / 8;
	struct expr_pool *pool = request->pool;

	if (!load || expr->shift % 8 || bits % 8 || !is_word_size(bits / 8) ||
	    bits > load->number * 8)
		return expr;
	if (request->is_big_endian)
		skipped = load->number - skipped - bits / 8;
	load = expr__load(pool, expr__add(pool, load->operands[0], skipped), bits / 8);
	return expr__bits(pool, load, 0, bits, expr->is_signed);
}

static void choose_bitfield(const struct operand_request *request, const struct expr *expr,
			    struct field *field)
{
	unsigned int width = expr__width(request->pool, expr);
	unsigned int container = expr->shift + width > 32 ? 64 : 32;
	struct arena *arena = request->pool->arena;
	const char *cast = request->cast;

	if (load_of(expr))
		container = load_of(expr)->number * 8;
	field->type = arena__printf(arena, "b%u@%u/%u", width, expr->shift, container);
	field->size = container / 8;
	field->facts.is_signed =
		expr->is_signed && !streq_or_null(cast, "u") && !streq_or_null(cast, "x");
	if (!field->facts.is_signed || request->extends_signs)
		return;
	/* Whoever reads the event sees the name, and not the warning. */
	field->suffix = arena__printf(arena, "%s_bits", field->suffix);
	operand_request__warn(
		request,
		"The kernel records the %u bits of %s without their sign, so -1 reads as %llu and its name ends in _bits. --trace shows the value.",
		width, field->facts.expression, ~0ULL >> (64 - width));
}

/* "s32" has 32; "s", "symbol" and "b4@2/32" have none. */
static unsigned int bits_of_cast(const char *cast)
{
	u64 bits;

	return strchr("sux", *cast) && parse_u64(cast + 1, 10, &bits) && bits <= 64 ? bits : 0;
}

/* After an element come more of them, which a cast as in data[0]:u32 is meant to take in. */
static bool is_element(const struct expr *expr, const struct field *field)
{
	const char *text = field->facts.expression;

	return load_of(expr) && text && (*text == '*' || ends_with(text, "]"));
}

static void apply_cast(const struct operand_request *request, const struct expr **expr,
		       struct field *field)
{
	const char *cast = request->cast;
	unsigned int bits = bits_of_cast(cast);

	/* What lies beside a value is no part of it. Its own size shows the same number. */
	if (bits > field->facts.bits && (*expr)->kind != EXPR_CONSTANT &&
	    !is_element(*expr, field)) {
		bits = field->facts.bits;
		cast = arena__printf(request->pool->arena, "%c%u",
				     *cast == 's' && !field->facts.is_signed ? 'u' : *cast, bits);
	}
	if (bits)
		*expr = narrow_load(request, *expr, bits);
	field->type = cast;
	field->size = bits / 8 ?: sizeof(u64);
	field->facts.bits = bits;
}

enum absence choose_number_type(const struct operand_request *request, const struct expr **expr,
				bool is_bitfield, struct field *field)
{
	unsigned int width = expr__width(request->pool, *expr), declared = field->facts.bits;
	enum absence reason = check_operand_shape(request->pool, *expr);
	bool is_signed = (*expr)->is_signed;
	char letter = letter_of(&field->facts);
	const char *cast = request->cast;

	if (reason || (is_signed && !field->facts.is_signed && width < declared))
		return reason ?: ABSENT_COMPUTED;
	if (width && (!is_bitfield || is_signed))
		*expr = narrow_load(request, *expr, width);
	field->facts.bits = width ?: declared;
	field->size = field->facts.bits / 8;
	if ((*expr)->shift || field->facts.bits % 8 || !is_word_size(field->size) ||
	    (load_of(*expr) && field->size != load_of(*expr)->number)) {
		if (cast && cast[1] && !bits_of_cast(cast))
			return ABSENT_CAST_OF_BITS;
		choose_bitfield(request, *expr, field);
		return PRESENT;
	}
	/* The upper bits are zeros that the compiler has not stored. */
	if (field->facts.bits < declared && letter == 's' && !is_signed) {
		letter = 'u';
		field->facts.is_signed = false;
	}
	field->type = arena__printf(request->pool->arena, "%c%u", cast ? *cast : letter,
				    field->facts.bits);
	if (cast && cast[1])
		apply_cast(request, expr, field);
	if (cast)
		field->facts.kind = SOURCE_UNKNOWN;
	return PRESENT;
}

void choose_array_type(const struct operand_request *request, struct field *field)
{
	const struct argument_facts *facts = &field->facts;
	u64 length = facts->length < MAX_ARRAY_LENGTH ? facts->length : MAX_ARRAY_LENGTH;

	field->size = facts->bits / 8 * length;
	field->type = arena__printf(request->pool->arena, "%c%u[%llu]",
				    request->cast ? *request->cast : letter_of(facts), facts->bits,
				    length);
}
