// SPDX-License-Identifier: GPL-2.0
/*
 * Entries are numbered through all sources. The index holds a header, the rows, the first row of
 * each hash bucket, and the row of each entry. Its links count from 1, with 0 for none.
 */
#include "util/symbol/table.h"

#include "util/base/glob-filter.h"
#include "util/base/memory.h"
#include "util/base/string.h"
#include "util/index/answer.h"

/* Fewer are sorted faster than a file is opened. */
#define MIN_ENTRIES_TO_SAVE 2048
#define MIN_ENTRIES_TO_SAVE_MATCHES 50000
#define RADIX_BITS 11

struct table_header {
	u32 count;
	u32 bucket_count; /* a power of two */
};

struct symbol_row {
	u32 entry;
	u32 file_link;
	u32 next_link; /* in its bucket */
};

struct sort_key {
	u64 address;
	u32 entry;
	u32 hash;
};

struct alias {
	struct symbol symbol;
	struct sort_key key;
};

/* Of what all pieces and versions of a function share. */
static u32 hash_stem(const char *name)
{
	u32 hash = 0;

	for (; *name && *name != '.' && *name != '@'; name++)
		hash = hash * 33 + (u8)*name;
	return hash ^ (hash >> 15);
}

/* Turns *@entry into one of the source's own. */
static const struct symbol_source *source_of(const struct symbol_table *table, size_t *entry)
{
	vec_for_each(source, &table->sources) {
		if (*entry < (*source)->count)
			return *source;
		*entry -= (*source)->count;
	}
	return NULL;
}

static void read_entry(const struct symbol_table *table, size_t entry, struct symbol *symbol)
{
	static const struct section nowhere = { "" };
	const struct symbol_source *source = source_of(table, &entry);

	if (!source || !source->read(source, entry, symbol))
		*symbol = (struct symbol){ "", .site = { &nowhere }, .kind = SYMBOL_DATA };
}

static size_t count_entries(const struct symbol_table *table)
{
	size_t count = 0;

	vec_for_each(source, &table->sources)
		count += (*source)->count;
	return count;
}

/* Returns the number of keys. */
static size_t read_keys(const struct symbol_table *table, struct sort_key *keys, u32 *file_links)
{
	size_t count = 0;
	u32 entry = 0;

	vec_for_each(item, &table->sources) {
		const struct symbol_source *source = *item;
		struct symbol symbol;
		u32 file_link = 0;

		for (size_t i = 0; i < source->count; i++, entry++) {
			if (source->read(source, i, &symbol)) {
				keys[count++] = (struct sort_key){ site__address(symbol.site).value,
								   entry, hash_stem(symbol.name) };
				file_links[entry] = symbol.is_global ? 0 : file_link;
			} else if (source->names_file && source->names_file(source, i)) {
				file_link = *source->name(source, i) ? entry + 1 : 0;
			}
		}
	}
	return count;
}

static bool is_sorted(const struct sort_key *keys, size_t count)
{
	for (size_t i = 1; i < count; i++) {
		if (keys[i - 1].address > keys[i].address)
			return false;
	}
	return true;
}

/* By radix: qsort() takes ten times as long on a kernel. Returns the array that ends up sorted. */
static struct sort_key *sort_by_address(struct sort_key *keys, struct sort_key *spare, size_t count)
{
	for (int shift = 0; shift < 64 && !is_sorted(keys, count); shift += RADIX_BITS) {
		u32 starts[(1 << RADIX_BITS) + 1] = {}, mask = (1 << RADIX_BITS) - 1;
		struct sort_key *sorted = spare;

		for (size_t i = 0; i < count; i++)
			starts[((keys[i].address >> shift) & mask) + 1]++;
		for (u32 digit = 1; digit <= mask; digit++)
			starts[digit] += starts[digit - 1];
		for (size_t i = 0; i < count; i++)
			sorted[starts[(keys[i].address >> shift) & mask]++] = keys[i];
		spare = keys;
		keys = sorted;
	}
	return keys;
}

static size_t count_underscores(const char *name)
{
	size_t count = 0;

	while (name[count] == '_')
		count++;
	return count;
}

