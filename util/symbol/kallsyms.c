// SPDX-License-Identifier: GPL-2.0
#include "util/symbol/kallsyms.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "util/base/file.h"
#include "util/base/string.h"
#include "util/symbol/table.h"

/* The room for the last function, and for each one whose address is hidden. */
#define ASSUMED_SIZE 0x100000

/* Enough of kallsyms to hold an address that is not 0, unless they are hidden. */
#define SAMPLE_SIZE 2048

/* The index holds this, the entries by address, and their names. */
struct image_header {
	u64 start;
	u64 size;
	u32 count;
	u32 has_addresses;
};

struct image_entry {
	u64 address;
	u64 size;
	u32 name_offset;
	u16 name_length;
	u8 kind;
	u8 is_global;
};

/* vmlinux or one module. */
struct image {
	struct symbol_source source;
	struct context *context;
	struct kallsyms *kallsyms;
	const char *module;
	const struct arch *arch;
	const struct layout *layout;
	struct index *index;
};

/* "ffffffffc0a01000 t name\t[module]" */
static bool parse_line(char *line, struct kallsym *kallsym)
{
	char *rest, *module;

	kallsym->address = strtoull(line, &rest, 16);
	if (rest == line || rest[0] != ' ' || !rest[1] || rest[2] != ' ')
		return false;
	kallsym->type = rest[1];
	kallsym->name = rest + 3;
	module = strchr(rest + 3, '\t');
	if (module && module[1] == '[') {
		*module = '\0';
		module[2 + strcspn(module + 2, "]")] = '\0';
		kallsym->module = module + 2;
	}
	return *kallsym->name && *kallsym->name != '$' && strlen(kallsym->name) <= UINT16_MAX;
}

struct error *kallsyms__read(struct context *context, struct kallsyms *kallsyms)
{
	struct arena *arena = context->arena;
	char *text, *state;

	if (kallsyms->count)
		return NULL;
	TRY(file__read(arena, arena__printf(arena, "%s/kallsyms", context->procfs), &text, NULL));
	for (char *line = strtok_r(text, "\n", &state); line; line = strtok_r(NULL, "\n", &state)) {
		struct kallsym kallsym = {};

		if (parse_line(line, &kallsym))
			vec__push(arena, kallsyms, kallsym);
	}
	return NULL;
}

/* In a module, upper case means exported, so most of its weak functions are 'w'. */
bool kallsym__is_code(const struct kallsym *kallsym)
{
	return strchr("tTwW", kallsym->type);
}

static int compare_addresses(const void *a, const void *b)
{
	return COMPARE(((const struct kallsym *)a)->address, ((const struct kallsym *)b)->address);
}

/* Marks such as _stext and __sched_text_start share the address of a function and must not win. */
static bool is_linker_mark(const char *name)
{
	static const char *const marks[] = { "_text", "_stext", "_etext", "_sinittext",
					     "_einittext" };

	if (*name != '_')
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(marks); i++) {
		if (streq(name, marks[i]))
			return true;
	}
	return (ends_with(name, "text_start") || ends_with(name, "text_end")) &&
	       !strstr(name, "context");
}

static enum symbol_kind kallsym__kind(const struct kallsym *kallsym)
{
	if (!kallsym__is_code(kallsym))
		return SYMBOL_DATA;
	return is_linker_mark(kallsym->name) ? SYMBOL_LABEL : SYMBOL_FUNCTION;
}

static struct kallsyms select_own(const struct image *image, struct arena *arena,
				  u32 *has_addresses)
{
	struct kallsyms own = {};
	bool is_sorted = true;

	vec_for_each(kallsym, image->kallsyms) {
		if (!streq_or_null(kallsym->module, image->module))
			continue;
		is_sorted &= !own.count || own.items[own.count - 1].address <= kallsym->address;
		vec__push(arena, &own, *kallsym);
		*has_addresses |= kallsym->address != 0;
	}
	for (size_t i = 0; !*has_addresses && i < own.count; i++)
		own.items[i].address = (u64)(i + 1) * ASSUMED_SIZE;
	if (!is_sorted)
		vec__sort(&own, compare_addresses);
	return own;
}

