// SPDX-License-Identifier: GPL-2.0
#include "util/target/target.h"

#include <errno.h>

#include "util/base/file.h"
#include "util/btf/types.h"

/* @base is NULL for vmlinux. */
static struct error *open_running(const struct target *target, const struct btf_types *base,
				  struct btf_types **result)
{
	struct context *context = target->context;
	const char *path = arena__printf(context->arena, "%s/kernel/btf/%s", context->sysfs,
					 base ? target->name : "vmlinux");

	if (!file__exists(path))
		return error__new(ENOENT, "There is no BTF either: %s is missing (CONFIG_%s).",
				  path, base ? "DEBUG_INFO_BTF_MODULES" : "DEBUG_INFO_BTF");
	return btf_types__open_running(context->arena, path, target->arch, base, result);
}

static struct error *open_btf(struct target *target)
{
	struct targets *targets = target->owner;

	if (target->kind == TARGET_KERNEL && !target->is_running) {
		TRY(btf_types__open_vmlinux(target->context->arena, target->file, &target->btf));
		return target->btf ? NULL : error__new(ENOENT, "It has no BTF either.");
	}
	/* A module's BTF extends that of one vmlinux. Only loading it shows that it is this one. */
	if (!target->is_running)
		return error__new(
			ENOENT,
			"A module's BTF serves only while it is loaded, and -m gives its name.");
	if (!targets->running_btf)
		TRY(open_running(target, NULL, &targets->running_btf));
	if (target->kind == TARGET_MODULE)
		return open_running(target, targets->running_btf, &target->btf);
	target->btf = targets->running_btf;
	return NULL;
}

struct error *target__btf(struct target *target, struct btf_types **result)
{
	if (!target->btf)
		TRY(open_btf(target));
	*result = target->btf;
	return NULL;
}
