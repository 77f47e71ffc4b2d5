// SPDX-License-Identifier: GPL-2.0
#include "util/syntax/term-parser.h"

#include <arpa/inet.h>
#include <stdlib.h>

#include "util/syntax/word.h"

static bool is_digit(char c)
{
	return c >= '0' && c <= '9';
}

const char *term_parser__peek(const struct term_parser *parser)
{
	return parser->next + strspn(parser->next, WHITE_SPACE);
}

bool term_parser__take(struct term_parser *parser, const char *sign)
{
	const char *rest = skip_prefix(term_parser__peek(parser), sign);

	if (rest)
		parser->next = rest;
	return rest;
}

struct term *term_parser__expect(struct term_parser *parser, const char *what)
{
	parser->next = term_parser__peek(parser);
	parser->expected = what;
	return NULL;
}

/* "count", "ns::Class::count" or "::count" */
const char *term_parser__take_name(struct term_parser *parser)
{
	const char *start = term_parser__peek(parser), *end = start;

	do {
		end = skip_prefix(end, "::") ?: end;
		if (!word_length(end) || is_digit(*end))
			return NULL;
		end += word_length(end);
	} while (starts_with(end, "::"));
	parser->next = end;
	return arena__strndup(parser->arena, start, end - start);
}

const char *term_parser__take_member(struct term_parser *parser)
{
	const char *start = term_parser__peek(parser);
	size_t length = word_length(start);

	if (!length || (is_digit(*start) && start[-1] != '.'))
		return NULL;
	parser->next = start + length;
	/* The fields of a Rust tuple. */
	return arena__printf(parser->arena, "%s%.*s", is_digit(*start) ? "__" : "", (int)length,
			     start);
}

static bool take_word(struct term_parser *parser, const char *word)
{
	return word_length(term_parser__peek(parser)) == strlen(word) &&
	       term_parser__take(parser, word);
}

static void skip_qualifiers(struct term_parser *parser)
{
	while (take_word(parser, "const") || take_word(parser, "volatile") ||
	       take_word(parser, "__user"))
		;
}

/* The words of "long unsigned int" may come in any order. NULL if they make no type. */
static const char *take_built_in(struct term_parser *parser)
{
	static const char *const others[] = { "void", "float", "double", "_Bool" };
	unsigned int is_signed = 0, is_unsigned = 0, chars = 0, shorts = 0, ints = 0, longs = 0;
	const char *size;

	for (size_t i = 0; i < ARRAY_SIZE(others); i++) {
		if (take_word(parser, others[i]))
			return others[i];
	}
	for (;; skip_qualifiers(parser)) {
		unsigned int *count = take_word(parser, "signed")   ? &is_signed :
				      take_word(parser, "unsigned") ? &is_unsigned :
				      take_word(parser, "char")	    ? &chars :
				      take_word(parser, "short")    ? &shorts :
				      take_word(parser, "int")	    ? &ints :
				      take_word(parser, "long")	    ? &longs :
								      NULL;

		if (!count)
			break;
		++*count;
	}
	if (is_signed + is_unsigned > 1 || chars + ints > 1 || chars + shorts + !!longs > 1 ||
	    longs > 2 || !(is_signed + is_unsigned + chars + shorts + ints + longs))
		return NULL;
	size = chars ? "char" : shorts ? "short" : longs > 1 ? "long long" : longs ? "long" : "int";
	return arena__printf(parser->arena, "%s%s",
			     is_unsigned	? "unsigned " :
			     is_signed && chars ? "signed " :
						  "",
			     size);
}

