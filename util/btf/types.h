/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BTF_TYPES_H
#define PERF_BTF_TYPES_H

#include <bpf/btf.h>
#include <elfutils/libdw.h>

#include "util/base/dynlib.h"
#include "util/base/strmap.h"
#include "util/base/vec.h"
#include "util/elf/file.h"

struct libbpf {
	DYNLIB_POINTER(btf__new);
	DYNLIB_POINTER(btf__parse_raw_split);
	DYNLIB_POINTER(btf__free);
	DYNLIB_POINTER(btf__type_cnt);
	DYNLIB_POINTER(btf__type_by_id);
	DYNLIB_POINTER(btf__name_by_offset);
};

struct btf_function {
	const char *name;
	const struct btf_type *prototype;
	bool is_ambiguous; /* another record gives the name another prototype */
};

/* The BTF of vmlinux, or that of a module together with it. */
struct btf_types {
	struct arena *arena;
	const char *path;
	const struct arch *arch;
	bool is_big_endian;

	struct libbpf libbpf;
	struct btf *btf;
	u32 first_own; /* the IDs before it are vmlinux's, in a module */
	u32 count;

	/* Made on first use. */
	VEC(struct btf_function) functions; /* in the order of their records */
	struct strmap functions_by_name;
	Dwarf *dwarf;
	const u32 *die_offsets; /* by ID */
};

/* From sysfs. @base is vmlinux's, for a module; else NULL. */
struct error *btf_types__open_running(struct arena *arena, const char *path,
				      const struct arch *arch, const struct btf_types *base,
				      struct btf_types **result);

/* From the .BTF section of a vmlinux. *@result is NULL if it has none. */
struct error *btf_types__open_vmlinux(struct arena *arena, const struct elf_file *file,
				      struct btf_types **result);

/* Never NULL: an ID that is out of range gives void, and such a name "". */
const struct btf_type *btf_types__get(const struct btf_types *types, u32 id);
const char *btf_types__name(const struct btf_types *types, u32 offset);

/* The ID of a type as C spells it, such as "const struct open_how *"; 0 if it is not known. */
u32 btf_types__parse(const struct btf_types *types, const char *text);

/* The type as DWARF. addr is NULL for void. */
struct error *btf_types__die(struct btf_types *types, u32 id, Dwarf_Die *die);

#endif
