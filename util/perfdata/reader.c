// SPDX-License-Identifier: GPL-2.0
#include "util/perfdata/reader.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/base/file.h"
#include "util/base/memory.h"
#include "util/perfdata/formats.h"

#define READ_SIZE (256U << 10)
#define MAX_SECTION_SIZE (64U << 20)
#define MAX_EVENTS 16384
#define STREAMED_HEADER_SIZE 16

/* In an entry of the build IDs: the byte after the ID holds its size. */
#define BUILD_ID_HAS_SIZE (1U << 15)

static struct error *damaged(const struct data_reader *reader, const char *part)
{
	return error__new(EBADMSG, "%s is damaged or cut off: its %s cannot be read.", reader->path,
			  part);
}

static struct error *beyond_us(const struct data_reader *reader, const char *what)
{
	return error__new(ENOTSUP, "%s %s.", reader->path, what);
}

static bool read_at(const struct data_reader *reader, void *bytes, size_t size, u64 offset)
{
	return offset <= reader->file_size && size <= reader->file_size - offset &&
	       pread(reader->fd, bytes, size, (off_t)offset) == (ssize_t)size;
}

/* It has overrun from the start if the file does not hold the section. */
static struct byte_reader load(const struct data_reader *reader, struct arena *arena,
			       struct data_section section)
{
	u8 *bytes;

	if (section.size > MAX_SECTION_SIZE || section.size > reader->file_size)
		return (struct byte_reader){ .overran = true };
	bytes = arena__alloc(arena, section.size + 1, 1);
	if (!read_at(reader, bytes, section.size, section.offset))
		return (struct byte_reader){ .overran = true };
	return (struct byte_reader){ bytes, section.size };
}

static bool has_feature(const struct data_reader *reader, enum data_feature feature)
{
	return reader->header.features[0] >> feature & 1;
}

static struct error *read_header(struct data_reader *reader)
{
	struct data_header *header = &reader->header;

	if (!reader->file_size)
		return error__new(ENODATA, "%s is empty. Try 'perf record' first.", reader->path);
	read_at(reader, header, STREAMED_HEADER_SIZE, 0);
	if (header->magic == __builtin_bswap64(DATA_MAGIC))
		return beyond_us(reader, "is from a machine of the other byte order");
	if (header->magic != DATA_MAGIC && !memcmp(&header->magic, "PERF", 4))
		return beyond_us(reader,
				 "has a version of the format that this perf does not know");
	if (header->magic != DATA_MAGIC)
		return error__new(EBADMSG, "%s is not a perf.data file.", reader->path);
	if (header->size == STREAMED_HEADER_SIZE)
		return beyond_us(reader, "was recorded to a pipe");
	if (header->size < sizeof(*header) || !read_at(reader, header, sizeof(*header), 0))
		return damaged(reader, "header");
	if (has_feature(reader, DATA_IS_COMPRESSED) || has_feature(reader, DATA_IS_FOLDER))
		return beyond_us(reader, "is compressed, or spread over a folder");
	reader->is_cut_off = !header->records.size || header->records.offset > reader->file_size ||
			     header->records.size > reader->file_size - header->records.offset;
	return NULL;
}

static struct error *read_source(struct data_reader *reader, const u8 *entry, u64 *id_bytes)
{
	size_t size = reader->header.attr_size - sizeof(struct data_section);
	struct perf_event_attr attr = {};
	struct data_section section;
	struct byte_reader ids;
	struct event_source *source;
	ARENA(scratch);

	memcpy(&attr, entry, size < sizeof(attr) ? size : sizeof(attr));
	memcpy(&section, entry + size, sizeof(section));
	if (attr.type != PERF_TYPE_TRACEPOINT &&
	    (attr.type != PERF_TYPE_SOFTWARE || attr.config != PERF_COUNT_SW_DUMMY))
		return beyond_us(reader, "holds events other than probes and tracepoints");
	if (attr.sample_type & PERF_SAMPLE_BRANCH_STACK ||
	    (attr.sample_type & PERF_SAMPLE_STACK_USER &&
	     !(attr.sample_type & PERF_SAMPLE_REGS_USER &&
	       arch__from_sampled_mask(attr.sample_regs_user))))
		return beyond_us(reader, "has call chains that are yet to be unwound");
	ids = load(reader, &scratch, section);
	*id_bytes += ids.left;
	if (ids.overran || *id_bytes > reader->file_size)
		return damaged(reader, "list of events");
	source = stream__add_source(reader->stream, &attr);
	while (ids.left >= sizeof(u64))
		stream__add_id(reader->stream, source, byte_reader__number(&ids, u64));
	return NULL;
}

