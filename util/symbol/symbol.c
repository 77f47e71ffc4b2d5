// SPDX-License-Identifier: GPL-2.0
#include "util/symbol/symbol.h"

#include "util/base/memory.h"
#include "util/base/string.h"
#include "util/symbol/table.h"

/* How many sized symbols may lie inside another, as they do in assembly. */
#define MAX_NESTED_SYMBOLS 16

/* Those given to symbols__add(). */
struct added_symbols {
	struct symbol_source source;
	struct symbol *items;
	size_t capacity;
};

struct symbols {
	struct arena *arena;
	struct symbol_table table;
	struct added_symbols added;
	struct index *function_names; /* opened on first use */
	struct symbol *rows;	      /* each is read on first use */
	bool *is_read; /* apart, since reading a new page and then writing it faults twice */
};

static bool read_added(const struct symbol_source *source, size_t entry, struct symbol *symbol)
{
	*symbol = ((const struct added_symbols *)source)->items[entry];
	return true;
}

static const char *name_of_added(const struct symbol_source *source, size_t entry)
{
	return ((const struct added_symbols *)source)->items[entry].name;
}

static void symbols__release(void *object)
{
	struct symbols *symbols = object;

	free(symbols->added.items);
}

struct symbols *symbols__new(struct arena *arena)
{
	struct symbols *symbols = arena__new(arena, struct symbols);

	symbols->arena = arena;
	symbols->added.source = (struct symbol_source){ .read = read_added, .name = name_of_added };
	arena__on_release(arena, symbols__release, symbols);
	return symbols;
}

void symbols__add(struct symbols *symbols, const struct symbol *symbol)
{
	struct added_symbols *added = &symbols->added;

	if (added->source.count == added->capacity) {
		added->capacity = added->capacity * 2 + 256;
		added->items = xreallocarray(added->items, added->capacity, sizeof(*symbol));
	}
	added->items[added->source.count++] = *symbol;
}

void symbols__add_source(struct symbols *symbols, const struct symbol_source *source)
{
	vec__push(symbols->arena, &symbols->table.sources, source);
}

void symbols__finish(struct symbols *symbols)
{
	if (symbols->added.source.count)
		symbols__add_source(symbols, &symbols->added.source);
	symbol_table__open(&symbols->table, symbols->arena);
	symbols->rows =
		arena__alloc(symbols->arena, symbols->table.entry_count, sizeof(*symbols->rows));
	symbols->is_read = arena__alloc(symbols->arena, symbols->table.entry_count, sizeof(bool));
}

static const struct symbol *symbols__row(struct symbols *symbols, u32 row)
{
	struct symbol *symbol = &symbols->rows[row];

	if (!symbols->is_read[row])
		symbol_table__read(&symbols->table, row, symbol);
	symbols->is_read[row] = true;
	return symbol;
}

/* Walks the symbols that may have @name; @previous is NULL at first. */
static const struct symbol *symbols__next_candidate(struct symbols *symbols, const char *name,
						    const struct symbol *previous)
{
	u32 row = symbol_table__next_candidate(&symbols->table, name,
					       previous ? (u32)(previous - symbols->rows) : NO_ROW);

	return row == NO_ROW ? NULL : symbols__row(symbols, row);
}

void symbols__find(struct symbols *symbols, struct name_pattern pattern, struct symbol_list *found)
{
	const struct symbol *symbol = NULL;
	struct numbers rows = {};
	ARENA(scratch);

	if (pattern.is_glob)
		symbol_table__match(&symbols->table, pattern.text, &scratch, &rows);
	vec_for_each(row, &rows)
		vec__push(symbols->arena, found, symbols__row(symbols, *row));
	while (!pattern.is_glob &&
	       (symbol = symbols__next_candidate(symbols, pattern.text, symbol))) {
		if (symbol_name__matches(symbol->name, pattern))
			vec__push(symbols->arena, found, symbol);
	}
}

static void collect_function_names(struct symbols *symbols, struct name_pattern pattern,
				   struct strings *names)
{
	struct symbol_list all = {};

	symbols__find(symbols, pattern, &all);
	vec_for_each(symbol, &all) {
		if ((*symbol)->kind <= SYMBOL_IFUNC &&
		    symbol_name__piece((*symbol)->name) != PIECE_PADDING)
			vec__push(symbols->arena, names, (*symbol)->name);
	}
	strings__sort_unique(names);
}

/* The size of what follows, then each name with its NUL. */
static void build_function_names(void *symbols, struct strbuf *content)
{
	struct strings names = {};
	u64 size = 0;

	collect_function_names(symbols, (struct name_pattern){ "*", true }, &names);
	strbuf__add_bytes(content, &size, sizeof(size));
	vec_for_each(name, &names)
		strbuf__add_bytes(content, *name, strlen(*name) + 1);
	size = content->length - sizeof(size);
	memcpy(content->text, &size, sizeof(size));
}

