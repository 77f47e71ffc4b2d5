// SPDX-License-Identifier: GPL-2.0
#include "util/syntax/spec.h"

#include <errno.h>
#include <limits.h>

#include "util/base/glob.h"
#include "util/base/pasted.h"
#include "util/syntax/function-name.h"
#include "util/syntax/word.h"

#define POINT_MARKS WHITE_SPACE ";:+@%"

struct spec_parser {
	struct arena *arena;
	const char *next;

	/* The piece that was taken last, which an error is about. */
	const char *piece;
	size_t piece_length;
	bool is_traced;
};

static bool is_quote(char c)
{
	return c == '"' || c == '\'';
}

size_t quoted_length(const char *text)
{
	const char *end = is_quote(*text) ? strchr(text + 1, *text) : NULL;

	return end ? end + 1 - text : 0;
}

/* Takes the next @length bytes, and gives them as they are. */
static const char *take(struct spec_parser *parser, size_t length)
{
	parser->piece = parser->next;
	parser->piece_length = length;
	parser->next += length;
	return arena__strndup(parser->arena, parser->piece, length);
}

static char *unescape(struct arena *arena, const char *text)
{
	char *plain = arena__strdup(arena, text), *end = plain;

	for (; *text; text++) {
		text += *text == '\\' && text[1];
		*end++ = *text;
	}
	*end = '\0';
	return plain;
}

/* Takes what is between quotes, or else the text before @stops. */
static struct error *take_token(struct spec_parser *parser, const char *stops, bool keeps_escapes,
				const char **token)
{
	size_t length = quoted_length(parser->next);

	if (!is_quote(*parser->next)) {
		*token = take(parser, span_until(parser->next, stops));
		*token = keeps_escapes ? *token : unescape(parser->arena, *token);
		return NULL;
	}
	*token = take(parser, length ?: 1);
	if (!length)
		return semantic_error("The quote is never closed.");
	*token = arena__strndup(parser->arena, *token + 1, length - 2);
	if (!span_until(parser->next, stops))
		return NULL;
	take(parser, span_until(parser->next, stops));
	return semantic_error("There is text after the closing quote.");
}

static struct error *take_name(struct spec_parser *parser, const char *stops, const char **name)
{
	*name = unescape(parser->arena, take(parser, span_until(parser->next, stops)));
	if (!is_identifier(*name))
		return semantic_error(
			"%s is bad for event name -it must follow C symbol-naming rule.", *name);
	parser->next++;
	return NULL;
}

/* Takes "[GROUP:]EVENT=", if it is there. */
static struct error *parse_event_name(struct spec_parser *parser, struct probe_spec *spec)
{
	const char *text = parser->next;
	size_t length = span_until(text, WHITE_SPACE ";=@+%");

	if (text[length] != '=' || is_quote(*text) || function_name_length(text) > length)
		return NULL;
	if (span_until(text, ":") < length)
		TRY(take_name(parser, ":", &spec->group));
	return take_name(parser, "=", &spec->event);
}

/* No file has a line 0, so "main.work:0" is a Go function. "work.c:0" remains a mistake. */
static bool is_function_at_line_0(const char *subject, const char *rest)
{
	static const char *const endings[] = { ".c", ".h", ".S", ".cc", ".cpp", ".rs", ".go" };

	for (size_t i = 0; i < ARRAY_SIZE(endings); i++) {
		if (ends_with(subject, endings[i]))
			return false;
	}
	if (*rest == ':' && (!rest[1] || strchr(WHITE_SPACE, rest[1])))
		return true;
	return starts_with(rest, ":0") && !is_identifier_char(rest[2]);
}

/* The first part of a point is a file if it has a dot and a line or a pattern follows. */
static struct error *parse_subject(struct spec_parser *parser, struct probe_point *point)
{
	bool is_quoted = is_quote(*parser->next), has_line, has_file;
	size_t length = function_name_length(parser->next);
	const char *text;

