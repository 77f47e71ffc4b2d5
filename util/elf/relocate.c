// SPDX-License-Identifier: GPL-2.0
/*
 * A module is not linked, so the addresses and section offsets in its DWARF are blank until its
 * relocations are applied:
 *
 *	in the file   DW_AT_low_pc 0, with the relocation ".text + 0x40"
 *	in memory     DW_AT_low_pc 0x10040, if the layout has put .text at 0x10000
 *
 * libdwfl can do this, but it picks its own section bases and takes six times as long on a large
 * module.
 */
#include "util/elf/relocate.h"

#include <errno.h>
#include <limits.h>
#include <stdatomic.h>
#include <sys/param.h>

#include "util/base/bytes.h"
#include "util/base/parallel.h"
#include "util/base/string.h"
#include "util/base/vec.h"

/* A batch is what is applied at once, by one thread. */
#define BATCH_SIZE 256
/* How many relocations are read to find where a unit's part of another section ends. */
#define MAX_LOOKAHEAD 65536
#define MAX_TABLES_BY_UNIT 16
#define CHECKED_AT_ONCE 8192
#define FETCH_DISTANCE 128

enum batch_state {
	BATCH_PENDING,
	BATCH_APPLIED,
	BATCH_UNKNOWN_TYPE,
	BATCH_OUT_OF_BOUNDS,
};

struct relocation_table {
	const char *name; /* of the section that it patches */
	size_t section_index;
	Elf_Data *entries;
	size_t count;
	u8 *bytes;
	size_t size;
	u8 *batch_states;
	size_t batch_count;
};

struct relocator {
	const struct elf_file *file;
	struct section_map map;
	struct elf_symtab symtab;
	VEC(struct relocation_table) tables;
	bool is_complete;
};

static u64 combine(enum relocation_operation operation, u64 old, u64 value)
{
	if (operation == RELOCATION_SET)
		return value;
	return operation == RELOCATION_ADD ? old + value : old - value;
}

/* The number keeps the length that the assembler gave it. */
static bool patch_uleb128(u8 *place, size_t room, enum relocation_operation operation, u64 value)
{
	size_t length = 0;
	u64 number = 0;

	do {
		if (length == room || length == 10)
			return false;
		number |= (u64)(place[length] & 0x7f) << (7 * length);
	} while (place[length++] & 0x80);
	number = combine(operation, number, value);
	for (size_t i = 0; i < length; i++, number >>= 7)
		place[i] = (place[i] & 0x80) | (number & 0x7f);
	return true;
}

static bool patch(u8 *place, size_t room, bool is_big_endian, struct relocation_kind kind,
		  u64 value)
{
	size_t size = (kind.bits + 7) / 8;
	u64 old, mask;

	if (!kind.bits)
		return patch_uleb128(place, room, kind.operation, value);
	if (size > room)
		return false;
	/* The old bytes are read only if needed: reading first would fault the page in twice. */
	if (kind.operation != RELOCATION_SET || kind.bits % 8) {
		mask = ~0ULL >> (64 - kind.bits);
		old = load_number(place, size, is_big_endian);
		value = (old & ~mask) | (combine(kind.operation, old, value) & mask);
	}
	store_number(place, size, is_big_endian, value);
	return true;
}

/* libelf has put the entries in host order, but a file need not align them. */
static inline GElf_Rela read_relocation(const struct relocator *relocator,
					const struct relocation_table *table, size_t index)
{
	GElf_Rela relocation = {};
	GElf_Rel plain = {};

	if (table->entries->d_type == ELF_T_REL) {
		gelf_getrel(table->entries, (int)index, &plain);
		return (GElf_Rela){ plain.r_offset, plain.r_info, 0 };
	}
	if (relocator->file->header.e_ident[EI_CLASS] == ELFCLASS64)
		memcpy(&relocation, (const u8 *)table->entries->d_buf + index * sizeof(relocation),
		       sizeof(relocation));
	else
		gelf_getrela(table->entries, (int)index, &relocation);
	return relocation;
}

static bool symbol_value(const struct relocator *relocator, size_t index, u64 *value)
{
	const struct section *section;
	size_t section_index;
	GElf_Sym symbol;

	if (!elf_symtab__get(&relocator->symtab, index, &symbol, &section_index))
		return false;
	section = section_map__get(&relocator->map, section_index);
	*value = symbol.st_value + (section ? section->start.value : 0);
	return true;
}

