// SPDX-License-Identifier: GPL-2.0
/*
 * Go's runtime needs the name and extent of every function, so stripping leaves them in "pclntab".
 * After 8 bytes of magic, its header has the pointer-sized fields of enum go_field. The function
 * table is pairs of 32-bit offsets: of the code from the start of the text, and of a record from
 * the table. The second word of a record is the offset of the name.
 */
#include "util/symbol/go.h"

#include "util/base/string.h"
#include "util/elf/slot.h"
#include "util/symbol/go-table.h"

static bool open_table(struct go_table *table, struct site site)
{
	size_t width = table->file->arch->pointer_size;

	table->site = site;
	table->bytes = site__bytes(site, table->layout, table->file, &table->size);
	if (!table->bytes || table->size < MAGIC_SIZE + FIELD_COUNT * width ||
	    (word_at(table, 0) != MAGIC_GO_1_18 && word_at(table, 0) != MAGIC_GO_1_20) ||
	    table->bytes[4] || table->bytes[5] || table->bytes[7] != width)
		return false;
	for (size_t i = 0; i < FIELD_COUNT; i++)
		table->fields[i] = load_number(table->bytes + MAGIC_SIZE + i * width, width,
					       table->file->is_big_endian);
	return table->fields[FIELD_FUNCTION_COUNT] && table->fields[FIELD_NAMES] < table->size &&
	       table->fields[FIELD_FUNCTIONS] < table->size &&
	       table->fields[FIELD_FUNCTION_COUNT] <
		       (table->size - table->fields[FIELD_FUNCTIONS]) / PAIR_SIZE;
}

/* A C linker merges the table of a position-independent program into another section. */
static bool find_table(struct go_table *table)
{
	const struct section *merged = NULL;
	bool is_go = false;
	struct site site;

	vec_for_each(section, &table->layout->sections) {
		if (ends_with(section->name, ".gopclntab"))
			return site__in_section(section, 0, &site) && open_table(table, site);
		is_go |= streq(section->name, ".go.buildinfo");
		if (streq(section->name, ".data.rel.ro"))
			merged = section;
	}
	for (u64 offset = 0; is_go && merged && offset < table->file->size &&
			     site__in_section(merged, offset, &site);
	     offset += table->file->arch->pointer_size) {
		if (open_table(table, site))
			return true;
	}
	return false;
}

const char *go_table__name(const struct go_table *table, u64 offset)
{
	u64 name = table->fields[FIELD_NAMES] + offset;

	if (name >= table->size || !table->bytes[name] ||
	    !memchr(table->bytes + name, '\0', table->size - name))
		return NULL;
	return (const char *)table->bytes + name;
}

bool go_table__function(const struct go_table *table, u64 text, u64 index, struct symbol *symbol)
{
	u64 pair = table->fields[FIELD_FUNCTIONS] + index * PAIR_SIZE;
	u64 record = go_table__record(table, index);
	const char *name = go_table__name(table, word_at(table, record + 4));
	u64 start = word_at(table, pair), end = word_at(table, pair + PAIR_SIZE);

	if (end <= start || word_at(table, record) != start || !name)
		return false;
	*symbol = (struct symbol){ .name = name, .size = end - start, .is_global = true };
	return layout__code_at(table->layout, (struct image_addr){ text + start }, &symbol->site);
}

u64 go_table__pointer(const struct go_table *table, u64 address, size_t index)
{
	struct image_addr at = { address + index * table->file->arch->pointer_size };
	struct pointer_slot slot;

	return read_pointer_slot(table->file, table->layout, at, &slot) ? slot.value.value : 0;
}

/* From the start of the text to the end of the last function. */
static u64 text_size(const struct go_table *table)
{
	return word_at(table, table->fields[FIELD_FUNCTIONS] +
				      table->fields[FIELD_FUNCTION_COUNT] * PAIR_SIZE);
}

/* The runtime's own record is believed if it agrees with the table. Else 0. */
static u64 text_in_module_data(const struct go_table *table)
{
	GElf_Shdr module;
	u64 text;

	if (!elf_file__section(table->file, ".go.module", &module) ||
	    go_table__pointer(table, module.sh_addr, MODULE_TABLE) !=
		    site__address(table->site).value)
		return 0;
	text = go_table__pointer(table, module.sh_addr, MODULE_TEXT);
	return go_table__pointer(table, module.sh_addr, MODULE_LAST_PC) == text + text_size(table) ?
		       text :
		       0;
}

/* Go 1.26 leaves it out of the header. A guess holds if it puts the entry point right. */
static bool find_text(const struct go_table *table, u64 *text)
{
	struct symbol symbol;
	GElf_Shdr header;

	*text = go_table__pointer(table, site__address(table->site).value + MAGIC_SIZE, FIELD_TEXT) ?:
			text_in_module_data(table);
	if (*text)
		return true;
	if (!elf_file__section(table->file, ".text", &header))
		return false;
	*text = header.sh_addr;
	for (u64 i = 0; i < table->fields[FIELD_FUNCTION_COUNT]; i++) {
		if (go_table__function(table, *text, i, &symbol) &&
		    starts_with(symbol.name, "_rt0_") &&
		    site__address(symbol.site).value == table->file->header.e_entry)
			return true;
	}
	return false;
}

bool go_table__open(struct go_table *table, u64 *text)
{
	struct elf_symtab symtab;

	return !elf_symtab__open(&symtab, table->file, SHT_SYMTAB) && find_table(table) &&
	       find_text(table, text);
}

static void add_label(struct symbols *symbols, const struct go_table *table, const char *name,
		      u64 address)
{
	struct symbol label = { .name = name, .kind = SYMBOL_LABEL };

	if (layout__code_at(table->layout, (struct image_addr){ address }, &label.site))
		symbols__add(symbols, &label);
}

void symbols__add_go(struct symbols *symbols, const struct layout *layout,
		     const struct elf_file *file)
{
	struct go_table table = { layout, file };
	struct symbol symbol;
	u64 text, count;

	if (!go_table__open(&table, &text))
		return;
	count = table.fields[FIELD_FUNCTION_COUNT];
	for (u64 i = 0; i < count; i++) {
		if (go_table__function(&table, text, i, &symbol))
			symbols__add(symbols, &symbol);
	}
	add_label(symbols, &table, "runtime.text", text);
	add_label(symbols, &table, "runtime.etext", text + text_size(&table));
}
