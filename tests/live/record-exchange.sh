# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Files pass both ways between us and Debian's perf, which is the reference for the text.
# kernels: amd64-6.1
# needs: linux-perf
source "$TOP/tests/lib/tracing.sh"

# Debian's perf unwinds only with that header.
setup() { build_calls calls -O0 -static -Wl,--eh-frame-hdr; }

events='probe*:*,sched:sched_process_exec'

before_each() {
	prepare_tracing
	probe -x calls 'descend depth'
	echo "p:probe/map ovl_mmap flags=+0(\$stack):x8[2] task=\$comm" >>"$TRACEFS/kprobe_events"
}

# The loader runs it although prepare_tracing has made it no program.
their_perf() { /lib64/ld-linux-x86-64.so.2 /usr/bin/perf "$@"; }

# Frames that are left out. Of several names for a function in libc, each tool has its favourite; and
# a module is shown by its name or by its path, depending on where its symbols were found. Frame
# pointers lead from main() to a word that is no return address.
unsettled=' _*libc| _start|_dtors_aux|_tm_clones|ovl_mmap\+|overlay'

# Where it unwinds a copy of the stack, it shows each return address less one.
settled() { grep -vE "$unsettled" "$1" | sed -E 's|[0-9a-f]+ ([a-z_]+)\+0x[0-9a-f]{2,} \(.*/calls\)$|\1|'; }

expect_same_text() {
	run_perf 0 script --no-inline
	their_perf script --kallsyms /proc/kallsyms --no-inline >theirs
	# It names the vmlinux as the source of kernel symbols where its recording has a build ID for it.
	sed -i 's|(/[^ ]*/vmlinux-[^ ]*)$|([kernel.kallsyms])|' theirs
	diff <(settled theirs) <(settled .stdout)
	expect_equal "$(grep -c '^	.* descend+0x' theirs)" 6
	expect_matches "$out" $'\t[0-9a-f]+ ovl_mmap\\+0x[0-9a-f]+ .*\t[0-9a-f]+ do_syscall_64\\+0x'
}

test_they_read_ours() {
	run_perf 0 record -g -e "$events" ./calls descend 2
	expect_same_text
	expect_contains "$(<theirs)" " ovl_mmap+0x"
	their_perf report --kallsyms /proc/kallsyms --stdio --no-children -n -g none --sort symbol >table
	expect_matches "$(<table)" '100.00% +3 +\[\.\] descend'
}

test_we_read_theirs() {
	their_perf record -N -g -e "$events" ./calls descend 2
	expect_same_text
	truncate -s "$(od -An -tu8 -j40 -N16 perf.data | awk '{ print $1 + $2 - 12 }')" perf.data
	run_perf 0 script -G
	expect_lacks "$out" 'depth='
	run_perf 0 script -G -f
	expect_contains "$err" 'those of the running kernel were used'
	expect_contains "$out" 'depth=1'
}
