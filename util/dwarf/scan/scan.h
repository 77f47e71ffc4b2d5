/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DWARF_SCAN_SCAN_H
#define PERF_DWARF_SCAN_SCAN_H

#include <gelf.h>

#include "util/base/name-pattern.h"
#include "util/base/vec.h"

/*
 * Reads from DWARF 2 to 5 just what says where to look: the names of functions, the line
 * tables and the addresses of units. libdw takes five times as long for that and cannot use
 * threads.
 *
 * A scan is false if it meets anything that it does not understand, damage included. The unit is
 * then libdw's to read.
 */

struct scan_section {
	u8 *bytes;
	size_t size;
};

/* Read-only once set up, so threads can share it. */
struct scan_file {
	struct scan_section info, abbrev, str, line_str, str_offsets, addr, ranges, rnglists, line;
	bool is_big_endian;
	const struct scan_file *supplement; /* dwz's shared file, or NULL */

	/* Where each unit starts in .debug_info. Needed to follow references between units. */
	const u64 *unit_offsets;
	size_t unit_count;
};

/* The sections must be unpacked already. */
void scan_file__init(struct scan_file *file, Elf *elf);

/* Sets the units' offsets. False if the chain of units breaks before the section ends. */
bool scan_file__list_units(struct scan_file *file, struct arena *arena);

/* The number of the unit that holds @offset, if any does. */
size_t scan_file__unit_holding(const struct scan_file *file, u64 offset);

static inline u64 scan_file__unit_end(const struct scan_file *file, size_t number)
{
	return number + 1 < file->unit_count ? file->unit_offsets[number + 1] : file->info.size;
}

/* One thread's working memory. */
struct scanner;

struct scanner *scanner__new(struct arena *arena, const struct scan_file *file);

struct scanned_function {
	const char *name;
	u64 offset; /* in .debug_info */
	bool is_inlined;
};

struct scanned_range {
	u64 start;
	u64 end;
};

struct scanned_path {
	const char *folder; /* NULL if there is none to put before the name */
	const char *name;
};

#define LINE_BITS 28
#define COLUMN_BITS 16
#define FILE_BITS 17

struct scanned_row {
	u64 address;
	u64 line : LINE_BITS;
	u64 column : COLUMN_BITS;
	u64 file : FILE_BITS;
	u64 is_statement : 1;
	u64 ends_prologue : 1;
	u64 is_end : 1;
};

/* Numbers of lines. It also holds some that were never added. */
struct line_set {
	u64 bits[8];
};

static inline void line_set__add(struct line_set *set, u64 line)
{
	set->bits[line / 64 % ARRAY_SIZE(set->bits)] |= 1ULL << line % 64;
}

static inline bool line_set__has(const struct line_set *set, u64 line)
{
	return set->bits[line / 64 % ARRAY_SIZE(set->bits)] >> line % 64 & 1;
}

DEFINE_VEC(scanned_rows, struct scanned_row);
DEFINE_VEC(scanned_functions, struct scanned_function);
DEFINE_VEC(scanned_ranges, struct scanned_range);
DEFINE_VEC(scanned_paths, struct scanned_path);

/* Each takes the offset of a unit. The results belong to the scanner, until its next scan. */

/* The subprograms and inlined copies that have code, in order. A nameless one has a NULL name. */
bool scanner__functions(struct scanner *scanner, u64 unit, struct scanned_functions *found);
bool scanner__ranges(struct scanner *scanner, u64 unit, struct scanned_ranges *found);
bool scanner__paths(struct scanner *scanner, u64 unit, struct scanned_paths *found);

/* The number by which rows and DIEs call the first of the paths that were just found. */
unsigned int scanner__first_file_number(const struct scanner *scanner);

/*
 * The rows of its line table, in @arena and in libdw's order: by address, and ends first. With
 * @only, just the statements of those lines.
 */
bool scanner__rows(struct scanner *scanner, u64 unit, const struct line_set *only,
		   struct arena *arena, struct scanned_rows *found);

/* Whether it is a whole compile unit whose DIEs refer to no other unit. Gives its first DIE. */
bool scanner__stands_alone(struct scanner *scanner, u64 unit, u64 *root);

/* The bytes by which a unit would refer to a name. */
struct sieve;

/* NULL if the name, the file or this processor does not allow a quick search. */
const struct sieve *sieve__new(struct arena *arena, const struct scan_file *file,
			       struct name_pattern name);
bool sieve__finds(const struct sieve *sieve, const void *bytes, size_t size);

/* False only if no DIE of the unit has the name, be it its own or that of its origin. */
bool scanner__may_have_name(struct scanner *scanner, u64 unit, const struct sieve *sieve);

/* False only if no file called @basename is the unit's own, or declares any of its DIEs. */
bool scanner__may_be_about(struct scanner *scanner, u64 unit, const char *basename);

#endif
