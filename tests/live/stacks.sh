# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Call chains of a program without frame pointers, against gdb's backtraces of the same source.
# needs: gdb
# kernels: amd64-nodebug amd64-6.12 amd64-5.10 amd64-sid ppc64el-6.1 arm64-6.1
source "$TOP/tests/lib/tracing.sh"

setup() {
	$CC -g -O2 -fomit-frame-pointer -o stacks "$SOURCES/stacks.c"
	gcc -g -O2 -o native "$SOURCES/stacks.c"
	gdb -nx -batch -iex 'set debuginfod enabled off' -ex 'handle SIGUSR1 nostop noprint' -ex 'break leaf' \
		-ex run -ex backtrace -ex continue -ex backtrace ./native |
		sed -nE 's/^#[1-9][0-9]* +(0x[0-9a-f]+ in )?([a-z_]+) .*(stacks\.c:[0-9]+)$/\2 \3/p' >backtraces
	(($(wc -l <backtraces) == 6))
	# There the chain is cut at the signal's frame.
	[[ $ARCH != ppc64el ]] || sed -i '$d' backtraces
	rm native
}

# The program's own frames in $out but for the innermost, as "FUNCTION FILE:LINE".
callers() { sed -nE 's/^\t *[0-9a-f]+ ([a-z_]+)\+0x.* (stacks\.c:[0-9]+)$/\1 \2/p' <<<"$out" | grep -v '^leaf '; }

test_a_trace_has_the_frames_of_gdb() {
	probe --trace -g -x stacks leaf -- ./stacks
	expect_equal "$(callers)" "$(<backtraces)"
	[[ $ARCH != ppc64el ]] || expect_contains "$out" ' [cut] '
	expect_matches "$out" ' inlined\+0x[0-9a-f]+ \(inlined\) '
}

test_a_recording_has_them_after_the_exit() {
	probe -x stacks leaf
	run_perf 0 record -g -e probe_stacks:leaf ./stacks
	run_perf 0 script -F +srcline
	out=${out//$'\n  '/ }
	expect_equal "$(callers)" "$(<backtraces)"
}

test_a_deep_stack_is_marked_as_cut() {
	probe --trace -g -x stacks leaf -- ./stacks 5
	expect_equal "$(grep -c ' descend+' <<<"$out") $(grep -c ' main+' <<<"$out")" '6 1'
	expect_lacks "$out" '[cut]'
	probe --trace -g -x stacks leaf -- ./stacks 100
	expect_contains "$out" ' [cut] '
}

test_a_fault_leads_back_to_the_call_of_a_null_pointer() {
	probe --trace -g -x stacks leaf -- ./stacks fault 0
	expect_contains "$out" "$([[ $ARCH == ppc64el ]] && echo ' [cut] ' || echo ' call_nothing+')"
}

test_a_chain_is_cut_at_the_end_of_a_signal_stack() {
	probe --trace -g -x stacks leaf -- ./stacks fault 1
	expect_contains "$out" ' [cut] '
}

test_a_chain_goes_from_the_kernel_into_the_program() {
	probe --trace -g sys_getpgid -- ./stacks
	[[ $KERNEL != amd64-6.12 ]] || expect_matches "$out" 'sys_getpgid\+0x[0-9a-f]+ \(\[kernel.kallsyms\]\) sys\.c:[0-9]+'
	[[ $KERNEL == @(amd64-5.10|ppc64el-6.1) ]] || expect_equal "$(callers)" "$(<backtraces)"
	[[ $KERNEL != arm64-6.1 ]] || expect_matches "$out" ' invoke_syscall\+0x'
	expect_matches "$out" $'getpgid\\+0x[0-9a-f]+ \\(/[^\n]*libc'
}
