// SPDX-License-Identifier: GPL-2.0
#include "util/probe/syscall.h"

#include "arch/convention.h"
#include "util/base/string.h"

struct error *find_syscall_places(struct target *kernel, const struct probe_point *point,
				  struct probe_places *places)
{
	const struct syscall_convention *convention = arch__syscall_convention(kernel->arch);
	const struct finder_options options = { .no_inlines = true };
	struct probe_point wrapper = *point;
	size_t first = places->count;

	if (kernel->kind != TARGET_KERNEL || !convention || !*convention->wrapper_prefix ||
	    !point->function.text || !starts_with(point->function.text, "sys_"))
		return NULL;
	if (point->line || point->lazy_pattern) {
		wrapper.function.text =
			arena__printf(kernel->context->arena, "__do_%s", point->function.text);
		return find_places(kernel, &wrapper, &(struct finder_options){}, places);
	}
	wrapper.function.text = arena__printf(kernel->context->arena, "%s%s",
					      convention->wrapper_prefix, point->function.text);
	TRY(find_places(kernel, &wrapper, &options, places));
	for (size_t i = first; i < places->count; i++) {
		struct probe_place *place = &places->items[i];

		place->function =
			skip_prefix(place->function, convention->wrapper_prefix) ?: place->function;
	}
	return NULL;
}
