# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Assertions. Each ends the test when it does not hold.

# In a command substitution the exit status is lost, so it also leaves a mark for tests/lib/run-file.
fail() {
	printf '%s\n' "$@" >&2
	: >"$failure_mark"
	exit 1
}

# run_perf STATUS ARGUMENT...: runs perf, checks its exit status, and sets $out and $err.
run_perf() {
	local status=0
	echo "+ perf ${*:2}" >&2
	"$PERF" "${@:2}" >.stdout 2>.stderr || status=$?
	# shellcheck disable=SC2034 # for the tests
	out=$(<.stdout) err=$(<.stderr)
	((status == $1)) || fail "exit status $status, not $1" "$out" "$err"
}

probe() { run_perf 0 probe "$@"; }

# probe_fails TEXT ARGUMENT...: it exits with 1, prints no result, and says TEXT.
probe_fails() {
	run_perf 1 probe "${@:2}"
	expect_equal "$out" ''
	expect_contains "$err" "$1"
}

# probe_misused TEXT ARGUMENT...: the same for wrong usage.
probe_misused() {
	run_perf 129 probe "${@:2}"
	expect_contains "$err" "$1"
}

# expect_equal ACTUAL EXPECTED_LINE...
expect_equal() {
	local IFS=$'\n'
	[[ $1 == "${*:2}" ]] || fail 'expected:' "${*:2}" 'got:' "$1"
}

expect_contains() { [[ $2 && $1 == *"$2"* ]] || fail "expected to find: $2" 'in:' "$1"; }
expect_lacks() { [[ $1 != *"$2"* ]] || fail "expected not to find: $2" 'in:' "$1"; }
expect_matches() { [[ $1 =~ $2 ]] || fail "expected to match: $2" 'got:' "$1"; }

# fake_tracefs: a plain folder stands in for tracefs, so that no test here reaches the kernel.
fake_tracefs() {
	export PERF_PROBE_TRACEFS=$PWD/tracefs
	mkdir -p tracefs
	touch tracefs/{kprobe_events,uprobe_events,error_log}
}

before_each() { fake_tracefs; }
