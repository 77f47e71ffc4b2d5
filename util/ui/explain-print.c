// SPDX-License-Identifier: GPL-2.0
#include "util/ui/explain-print.h"

#include "util/syntax/facts.h"
#include "util/ui/print.h"

static void print_field(const char *label, const char *text)
{
	print_line(stdout, "  %-11s %s", label, text);
}

static void print_target(const struct target *target)
{
	const struct elf_file *debug = target->debug_file;

	print_colored(stdout, COLOR_BOLD, "Target %s (%s%s)", target->name, target->arch->name,
		      target->is_running ? ", running" : "");
	print_field("symbols", target->file ? target->file->path : "kallsyms");
	print_field("debug info", debug && elf_file__has_dwarf(debug) ? debug->path : "no DWARF");
	if (target->file && target->file->build_id)
		print_field("build ID", target->file->build_id);
}

static const char *describe_address(struct arena *arena, const struct explained_site *site)
{
	const struct probe_place *place = &site->probe->place;

	if (!site->has_address)
		return "hidden by kernel.kptr_restrict";
	if (!place->target->file)
		return arena__printf(arena, "0x%llx at run time", site->address);
	if (place->target->kind == TARGET_MODULE)
		return arena__printf(arena, "%s+0x%llx of %s", place->site.section->name,
				     site->address, place->target->name);
	return arena__printf(arena, "0x%llx in %s", site->address, place->site.section->name);
}

static const char *describe_value(struct arena *arena, const struct definition_argument *argument)
{
	const struct argument_facts *facts = argument->facts;
	STRBUF(text);

	if (argument->name)
		strbuf__addf(&text, "%s = ", argument->name);
	strbuf__add(&text, facts && facts->expression ? facts->expression : argument->fetch);
	if (facts && facts->type_name)
		strbuf__addf(&text, " (%s)", facts->type_name);
	if (facts && facts->origin)
		strbuf__addf(&text, ": %s", facts->origin);
	return arena__strdup(arena, strbuf__str(&text));
}

static void print_site(const struct explained_site *site)
{
	const struct definition *definition = &site->probe->definition;
	ARENA(scratch);
	STRBUF(line);

	if (site->probe->place.tracepoint) {
		print_colored(stdout, COLOR_BOLD, "Tracepoint %s", site->probe->place.function);
		vec_for_each(argument, &definition->arguments)
			print_field("value", describe_value(&scratch, argument));
		return;
	}
	print_colored(stdout, COLOR_BOLD, "Probe %s:%s %s %s", definition->group, definition->event,
		      definition->is_return ? "on return from" : "at",
		      probe_place__describe(&site->probe->place));
	vec_for_each(frame, &site->frames) {
		print_field(frame == site->frames.items ? "function" : "inlined in",
			    frame->file ? arena__printf(&scratch, "%s at %s:%d", frame->function,
							frame->file, frame->line) :
					  frame->function);
	}
	print_field("address", describe_address(&scratch, site));
	vec_for_each(argument, &definition->arguments)
		print_field("value", describe_value(&scratch, argument));
	definition__format(definition, &line);
	print_field("definition", strbuf__str(&line));
}

void print_explanation(const struct explanation *explanation)
{
	vec_for_each(target, &explanation->targets)
		print_target(*target);
	if (explanation->engine) {
		print_colored(stdout, COLOR_BOLD, "Engine %s, for --trace", explanation->engine);
		print_field("because", explanation->engine_reason);
	}
	vec_for_each(site, &explanation->sites) {
		putchar('\n');
		print_site(site);
	}
}
