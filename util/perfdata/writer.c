// SPDX-License-Identifier: GPL-2.0
#include "util/perfdata/writer.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/base/file.h"

#define WRITE_SIZE (256U << 10)

static struct error *write_failure(const struct data_writer *writer, int code)
{
	struct error *error = error__errno(code, "Failed to write %s", writer->path);

	if (code == ENOSPC || code == EDQUOT)
		error__append(error,
			      "\nThe disk is full. Free some space, or record elsewhere with -o.");
	return error;
}

static struct error *write_whole(struct data_writer *writer, const void *bytes, size_t size,
				 u64 offset)
{
	return file__write_at(writer->fd, bytes, size, offset) == size ?
		       NULL :
		       write_failure(writer, errno);
}

static void data_writer__release(void *object)
{
	struct data_writer *writer = object;

	if (writer->draft)
		unlink(writer->draft);
	close_descriptor(&writer->fd);
	data_head__release(&writer->head);
	strbuf__release(&writer->pending);
}

static struct error *open_file(struct data_writer *writer)
{
	char *draft = arena__printf(writer->arena, "%s.XXXXXX", writer->path);
	struct stat status;

	/* /dev/null is written to, never renamed. */
	if (!stat(writer->path, &status) && !S_ISREG(status.st_mode)) {
		writer->fd = open(writer->path, O_WRONLY | O_NONBLOCK | O_CLOEXEC);
	} else {
		writer->fd = mkostemp(draft, O_CLOEXEC);
		writer->draft = writer->fd < 0 ? NULL : draft;
	}
	return writer->fd < 0 ? error__errno(errno, "Failed to create %s", writer->path) : NULL;
}

struct error *data_writer__create(const struct capture *capture, const char *path,
				  const struct strings *command_line, struct data_writer **result)
{
	struct arena *arena = capture->context->arena;
	struct data_writer *writer = arena__new(arena, struct data_writer);

	*writer = (struct data_writer){ arena, path, .fd = -1 };
	*result = writer;
	arena__on_release(arena, data_writer__release, writer);
	TRY(open_file(writer));
	data_head__build(&writer->head, capture, command_line);
	writer->end = writer->head.bytes.length;
	return write_whole(writer, writer->head.bytes.text, writer->head.bytes.length, 0);
}

struct error *data_writer__publish(struct data_writer *writer)
{
	const char *old = arena__printf(writer->arena, "%s.old", writer->path);
	struct stat status;

	if (!writer->draft)
		return NULL;
	if (!stat(writer->path, &status) && status.st_size && rename(writer->path, old))
		return error__errno(errno, "Failed to rename %s to %s", writer->path, old);
	if (rename(writer->draft, writer->path))
		return error__errno(errno, "Failed to create %s", writer->path);
	writer->draft = NULL;
	return NULL;
}

/* Counts the pending records that end within @size bytes as written, and drops the rest. */
static void keep_records(struct data_writer *writer, size_t size)
{
	size_t kept = 0;

	while (kept < size) {
		struct perf_event_header header = record__header(writer->pending.text + kept);

		if (kept + header.size > size)
			break;
		kept += header.size;
		writer->samples += header.type == PERF_RECORD_SAMPLE;
	}
	writer->end += kept;
	strbuf__truncate(&writer->pending, 0);
}

/* Zeros follow the records each time, to hold the place of the table should the disk fill up. */
static struct error *flush(struct data_writer *writer)
{
	const struct strbuf *table = &writer->head.table;
	size_t size = writer->pending.length + table->length, written;
	int code;

	for (size_t i = 0; i < table->length; i++)
		strbuf__add_char(&writer->pending, 0);
	written = file__write_at(writer->fd, writer->pending.text, size, writer->end);
	code = errno;
	keep_records(writer, written > table->length ? written - table->length : 0);
	writer->has_failed = written < size;
	return writer->has_failed ? write_failure(writer, code) : NULL;
}

static struct error *take_record(void *state, const void *record)
{
	struct data_writer *writer = state;

	if (writer->has_failed)
		return NULL;
	strbuf__add_bytes(&writer->pending, record, record__header(record).size);
	writer->round_has_records = true;
	return writer->pending.length < WRITE_SIZE ? NULL : flush(writer);
}

struct record_sink data_writer__sink(struct data_writer *writer)
{
	return (struct record_sink){ take_record, writer };
}

struct error *data_writer__end_round(struct data_writer *writer)
{
	const struct perf_event_header mark = { RECORD_FINISHED_ROUND, 0, sizeof(mark) };

	if (!writer->round_has_records || writer->has_failed)
		return NULL;
	writer->round_has_records = false;
	strbuf__add_bytes(&writer->pending, &mark, sizeof(mark));
	return flush(writer);
}

static struct error *write_ending(struct data_writer *writer)
{
	struct data_head *head = &writer->head;

	head->header.records.size = writer->end - head->header.records.offset;
	TRY(write_whole(writer, head->table.text, head->table.length, writer->end));
	if (ftruncate(writer->fd, (off_t)(writer->end + head->table.length)) && errno != EINVAL)
		return write_failure(writer, errno);
	return write_whole(writer, &head->header, sizeof(head->header), 0);
}

struct error *data_writer__finish(struct data_writer *writer)
{
	struct error *error = data_writer__end_round(writer);
	int fd = writer->fd;

	error = error__combine(error, write_ending(writer));
	writer->fd = -1;
	/* A network file system may report a failed write only now. */
	return error__combine(error, close(fd) ? write_failure(writer, errno) : NULL);
}
