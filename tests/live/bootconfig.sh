# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016 # $retval is perf's
# No Debian kernel has CONFIG_BOOT_CONFIG. So the kernel's own parser reads the output of --bootconfig,
# and the kernel's own script applies it as a boot would.
# kernels: amd64-nodebug

setup() {
	local tool
	tool=$("$TOP/scripts/kernel-source" --path)/tools/bootconfig
	$CC -w -I"$tool/include" -o bootconfig "$tool"/{main.c,../../lib/bootconfig.c}
	cp "$tool"/scripts/{bconf2ftrace,xbc}.sh .
	$CC -O2 -static -o syscalls "$SOURCES/syscalls.c"
}

test_events_record_once_applied() {
	probe --bootconfig -D 'vfs_read file->f_flags:u32 count=count:u64 file->f_path.dentry->d_name.name:string' \
		-D 'sys_openat%return fd=$retval' -D type_show
	printf '%s\n' "$out" ftrace.event.kprobes.{vfs_read,sys_openat__return}.enable >boot.conf
	expect_no_probes
	BOOTCONFIG=$FIXTURES/bootconfig sh "$FIXTURES/bconf2ftrace.sh" --apply boot.conf
	"$FIXTURES/syscalls" >log
	echo 0 >"$TRACEFS/events/enable"
	cat "$TRACEFS/trace" >trace
	expect_equal "$(hit_values vfs_read syscalls)" "$(logged read)"
	# The shell opens the log first, in the same process.
	expect_equal "$(hit_values sys_openat__return syscalls | sed 1d)" "$(logged opened)"
	expect_equal "$(grep -c '^p:kprobes/type_show ' "$TRACEFS/kprobe_events")" "$(grep -c ' t type_show$' /proc/kallsyms)"
}
