// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: compare-bpf SEED COUNT
 * Has the kernel run generated trees, and compares what it sends with what C makes of them. It
 * loads BPF, so it is for guests.
 */
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "util/bpf/program.h"
#include "util/bpf/record.h"
#include "util/kernel/kernel.h"

#define ARGUMENTS 4
#define TREES 16
#define LIMIT 8
#define NOWHERE 8 /* an address that cannot be read */

struct outcome {
	enum datum_state state;
	u64 number;
};

static const char texts[][20] = { "",	      "a",	    "ab",
				  "ab\0abd",  "abcabd",	    "/etc/ho",
				  "/etc/hos", "/etc/hosts", "/etc/hosts.allowed" };
static const char *const patterns[] = { "",	"*",	  "a",	    "a*",    "*d",     "*b*d", "?b",
					"*ab?", "/etc/*", "[a-c]*", "[!a]*", "*/h*s*", "a\\*" };
static const u64 edges[] = { 0, 1, 2, 7, 31, 63, 64, 65, 255, -1, -2, -7, 1ULL << 31, 1ULL << 63 };
static u64 arguments[ARGUMENTS], memory[4];
static struct expr_pool *pool;
static unsigned int wrong, compared;

#define ONE_OF(array) ((array)[random() % ARRAY_SIZE(array)])

static u64 any_number(void)
{
	return random() % 3 ? ONE_OF(edges) : (u64)random() << 33 ^ (u64)random() << 11 ^ random();
}

static const struct expr *address_of(const void *object)
{
	return expr__constant(pool, random() % 8 ? (uintptr_t)object : NOWHERE);
}

static const struct expr *any_leaf(void)
{
	struct expr node = { EXPR_MATCH, .name = ONE_OF(patterns) };

	switch (random() % 8) {
	case 0:
		return expr__load(pool, address_of(&ONE_OF(memory)), 1U << random() % 4);
	case 1:
		node.operands[0] = address_of(ONE_OF(texts));
		node.number = random() % 2 ? TEXT_COUNTED : TEXT_TO_NUL;
		node.operands[1] = expr__constant(
			pool, node.number == TEXT_TO_NUL && random() % 2 ? -1 : 1 + random() % 18);
		return expr__make(pool, node);
	case 2:
	case 3:
		return expr__constant(pool, any_number());
	default:
		return expr__register(pool, random() % ARGUMENTS);
	}
}

static const struct expr *any_tree(int depth)
{
	struct expr node = { EXPR_BITS + random() % (EXPR_AT_LEAST - EXPR_BITS + 1) };

	if (!depth || node.kind == EXPR_MATCH)
		return any_leaf();
	node.is_signed = random() % 2;
	node.width = 1 + random() % 63;
	node.shift = random() % (65 - node.width);
	for (size_t i = 0; i < expr__operand_count(&node); i++)
		node.operands[i] = any_tree((int)(random() % depth));
	return expr__make(pool, node);
}

static u64 compute(const struct expr *node, u64 a, u64 b)
{
	int order = node->is_signed ? COMPARE((s64)a, (s64)b) : COMPARE(a, b);
	__int128 wide_a = node->is_signed ? (__int128)(s64)a : a;
	__int128 wide_b = node->is_signed ? (__int128)(s64)b : b;

	/* clang-format off */
	switch (node->kind) {
	case EXPR_JOIN: return a % (1ULL << node->width) + (b << node->width);
	case EXPR_ADD: return a + b;
	case EXPR_SUBTRACT: return a - b;
	case EXPR_MULTIPLY: return a * b;
	case EXPR_AND: return a & b;
	case EXPR_OR: return a | b;
	case EXPR_XOR: return a ^ b;
	case EXPR_SHIFT_LEFT: return b < 64 ? a << b : 0;
	case EXPR_SHIFT_RIGHT: return wide_a >> (b < 64 ? b : 64);
	case EXPR_DIVIDE: return wide_a / wide_b;
	case EXPR_REMAINDER: return wide_a % wide_b;
	case EXPR_EQUAL: return order == 0;
	case EXPR_UNEQUAL: return order != 0;
	case EXPR_LESS: return order < 0;
	case EXPR_AT_MOST: return order <= 0;
	case EXPR_GREATER: return order > 0;
	default: return order >= 0;
	}
	/* clang-format on */
}

static struct outcome of_memory(const struct expr *node, u64 address, u64 length)
{
	const char *bytes = (const char *)(uintptr_t)address;
	struct outcome outcome = {};
	char text[32];

	if (address <= NOWHERE)
		return (struct outcome){ DATUM_FAULT };
	if (node->kind == EXPR_LOAD) {
		memcpy(&outcome.number, bytes, node->number);
		return outcome;
	}
	snprintf(text, sizeof(text), "%.*s", (int)length, bytes);
	/* No pattern has the character that stands in for a NUL here. */
	for (size_t i = 0; node->number == TEXT_COUNTED && i <= length; i++)
		text[i] = (char)(i == length ? '\0' : bytes[i] ?: '~');
	return (struct outcome){ DATUM_READ, !fnmatch(node->name, text, 0) };
}

