// SPDX-License-Identifier: GPL-2.0
/*
 * Go's tracebacks show inlined calls, so even a stripped program lists them. A function's record
 * ends in two arrays of offsets. One leads to a table that gives each instruction the number of the
 * innermost inlined call, and the other to the "tree": the array of those calls.
 */
#include "util/base/string.h"
#include "util/symbol/go-table.h"
#include "util/symbol/go.h"

#define RECORD_TABLE_COUNT 28
#define TABLE_OF_CALLS 2
#define DATA_OF_CALLS 3
#define NO_DATA 0xffffffff
#define HEADER_QUANTUM 6 /* the byte that has the unit of distances in code */
#define MAX_NEW_MODULE_FIELDS 8
#define NO_CODE UINT64_MAX

/* Sizes and offsets, in bytes. */
struct tree_format {
	unsigned int record_size, call_size, name, mark;
};

static const struct tree_format go_1_18 = { 40, 20, 12, 16 }, go_1_20 = { 44, 16, 4, 8 };

/* The code from @start up to the next run belongs to @call, or with -1 to the function itself. */
struct run {
	u64 start;
	s32 call;
};

DEFINE_VEC(runs, struct run);

struct tree_reader {
	struct arena *arena;
	struct go_table table;
	const struct tree_format *format;
	u64 text;
	u64 data;   /* the address from which the trees are counted */
	u64 budget; /* of steps; the tables of a damaged file could lead over the same bytes */
	const struct strmap *wanted;
	struct go_inlined_calls *calls;
};

struct call_tree {
	struct symbol function;
	struct runs runs;
	const u8 *bytes;
	size_t count;
};

static bool spend(struct tree_reader *reader)
{
	return reader->budget && reader->budget--;
}

static u32 read_varint(const struct go_table *table, u64 *at)
{
	u32 value = 0;

	for (unsigned int shift = 0; *at < table->size && shift < 32; shift += 7) {
		u8 byte = table->bytes[(*at)++];

		value |= (u32)(byte & 0x7f) << shift;
		if (byte < 0x80)
			break;
	}
	return value;
}

/* Pairs of a change of the value, with its sign in the lowest bit, and the length of the run. */
static void read_runs(struct tree_reader *reader, struct arena *arena, u64 at, struct runs *runs)
{
	const struct go_table *table = &reader->table;
	u64 start = 0;
	u32 call = -1;

	while (spend(reader)) {
		u32 change = read_varint(table, &at);

		if (at >= table->size || (!change && runs->count))
			return;
		call += -(change & 1) ^ (change >> 1);
		vec__push(arena, runs, (struct run){ start, (s32)call });
		start += (u64)read_varint(table, &at) * table->bytes[HEADER_QUANTUM];
	}
}

static int compare_run(const void *offset, const void *item)
{
	const struct run *run = item;

	return *(const u64 *)offset < run[0].start ? -1 : *(const u64 *)offset >= run[1].start;
}

static u32 field_of(const struct tree_reader *reader, const struct call_tree *tree, size_t call,
		    unsigned int field)
{
	return load_number(tree->bytes + call * reader->format->call_size + field, 4,
			   reader->table.file->is_big_endian);
}

/* A call's mark lies in its caller, which comes earlier in the tree. */
static s32 caller_of(const struct tree_reader *reader, const struct call_tree *tree, s32 call)
{
	u64 mark = field_of(reader, tree, call, reader->format->mark);
	const struct run *run =
		bsearch(&mark, tree->runs.items, tree->runs.count - 1, sizeof(*run), compare_run);

	return run && run->call < call ? run->call : -1;
}

static bool add_calls(struct tree_reader *reader, struct arena *scratch,
		      const struct call_tree *tree)
{
	u64 *starts = arena__alloc(scratch, tree->count, sizeof(*starts));
	const struct go_table *table = &reader->table;

	memset(starts, 0xff, tree->count * sizeof(*starts));
	vec_for_each(run, &tree->runs) {
		for (s32 call = run->call; call >= 0 && starts[call] == NO_CODE;
		     call = caller_of(reader, tree, call))
			starts[call] = run->start;
	}
	for (size_t i = 0; i < tree->count; i++) {
		u32 name = field_of(reader, tree, i, reader->format->name);
		u32 mark = field_of(reader, tree, i, reader->format->mark);
		struct go_inlined_call call = { go_table__name(table, name) };

		if (!spend(reader) || !call.name || (name && call.name[-1]) ||
		    mark >= tree->function.size ||
		    !site__advance(tree->function.site, mark, &call.mark))
			return false;
		if (starts[i] < tree->function.size &&
		    !site__advance(tree->function.site, starts[i], &call.start))
			return false;
		if (strmap__get(reader->wanted, call.name))
			vec__push(reader->arena, reader->calls, call);
	}
	return true;
}

