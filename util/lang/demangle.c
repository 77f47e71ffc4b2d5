// SPDX-License-Identifier: GPL-2.0
#include "util/lang/demangle.h"

#include <setjmp.h>
#if __has_include(<libiberty/demangle.h>)
#include <libiberty/demangle.h>
#else
#include <demangle.h>
#endif

#include "util/base/string.h"
#include "util/symbol/name.h"
#include "util/syntax/function-name.h"

/* Back references let a short symbol stand for a name of gigabytes. */
#define MAX_DEMANGLED_LENGTH 65536

struct output {
	struct strbuf *text;
	size_t limit;
	jmp_buf too_long;
};

static void add_output(const char *text, size_t length, void *opaque)
{
	struct output *output = opaque;

	if (output->text->length + length > output->limit)
		longjmp(output->too_long, 1);
	strbuf__add_bytes(output->text, text, length);
}

typedef int demangler(const char *symbol, int options, demangle_callbackref add, void *opaque);

static bool run_demangler(demangler *run, const char *symbol, struct strbuf *name)
{
	struct output output = { name, name->length + MAX_DEMANGLED_LENGTH };

	if (!setjmp(output.too_long)) {
		if (run(symbol, DMGL_PARAMS | DMGL_ANSI | DMGL_RET_DROP, add_output, &output))
			return true;
	}
	strbuf__truncate(name, output.limit - MAX_DEMANGLED_LENGTH);
	return false;
}

bool is_mangled(const char *symbol)
{
	return symbol[0] == '_' && (symbol[1] == 'Z' || symbol[1] == 'R');
}

static bool is_made_by_compiler(const char *symbol)
{
	return starts_with(symbol, "_ZT") || starts_with(symbol, "_ZG");
}

/* LLVM numbers copies of a function. Other suffixes, like ".resume", mark other code. */
static bool cut_copy_number(struct strbuf *base)
{
	const char *suffix = strchrnul(base->text, '.');

	if (suffix[strspn(suffix, ".0123456789")])
		return false;
	strbuf__truncate(base, suffix - base->text);
	return true;
}

/*
 * Only a recent libiberty writes "(this T" and "requires", and DWARF has neither. Without them a
 * function has one name, wherever that comes from.
 */
static bool demangle_cplusplus(const char *symbol, struct strbuf *name)
{
	const char *at, *end, *mark;
	STRBUF(full);

	if (!run_demangler(cplus_demangle_v3_callback, symbol, &full))
		return false;
	at = end = strbuf__str(&full);
	if (!strstr(at, " requires "))
		end += full.length;
	while (*end && !starts_with(end, " requires "))
		end += bracket_length(end) ?: 1;
	/* Nothing shows where the clause of an enclosing function ends. */
	if (*end && starts_with(symbol, "_ZZ"))
		return false;
	for (; (mark = strstr(at, "(this ")) && mark < end; at = mark + strlen("(this "))
		strbuf__add_bytes(name, at, mark + 1 - at);
	strbuf__add_bytes(name, at, at < end ? end - at : 0);
	return true;
}

bool demangle(const char *symbol, struct strbuf *name)
{
	STRBUF(base);

	if (!is_mangled(symbol) || is_made_by_compiler(symbol))
		return false;
	strbuf__add_bytes(&base, symbol, symbol_name__base_length(symbol));
	/* Rust's older symbols are valid C++ too. */
	return run_demangler(rust_demangle_callback, base.text, name) ||
	       (cut_copy_number(&base) && demangle_cplusplus(base.text, name));
}

bool is_beyond_demangler(const char *symbol)
{
	STRBUF(base);
	STRBUF(name);

	if (!starts_with(symbol, "_Z") || is_made_by_compiler(symbol))
		return false;
	strbuf__add_bytes(&base, symbol, symbol_name__base_length(symbol));
	return cut_copy_number(&base) && !demangle(symbol, &name);
}

unsigned int variant_rank(const char *symbol)
{
	STRBUF(base);

	if (!starts_with(symbol, "_Z"))
		return 0;
	strbuf__add_bytes(&base, symbol, strcspn(symbol, ".@"));
	switch (is_gnu_v3_mangled_dtor(base.text)) {
	case gnu_v3_deleting_dtor:
		return 4;
	case gnu_v3_complete_object_dtor:
		return 3;
	case gnu_v3_base_object_dtor:
		return 2;
	case gnu_v3_unified_dtor:
		return 1;
	default:
		break;
	}
	switch (is_gnu_v3_mangled_ctor(base.text)) {
	case gnu_v3_complete_object_ctor:
		return 3;
	case gnu_v3_base_object_ctor:
		return 2;
	case gnu_v3_unified_ctor:
		return 1;
	default:
		return 0;
	}
}
