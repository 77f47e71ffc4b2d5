// SPDX-License-Identifier: GPL-2.0
/* Runs a script in duktape-dev's JavaScript engine. */
#include <sys/mman.h>

#include <duktape.c> /* libraries.sh makes that copy */

/* The engine seeds its hashes with the address of its heap, and each run must be like the last. */
#define POOL ((char *)0x2000000000)
#define POOL_SIZE (64 << 20)

static const char script[] =
	"function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }"
	"var seen = { list: [3, 1, 2].reverse(), text: 'a-b'.replace(/-/, '+') };"
	"try { null.x; } catch (error) { seen.error = error.name; }"
	"JSON.stringify(seen) + fib(4) + 1.5";

static void *take(void *unused, duk_size_t size)
{
	static size_t used;
	char *block = POOL + used;

	used += (size | 15) + 1;
	return block;
}

static void *resize(void *unused, void *old, duk_size_t size)
{
	void *block = take(unused, size);

	return old ? memmove(block, old, size) : block;
}

static void give_back(void *unused, void *block)
{
}

int main(void)
{
	duk_context *context;

	if (mmap(POOL, POOL_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) !=
	    POOL)
		return 1;
	context = duk_create_heap(take, resize, give_back, NULL, NULL);
	duk_eval_string(context, script);
	puts(duk_get_string(context, -1));
	duk_destroy_heap(context);
	return 0;
}
