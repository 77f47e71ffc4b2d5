# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Builds tests/fixtures/pieces*.c as each kind of target. Each takes OUTPUT [COMPILER_OPTION...].

pieces() { $CC -g -O2 -Wl,--build-id -o "$@" "$SOURCES"/pieces{,-other}.c; }

build_program() { pieces "$@" "$SOURCES/pieces-main.c"; }
build_library() { pieces "$@" -shared -fPIC -fno-semantic-interposition -nostdlib; }
build_module() { pieces "$@" -r -nostdlib -fno-asynchronous-unwind-tables; }

build_vmlinux() {
	pieces "$@" -nostdlib -static -Wl,-e,run_pieces,--defsym=_text=rarely,--defsym=_stext=rarely
}

# load_module FILE: from here on, FILE is the module pie_ces of a kernel that has only vfs_read().
# It needs kmod, and perf needs "--symfs root".
load_module() {
	mkdir -p proc/sys/kernel sys/module/pie_ces root/lib/modules/1.0
	echo 1.0 >proc/sys/kernel/osrelease
	echo 'pie_ces 16384 0 - Live 0x0' >proc/modules
	{
		printf '0 T %s\n' _text _stext vfs_read
		nm "$1" | awk '$2 ~ /^[tT]$/ { print 0, $2, $3 "\t[pie_ces]" }'
		printf '0 t bpf_prog_1\t[bpf]\n'
	} >proc/kallsyms
	cp "$1" root/lib/modules/1.0/pie_ces.ko
	touch root/lib/modules/1.0/modules.{order,builtin,builtin.modinfo}
	PATH=$PATH:/sbin depmod -b root 1.0
	echo live >sys/module/pie_ces/initstate
	export PERF_PROBE_PROCFS=$PWD/proc PERF_PROBE_SYSFS=$PWD/sys
}

# Puts far_away() in an executable segment of its own, at another distance from its file offset.
# shellcheck disable=SC2034 # for the tests
SECOND_SEGMENT=-Wl,--section-start=far_text=0x1f000000
