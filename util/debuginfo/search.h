/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_DEBUGINFO_SEARCH_H
#define PERF_DEBUGINFO_SEARCH_H

#include "util/base/context.h"
#include "util/elf/file.h"

/*
 * The search for one target's debug info, and what it has seen on the way. A file counts only if it
 * has the build ID that is asked for or, lacking one, the checksum in .gnu_debuglink.
 */
struct debug_search {
	struct context *context;
	const char *given; /* --debug-file, or NULL */
	bool stays_local;  /* of debuginfod, only earlier downloads count */

	struct strings absent;	 /* places that had no file, or one without DWARF */
	struct strings refusals; /* a sentence for each file that was there and did not do */
};

/* These give a file with DWARF before one with only symbols, or NULL. */
struct elf_file *debug_search__vmlinux(struct debug_search *search, const char *release,
				       const char *build_id);
struct elf_file *debug_search__by_build_id(struct debug_search *search, const char *build_id);
struct elf_file *debug_search__for_image(struct debug_search *search, const struct elf_file *image);

/* The file that dwz has moved shared DWARF to. *@result is NULL if @debug_file needs none. */
struct error *debug_search__supplement(struct debug_search *search, const struct elf_file *image,
				       const struct elf_file *debug_file, struct elf_file **result);

/* For a search that has found no DWARF: warns of each file that it has refused. */
void debug_search__warn(const struct debug_search *search);

/* Adds to @error where the search has looked and what it has refused. */
struct error *debug_search__report(const struct debug_search *search, struct error *error)
	__attribute__((returns_nonnull));

/* Fails, with both build IDs, unless @file is the debug file of @image. */
struct error *check_debug_file(const struct elf_file *file, const struct elf_file *image);

/* The same against the build ID of @owner, which is a description. */
struct error *check_build_id(const struct elf_file *file, const char *build_id, const char *owner);

#endif
