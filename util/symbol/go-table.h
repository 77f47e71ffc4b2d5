/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_SYMBOL_GO_TABLE_H
#define PERF_SYMBOL_GO_TABLE_H

/* Go's "pclntab", which go.c describes. Private to it and go-inlined.c. */

#include "util/base/bytes.h"
#include "util/symbol/symbol.h"

#define MAGIC_GO_1_18 0xfffffff0
#define MAGIC_GO_1_20 0xfffffff1
#define MAGIC_SIZE 8
#define PAIR_SIZE 8

enum go_field {
	FIELD_FUNCTION_COUNT = 0,
	FIELD_TEXT = 2,
	FIELD_NAMES = 3,
	FIELD_VALUES = 6,
	FIELD_FUNCTIONS = 7,
	FIELD_COUNT
};

/* Pointer-sized words of runtime.moduledata. */
enum module_field {
	MODULE_TABLE = 0,
	MODULE_PAIR_COUNT = 17,
	MODULE_LAST_PC = 21,
	MODULE_TEXT = 22,
	MODULE_FUNCTION_DATA = 38 /* in Go 1.18; later ones have more fields before it */
};

struct go_table {
	const struct layout *layout;
	const struct elf_file *file;
	struct site site;
	const u8 *bytes;
	size_t size;
	u64 fields[FIELD_COUNT];
};

static inline u64 word_at(const struct go_table *table, u64 offset)
{
	return offset <= table->size - 4 ?
		       load_number(table->bytes + offset, 4, table->file->is_big_endian) :
		       0;
}

/* False unless the table's file is a stripped program of Go 1.18 or later. */
bool go_table__open(struct go_table *table, u64 *text);

/* The offset of the record of function number @index. */
static inline u64 go_table__record(const struct go_table *table, u64 index)
{
	u64 pairs = table->fields[FIELD_FUNCTIONS];

	return pairs + word_at(table, pairs + index * PAIR_SIZE + 4);
}

/* NULL if no name is at @offset among the names. */
const char *go_table__name(const struct go_table *table, u64 offset);

bool go_table__function(const struct go_table *table, u64 text, u64 index, struct symbol *symbol);

/* The pointer number @index from @address on; 0 if it cannot be read. */
u64 go_table__pointer(const struct go_table *table, u64 address, size_t index);

#endif
