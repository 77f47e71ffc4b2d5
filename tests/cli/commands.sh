# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Options, messages, streams and exit statuses, against a folder that stands in for tracefs.

# shellcheck source=tests/lib/pieces.sh
source "$TOP/tests/lib/pieces.sh"

setup() { build_program program; }

program=$FIXTURES/program

test_add_writes_and_reports() {
	probe -x "$program" 'plain number start=request->extent.start:u32'
	expect_equal "$out" ''
	expect_equal "$err" 'Added new event:' \
		"  probe_program:plain  (on plain in $program with number start=request->extent.start:u32)" '' \
		'You can now use it in all perf tools, such as:' '' $'\tperf record -e probe_program:plain -aR sleep 1'
	expect_equal "$(<tracefs/uprobe_events)" \
		"p:probe_program/plain $program:$(entry_offset "$program" plain) number=%di:s32 start=+16(%si):u32"
}

test_dry_run_and_quiet() {
	probe -n -x "$program" plain
	expect_contains "$err" 'Added new event:'
	expect_equal "$(<tracefs/uprobe_events)" ''
	probe -q -x "$program" plain
	expect_equal "$err" ''
	probe -n -d plain
	expect_lacks "$(<tracefs/uprobe_events)" '-:'
}

test_existing_name_needs_force() {
	probe -x "$program" plain
	probe_fails 'Error: event "plain" already exists.' -x "$program" plain
	probe -f -x "$program" plain
	expect_contains "$err" probe_program:plain_1
}

test_nothing_is_written_when_a_later_spec_fails() {
	probe_fails "Probe point 'absent' not found."$' --funcs lists the functions.\n  Error: Failed to add events.' -x "$program" -a plain -a absent
	expect_equal "$(<tracefs/uprobe_events)" ''
}

test_kernel_syntax_passes_through() {
	# shellcheck disable=SC2016
	probe -x "$program" -D 'g:e=plain%return $retval r=%ax:u8 +8(%sp)'
	expect_equal "$out" "r:g/e__return $program:$(entry_offset "$program" plain) \$retval:s32 r=%ax:u8 +8(%sp)"
}

test_bad_arguments_are_named() {
	probe_fails 'request(type:request) has no member nope.' -x "$program" -D 'plain request->nope'
	probe_fails "id must be referred by '->'" -x "$program" -D 'plain request.id'
	probe_fails 'Failed to cast into string' -x "$program" -D 'plain number:string'
	probe_fails "Failed to find 'nope' in this function." -x "$program" -D 'plain nope'
	probe_fails 'cannot be written to tracefs' -x "$program" -D 'plain %di#'
}

test_list_shows_what_it_cannot_parse_and_goes_on() {
	printf '%s\n' 'nonsense here' 'p:other/raw 0x(____ptrval____)' >tracefs/kprobe_events
	printf '%s\n' "r:other/mine $program:$(entry_offset "$program" plain) arg1=%ax" \
		'p:other/gone /no/such/file:0x0000000000001000' >tracefs/uprobe_events
	probe -l
	expect_equal "$out" '  nonsense here' '  p:other/raw 0x(____ptrval____)' \
		"  other:mine           (on plain%return@$SOURCES/pieces.c in $program with arg1)" \
		'  other:gone           (on 0x1000 in /no/such/file)'
	probe -l 'go*'
	expect_lacks "$out" other:mine
}

test_delete_names_each_event_once() {
	printf 'p:%s f+%d\n' a/one 0 a/one 4 b/one 0 a/two 0 >tracefs/kprobe_events
	probe -d one
	expect_equal "$err" 'Removed event: a:one' 'Removed event: b:one'
	expect_equal "$(grep '^-' tracefs/kprobe_events)" -:a/one -:b/one
	probe_fails $'"nope" does not hit any event. --list shows the events.\n  Error: Failed to delete events.' -d nope
}

test_functions_are_those_of_the_symbol_table() {
	probe -x "$program" -F
	expect_equal "$out" "$(function_symbols "$program" | cut -d' ' -f1 | grep -v '^_' | sort -u)"
	probe -x "$program" -F 'pl* & !*alias'
	expect_equal "$out" plain
}

test_wrong_usage() {
	probe_misused 'Usage: perf probe'
	probe_misused "unknown option \`foo'" --foo
	probe_misused "switch \`a' requires a value" -a
	probe_misused "switch \`a' cannot be used with switch \`l'" -l -a f
	probe_misused 'expects a numerical value' --max-probes x f
	probe_misused '-v and -q are exclusive.' -v -q f
	probe_misused 'another command except --add is set.' -D f g
	probe_misused 'Semantic error :There is non-digit character in offset.' f+x
}
