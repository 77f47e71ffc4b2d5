/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_SYMBOL_SYMBOL_H
#define PERF_SYMBOL_SYMBOL_H

#include "util/elf/layout.h"
#include "util/symbol/name.h"

/* In order of preference among symbols that share an address. */
enum symbol_kind {
	SYMBOL_FUNCTION,
	SYMBOL_IFUNC,
	SYMBOL_LABEL, /* in code, but without a type */
	SYMBOL_DATA,
};

struct symbol {
	const char *name;
	const char *source_file; /* of a local symbol, if the table says */
	struct site site;
	u64 size; /* 0 if unknown */
	enum symbol_kind kind;
	u8 entry_offset; /* by its own st_other: use symbols__entry() */
	bool is_global;
	bool is_thumb;
	bool is_debug_only; /* the file that runs lacks it, so the kernel does not know it */
};

DEFINE_VEC(symbol_list, const struct symbol *);

/* The symbols of one image, with all their aliases. A symbol's pointer is its identity. */
struct symbols;

struct symbols *symbols__new(struct arena *arena);
void symbols__add(struct symbols *symbols, const struct symbol *symbol);

/* Ends adding; only then may the rest be called. */
void symbols__finish(struct symbols *symbols);

/* Appends those that symbol_name__matches(), in order of address. */
void symbols__find(struct symbols *symbols, struct name_pattern pattern, struct symbol_list *found);

/* Appends the names of the functions that match, without padding, then sorts @names. */
void symbols__function_names(struct symbols *symbols, struct name_pattern pattern,
			     struct strings *names);

/* The best one with exactly this name, or NULL. */
const struct symbol *symbols__named(struct symbols *symbols, const char *name);

/* Whether the file that runs has this symbol, and its name nowhere else. */
bool symbols__is_unique(struct symbols *symbols, const struct symbol *symbol);

/* The best symbol whose extent holds @site, or NULL. One without a size extends to the next. */
const struct symbol *symbols__at(struct symbols *symbols, struct site site);

/* Appends all that start where @symbol does, itself too, the best first. */
void symbols__aliases(struct symbols *symbols, const struct symbol *symbol,
		      struct symbol_list *found);

/* The nearest unique symbol at or before @site in its section, or NULL. */
const struct symbol *symbols__unique_before(struct symbols *symbols, struct site site);

/*
 * The first instruction that every call of the function runs. It is computed from the symbol each
 * time, so the architecture's offset cannot be applied twice.
 */
struct site symbols__entry(struct symbols *symbols, const struct symbol *symbol);

#endif
