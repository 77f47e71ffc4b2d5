# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# kernels: amd64-6.1

test_clone_online() {
	modprobe nf_nat
	probe -m nf_nat -a l4proto_in_range -a l4proto_in_range%return
	expect_equal "$(armed_at)" 'l4proto_in_range.isra.0+0x0 [nf_nat]'{,}
}

test_inlined_function_of_a_loaded_module() {
	modprobe dummy
	expect_equal "$(grep -c dummy_init_one /proc/kallsyms || true)" 0
	probe_fails 'init code' -D dummy_init_one
	rmmod dummy
	modprobe nf_nat
	expect_equal "$(grep -c find_appropriate_src /proc/kallsyms || true)" 0
	probe -D find_appropriate_src
	expect_matches "$out" '^p:probe/find_appropriate_src nf_nat:'
	probe_fails "Probe point 'no_such_function' not found." -D no_such_function
}

test_modules_that_come_and_go_during_a_trace_have_their_own_symbols() {
	modprobe -r dummy
	probe --trace 'register_netdevice dev->netdev_ops->ndo_start_xmit' -- bash -c '
		modprobe dummy numdummies=1; sleep 1; rmmod dummy; sleep 1; modprobe ifb numifbs=1; sleep 1'
	rmmod ifb
	expect_equal "$(grep -o 'xmit=.*' <<<"$out")" 'xmit=dummy_xmit)' 'xmit=ifb_xmit)'
}

test_instruction_boundary_is_explained() {
	probe_fails 'not an instruction boundary' -a vfs_read -a vfs_write -a vfs_open+1
	expect_no_probes
}

test_run_time_addresses() {
	modprobe nf_conntrack
	probe -a "a=0x$(awk '$3 == "vfs_read" { print $1 }' /proc/kallsyms)" \
		-a "b=0x$(awk '$3 == "nf_l4proto_log_invalid" { print $1 }' /proc/kallsyms)"
	expect_equal "$(armed_at)" 'nf_l4proto_log_invalid+0x0 [nf_conntrack]' vfs_read+0x0
}

test_with_i915_list_and_namesakes() {
	modprobe -a i915 nf_conntrack
	probe -D i915_capabilities
	expect_equal "$out" 'p:probe/i915_capabilities i915:i915_capabilities+0'
	probe -m i915 -a bxt_init_clock_gating -a glk_init_clock_gating -a reset_prepare
	expect_equal "$(armed_at | grep -c '^reset_prepare+0x0 ')" "$(grep -c ' reset_prepare.\[i915' /proc/kallsyms)"
	echo 'p:theirs/cold nf_l4proto_log_invalid' >>"$TRACEFS/kprobe_events"
	probe -l
	expect_contains "$out" '(on bxt_init_clock_gating@drivers/gpu/drm/i915/intel_pm.c in i915)'
	expect_contains "$out" '(on glk_init_clock_gating@drivers/gpu/drm/i915/intel_pm.c in i915)'
	expect_contains "$out" '(on nf_l4proto_log_invalid@net/netfilter/nf_conntrack_proto.c in nf_conntrack)'
	rmmod i915
}