static struct error *read_sources(struct data_reader *reader)
{
	u64 size = reader->header.attr_size, id_bytes = 0;
	struct byte_reader attrs;
	ARENA(scratch);

	attrs = load(reader, &scratch, reader->header.attrs);
	if (size < PERF_ATTR_SIZE_VER0 + sizeof(struct data_section) || attrs.left < size ||
	    attrs.left / size > MAX_EVENTS)
		return damaged(reader, "list of events");
	while (attrs.left >= size)
		TRY(read_source(reader, byte_reader__take(&attrs, size), &id_bytes));
	return NULL;
}

static struct byte_reader load_feature(struct data_reader *reader, enum data_feature feature)
{
	const struct data_header *header = &reader->header;
	u64 index = __builtin_popcountll(header->features[0] & ((1ULL << feature) - 1));
	struct byte_reader bytes = { .overran = true };
	struct data_section section;

	if (!has_feature(reader, feature) || reader->is_cut_off)
		return bytes;
	if (read_at(reader, &section, sizeof(section),
		    header->records.offset + header->records.size + index * sizeof(section)))
		bytes = load(reader, reader->stream->context->arena, section);
	if (bytes.overran)
		context__warn(reader->stream->context, "%s is cut off after its last event.",
			      reader->path);
	return bytes;
}

static void take_build_ids(struct stream *stream, struct byte_reader bytes)
{
	struct arena *arena = stream->context->arena;

	while (bytes.left >= sizeof(struct perf_event_header)) {
		struct perf_event_header header = record__header(bytes.next);
		const u8 *record = byte_reader__take(&bytes, header.size), *id;
		char buffer[2 * MAX_BUILD_ID_SIZE + 1];
		struct byte_reader body;
		const char *text;

		if (!record || header.size < sizeof(header))
			return;
		body = record__body(record);
		byte_reader__take(&body, sizeof(s32));
		id = byte_reader__take(&body, MAX_BUILD_ID_SIZE + 4);
		if (!id)
			return;
		text = build_id_text(id,
				     header.misc & BUILD_ID_HAS_SIZE ? id[MAX_BUILD_ID_SIZE] :
								       MAX_BUILD_ID_SIZE,
				     buffer);
		if (text)
			strmap__set(arena, &stream->tasks.build_ids, byte_reader__string(&body),
				    arena__strdup(arena, text));
	}
}

static void read_features(struct data_reader *reader)
{
	struct byte_reader tracing = load_feature(reader, DATA_TRACING);
	struct byte_reader release = load_feature(reader, DATA_RELEASE);
	const struct data_header *header = &reader->header;
	u64 gap = header->attrs.offset + header->attrs.size;
	struct stream *stream = reader->stream;

	if (tracing.overran && header->records.offset > gap)
		tracing = load(reader, stream->context->arena,
			       (struct data_section){ gap, header->records.offset - gap });
	reader->lacks_formats = tracing.overran;
	take_recorded_formats(stream, tracing);
	take_build_ids(stream, load_feature(reader, DATA_BUILD_IDS));
	if (byte_reader__number(&release, u32))
		stream->symbolizer.release = byte_reader__string(&release);
}

static void data_reader__release(void *reader)
{
	close_descriptor(&((struct data_reader *)reader)->fd);
}

struct error *data_reader__open(struct context *context, const char *path,
				struct data_reader **result)
{
	struct data_reader *reader = arena__new(context->arena, struct data_reader);
	struct stat status;

	*reader = (struct data_reader){ .path = path };
	*result = reader;
	/* Opening a named pipe would take it from whoever can read it. */
	if (!stat(path, &status) && !S_ISREG(status.st_mode))
		return beyond_us(reader, "is not a regular file");
	reader->fd = open(path, O_RDONLY | O_CLOEXEC);
	if (reader->fd < 0 && errno == ENOENT)
		return error__append(error__errno(ENOENT, "failed to open %s", path),
				     "  (try 'perf record' first)");
	if (reader->fd < 0)
		return error__errno(errno, "failed to open %s", path);
	arena__on_release(context->arena, data_reader__release, reader);
	reader->file_size = fstat(reader->fd, &status) ? 0 : status.st_size;
	TRY(read_header(reader));
	TRY(stream__new(context, &reader->stream));
	TRY(read_sources(reader));
	read_features(reader);
	return NULL;
}