	if (parser->next[length] == '=')
		length += span_until(parser->next + length, POINT_MARKS);
	if (is_quoted)
		TRY(take_token(parser, POINT_MARKS, false, &text));
	else
		text = take(parser, length);
	has_line = *parser->next == ':' || *parser->next == ';';
	has_file = parser->next[span_until(parser->next, WHITE_SPACE "@;")] == '@';
	if (has_line && strchr(text, '.') && !has_file &&
	    !is_function_at_line_0(text, parser->next)) {
		point->file = is_quoted ? text : unescape(parser->arena, text);
	} else if (!is_quoted && starts_with(text, "0x")) {
		point->is_address = true;
		if (!parse_u64(text, 16, &point->address))
			return semantic_error("Invalid absolute address.");
	} else if (*text) {
		point->function = is_quoted ? literal_name(text) :
					      function_name__pattern(parser->arena, text, length);
	}
	return NULL;
}

static struct error *parse_modifier(struct spec_parser *parser, struct probe_point *point)
{
	char mark = *parser->next++;
	const char *text;
	u64 line;

	TRY(take_token(parser, mark == ';' ? WHITE_SPACE : POINT_MARKS, mark == ';', &text));
	switch (mark) {
	case ';':
		point->lazy_pattern = text;
		return *text ? NULL : semantic_error("There is no pattern after ';'.");
	case ':':
		if (point->line)
			return semantic_error("There are two line numbers.");
		if (!*text) /* as in perf, "FUNC:" is the entry */
			return NULL;
		if (!parse_u64(text, 10, &line) || line > INT_MAX / 2)
			return semantic_error("There is non-digit char in line number.");
		point->line = (int)line;
		return NULL;
	case '+':
		if (point->offset)
			return semantic_error("There are two offsets.");
		if (!parse_u64(text, 0, &point->offset))
			return semantic_error("There is non-digit character in offset.");
		return NULL;
	case '@':
		if (point->file)
			return semantic_error("SRC@SRC is not allowed.");
		point->file = text;
		return *text ? NULL : semantic_error("There is no file name after '@'.");
	default:
		point->is_return = true;
		return streq(text, "return") ? NULL :
					       semantic_error("%%%s is not supported.", text);
	}
}

static struct error *check_point(const struct probe_point *point)
{
	bool has_subject = point->function.text || point->is_address;

	if (point->lazy_pattern && point->line)
		return semantic_error("Lazy pattern can't be used with line number.");
	if (point->lazy_pattern && point->offset)
		return semantic_error("Lazy pattern can't be used with offset.");
	if (point->line && point->offset)
		return semantic_error("Offset can't be used with line number.");
	if (!point->line && !point->lazy_pattern && point->file && !has_subject)
		return semantic_error("File always requires line number or lazy pattern.");
	if (point->offset && !point->function.text)
		return semantic_error("Offset requires an entry function.");
	if ((point->offset || point->line || point->lazy_pattern) && point->is_return)
		return semantic_error("Offset/Line/Lazy pattern can't be used with return probe.");
	if (point->is_address && (point->file || point->line || point->lazy_pattern))
		return semantic_error(
			"An address can't be used with a file, line or lazy pattern.");
	if (!has_subject && !point->file)
		return semantic_error("There is no function, file or address to probe.");
	return NULL;
}

/* "%..." is one, and so is "sdt_PROVIDER:NAME" unless NAME is a line number. */
static bool is_predefined(const char *text)
{
	const char *rest = text + span_until(text, POINT_MARKS);

	if (*text == '%')
		return true;
	return starts_with(text, "sdt_") && *rest == ':' && rest[1] != ':' &&
	       (rest[1] < '0' || rest[1] > '9');
}

static struct error *parse_predefined(struct spec_parser *parser, struct probe_point *point)
{
	struct predefined_event *event = &point->predefined;

	parser->next += *parser->next == '%';
	TRY(take_token(parser, POINT_MARKS, true, &event->name));
	if (*parser->next == ':') {
		parser->next++;
		event->group = event->name;
		TRY(take_token(parser, POINT_MARKS, true, &event->name));
	}
	if (!*event->name)
		return semantic_error("There is no name of an SDT marker or a cached event.");
	if (*parser->next == '@') {
		parser->next++;
		TRY(take_token(parser, WHITE_SPACE, false, &event->program));
	}
	if (*take(parser, span_until(parser->next, WHITE_SPACE)))
		return semantic_error(
			"An SDT marker or a cached event can't be used with an offset, a line or %%return.");
	return NULL;
}

