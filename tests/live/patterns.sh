# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Under --trace each hit of a pattern names its line, against the program's own log.
# kernels: amd64-nodebug

# shellcheck source=tests/lib/tracing.sh
source "$TOP/tests/lib/tracing.sh"

setup() { $CC -g -o verdicts "$SOURCES/verdicts.c"; }

test_each_hit_names_its_line() {
	local start
	start=$(line_of "$SOURCES/verdicts.c" 'void judge')
	./verdicts | awk -v start="$start" '{ print "judge:" $2 - start }' >passes
	probe --trace -x ./verdicts 'judge;VERDICT*' -- ./verdicts
	expect_equal "$(grep -o 'judge:[0-9]*' <<<"$out")" "$(<passes)"
	expect_contains "$err" '2 of the 4 lines'
	probe --trace --json -x ./verdicts 'verdicts.c;VERDICT*' -- sh -c './verdicts >log'
	expect_equal "$(sed -n 's/.*"probe": *"verdicts.c:\([0-9]*\)".*/\1/p' <<<"$out")" "$(logged passed)"
	expect_no_probes
}
