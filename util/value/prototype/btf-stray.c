// SPDX-License-Identifier: GPL-2.0
/*
 * A function's record has a name and no address. pahole writes it from the first source file that
 * defines the name, even if that definition is inlined everywhere and the symbol is another's.
 *
 * Only the order betrays that. Records come file by file, as the code does, so the records around a
 * true one describe some of the functions around its code.
 */
#include "util/value/prototype/btf-stray.h"

#include <string.h>

/* How many records, and how many functions, to each side count as around. A file's are shuffled. */
#define REACH 64

/* So many names in a row do not ascend by chance. */
#define SORTED_RUN 16

static bool is_among_sorted(const struct btf_types *types, size_t index)
{
	const struct btf_function *records = types->functions.items;
	size_t first = index, last = index;

	while (first && index - first < SORTED_RUN &&
	       strcmp(records[first - 1].name, records[first].name) <= 0)
		first--;
	while (last + 1 < types->functions.count && last - index < SORTED_RUN &&
	       strcmp(records[last].name, records[last + 1].name) <= 0)
		last++;
	return last - first >= SORTED_RUN;
}

/* Counted in functions, since kallsyms may hide addresses. */
static bool are_within_reach(struct symbols *symbols, struct site a, struct site b)
{
	u64 low = a.offset < b.offset ? a.offset : b.offset;
	struct site site = a.offset < b.offset ? b : a;

	for (int steps = 0; a.section == b.section && steps < REACH;) {
		const struct symbol *before;

		if (site.offset <= low)
			return true;
		site.offset--;
		before = symbols__unique_before(symbols, site);
		if (!before)
			return true;
		site = before->site;
		steps += symbol_name__piece(before->name) != PIECE_PADDING;
	}
	return false;
}

/* Adds one to *@known if @name has code, and to *@near if some of that is around @symbol. */
static void count_neighbour(struct symbols *symbols, const struct symbol *symbol, const char *name,
			    int *known, int *near)
{
	struct symbol_list pieces = {};

	symbols__find(symbols, literal_name(name), &pieces);
	*known += pieces.count != 0;
	vec_for_each(piece, &pieces) {
		if (are_within_reach(symbols, symbol->site, (*piece)->site)) {
			++*near;
			return;
		}
	}
}

bool btf_function__is_stray(const struct btf_function *function, const struct btf_types *types,
			    struct symbols *symbols, const struct symbol *symbol)
{
	size_t index = function - types->functions.items;
	/* Static namesakes come in pairs that lie together, such as compress and decompress. */
	int needed = symbol->is_global ? 1 : 2, known = 0, near = 0;

	/* From 1.25 on, pahole sorts by name those that it compared with all namesakes. */
	if (is_among_sorted(types, index))
		return false;
	for (size_t distance = 1; distance <= REACH && near < needed; distance++) {
		if (distance <= index)
			count_neighbour(symbols, symbol, (function - distance)->name, &known,
					&near);
		if (index + distance < types->functions.count)
			count_neighbour(symbols, symbol, function[distance].name, &known, &near);
	}
	/* A small module may have too few to ask. */
	return near < needed && near < known;
}
