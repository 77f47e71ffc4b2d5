# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The cases of perf test that need a running kernel.
# kernels: amd64-6.1

test_cases_on_the_running_kernel() {
	modprobe -a i915 nf_nat
	echo 'p:theirs/event vfs_write' >>"$TRACEFS/kprobe_events"
	run_perf 0 test --live i915 nf_ type_show Live
	expect_equal "$(grep -c ': Ok$' <<<"$err") $(grep -v ': Ok$' <<<"$err")" '10 '
	expect_equal "$(<"$TRACEFS/dynamic_events")" 'p:theirs/event vfs_write'
	rmmod i915
}
