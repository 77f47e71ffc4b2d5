// SPDX-License-Identifier: GPL-2.0
#include "util/bpf/handler.h"

static bool has_node(const struct expr *expr, enum expr_kind kind)
{
	if (!expr)
		return false;
	for (size_t i = 0; i < expr__operand_count(expr); i++) {
		if (has_node(expr->operands[i], kind))
			return true;
	}
	return expr->kind == kind;
}

bool handler__uses(const struct handler *handler, enum expr_kind kind)
{
	vec_for_each(kept, &handler->frame.kept) {
		if (has_node(*kept, kind))
			return true;
	}
	vec_for_each(datum, &handler->data) {
		if (has_node(datum->value, kind) || has_node(datum->length, kind) ||
		    has_node(datum->condition, kind))
			return true;
	}
	return has_node(handler->id, kind) || has_node(handler->filter, kind) ||
	       has_node(handler->frame.owner, kind) || has_node(handler->frame.position, kind);
}
