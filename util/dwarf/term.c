// SPDX-License-Identifier: GPL-2.0
#include "util/dwarf/term.h"

const char REASON_COMPUTED[] = "it is computed from other values, which a probe cannot do";
const char REASON_OVERWRITTEN[] = "the register that brought it has been overwritten";

const char *term__add(struct term *term, u64 addend)
{
	if (term->width && addend)
		return REASON_COMPUTED;
	term->addend = (s64)(term->addend + addend);
	return NULL;
}

const char *term__load(struct term *term, unsigned int size, unsigned int pointer_size)
{
	if (term->width)
		return REASON_COMPUTED;
	if (term->base == TERM_CONSTANT)
		return "it lies behind a pointer that is a constant number here";
	if (term->load_count + 1 >= MAX_LOADS)
		return "it takes more memory reads than the kernel allows";
	term->loads[term->load_count++] = term->addend;
	term->addend = 0;
	term->load_size = size;
	term->width = size == pointer_size ? 0 : size * 8;
	term->is_signed = false;
	return NULL;
}

static u64 extract_bits(u64 value, unsigned int shift, unsigned int width, bool is_signed)
{
	u64 on_top = value >> shift << (64 - width);

	return is_signed ? (u64)((s64)on_top >> (64 - width)) : on_top >> (64 - width);
}

const char *term__extract(struct term *term, u64 shift, u64 width, bool is_signed,
			  unsigned int pointer_size)
{
	unsigned int available = term->width ?: pointer_size * 8;

	if (!width || width > 64 || shift > 64 - width)
		return REASON_COMPUTED;
	if (term__is_constant(term)) {
		term->addend = (s64)extract_bits(term->addend, shift, width, is_signed);
		return NULL;
	}
	if (term->is_cut && shift + width > available)
		return REASON_OVERWRITTEN;
	term->is_cut = false;
	if (!shift && width == pointer_size * 8ULL && available <= width)
		return NULL;
	if (term->addend || shift >= available || (!term->load_count && term->base > TERM_OPERAND))
		return REASON_COMPUTED;
	if (shift + width > available) {
		/* The upper bits come from an earlier extension, which then stays as it is. */
		if (!term->width || (term->is_signed && !is_signed))
			return REASON_COMPUTED;
		width = available - shift;
		is_signed = term->is_signed;
	}
	term->shift += shift;
	term->width = width;
	term->is_signed = is_signed;
	return NULL;
}
