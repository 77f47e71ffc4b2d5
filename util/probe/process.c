// SPDX-License-Identifier: GPL-2.0
#include "util/probe/process.h"

#include <errno.h>

#include "util/target/process.h"
#include "util/target/program.h"

static bool exports(struct target *library, struct name_pattern function)
{
	struct symbol_list symbols = {};

	symbols__find(library->symbols, function, &symbols);
	vec_for_each(symbol, &symbols) {
		if ((*symbol)->is_global && (*symbol)->kind <= SYMBOL_IFUNC)
			return true;
	}
	return false;
}

struct error *open_loaded_files(struct targets *targets, struct target_list *loaded)
{
	struct program_paths files = {};

	TRY(list_mapped_files(targets->context, targets->pid, &files));
	vec_for_each(file, &files) {
		struct target *target;

		/* Code that a process generates lies in files of other kinds. */
		if (!error__ignore(targets__located_program(targets, file, &target)))
			vec__push(targets->context->arena, loaded, target);
	}
	return NULL;
}

/* "malloc" means the one that libc exports, and not the loader's private one too. */
struct error *search_loaded_libraries(struct targets *targets, const struct probe_point *point,
				      const struct finder_options *options,
				      struct probe_places *places)
{
	struct arena *arena = targets->context->arena;
	struct target_list all = {}, exporters = {};

	TRY(open_loaded_files(targets, &all));
	vec_for_each(library, &all) {
		if (point->function.text && exports(*library, point->function))
			vec__push(arena, &exporters, *library);
	}
	vec_for_each(library, exporters.count ? &exporters : &all) {
		struct error *error = find_places(*library, point, options, places);

		/* A line is an error in each library that has no debug info, or not that file. */
		if (error && (exporters.count || error->code == ENOTUNIQ))
			return error;
		error__ignore(error);
	}
	return NULL;
}
