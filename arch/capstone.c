// SPDX-License-Identifier: GPL-2.0
#include "arch/capstone.h"

#include <errno.h>

#include "util/base/parallel.h"

#define TEXT_OF(number) #number
#define SONAME(major) "libcapstone.so." TEXT_OF(major)

static void capstone__close(void *object)
{
	struct capstone *capstone = object;

	capstone->cs_free(capstone->decoded, 1);
	capstone->cs_close(&capstone->handle);
}

struct error *capstone__open(struct arena *arena, const char *name, cs_arch arch, cs_mode mode,
			     struct capstone **result)
{
	struct capstone *capstone = arena__new(arena, struct capstone);
	const struct dynlib_binding bindings[] = {
		DYNLIB_BIND(capstone, cs_open),	      DYNLIB_BIND(capstone, cs_option),
		DYNLIB_BIND(capstone, cs_malloc),     DYNLIB_BIND(capstone, cs_disasm_iter),
		DYNLIB_BIND(capstone, cs_insn_group), DYNLIB_BIND(capstone, cs_free),
		DYNLIB_BIND(capstone, cs_close),
	};

	TRY(dynlib__load(SONAME(CS_API_MAJOR), bindings, ARRAY_SIZE(bindings)));
	if (capstone->cs_open(arch, mode, &capstone->handle))
		return error__new(ELIBBAD, "This build of Capstone cannot decode %s.", name);
	capstone->cs_option(capstone->handle, CS_OPT_DETAIL, CS_OPT_ON);
	capstone->decoded = capstone->cs_malloc(capstone->handle);
	arena__on_release(arena, capstone__close, capstone);
	*result = capstone;
	return NULL;
}

/* A failure is capstone__open()'s to report. */
static void *load_library(void *object __maybe_unused)
{
	error__ignore(dynlib__load(SONAME(CS_API_MAJOR), NULL, 0));
	return NULL;
}

static void wait_for_library(void *loading)
{
	side_task__wait(loading);
}

void capstone__preload(struct arena *arena)
{
	struct side_task *loading = arena__new(arena, struct side_task);

	side_task__start(loading, load_library, NULL);
	arena__on_release(arena, wait_for_library, loading);
}

bool capstone__decode(struct capstone *capstone, struct machine_code code,
		      struct decoded *instruction)
{
	uint64_t address = code.address;

	if (!capstone->cs_disasm_iter(capstone->handle, &code.bytes, &code.length, &address,
				      capstone->decoded))
		return false;
	instruction->length = capstone->decoded->size;
	return true;
}