static struct relocation_kind kind_of(const struct arch *arch, const GElf_Rela *relocation)
{
	size_t type = GELF_R_TYPE(relocation->r_info);

	return type < arch->relocation_count ? arch->relocations[type] : (struct relocation_kind){};
}

/* RISC-V patches a place with a pair of relocations, which must stay together and in order. */
static size_t batch_start(const struct relocator *relocator, const struct relocation_table *table,
			  size_t batch)
{
	size_t index = batch * BATCH_SIZE;

	if (index >= table->count)
		return table->count;
	return index + (index && read_relocation(relocator, table, index - 1).r_offset ==
					 read_relocation(relocator, table, index).r_offset);
}

static enum batch_state apply_batch(struct relocator *relocator,
				    const struct relocation_table *table, size_t batch)
{
	size_t index = batch_start(relocator, table, batch), symbol = SIZE_MAX;
	size_t end = batch_start(relocator, table, batch + 1);
	const struct elf_file *file = relocator->file;
	u64 base = 0;

	for (; index < end; index++) {
		GElf_Rela relocation = read_relocation(relocator, table, index);
		struct relocation_kind kind = kind_of(file->arch, &relocation);
		u64 offset = relocation.r_offset;

		if (kind.operation == RELOCATION_NONE)
			continue;
		if (kind.operation == RELOCATION_UNKNOWN)
			return BATCH_UNKNOWN_TYPE;
		/* Without an explicit addend, the place itself holds it. */
		if (table->entries->d_type == ELF_T_REL)
			kind.operation = RELOCATION_ADD;
		if (symbol != GELF_R_SYM(relocation.r_info)) {
			symbol = GELF_R_SYM(relocation.r_info);
			if (!symbol_value(relocator, symbol, &base))
				return BATCH_OUT_OF_BOUNDS;
		}
		if (offset >= table->size ||
		    !patch(table->bytes + offset, table->size - offset, file->is_big_endian, kind,
			   base + relocation.r_addend))
			return BATCH_OUT_OF_BOUNDS;
	}
	return BATCH_APPLIED;
}

static struct error *explain_failure(const struct relocator *relocator,
				     const struct relocation_table *table, size_t batch)
{
	const struct elf_file *file = relocator->file;

	for (size_t i = batch * BATCH_SIZE;
	     table->batch_states[batch] == BATCH_UNKNOWN_TYPE && i < table->count; i++) {
		GElf_Rela relocation = read_relocation(relocator, table, i);

		if (kind_of(file->arch, &relocation).operation == RELOCATION_UNKNOWN)
			return error__new(ENOTSUP, "%s: %s has a relocation of unknown type %zu.",
					  file->path, table->name,
					  (size_t)GELF_R_TYPE(relocation.r_info));
	}
	return error__new(EBADMSG, "%s is damaged: a relocation of %s is out of bounds.",
			  file->path, table->name);
}

struct batch_range {
	struct relocator *relocator;
	const struct relocation_table *table;
	size_t first, end;
};

static void run_batch(void *shared, size_t worker __maybe_unused, size_t item)
{
	const struct batch_range *range = shared;
	size_t batch = range->first + item;

	if (range->table->batch_states[batch] == BATCH_PENDING)
		range->table->batch_states[batch] =
			apply_batch(range->relocator, range->table, batch);
}

static struct error *apply_batches(struct batch_range range, struct progress *progress)
{
	const struct parallel_job job = {
		.run = run_batch,
		.shared = &range,
		.count = range.end - range.first,
		.bytes = (u64)(range.end - range.first) * BATCH_SIZE * sizeof(GElf_Rela),
		.progress = progress,
		.work = "Relocating debug info",
	};

	parallel_job__run(&job);
	for (size_t batch = range.first; batch < range.end; batch++) {
		if (range.table->batch_states[batch] != BATCH_APPLIED)
			return explain_failure(range.relocator, range.table, batch);
	}
	return NULL;
}

struct error *relocator__apply_all(struct relocator *relocator, struct progress *progress)
{
	if (relocator->is_complete)
		return NULL;
	vec_for_each(table, &relocator->tables)
		TRY(apply_batches((struct batch_range){ relocator, table, 0, table->batch_count },
				  progress));
	relocator->is_complete = true;
	return NULL;
}

