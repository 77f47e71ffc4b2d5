// SPDX-License-Identifier: GPL-2.0
/* --tui */
#include <errno.h>

#include "util/base/shell.h"
#include "util/base/string.h"
#include "util/cmd/command.h"
#include "util/ui/browser/browser.h"

/* The command as it was typed, without --tui and its function. */
static void format_command(const struct probe_command *command, struct strbuf *text)
{
	shell__quote(text, program_invocation_name);
	if (!streq(program_invocation_short_name, "perf-probe"))
		strbuf__add(text, " probe");
	for (const char **word = command->argv; *word; word++) {
		if (starts_with(*word, "--tu") || streq(*word, "--") || *word == command->filter)
			continue;
		strbuf__add_char(text, ' ');
		shell__quote(text, *word);
	}
}

struct error *probe_command__browse(struct probe_command *command)
{
	struct subject subject = { &command->targets, &command->options, command->trace.engine };
	STRBUF(text);

	format_command(command, &text);
	return browse(&subject, command->filter ?: "", text.text);
}
