// SPDX-License-Identifier: GPL-2.0
#include "util/symbol-kallsyms.h"

#include <ctype.h>
#include <errno.h>

#include "util/base/file.h"
#include "util/base/string.h"

/* The room for the last function, and for each one whose address is hidden. */
#define ASSUMED_SIZE 0x100000

/* "ffffffffc0a01000 t name\t[module]" */
static bool parse_line(char *line, struct kallsym *kallsym)
{
	char *rest, *module;

	kallsym->address = strtoull(line, &rest, 16);
	if (rest == line || rest[0] != ' ' || !rest[1] || rest[2] != ' ')
		return false;
	kallsym->type = rest[1];
	kallsym->name = rest + 3;
	module = strchr(rest + 3, '\t');
	if (module && module[1] == '[') {
		*module = '\0';
		module[2 + strcspn(module + 2, "]")] = '\0';
		kallsym->module = module + 2;
	}
	return *kallsym->name && *kallsym->name != '$';
}

struct error *kallsyms__read(struct context *context, struct kallsyms *kallsyms)
{
	struct arena *arena = context->arena;
	char *text, *state;

	TRY(file__read(arena, arena__printf(arena, "%s/kallsyms", context->procfs), &text, NULL));
	for (char *line = strtok_r(text, "\n", &state); line; line = strtok_r(NULL, "\n", &state)) {
		struct kallsym kallsym = {};

		if (parse_line(line, &kallsym))
			vec__push(arena, kallsyms, kallsym);
	}
	return NULL;
}

bool kallsym__is_code(const struct kallsym *kallsym)
{
	return kallsym->type == 't' || kallsym->type == 'T' || kallsym->type == 'W';
}

static int compare_addresses(const void *a, const void *b)
{
	return COMPARE(((const struct kallsym *)a)->address, ((const struct kallsym *)b)->address);
}

/* Marks such as _stext and __sched_text_start share the address of a function and must not win. */
static bool is_linker_mark(const char *name)
{
	return *name == '_' &&
	       (ends_with(name, "text") || ends_with(name, "text_start") ||
		ends_with(name, "text_end")) &&
	       (name[1] != '_' || !ends_with(name, "text"));
}

static enum symbol_kind kallsym__kind(const struct kallsym *kallsym)
{
	if (!kallsym__is_code(kallsym))
		return SYMBOL_DATA;
	return is_linker_mark(kallsym->name) ? SYMBOL_LABEL : SYMBOL_FUNCTION;
}

struct error *kallsyms__to_symbols(const struct kallsyms *kallsyms, struct arena *arena,
				   const char *module, const struct arch *arch,
				   struct layout *layout, struct symbols *symbols,
				   bool *has_addresses)
{
	struct kallsyms own = {};
	u64 start, end, next;
	ARENA(scratch);

	*has_addresses = false;
	vec_for_each(kallsym, kallsyms) {
		if (!streq_or_null(kallsym->module, module))
			continue;
		vec__push(&scratch, &own, *kallsym);
		*has_addresses |= kallsym->address != 0;
	}
	if (!own.count)
		return error__new(ENOENT, "kallsyms has no symbols of %s.", module ?: "the kernel");
	for (size_t i = 0; !*has_addresses && i < own.count; i++)
		own.items[i].address = (u64)(i + 1) * ASSUMED_SIZE;
	vec__sort(&own, compare_addresses);
	start = own.items[0].address;
	end = own.items[own.count - 1].address;
	next = end = end > ~0ULL - ASSUMED_SIZE ? ~0ULL : end + ASSUMED_SIZE;
	layout__from_range(layout, arena, (struct image_addr){ start }, end - start);
	for (size_t i = own.count; i-- > 0;) {
		const struct kallsym *kallsym = &own.items[i];
		struct symbol symbol = {
			.name = kallsym->name,
			.kind = kallsym__kind(kallsym),
			.is_global = isupper((u8)kallsym->type),
		};

		if (i + 1 < own.count && kallsym[1].address != kallsym->address)
			next = kallsym[1].address;
		if (symbol.kind != SYMBOL_LABEL)
			symbol.size = next - kallsym->address;
		if (symbol.kind == SYMBOL_FUNCTION && symbol.size > arch->usual_entry_offset)
			symbol.entry_offset = arch->usual_entry_offset;
		if (layout__site_at(layout, (struct image_addr){ kallsym->address }, &symbol.site))
			symbols__add(symbols, &symbol);
	}
	return NULL;
}