struct error *relocator__apply_section(struct relocator *relocator, const char *name)
{
	vec_for_each(table, &relocator->tables) {
		if (streq(table->name, name))
			TRY(apply_batches(
				(struct batch_range){ relocator, table, 0, table->batch_count },
				NULL));
	}
	return NULL;
}

struct table_check {
	const struct relocator *relocator;
	const struct relocation_table *table;
	atomic_bool has_failed;
};

/* Nearly all entries differ from the one before only in a later place and in their addend. */
static size_t skip_alike(const struct relocation_table *table, size_t index, size_t end, u64 info,
			 u64 *previous)
{
	const u8 *entries = table->entries->d_buf;
	u64 offset = *previous, limit = table->size - MIN(table->size, sizeof(u64));

	for (; index < end; index++) {
		GElf_Rela next;

		memcpy(&next, entries + index * sizeof(next), sizeof(next));
		__builtin_prefetch(entries + (index + FETCH_DISTANCE) * sizeof(next));
		if (next.r_info != info || next.r_offset < offset || next.r_offset >= limit)
			break;
		offset = next.r_offset;
	}
	*previous = offset;
	return index;
}

static void check_entries(void *shared, size_t worker __maybe_unused, size_t item)
{
	struct table_check *check = shared;
	const struct relocator *relocator = check->relocator;
	const struct relocation_table *table = check->table;
	size_t index = item * CHECKED_AT_ONCE, end = MIN(index + CHECKED_AT_ONCE, table->count);
	u64 previous = index ? read_relocation(relocator, table, index - 1).r_offset : 0;

	while (index < end) {
		GElf_Rela relocation = read_relocation(relocator, table, index++);
		struct relocation_kind kind = kind_of(relocator->file->arch, &relocation);

		if (relocation.r_offset < previous || relocation.r_offset >= table->size ||
		    relocation.r_offset + kind.bits / 8 > table->size ||
		    kind.operation == RELOCATION_UNKNOWN ||
		    GELF_R_SYM(relocation.r_info) >= relocator->symtab.count) {
			check->has_failed = true;
			return;
		}
		previous = relocation.r_offset;
		if (relocator->file->header.e_ident[EI_CLASS] == ELFCLASS64)
			index = skip_alike(table, index, end, relocation.r_info, &previous);
	}
}

bool relocator__can_go_by_unit(const struct relocator *relocator)
{
	vec_for_each(table, &relocator->tables) {
		struct table_check check = { relocator, table };

		if (table->entries->d_type != ELF_T_RELA)
			return false;
		parallel_job__run(&(struct parallel_job){ check_entries, &check,
							  (table->count + CHECKED_AT_ONCE - 1) /
								  CHECKED_AT_ONCE,
							  table->entries->d_size });
		if (check.has_failed)
			return false;
	}
	return relocator->tables.count <= MAX_TABLES_BY_UNIT;
}

