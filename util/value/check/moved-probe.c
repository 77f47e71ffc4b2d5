// SPDX-License-Identifier: GPL-2.0
#include "util/value/check/moved-probe.h"

#include "util/base/string.h"
#include "util/lang/demangle.h"
#include "util/value/routine/spot.h"

static enum absence doubt_raw_operand(const struct probe_place *place, const char *operand)
{
	const struct arch *arch = place->target->arch;
	const char *named = strchr(operand, '%');

	if (*operand == '\\')
		return PRESENT;
	for (unsigned int i = 0; named && i < FIRST_FLOAT_REGISTER; i++) {
		const char *name = arch__register_name(arch, i);
		const char *rest = name ? skip_prefix(named + 1, name) : NULL;

		if (rest && !is_identifier_char(*rest) && place->overwritten & register_bit(i))
			return ABSENT_STAYS_OFF;
	}
	return place->is_before_store && strpbrk(operand, "(@") ? ABSENT_STAYS_AHEAD : PRESENT;
}

enum absence doubt_moved_probe(const struct probe_place *place, const struct expr *expr)
{
	struct expr_chain chain = expr__chain(expr);

	if (chain.kind == EXPR_RAW)
		return doubt_raw_operand(place, chain.name);
	if (chain.loads && place->is_before_store)
		return ABSENT_STAYS_AHEAD;
	if (!(place->overwritten & register_bit(register_of_chain(place->target->arch, chain))))
		return PRESENT;
	return place->symbol && is_thunk_symbol(place->symbol->name) ? ABSENT_IN_THUNK :
								       ABSENT_STAYS_OFF;
}