static struct outcome evaluate(const struct expr *node)
{
	struct outcome in[3] = {}, fault = { DATUM_FAULT };
	u64 bits, verdict = node->kind == EXPR_EITHER;

	for (size_t i = 0; i < expr__operand_count(node); i++)
		in[i] = evaluate(node->operands[i]);
	switch (node->kind) {
	case EXPR_CONSTANT:
		return (struct outcome){ DATUM_READ, node->number };
	case EXPR_REGISTER:
		return (struct outcome){ DATUM_READ, arguments[node->number] };
	case EXPR_LOAD:
	case EXPR_MATCH:
		return of_memory(node, in[0].number, in[1].number);
	case EXPR_SELECT:
		return in[2].state ? fault : in[!in[2].number];
	case EXPR_BITS:
		bits = (in[0].number >> node->shift) % (1ULL << node->width);
		if (node->is_signed && bits >> (node->width - 1))
			bits -= 1ULL << node->width;
		return (struct outcome){ in[0].state, bits };
	case EXPR_BOTH:
	case EXPR_EITHER:
		for (int i = 0; i < 2; i++) {
			if (!in[i].state && !!in[i].number == verdict)
				return (struct outcome){ DATUM_READ, verdict };
		}
		return (struct outcome){ in[0].state ?: in[1].state, !verdict };
	default:
		if (in[0].state || in[1].state ||
		    (!in[1].number && (node->kind == EXPR_DIVIDE || node->kind == EXPR_REMAINDER)))
			return fault;
		return (struct outcome){ DATUM_READ, compute(node, in[0].number, in[1].number) };
	}
}

static bool is_right(const struct datum *datum, const struct datum_value *value)
{
	struct outcome wanted = evaluate(datum->value);
	const char *bytes = (const char *)(uintptr_t)wanted.number;
	size_t size;

	if (datum->kind == DATUM_NUMBER)
		return value->state == wanted.state &&
		       (wanted.state || value->number == wanted.number);
	if (wanted.number <= NOWHERE)
		return value->state == DATUM_FAULT;
	size = datum->length ? datum->length->number : strlen(bytes);
	return value->state == DATUM_READ && value->is_cut == (size > LIMIT) &&
	       value->size == (size > LIMIT ? LIMIT : size) &&
	       !memcmp(value->bytes, bytes, value->size);
}

static struct error *compare(void *state, const u8 *record, size_t size)
{
	const struct data *data = state;
	struct datum_value values[TREES];

	if (!record__unpack(record, size, data, values))
		return error__new(1, "A record is too short.");
	for (size_t i = 0; i < data->count; i++, compared++)
		wrong += !is_right(&data->items[i], &values[i]);
	return NULL;
}

static struct datum any_datum(void)
{
	switch (random() % 8) {
	case 0:
		return (struct datum){ DATUM_STRING, address_of(ONE_OF(texts)), NULL, LIMIT };
	case 1:
		return (struct datum){ DATUM_BYTES, address_of(memory),
				       expr__constant(pool, 1 + random() % 12), LIMIT };
	default:
		return (struct datum){ DATUM_NUMBER, any_tree(5) };
	}
}

static struct error *run_one(struct context *context)
{
	struct handler handler = { pool->arch, expr__constant(pool, 1), .action = ACTION_SEND };
	struct program program = { BPF_PROG_TYPE_RAW_TRACEPOINT };
	struct runtime *runtime;
	union bpf_attr run;
	int fd;

	for (int i = 0; i < TREES; i++)
		vec__push(context->arena, &handler.data, any_datum());
	vec__push(context->arena, &program.cases, (struct program_case){ 0, &handler });
	TRY(runtime__new(context, &runtime));
	runtime__expect(runtime, &handler);
	TRY(runtime__start(runtime, 1));
	TRY(program__load(&program, runtime, &fd));
	for (int round = 0; round < 16; round++) {
		for (int i = 0; i < ARGUMENTS; i++) {
			arguments[i] = any_number();
			memory[i] = any_number();
		}
		memset(&run, 0, sizeof(run));
		run.test.prog_fd = fd;
		run.test.ctx_in = (uintptr_t)arguments;
		run.test.ctx_size_in = sizeof(arguments);
		if (syscall(SYS_bpf, BPF_PROG_TEST_RUN, &run, sizeof(run)))
			return error__new(1, "The program has not run.");
		TRY(runtime__drain(runtime, compare, &handler.data));
	}
	return NULL;
}

int main(int argc, char **argv)
{
	/* A tracepoint's program cannot page the texts in. */
	if (argc != 3 || mlockall(MCL_CURRENT))
		return 2;
	srandom(strtoul(argv[1], NULL, 0));
	for (unsigned long left = strtoul(argv[2], NULL, 0); left; left--) {
		struct context context;
		struct error *error;
		ARENA(arena);

		context__init(&context, &arena);
		pool = expr_pool__new(&arena, kernel__arch(&context));
		error = run_one(&context);
		if (error) {
			puts(error__text(error));
			return 1;
		}
	}
	printf("%u values, %u wrong\n", compared, wrong);
	return wrong != 0;
}