static size_t count_before(const struct relocator *relocator, const struct relocation_table *table,
			   u64 offset)
{
	size_t low = 0, high = table->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (read_relocation(relocator, table, middle).r_offset < offset)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* Applies at least the relocations from number @first up to @end. */
static struct error *apply_some(struct relocator *relocator, const struct relocation_table *table,
				size_t first, size_t end)
{
	if (first >= end)
		return NULL;
	return apply_batches((struct batch_range){ relocator, table,
						   first ? (first - 1) / BATCH_SIZE : 0,
						   (end - 1) / BATCH_SIZE + 1 },
			     NULL);
}

/* The part of a section that one unit uses. */
struct share {
	bool is_used;
	u64 start;
	u64 last; /* where its last list starts */
	u64 end;  /* where the next unit's first list starts; 0 if unknown */
};

struct share_finder {
	const struct relocator *relocator;
	struct share shares[MAX_TABLES_BY_UNIT]; /* by table */
	size_t open_count;			 /* of those used and without an end */

	size_t symbol; /* the last one seen */
	u64 symbol_offset;
	struct share *symbol_share;
};

static void share_finder__look_up(struct share_finder *finder, size_t index)
{
	const struct relocator *relocator = finder->relocator;
	size_t section_index = 0;
	GElf_Sym symbol = {};

	elf_symtab__get(&relocator->symtab, index, &symbol, &section_index);
	finder->symbol = index;
	finder->symbol_offset = symbol.st_value;
	finder->symbol_share = NULL;
	for (size_t i = 0; i < relocator->tables.count && i < MAX_TABLES_BY_UNIT; i++) {
		if (relocator->tables.items[i].section_index == section_index)
			finder->symbol_share = &finder->shares[i];
	}
}

static void share_finder__add(struct share_finder *finder, GElf_Rela relocation, bool is_own)
{
	struct share *share;
	u64 offset;

	if (GELF_R_SYM(relocation.r_info) != finder->symbol)
		share_finder__look_up(finder, GELF_R_SYM(relocation.r_info));
	share = finder->symbol_share;
	offset = finder->symbol_offset + relocation.r_addend;
	if (!share)
		return;
	if (is_own && !share->is_used) {
		*share = (struct share){ true, offset, offset };
		finder->open_count++;
	} else if (is_own) {
		share->start = offset < share->start ? offset : share->start;
		share->last = offset > share->last ? offset : share->last;
	} else if (share->is_used && !share->end && offset > share->last) {
		share->end = offset;
		finder->open_count--;
	}
}

static struct error *apply_unit(struct relocator *relocator, const struct relocation_table *info,
				size_t first, size_t end)
{
	struct share_finder finder = { relocator };

	TRY(apply_some(relocator, info, first, end));
	for (size_t i = first; i < info->count && i < end + MAX_LOOKAHEAD; i++) {
		if (i >= end && !finder.open_count)
			break;
		share_finder__add(&finder, read_relocation(relocator, info, i), i < end);
	}
	for (size_t i = 0; i < relocator->tables.count && i < MAX_TABLES_BY_UNIT; i++) {
		const struct relocation_table *table = &relocator->tables.items[i];
		const struct share *share = &finder.shares[i];

		if (share->is_used && table != info)
			TRY(apply_some(relocator, table,
				       count_before(relocator, table, share->start),
				       count_before(relocator, table, share->end ?: UINT64_MAX)));
	}
	return NULL;
}

/* NULL if nothing is left to do to those bytes. */
static const struct relocation_table *pending_table(const struct relocator *relocator,
						    const void *bytes)
{
	vec_for_each(table, &relocator->tables) {
		if (table->bytes == bytes && !relocator->is_complete)
			return table;
	}
	return NULL;
}

struct error *relocator__apply_unit(struct relocator *relocator, const void *info, u64 start,
				    u64 end)
{
	const struct relocation_table *table = pending_table(relocator, info);

	return table ? apply_unit(relocator, table, count_before(relocator, table, start),
				  count_before(relocator, table, end)) :
		       NULL;
}

struct error *relocator__apply_next(struct relocator *relocator, const void *info, u64 start,
				    size_t count)
{
	const struct relocation_table *table = pending_table(relocator, info);
	size_t first = table ? count_before(relocator, table, start) : 0;

	return table ? apply_some(relocator, table, first, MIN(first + count, table->count)) : NULL;
}

static size_t section_number(const struct elf_file *file, const char *name)
{
	GElf_Shdr header;
	Elf_Scn *scn = elf_file__section(file, name, &header);

	return scn ? elf_ndxscn(scn) : SIZE_MAX;
}

/* Most assemblers count from the section. RISC-V's keeps a label for each string. */
bool relocator__has_plain_addends(const struct relocator *relocator)
{
	size_t strings = section_number(relocator->file, ".debug_str"), section;
	size_t paths = section_number(relocator->file, ".debug_line_str");
	GElf_Sym symbol;

	if (relocator->is_complete || relocator->file->is_big_endian != (BYTE_ORDER == BIG_ENDIAN))
		return false;
	for (size_t i = 0; i < relocator->symtab.count; i++) {
		if (elf_symtab__get(&relocator->symtab, i, &symbol, &section) && symbol.st_value &&
		    (section == strings || section == paths))
			return false;
	}
	return true;
}

const void *relocator__entries(const struct relocator *relocator, const void *info, u64 start,
			       u64 end, size_t *size)
{
	const struct relocation_table *table = pending_table(relocator, info);
	size_t entry_size = gelf_fsize(relocator->file->elf, ELF_T_RELA, 1, EV_CURRENT), first;

	*size = 0;
	if (!table)
		return NULL;
	first = count_before(relocator, table, start);
	*size = (MAX(count_before(relocator, table, end), first) - first) * entry_size;
	return (const u8 *)table->entries->d_buf + first * entry_size;
}

static struct error *add_table(struct relocator *relocator, struct arena *arena, Elf_Scn *scn,
			       Elf_Scn *patched, const char *name)
{
	const struct elf_file *file = relocator->file;
	struct relocation_table table = { name, elf_ndxscn(patched), elf_getdata(scn, NULL) };
	const Elf_Data *data = elf_getdata(patched, NULL);
	GElf_Shdr header;

	if (!table.entries || !data || !data->d_buf ||
	    (table.entries->d_type != ELF_T_RELA && table.entries->d_type != ELF_T_REL))
		return error__new(EBADMSG, "Failed to read %s of %s: %s", name, file->path,
				  elf_errmsg(-1));
	table.count =
		table.entries->d_size / gelf_fsize(file->elf, table.entries->d_type, 1, EV_CURRENT);
	/* A relocation could overwrite the last string's NUL, or a symbol that was checked. */
	if (ends_with(name, "_str") || !gelf_getshdr(patched, &header) ||
	    header.sh_type != SHT_PROGBITS)
		return error__new(EBADMSG, "%s is damaged: %s must not have relocations.",
				  file->path, name);
	if (table.count > INT_MAX)
		return error__new(EFBIG, "%s has too many relocations for %s.", file->path, name);
	if (pending_table(relocator, data->d_buf) && data->d_size)
		return error__new(EBADMSG, "%s is damaged: %s has two tables of relocations.",
				  file->path, name);
	table.bytes = data->d_buf;
	table.size = data->d_size;
	table.batch_count = (table.count + BATCH_SIZE - 1) / BATCH_SIZE;
	table.batch_states = arena__alloc(arena, table.batch_count, 1);
	vec__push(arena, &relocator->tables, table);
	return NULL;
}

struct extent {
	u64 start;
	u64 size;
};

static int compare_starts(const void *a, const void *b)
{
	return COMPARE(((const struct extent *)a)->start, ((const struct extent *)b)->start);
}

/*
 * Whether sections share bytes with each other or with the headers. No linker writes such a file,
 * and a write to one section would change what has been checked of another.
 */
static bool elf_file__has_overlaps(const struct elf_file *file)
{
	VEC(struct extent) extents = {};
	GElf_Shdr header;
	ARENA(scratch);

	vec__push(&scratch, &extents,
		  (struct extent){ 0, gelf_fsize(file->elf, ELF_T_EHDR, 1, EV_CURRENT) });
	vec__push(&scratch, &extents,
		  (struct extent){
			  file->header.e_shoff,
			  gelf_fsize(file->elf, ELF_T_SHDR, file->section_count, EV_CURRENT) });
	for (Elf_Scn *scn = NULL; (scn = elf_nextscn(file->elf, scn));) {
		if (gelf_getshdr(scn, &header) && header.sh_type != SHT_NOBITS && header.sh_size)
			vec__push(&scratch, &extents,
				  (struct extent){ header.sh_offset, header.sh_size });
	}
	vec__sort(&extents, compare_starts);
	for (size_t i = 1; i < extents.count; i++) {
		if (extents.items[i].start - extents.items[i - 1].start < extents.items[i - 1].size)
			return true;
	}
	return false;
}

struct error *relocator__new(struct arena *arena, const struct elf_file *file,
			     const struct section_map *map, struct relocator **result)
{
	struct relocator *relocator = arena__new(arena, struct relocator);

	relocator->file = file;
	relocator->map = *map;
	if (elf_file__has_overlaps(file))
		return error__new(EBADMSG, "%s is damaged: its sections overlap.", file->path);
	if (!elf_symtab__open(&relocator->symtab, file, SHT_SYMTAB))
		return error__new(EBADMSG, "%s has no symbol table to relocate its DWARF with.",
				  file->path);
	for (Elf_Scn *scn = NULL; (scn = elf_nextscn(file->elf, scn));) {
		GElf_Shdr header, patched_header;
		Elf_Scn *patched;
		const char *name;

		if (!gelf_getshdr(scn, &header) ||
		    (header.sh_type != SHT_RELA && header.sh_type != SHT_REL))
			continue;
		patched = elf_getscn(file->elf, header.sh_info);
		if (!gelf_getshdr(patched, &patched_header))
			continue;
		name = elf_file__section_name(file, &patched_header);
		if (starts_with(name, ".debug_"))
			TRY(add_table(relocator, arena, scn, patched, name));
	}
	*result = relocator;
	return NULL;
}
