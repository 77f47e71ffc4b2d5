// SPDX-License-Identifier: GPL-2.0
#include "util/lang/demangle.h"

#include <setjmp.h>
#if __has_include(<libiberty/demangle.h>)
#include <libiberty/demangle.h>
#else
#include <demangle.h>
#endif

#include "util/base/string.h"
#include "util/symbol-name.h"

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

bool demangle(const char *symbol, struct strbuf *name)
{
	const char *suffix;
	STRBUF(base);

	if (!is_mangled(symbol) || starts_with(symbol, "_ZT") || starts_with(symbol, "_ZG"))
		return false;
	strbuf__add_bytes(&base, symbol, symbol_name__base_length(symbol));
	/* Rust's older symbols are valid C++ too. */
	if (run_demangler(rust_demangle_callback, base.text, name))
		return true;
	/* LLVM numbers copies of a function. Other suffixes, like ".resume", mark other code. */
	suffix = strchrnul(base.text, '.');
	if (suffix[strspn(suffix, ".0123456789")])
		return false;
	strbuf__truncate(&base, suffix - base.text);
	return run_demangler(cplus_demangle_v3_callback, base.text, name);
}

unsigned int variant_rank(const char *symbol)
{
	STRBUF(base);

	if (!starts_with(symbol, "_Z"))
		return 0;
	strbuf__add_bytes(&base, symbol, strcspn(symbol, ".@"));
	switch (is_gnu_v3_mangled_dtor(base.text)) {
	case gnu_v3_deleting_dtor:
		return 3;
	case gnu_v3_complete_object_dtor:
		return 2;
	case gnu_v3_base_object_dtor:
		return 1;
	default:
		break;
	}
	switch (is_gnu_v3_mangled_ctor(base.text)) {
	case gnu_v3_complete_object_ctor:
		return 2;
	case gnu_v3_base_object_ctor:
		return 1;
	default:
		return 0;
	}
}
