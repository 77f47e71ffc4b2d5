// SPDX-License-Identifier: GPL-2.0
#include "util/trace/wildcard.h"

#include "util/base/log.h"
#include "util/base/suggest.h"

#define FEW 3

/* That places were skipped matters more than how one of the others is counted. */
void wildcard__fold_notes(struct context *context, const char *pattern, size_t first)
{
	size_t count = context->notes.count - first, kept = first;

	if (count <= FEW || log_level > 0)
		return;
	for (size_t i = first; i < context->notes.count; i++) {
		struct note note = context->notes.items[i];

		if (starts_with(note.text, "Skipped ")) {
			context->notes.items[i] = context->notes.items[kept];
			context->notes.items[kept++] = note;
		}
	}
	count = context->notes.count - kept;
	context__forget_notes(context, kept);
	context__warn(
		context,
		"%zu warnings concern single matches of '%s', such as calls that may be miscounted. -v lists them.",
		count, pattern);
}

void wildcard__tell_untimed(struct context *context, const char *pattern, size_t first,
			    size_t inlined_copies, struct strings *functions)
{
	struct arena *arena = context->arena;
	struct strings parts = {};

	if (log_level <= 0)
		context__forget_notes(context, first);
	strings__sort_unique(functions);
	if (inlined_copies)
		vec__push(arena, &parts,
			  arena__printf(arena, "%zu inlined %s", inlined_copies,
					inlined_copies == 1 ? "copy" : "copies"));
	if (functions->count)
		vec__push(arena, &parts, list_names(arena, functions, "and"));
	if (parts.count)
		context__warn(context, "'%s' leaves out what cannot be timed: %s.", pattern,
			      strings__join(arena, &parts, "; "));
}

void warn_of_unfiltered(struct context *context, const struct strings *labels)
{
	if (labels->count > FEW) {
		context__warn(
			context,
			"%s do not record what the filter tests, so all their hits are shown.",
			list_names(context->arena, labels, "and"));
		return;
	}
	vec_for_each(label, labels)
		context__warn(
			context,
			"%s does not record what the filter tests, so all its hits are shown.",
			*label);
}
