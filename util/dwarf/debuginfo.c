// SPDX-License-Identifier: GPL-2.0
#include "util/dwarf/debuginfo.h"

#include <errno.h>

#include "util/dwarf/supplement.h"
#include "util/elf/relocate.h"
#include "util/index/unpacked.h"

static void debuginfo__release(void *object)
{
	struct debuginfo *debuginfo = object;

	dwarf_cfi_end(debuginfo->eh_frame);
}

static void release_dwarf(void *dwarf)
{
	dwarf_end(dwarf);
}

struct error *open_dwarf(struct arena *arena, const struct elf_file *file, Dwarf **dwarf)
{
	*dwarf = dwarf_begin_elf(file->elf, DWARF_C_READ, NULL);
	if (!*dwarf)
		return error__new(EBADMSG, "Failed to read the DWARF of %s: %s", file->path,
				  dwarf_errmsg(-1));
	arena__on_release(arena, release_dwarf, *dwarf);
	return NULL;
}

struct error *debuginfo__open(struct context *context, const struct layout *layout,
			      const struct elf_file *image, struct elf_file *file,
			      struct elf_file *supplement, struct debuginfo **result)
{
	struct arena *arena = context->arena;
	struct debuginfo *debuginfo = arena__new(arena, struct debuginfo);
	struct relocator *relocator = NULL;
	Dwarf *shared = NULL;

	TRY(unpack_sections_once(context, file, &file));
	if (supplement) {
		TRY(unpack_sections_once(context, supplement, &supplement));
		TRY(elf_file__has_dwarf(supplement) ?
			    open_dwarf(arena, supplement, &shared) :
			    open_string_supplement(arena, supplement, &shared));
		TRY(respell_supplement_references(arena, &file));
	}
	/* By e_type alone: a vmlinux may carry relocations that the linker has already applied. */
	if (layout->is_relocatable) {
		struct section_map map = layout__map_sections(layout, arena, file);

		TRY(relocator__new(arena, file, &map, &relocator));
	}
	*debuginfo = (struct debuginfo){
		.context = context,
		.arena = arena,
		.layout = layout,
		.file = file,
		.image = image,
		.supplement = supplement,
		.relocator = relocator,
	};
	TRY(open_dwarf(arena, file, &debuginfo->dwarf));
	if (shared)
		dwarf_setalt(debuginfo->dwarf, shared);
	arena__on_release(arena, debuginfo__release, debuginfo);
	*result = debuginfo;
	return NULL;
}

Dwarf_Frame *debuginfo__frame_at(struct debuginfo *debuginfo, struct image_addr pc)
{
	Dwarf_Frame *frame;

	if (!debuginfo->dwarf)
		return NULL;
	/* A module's .eh_frame is not relocated. */
	if (!debuginfo->eh_frame && !debuginfo->layout->is_relocatable)
		debuginfo->eh_frame = dwarf_getcfi_elf(debuginfo->image->elf);
	if (!dwarf_cfi_addrframe(debuginfo->eh_frame, pc.value, &frame))
		return frame;
	if (debuginfo->relocator &&
	    error__ignore(relocator__apply_section(debuginfo->relocator, ".debug_frame")))
		return NULL;
	if (!dwarf_cfi_addrframe(dwarf_getcfi(debuginfo->dwarf), pc.value, &frame))
		return frame;
	return NULL;
}
