// SPDX-License-Identifier: GPL-2.0
#include "util/symbol.h"

#include "util/base/memory.h"
#include "util/base/string.h"
#include "util/base/strmap.h"

/* How many sized symbols may lie inside another, as they do in assembly. */
#define MAX_NESTED_SYMBOLS 16

struct symbols {
	struct arena *arena;
	struct symbol *table; /* by address, then by rank */
	size_t count;
	size_t capacity;

	/* A hash of base names. Both arrays hold 1 + an index into the table, or 0. */
	u32 *buckets;
	u32 *next_in_bucket;
	size_t bucket_mask;
};

static void symbols__release(void *object)
{
	struct symbols *symbols = object;

	free(symbols->table);
}

struct symbols *symbols__new(struct arena *arena)
{
	struct symbols *symbols = arena__new(arena, struct symbols);

	symbols->arena = arena;
	arena__on_release(arena, symbols__release, symbols);
	return symbols;
}

void symbols__add(struct symbols *symbols, const struct symbol *symbol)
{
	if (symbols->count == symbols->capacity) {
		symbols->capacity = symbols->capacity * 2 + 256;
		symbols->table = xreallocarray(symbols->table, symbols->capacity, sizeof(*symbol));
	}
	symbols->table[symbols->count++] = *symbol;
}

/* The one ranking of aliases. Fewer leading underscores usually mean the public name. */
static int compare_symbols(const void *a, const void *b)
{
	const struct symbol *left = a, *right = b;

	return site__compare(left->site, right->site)				  ?:
		       COMPARE(left->kind, right->kind)				  ?:
		       COMPARE(!left->size, !right->size)			  ?:
		       COMPARE(right->is_global, left->is_global)		  ?:
		       COMPARE(strspn(left->name, "_"), strspn(right->name, "_")) ?:
		       strcmp(left->name, right->name)				  ?:
		       COMPARE(left->is_debug_only, right->is_debug_only);
}

static u32 *symbols__bucket(const struct symbols *symbols, const char *name)
{
	return &symbols->buckets[hash_bytes(name, strcspn(name, ".@")) & symbols->bucket_mask];
}

/* .symtab, .dynsym and the debug file repeat one another. */
static void symbols__drop_repeats(struct symbols *symbols)
{
	size_t kept = 0;

	for (size_t i = 0; i < symbols->count; i++) {
		const struct symbol *symbol = &symbols->table[i];
		struct symbol *last = &symbols->table[kept ? kept - 1 : 0];

		if (kept && site__equal(last->site, symbol->site) &&
		    streq(last->name, symbol->name))
			last->source_file = last->source_file ?: symbol->source_file;
		else
			symbols->table[kept++] = *symbol;
	}
	symbols->count = kept;
}

void symbols__finish(struct symbols *symbols)
{
	if (symbols->count)
		qsort(symbols->table, symbols->count, sizeof(*symbols->table), compare_symbols);
	symbols__drop_repeats(symbols);
	while (symbols->bucket_mask < symbols->count)
		symbols->bucket_mask = symbols->bucket_mask * 2 + 1;
	symbols->buckets = arena__alloc(symbols->arena, symbols->bucket_mask + 1, sizeof(u32));
	symbols->next_in_bucket = arena__alloc(symbols->arena, symbols->count, sizeof(u32));
	for (size_t i = symbols->count; i-- > 0;) {
		u32 *bucket = symbols__bucket(symbols, symbols->table[i].name);

		symbols->next_in_bucket[i] = *bucket;
		*bucket = i + 1;
	}
}

/* Walks the symbols that may have @name; @previous is NULL at first. */
static const struct symbol *symbols__next_candidate(const struct symbols *symbols, const char *name,
						    const struct symbol *previous)
{
	u32 link = previous ? symbols->next_in_bucket[previous - symbols->table] :
			      *symbols__bucket(symbols, name);

	return link ? &symbols->table[link - 1] : NULL;
}

void symbols__find(struct symbols *symbols, struct name_pattern pattern, struct symbol_list *found)
{
	const struct symbol *symbol = NULL;

	for (size_t i = 0; pattern.is_glob && i < symbols->count; i++) {
		if (symbol_name__matches(symbols->table[i].name, pattern))
			vec__push(symbols->arena, found, &symbols->table[i]);
	}
	while (!pattern.is_glob &&
	       (symbol = symbols__next_candidate(symbols, pattern.text, symbol))) {
		if (symbol_name__matches(symbol->name, pattern))
			vec__push(symbols->arena, found, symbol);
	}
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
	size_t low = 0, high = symbols->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (site__compare(symbols->table[middle].site, site) <= 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* The index of the best alias of the symbol at @index. */
static size_t symbols__first_alias(const struct symbols *symbols, size_t index)
{
	while (index && site__equal(symbols->table[index - 1].site, symbols->table[index].site))
		index--;
	return index;
}

const struct symbol *symbols__at(struct symbols *symbols, struct site site)
{
	size_t end = symbols__count_up_to(symbols, site), sized_seen = 0;
	const struct symbol *nearest = NULL;

	while (end && sized_seen < MAX_NESTED_SYMBOLS) {
		size_t first = symbols__first_alias(symbols, end - 1);

		if (symbols->table[first].site.section != site.section)
			break;
		nearest = nearest ?: &symbols->table[first];
		for (size_t i = first; i < end; i++) {
			if (site.offset - symbols->table[i].site.offset < symbols->table[i].size)
				return &symbols->table[i];
		}
		/* A label inside a function ends with it. */
		if (symbols->table[first].size &&
		    nearest->site.offset - symbols->table[first].site.offset <
			    symbols->table[first].size)
			nearest = &symbols->table[first];
		sized_seen += symbols->table[first].size != 0;
		end = first;
	}
	return nearest && !nearest->size ? nearest : NULL;
}

void symbols__aliases(struct symbols *symbols, const struct symbol *symbol,
		      struct symbol_list *found)
{
	size_t end = symbols__count_up_to(symbols, symbol->site);

	for (size_t i = symbols__first_alias(symbols, end - 1); i < end; i++)
		vec__push(symbols->arena, found, &symbols->table[i]);
}

const struct symbol *symbols__unique_before(struct symbols *symbols, struct site site)
{
	size_t end = symbols__count_up_to(symbols, site);

	while (end && symbols->table[end - 1].site.section == site.section) {
		size_t first = symbols__first_alias(symbols, end - 1);

		for (size_t i = first; i < end; i++) {
			if (symbols__is_unique(symbols, &symbols->table[i]))
				return &symbols->table[i];
		}
		end = first;
	}
	return NULL;
}

struct site symbols__entry(struct symbols *symbols, const struct symbol *symbol)
{
	size_t end = symbols__count_up_to(symbols, symbol->site);
	unsigned int offset = 0;
	struct site entry;

	/* A label or an alias may lack the st_other of the function whose address it shares. */
	for (size_t i = symbols__first_alias(symbols, end - 1); i < end; i++) {
		if (symbols->table[i].entry_offset > offset)
			offset = symbols->table[i].entry_offset;
	}
	return site__advance(symbol->site, offset, &entry) ? entry : symbol->site;
}
