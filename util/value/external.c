// SPDX-License-Identifier: GPL-2.0
#include "util/value/external.h"

#include "util/base/string.h"
#include "util/dwarf/elsewhere.h"
#include "util/elf/loader.h"
#include "util/operand/thread-local.h"
#include "util/value/compute/lookup.h"

/* "ns::x" is _ZN2ns1xE. */
static const char *symbol_name_of(struct arena *arena, const char *name)
{
	struct strings parts = {};
	STRBUF(symbol);

	strings__split(arena, arena__strdup(arena, name), ":", &parts);
	if (parts.count == 1)
		return parts.items[0];
	vec_for_each(part, &parts)
		strbuf__addf(&symbol, "%zu%s", strlen(*part), *part);
	return arena__printf(arena, "_ZN%sE", strbuf__str(&symbol));
}

/* Another file's static is never meant. The symbol spares a misspelt name the search. */
bool find_external(struct reader *reader, const char *name, struct variable *variable)
{
	const char *symbol_name = symbol_name_of(reader->arena, name);
	struct target *target = reader->place.target;
	struct symbol_list symbols = {};
	const struct symbol *best = NULL;
	GElf_Sym in_thread = {};

	symbols__find(target->symbols, literal_name(symbol_name), &symbols);
	vec_for_each(symbol, &symbols) {
		if ((*symbol)->kind == SYMBOL_DATA && (!best || (*symbol)->is_global))
			best = *symbol;
	}
	*variable = (struct variable){ .name = name, .is_global = true };
	if (!best && !(reader->computes && target->kind == TARGET_PROGRAM &&
		       find_thread_local_symbol(target->file, symbol_name, &in_thread)))
		return false;
	if (!target->debuginfo ||
	    !find_external_variable(target->debuginfo, symbol_name,
				    best ? best->size : in_thread.st_size, &variable->die))
		return false;
	/* The user may mean a local of that name, which the compiler has dropped without trace. */
	context__warn(target->context,
		      "Nothing called '%s' is described at %s, so another file's global is read.",
		      name, reader->place.function);
	return true;
}

bool open_libc_variable(struct reader *reader, struct frame *frame, const char *name,
			struct value *value)
{
	struct expr symbol = { EXPR_SYMBOL, .name = thread_local_of_libc(name) };
	struct target *target = reader->place.target;
	const struct made_types *types;
	struct type type;

	if (!symbol.name || !reader->computes || target->kind != TARGET_PROGRAM ||
	    error__ignore(target__made_types(target, &types)) ||
	    !made_types__named(types, "int", &type))
		return false;
	value__of_memory(value, frame, name, &type, expr__make(reader->pool, symbol));
	return true;
}
