// SPDX-License-Identifier: GPL-2.0
#include "util/bpf/handler.h"

bool handler__uses(const struct handler *handler, enum expr_kind kind)
{
	vec_for_each(kept, &handler->frame.kept) {
		if (expr__has(*kept, kind))
			return true;
	}
	vec_for_each(datum, &handler->data) {
		if (expr__has(datum->value, kind) || expr__has(datum->length, kind) ||
		    expr__has(datum->condition, kind))
			return true;
	}
	return expr__has(handler->id, kind) || expr__has(handler->filter, kind) ||
	       expr__has(handler->frame.owner, kind) || expr__has(handler->frame.position, kind);
}
