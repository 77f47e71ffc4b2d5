// SPDX-License-Identifier: GPL-2.0
/*
 * An input is a list of changes to one of the indexes of ./indexed, which scripts/lib/fuzz.sh
 * builds. Damage to its file must not change any answer. A forgery, whose checksums are right, may
 * do that, but must not crash or hang.
 */
#include <fcntl.h>
#include <glob.h>
#include <unistd.h>

#include "tests/fuzz/fuzz.h"
#include "util/base/file.h"
#include "util/base/string.h"
#include "util/dwarf/search.h"
#include "util/base/bytes.h"
#include "util/index/index.h"
#include "util/target/target.h"

#define CHANGE_SIZE 7

struct changes {
	const u8 *bytes; /* each is an offset of three bytes and a value of four */
	size_t size;
	struct strbuf genuine;
};

static void apply_changes(const struct changes *changes, char *content, size_t *size)
{
	for (size_t at = 0; at + CHANGE_SIZE <= changes->size && *size >= 4; at += CHANGE_SIZE) {
		size_t offset = load_number(changes->bytes + at, 3, false) % (*size / 4) * 4;

		if (!memcmp(changes->bytes + at + 3, "cut!", 4))
			*size = offset;
		else
			memcpy(content + offset, changes->bytes + at + 3, 4);
	}
}

static void add_symbol_answers(struct target *target, struct name_pattern name,
			       struct strbuf *answers)
{
	struct symbol_list symbols = {};

	symbols__find(target->symbols, name, &symbols);
	vec_for_each(symbol, &symbols) {
		const struct symbol *holder = symbols__at(target->symbols, (*symbol)->site);
		const struct symbol *anchor =
			symbols__unique_before(target->symbols, (*symbol)->site);

		strbuf__addf(answers, "%s %s %s %s %llu\n", (*symbol)->name,
			     (*symbol)->source_file ?: "", holder ? holder->name : "",
			     anchor ? anchor->name : "",
			     symbols__entry(target->symbols, *symbol).offset);
	}
}

static void add_dwarf_answers(struct debuginfo *debuginfo, struct name_pattern name,
			      struct strbuf *answers)
{
	struct dies dies = {};
	Dwarf_Addr low;

	error__ignore(debuginfo__find_functions(debuginfo, name, &dies));
	error__ignore(debuginfo__find_units_with_file(debuginfo, "pieces.h", &dies));
	vec_for_each(die, &dies) {
		Dwarf_Die holder;

		strbuf__addf(answers, "%llx\n", (u64)dwarf_dieoffset(die));
		if (!dwarf_lowpc(die, &low) &&
		    debuginfo__subprogram_at(debuginfo, (struct image_addr){ low }, &holder))
			strbuf__addf(answers, "in %llx\n", (u64)dwarf_dieoffset(&holder));
	}
}

static const char *ask(struct context *context, struct target **target)
{
	static const struct name_pattern names[] = { { "plain" }, { "inlined" }, { "*a*", true } };
	struct targets *targets = arena__new(context->arena, struct targets);
	struct debuginfo *debuginfo = NULL;
	STRBUF(answers);

	*targets = (struct targets){ context, .offline = true, .stays_local = true };
	REQUIRE(!targets__module(targets, "./indexed", target));
	REQUIRE(!target__debuginfo(*target, &debuginfo) && debuginfo);
	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		add_symbol_answers(*target, names[i], &answers);
		add_dwarf_answers(debuginfo, names[i], &answers);
	}
	return arena__strdup(context->arena, strbuf__str(&answers));
}

static const char *index_path(struct arena *arena, const char *kind)
{
	const char *path;
	glob_t found;

	REQUIRE(!glob(arena__printf(arena, "cache/perf-probe/*.%s.index", kind), 0, NULL, &found));
	REQUIRE(found.gl_pathc == 1);
	path = arena__strdup(arena, found.gl_pathv[0]);
	globfree(&found);
	return path;
}

static void damage(struct arena *arena, const char *path, const struct changes *changes)
{
	int fd __close = open(path, O_WRONLY | O_CLOEXEC);
	char *content;
	size_t size;

	REQUIRE(!file__read(arena, path, &content, &size));
	apply_changes(changes, content, &size);
	REQUIRE(write(fd, content, size) == (ssize_t)size && !ftruncate(fd, (off_t)size));
}

static void build_forgery(void *object, struct strbuf *content)
{
	struct changes *changes = object;

	REQUIRE(changes->genuine.length);
	strbuf__add_bytes(content, changes->genuine.text, changes->genuine.length);
	apply_changes(changes, content->text, &content->length);
}

static void forge(struct context *context, const struct elf_file *file, const char *kind,
		  struct changes *changes)
{
	const struct index_source source = {
		kind, { file, streq(kind, "units") ? file : NULL }, build_forgery, changes
	};
	struct index *index = index__open(context->arena, context, &source);
	const void *bytes;

	for (size_t step = 4096; step; step /= 2) {
		while ((bytes = index__read(index, changes->genuine.length, step)))
			strbuf__add_bytes(&changes->genuine, bytes, step);
	}
	REQUIRE(!unlink(index_path(context->arena, kind)));
	index__open(context->arena, context, &source);
	strbuf__release(&changes->genuine);
}

void fuzz_index(struct context *context, char *bytes, size_t size)
{
	static const char *const kinds[] = { "units", "functions", "files", "symbols" };
	struct changes changes = { (const u8 *)bytes + 1, size ? size - 1 : 0 };
	const char *kind = kinds[*bytes & 3], *expected;
	char folder[4096];
	struct target *target;

	REQUIRE(getcwd(folder, sizeof(folder)));
	setenv("XDG_CACHE_HOME", arena__printf(context->arena, "%s/cache", folder), 1);
	context->no_index = false;
	expected = ask(context, &target);
	if (*bytes & 4) {
		forge(context, target->file, kind, &changes);
		ask(context, &target);
	} else {
		damage(context->arena, index_path(context->arena, kind), &changes);
		REQUIRE(streq(ask(context, &target), expected));
	}
	REQUIRE(!unlink(index_path(context->arena, kind)));
}
