// SPDX-License-Identifier: GPL-2.0
#include "util/btf/types.h"

#include <bpf/libbpf.h>
#include <errno.h>

static void btf_types__release(void *object)
{
	struct btf_types *types = object;

	types->libbpf.btf__free(types->btf);
}

static struct error *btf_types__load_library(struct btf_types *types)
{
	struct libbpf *libbpf = &types->libbpf;
	struct {
		DYNLIB_POINTER(libbpf_set_print);
	} setup;
	const struct dynlib_binding bindings[] = {
		DYNLIB_BIND(libbpf, btf__new),	       DYNLIB_BIND(libbpf, btf__parse_raw_split),
		DYNLIB_BIND(libbpf, btf__free),	       DYNLIB_BIND(libbpf, btf__type_cnt),
		DYNLIB_BIND(libbpf, btf__type_by_id),  DYNLIB_BIND(libbpf, btf__name_by_offset),
		DYNLIB_BIND(&setup, libbpf_set_print),
	};

	TRY(dynlib__load("libbpf.so.1", bindings, ARRAY_SIZE(bindings)));
	setup.libbpf_set_print(NULL);
	return NULL;
}

static struct error *btf_types__adopt(struct btf_types *types, struct btf *btf)
{
	if (!btf)
		return error__errno(errno, "libbpf failed to read the BTF in %s", types->path);
	types->btf = btf;
	types->count = types->libbpf.btf__type_cnt(btf);
	arena__on_release(types->arena, btf_types__release, types);
	return NULL;
}

struct error *btf_types__open_running(struct arena *arena, const char *path,
				      const struct arch *arch, const struct btf_types *base,
				      struct btf_types **result)
{
	struct btf_types *types = arena__new(arena, struct btf_types);

	*types = (struct btf_types){ arena, path, arch, __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__,
				     .first_own = base ? base->count : 1 };
	TRY(btf_types__load_library(types));
	TRY(btf_types__adopt(types,
			     types->libbpf.btf__parse_raw_split(path, base ? base->btf : NULL)));
	*result = types;
	return NULL;
}

struct error *btf_types__open_vmlinux(struct arena *arena, const struct elf_file *file,
				      struct btf_types **result)
{
	Elf_Data *data = elf_file__section_data(file, ".BTF");
	struct btf_types *types = arena__new(arena, struct btf_types);

	*result = NULL;
	if (!data || data->d_size > UINT32_MAX)
		return NULL;
	*types = (struct btf_types){ arena, file->path, file->arch, file->is_big_endian,
				     .first_own = 1 };
	TRY(btf_types__load_library(types));
	TRY(btf_types__adopt(types, types->libbpf.btf__new(data->d_buf, data->d_size)));
	*result = types;
	return NULL;
}

const struct btf_type *btf_types__get(const struct btf_types *types, u32 id)
{
	return types->libbpf.btf__type_by_id(types->btf, id < types->count ? id : 0);
}

const char *btf_types__name(const struct btf_types *types, u32 offset)
{
	return types->libbpf.btf__name_by_offset(types->btf, offset) ?: "";
}
