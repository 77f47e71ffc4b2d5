// SPDX-License-Identifier: GPL-2.0
#include "util/replay/knowledge.h"

#include <sys/param.h>

static u64 sign_bit(unsigned int size)
{
	return low_bytes(size) ^ low_bytes(size) >> 1;
}

bool word__is_nonzero(const struct word *word, unsigned int size)
{
	return word->bits & low_bytes(size) || (word->nonzero && word->nonzero <= size);
}

bool word__admits(const struct word *word, u64 bits, unsigned int size)
{
	return !((word->bits ^ bits) & word->known & low_bytes(size)) &&
	       (bits & low_bytes(size) || !word__is_nonzero(word, size));
}

struct word word__extend(struct word word, unsigned int size, bool is_signed)
{
	u64 upper = ~low_bytes(size);

	if (!upper)
		return word;
	if (word.nonzero > size)
		word.nonzero = (word.known & ~word.bits & upper) == upper ? size : 0;
	word.shared = MIN(word.shared, size);
	word.bits &= ~upper;
	word.known &= ~upper;
	if (!is_signed || word.known & sign_bit(size))
		word.known |= upper;
	if (is_signed && word.bits & sign_bit(size))
		word.bits |= upper;
	return word;
}

/* A carry runs upward, so the bits below the first unknown one are known. */
static struct word from_low_bits(u64 bits, const struct word *left, const struct word *right)
{
	u64 unknown = ~(left->known & right->known), known = (unknown & -unknown) - 1;

	return (struct word){ bits & known, known };
}

static struct word shift(enum operation_kind kind, const struct word *left,
			 const struct word *right, unsigned int size)
{
	struct word wide = word__extend(*left, size, kind == OPERATION_SHIFT_SIGNED);
	unsigned int count = right->bits & (size == 8 ? 63 : 31);

	if (!word__is_known(right, 1))
		return (struct word){};
	if (kind == OPERATION_SHIFT_LEFT)
		return (struct word){ wide.bits << count, ~(~wide.known << count) };
	if (kind == OPERATION_SHIFT_RIGHT)
		return (struct word){ wide.bits >> count, ~(~wide.known >> count) };
	return (struct word){ (s64)wide.bits >> count, (s64)wide.known >> count };
}

struct word word__combine(enum operation_kind kind, const struct word *left,
			  const struct word *right, unsigned int size)
{
	u64 both = left->known & right->known;

	switch (kind) {
	case OPERATION_ADD:
		return from_low_bits(left->bits + right->bits, left, right);
	case OPERATION_SUBTRACT:
		return from_low_bits(left->bits - right->bits, left, right);
	case OPERATION_MULTIPLY:
		return from_low_bits(left->bits * right->bits, left, right);
	case OPERATION_AND:
		return (struct word){ left->bits & right->bits,
				      both | (left->known & ~left->bits) |
					      (right->known & ~right->bits) };
	case OPERATION_OR:
		return (struct word){ left->bits | right->bits, both | left->bits | right->bits };
	case OPERATION_XOR:
		return (struct word){ (left->bits ^ right->bits) & both, both };
	default:
		return shift(kind, left, right, size);
	}
}

struct span_of_word {
	u64 least, most;
};

/* With the sign bit turned over, signed numbers are in the order of unsigned ones. */
static struct span_of_word span_of(const struct word *word, unsigned int size, bool is_signed)
{
	u64 least = (word->bits ^ (is_signed ? sign_bit(size) & word->known : 0)) & low_bytes(size);
	u64 most = least | (~word->known & low_bytes(size));

	return (struct span_of_word){ least ?: !is_signed && word__is_nonzero(word, size), most };
}

static int is_below(const struct word *left, const struct word *right, unsigned int size,
		    bool is_signed)
{
	struct span_of_word a = span_of(left, size, is_signed), b = span_of(right, size, is_signed);

	return a.most < b.least ? 1 : a.least >= b.most ? 0 : -1;
}

static int is_equal(const struct word *left, const struct word *right, unsigned int size)
{
	if ((left->bits ^ right->bits) & left->known & right->known & low_bytes(size))
		return 0;
	if (word__is_known(right, size) && !word__admits(left, right->bits, size))
		return 0;
	return word__is_known(left, size) && word__is_known(right, size) ? 1 : -1;
}

static int is_negative(const struct word *left, const struct word *right, unsigned int size)
{
	struct word difference = word__is_known(right, size) && !(right->bits & low_bytes(size)) ?
					 *left :
					 word__combine(OPERATION_SUBTRACT, left, right, size);

	return difference.known & sign_bit(size) ? !!(difference.bits & sign_bit(size)) : -1;
}

int word__compare(enum machine_test test, const struct word *left, const struct word *right,
		  unsigned int size)
{
	enum machine_test plain = test & ~1U;
	int holds = -1;

	if (plain == TEST_EQUAL)
		holds = is_equal(left, right, size);
	else if (plain == TEST_BELOW || plain == TEST_LESS)
		holds = is_below(left, right, size, plain == TEST_LESS);
	else if (plain == TEST_ABOVE || plain == TEST_GREATER)
		holds = is_below(right, left, size, plain == TEST_GREATER);
	else if (plain == TEST_NEGATIVE)
		holds = is_negative(left, right, size);
	return holds < 0 ? holds : holds != (int)(test & 1);
}

static void set_bits(struct word *word, u64 mask, u64 bits)
{
	word->bits = (word->bits & ~mask) | (bits & mask);
	word->known |= mask;
}

void word__learn(struct word *word, enum machine_test test, u64 other, unsigned int size)
{
	u64 all = low_bytes(size), sign = sign_bit(size), leading = 0;

	other &= all;
	for (u64 bit = sign; other & bit; bit >>= 1)
		leading |= bit;
	if (test == TEST_EQUAL)
		set_bits(word, all, other);
	else if (test == TEST_NOT_EQUAL && !other)
		word->nonzero = size;
	else if (test == TEST_ABOVE || test == TEST_NOT_BELOW)
		set_bits(word, leading, all);
	else if (((test == TEST_NEGATIVE || test == TEST_LESS) && !other) ||
		 (test == TEST_NOT_GREATER && other & sign))
		set_bits(word, sign, all);
	else if (((test == TEST_NOT_NEGATIVE || test == TEST_NOT_LESS) && !other) ||
		 (test == TEST_GREATER && (other == all || !(other & sign))))
		set_bits(word, sign, 0);
}

void word__learn_from_copy(struct word *word, const struct word *copy)
{
	set_bits(word, copy->known & low_bytes(word->shared), copy->bits);
}

bool word__join(struct word *word, const struct word *other)
{
	struct word old = *word;

	word->known &= other->known & ~(word->bits ^ other->bits);
	word->bits &= word->known;
	if (word->nonzero && !word__is_nonzero(other, word->nonzero))
		word->nonzero = 0;
	if (word->identity != other->identity || word->shared > other->shared)
		word->identity = word->shared = 0;
	if (!provenance__equal(word->from, other->from))
		word->from = (struct provenance){};
	return word->known != old.known || word->nonzero != old.nonzero ||
	       word->identity != old.identity || !provenance__equal(word->from, old.from);
}
