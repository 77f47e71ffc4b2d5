// SPDX-License-Identifier: GPL-2.0
/* Ordinary C, written with no thought for probes: lists, tables, parsers and their error paths. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Keeps a function a whole, as if its callers were in another file. */
#define EXPORTED __attribute__((weak))

#define BUCKETS 7
#define RING_SIZE 8

struct entry {
	struct entry *next;
	char *key;
	int value;
};

struct table {
	struct entry *buckets[BUCKETS];
	int count;
	int collisions;
};

struct ring {
	unsigned int head, tail, dropped;
	int items[RING_SIZE];
};

struct device {
	int state, errors, flags;
	char *name;
	int *buffer;
};

struct tree {
	struct tree *left, *right;
	int key;
};

static int budget, logged;

EXPORTED void report(const char *text, int number)
{
	logged += (int)strlen(text) + number;
}

/* Fails every so often. */
EXPORTED void *allocate(size_t size)
{
	if (++budget % 5 == 0)
		return NULL;
	return calloc(1, size);
}

static unsigned int hash(const char *key)
{
	unsigned int sum = 5381;

	while (*key)
		sum = sum * 33 + (unsigned char)*key++;
	return sum % BUCKETS;
}

static struct entry *lookup(struct table *table, const char *key)
{
	struct entry *entry;

	for (entry = table->buckets[hash(key)]; entry; entry = entry->next) {
		if (!strcmp(entry->key, key))
			return entry;
		table->collisions++;
	}
	return NULL;
}

EXPORTED int insert(struct table *table, const char *key, int value)
{
	struct entry *entry = lookup(table, key);
	unsigned int bucket;

	if (entry) {
		entry->value += value;
		return 0;
	}
	entry = allocate(sizeof(*entry));
	if (!entry)
		return -ENOMEM;
	entry->key = allocate(strlen(key) + 1);
	if (!entry->key) {
		free(entry);
		return -ENOMEM;
	}
	memcpy(entry->key, key, strlen(key));
	entry->value = value;
	bucket = hash(key);
	entry->next = table->buckets[bucket];
	table->buckets[bucket] = entry;
	table->count++;
	return 1;
}

EXPORTED int expire(struct table *table, int limit)
{
	int removed = 0;

	for (int i = 0; i < BUCKETS; i++) {
		struct entry **link = &table->buckets[i];

		while (*link) {
			struct entry *entry = *link;

			if (entry->value >= limit) {
				link = &entry->next;
				continue;
			}
			*link = entry->next;
			free(entry->key);
			free(entry);
			removed++;
		}
	}
	table->count -= removed;
	return removed;
}

static int ring_is_full(const struct ring *ring)
{
	return ring->head - ring->tail == RING_SIZE;
}

EXPORTED void ring_put(struct ring *ring, int item)
{
	if (ring_is_full(ring)) {
		ring->tail++;
		ring->dropped++;
	}
	ring->items[ring->head % RING_SIZE] = item;
	ring->head++;
}

EXPORTED int ring_drain(struct ring *ring, int most)
{
	int sum = 0;

	while (ring->tail != ring->head && most-- > 0) {
		int item = ring->items[ring->tail++ % RING_SIZE];

		if (item < 0)
			break;
		sum += item;
	}
	return sum;
}

static int clamp(int value, int low, int high)
{
	if (value < low)
		return low;
	if (value > high)
		return high;
	return value;
}

EXPORTED int scale(int value, int mode)
{
	int factor = 1;

	if (mode & 1)
		factor = 3;
	if (value < 0)
		value = -value;
	if (mode & 2)
		value += 10;
	else
		value -= 4;
	return clamp(value * factor, 0, 40);
}

EXPORTED int open_device(struct device *device, int flags)
{
	int error;

	if (flags & 8)
		return -EINVAL;
	device->name = allocate(16);
	if (!device->name) {
		error = -ENOMEM;
		goto out;
	}
	device->buffer = allocate(64);
	if (!device->buffer) {
		error = -ENOMEM;
		goto free_name;
	}
	if (flags == 3) {
		report("busy", flags);
		error = -EBUSY;
		goto free_buffer;
	}
	device->flags = flags;
	return 0;

free_buffer:
	free(device->buffer);
free_name:
	free(device->name);
out:
	device->errors++;
	return error;
}

EXPORTED int control(struct device *device, int command, int argument)
{
	int result = 0;

	switch (command) {
	case 0:
		device->state = 0;
		break;
	case 1:
		if (device->state)
			return -EBUSY;
		device->state = 1;
		break;
	case 2:
		report("flush", argument);
		/* fall through */
	case 3:
		device->flags |= argument;
		result = device->flags;
		break;
	case 4:
		report("reset", 4);
		break;
	case 5:
		report("stop", 5);
		break;
	case 6:
		result = scale(argument, device->flags);
		if (result > 20)
			device->errors++;
		break;
	default:
		result = -ENOTTY;
	}
	return result;
}

EXPORTED const char *state_name(int state)
{
	switch (state) {
	case 0:
		return "idle";
	case 1:
		return "running";
	case 2:
		return "stopped";
	case 3:
		return "dead";
	}
	return "unknown";
}

EXPORTED void announce(struct device *device, int level)
{
	if (level > 6) {
		device->errors++;
		report("high", level);
	} else if (level > 2) {
		device->state++;
		report("middle", level);
	} else {
		report("low", level);
	}
	if (device->state & 1)
		device->flags = level;
	else
		device->flags = 0;
}

