// SPDX-License-Identifier: GPL-2.0
#include "util/stream/record.h"

/* The fields of 8 bytes that come before the time and before the ID in a sample. */
#define BEFORE_TIME (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID)
#define BEFORE_ID (BEFORE_TIME | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR)

/* Those that come after them in the trailer of any other record. */
#define AFTER_ID (PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER)
#define AFTER_TIME (AFTER_ID | PERF_SAMPLE_ID)

/* Where every event has the thread's ID in the first PID namespace. */
#define COMMON_PID_OFFSET 4

const char *byte_reader__string(struct byte_reader *reader)
{
	size_t length = reader->left ? strnlen((const char *)reader->next, reader->left) : 0;

	return (const char *)byte_reader__take(reader, length + 1) ?: "";
}

struct byte_reader record__body(const void *record)
{
	size_t skipped = sizeof(struct perf_event_header);

	return (struct byte_reader){ (const u8 *)record + skipped,
				     record__header(record).size - skipped };
}

static u64 size_of_fields(u64 bits)
{
	return 8ULL * __builtin_popcountll(bits);
}

static u64 field(struct byte_reader *reader, u64 is_present)
{
	return is_present ? byte_reader__number(reader, u64) : 0;
}

static void skip_counter_values(struct byte_reader *reader, u64 format)
{
	u64 times = format & (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING);
	u64 each = 8 + size_of_fields(format & (PERF_FORMAT_ID | FORMAT_LOST));
	u64 count = format & PERF_FORMAT_GROUP ? byte_reader__number(reader, u64) : 1;

	byte_reader__take(reader,
			  count > UINT16_MAX ? ~0ULL : size_of_fields(times) + count * each);
}

/* The idle tasks have the ID 0, and so has any outside our PID namespace. */
void sample__identify_thread(struct sample *sample, u32 global_id)
{
	sample->is_foreign = global_id && !sample->tid;
	if (sample->tid > 0)
		sample->thread = sample->tid;
	else
		sample->thread = global_id ? 1ULL << 62 | global_id : (u64)(sample->cpu + 1) << 32;
}

static u32 common_pid(const struct sample *sample)
{
	u32 id = 0;

	if (sample->raw && sample->raw_size >= COMMON_PID_OFFSET + sizeof(id))
		memcpy(&id, sample->raw + COMMON_PID_OFFSET, sizeof(id));
	return id;
}

static void read_user_state(struct byte_reader *reader, u64 mask, struct user_state *state)
{
	u64 room, size;

	if (byte_reader__number(reader, u64) != PERF_SAMPLE_REGS_ABI_NONE)
		state->registers = byte_reader__take(reader, size_of_fields(mask));
	room = byte_reader__number(reader, u64);
	state->stack = byte_reader__take(reader, room);
	size = field(reader, room);
	state->stack_size = size < room ? size : room;
	state->is_cut = size >= room;
}

bool sample__parse(struct sample *sample, const struct perf_event_attr *attr, const void *record)
{
	unsigned int mode = record__header(record).misc & PERF_RECORD_MISC_CPUMODE_MASK;
	struct byte_reader reader = record__body(record);
	u64 type = attr->sample_type;

	*sample = (struct sample){ .pid = -1, .tid = -1, .cpu = -1 };
	sample->in_kernel = mode == PERF_RECORD_MISC_KERNEL;
	field(&reader, type & PERF_SAMPLE_IDENTIFIER);
	sample->ip = field(&reader, type & PERF_SAMPLE_IP);
	if (type & PERF_SAMPLE_TID) {
		sample->pid = byte_reader__number(&reader, s32);
		sample->tid = byte_reader__number(&reader, s32);
	}
	sample->time = field(&reader, type & PERF_SAMPLE_TIME);
	field(&reader, type & PERF_SAMPLE_ADDR);
	field(&reader, type & PERF_SAMPLE_ID);
	field(&reader, type & PERF_SAMPLE_STREAM_ID);
	if (type & PERF_SAMPLE_CPU) {
		sample->cpu = byte_reader__number(&reader, s32);
		byte_reader__take(&reader, sizeof(u32));
	}
	sample->period = field(&reader, type & PERF_SAMPLE_PERIOD) ?: attr->sample_period;
	if (type & PERF_SAMPLE_READ)
		skip_counter_values(&reader, attr->read_format);
	if (type & PERF_SAMPLE_CALLCHAIN) {
		u64 count = byte_reader__number(&reader, u64);

		sample->frame_count = count;
		sample->frames = byte_reader__take(&reader, count > UINT16_MAX ? ~0ULL : count * 8);
	}
	if (type & PERF_SAMPLE_RAW) {
		sample->raw_size = byte_reader__number(&reader, u32);
		sample->raw = byte_reader__take(&reader, sample->raw_size);
	}
	if (type & PERF_SAMPLE_STACK_USER)
		read_user_state(&reader, attr->sample_regs_user, &sample->user);
	sample__identify_thread(sample, common_pid(sample));
	return !reader.overran;
}

/* Reads the field that has the fields @before it in a sample, or @after it in a trailer. */
static u64 locate(const struct perf_event_attr *attr, const void *record, u64 before, u64 after)
{
	struct byte_reader reader = record__body(record);
	u64 from_end = 8 + size_of_fields(attr->sample_type & after);

	if (record__header(record).type == PERF_RECORD_SAMPLE)
		byte_reader__take(&reader, size_of_fields(attr->sample_type & before));
	else if (attr->sample_id_all && from_end <= reader.left)
		byte_reader__take(&reader, reader.left - from_end);
	else
		return 0;
	return byte_reader__number(&reader, u64);
}

u64 record__id(const struct perf_event_attr *attr, const void *record)
{
	if (attr->sample_type & PERF_SAMPLE_IDENTIFIER)
		return locate(attr, record, 0, 0);
	return attr->sample_type & PERF_SAMPLE_ID ? locate(attr, record, BEFORE_ID, AFTER_ID) : 0;
}

u64 record__time(const struct perf_event_attr *attr, const void *record)
{
	if (!(attr->sample_type & PERF_SAMPLE_TIME))
		return 0;
	return locate(attr, record, BEFORE_TIME, AFTER_TIME);
}