bool term_parser__take_type(struct term_parser *parser, struct type_name *type)
{
	const char *start = parser->next, *unqualified;

	skip_qualifiers(parser);
	unqualified = parser->next;
	*type = (struct type_name){ KEYWORD_BUILT_IN, take_built_in(parser) };
	if (!type->name) {
		parser->next = unqualified;
		type->keyword = take_word(parser, "struct") || take_word(parser, "class") ?
					KEYWORD_STRUCT :
				take_word(parser, "union") ? KEYWORD_UNION :
				take_word(parser, "enum")  ? KEYWORD_ENUM :
							     KEYWORD_NONE;
		type->name = term_parser__take_name(parser);
	}
	for (skip_qualifiers(parser); term_parser__take(parser, "*"); skip_qualifiers(parser))
		type->stars++;
	if (type->name && type->stars <= MAX_STARS)
		return true;
	parser->next = start;
	return false;
}

bool starts_number(const char *text)
{
	return is_digit(text[*text == '.']);
}

/* In nanoseconds; 0 if @unit is none. */
static u64 scale_of(const char *unit)
{
	return streq(unit, "ns") ? 1 :
	       streq(unit, "us") ? 1000 :
	       streq(unit, "ms") ? 1000000 :
	       streq(unit, "s")	 ? 1000000000 :
				   0;
}

static bool read_suffix(const char *suffix, struct term *term)
{
	for (; *suffix; suffix++) {
		if ((*suffix == 'u' || *suffix == 'U') && !term->is_unsigned)
			term->is_unsigned = true;
		else if ((*suffix != 'l' && *suffix != 'L') || ++term->longs > 2)
			return false;
	}
	return true;
}

static bool read_integer(struct arena *arena, const char *word, struct term *term)
{
	bool is_hexadecimal = !strncasecmp(word, "0x", 2), is_binary = !strncasecmp(word, "0b", 2);
	const char *digits = is_hexadecimal || is_binary ? word + 2 : word;
	size_t length = strspn(digits, is_hexadecimal ? "0123456789abcdefABCDEF" : "0123456789");
	int base = is_hexadecimal ? 16 : is_binary ? 2 : *word == '0' ? 8 : 10;

	term->kind = TERM_INTEGER;
	term->is_decimal = base == 10;
	return read_suffix(digits + length, term) &&
	       parse_u64(arena__strndup(arena, digits, length), base, &term->number);
}

static bool read_real(const char *word, bool is_filter, struct term *term)
{
	char *unit;
	double real = strtod(word, &unit), nanoseconds = real * (double)scale_of(unit);

	if (scale_of(unit) && nanoseconds < 0x1p63) {
		*term = (struct term){ TERM_INTEGER, .number = (u64)(nanoseconds + 0.5),
				       .is_decimal = true, .longs = 2 };
		return true;
	}
	*term = (struct term){ TERM_REAL, .real = streq(unit, "f") ? (float)real : real };
	/* An integer that is too large is still something to compare with. */
	return (!*unit || streq(unit, "f")) && (is_filter || strpbrk(word, ".eEpP"));
}

bool term_parser__read_number(struct term_parser *parser, struct term *term)
{
	const char *start = parser->next, *end = start;
	const char *exponents = strncasecmp(start, "0x", 2) ? "eE" : "pP", *word;
	struct in_addr address;

	while (is_identifier_char(*end) || *end == '.' ||
	       ((*end == '+' || *end == '-') && strchr(exponents, end[-1])))
		end++;
	word = arena__strndup(parser->arena, start, end - start);
	if (parser->is_filter && inet_pton(AF_INET, word, &address) == 1)
		*term = (struct term){ TERM_IP, .number = ntohl(address.s_addr) };
	else if (!read_integer(parser->arena, word, term) &&
		 !read_real(word, parser->is_filter, term))
		return term_parser__expect(parser, "a number of up to 64 bits");
	parser->next = end;
	return true;
}

bool term_parser__read_string(struct term_parser *parser, struct term *term)
{
	const char *start = parser->next + 1;
	/* The quote in '\'' does not close it. */
	const char *end = strchr(start + (starts_with(parser->next, "'\\''") ? 2 : 0), start[-1]);

	if (!end) {
		parser->next = start;
		return term_parser__expect(parser, "a closing quote");
	}
	*term = (struct term){ TERM_STRING,
			       .name = arena__strndup(parser->arena, start, end - start) };
	parser->next = end + 1;
	return true;
}
