// SPDX-License-Identifier: GPL-2.0
#include "arch/x86/zydis.h"

#include <stdio.h>

#include "util/base/dynlib.h"

static struct {
	DYNLIB_POINTER(ZydisDecoderInit);
	DYNLIB_POINTER(ZydisDecoderDecodeFull);
	bool is_loaded;
} zydis;

struct error *zydis__load(void)
{
	const struct dynlib_binding bindings[] = {
		DYNLIB_BIND(&zydis, ZydisDecoderInit),
		DYNLIB_BIND(&zydis, ZydisDecoderDecodeFull),
	};
	char soname[32];

	if (zydis.is_loaded)
		return NULL;
	/* Each minor release numbers the instructions anew. */
	snprintf(soname, sizeof(soname), "libZydis.so.%d.%d",
		 (int)ZYDIS_VERSION_MAJOR(ZYDIS_VERSION), (int)ZYDIS_VERSION_MINOR(ZYDIS_VERSION));
	TRY(dynlib__load(soname, bindings, ARRAY_SIZE(bindings)));
	zydis.is_loaded = true;
	return NULL;
}

bool zydis__decode(struct machine_code code, bool is_64_bit, struct x86_instruction *instruction)
{
	ZydisMachineMode mode =
		is_64_bit ? ZYDIS_MACHINE_MODE_LONG_64 : ZYDIS_MACHINE_MODE_LEGACY_32;
	ZydisStackWidth width = is_64_bit ? ZYDIS_STACK_WIDTH_64 : ZYDIS_STACK_WIDTH_32;
	ZydisDecoder decoder;

	return zydis.is_loaded && ZYAN_SUCCESS(zydis.ZydisDecoderInit(&decoder, mode, width)) &&
	       ZYAN_SUCCESS(zydis.ZydisDecoderDecodeFull(&decoder, code.bytes, code.length,
							 &instruction->whole,
							 instruction->operands));
}
