// SPDX-License-Identifier: GPL-2.0
#include "util/trace/result-members.h"

#include "util/base/string.h"
#include "util/trace/tracer-plan.h"

/* NULL past the last, since they come before all other fields. */
static const char *member_name(const struct values *values, size_t index)
{
	if (!values->format || index >= values->format->arguments.count)
		return NULL;
	return skip_prefix(values->format->arguments.items[index].name, RESULT_ARGUMENT "_");
}

void format_result_members(const struct values *values, struct strbuf *text)
{
	const char *name;
	size_t count;

	for (count = 0; (name = member_name(values, count)); count++) {
		strbuf__addf(text, "%s%s=", count ? ", " : " = {", name);
		values__format_one(values, count, text);
	}
	if (count)
		strbuf__add_char(text, '}');
}

void result_members_to_json(const struct values *values, struct json object, const char *key)
{
	const char *name;

	if (!member_name(values, 0)) {
		json__add_null(object, key);
		return;
	}
	object = json__add_object(object, key);
	for (size_t i = 0; (name = member_name(values, i)); i++)
		values__one_to_json(values, i, object, name);
}
