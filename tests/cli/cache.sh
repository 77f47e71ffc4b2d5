# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016
# --cache and --bootconfig.
# needs: systemtap-sdt-dev

# shellcheck source=tests/lib/pieces.sh
source "$TOP/tests/lib/pieces.sh"

setup() {
	build_program program
	build_program other -O1
	build_module module.ko
}

before_each() {
	fake_tracefs
	export HOME=$PWD XDG_DATA_HOME=
	cp "$FIXTURES/program" .
}

folder=.local/share/perf-probe

test_cached_events_outlive_the_debug_info() {
	local specs=(-a 'plain number request->path:string' -a inlined -a 'g:e=cloned%return $retval') added
	probe --cache -x ./program "${specs[@]}"
	added=$(<tracefs/uprobe_events)
	strip program
	probe -x ./program "${specs[@]/#-a/-D}"
	expect_equal "$out" "$added"
	probe -D %plain -D %probe_program:inlined -D '%g:*'
	expect_equal "$out" "$added"
}

test_list_and_delete_leave_the_kernel_and_perfs_cache_alone() {
	local before
	mkdir -p .debug/a/0123
	echo '#probe_a:plain=plain' >.debug/a/0123/probes
	probe --cache -x ./program -a 'plain number' -a g:e=cloned
	before=$(find .debug tracefs -type f -exec cksum {} +)
	probe --cache -l
	expect_equal "$out" "$PWD/program ($(build_id program)):" g:e=cloned 'probe_program:plain=plain number'
	probe -n --cache -d '*'
	probe --cache -d 'pl* & !g:*'
	expect_equal "$err" 'Removed cached event: probe_program:plain=plain number'
	probe --cache -l
	expect_equal "$(tail -n +2 <<<"$out")" g:e=cloned
	expect_equal "$(find .debug tracefs -type f -exec cksum {} +)" "$before"
}

test_only_what_was_added_is_cached() {
	probe -n --cache -x ./program plain
	probe_fails 'not found' --cache -x ./program -a plain -a absent
	probe -x ./program cloned
	probe --cache -l
	expect_equal "$out" ''
}

test_another_build_is_refused() {
	probe --cache -x ./program plain
	cp "$FIXTURES/other" program
	probe_fails "It was cached for another build of $PWD/program." -D %plain
}

test_unfit_entries_are_skipped_and_kept() {
	probe --cache -x ./program -a plain -a cloned -a inlined
	sed -i 's/"version": 1/"version": 99/' $folder/*-plain.json
	chmod g+w $folder/*-cloned.json
	probe --cache -d '*'
	expect_contains "$err" 'is a plan of version 99'
	expect_contains "$err" 'is not a file that perf probe wrote'
	expect_equal "$(find $folder -type f | wc -l)" 2
}

test_nothing_is_added_if_the_cache_cannot_be_used() {
	mkdir -p $folder
	chmod o+w $folder
	probe_fails 'only this user can write to' --cache -x ./program plain
	expect_equal "$(<tracefs/uprobe_events)" ''
}

test_bootconfig() {
	probe -m "$FIXTURES/module.ko" --bootconfig -D 'plain number' -D plain%return -D inlined
	expect_equal "$(head -n2 <<<"$out")" "ftrace.event.kprobes.plain.probes = 'pie_ces:plain+0 number=%di:s32'" \
		"ftrace.event.kprobes.plain__return.probes = 'pie_ces:plain+0%return'"
	expect_matches "$(tail -n +3 <<<"$out")" "^ftrace.event.kprobes.inlined.probes = 'pie_ces:[^']+'(, 'pie_ces:[^']+')+$"
	probe -m "$FIXTURES/module.ko" --bootconfig -D "$(printf e%052d 0)=plain"
	probe_fails 'cuts the name' -m "$FIXTURES/module.ko" --bootconfig -D "$(printf e%053d 0)=plain"
	probe_fails 'longer than the 255 bytes' -m "$FIXTURES/module.ko" --bootconfig -D "plain $(echo n{10..30}=number)"
	probe_fails 'no groups' -m "$FIXTURES/module.ko" --bootconfig -D a:e=plain -D b:e=cloned
	probe_misused "--bootconfig doesn't support uprobes." -x ./program --bootconfig -D plain
}

test_perf_list_shows_the_markers_of_a_cached_program() {
	printf '%s\n' '#include <sys/sdt.h>' 'int main(void) { DTRACE_PROBE(app, go); }' | gcc -xc -o marked -
	probe --cache -x ./marked -a %sdt_app:go
	run_perf 0 list sdt
	expect_matches "$out" '^ +sdt_app:go +\[SDT event\]$'
}
