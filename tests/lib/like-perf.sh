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

# without_hints FILE: cuts off what a message adds to the line that FILE has in its place.
without_hints() {
	awk 'NR == FNR { theirs[FNR] = $0; next }
		{ print is_message && index($0, theirs[FNR] " ") == 1 ? theirs[FNR] : $0 }
		$0 == "-- stderr" { is_message = 1 }' "$1" -
}

# compare FILTER ARGUMENT...: notes a difference and goes on, so that one run shows them all.
compare() {
	outcome theirs "$@" >expected
	outcome ours "$@" | without_hints expected >actual
	diff -U1 --label "perf probe ${*:2}" --label ours expected actual >>differences || true
}

first_line() { sed -n 1p; }

same() { compare cat "$@"; }
same_usage_error() { compare first_line "$@"; }
expect_no_differences() { [[ ! -s differences ]] || fail "$(cat differences)"; }
