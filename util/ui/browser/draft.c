// SPDX-License-Identifier: GPL-2.0
/* Turns the cursor and the ticks into a spec. */
#include "util/base/string.h"
#include "util/ui/browser/state.h"

void draft__open(struct browser *browser, const char *function)
{
	struct draft *draft = &browser->draft;

	if (!streq_or_null(draft->function, function))
		*draft = (struct draft){ .function = arena__strdup(browser->arena, function),
					 .editor = draft->editor };
	browser->view = VIEW_SOURCE;
}

const struct shown_source *draft__source(const struct draft *draft, const struct answer *answer)
{
	if (!answer || !answer->sources.count)
		return NULL;
	return &answer->sources.items[draft->definition % answer->sources.count];
}

const char *draft__point(struct browser *browser)
{
	const struct draft *draft = &browser->draft;
	const struct answer *answer = ask(browser, ASK_SOURCE, draft->function);
	const struct shown_source *source = draft__source(draft, answer);

	if (!answer)
		return NULL;
	if (draft->at_return)
		return arena__printf(&browser->frame, "%s%%return",
				     source ? source->entry : draft->function);
	return source ? source->lines.items[draft->lines.cursor].point ?: "" : draft->function;
}

struct tick *draft__tick_of(struct draft *draft, const char *expression)
{
	vec_for_each(tick, &draft->ticks) {
		if (streq(tick->expression, expression))
			return tick;
	}
	return NULL;
}

static bool is_in_scope(const struct answer *answer, const char *name)
{
	vec_for_each(variable, &answer->variables) {
		if (streq(variable->expression, name))
			return true;
	}
	return false;
}

const char *draft__spec(struct browser *browser)
{
	const struct draft *draft = &browser->draft;
	const char *point = draft->typed ?: draft__point(browser);
	const struct answer *answer;
	STRBUF(spec);

	if (!point || !*point || draft->typed || !draft->ticks.count)
		return point;
	answer = ask(browser, ASK_VARIABLES, point);
	if (!answer)
		return NULL;
	strbuf__add(&spec, point);
	vec_for_each(tick, &draft->ticks) {
		if (is_in_scope(answer, tick->root))
			strbuf__addf(&spec, " %s%s%s", tick->expression, tick->type ? ":" : "",
				     tick->type ?: "");
	}
	return arena__strdup(&browser->frame, spec.text);
}