/* The tree's length is not recorded, so it ends at the last call that has code. */
static bool read_tree(struct tree_reader *reader, u64 index)
{
	const struct go_table *table = &reader->table;
	u64 record = go_table__record(table, index), lists = record + reader->format->record_size;
	u64 table_count = word_at(table, record + RECORD_TABLE_COUNT), offset;
	struct call_tree tree = {};
	struct site site;
	size_t size;
	ARENA(scratch);

	if (lists > table->size || table_count <= TABLE_OF_CALLS ||
	    table->bytes[lists - 1] <= DATA_OF_CALLS ||
	    !go_table__function(table, reader->text, index, &tree.function))
		return true;
	offset = word_at(table, lists + (table_count + DATA_OF_CALLS) * 4);
	if (offset == NO_DATA || !word_at(table, lists + TABLE_OF_CALLS * 4))
		return true;
	read_runs(reader, &scratch,
		  table->fields[FIELD_VALUES] + word_at(table, lists + TABLE_OF_CALLS * 4),
		  &tree.runs);
	vec__push(&scratch, &tree.runs, (struct run){ tree.function.size, -1 });
	vec_for_each(run, &tree.runs) {
		if (run->call >= 0 && (size_t)run->call >= tree.count)
			tree.count = (size_t)run->call + 1;
	}
	if (!layout__site_at(table->layout, (struct image_addr){ reader->data + offset }, &site))
		return false;
	tree.bytes = site__bytes(site, table->layout, table->file, &size);
	return tree.bytes && tree.count <= size / reader->format->call_size && reader->budget &&
	       add_calls(reader, &scratch, &tree);
}

/* The runtime's own record, known by the length that it gives the function table. Else 0. */
static u64 find_module_data(const struct go_table *table)
{
	size_t width = table->file->arch->pointer_size, size;
	struct site start;

	vec_for_each(section, &table->layout->sections) {
		const u8 *bytes = NULL;

		if ((streq(section->name, ".go.module") || streq(section->name, ".noptrdata")) &&
		    site__in_section(section, 0, &start))
			bytes = site__bytes(start, table->layout, table->file, &size);
		for (size_t at = 0; bytes && at + MODULE_FUNCTION_DATA * width <= size;
		     at += width) {
			const u8 *count = bytes + at + MODULE_PAIR_COUNT * width;
			u64 address = section->start.value + at;

			if (load_number(count, width, table->file->is_big_endian) ==
				    table->fields[FIELD_FUNCTION_COUNT] + 1 &&
			    !memcmp(count, count + width, width))
				return go_table__pointer(table, address, MODULE_TABLE) ==
						       site__address(table->site).value ?
					       address :
					       0;
		}
	}
	return 0;
}

/* The field that leads to the trees moves between versions. Only the right one gives names. */
bool find_go_inlined_calls(struct arena *arena, const struct layout *layout,
			   const struct elf_file *file, const struct strmap *wanted,
			   struct go_inlined_calls *calls)
{
	struct tree_reader reader = { arena, { layout, file }, .wanted = wanted, .calls = calls };
	const struct go_table *table = &reader.table;
	size_t known = calls->count;
	u64 module;

	if (!go_table__open(&reader.table, &reader.text))
		return false;
	module = find_module_data(table);
	reader.format = word_at(table, 0) == MAGIC_GO_1_18 ? &go_1_18 : &go_1_20;
	for (size_t i = 0; module && i <= MAX_NEW_MODULE_FIELDS; i++) {
		u64 count = table->fields[FIELD_FUNCTION_COUNT], done = 0;

		reader.data = go_table__pointer(table, module, MODULE_FUNCTION_DATA + i);
		reader.budget = file->size;
		while (done < count && read_tree(&reader, done))
			done++;
		if (done == count)
			return true;
		calls->count = known;
	}
	return false;
}