/* The system's perf writes the formats last. By the first hit we know which kernel it recorded. */
static void make_up_for_formats(struct data_reader *reader)
{
	reader->lacks_formats = false;
	if (take_running_formats(reader->stream, reader->probes_are_unchanged))
		context__warn(
			reader->stream->context,
			"%s has lost the formats of its events, so those of the running kernel were used.",
			reader->path);
}

static struct error *take_in_turn(void *state, const void *record)
{
	struct data_reader *reader = state;
	struct record_sink sink = stream__sink(reader->stream);

	if (record__header(record).type == PERF_RECORD_SAMPLE && reader->lacks_formats)
		make_up_for_formats(reader);
	return sink.take(sink.state, record);
}

/* Sets *@used to the size of the whole records at the start of @bytes. */
static struct error *take_records(struct record_sink sink, const u8 *bytes, size_t size,
				  size_t *used)
{
	for (*used = 0; size - *used >= sizeof(struct perf_event_header);) {
		struct perf_event_header header = record__header(bytes + *used);

		if (header.size < sizeof(header) || header.size > size - *used)
			break;
		TRY(sink.take(sink.state, bytes + *used));
		*used += header.size;
	}
	return NULL;
}

static struct error *read_records(struct data_reader *reader, struct record_sink sink)
{
	const struct data_section *records = &reader->header.records;
	u64 at = records->offset, end = reader->is_cut_off ? reader->file_size : at + records->size;
	u8 *buffer __free = xcalloc(READ_SIZE, 1);
	size_t used = 1;

	for (; at < end && used; at += used) {
		ssize_t size = pread(reader->fd, buffer,
				     end - at < READ_SIZE ? end - at : READ_SIZE, (off_t)at);

		if (size < 0)
			return error__errno(errno, "Failed to read %s", reader->path);
		TRY(take_records(sink, buffer, size, &used));
	}
	if (reader->is_cut_off)
		context__warn(
			reader->stream->context,
			"%s is cut off, or its recording has not ended. The whole events in it were read.",
			reader->path);
	else if (at < end)
		context__warn(reader->stream->context,
			      "%s is damaged at byte %llu. The events before it were read.",
			      reader->path, at);
	return NULL;
}

static struct error *take_user_frames(void *chains, const void *record)
{
	deferred_chains__add(chains, record);
	return NULL;
}

/* They come when a system call returns, which may be any time after its samples. */
static struct error *read_deferred_chains(struct data_reader *reader)
{
	vec_for_each(source, &reader->stream->sources) {
		if (defers_chains(&(*source)->attr))
			return read_records(reader,
					    (struct record_sink){ take_user_frames,
								  &reader->stream->deferred });
	}
	return NULL;
}

static void note_gaps(const struct stream *stream)
{
	vec_for_each(source, &stream->sources) {
		if ((*source)->attr.type == PERF_TYPE_TRACEPOINT && !(*source)->format)
			context__warn(
				stream->context,
				"The file does not describe all its events. Such events are shown by their ID, with their bytes. If they are probes that are still there unchanged, -f takes the running kernel's.");
	}
	if (stream->lost)
		context__warn(stream->context, "%llu events were lost during the recording.",
			      stream->lost);
	vec_for_each(loss, &stream->losses)
		context__warn(stream->context, "%s", loss->message);
	if (stream->damaged)
		context__warn(stream->context, "%llu damaged events were left out.",
			      stream->damaged);
	if (stream->deferred.missing)
		context__warn(stream->context,
			      "%llu call chains lack their user frames, which were not recorded.",
			      stream->deferred.missing);
	if (stream->order.late_count)
		context__warn(stream->context, "%llu events were recorded out of order.",
			      stream->order.late_count);
}

struct error *data_reader__run(struct data_reader *reader, struct stream_handlers handlers)
{
	reader->stream->handlers = handlers;
	TRY(read_deferred_chains(reader));
	TRY(read_records(reader, (struct record_sink){ take_in_turn, reader }));
	TRY(order__flush(&reader->stream->order));
	note_gaps(reader->stream);
	return NULL;
}
