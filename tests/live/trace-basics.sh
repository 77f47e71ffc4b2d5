# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What differs between kernels and architectures: the ring buffers, and the stack at a return.
# kernels: amd64-nodebug amd64-5.10 ppc64el-6.1 arm64-6.1
source "$TOP/tests/lib/tracing.sh"

setup() { build_calls calls; }

test_record_and_script() {
	probe -x calls 'tick n'
	run_perf 0 record -e 'probe_calls:*' ./calls ticks 50
	run_perf 0 script
	expect_matches "$out" '^ {11}calls +[0-9]+ \[000\] +[0-9]+\.[0-9]{6}: probe_calls:tick: \([0-9a-f]+\) n=0'
	expect_equal "$(grep -o 'n=.*' <<<"$out")" "$(ticks 50)"
}

test_recursion_is_paired() {
	probe --trace --calls -x calls 'descend depth' -- ./calls descend 3
	expect_equal "$(sed -E 's/^calls [0-9]+  (.*)  [0-9.]+[num]?s$/\1/' <<<"$out")" \
		'descend(depth=0) = 0' 'descend(depth=1) = 1' 'descend(depth=2) = 3' 'descend(depth=3) = 6'
	expect_no_probes
}

test_kernel_call() {
	local -A second=([amd64]=%si [ppc64el]=%gpr4 [arm64]=%x1)
	probe --trace --calls "do_sys_openat2 filename=+0(${second[$ARCH]}):ustring" -- ./calls values
	expect_matches "$out" 'calls [0-9]+  do_sys_openat2\(filename="/nope"\) = -2 ENOENT  [0-9.]+[um]?s$'
	expect_lacks "$out" 'no return'
}