/* The one ranking of aliases. Fewer leading underscores usually mean the public name. */
static int compare_aliases(const void *a, const void *b)
{
	const struct alias *first = a, *second = b;
	const struct symbol *left = &first->symbol, *right = &second->symbol;

	return COMPARE(left->kind, right->kind)						      ?:
		       COMPARE(!left->size, !right->size)				      ?:
		       COMPARE(right->is_global, left->is_global)			      ?:
		       COMPARE(count_underscores(left->name), count_underscores(right->name)) ?:
		       strcmp(left->name, right->name)					      ?:
		       COMPARE(left->is_debug_only, right->is_debug_only)		      ?:
		       COMPARE(first->key.entry, second->key.entry);
}

/* .symtab, .dynsym and the debug file repeat one another. Returns the number of keys kept. */
static size_t rank_aliases(const struct symbol_table *table, struct arena *arena,
			   struct sort_key *keys, size_t count, u32 *file_links)
{
	VEC(struct alias) aliases = {};
	size_t kept = 0;

	for (size_t next = 0; next < count;) {
		u64 address = keys[next].address;
		const struct alias *last = NULL;

		if (next + 1 == count || keys[next + 1].address != address) {
			keys[kept++] = keys[next++];
			continue;
		}
		for (aliases.count = 0; next < count && keys[next].address == address; next++)
			read_entry(table, keys[next].entry,
				   &vec__push(arena, &aliases, (struct alias){ .key = keys[next] })
					    ->symbol);
		vec__sort(&aliases, compare_aliases);
		vec_for_each(alias, &aliases) {
			if (!last || !site__equal(last->symbol.site, alias->symbol.site) ||
			    !streq(last->symbol.name, alias->symbol.name)) {
				keys[kept++] = alias->key;
				last = alias;
			} else if (!file_links[last->key.entry]) {
				file_links[last->key.entry] = file_links[alias->key.entry];
			}
		}
	}
	return kept;
}

static void write_table(const struct sort_key *keys, u32 count, const u32 *file_links,
			size_t entry_count, struct strbuf *content)
{
	struct table_header header = { count, 1 };
	u32 *buckets, *row_links;
	struct symbol_row *rows;

	while (header.bucket_count < count / 2)
		header.bucket_count *= 2;
	strbuf__zeros(content, sizeof(header) + count * sizeof(*rows) +
				       (header.bucket_count + entry_count) * sizeof(u32));
	memcpy(content->text, &header, sizeof(header));
	rows = (void *)(content->text + sizeof(header));
	buckets = (u32 *)(rows + count);
	row_links = buckets + header.bucket_count;
	for (u32 i = count; i-- > 0;) {
		u32 *bucket = &buckets[keys[i].hash & (header.bucket_count - 1)];

		rows[i] = (struct symbol_row){ keys[i].entry, file_links[keys[i].entry], *bucket };
		*bucket = row_links[keys[i].entry] = i + 1;
	}
}

static void build(void *object, struct strbuf *content)
{
	const struct symbol_table *table = object;
	size_t entry_count = table->entry_count, count;
	struct sort_key *keys;
	u32 *file_links;
	ARENA(scratch);

	if (entry_count >= INT32_MAX)
		out_of_memory();
	keys = arena__alloc(&scratch, 2 * entry_count, sizeof(*keys));
	file_links = arena__alloc(&scratch, entry_count, sizeof(*file_links));
	count = read_keys(table, keys, file_links);
	keys = sort_by_address(keys, keys + count, count);
	count = rank_aliases(table, &scratch, keys, count, file_links);
	write_table(keys, count, file_links, entry_count, content);
}

/* False unless one identity, or two files, account for all the entries. */
static bool identify(const struct symbol_table *table, struct index_source *source)
{
	const struct elf_file **files = source->files;

	if (table->sources.count == 1 && table->sources.items[0]->identity) {
		source->identity = table->sources.items[0]->identity;
		return true;
	}
	vec_for_each(item, &table->sources) {
		const struct elf_file *file = (*item)->file;
		int slot = files[0] && files[0] != file;

		if (!file || (files[slot] && files[slot] != file))
			return false;
		files[slot] = file;
	}
	return true;
}

