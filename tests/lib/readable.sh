# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154 # $0 is for the inner shell, and run_perf sets $out
# For programs that log "NAME TEXT", where TEXT is what --trace should show for a call of NAME.

# trace_program FIXTURE ARGUMENT...: its log goes to ./log.
trace_program() {
	probe --trace --engine bpf -x "$FIXTURES/$1" "${@:2}" -- \
		bash -c 'exec "$0" >log' "$FIXTURES/$1"
}

# shown NAME: what lies between the parentheses of each hit.
shown() {
	sed -n "s/^[^(]*[ .:]$1(\(.*\))\( = .*\|  [0-9.]*[num]\?s\)\?\$/\1/p" <<<"$out" | grep . ||
		fail "no hit of $1 in:" "$out"
}

expect_as_logged() {
	local name
	for name; do expect_equal "$(shown "$name")" "$(logged "$name")"; done
}