static size_t span_tracepoint_word(const char *text)
{
	size_t length = 0;

	while (is_identifier_char(text[length]) || (text[length] && strchr("-*?[!]", text[length])))
		length++;
	return length;
}

/* What follows the colon of FUNC:LINE starts with a digit. Among tracepoints only 9p's do. */
static bool take_tracepoint(struct spec_parser *parser, struct tracepoint_name *tracepoint)
{
	const char *text = parser->next, *colon = text + span_tracepoint_word(text);
	size_t length = *colon == ':' ? span_tracepoint_word(colon + 1) : 0;

	if (colon == text || !length || !strchr(WHITE_SPACE, colon[1 + length]) ||
	    (strchr("-0123456789", colon[1]) && !starts_with(text, "9p:")))
		return false;
	tracepoint->group = take(parser, colon - text);
	parser->next++;
	tracepoint->name = take(parser, length);
	return true;
}

static struct error *parse_point(struct spec_parser *parser, struct probe_point *point)
{
	const char *start = parser->next;

	if (is_predefined(start))
		return parse_predefined(parser, point);
	if (parser->is_traced && take_tracepoint(parser, &point->tracepoint))
		return NULL;
	TRY(parse_subject(parser, point));
	while (*parser->next && !strchr(WHITE_SPACE, *parser->next))
		TRY(parse_modifier(parser, point));
	parser->piece = start;
	parser->piece_length = parser->next - start;
	return check_point(point);
}

static bool skip_space(struct spec_parser *parser)
{
	parser->next += strspn(parser->next, WHITE_SPACE);
	return *parser->next;
}

static bool is_result_at(const char *text, const char *at)
{
	if (!starts_with(at, "ret") || is_identifier_char(at[3]))
		return false;
	return at == text || !(is_identifier_char(at[-1]) || strchr(".$%:", at[-1]) ||
			       (at - text > 1 && starts_with(at - 2, "->")));
}

const char *spell_result(struct arena *arena, const char *text)
{
	STRBUF(spelt);

	for (const char *at = text; *at;) {
		size_t length = quoted_length(at) ?: 1;

		if (is_result_at(text, at)) {
			strbuf__add(&spelt, "$retval");
			length = strlen("ret");
		} else {
			strbuf__add_bytes(&spelt, at, length);
		}
		at += length;
	}
	return arena__strdup(arena, strbuf__str(&spelt));
}

static bool take_return_mark(struct spec_parser *parser)
{
	const char *rest = skip_prefix(parser->next, "%return");

	return parser->is_traced && rest && strchr(WHITE_SPACE, *rest) &&
	       take(parser, rest - parser->next);
}

/* "buf@ret" can be read only at the return. Elsewhere at an entry, ret may be a parameter. */
static bool is_counted_by_result(const struct term *term)
{
	return term && term->kind == TERM_COUNTED &&
	       (term__uses(term->operands[1], "ret") || term__uses(term->operands[1], "$retval"));
}

static struct error *use_result(struct arena *arena, struct probe_argument *argument)
{
	struct probe_argument spelt;

	TRY(probe_argument__parse(arena, spell_result(arena, argument->expression), &spelt));
	argument->expression = spelt.expression;
	argument->term = spelt.term;
	argument->variable = spelt.variable;
	if (streq(argument->name ?: argument->label ?: "", "ret"))
		return semantic_error("The result is shown anyway. Name this value: NAME=%s.",
				      spelt.expression);
	return NULL;
}

static struct error *parse_arguments(struct spec_parser *parser, struct probe_spec *spec)
{
	bool is_entry = probe_point__is_entry(&spec->point), is_past_mark = false;
	VEC(struct probe_argument) late = {};