static int digit_value(char c)
{
	if (c >= '0' && c <= '9')
		return c - '0';
	if (c >= 'a' && c <= 'f')
		return c - 'a' + 10;
	return -1;
}

EXPORTED int parse_number(const char *text, long *number)
{
	int base = 10, is_negative = 0;
	long sum = 0;

	while (*text == ' ')
		text++;
	if (*text == '-') {
		is_negative = 1;
		text++;
	}
	if (text[0] == '0' && text[1] == 'x') {
		base = 16;
		text += 2;
	}
	if (!*text)
		return -EINVAL;
	do {
		int digit = digit_value(*text);

		if (digit < 0 || digit >= base)
			return -EINVAL;
		sum = sum * base + digit;
		if (sum > 99999)
			return -ERANGE;
	} while (*++text);
	*number = is_negative ? -sum : sum;
	return 0;
}

EXPORTED int split_words(const char *text, struct table *table)
{
	int length = 0, words = 0, is_quoted = 0;
	char word[32];

	for (;; text++) {
		char c = *text;

		if (c == '"') {
			is_quoted = !is_quoted;
			continue;
		}
		if (c && (c != ' ' || is_quoted)) {
			word[length++] = c;
			continue;
		}
		if (length) {
			word[length] = '\0';
			if (insert(table, word, length) < 0)
				report("lost", words);
			words++;
			length = 0;
		}
		if (!c)
			break;
	}
	return words;
}

EXPORTED void sort(int *items, int count)
{
	for (int i = 1; i < count; i++) {
		int item = items[i];
		int j = i;

		while (j > 0 && items[j - 1] > item) {
			items[j] = items[j - 1];
			j--;
		}
		items[j] = item;
	}
}

EXPORTED int search(const int *items, int count, int wanted)
{
	int low = 0, high = count;

	while (low < high) {
		int middle = (low + high) / 2;

		if (items[middle] == wanted)
			return middle;
		if (items[middle] < wanted)
			low = middle + 1;
		else
			high = middle;
	}
	return -1;
}

EXPORTED int spread(const int *items, int count)
{
	int least = items[0], most = items[0];

	for (int i = 1; i < count; i++) {
		if (items[i] < least)
			least = items[i];
		if (items[i] > most)
			most = items[i];
	}
	report("spread", most);
	return most - least;
}

static struct tree *tree_add(struct tree *tree, struct tree *node)
{
	if (!tree)
		return node;
	if (node->key < tree->key)
		tree->left = tree_add(tree->left, node);
	else
		tree->right = tree_add(tree->right, node);
	return tree;
}

static int tree_sum(const struct tree *tree)
{
	if (!tree)
		return 0;
	report("node", tree->key);
	return tree->key + tree_sum(tree->left) + tree_sum(tree->right);
}

EXPORTED int grow_tree(const int *keys, int count)
{
	struct tree nodes[16], *root = NULL;

	memset(nodes, 0, sizeof(nodes));
	for (int i = 0; i < count; i++) {
		nodes[i].key = keys[i];
		root = tree_add(root, &nodes[i]);
	}
	return tree_sum(root);
}

static int check_range(int offset, int size)
{
	if (offset < 0)
		return -EINVAL;
	if (size > 9) {
		report("large", size);
		return -E2BIG;
	}
	return 0;
}

EXPORTED int transfer(struct ring *ring, int offset, int size)
{
	int tries = 0;
	int error;

	error = check_range(offset, size);
	if (error)
		return error;
retry:
	if (ring_drain(ring, 1) & 1) {
		if (++tries < 3)
			goto retry;
		report("gave up", tries);
		return -EAGAIN;
	}
	for (int i = 0; i < 3; i++)
		ring_put(ring, offset + i * size);
	return size;
}

int main(void)
{
	static const char *const numbers[] = { "12",  "  -7",	 "0x1f", "-",
					       "12z", "1234567", " 0x",	 "9a" };
	struct device device = {};
	struct table table = {};
	struct ring ring = {};
	int items[13];
	long number = 0;

	split_words("the quick \"brown fox\" jumps  over the lazy dog and the quick cat", &table);
	split_words("a dog is not a cat", &table);
	report("expired", expire(&table, 4));
	for (int i = 0; i < 13; i++) {
		items[i] = (i * 37 + 11) % 23;
		ring_put(&ring, i == 9 ? -1 : items[i]);
		report("scaled", scale(i * 3 - 14, i));
		if (!open_device(&device, i)) {
			free(device.name);
			free(device.buffer);
		}
		announce(&device, i);
		report(state_name(i % 6), 0);
	}
	for (int i = 0; i < 29; i++)
		report("control", control(&device, i * i % 11 % 8 + (i & 1), i));
	for (int i = 0; i < 4; i++)
		report("drained", ring_drain(&ring, i + 1));
	for (int i = 0; i < 8; i++) {
		if (parse_number(numbers[i], &number))
			report("bad", i);
	}
	for (int i = 0; i < 15; i++)
		report("moved", transfer(&ring, i - 2, i));
	report("spread", spread(items, 13));
	report("tree", grow_tree(items, 11));
	sort(items, 13);
	for (int i = 0; i < 12; i++)
		report("found", search(items, 13, i * 2));
	printf("%d %ld\n", logged, number);
	return 0;
}
