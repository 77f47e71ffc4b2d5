# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Where a failure's hint goes. tests/kernel/like-perf.sh compares the rest with perf.
# needs: bsdutils

# shellcheck source=tests/lib/pieces.sh
source "$TOP/tests/lib/pieces.sh"

setup() { build_program app; }

test_a_hint_has_its_own_line_only_on_a_terminal() {
	local cause="Probe point 'plian' not found." hint="Did you mean 'plain'?" end='  Error: Failed to add events.'
	probe_fails "$cause" -x "$FIXTURES/app" -D plian
	expect_equal "$err" "$cause $hint" "$end"
	out=$(NO_COLOR=1 script -qc "$PERF probe -x $FIXTURES/app -D plian" /dev/null </dev/null)
	expect_equal "${out//$'\r'/}" "$cause" " $hint" "$end"
	run_perf 1 probe --json -x "$FIXTURES/app" -D plian
	expect_contains "$out" "$cause\\n $hint"
}

test_a_syntax_error_has_its_mark_and_one_line_of_usage() {
	local option
	for option in '' -a -D -V -L; do
		probe_misused 'Semantic error' $option plain:2x
		expect_matches "$err" $'^[^\n]*\n  plain:2x\n +\\^~*\n Usage: perf probe [^\n]*FUNC[^\n]*$'
	done
	expect_contains "$err" "--line 'FUNC[:RLN"
}

test_an_empty_line_number_is_the_entry() {
	probe -x "$FIXTURES/app" -D 'plain: number'
	expect_contains "$out" ":$(entry_offset "$FIXTURES/app" plain) number=%di:s32"
	probe_misused 'File always requires line number' -x "$FIXTURES/app" -D pieces.c:
}
