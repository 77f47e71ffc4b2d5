// SPDX-License-Identifier: GPL-2.0
#include "util/plan/operands.h"

#include <ctype.h>
#include <errno.h>

#include "util/base/string.h"

/* What follows the '@' of an operand, or NULL. */
static const char *static_in(const struct definition_argument *argument)
{
	const char *at = strchr(argument->fetch, '@');

	return at && !strchr(argument->fetch, '\\') ? at + 1 : NULL;
}

struct error *check_no_module_address(const struct definition *definition)
{
	vec_for_each(argument, &definition->arguments) {
		const char *text = static_in(argument);

		if (definition->module && text && *text >= '0' && *text <= '9')
			return error__hint(
				error__new(
					ESTALE,
					"%s reads %s at a run-time address, which changes whenever %s is loaded, so it cannot be kept.",
					definition->event, argument->name ?: argument->fetch,
					definition->module),
				"Add the probe with -a, on the machine where it is to run.");
	}
	return NULL;
}

/* The kernel silently takes the first symbol of that name, so it has to be the only one. */
static struct error *check_name(const struct kallsyms *kallsyms, const char *name,
				const struct definition *definition)
{
	size_t count = 0, private_count = 0;
	bool is_loaded = false;

	vec_for_each(kallsym, kallsyms) {
		is_loaded |= streq_or_null(kallsym->module, definition->module);
		if (!streq(kallsym->name, name))
			continue;
		count++;
		private_count += islower((u8)kallsym->type) != 0;
	}
	/* If our module is not loaded, a static of that name must be someone else's. */
	if (count < 2 && (is_loaded || !private_count))
		return NULL;
	return error__hint(
		error__new(
			ENOTUNIQ,
			"%s reads the variable %s by its name, which another symbol of this kernel has too.",
			definition->event, name),
		"Add the probe with -a, on this machine.");
}

struct error *check_module_operands(struct context *context, struct kallsyms *kallsyms,
				    const struct definition *definition)
{
	TRY(check_no_module_address(definition));
	vec_for_each(argument, &definition->arguments) {
		const char *text = static_in(argument);

		if (!definition->module || !text)
			continue;
		TRY(kallsyms__read(context, kallsyms));
		TRY(check_name(kallsyms, arena__strndup(context->arena, text, strcspn(text, "+-)")),
			       definition));
	}
	return NULL;
}
