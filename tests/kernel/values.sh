# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Globals of Debian's kernels, against nm.
# kernels: amd64-6.1 arm64-6.1

# An arm64 kernel has no variables in kallsyms.
test_global() {
	local vmlinux expected=@sysctl_nr_open+0
	vmlinux=$(kernel_vmlinux "$KERNEL")
	[[ $ARCH == amd64 ]] || expected=@_stext+$(($(nm "$vmlinux" |
		awk '$3 == "sysctl_nr_open" { data = $1 } $3 == "_stext" { text = $1 } END { print "0x" data " - 0x" text }')))
	probe -k "$vmlinux" -D 'expand_files sysctl_nr_open'
	expect_contains "$out" " sysctl_nr_open=$expected:x32"
	probe -k "$vmlinux" -D 'tcp_v4_rcv sysctl_nr_open'
	expect_contains "$out" " sysctl_nr_open=$expected:x32"
}

test_per_cpu_variable_is_refused() {
	probe_fails 'it is a per-CPU variable' -k "$(kernel_vmlinux "$KERNEL")" -D 'scheduler_tick runqueues.nr_running'
}

test_bitfield() {
	probe -k "$(kernel_vmlinux "$KERNEL")" -D 'tcp_v4_rcv skb->pkt_type'
	expect_matches "$out" ' pkt_type=\+128\(%(di|x0)\):b3@0/8$'
}
