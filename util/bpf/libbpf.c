// SPDX-License-Identifier: GPL-2.0
#include "util/bpf/libbpf.h"

#define BIND(function) DYNLIB_BIND(calls, function),

struct error *libbpf__load(struct libbpf_calls *calls)
{
	const struct dynlib_binding bindings[] = { FOR_EACH_LIBBPF_CALL(BIND) };

	TRY(dynlib__load("libbpf.so.1", bindings, ARRAY_SIZE(bindings)));
	calls->libbpf_set_print(NULL);
	return NULL;
}
