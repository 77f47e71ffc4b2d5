/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_VALUE_STATIC_H
#define PERF_VALUE_STATIC_H

#include "util/base/strbuf.h"
#include "util/dwarf/term.h"
#include "util/place/place.h"

extern const char REASON_NO_SYMBOL[], REASON_OUTSIDE_MODULE[];

/*
 * Spells the first load of @term, whose base is an address or a symbol. Returns NULL, or the reason
 * why a probe cannot read it. *@caveat is set if the operand has one.
 */
const char *format_static(const struct probe_place *place, const struct term *term,
			  struct strbuf *text, const char **caveat);

#endif
