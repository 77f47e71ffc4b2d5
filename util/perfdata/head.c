// SPDX-License-Identifier: GPL-2.0
#include "util/perfdata/head.h"

#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "version.h"

/* A perf refuses attributes that are larger than its own. This is their size in Linux 4.1. */
#define ATTR_SIZE PERF_ATTR_SIZE_VER5

static void add_u32(struct strbuf *bytes, u32 value)
{
	strbuf__add_bytes(bytes, &value, sizeof(value));
}

static void add_u64(struct strbuf *bytes, u64 value)
{
	strbuf__add_bytes(bytes, &value, sizeof(value));
}

static void add_name(struct strbuf *bytes, const char *name)
{
	strbuf__add_bytes(bytes, name, strlen(name) + 1);
}

static void add_file(struct strbuf *bytes, const char *text)
{
	add_u64(bytes, strlen(text));
	strbuf__add(bytes, text);
}

static void add_padded_string(struct strbuf *bytes, const char *text)
{
	static const char zeros[8];
	size_t length = strlen(text), padding = 8 - length % 8;

	add_u32(bytes, length + padding);
	strbuf__add(bytes, text);
	strbuf__add_bytes(bytes, zeros, padding);
}

static void add_attr(struct strbuf *bytes, const struct capture *capture, size_t event)
{
	struct perf_event_attr attr = *rings__attr(capture->rings, event);

	attr.size = ATTR_SIZE;
	attr.read_format = PERF_FORMAT_ID;
	attr.comm = attr.comm_exec = attr.task = attr.mmap = attr.mmap2 = !event;
	strbuf__add_bytes(bytes, &attr, ATTR_SIZE);
}

static void add_ids(struct strbuf *bytes, const struct event_ids *ids)
{
	vec_for_each(id, ids)
		add_u64(bytes, *id);
}

static void add_attrs(struct data_head *head, const struct capture *capture)
{
	u64 ids_offset = head->bytes.length;

	for (size_t i = 0; i < capture->events.count; i++)
		add_ids(&head->bytes, rings__ids(capture->rings, i));
	head->header.attr_size = ATTR_SIZE + sizeof(struct data_section);
	head->header.attrs =
		(struct data_section){ head->bytes.length,
				       head->header.attr_size * capture->events.count };
	for (size_t i = 0; i < capture->events.count; i++) {
		u64 size = rings__ids(capture->rings, i)->count * sizeof(u64);

		add_attr(&head->bytes, capture, i);
		add_u64(&head->bytes, ids_offset);
		add_u64(&head->bytes, size);
		ids_offset += size;
	}
}

/* Version 0.6 of what trace-cmd keeps at the start of its files. */
static void add_tracing_data(struct strbuf *bytes, const struct capture *capture)
{
	const char *strings = "";

	strbuf__add(bytes, TRACING_MAGIC);
	add_name(bytes, "0.6");
	strbuf__add_char(bytes, __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
	strbuf__add_char(bytes, sizeof(long));
	add_u32(bytes, sysconf(_SC_PAGE_SIZE));
	add_name(bytes, "header_page");
	add_file(bytes, read_tracefs_text(capture->context, "events/header_page"));
	add_name(bytes, "header_event");
	add_file(bytes, read_tracefs_text(capture->context, "events/header_event"));
	add_u32(bytes, 0);		       /* events of the tracer itself */
	add_u32(bytes, capture->events.count); /* groups: each event has one to itself */
	vec_for_each(event, &capture->events) {
		add_name(bytes, event->group);
		add_u32(bytes, 1);
		add_file(bytes, event->format);
		if (!*strings && !strstr(event->format, " __probe_"))
			strings = read_tracefs_text(capture->context, "printk_formats");
	}
	add_u32(bytes, 0); /* kallsyms */
	add_u32(bytes, strlen(strings));
	strbuf__add(bytes, strings);
	add_file(bytes, ""); /* names of tasks */
}

static void add_event_names(struct strbuf *bytes, const struct capture *capture)
{
	add_u32(bytes, capture->events.count);
	add_u32(bytes, ATTR_SIZE);
	for (size_t i = 0; i < capture->events.count; i++) {
		const struct trace_event *event = &capture->events.items[i];

		add_attr(bytes, capture, i);
		add_u32(bytes, rings__ids(capture->rings, i)->count);
		add_padded_string(bytes, arena__printf(capture->context->arena, "%s:%s",
						       event->group, event->name));
		add_ids(bytes, rings__ids(capture->rings, i));
	}
}

/* Enters what was added since *@start in the table. Features must come in order. */
static void end_feature(struct data_head *head, enum data_feature feature, size_t *start)
{
	head->header.features[0] |= 1ULL << feature;
	add_u64(&head->table, *start);
	add_u64(&head->table, head->bytes.length - *start);
	*start = head->bytes.length;
}

static void add_features(struct data_head *head, const struct capture *capture,
			 const struct strings *command_line)
{
	struct strbuf *bytes = &head->bytes;
	size_t start = bytes->length;
	struct utsname system = {};

	uname(&system);
	add_tracing_data(bytes, capture);
	end_feature(head, DATA_TRACING, &start);
	add_padded_string(bytes, system.nodename);
	end_feature(head, DATA_HOST_NAME, &start);
	add_padded_string(bytes, system.release);
	end_feature(head, DATA_RELEASE, &start);
	add_padded_string(bytes, PERF_VERSION);
	end_feature(head, DATA_VERSION, &start);
	add_padded_string(bytes, system.machine);
	end_feature(head, DATA_MACHINE, &start);
	add_u32(bytes, sysconf(_SC_NPROCESSORS_CONF));
	add_u32(bytes, sysconf(_SC_NPROCESSORS_ONLN));
	end_feature(head, DATA_CPU_COUNT, &start);
	add_u32(bytes, command_line->count);
	vec_for_each(word, command_line)
		add_padded_string(bytes, *word);
	end_feature(head, DATA_COMMAND_LINE, &start);
	add_event_names(bytes, capture);
	end_feature(head, DATA_EVENT_NAMES, &start);
}

void data_head__build(struct data_head *head, const struct capture *capture,
		      const struct strings *command_line)
{
	*head = (struct data_head){ { DATA_MAGIC, sizeof(head->header) } };
	strbuf__add_bytes(&head->bytes, &head->header, sizeof(head->header));
	add_attrs(head, capture);
	add_features(head, capture, command_line);
	while (head->bytes.length % 8)
		strbuf__add_char(&head->bytes, 0);
	head->header.records.offset = head->bytes.length;
	memcpy(head->bytes.text, &head->header, sizeof(head->header));
}

void data_head__release(struct data_head *head)
{
	strbuf__release(&head->bytes);
	strbuf__release(&head->table);
}
