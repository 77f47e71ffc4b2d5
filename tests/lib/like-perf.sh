# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Runs a command through Debian's perf and through ours, and compares what they print.

theirs() { /usr/bin/perf probe "$@"; }
ours() { "$PERF" probe "$@"; }

# outcome WHO FILTER ARGUMENT...: whether it failed, its results, and its messages through FILTER.
outcome() {
	"$1" "${@:3}" >out 2>err || echo failed
	cat out
	echo '-- stderr'
	$2 <err
}

# compare FILTER ARGUMENT...: notes a difference and goes on, so that one run shows them all.
compare() {
	outcome theirs "$@" >expected
	outcome ours "$@" >actual
	diff -U1 --label "perf probe ${*:2}" --label ours expected actual >>differences || true
}

first_line() { sed -n 1p; }
outer_lines() { sed -n '1p; $p'; }

same() { compare cat "$@"; }
same_usage_error() { compare first_line "$@"; }
same_failure() { compare outer_lines "$@"; }
expect_no_differences() { [[ ! -s differences ]] || fail "$(cat differences)"; }