static void build_image(void *object, struct strbuf *content)
{
	const struct image *image = object;
	struct image_header header = {};
	struct image_entry *entries;
	struct kallsyms own;
	u64 next;
	STRBUF(names);
	ARENA(scratch);

	error__ignore(kallsyms__read(image->context, image->kallsyms));
	own = select_own(image, &scratch, &header.has_addresses);
	if (!own.count)
		return;
	next = own.items[own.count - 1].address;
	next = next > ~0ULL - ASSUMED_SIZE ? ~0ULL : next + ASSUMED_SIZE;
	header.start = own.items[0].address;
	header.size = next - header.start;
	header.count = own.count;
	entries = arena__alloc(&scratch, own.count, sizeof(*entries));
	for (size_t i = own.count; i-- > 0;) {
		const struct kallsym *kallsym = &own.items[i];
		enum symbol_kind kind = kallsym__kind(kallsym);

		if (i + 1 < own.count && kallsym[1].address != kallsym->address)
			next = kallsym[1].address;
		entries[i] = (struct image_entry){
			.address = kallsym->address,
			.size = kind == SYMBOL_LABEL ? 0 : next - kallsym->address,
			.name_offset = names.length,
			.name_length = strlen(kallsym->name),
			.kind = kind,
			.is_global = isupper((u8)kallsym->type) != 0,
		};
		strbuf__add_bytes(&names, kallsym->name, entries[i].name_length + 1);
	}
	strbuf__add_bytes(content, &header, sizeof(header));
	strbuf__add_bytes(content, entries, own.count * sizeof(*entries));
	strbuf__add_bytes(content, names.text, names.length);
}

static const struct image_entry *image__entry(const struct image *image, size_t number)
{
	return index__item(image->index, struct image_entry, sizeof(struct image_header), number);
}

static const char *entry_name(const struct symbol_source *source, size_t number)
{
	const struct image *image = (const struct image *)source;
	const struct image_entry *entry = image__entry(image, number);
	u64 names = sizeof(struct image_header) + (u64)source->count * sizeof(*entry);
	const char *name = entry ? index__read(image->index, names + entry->name_offset,
					       entry->name_length + 1) :
				   NULL;

	return name && !name[entry->name_length] ? name : "";
}

static bool read_entry(const struct symbol_source *source, size_t number, struct symbol *symbol)
{
	const struct image *image = (const struct image *)source;
	const struct image_entry *entry = image__entry(image, number);

	if (!entry || entry->kind > SYMBOL_DATA)
		return false;
	*symbol = (struct symbol){ entry_name(source, number), .size = entry->size,
				   .kind = entry->kind, .is_global = entry->is_global };
	if (symbol->kind == SYMBOL_FUNCTION && symbol->size > image->arch->usual_entry_offset)
		symbol->entry_offset = image->arch->usual_entry_offset;
	return layout__site_at(image->layout, (struct image_addr){ entry->address }, &symbol->site);
}

/* This boot, and whether this process sees addresses. NULL if unknown. */
static const char *identify_boot(struct context *context)
{
	struct arena *arena = context->arena;
	int fd __close =
		open(arena__printf(arena, "%s/kallsyms", context->procfs), O_RDONLY | O_CLOEXEC);
	char sample[SAMPLE_SIZE + 1] = "", *boot;
	bool has_addresses = false;

	if (fd < 0 || read(fd, sample, SAMPLE_SIZE) <= 0 ||
	    error__ignore(file__read(
		    arena, arena__printf(arena, "%s/sys/kernel/random/boot_id", context->procfs),
		    &boot, NULL)))
		return NULL;
	for (const char *line = sample; line; line = strchr(line + 1, '\n'))
		has_addresses |= strtoull(line, NULL, 16) != 0;
	boot[strspn(boot, "0123456789abcdef-")] = '\0';
	return *boot ? arena__printf(arena, "%s-%s", has_addresses ? "boot" : "hidden", boot) :
		       NULL;
}

struct error *kallsyms__to_symbols(struct kallsyms *kallsyms, struct context *context,
				   const char *module, const struct arch *arch,
				   struct layout *layout, struct symbols *symbols,
				   bool *has_addresses)
{
	struct image *image = arena__new(context->arena, struct image);
	const char *boot = module ? NULL : identify_boot(context);
	const struct index_source source = { "kallsyms", {}, build_image, image, boot };
	const struct image_header *header;

	*image = (struct image){
		{ 0, read_entry, entry_name, .context = context, .identity = boot },
		context,
		kallsyms,
		module,
		arch,
		layout,
	};
	image->index = index__open(context->arena, boot ? context : NULL, &source);
	header = index__item(image->index, struct image_header, 0, 0);
	if (!header || !image__entry(image, header->count - 1)) {
		TRY(kallsyms__read(context, kallsyms));
		return error__new(ENOENT, "kallsyms has no symbols of %s.", module ?: "the kernel");
	}
	*has_addresses = header->has_addresses;
	image->source.count = header->count;
	layout__from_range(layout, context->arena, (struct image_addr){ header->start },
			   header->size);
	symbols__add_source(symbols, &image->source);
	return NULL;
}
