// SPDX-License-Identifier: GPL-2.0
/*
 * A uprobe is bound to an inode, but the kernel lists only the path that it was given. So each
 * add writes down what that path led to. After a line with the format's version, a record is:
 *
 *	DEVICE:INODE SIZE:MODIFIED GROUP/EVENT PATH:OFFSET
 */
#include "util/tracefs/binding.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/base/file.h"
#include "util/base/string.h"
#include "util/kernel/tracefs.h"
#include "util/tracefs/link.h"

#define RECORDS_FILE "uprobe-files"
#define RECORDS_HEADER "perf-probe uprobe files 1\n"

/* The first two fields of a record. */
static const char *describe_status(struct arena *arena, const struct stat *status)
{
	return arena__printf(arena, "%llu:%llu %lld:%lld.%09ld", (u64)status->st_dev,
			     (u64)status->st_ino, (s64)status->st_size, (s64)status->st_mtim.tv_sec,
			     status->st_mtim.tv_nsec);
}

/* NULL if there is no such file. */
static const char *describe_file(struct arena *arena, const char *path)
{
	struct stat status;

	return stat(path, &status) ? NULL : describe_status(arena, &status);
}

bool has_changed_since_opened(const struct elf_file *file)
{
	ARENA(scratch);
	const char *now = describe_file(&scratch, file->path);

	return now && !streq(now, describe_status(&scratch, &file->status));
}

/* Fills @records with the first two fields, by the rest of the line. */
static void read_folder(struct arena *arena, const char *folder, struct strmap *records)
{
	const char *path = arena__printf(arena, "%s/" RECORDS_FILE, folder);
	struct strings lines = {};
	char *text;

	if (!file__exists(path) || error__ignore(file__read(arena, path, &text, NULL)) ||
	    !starts_with(text, RECORDS_HEADER))
		return;
	strings__split(arena, text + strlen(RECORDS_HEADER), "\n", &lines);
	vec_for_each(line, &lines) {
		const char *second = strchr(*line, ' ');
		const char *key = second ? strchr(second + 1, ' ') : NULL;

		if (key)
			strmap__set(arena, records, key + 1,
				    arena__strndup(arena, *line, key - *line));
	}
}

static void read_records(struct context *context, struct strmap *records)
{
	const char *folder;

	if (!error__ignore(tracefs__state_folder(context, false, &folder)))
		read_folder(context->arena, folder, records);
	if (!error__ignore(tracefs__spare_folder(context, false, &folder)))
		read_folder(context->arena, folder, records);
}

static bool write_folder(struct arena *arena, const char *folder, const char *text)
{
	const char *path = arena__printf(arena, "%s/" RECORDS_FILE, folder);
	const char *draft = arena__printf(arena, "%s.new", path);
	bool is_written;
	FILE *file;

	if (!*text)
		return !unlink(path) || errno == ENOENT;
	file = fopen(draft, "we");
	is_written = file && fprintf(file, RECORDS_HEADER "%s", text) > 0;
	if (file && !fclose(file) && is_written && !rename(draft, path))
		return true;
	unlink(draft);
	return false;
}

/* The spare folder's records override the others, so they go once they are not needed. */
static void write_records(struct context *context, const char *text)
{
	struct arena *arena = context->arena;
	const char *folder;
	bool is_written = !error__ignore(tracefs__state_folder(context, false, &folder)) &&
			  write_folder(arena, folder, text);
	bool has_spare =
		!error__ignore(tracefs__spare_folder(context, !is_written && *text, &folder));

	if (has_spare && is_written)
		write_folder(arena, folder, "");
	else if (!is_written && !(has_spare && write_folder(arena, folder, text)) && *text)
		context__warn(
			context,
			"Failed to note the probed files, so --list will not notice replaced ones.");
}

void record_uprobe_files(struct probe_files *files, const struct definitions *added)
{
	struct context *context = files->context;
	struct arena *arena = context->arena;
	struct listed_probes listed = {};
	struct strmap records = {};
	STRBUF(text);

	read_records(context, &records);
	vec_for_each(definition, added) {
		if (definition->kind == UPROBE)
			strmap__set(arena, &records, definition__site_key(arena, definition),
				    describe_file(arena, definition->path));
	}
	if (!records.count || error__ignore(probe_files__read(files, &listed)))
		return;
	vec_for_each(probe, &listed) {
		const char *key =
			probe->is_understood ? definition__site_key(arena, &probe->definition) : "";

		if (strmap__get(&records, key))
			strbuf__addf(&text, "%s %s\n", (const char *)strmap__get(&records, key),
				     key);
	}
	write_records(context, strbuf__str(&text));
}

static const char *find_record(struct context *context, struct strmap *records,
			       const struct definition *uprobe)
{
	if (!records->count)
		read_records(context, records);
	return strmap__get(records, definition__site_key(context->arena, uprobe));
}

bool has_recorded_file(struct context *context, struct strmap *records,
		       const struct definition *uprobe)
{
	return find_record(context, records, uprobe);
}

const char *explain_staleness(struct context *context, struct strmap *records,
			      const struct definition *uprobe)
{
	const char *then = find_record(context, records, uprobe),
		   *now = describe_file(context->arena, uprobe->path);

	if (!then || streq_or_null(then, now))
		return NULL;
	/* A path under /proc/PID vanishes with the process, though the file may be unchanged. */
	if (!now && starts_with(path_from_tracefs(context, uprobe->path), context->procfs))
		return NULL;
	if (!now)
		return "has been moved or removed";
	return strncmp(then, now, strcspn(then, " ") + 1) != 0 ? "has been replaced" :
								 "has been overwritten";
}
