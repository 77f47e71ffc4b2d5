// SPDX-License-Identifier: GPL-2.0
#include <kselftest_harness.h>

#include "util/symbol/symbol.h"

FIXTURE(table)
{
	struct arena arena;
	struct layout layout;
	struct symbols *symbols;
};

static struct site at(FIXTURE_DATA(table) * self, u64 offset)
{
	return (struct site){ self->layout.sections.items, offset };
}

FIXTURE_SETUP(table)
{
	static const struct {
		const char *name;
		u64 offset, size;
		enum symbol_kind kind;
		u8 entry_offset;
	} rows[] = {
		{ "a_label", 0x10, 0, SYMBOL_LABEL, 0 },
		{ "function", 0x10, 0x20, SYMBOL_FUNCTION, 8 },
		{ "__alias", 0x10, 0x20, SYMBOL_FUNCTION, 8 },
		{ "inner_label", 0x1c, 0, SYMBOL_LABEL, 0 },
		{ "twin", 0x40, 0x10, SYMBOL_FUNCTION, 0 },
		{ "twin", 0x50, 0x10, SYMBOL_FUNCTION, 0 },
	};

	self->arena = (struct arena){};
	layout__from_range(&self->layout, &self->arena, (struct image_addr){ 0x1000 }, 0x100);
	self->symbols = symbols__new(&self->arena);
	for (size_t i = 0; i < ARRAY_SIZE(rows); i++)
		symbols__add(self->symbols,
			     &(struct symbol){ .name = rows[i].name,
					       .site = at(self, rows[i].offset),
					       .size = rows[i].size,
					       .kind = rows[i].kind,
					       .entry_offset = rows[i].entry_offset });
	symbols__finish(self->symbols);
}

FIXTURE_TEARDOWN(table)
{
	arena__release(&self->arena);
}

TEST_F(table, a_function_wins_over_labels)
{
	EXPECT_STREQ("function", symbols__at(self->symbols, at(self, 0x10))->name);
	EXPECT_STREQ("function", symbols__at(self->symbols, at(self, 0x2f))->name);
	EXPECT_EQ(NULL, symbols__at(self->symbols, at(self, 0x8)));
	EXPECT_EQ(NULL, symbols__at(self->symbols, at(self, 0x30)));
	EXPECT_EQ(NULL, symbols__at(self->symbols, at(self, 0x60)));
}

TEST_F(table, aliases_and_labels_share_one_entry)
{
	EXPECT_EQ(0x18,
		  symbols__entry(self->symbols, symbols__named(self->symbols, "a_label")).offset);
	EXPECT_EQ(0x18,
		  symbols__entry(self->symbols, symbols__named(self->symbols, "__alias")).offset);
}

TEST_F(table, an_anchor_skips_shared_names)
{
	EXPECT_STREQ("inner_label", symbols__unique_before(self->symbols, at(self, 0x50))->name);
	EXPECT_EQ(NULL, symbols__unique_before(self->symbols, at(self, 0)));
}

TEST(compiler_suffixes)
{
	EXPECT_EQ(PIECE_BODY, symbol_name__piece("f.constprop.0.isra.0"));
	EXPECT_EQ(PIECE_PART, symbol_name__piece("f.part.0.isra.0"));
	EXPECT_EQ(PIECE_COLD, symbol_name__piece("f.part.0.cold"));
	EXPECT_EQ(PIECE_PADDING, symbol_name__piece("__pfx_f"));
	EXPECT_EQ(1, symbol_name__base_length("f.llvm.123456"));
	EXPECT_EQ(strlen("main.work"), symbol_name__base_length("main.work"));
	EXPECT_EQ(strlen("memcpy"), symbol_name__base_length("memcpy@@GLIBC_2.14"));
}

TEST_HARNESS_MAIN
