// SPDX-License-Identifier: GPL-2.0
#include "util/lower/program-data.h"

#include "util/target/variable.h"

const struct expr *loaded_address(const struct lowering *lowering, u64 address)
{
	const struct probe_place *place = lowering->place;

	if (place->target->file->header.e_type == ET_EXEC)
		return expr__constant(lowering->pool, address);
	return expr__add(lowering->pool, expr__context(lowering->pool, HIT_ADDRESS),
			 address - site__address(place->site).value);
}

const struct expr *program_data_address(const struct lowering *lowering,
					const struct expr_chain *chain)
{
	struct expr_pool *pool = lowering->pool;
	struct binding binding;
	enum absence reason = bind_variable(lowering->place->target, chain, &binding);
	const struct expr *address;

	if (reason)
		return expr__absent(pool, reason, NULL);
	address = loaded_address(lowering, binding.address);
	if (binding.is_slot)
		address = expr__load(pool, address, pool->arch->pointer_size);
	return expr__add(pool, address, binding.offset);
}
