// SPDX-License-Identifier: GPL-2.0
#include "util/value/request.h"

#include "util/value/compute/lookup.h"
#include "util/value/prototype/syscall.h"

struct operand_request reader__request(struct reader *reader, const struct probe_argument *argument,
				       struct reading *reading)
{
	return (struct operand_request){
		.place = &reader->place,
		.pool = reader->pool,
		.warnings = &reading->warnings,
		.cast = argument ? argument->type : NULL,
		.is_big_endian = has_big_endian_data(reader->place.target),
		.in_user_memory = argument && argument->in_user_memory,
		.at_return = reader->at_return,
		.extends_signs = reader->extends_signs,
		.in_syscall_wrapper = is_syscall_wrapper(&reader->place),
	};
}
