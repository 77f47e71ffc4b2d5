# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Variables that are not at the address that kallsyms gives. Linux 7.2 has no type for per-CPU ones.
# kernels: amd64-nodebug amd64-5.10 amd64-sid

test_variables_of_the_kernel() {
	local restriction name
	trap 'echo 0 >/proc/sys/kernel/kptr_restrict' EXIT
	for restriction in 0 2; do
		echo $restriction >/proc/sys/kernel/kptr_restrict
		for name in this_cpu_off runqueues; do
			probe_fails 'it is a per-CPU variable' --symfs absent -D "vfs_read @$name"
		done
		probe_fails 'it is init data' --symfs absent -D 'vfs_read @boot_command_line'
		probe --symfs absent -D 'vfs_read @jiffies'
	done
}

test_per_cpu_variable_of_a_module() {
	modprobe x_tables
	grep -q ' xt_recseq' /proc/kallsyms || fail 'x_tables has no xt_recseq'
	probe_fails 'it is a per-CPU variable' --symfs absent -D 'vfs_read @xt_recseq'
	probe --symfs absent -D 'vfs_read @xt_tee_enabled'
}
