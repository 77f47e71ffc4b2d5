/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_ELF_RELOCATE_H
#define PERF_ELF_RELOCATE_H

#include "util/base/progress.h"
#include "util/elf/layout.h"

/*
 * Applies the relocations of a module's debug sections, in memory, against the bases in a section
 * map. Addresses in its DWARF are then those of the layout. A large module has millions, so they
 * can be applied in parts; none is ever applied twice. Make only one for a file.
 */
struct relocator;

/* The sections must be unpacked already. Applies nothing yet. */
struct error *relocator__new(struct arena *arena, const struct elf_file *file,
			     const struct section_map *map, struct relocator **result);

/* Applies all that is left. Once anything has failed, so does this. */
struct error *relocator__apply_all(struct relocator *relocator, struct progress *progress);

/* @name is that of the section to patch. */
struct error *relocator__apply_section(struct relocator *relocator, const char *name);

/* Whether the relocations are sound and in order, as all that follows needs. It reads them all. */
bool relocator__can_go_by_unit(const struct relocator *relocator);

/*
 * Applies those of the bytes from @start up to @end of .debug_info, whose data is at @info, and
 * those of the line table and the lists that they refer to.
 */
struct error *relocator__apply_unit(struct relocator *relocator, const void *info, u64 start,
				    u64 end);

/* Applies the first @count from the offset @start on. */
struct error *relocator__apply_next(struct relocator *relocator, const void *info, u64 start,
				    size_t count);

/* Whether some are still to be applied, and hold each offset of a string as the file would. */
bool relocator__has_plain_addends(const struct relocator *relocator);

/* The entries, as bytes, of those from @start up to @end. */
const void *relocator__entries(const struct relocator *relocator, const void *info, u64 start,
			       u64 end, size_t *size);

#endif
