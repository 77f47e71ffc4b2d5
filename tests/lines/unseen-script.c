// SPDX-License-Identifier: GPL-2.0
/* Runs a script in duktape-dev's JavaScript engine. Tune nothing on it. */
#include <duktape.c> /* scripts/prove-lines makes that copy */

static const char script[] = "function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }"
			     "var seen = { list: [3, 1, 2].sort(), text: 'a-b'.replace(/-/, '+') };"
			     "try { null.x; } catch (error) { seen.error = error.name; }"
			     "JSON.stringify(seen) + fib(4) + 1.5";

int main(void)
{
	duk_context *context = duk_create_heap_default();

	if (!context)
		return 1;
	duk_eval_string(context, script);
	puts(duk_get_string(context, -1));
	duk_destroy_heap(context);
	return 0;
}
