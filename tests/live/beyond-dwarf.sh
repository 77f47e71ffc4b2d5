# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# shellcheck disable=SC2016 # $params and $retval are perf's
# Arguments from BTF and of system calls, and what only newer kernels offer, against the log of the
# program that makes the calls.
# kernels: amd64-nodebug amd64-6.12 ppc64el-6.1 arm64-6.1

setup() { $CC -O2 -static -o syscalls "$SOURCES/syscalls.c"; }

# Hides the debug package, where the guest has one.
without_dwarf() { probe --symfs /none "$@"; }

run_syscalls() {
	cp "$FIXTURES/syscalls" .
	traced ./syscalls
}

expect_as_logged() { expect_equal "$(hit_values "$1" syscalls)" "$(logged "$2")"; }

has_btf() { [[ -e /sys/kernel/btf/vmlinux ]]; }

test_parameters_and_members_from_btf() {
	if ! has_btf; then
		probe_fails 'There is no BTF either' --symfs /none 'vfs_read count'
		return
	fi
	without_dwarf -a 'vfs_read file->f_flags:u32 count:u64 file->f_path.dentry->d_name.name:string' \
		-a 'do_mmap $params'
	run_syscalls
	expect_as_logged vfs_read read
	expect_matches "$(hit_values do_mmap syscalls | tail -n 1)" ' addr=0x100000 len=0x20000 prot=0x1 flags=0x2 .*pgoff=0x30 populate=0xffff[0-9a-f]{12} uf='
	without_dwarf -V vfs_read
	expect_contains "$out" $'struct file*\tfile'
}

test_clones_and_namesakes_are_refused() {
	has_btf || return 0
	probe_fails 'may have dropped or changed the parameters' --symfs /none \
		-D "$(awk '/\.isra\.0$/ { print $3; exit }' /proc/kallsyms) \$params"
	probe_fails 'several functions have that name' --symfs /none -D 'type_show buf'
	expect_contains "$err" "/usr/lib/debug/boot/vmlinux-$(uname -r)"
}

test_module_btf() {
	has_btf || return 0
	modprobe dummy numdummies=0
	busybox ip link add quiet0 type dummy
	without_dwarf -m dummy 'dummy_change_carrier dev->name:string new_carrier:u8'
	busybox ip link set quiet0 up
	traced sh -c 'echo 0 >/sys/class/net/quiet0/carrier; echo 1 >/sys/class/net/quiet0/carrier'
	expect_equal "$(hit_values dummy_change_carrier)" 'name="quiet0" new_carrier='{0,1}
	probe -d '*'
	rmmod dummy
}

expect_system_calls() {
	local more=()
	# Without DWARF or BTF the types of structures are unknown.
	if [[ $1 == probe ]] || has_btf; then more=(-a 'sys_openat2 how->flags'); fi
	"$1" -a 'sys_openat dfd filename:ustring flags' -a 'sys_openat%return fd=$retval' -a 'sys_mmap $params' "${more[@]}"
	run_syscalls
	expect_as_logged sys_openat openat
	expect_as_logged sys_openat__return opened
	expect_equal "$(hit_values sys_mmap syscalls | tail -n 1 | sed 's/[a-z]*=//g')" "$(logged mmap)"
	((${#more[@]} == 0)) || expect_as_logged sys_openat2 openat2
}

test_system_calls_without_dwarf() { expect_system_calls without_dwarf; }

test_system_calls_with_dwarf() {
	[[ $KERNEL == *-nodebug ]] || expect_system_calls probe
}

test_entry_arguments_at_return() {
	local way
	if [[ $KERNEL != *-6.12 ]]; then
		probe_fails 'This kernel does not support' 'sys_read%return count'
		expect_no_probes
		return
	fi
	for way in probe without_dwarf; do
		$way -a 'vfs_read%return count:u64 length=$retval' -a 'sys_read%return count:u64 length=$retval'
		run_syscalls
		expect_as_logged vfs_read__return returned
		expect_as_logged sys_read__return returned
		probe -d '*'
	done
}

test_path_and_symbol_types() {
	if [[ $KERNEL != *-6.12 ]]; then
		probe_fails 'does not support the types %pd and %pD' 'vfs_read name=$stack0:%pd'
		probe_fails 'does not support the type symstr' 'vfs_read caller=$stack0:symstr'
		return
	fi
	without_dwarf 'vfs_read a=file->f_path.dentry:%pd b=file:%pD c=file->f_op->read:symstr'
	run_syscalls
	expect_matches "$(hit_values vfs_read syscalls | uniq -c)" '^ *3 a="zero" b="zero" c="read_zero\+0x0/0x[0-9a-f]+"$'
}

# More sleepers than the default of ten, all inside the function at once.
test_maxactive() {
	without_dwarf --maxactive 40 'sys_read%return'
	expect_matches "$(<"$TRACEFS/kprobe_events")" '^r40:'
	traced "$FIXTURES/syscalls" crowd
	expect_hits sys_read__return "$(logged sleepers)" syscalls
}
