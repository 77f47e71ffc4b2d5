# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The hand-over to another perf, perf list, perf test, and what --trace settles without a kernel.
# needs: zstd gcc-powerpc64le-linux-gnu gcc-aarch64-linux-gnu

setup() { $CC -g -O2 -pthread -o calls "$SOURCES/calls.c"; }

# stand_in FOLDER COMMAND: a script called perf.
stand_in() {
	mkdir -p "$1"
	printf '#!/bin/sh\n%s\n' "$2" >"$1/perf"
	chmod +x "$1/perf"
}

add_event() {
	mkdir -p "tracefs/events/$1"
	printf 'name: %s\nID: 1\n' "${1#*/}" >"tracefs/events/$1/format"
}

test_the_rest_is_handed_over() {
	local line words
	stand_in other 'echo "other: $*"; exit 3'
	mkdir ours
	ln -s "$PERF" ours/perf
	add_event probe/f
	for line in 'stat -e cycles true' 'report' 'help top' 'record true' 'record -e cycles:u true' \
		'record -e probe:f,instructions -a' 'record -e probe:f --call-graph dwarf -a' \
		'record -e probe:f -o - -a' 'script --header' 'script -F brstack' 'list hw' 'list cycles'; do
		read -ra words <<<"$line"
		PATH=$PWD/ours:$PWD/other run_perf 3 "${words[@]}"
		expect_equal "$out" "other: $line"
	done
}

test_probe_and_tracepoints_are_never_handed_over() {
	stand_in other 'exit 3'
	add_event probe/vfs_read
	PATH=$PWD/other run_perf 129 probe --no-such-option
	PATH=$PWD/other run_perf 129 --debug verbose=1 probe -l
	PATH=$PWD/other run_perf 0 --no-pager probe -l
	PATH=$PWD/other run_perf 1 record -e probe:vfs_reed true
	expect_contains "$err" "Did you mean 'probe:vfs_read'?"
}

test_never_to_ourselves() {
	mkdir link copy
	ln -s "$PERF" link/perf
	cp "$PERF" copy/perf
	stand_in wrapper "'$PERF' \"\$@\""
	PATH=$PWD/link:$PWD/copy:$PWD/wrapper run_perf 1 stat true
	expect_contains "$err" "'stat' is not a perf-command"
	PATH=$PWD/link run_perf 1 record -e cycles true
	expect_contains "$err" "That needs the system's perf"
	stand_in other 'exit 3'
	PATH=$PWD/copy:$PWD/wrapper:$PWD/other run_perf 3 stat true
}

test_wrong_usage_of_record() {
	PATH=$PWD run_perf 129 record --filter 'n > 1' -e probe:f
	PATH=$PWD run_perf 129 record -e probe:f -p 12,x
	expect_contains "$err" 'is not a list of process IDs'
	PATH=$PWD run_perf 129 record -e probe:f -m 0
	expect_contains "$err" 'Invalid argument for --mmap-pages'
}

test_list() {
	add_event probe/vfs_read
	add_event sched/sched_switch
	touch tracefs/events/{enable,probe/filter}
	export HOME=$PWD XDG_DATA_HOME=$PWD/data
	run_perf 0 list
	expect_equal "$out" "$(printf '  %-50s [Tracepoint event]\n' probe:vfs_read sched:sched_switch)"
	run_perf 0 list --name-only 'probe:*'
	expect_equal "$out" probe:vfs_read
	run_perf 0 list --name-only switch
	expect_equal "$out" sched:sched_switch
}

test_perf_test() {
	run_perf 0 test list
	expect_matches "$out" $'\n  5: Clone in nf_nat: l4proto_in_range\n'
	run_perf 0 test 2 ppc64le arm64 'all or nothing' live
	expect_equal "$(sed -E 's/:.* : / /' <<<"$err" | xargs)" \
		"2 Ok 9 Ok 10 Ok 21 Ok $(printf '%s Skip (it adds probes; use --live)\n' 22 23 24 25 | xargs)"
	run_perf 1 test no_such_case
	expect_contains "$err" 'No test matches'
}

test_perf_test_names_only_cases_that_exist() {
	local file name
	while read -r file name _; do
		[[ $file == '#' ]] || grep -q "^test_$name()" "$TOP/tests/$file" || fail "$file has no $name"
	done <"$TOP/tests/selftest/cases.txt"
}

test_perf_test_reports_failures_and_missing_tools() {
	mkdir -p copy/scripts
	cp "$PERF" copy/perf
	cp -r "$TOP/tests" copy/
	cp -r "$TOP/scripts/lib" copy/scripts/
	printf '%s\n' 'test_bad() { expect_equal 1 2; }' 'test_tool() { no-such-tool; }' >copy/tests/own.sh
	printf '%s\n' 'own.sh bad Bad' 'own.sh tool Tool' >copy/tests/selftest/cases.txt
	PERF=copy/perf run_perf 1 test
	expect_equal "$err" '  1: Bad  : FAILED!' '  2: Tool : Skip (it needs no-such-tool)'
	PERF=copy/perf run_perf 1 test 1 -v
	expect_contains "$err" 'expected:'
}

test_trace_usage() {
	probe_misused '--trace needs a probe' --trace -- true
	probe_misused '--trace needs a probe' --trace -D tick
	probe_misused 'need --trace' --calls tick
	probe_misused "'soon' is not a duration" --trace tick --duration soon
}

test_trace_plans_its_own_group_and_returns() {
	probe --trace -n --calls 'tick n' nap -x "$FIXTURES/calls" -- true -x
	expect_equal "$(sed -E 's/^(.):trace_[0-9]+.([a-z_]*) [^ ]*/\1 \2/; s/ perf__[^ ]*//g' <<<"$out")" \
		'p tick n=%di:s32' 'p tick__return ret=%ax:s32' 'p nap' 'p nap__return'
	expect_equal "$err" ''
	expect_equal "$(<tracefs/uprobe_events)" ''
}

test_trace_filter_names_what_is_recorded() {
	local options=(--trace -n -x "$FIXTURES/calls" 'descend depth')
	run_perf 1 probe "${options[@]}" --filter 'deepth > 1'
	expect_contains "$err" "Did you mean 'depth'?"
	run_perf 1 probe "${options[@]}" --engine events --calls --filter 'depth > 1 && ret == 3'
	expect_contains "$err" 'either the arguments of a call or its result'
	probe "${options[@]}" tick --filter 'depth > 1 && comm == "a && b"'
	expect_contains "$err" 'tick does not record what the filter tests'
}
