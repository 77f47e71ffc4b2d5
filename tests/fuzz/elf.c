// SPDX-License-Identifier: GPL-2.0
/* Traced files. Each input is a whole ELF file. */
#include "tests/fuzz/fuzz.h"
#include "util/dwarf/scan/scan.h"
#include "util/elf/relocate.h"
#include "util/elf/slot.h"
#include "util/elf/unpack.h"
#include "util/elf/unwind-index.h"
#include "util/elf/version.h"
#include "util/place/line/listing.h"
#include "util/place/sdt/note.h"
#include "util/probe-event.h"
#include "util/symbol-elf.h"
#include "util/symbol/go.h"
#include "util/value/list.h"

#define MAX_FUNCTIONS 12

static struct elf_file *open_input(struct context *context, char *bytes, size_t size)
{
	struct elf_file *file;

	if (error__ignore(
		    elf_file__from_memory(context->arena, "absent/input", bytes, size, &file)))
		return NULL;
	return file;
}

/* ASan cannot see a read that only strays into the next section. */
static void move_sections_apart(struct arena *arena, struct scan_file *file)
{
	struct scan_section *sections[] = { &file->info,     &file->abbrev,	 &file->str,
					    &file->line_str, &file->str_offsets, &file->addr,
					    &file->ranges,   &file->rnglists,	 &file->line };

	for (size_t i = 0; i < ARRAY_SIZE(sections); i++) {
		size_t size = sections[i]->size;

		sections[i]->bytes =
			size ? memcpy(arena__alloc(arena, size, 1), sections[i]->bytes, size) :
			       NULL;
	}
}

static void scan_unit(struct scanner *scanner, const struct scan_file *file, u64 offset)
{
	struct scanned_functions functions = {};
	struct scanned_ranges ranges = {};
	struct scanned_paths paths = {};
	u64 root;

	scanner__ranges(scanner, offset, &ranges);
	vec_for_each(range, &ranges)
		REQUIRE(range->start < range->end);
	scanner__functions(scanner, offset, &functions);
	vec_for_each(function, &functions) {
		REQUIRE(function->offset > offset && function->offset < file->info.size);
		touch_string(function->name);
	}
	scanner__paths(scanner, offset, &paths);
	vec_for_each(path, &paths) {
		touch_string(path->folder);
		touch_string(path->name);
	}
	scanner__stands_alone(scanner, offset, &root);
}

void fuzz_scanner(struct context *context, char *bytes, size_t size)
{
	const struct elf_file *input = open_input(context, bytes, size);
	struct scan_file file, supplement;
	struct scanner *scanner;

	if (!input)
		return;
	scan_file__init(&file, input->elf);
	move_sections_apart(context->arena, &file);
	scan_file__list_units(&file, context->arena);
	supplement = file;
	file.supplement = size % 2 ? &supplement : NULL;
	scanner = scanner__new(context->arena, &file);
	for (size_t i = 0; i < file.unit_count; i++)
		scan_unit(scanner, &file, file.unit_offsets[i]);
}

static void use_symbol(struct arena *arena, const struct elf_file *file,
		       const struct layout *layout, struct symbols *symbols,
		       const struct symbol *symbol)
{
	struct strings versions = {};
	struct pointer_slot slot;
	struct file_offset offset;
	struct site start;
	const u8 *code;
	size_t size;

	touch_string(symbol->source_file);
	REQUIRE(symbols__named(symbols, symbol->name));
	symbols__at(symbols, symbols__entry(symbols, symbol));
	symbols__unique_before(symbols, symbol->site);
	code = site__bytes(symbol->site, layout, file, &size);
	REQUIRE(!code ||
		(code >= file->bytes && size <= (size_t)(file->bytes + file->size - code)));
	if (layout__file_offset(layout, symbol->site, &offset))
		unwind_index__start_before(file, layout, symbol->site, &start);
	read_pointer_slot(file, layout, site__address(symbol->site), &slot);
	elf_file__symbol_versions(file, arena, symbol->name, 0, &versions);
}