	while (skip_space(parser)) {
		struct probe_argument argument;
		struct error *error;

		if (take_return_mark(parser)) {
			if (!is_entry || is_past_mark || !skip_space(parser))
				return semantic_error(
					"Arguments that are read at the return are FUNC [ARG ...] %%return ARG ...");
			is_past_mark = true;
			continue;
		}
		error = probe_argument__take(parser->arena, &parser->next, &argument);
		if (error) {
			take(parser, span_until(parser->next, WHITE_SPACE));
			return error;
		}
		if (is_past_mark ||
		    (parser->is_traced && is_entry && is_counted_by_result(argument.term)))
			TRY(use_result(parser->arena, vec__push(parser->arena, &late, argument)));
		else
			vec__push(parser->arena, &spec->arguments, argument);
	}
	vec_for_each(argument, &late)
		vec__push(parser->arena, &spec->arguments, *argument);
	spec->late_count = late.count;
	return NULL;
}

static struct error *parse_spec(struct spec_parser *parser, struct probe_spec *spec)
{
	skip_space(parser);
	TRY(parse_event_name(parser, spec));
	return parse_point(parser, &spec->point) ?: parse_arguments(parser, spec);
}

struct error *point_at_fault(struct error *error, const char *text, const char *fault,
			     size_t length)
{
	STRBUF(shown);
	STRBUF(marks);

	for (const char *c = text; *c;) {
		size_t size = printable_length(c);

		/* One column for each character, so that the marks stay in line. */
		strbuf__add_bytes(&shown,
				  size			  ? c :
				  strchr(WHITE_SPACE, *c) ? " " :
							    "?",
				  size ?: 1);
		if (c < fault)
			strbuf__add_char(&marks, ' ');
		else if (c > fault && c < fault + length)
			strbuf__add_char(&marks, '~');
		else if (c == fault)
			strbuf__add_char(&marks, '^');
		c += size ?: 1;
	}
	return error__quote(error, "  %s\n  %s%s", strbuf__str(&shown), strbuf__str(&marks),
			    *fault ? "" : "^");
}

static struct error *parse_text(struct arena *arena, const char *text, bool is_traced,
				struct probe_spec *spec)
{
	const char *plain = with_plain_blanks(arena, text);
	struct spec_parser parser = { arena, plain, plain, .is_traced = is_traced };
	struct error *error;

	*spec = (struct probe_spec){ .text = plain };
	error = parse_spec(&parser, spec);
	return error ? point_at_fault(error, plain, parser.piece, parser.piece_length) : NULL;
}

struct error *probe_spec__parse(struct arena *arena, const char *text, struct probe_spec *spec)
{
	return parse_text(arena, text, false, spec);
}

struct error *probe_spec__parse_traced(struct arena *arena, const char *text,
				       struct probe_spec *spec)
{
	return parse_text(arena, text, true, spec);
}

bool probe_point__is_entry(const struct probe_point *point)
{
	return point->function.text && !point->is_return && !point->offset && !point->line &&
	       !point->lazy_pattern;
}

bool probe_point__is_wildcard(const struct probe_point *point)
{
	const struct tracepoint_name *tracepoint = &point->tracepoint;

	return point->function.is_glob ||
	       (tracepoint->name && (is_glob(tracepoint->group) || is_glob(tracepoint->name)));
}

void probe_point__format(const struct probe_point *point, struct strbuf *text)
{
	const struct predefined_event *event = &point->predefined;

	if (event->name)
		strbuf__addf(text, "%%%s", event->name);
	else if (point->tracepoint.name)
		strbuf__addf(text, "%s:%s", point->tracepoint.group, point->tracepoint.name);
	else if (point->is_address)
		strbuf__addf(text, "0x%llx", point->address);
	else
		strbuf__add(text, point->function.text ?: "");
	if (point->offset)
		strbuf__addf(text, "+%llu", point->offset);
	else if (point->line && point->function.text)
		strbuf__addf(text, ":%d", point->line);
	else if (point->is_return)
		strbuf__add(text, "%return");
	if (point->file)
		strbuf__addf(text, "@%s", point->file);
	if (point->line && !point->function.text)
		strbuf__addf(text, ":%d", point->line);
}