struct index *symbol_table__open_index(const struct symbol_table *table, struct arena *arena,
				       struct index_source source)
{
	bool is_saved = table->entry_count >= MIN_ENTRIES_TO_SAVE && identify(table, &source);

	source.can_build_aside &= is_saved && !source.identity;
	return index__open(arena, is_saved ? table->sources.items[0]->context : NULL, &source);
}

void symbol_table__open(struct symbol_table *table, struct arena *arena)
{
	table->entry_count = count_entries(table);
	table->index = symbol_table__open_index(
		table, arena,
		(struct index_source){ "symbols", {}, build, table, .can_build_aside = true });
}

static struct table_header read_header(const struct symbol_table *table)
{
	const struct table_header *header = index__item(table->index, struct table_header, 0, 0);

	return header && header->count <= table->entry_count ? *header : (struct table_header){};
}

u32 symbol_table__count(const struct symbol_table *table)
{
	return read_header(table).count;
}

static struct symbol_row read_row(const struct symbol_table *table, u32 number)
{
	const struct symbol_row *row =
		index__item(table->index, struct symbol_row, sizeof(struct table_header), number);

	return row ? *row : (struct symbol_row){};
}

/* Word @number of those after the rows, as a row. */
static u32 read_link(const struct symbol_table *table, u64 number)
{
	u32 count = symbol_table__count(table);
	const u32 *link = index__item(
		table->index, u32,
		sizeof(struct table_header) + (u64)count * sizeof(struct symbol_row), number);

	return link && *link <= count ? *link - 1 : NO_ROW;
}

struct site symbol_table__site(const struct symbol_table *table, u32 row)
{
	struct symbol symbol;

	read_entry(table, read_row(table, row).entry, &symbol);
	return symbol.site;
}

void symbol_table__read(const struct symbol_table *table, u32 row, struct symbol *symbol)
{
	struct symbol_row links = read_row(table, row);
	size_t file_entry = (size_t)links.file_link - 1;
	const struct symbol_source *source = source_of(table, &file_entry);

	read_entry(table, links.entry, symbol);
	if (source)
		symbol->source_file = source->name(source, file_entry);
}

u32 symbol_table__next_candidate(const struct symbol_table *table, const char *name, u32 row)
{
	u32 next;

	if (row == NO_ROW)
		return read_link(table, hash_stem(name) & (read_header(table).bucket_count - 1));
	next = read_row(table, row).next_link - 1;
	return next > row && next < symbol_table__count(table) ? next : NO_ROW;
}

static void match_all(const struct symbol_table *table, const char *glob, struct arena *arena,
		      struct numbers *rows)
{
	const struct glob_filter filter = glob_filter(glob);
	u64 entry = 0;

	vec_for_each(item, &table->sources) {
		const struct symbol_source *source = *item;

		for (size_t i = 0; i < source->count; i++, entry++) {
			const char *name = source->name(source, i);
			u32 row;

			if (!glob_filter__admits(&filter, name) ||
			    !symbol_name__matches(name, (struct name_pattern){ glob, true }))
				continue;
			row = read_link(table, read_header(table).bucket_count + entry);
			if (row != NO_ROW)
				vec__push(arena, rows, row);
		}
	}
	numbers__sort_unique(rows);
}

void symbol_table__match(const struct symbol_table *table, const char *glob, struct arena *arena,
			 struct numbers *rows)
{
	struct index_question question = { "matches", .key = glob, strlen(glob) };
	struct index_source source = {};
	const struct context *context;
	struct numbers saved = {};

	if (table->entry_count < MIN_ENTRIES_TO_SAVE_MATCHES || !identify(table, &source) ||
	    source.identity)
		return match_all(table, glob, arena, rows);
	context = table->sources.items[0]->context;
	memcpy(question.files, source.files, sizeof(question.files));
	if (!answer__recall_numbers(arena, context, &question, &saved)) {
		match_all(table, glob, arena, rows);
		answer__keep_numbers(context, &question, rows);
	}
	vec_for_each(row, &saved) {
		if (*row < symbol_table__count(table))
			vec__push(arena, rows, *row);
	}
}
