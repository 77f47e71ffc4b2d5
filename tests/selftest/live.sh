# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Cases of "perf test --live". They run on machines that matter, so they keep to a group of their
# own, record only their own processes, and leave the kernel's text trace alone.

group=perf_test_$$

remove_probes() { "$PERF" probe -q -d "$group:*" || true; }

before_each() {
	((EUID == 0)) || skip 'it needs root'
	"$PERF" probe -l "$group:*" >/dev/null || skip 'this kernel has no probe events'
	trap remove_probes EXIT
}

# hits COMMAND...: "EVENT: ARGUMENTS" for each hit.
hits() {
	run_perf 0 record -e "$group:*" -- "$@"
	run_perf 0 script -F event,trace
	sed -E "s/^ *$group://; s/ \\([^)]*\\)//" <<<"$out"
}

test_kernel_entry_and_return() {
	$CC -O2 -static -o reader "$SOURCES/reader.c"
	probe -a "$group:in=vfs_read" -a "$group:out=vfs_read%return size=\$retval:s64"
	expect_equal "$(hits ./reader | sort | uniq -c | xargs)" '7 in: 7 out__return: size=4321'
}

test_program_values() {
	$CC -g -O2 -pthread -o calls "$SOURCES/calls.c"
	probe -x calls "$group:tick=tick n"
	expect_equal "$(hits ./calls ticks 20)" "$(seq -f 'tick: n=%g' 0 19)"
}

test_module_probe_is_listed() {
	[[ -e /sys/module/nf_conntrack/initstate ]] || skip 'nf_conntrack is not loaded'
	probe -m nf_conntrack "$group:cold=nf_l4proto_log_invalid"
	probe -l "$group:*"
	expect_matches "$out" '\(on nf_l4proto_log_invalid(@[^ ]*)? in nf_conntrack\)'
}

test_refusal_leaves_nothing() {
	probe_fails 'Invalid stack number' -a "$group:good=vfs_read" -a "$group:bad=vfs_write \$stack999999"
	probe -l "$group:*"
	expect_equal "$out" ''
}
