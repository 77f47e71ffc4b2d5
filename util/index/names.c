// SPDX-License-Identifier: GPL-2.0
/*
 * An index from a name to a list of numbers. After the header come four arrays:
 *
 *	slots     an open hash table: a name's hash, and its entry
 *	entries   for each name, where its numbers and its text start
 *	numbers   those of all entries, one list after another
 *	text      all the names
 *
 * An entry's numbers and text end where the next entry's begin.
 */
#include "util/index/names.h"

#include "util/base/glob-filter.h"
#include "util/base/memory.h"

#define FIRST_SLOT_COUNT 64
#define FETCH_DISTANCE 8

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
	struct name_slot *slots = xcalloc(count, sizeof(*slots));

	for (size_t i = 0; i < builder->slot_count; i++) {
		size_t at = builder->slots[i].hash & (count - 1);

		if (!builder->slots[i].entry)
			continue;
		while (slots[at].entry)
			at = (at + 1) & (count - 1);
		slots[at] = builder->slots[i];
	}
	free(builder->slots);
	builder->slots = slots;
	builder->slot_count = count;
	builder->keys = xreallocarray(builder->keys, count, sizeof(*builder->keys));
}

static bool key_is(const struct name_key *key, struct hashed_name name)
{
	return key->length == name.length &&
	       (key->text == name.text || !memcmp(key->text, name.text, name.length));
}

static struct name_key *builder__key(struct name_index_builder *builder, struct hashed_name name)
{
	if (builder->key_count * 4 >= builder->slot_count * 3)
		builder__grow(builder);
	for (size_t at = name.hash;; at++) {
		struct name_slot *slot = &builder->slots[at & (builder->slot_count - 1)];

		if (!slot->entry) {
			*slot = (struct name_slot){ name.hash, builder->key_count + 1 };
			builder->text_size += name.length + 1;
			builder->keys[builder->key_count] =
				(struct name_key){ name.text, name.length };
			return &builder->keys[builder->key_count++];
		}
		if (slot->hash == name.hash && key_is(&builder->keys[slot->entry - 1], name))
			return &builder->keys[slot->entry - 1];
	}
}

static void builder__link(struct name_index_builder *builder, struct name_key *key, u32 number)
{
	if (key->number_count && key->last_number == number)
		return;
	key->last_number = number;
	key->number_count++;
	if (builder->link_count == builder->link_capacity) {
		builder->link_capacity = builder->link_capacity * 4 ?: FIRST_SLOT_COUNT;
		builder->links = xreallocarray(builder->links, builder->link_capacity,
					       sizeof(*builder->links));
	}
	builder->links[builder->link_count++] = (struct name_link){ key - builder->keys, number };
}

void name_index_builder__add(struct name_index_builder *builder, const struct hashed_name *names,
			     size_t count, u32 number)
{
	for (size_t i = 0; i < count; i++) {
		if (i + FETCH_DISTANCE < count && builder->slot_count)
			__builtin_prefetch(&builder->slots[names[i + FETCH_DISTANCE].hash &
							   (builder->slot_count - 1)]);
		builder__link(builder, builder__key(builder, names[i]), number);
	}
}

static void builder__write(struct name_index_builder *builder, struct name_entry *entries,
			   u32 *numbers, char *text)
{
	for (size_t i = 0; i < builder->key_count; i++) {
		const struct name_key *key = &builder->keys[i];

		if (i + FETCH_DISTANCE < builder->key_count)
			__builtin_prefetch(key[FETCH_DISTANCE].text);
		memcpy(text + entries[i].text_offset, key->text, key->length);
		entries[i + 1] = (struct name_entry){ entries[i].first_number + key->number_count,
						      entries[i].text_offset + key->length + 1 };
	}
	for (size_t i = 0; i < builder->link_count; i++) {
		const struct name_link *link = &builder->links[i];
		u32 left = builder->keys[link->key].number_count--;

		numbers[entries[link->key + 1].first_number - left] = link->number;
	}
}

void name_index_builder__finish(struct name_index_builder *builder, struct strbuf *content)
{
	const struct name_header header = { builder->slot_count, builder->key_count,
					    builder->link_count, builder->text_size };
	size_t slots_size = builder->slot_count * sizeof(*builder->slots);
	struct name_entry *entries;
	u32 *numbers;

	if (builder->text_size > UINT32_MAX || builder->link_count > UINT32_MAX)
		out_of_memory();
	strbuf__zeros(content, sizeof(header) + slots_size +
				       (builder->key_count + 1) * sizeof(*entries) +
				       builder->link_count * sizeof(*numbers) + builder->text_size);
	memcpy(content->text, &header, sizeof(header));
	if (slots_size)
		memcpy(content->text + sizeof(header), builder->slots, slots_size);
	entries = (void *)(content->text + sizeof(header) + slots_size);
	numbers = (u32 *)(entries + builder->key_count + 1);
	builder__write(builder, entries, numbers, (char *)(numbers + builder->link_count));
	free(builder->slots);
	free(builder->keys);
	free(builder->links);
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

struct index_match {
	const struct name_entry *entry;
	const char *text;
};

DEFINE_VEC(name_matches, struct index_match);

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
			vec__push(arena, matches, (struct index_match){ entry, text + start });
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
		vec__push(arena, &matches, (struct index_match){ entry, pattern.text });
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
