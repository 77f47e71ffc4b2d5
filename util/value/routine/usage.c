// SPDX-License-Identifier: GPL-2.0
#include "util/value/routine/usage.h"

#include "util/base/string.h"
#include "util/dwarf/member.h"
#include "util/place/line/body.h"
#include "util/source/trust.h"

/* A sign of several characters is several tokens. */
static bool spells(const struct token *token, const char *sign)
{
	return starts_with(token->text, sign);
}

/* Whether @token is a type or ends a value, rather than being an operator or a keyword. */
static bool is_operand(const struct token *token)
{
	return is_identifier_char(*token->text) && !token__is(token, "else") &&
	       !token__is(token, "return") && !token__is(token, "do");
}

static bool is_step(const struct token *token)
{
	return spells(token, "++") || spells(token, "--");
}

static bool is_assigning(const struct token *token)
{
	const char *sign = token->text;

	if (spells(token, "<<=") || spells(token, ">>="))
		return true;
	sign += strchr("+-*/%&|^", *sign) != NULL;
	return is_step(token) || (*sign == '=' && sign[1] != '=');
}

/* What follows the members and the indexes that start at @token. */
static const struct token *skip_parts(const struct token *token, const struct token *last)
{
	for (int depth = 0; token < last; token++) {
		if (!depth && !strchr(".[", *token->text) && !token__is(token - 1, "."))
			break;
		depth += token__is(token, "[") - token__is(token, "]");
	}
	return token;
}

static bool is_other_member(struct type *record, const struct token *name, struct bit_range bits)
{
	struct members members = {};
	ARENA(scratch);

	if (type__class(record) != TYPE_RECORD ||
	    error__ignore(type__members(&scratch, record, &members)))
		return false;
	vec_for_each(member, &members) {
		u64 start = member->offset * 8 + member->bit_offset;
		struct type type;

		if (token__is(name, member->name) && type__of(&member->die, &type))
			return start - bits.start >= bits.size &&
			       bits.start - start >= (member->bit_size ?: type__size(&type) * 8);
	}
	return false;
}

static bool read_tokens(struct arena *arena, struct frame *frame, struct tokens *tokens)
{
	struct target *target = frame->target;
	struct source_line declared = declared_line(target, &frame->scope);

	return declared.file &&
	       read_function_tokens(
		       arena,
		       sources__get_own(target__sources(target), declared.file, &frame->scope),
		       declared.number, NULL, tokens) &&
	       tokens->items[tokens->count - 1].line >= frame->line;
}

bool read_usage(struct arena *arena, struct frame *frame, Dwarf_Die *variable,
		struct bit_range bits, struct usage *usage)
{
	const char *name = dwarf_diename(variable);
	struct tokens tokens = {};
	const struct token *last;
	struct type type;

	if (!name || !type__of(variable, &type) || !read_tokens(arena, frame, &tokens))
		return false;
	last = &tokens.items[tokens.count - 1];
	for (const struct token *word = tokens.items + 2; word < last; word++) {
		const struct token *rest = skip_parts(word + 1, last);

		if (!token__is(word, name) || token__is(word - 1, ".") || spells(word - 2, "->") ||
		    spells(rest, "->") ||
		    (token__is(word + 1, "[") && type__class(&type) == TYPE_POINTER))
			continue;
		usage->is_address_taken |= token__is(word - 1, "&") && !is_operand(word - 2);
		if (!is_operand(word - 1) && (!token__is(word - 1, "*") || is_step(rest)) &&
		    (is_assigning(rest) || is_step(word - 2)) &&
		    !(token__is(word + 1, ".") && is_other_member(&type, word + 2, bits)))
			vec__push(arena, &usage->assignments, word->line);
	}
	return true;
}

bool usage__assigns_between(const struct usage *usage, int first, int last)
{
	vec_for_each(line, &usage->assignments) {
		if (first <= *line && *line <= last)
			return true;
	}
	return false;
}
