/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_SYMBOL_TABLE_H
#define PERF_SYMBOL_TABLE_H

#include "util/index/index.h"
#include "util/index/numbers.h"
#include "util/symbol/symbol.h"

/*
 * How the symbols of an image are ordered and found. Symbols stay in their sources and are read on
 * use; the table holds only their numbers, so that an index can keep it. For symbol.c and the
 * sources.
 */

/* Entries, of which some are symbols. */
struct symbol_source {
	size_t count;
	bool (*read)(const struct symbol_source *source, size_t entry, struct symbol *symbol);

	/* Of an entry of any kind; never NULL. */
	const char *(*name)(const struct symbol_source *source, size_t entry);

	/* Optional: whether it names the source file of the local symbols that follow. */
	bool (*names_file)(const struct symbol_source *source, size_t entry);

	/* Set if the order may be saved, with a file or an identity as in struct index_source. */
	const struct context *context;
	const struct elf_file *file;
	const char *identity;
};

void symbols__add_source(struct symbols *symbols, const struct symbol_source *source);

/* Rows are in order of address, then of rank. */
struct symbol_table {
	VEC(const struct symbol_source *) sources;
	struct index *index;
	size_t entry_count; /* of all sources; there are no more rows than that */
};

#define NO_ROW UINT32_MAX

/* A large table is sorted on another thread, which the first use waits for. */
void symbol_table__open(struct symbol_table *table, struct arena *arena);

/* Opens something else that depends on the entries alone, and is saved if the table is. */
struct index *symbol_table__open_index(const struct symbol_table *table, struct arena *arena,
				       struct index_source source);

u32 symbol_table__count(const struct symbol_table *table);

/* Always gives a symbol with a name and a section, whatever the index says. */
void symbol_table__read(const struct symbol_table *table, u32 row, struct symbol *symbol);
struct site symbol_table__site(const struct symbol_table *table, u32 row);

/* Walks the rows that may have @name, or be a piece of it. @row is NO_ROW at first and last. */
u32 symbol_table__next_candidate(const struct symbol_table *table, const char *name, u32 row);

/* The rows that symbol_name__matches(), in order. */
void symbol_table__match(const struct symbol_table *table, const char *glob, struct arena *arena,
			 struct numbers *rows);

#endif
