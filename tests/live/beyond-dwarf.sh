# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# shellcheck disable=SC2016 # $params and $retval are perf's
# Arguments from BTF and of system calls, and what only newer kernels offer, against the log of the
# program that makes the calls.
# kernels: amd64-nodebug amd64-6.12 ppc64el-6.1 arm64-6.1

setup() {
	$CC -O2 -static -o syscalls "$SOURCES/syscalls.c"
	$CC -gbtf -x c -c -o prototype.o - <<-'END'
		long vfs_read(void *file, char *buf, unsigned long count, long *pos) { return 0; }
		struct padded { long a; } __attribute__((aligned(16)));
		long vfs_write(int before, struct padded s, int after) { return 0; }
	END
	mkdir -p sys/kernel/btf
	"$(compiler_prefix "$ARCH")objcopy" --dump-section .BTF=sys/kernel/btf/vmlinux prototype.o
}

# Hides the debug package, where the guest has one.
without_dwarf() { probe --symfs /none "$@"; }

run_syscalls() {
	cp "$FIXTURES/syscalls" .
	traced ./syscalls
}

expect_as_logged() { expect_equal "$(hit_values "$1" syscalls)" "$(logged "$2")"; }

has_btf() { [[ $ARCH != ppc64el ]]; }

test_parameters_and_members_from_btf() {
	without_dwarf -a 'vfs_read file->f_flags:u32 count=count:u64 file->f_path.dentry->d_name.name:string' \
		-a 'do_mmap $params'
	run_syscalls
	expect_as_logged vfs_read read
	expect_matches "$(hit_values do_mmap syscalls | tail -n 1)" ' addr=0x100000 len=0x20000 prot=0x1 flags=0x2 .*pgoff=0x30 populate=0xffff[0-9a-f]{12} uf='
	without_dwarf -V vfs_read
	expect_contains "$out" $'struct file*\tfile'
}

# On x86-64 the padding takes no register, and BTF does not say that it is there.
test_btf_does_not_place_what_follows_an_aligned_struct() {
	PERF_PROBE_SYSFS=$FIXTURES/sys without_dwarf -D 'vfs_write before'
	PERF_PROBE_SYSFS=$FIXTURES/sys probe_fails after --symfs /none -D 'vfs_write after'
}

test_clones_and_namesakes_are_refused() {
	probe_fails 'may have dropped or changed the parameters' --symfs /none \
		-D "$(grep -m1 -o ' tcp_[a-z_]*\.isra\.0$' /proc/kallsyms | xargs) \$params"
	probe_fails 'several functions have that name' --symfs /none -D 'type_show buf'
	expect_contains "$err" "/usr/lib/debug/boot/vmlinux-$(uname -r)"
}

test_module_btf() {
	modprobe dummy numdummies=0
	busybox ip link add quiet0 type dummy
	without_dwarf -m dummy 'dummy_change_carrier dev->name:string new_carrier:u8'
	busybox ip link set quiet0 up
	traced bash -c 'echo 0 >/sys/class/net/quiet0/carrier; echo 1 >/sys/class/net/quiet0/carrier'
	expect_equal "$(hit_values dummy_change_carrier)" 'name="quiet0" new_carrier_u8='{0,1}
	probe -d '*'
}

# Debian builds ppc64el without BTF, so there one function is described by a file of our own.
if ! has_btf; then
	unset -f test_parameters_and_members_from_btf test_clones_and_namesakes_are_refused test_module_btf
	test_btf_that_the_kernel_lacks() {
		probe_fails 'There is no BTF either' --symfs /none 'vfs_read count'
		PERF_PROBE_SYSFS=$FIXTURES/sys without_dwarf 'vfs_read count=count:u64'
		run_syscalls
		expect_equal "$(hit_values vfs_read syscalls)" "$(logged returned | cut -d' ' -f1)"
	}
fi

