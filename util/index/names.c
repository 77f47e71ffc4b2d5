// SPDX-License-Identifier: GPL-2.0
/*
 * After the header come an open hash table of slots, the entries, all their numbers and all their
 * names. An entry's share of the last two ends where the next entry's begins.
 */
#include "util/index/names.h"

#include "util/base/glob-filter.h"
#include "util/base/memory.h"

#define FIRST_SLOT_COUNT 64

struct name_header {
	u32 slot_count; /* a power of two */
	u32 entry_count;
	u32 number_count;
	u32 text_size;
};

struct name_slot {
	u32 hash;
	u32 entry; /* counted from 1; 0 in a free slot */
};

struct name_entry {
	u32 first_number;
	u32 text_offset;
};

struct name_key {
	const char *text;
	u32 length;
	u32 last_number;
	u32 number_count;
};

struct name_link {
	u32 key;
	u32 number;
};

struct hashed_name hashed_name(const char *text)
{
	size_t length = strnlen(text, INT32_MAX);

	return (struct hashed_name){ text, length, hash_bytes(text, length) };
}

static void builder__grow(struct name_index_builder *builder)
{
	size_t count = builder->slot_count * 4 ?: FIRST_SLOT_COUNT;
	struct name_slot *slots = arena__alloc(&builder->arena, count, sizeof(*slots));

	for (size_t i = 0; i < builder->slot_count; i++) {
		size_t at = builder->slots[i].hash & (count - 1);

		if (!builder->slots[i].entry)
			continue;
		while (slots[at].entry)
			at = (at + 1) & (count - 1);
		slots[at] = builder->slots[i];
	}
	builder->slots = slots;
	builder->slot_count = count;
}

static bool key_is(const struct name_key *key, struct hashed_name name)
{
	return key->length == name.length &&
	       (key->text == name.text || !memcmp(key->text, name.text, name.length));
}

static struct name_key *builder__key(struct name_index_builder *builder, struct hashed_name name)
{
	if (builder->keys.count * 4 >= builder->slot_count * 3)
		builder__grow(builder);
	for (size_t at = name.hash;; at++) {
		struct name_slot *slot = &builder->slots[at & (builder->slot_count - 1)];

		if (!slot->entry) {
			*slot = (struct name_slot){ name.hash, builder->keys.count + 1 };
			builder->text_size += name.length + 1;
			return vec__push(&builder->arena, &builder->keys,
					 (struct name_key){ name.text, name.length });
		}
		if (slot->hash == name.hash && key_is(&builder->keys.items[slot->entry - 1], name))
			return &builder->keys.items[slot->entry - 1];
	}
}

void name_index_builder__add(struct name_index_builder *builder, struct hashed_name name,
			     u32 number)
{
	struct name_key *key = builder__key(builder, name);

	if (key->number_count && key->last_number == number)
		return;
	key->last_number = number;
	key->number_count++;
	vec__push(&builder->arena, &builder->links,
		  (struct name_link){ key - builder->keys.items, number });
}

void name_index_builder__finish(struct name_index_builder *builder, struct strbuf *content)
{
	const struct name_header header = { builder->slot_count, builder->keys.count,
					    builder->links.count, builder->text_size };
	struct name_entry *entries =
		arena__alloc(&builder->arena, header.entry_count + 1, sizeof(*entries));
	u32 *numbers = arena__alloc(&builder->arena, header.number_count, sizeof(*numbers));

	if (builder->text_size > UINT32_MAX || builder->links.count > UINT32_MAX)
		out_of_memory();
	for (size_t i = 0; i < header.entry_count; i++) {
		const struct name_key *key = &builder->keys.items[i];

		entries[i + 1] = (struct name_entry){ entries[i].first_number + key->number_count,
						      entries[i].text_offset + key->length + 1 };
	}
	vec_for_each(link, &builder->links) {
		u32 left = builder->keys.items[link->key].number_count--;

		numbers[entries[link->key + 1].first_number - left] = link->number;
	}
	strbuf__add_bytes(content, &header, sizeof(header));
	if (header.slot_count)
		strbuf__add_bytes(content, builder->slots,
				  header.slot_count * sizeof(*builder->slots));
	strbuf__add_bytes(content, entries, (header.entry_count + 1) * sizeof(*entries));
	strbuf__add_bytes(content, numbers, header.number_count * sizeof(*numbers));
	vec_for_each(key, &builder->keys)
		strbuf__add_bytes(content, key->text, key->length + 1);
	arena__release(&builder->arena);
}

