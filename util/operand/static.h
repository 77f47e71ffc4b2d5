/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_OPERAND_STATIC_H
#define PERF_OPERAND_STATIC_H

#include "util/base/strbuf.h"
#include "util/operand/operand.h"

/*
 * Spells the first load of @chain, which starts from an address or a symbol. *@caveat is set if
 * the operand has one.
 */
enum absence format_static(const struct operand_request *request, const struct expr_chain *chain,
			   struct strbuf *text, const char **caveat);

#endif