expect_system_calls() {
	local more=()
	# Without DWARF or BTF the types of structures are unknown.
	if [[ $1 == probe ]] || has_btf; then more=(-a 'sys_openat2 how->flags'); fi
	"$1" -a 'sys_openat dfd filename=filename:ustring flags' -a 'sys_openat%return fd=$retval' -a 'sys_mmap $params' "${more[@]}"
	run_syscalls
	# The shell opens the log first, in the same process.
	expect_equal "$(hit_values sys_openat syscalls | sed 1d)" "$(logged openat)"
	expect_equal "$(hit_values sys_openat__return syscalls | sed 1d)" "$(logged opened)"
	expect_equal "$(hit_values sys_mmap syscalls | tail -n 1 | sed 's/[a-z]*=//g' | xargs printf '%d ')" \
		"$(logged mmap | xargs printf '%d ')"
	((${#more[@]} == 0)) || expect_as_logged sys_openat2 openat2
}

test_system_calls_whose_functions_have_other_names() {
	without_dwarf -a 'sys_fstat fd' -a 'sys_uname' -a 'sys_sendfile out_fd in_fd' -a 'sys_umount2 flags'
	cp "$FIXTURES/syscalls" .
	traced ./syscalls renamed
	expect_equal "$(hit_values sys_fstat syscalls | tail -n 1)" 'fd=0x4d'
	expect_equal "$(hit_values sys_sendfile syscalls)" 'out_fd=78 in_fd=79'
	expect_equal "$(hit_values sys_umount2 syscalls)" 'flags=1'
	expect_hits sys_uname 1 syscalls
}

test_numbered_arguments_are_the_system_calls() {
	local engine
	for engine in events bpf; do
		without_dwarf --trace --engine "$engine" 'sys_kill pid=$arg1:s32 signal=$arg2:s32' \
			--filter 'pid == 99999' -- "$FIXTURES/syscalls" renamed
		expect_contains "$out" 'pid=99999, signal=0'
	done
	without_dwarf --trace --calls 'sys_kill next=$arg1+1 %return pid=$arg1:s32' -- "$FIXTURES/syscalls" renamed
	expect_matches "$out" 'next=(100000|0x186a0).*pid=99999'
	probe_fails 'at most 6 arguments' --symfs /none 'sys_kill $arg7'
	probe_fails 'gone when sys_execve returns' --symfs /none --trace 'sys_execve%return $arg1'
}

test_an_exec_by_a_second_thread_returns() {
	local engine
	for engine in events bpf; do
		without_dwarf --trace --engine "$engine" --calls sys_execve -- "$FIXTURES/syscalls" exec
		expect_contains "$out" 'sys_execve() = 0'
		expect_lacks "$out" 'no return seen'
	done
}

test_user_memory_is_read_as_such() {
	without_dwarf 'sys_openat dfd filename=filename:string@user flags'
	run_syscalls
	expect_equal "$(hit_values sys_openat syscalls | sed 1d)" "$(logged openat)"
}

test_system_calls_without_dwarf() { expect_system_calls without_dwarf; }

if [[ $KERNEL == *-nodebug ]]; then
	test_debug_package_is_named() { probe_fails "The package linux-image-$(uname -r)-dbg" -L vfs_read; }
else
	test_system_calls_with_dwarf() { expect_system_calls probe; }
fi

test_entry_arguments_at_return() {
	local way
	if [[ $KERNEL != *-6.12 && $KERNEL != *-sid ]]; then
		probe_fails 'This kernel does not support' 'sys_read%return count'
		expect_no_probes
		return
	fi
	for way in probe without_dwarf; do
		$way -a 'vfs_read%return count=count:u64 length=$retval' -a 'sys_read%return count=count:u64 length=$retval'
		run_syscalls
		expect_as_logged vfs_read__return returned
		expect_as_logged sys_read__return returned
		probe -d '*'
	done
	probe_fails 'gone when the function returns' 'sys_execve%return argv'
}

test_path_and_symbol_types() {
	if [[ $KERNEL != *-6.12 && $KERNEL != *-sid ]]; then
		probe_fails 'does not support the types %pd and %pD' 'vfs_read name=$stack0:%pd'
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
