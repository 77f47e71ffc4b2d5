// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: generate-expressions SEED FUNCTIONS >program.c 3>specs
 * The program prints what the compiler makes of each expression, as --trace should print it. It
 * needs -fwrapv; all else that C leaves undefined is avoided.
 */
#include <stdio.h>
#include <stdlib.h>

#include "util/base/strbuf.h"

#define EXPRESSIONS 8
#define CALLS 4

#define PICK(...)                                        \
	({                                               \
		const char *choices[] = { __VA_ARGS__ }; \
		choices[below(ARRAY_SIZE(choices))];     \
	})

static const char prelude[] =
	"#include <stddef.h>\n"
	"#include <stdint.h>\n"
	"#include <stdio.h>\n"
	"#define container_of(p, T, m) ((T *)((char *)(p) - offsetof(T, m)))\n"
	"#define SHOW(before, e) printf(_Generic((e), int: \"%s%d\", unsigned: \"%s%u\", \\\n"
	"	long: \"%s%ld\", unsigned long: \"%s%lu\", long long: \"%s%lld\", \\\n"
	"	unsigned long long: \"%s%llu\"), before, (e))\n"
	"typedef short small;\n"
	"enum colour { RED, GREEN = 5, BLUE = 200 };\n"
	"enum tilt { DOWN = -3, UP = 9 };\n"
	"struct pair { small low; unsigned high; };\n"
	"struct all {\n"
	"	signed char c; unsigned char uc; unsigned short us; _Bool flag;\n"
	"	int narrow : 5; unsigned bits : 11; unsigned full : 32; enum colour colour;\n"
	"	enum tilt tilt; long long ll; int v[4]; small grid[4][4]; struct pair pairs[4];\n"
	"	union { uint64_t whole; uint8_t bytes[8]; }; int *at; struct all *next;\n"
	"} one, two;\n"
	"static uint64_t state = 1;\n"
	"static uint64_t draw(void) {\n"
	"	static const uint64_t edges[] = { 0, 1, -1, 0x80000000, 0x7fffffff, 1ULL << 63, 255 };\n"
	"	state = state * 6364136223846793005 + 1442695040888963407;\n"
	"	if (state >> 62 == 0) return edges[(state >> 32) % 7];\n"
	"	return (int64_t)(state ^ state << 29) >> (state >> 40 & 63);\n"
	"}\n"
	"static struct all *fill(struct all *p, struct all *next) {\n"
	"	for (size_t i = 0; i < sizeof(*p); i++) ((char *)p)[i] = draw() >> 3;\n"
	"	p->flag = draw() & 1; p->at = &p->v[draw() & 3]; p->next = next;\n"
	"	return p;\n"
	"}\n";

static u64 state;

static u64 below(u64 limit)
{
	state = state * 6364136223846793005 + 1442695040888963407;
	return (state >> 33) % limit;
}

static void add_sequence(struct strbuf *text, int depth);

/* Each '#' becomes an expression of its own. */
static void add_pattern(struct strbuf *text, const char *pattern, int depth)
{
	for (; *pattern; pattern++) {
		if (*pattern == '#')
			add_sequence(text, depth - 1);
		else
			strbuf__add_char(text, *pattern);
	}
}

static const char *pick_leaf(void)
{
	if (!below(4))
		return PICK("0", "1", "7", "255", "010", "0x80000000", "2147483648", "3u", "5L",
			    "0xffffffffffffffff", "9ull", "'a'", "'\\n'", "GREEN", "DOWN",
			    "sizeof(struct pair)", "sizeof(small)", "sizeof p->grid[0]",
			    "offsetof(struct all, pairs[2].high)");
	return PICK("i", "u", "l", "ul", "s", "(i)", "(ul)", "p->c", "p->uc", "p->us", "p->flag",
		    "p->narrow", "p->bits", "p->full", "p->colour", "p->tilt", "p->ll", "p->whole",
		    "(*p->at)", "p->next->v[1]", "two.narrow", "(*p).next[0].us", "(p->at - p->v)",
		    "(p->at < &p->v[2])", "(p->next == &two)");
}

static void add_operand(struct strbuf *text, int depth)
{
	if (depth <= 0 || !below(3)) {
		strbuf__add(text, pick_leaf());
	} else if (!below(3)) {
		strbuf__add(text, PICK("- ", "~", "!", "(int)", "(unsigned)", "(small)", "(long) ",
				       "(unsigned char)", "(signed char)", "(uint64_t)", "(_Bool)",
				       "(short unsigned int)", "(enum tilt)"));
		add_operand(text, depth - 1);
	} else {
		add_pattern(text,
			    PICK("(#)", "(# ? # : #)", "(# << ((#) & 31))", "(# >> ((#) & 31))",
				 "(# / (((#) & 127) + 1))", "(# % (((#) & 127) + 1))",
				 "((long)(#) / -(int)(((#) & 127) + 2))", "sizeof((#) + 0)",
				 "p->v[(#) & 3]", "p->grid[(#) & 3][(#) & 3]", "p->bytes[(#) & 7]",
				 "(p->pairs + ((#) & 3))->low", "(*(&p->v[3] - ((#) & 3)))",
				 "((uint8_t *)p->pairs)[(#) & 15]", "((#) ? p : p->next)->ll",
				 "container_of(&p->pairs[(#) & 3].high, struct pair, high)->low"),
			    depth);
	}
}

static void add_operation(struct strbuf *text, int depth)
{
	/* Arithmetic comes up more often, since a truth value hides most mistakes. */
	const char *sign = below(4) ? PICK("+", "-", "*", "&", "|", "^", "+", "-") :
				      PICK("<", "<=", ">", ">=", "==", "!=", "&&", "||");

	strbuf__addf(text, *sign == '-' || below(3) ? " %s " : "%s", sign);
	add_operand(text, depth);
}

/* Without parentheses, so that precedence decides. */
static void add_sequence(struct strbuf *text, int depth)
{
	add_operand(text, depth);
	for (u64 count = below(3); count; count--)
		add_operation(text, depth);
}

static void write_function(unsigned long number, FILE *specs)
{
	printf("__attribute__((noipa)) void f%lu(struct all *p, int i, unsigned u, long l,\n"
	       "	unsigned long ul, small s) {\n	printf(\"f%lu\");\n",
	       number, number);
	fprintf(specs, "f%lu", number);
	for (int i = 0; i < EXPRESSIONS; i++) {
		STRBUF(text);

		add_sequence(&text, 2);
		add_operation(&text, 1);
		printf("	SHOW(\"%se%d=\", %s);\n", i ? ", " : "(", i, text.text);
		fprintf(specs, " e%d=%s", i, text.text);
	}
	puts("	puts(\")\");\n}");
	fputc('\n', specs);
}

int main(int argc, char **argv)
{
	unsigned long count = argc == 3 ? strtoul(argv[2], NULL, 10) : 0;
	FILE *specs = fdopen(3, "w");

	if (!count || !specs) {
		fputs("Usage: generate-expressions SEED FUNCTIONS >program.c 3>specs\n", stderr);
		return 2;
	}
	state = strtoull(argv[1], NULL, 10);
	fputs(prelude, stdout);
	for (unsigned long i = 0; i < count; i++)
		write_function(i, specs);
	printf("int main(void) {\n	for (int call = 0; call < %d; call++) {\n", CALLS);
	for (unsigned long i = 0; i < count; i++)
		printf("		f%lu(fill(&one, fill(&two, &one)), draw(), draw(), draw(), draw(), draw());\n",
		       i);
	puts("	}\n	return 0;\n}");
	return fclose(specs) != 0;
}