struct name_reader {
	struct index *index;
	struct name_header header;
	u64 entries, numbers, text; /* offsets */
};

static struct name_reader name_reader(struct index *index)
{
	const struct name_header *header = index__item(index, struct name_header, 0, 0);
	struct name_reader reader = { index };

	if (!header)
		return reader;
	reader.header = *header;
	reader.entries = sizeof(*header) + (u64)header->slot_count * sizeof(struct name_slot);
	reader.numbers = reader.entries + (header->entry_count + 1ULL) * sizeof(struct name_entry);
	reader.text = reader.numbers + (u64)header->number_count * sizeof(u32);
	return reader;
}

/* @count entries from @first, and the one that ends them. */
static const struct name_entry *reader__entries(const struct name_reader *reader, u64 first,
						u64 count)
{
	return index__read(reader->index, reader->entries + first * sizeof(struct name_entry),
			   (count + 1) * sizeof(struct name_entry));
}

static const struct name_entry *reader__find(const struct name_reader *reader, const char *text)
{
	struct hashed_name name = hashed_name(text);

	for (u32 i = 0; i < reader->header.slot_count; i++) {
		const struct name_slot *slot =
			index__item(reader->index, struct name_slot, sizeof(reader->header),
				    (name.hash + i) & (reader->header.slot_count - 1));
		const struct name_entry *entry;
		const char *stored;

		if (!slot || !slot->entry)
			break;
		entry = slot->hash == name.hash ? reader__entries(reader, slot->entry - 1, 1) :
						  NULL;
		if (!entry || entry[1].text_offset - entry->text_offset != name.length + 1)
			continue;
		stored = index__read(reader->index, reader->text + entry->text_offset,
				     name.length + 1);
		if (stored && !memcmp(stored, text, name.length + 1))
			return entry;
	}
	return NULL;
}

struct name_match {
	const struct name_entry *entry;
	const char *text;
};

DEFINE_VEC(name_matches, struct name_match);

static void reader__match_glob(const struct name_reader *reader, struct arena *arena,
			       const char *glob, struct name_matches *matches)
{
	const struct name_entry *entry = reader__entries(reader, 0, reader->header.entry_count);
	const char *text = index__read(reader->index, reader->text, reader->header.text_size);
	struct glob_filter filter = glob_filter(glob);

	for (u32 i = 0; entry && text && i < reader->header.entry_count; i++, entry++) {
		u32 start = entry->text_offset, end = entry[1].text_offset;

		if (start >= end || end > reader->header.text_size || text[end - 1])
			break;
		if (glob_filter__admits(&filter, text + start) && glob_matches(glob, text + start))
			vec__push(arena, matches, (struct name_match){ entry, text + start });
	}
}

static struct name_matches reader__match(const struct name_reader *reader, struct arena *arena,
					 struct name_pattern pattern)
{
	struct name_matches matches = {};
	const struct name_entry *entry;

	if (pattern.is_glob) {
		reader__match_glob(reader, arena, pattern.text, &matches);
		return matches;
	}
	entry = reader__find(reader, pattern.text);
	if (entry)
		vec__push(arena, &matches, (struct name_match){ entry, pattern.text });
	return matches;
}

void name_index__find(struct index *index, struct arena *arena, struct name_pattern pattern,
		      struct numbers *found)
{
	ARENA(scratch);
	const struct name_reader reader = name_reader(index);
	struct name_matches matches = reader__match(&reader, &scratch, pattern);

	vec_for_each(match, &matches) {
		u64 first = match->entry->first_number, end = match->entry[1].first_number;
		const u32 *numbers = index__read(index, reader.numbers + first * sizeof(u32),
						 (u32)(end - first) * (u64)sizeof(u32));

		if (!numbers || end < first)
			break;
		for (u64 i = 0; i < end - first; i++)
			vec__push(arena, found, numbers[i]);
	}
	numbers__sort_unique(found);
}

void name_index__list(struct index *index, struct arena *arena, struct name_pattern pattern,
		      struct strings *found)
{
	ARENA(scratch);
	const struct name_reader reader = name_reader(index);
	struct name_matches matches = reader__match(&reader, &scratch, pattern);

	vec_for_each(match, &matches)
		vec__push(arena, found, match->text);
}
