// SPDX-License-Identifier: GPL-2.0
#include "util/stream/frames.h"

#include <string.h>

#include "util/dwarf/line.h"
#include "util/dwarf/scope.h"
#include "util/lang/die-name.h"
#include "util/stream/unwind.h"

/* One of the functions at an address. */
struct source_frame {
	const char *inlined; /* its name; NULL for the last, which holds the others */
	struct source_line line;
};

struct file_sources {
	struct target *target; /* with the debug info, where kallsyms has named the addresses */
	struct idmap frames;   /* by the address in the file's own target */
};

const char *inlined_frame_name(struct arena *arena, Dwarf_Die copy)
{
	STRBUF(name);

	die__format_function_name(&copy, &name);
	return arena__strdup(arena, name.length ? name.text : "[unknown]");
}

static struct target *open_kernel_files(struct symbolizer *symbolizer, struct target *symbols)
{
	struct target *target;

	if (error__ignore(symbols->kind == TARGET_KERNEL ?
				  targets__kernel(&symbolizer->targets, &target) :
				  targets__module(&symbolizer->targets, symbols->name, &target)))
		return NULL;
	return target->file ? target : NULL;
}

static void release_sources(void *sources)
{
	idmap__release(&((struct file_sources *)sources)->frames, NULL);
}

static struct file_sources *sources_of(struct symbolizer *symbolizer, struct mapped_file *file)
{
	struct arena *arena = symbolizer->targets.context->arena;

	if (!file->sources) {
		file->sources = arena__new(arena, struct file_sources);
		file->sources->target = file->target->file ?
						file->target :
						open_kernel_files(symbolizer, file->target);
		arena__on_release(arena, release_sources, file->sources);
	}
	return file->sources;
}

/* From kallsyms to the file, by the nearest symbol that has no namesake. */
static bool translate(struct target *from, struct target *to, struct site *site)
{
	const struct symbol *holder, *anchor, *twin;

	if (from == to)
		return true;
	holder = symbols__at(from->symbols, *site);
	anchor = symbols__unique_before(from->symbols, *site);
	twin = holder && anchor ? symbols__named(to->symbols, anchor->name) : NULL;
	/* The sections of a module are loaded apart. */
	return twin &&
	       (from->kind == TARGET_KERNEL || anchor->site.offset == holder->site.offset) &&
	       site__advance(twin->site, site->offset - anchor->site.offset, site);
}

static const struct source_frame *read_frames(struct target *target, struct image_addr pc)
{
	struct arena *arena = target->context->arena;
	struct debuginfo *debuginfo = NULL;
	VEC(struct source_frame) frames = {};
	struct source_line line = {};
	struct dies scopes = {};
	Dwarf_Die outer;
	ARENA(scratch);

	error__ignore(target__debuginfo(target, &debuginfo));
	if (debuginfo && debuginfo->dwarf && debuginfo__subprogram_at(debuginfo, pc, &outer)) {
		scopes_at(&scratch, &outer, pc, &scopes);
		line_at(&outer, pc, &line);
	} else if (debuginfo && debuginfo->dwarf && debuginfo__unit_at(debuginfo, pc, &outer)) {
		line_at(&outer, pc, &line);
	}
	while (scopes.count--) {
		Dwarf_Die *scope = &scopes.items[scopes.count];

		if (dwarf_tag(scope) != DW_TAG_inlined_subroutine)
			continue;
		vec__push(arena, &frames,
			  (struct source_frame){ inlined_frame_name(arena, *scope), line });
		line = line_of_call(scope);
	}
	vec__push(arena, &frames, (struct source_frame){ NULL, line });
	return frames.items;
}

static const struct source_frame *find_frames(const struct frame_walk *walk, u64 address)
{
	static const struct source_frame unknown;
	const struct source_frame *frames;
	struct file_sources *sources;
	struct mapped_file *file;
	struct site site;
	u64 key;

	if (walk->hides_inlined && walk->needs_no_lines)
		return &unknown;
	file = symbolizer__locate(walk->symbolizer, walk->in_kernel ? NULL : walk->task, address,
				  &site);
	sources = file ? sources_of(walk->symbolizer, file) : NULL;
	if (!sources || !sources->target)
		return &unknown;
	key = site__address(site).value;
	frames = idmap__get(&sources->frames, key);
	if (!frames) {
		frames = translate(file->target, sources->target, &site) ?
				 read_frames(sources->target, site__address(site)) :
				 &unknown;
		idmap__set(&sources->frames, key, (void *)frames);
	}
	return frames;
}

/* A return address belongs to the call before it, which may have ended its function. */
static void take_address(struct frame_walk *walk, u64 address)
{
	const struct task *task = walk->in_kernel ? NULL : walk->task;
	bool is_return = walk->is_return;

	walk->outer = symbolizer__resolve(walk->symbolizer, task, address - is_return);
	walk->outer.address += is_return;
	walk->outer.file_address += is_return;
	walk->outer.offset += is_return;
	walk->pending = find_frames(walk, address - is_return);
	walk->is_return = true;
}

bool frame_walk__next(struct frame_walk *walk, struct stack_frame *frame)
{
	const struct source_frame *source;

	while (!walk->pending) {
		u64 address;

		if (!walk->left)
			return false;
		memcpy(&address, walk->next, sizeof(address));
		walk->next += sizeof(address);
		walk->left--;
		if (address == CHAIN_CUT) {
			*frame = (struct stack_frame){ .symbol = "[cut]" };
			return true;
		}
		if (address < (u64)PERF_CONTEXT_MAX) {
			take_address(walk, address);
		} else {
			walk->in_kernel = address == (u64)PERF_CONTEXT_KERNEL;
			walk->is_return = false;
		}
	}
	source = walk->pending;
	*frame = walk->outer;
	frame->source = source->line.number ? source->line.file : NULL;
	frame->line = source->line.number;
	frame->is_inlined = source->inlined && !walk->hides_inlined;
	if (frame->is_inlined)
		frame->symbol = source->inlined;
	walk->pending = frame->is_inlined ? source + 1 : NULL;
	return true;
}
