/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_BPF_LIBBPF_H
#define PERF_BPF_LIBBPF_H

#include <bpf/bpf.h>
#include <bpf/libbpf.h>

#include "util/base/dynlib.h"

/* All are in libbpf 1.0. */
/* clang-format off */
#define FOR_EACH_LIBBPF_CALL(apply)	\
	apply(bpf_link_create)		\
	apply(bpf_map_create)		\
	apply(bpf_map_delete_elem)	\
	apply(bpf_map_get_next_key)	\
	apply(bpf_map_lookup_elem)	\
	apply(bpf_map_update_elem)	\
	apply(bpf_obj_get_info_by_fd)	\
	apply(bpf_prog_load)		\
	apply(bpf_raw_tracepoint_open)	\
	apply(libbpf_num_possible_cpus)	\
	apply(libbpf_set_print)		\
	apply(ring_buffer__consume)	\
	apply(ring_buffer__free)	\
	apply(ring_buffer__new)

#define DECLARE_LIBBPF_CALL(function) DYNLIB_POINTER(function);
/* clang-format on */

struct libbpf_calls {
	FOR_EACH_LIBBPF_CALL(DECLARE_LIBBPF_CALL)
};

struct error *libbpf__load(struct libbpf_calls *calls);

#endif
