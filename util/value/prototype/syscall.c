// SPDX-License-Identifier: GPL-2.0
/*
 * SYSCALL_DEFINE(openat, ...) makes up to three functions:
 *
 *   __x64_sys_openat(regs)     the wrapper, where the architecture has them; else an alias of
 *   __se_sys_openat(long ...)  which calls
 *   __do_sys_openat(...)       which has the real names and types, and is nearly always inlined.
 *
 * Only the outermost has an entry that every call passes, and a return. So the probe goes there,
 * and the parameters of the innermost are located in what the outermost is given.
 */
#include "util/value/prototype/syscall.h"

#include <errno.h>

#include "util/base/string.h"
#include "util/dwarf/die.h"
#include "util/value/prototype/syscall-event.h"

bool may_be_syscall(const struct probe_place *place)
{
	return place->target->kind == TARGET_KERNEL && place->kind == PLACE_ENTRY &&
	       place->symbol && starts_with(place->function, "sys_");
}

static bool read_from_dwarf(struct probe_place *place, struct prototype *prototype)
{
	const char *name = arena__printf(prototype->arena, "__do_%s", place->function);
	Dwarf_Die unit;

	if (!place->scope.addr || !dwarf_diecu(&place->scope, &unit, NULL, NULL))
		return false;
	die_for_each_child(function, &unit) {
		Dwarf_Die origin;

		if (dwarf_tag(&function) != DW_TAG_subprogram || !die__has_name(&function, name))
			continue;
		origin = die__origin(&function);
		die__reference(&origin, DW_AT_type, &prototype->result);
		die_for_each_child(child, &origin) {
			struct parameter parameter = { dwarf_diename(&child) ?: "" };

			/* On x86, SYSCALL_DEFINE0 passes on the wrapper's registers as __unused. */
			if (dwarf_tag(&child) == DW_TAG_formal_parameter &&
			    !streq(parameter.name, "__unused") &&
			    die__reference(&child, DW_AT_type, &parameter.type))
				vec__push(prototype->arena, &prototype->parameters, parameter);
		}
		return true;
	}
	return false;
}

static bool has_alias(const struct probe_place *place, const char *prefix, const char *name)
{
	const struct symbol *alias =
		symbols__named(place->target->symbols,
			       arena__printf(place->target->context->arena, "%s%s", prefix, name));

	return alias && site__equal(alias->site, place->symbol->site);
}

/* Before Linux 4.17 the middle function was SyS_openat. */
static bool takes_longs(const struct probe_place *place)
{
	return has_alias(place, "__se_", place->function) ||
	       has_alias(place, "SyS_", place->function + strlen("sys_"));
}

static bool has_wrapper_name(const struct probe_place *place)
{
	const struct syscall_convention *convention = place->target->arch->syscalls;

	return convention && has_alias(place, convention->wrapper_prefix, place->function);
}

struct error *syscall_prototype(struct probe_place *place, struct prototype *prototype)
{
	bool is_direct = takes_longs(place);

	if (!is_direct && !has_wrapper_name(place))
		return error__new(ENOENT, "%s is no system call.", place->function);
	if (!read_from_dwarf(place, prototype))
		TRY(read_syscall_event(place, prototype));
	if (is_direct)
		return prototype__place_by_convention(prototype);
	prototype__place_in_saved_registers(prototype, prototype->arch->syscalls);
	prototype->keeps_parameters = !syscall_clears_registers(place->function);
	return NULL;
}

bool is_syscall_wrapper(struct probe_place *place)
{
	const struct target *kernel = place->target;
	struct prototype prototype = { kernel->context->arena, kernel->arch };

	if (!may_be_syscall(place) || takes_longs(place) || !has_wrapper_name(place))
		return false;
	/* Without a prefix, the name may be a plain function's, as sys_fillrect is. */
	return *kernel->arch->syscalls->wrapper_prefix ||
	       !error__ignore(syscall_prototype(place, &prototype));
}