static void relocate(struct arena *arena, const struct elf_file *file, const struct layout *layout)
{
	const Elf_Data *info = elf_file__section_data(file, ".debug_info");
	struct section_map map = layout__map_sections(layout, arena, file);
	struct relocator *relocator;

	if (error__ignore(relocator__new(arena, file, &map, &relocator)))
		return;
	if (info)
		error__ignore(relocator__apply_unit(relocator, info->d_buf, info->d_size / 3,
						    info->d_size / 2));
	error__ignore(relocator__apply_all(relocator, NULL));
}

void fuzz_elf(struct context *context, char *bytes, size_t size)
{
	struct elf_file *file = open_input(context, bytes, size), *mini;
	struct arena *arena = context->arena;
	struct symbols *symbols = symbols__new(arena);
	struct sdt_notes markers = {};
	struct symbol_list all = {};
	struct layout layout;

	if (!file)
		return;
	layout__from_elf(&layout, arena, file);
	symbols__add_elf(symbols, context, &layout, file, false);
	symbols__add_go(symbols, &layout, file);
	find_go_inlined_calls(arena, &layout, file, &(struct strmap){},
			      &(struct go_inlined_calls){});
	sdt_notes__read(arena, file, &markers);
	symbols__finish(symbols);
	symbols__find(symbols, (struct name_pattern){ "*", true }, &all);
	vec_for_each(symbol, &all)
		use_symbol(arena, file, &layout, symbols, *symbol);
	error__ignore(elf_file__mini_debuginfo(file, arena, &mini));
	if (error__ignore(elf_file__unpack_sections(file, arena, &file)))
		return;
	if (layout.is_relocatable)
		relocate(arena, file, &layout);
	/* Relocation writes to the file, which must not undo what has been checked. */
	vec_for_each(symbol, &all)
		touch_string((*symbol)->name);
}

static void plan_probe(struct targets *targets, const struct probe_options *options,
		       const char *text)
{
	struct probe_plan plan = {};
	struct probe_spec spec;

	if (error__ignore(probe_spec__parse(targets->context->arena, text, &spec)))
		return;
	error__ignore(probe_plan__add(&plan, targets, options, &spec));
	vec_for_each(probe, &plan.probes) {
		const struct list_options everything = { .externs = true, .ranges = true };
		struct listed_variables variables = {}, members = {};
		struct probe_point point = {};
		STRBUF(line);

		definition__format(&probe->definition, &line);
		REQUIRE(!strpbrk(line.text, "\n\r\t\033#"));
		error__ignore(find_point(probe->place.target, probe->place.site, &point));
		error__ignore(list_variables(&probe->place, &everything, &variables));
		vec_for_each(variable, &variables)
			error__ignore(list_members(&probe->place, variable->expression, &members));
	}
}

/* All the way from a file to lines for tracefs, through libdw too. */
void fuzz_program(struct context *context, char *bytes, size_t size)
{
	struct targets targets = { context, .offline = true, .stays_local = true };
	struct probe_options options = { .max_probes = DEFAULT_MAX_PROBES, .force = true };
	struct elf_file *file = open_input(context, bytes, size);
	struct arena *arena = context->arena;
	struct listings listings = {};
	struct strings names = {};
	struct target *target;

	if (!file)
		return;
	if (file->header.e_type == ET_REL) {
		target = target__from_file(&targets, TARGET_MODULE, "input", file);
		strmap__set(arena, &targets.modules, options.module = "input", target);
	} else {
		target = target__from_file(&targets, TARGET_PROGRAM, "/absent/input", file);
		strmap__set(arena, &targets.programs, options.program = target->name, target);
	}
	target__function_names(target, &names);
	for (size_t i = 0; i < names.count && i < MAX_FUNCTIONS; i++) {
		static const char *const forms[] = { " $vars", ":2 $params", "%return $retval" };

		plan_probe(&targets, &options,
			   arena__printf(arena, "%s%s", names.items[i],
					 forms[(i + size) % ARRAY_SIZE(forms)]));
	}
	error__ignore(find_listings(target, literal_name(NULL), "parcel.h", 0, &listings));
}