void symbols__function_names(struct symbols *symbols, struct name_pattern pattern,
			     struct strings *names)
{
	const char *text;
	const u64 *size;

	if (!pattern.is_glob || !streq(pattern.text, "*") || names->count)
		return collect_function_names(symbols, pattern, names);
	if (!symbols->function_names)
		symbols->function_names = symbol_table__open_index(
			&symbols->table, symbols->arena,
			(struct index_source){ "names", {}, build_function_names, symbols });
	size = index__item(symbols->function_names, u64, 0, 0);
	text = size && *size ? index__read(symbols->function_names, sizeof(*size), *size) : NULL;
	if (!text || text[*size - 1])
		return;
	for (const char *name = text; name < text + *size; name += strlen(name) + 1)
		vec__push(symbols->arena, names, name);
}

static bool is_better_namesake(const struct symbol *symbol, const struct symbol *other)
{
	if (symbol->is_debug_only != other->is_debug_only)
		return other->is_debug_only;
	return symbol->is_global && !other->is_global;
}

const struct symbol *symbols__named(struct symbols *symbols, const char *name)
{
	const struct symbol *symbol = NULL, *best = NULL;

	while ((symbol = symbols__next_candidate(symbols, name, symbol))) {
		if (streq(symbol->name, name) && (!best || is_better_namesake(symbol, best)))
			best = symbol;
	}
	return best;
}

bool symbols__is_unique(struct symbols *symbols, const struct symbol *symbol)
{
	const struct symbol *other = NULL;

	while ((other = symbols__next_candidate(symbols, symbol->name, other))) {
		if (other != symbol && !other->is_debug_only && streq(other->name, symbol->name))
			return false;
	}
	return !symbol->is_debug_only;
}

/* How many symbols start at or before @site. */
static size_t symbols__count_up_to(const struct symbols *symbols, struct site site)
{
	size_t low = 0, high = symbol_table__count(&symbols->table);

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (site__compare(symbol_table__site(&symbols->table, middle), site) <= 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* The best alias of the symbol in @row. Those from it up to @row have been read. */
static const struct symbol *symbols__first_alias(struct symbols *symbols, size_t row)
{
	const struct symbol *first = symbols__row(symbols, row);

	while (row && site__equal(symbols__row(symbols, --row)->site, first->site))
		first--;
	return first;
}

/* NULL after the last. */
static const struct symbol *symbols__next_alias(struct symbols *symbols, const struct symbol *alias)
{
	size_t row = alias - symbols->rows + 1;

	if (row == symbol_table__count(&symbols->table) ||
	    !site__equal(symbols__row(symbols, row)->site, alias->site))
		return NULL;
	return alias + 1;
}

const struct symbol *symbols__at(struct symbols *symbols, struct site site)
{
	size_t end = symbols__count_up_to(symbols, site), sized_seen = 0;
	const struct symbol *nearest = NULL;

	while (end && sized_seen < MAX_NESTED_SYMBOLS) {
		const struct symbol *first = symbols__first_alias(symbols, end - 1);

		if (first->site.section != site.section)
			break;
		nearest = nearest ?: first;
		for (const struct symbol *alias = first; alias < symbols->rows + end; alias++) {
			if (site.offset - alias->site.offset < alias->size)
				return alias;
		}
		/* A label inside a function ends with it. */
		if (nearest->site.offset - first->site.offset < first->size)
			nearest = first;
		sized_seen += first->size != 0;
		end = first - symbols->rows;
	}
	return nearest && !nearest->size ? nearest : NULL;
}

void symbols__aliases(struct symbols *symbols, const struct symbol *symbol,
		      struct symbol_list *found)
{
	for (const struct symbol *alias = symbols__first_alias(symbols, symbol - symbols->rows);
	     alias; alias = symbols__next_alias(symbols, alias))
		vec__push(symbols->arena, found, alias);
}

const struct symbol *symbols__unique_before(struct symbols *symbols, struct site site)
{
	size_t end = symbols__count_up_to(symbols, site);

	while (end && symbols__row(symbols, end - 1)->site.section == site.section) {
		const struct symbol *first = symbols__first_alias(symbols, end - 1);

		for (const struct symbol *alias = first; alias < symbols->rows + end; alias++) {
			if (symbols__is_unique(symbols, alias))
				return alias;
		}
		end = first - symbols->rows;
	}
	return NULL;
}

struct site symbols__entry(struct symbols *symbols, const struct symbol *symbol)
{
	unsigned int offset = 0;
	struct site entry;

	/* A label or an alias may lack the st_other of the function whose address it shares. */
	for (const struct symbol *alias = symbols__first_alias(symbols, symbol - symbols->rows);
	     alias; alias = symbols__next_alias(symbols, alias)) {
		if (alias->entry_offset > offset)
			offset = alias->entry_offset;
	}
	return site__advance(symbol->site, offset, &entry) ? entry : symbol->site;
}
