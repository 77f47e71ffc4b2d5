// SPDX-License-Identifier: GPL-2.0
#include "util/dwarf/unit-lines.h"

#include "util/dwarf/units.h"
#include "util/index/answer.h"

struct line_file {
	struct scanned_path path;
	const char *joined; /* on first use */
};

struct unit_lines {
	struct line_tables *tables;
	u64 offset;
	bool has_tried_rows, has_rows, has_tried_files;
	struct scanned_rows rows;

	/* Where only the statements of a few lines are asked for, the rest is never stored. */
	struct line_set expected;
	bool expects_all, has_statements;
	struct scanned_rows statements;

	struct line_file *files;
	size_t first_file, file_count;
};

struct line_tables {
	struct arena *arena;
	const struct scan_file *file;
	struct scanner *scanner;
	struct unit_lines **by_unit;
};

struct line_tables *line_tables__open(struct arena *arena, const struct scan_file *file)
{
	struct line_tables *tables = arena__new(arena, struct line_tables);

	*tables = (struct line_tables){ arena, file, scanner__new(arena, file),
					arena__alloc(arena, file->unit_count, sizeof(void *)) };
	return tables;
}

static struct unit_lines *line_tables__unit(struct line_tables *tables, struct arena *arena,
					    size_t number)
{
	struct unit_lines **lines = &tables->by_unit[number];

	if (!*lines) {
		*lines = arena__new(arena, struct unit_lines);
		**lines = (struct unit_lines){ tables, tables->file->unit_offsets[number] };
	}
	return *lines;
}

static void read_rows(struct unit_lines *lines, struct scanner *scanner, struct arena *arena)
{
	if (!lines->has_tried_rows)
		lines->has_rows = scanner__rows(scanner, lines->offset, NULL, arena, &lines->rows);
	lines->has_tried_rows = true;
}

void unit_lines__expect(struct unit_lines *lines, u64 line)
{
	lines->has_statements &= line_set__has(&lines->expected, line);
	lines->expects_all |= !line;
	line_set__add(&lines->expected, line);
}

static void read_expected(void *tables, struct scanner *scanner, struct arena *arena,
			  size_t worker __maybe_unused, u32 number)
{
	struct unit_lines *lines = line_tables__unit(tables, arena, number);

	if (lines->expects_all)
		read_rows(lines, scanner, arena);
	else if (!lines->has_statements)
		lines->has_statements = scanner__rows(scanner, lines->offset, &lines->expected,
						      arena, &lines->statements);
}

/* The key of the saved answer. Units that need all their rows are left out of both. */
static void line_tables__list_expected(const struct line_tables *tables,
				       const struct numbers *units, struct strbuf *list)
{
	vec_for_each(number, units) {
		const struct unit_lines *lines = tables->by_unit[*number];

		if (lines->expects_all)
			continue;
		strbuf__add_bytes(list, number, sizeof(*number));
		strbuf__add_bytes(list, &lines->expected, sizeof(lines->expected));
	}
}

/* For each unit a count, and that many rows. */
static bool line_tables__save(const struct line_tables *tables, const struct numbers *units,
			      struct strbuf *saved)
{
	vec_for_each(number, units) {
		const struct unit_lines *lines = tables->by_unit[*number];
		u64 count = lines->statements.count;

		if (lines->expects_all)
			continue;
		if (!lines->has_statements)
			return false;
		strbuf__add_bytes(saved, &count, sizeof(count));
		strbuf__add_bytes(saved, lines->statements.items,
				  count * sizeof(struct scanned_row));
	}
	return true;
}

static void line_tables__restore(struct line_tables *tables, const struct numbers *units,
				 const u64 *saved, size_t size)
{
	const u64 *end = saved + size / sizeof(*saved);
	size_t row_words = sizeof(struct scanned_row) / sizeof(*saved);

	vec_for_each(number, units) {
		struct unit_lines *lines = tables->by_unit[*number];

		if (lines->expects_all)
			continue;
		if (saved == end || *saved > (end - saved - 1) / row_words)
			return;
		lines->statements =
			(struct scanned_rows){ (struct scanned_row *)(saved + 1), *saved };
		lines->has_statements = true;
		saved += 1 + *saved * row_words;
	}
}

void units__read_lines(struct units *units, const struct numbers *numbers)
{
	struct debuginfo *debuginfo = units->debuginfo;
	/* A module's addresses depend on where the image's sections are put. */
	struct index_question question = { "lines", { debuginfo->file, debuginfo->image } };
	const void *saved = NULL;
	STRBUF(expected);
	STRBUF(statements);
	size_t size;

	if (!numbers->count)
		return;
	if (numbers->count >= MANY_UNITS)
		line_tables__list_expected(units->lines, numbers, &expected);
	question.key = expected.text;
	question.key_size = expected.length;
	if (expected.length)
		saved = answer__recall(debuginfo->arena, debuginfo->context, &question, &size);
	if (saved)
		line_tables__restore(units->lines, numbers, saved, size);
	units__scan(
		units, debuginfo->arena,
		(struct unit_scan){ read_expected, units->lines, numbers, "Reading the lines of" });
	if (expected.length && !saved && line_tables__save(units->lines, numbers, &statements))
		answer__keep(debuginfo->context, &question, statements.text, statements.length);
}

struct unit_lines *unit_lines__of(const Dwarf_Die *die)
{
	u32 number;
	const struct units *units = units__holding(die, &number);

	return units ? line_tables__unit(units->lines, units->lines->arena, number) : NULL;
}

static void read_files(struct unit_lines *lines)
{
	struct line_tables *tables = lines->tables;
	struct scanned_paths paths;

	lines->has_tried_files = true;
	if (!scanner__paths(tables->scanner, lines->offset, &paths))
		return;
	lines->first_file = scanner__first_file_number(tables->scanner);
	lines->file_count = paths.count;
	lines->files = arena__alloc(tables->arena, paths.count, sizeof(*lines->files));
	for (size_t i = 0; i < paths.count; i++)
		lines->files[i].path = paths.items[i];
}

const struct scanned_rows *unit_lines__rows(struct unit_lines *lines)
{
	read_rows(lines, lines->tables->scanner, lines->tables->arena);
	return lines->has_rows ? &lines->rows : NULL;
}

const struct scanned_rows *unit_lines__statements(struct unit_lines *lines, u64 line)
{
	return lines->has_statements && line_set__has(&lines->expected, line) ? &lines->statements :
										NULL;
}

const char *unit_lines__file(struct unit_lines *lines, u64 number)
{
	struct line_file *file;

	if (!lines->has_tried_files)
		read_files(lines);
	if (number - lines->first_file >= lines->file_count)
		return NULL;
	file = &lines->files[number - lines->first_file];
	if (!file->joined && file->path.folder)
		file->joined = arena__printf(lines->tables->arena, "%s/%s", file->path.folder,
					     file->path.name);
	return file->joined ?: file->path.name;
}
