// SPDX-License-Identifier: GPL-2.0
#include "util/probe-fetch.h"

#include <errno.h>

#include "util/base/string.h"

/* Reads static memory: the one operand that is a load by itself. */
static struct error *format_static(const struct probe_place *place, const char *name,
				   struct image_addr address, struct strbuf *text)
{
	struct target *target = place->target;
	const struct symbol *symbol = NULL;
	struct file_offset probe;
	struct site site;

	/* The kernel adds N to the probe's run-time address less its file offset. */
	if (target->kind == TARGET_PROGRAM &&
	    layout__file_offset(&target->layout, place->site, &probe)) {
		strbuf__addf(text, "@+0x%llx",
			     address.value - site__address(place->site).value + probe.value);
		return NULL;
	}
	if (layout__site_at(&target->layout, address, &site))
		symbol = symbols__unique_before(target->symbols, site);
	if (!symbol)
		return error__new(ENOTUNIQ, "%s has no symbol that the kernel could find it by.",
				  name);
	strbuf__addf(text, "@%s+%llu", symbol->name, site.offset - symbol->site.offset);
	return NULL;
}

static struct error *format_location(const struct probe_place *place, const struct value *value,
				     bool in_user_memory, struct strbuf *text)
{
	struct term term = value->location.term;
	unsigned int innermost = term.base == TERM_REGISTER ? 0 : 1;

	if (value->location.in_memory)
		TRY(term__load(&term));
	if (term.base == TERM_CONSTANT && !term.load_count) {
		strbuf__addf(text, "\\%lld", term.addend);
		return NULL;
	}
	if (term.addend || term.load_count < innermost || term.base == TERM_CONSTANT)
		return error__new(
			ENODATA,
			"Failed to find the location of the '%s' variable at this address.\n At %s it is computed, which a probe cannot do.",
			value->name, probe_place__describe(place));
	for (unsigned int i = term.load_count; i-- > innermost;) {
		s64 offset = term.loads[i];

		strbuf__addf(text, "%c%s%llu(", offset < 0 ? '-' : '+',
			     in_user_memory && i + 1 == term.load_count ? "u" : "",
			     offset < 0 ? -(u64)offset : (u64)offset);
	}
	if (term.base == TERM_REGISTER)
		strbuf__addf(text, "%%%s", term.register_name);
	else
		TRY(format_static(place, value->name, (struct image_addr){ term.loads[0] }, text));
	for (unsigned int i = innermost; i < term.load_count; i++)
		strbuf__add_char(text, ')');
	return NULL;
}

static struct error *choose_type(struct context *context, struct value *value, const char *cast,
				 const char **type)
{
	enum value_class class = value__class(value);
	u64 size = value__size(value);

	*type = cast;
	if (cast && !streq(cast, "s") && !streq(cast, "u") && !streq(cast, "x"))
		return NULL;
	if (size > 8) {
		context__note(context, "%s exceeds max-bitwidth. Cut down to 64 bits.",
			      value->name);
		size = 8;
	}
	if (size != 1 && size != 2 && size != 4 && size != 8)
		return error__new(
			EINVAL,
			"%s is %llu bytes long, and the kernel has no such type. Name a member, or cast it.",
			value->name, size);
	*type = arena__printf(context->arena, "%s%llu",
			      cast			    ?:
				      class == VALUE_SIGNED ? "s" :
							      "x",
			      size * 8);
	return NULL;
}

struct error *fetch_value(const struct probe_place *place, struct value *value,
			  const struct probe_argument *argument, struct definition_argument *result)
{
	struct context *context = place->target->context;
	STRBUF(text);

	if (streq_or_null(argument->type, "string") || streq_or_null(argument->type, "ustring"))
		TRY(value__characters(value));
	TRY(choose_type(context, value, argument->type, &result->type));
	TRY(format_location(place, value, argument->in_user_memory, &text));
	result->fetch = arena__strdup(context->arena, strbuf__str(&text));
	return NULL;
}
