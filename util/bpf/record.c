// SPDX-License-Identifier: GPL-2.0
#include "util/bpf/record.h"

#include <string.h>

size_t record__max_size(const struct data *data)
{
	size_t size = record__fixed_size(data->count);

	/* A string is read with one more character, to see whether it is cut, and a NUL. */
	vec_for_each(datum, data)
		size += datum->kind == DATUM_NUMBER ? 0 : (size_t)datum->limit + 2;
	return size;
}

bool record__unpack(const u8 *record, size_t size, const struct data *data,
		    struct datum_value *values)
{
	size_t next = record__fixed_size(data->count);

	if (size < next)
		return false;
	for (size_t i = 0; i < data->count; i++) {
		u8 state = record[record__state_offset(data->count, i)];
		struct datum_value *value = &values[i];
		u64 word;

		memcpy(&word, record + record__word_offset(i), sizeof(word));
		*value = (struct datum_value){ state & ~RECORD_CUT, .is_cut = state & RECORD_CUT };
		if (value->state == DATUM_ABSENT)
			value->reason = word;
		if (value->state != DATUM_READ)
			continue;
		if (data->items[i].kind == DATUM_NUMBER) {
			value->number = word;
			continue;
		}
		if (word > size - next)
			return false;
		value->bytes = record + next;
		value->size = word;
		next += word;
	}
	return true;
}
