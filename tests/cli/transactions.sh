# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Nothing is half done, whichever write fails and whenever a signal comes.

# shellcheck source=tests/lib/pieces.sh
source "$TOP/tests/lib/pieces.sh"
# shellcheck source=tests/lib/faults.sh
source "$TOP/tests/lib/faults.sh"

setup() {
	build_program program
	build_faults
}

program=$FIXTURES/program
theirs='p:probe_program/theirs /bin/sh:0x1000'
# Four writes: the inlined function has two sites in one event.
add=(-x "$program" -a plain -a inlined -a plain%return)

before_each() {
	fake_tracefs
	echo "$theirs" >tracefs/uprobe_events
}

events() { cut -d' ' -f1 tracefs/uprobe_events | cut -d/ -f2 | xargs; }

expect_as_before() {
	expect_equal "$(<tracefs/uprobe_events)" "$theirs"
	expect_equal "$(find tracefs -name 'journal-*')" ''
}

test_failure_at_every_write() {
	local write
	for write in 1 2 3 4; do
		with_faults FAULT_AT=$write FAULT_ERRNO=12 probe_fails 'Failed to write event' "${add[@]}"
		expect_lacks "$err" 'Added new'
		expect_as_before
	done
	with_faults FAULT_AT=5 FAULT_ERRNO=12 probe "${add[@]}"
	expect_equal "$(events)" 'theirs plain inlined inlined plain__return'
}

test_signal_at_every_write() {
	local signal write
	for signal in INT TERM HUP; do
		for write in 1 2 3 4; do
			signalled $signal $write "${add[@]}"
			expect_contains "$err" "Interrupted by SIG$signal."$'\n Nothing was added.'
			expect_as_before
		done
	done
}

test_interrupted_delete_tells_how_far_it_got() {
	echo 'p:probe_program/later /bin/sh:0x2000' >>tracefs/uprobe_events
	signalled TERM 1 -d 'later|theirs'
	expect_contains "$err" 'Removed event: probe_program:theirs'
	expect_lacks "$err" 'Removed event: probe_program:later'
	expect_equal "$(events)" later
}

test_ignored_signal_stays_ignored() {
	LD_PRELOAD=$FIXTURES/faults.so ASAN_OPTIONS+=:verify_asan_link_order=0 FAULT_AT=1 FAULT_SIGNAL=1 \
		nohup "$PERF" probe "${add[@]}"
	expect_equal "$(events)" 'theirs plain inlined inlined plain__return'
}

test_next_run_undoes_a_kill_at_every_write() {
	local write
	for write in 1 2 3 4; do
		signalled KILL $write "${add[@]}"
		expect_equal "$(wc -l <tracefs/uprobe_events)" $((write + 1))
		with_faults probe -l
		expect_contains "$err" 'that an unfinished run had left'
		expect_as_before
	done
}

test_killed_add_can_be_repeated() {
	signalled KILL 2 "${add[@]}"
	with_faults probe -n -x "$program" cloned
	expect_equal "$(events)" 'theirs plain inlined'
	with_faults probe "${add[@]}"
	expect_equal "$(events)" 'theirs plain inlined inlined plain__return'
}

test_kill_during_recovery() {
	signalled KILL 4 "${add[@]}"
	signalled KILL 1 -l
	with_faults probe -l
	expect_as_before
}

test_recovery_spares_what_others_have_added_since() {
	signalled KILL 3 "${add[@]}"
	sed -i '/\/plain /d' tracefs/uprobe_events
	printf 'p:probe_program/%s /bin/sh:0x3000\n' plain inlined >>tracefs/uprobe_events
	with_faults probe -l
	expect_equal "$(<tracefs/uprobe_events)" "$theirs" p:probe_program/{plain,inlined}' /bin/sh:0x3000'
}

test_journal_of_another_boot_or_version_removes_nothing() {
	signalled KILL 1 "${add[@]}"
	sed -i '1s/ 1 / 2 /' tracefs/perf-probe/journal-*
	with_faults probe -l
	expect_contains "$err" 'is not a journal that this version of perf can read'
	sed -i '1s/ 2 .*/ 1 earlier/' tracefs/perf-probe/journal-*
	with_faults probe -l
	expect_equal "$(events)$(find tracefs -name 'journal-*')" 'theirs plain'
}

test_event_that_cannot_be_rolled_back_is_named_and_removed_later() {
	with_faults FAULT_AT=4 FAULT_ERRNO=12 BUSY_EVENT=probe_program/plain \
		probe_fails 'probe_program:plain is in use' "${add[@]}"
	expect_lacks "$err" 'Nothing was added'
	expect_equal "$(events)" 'theirs plain'
	with_faults probe -l
	expect_as_before
}

test_new_event_is_not_taken_for_what_a_killed_run_left() {
	signalled KILL 2 "${add[@]}"
	with_faults BUSY_EVENT=probe_program/plain probe -x "$program" -a inlined -a plain%return
	expect_contains "$err" 'probe_program:plain is in use'
	with_faults probe -l
	expect_equal "$(events)" 'theirs inlined inlined plain__return'
	expect_equal "$(find tracefs/perf-probe -type f -printf %f)" uprobe-files
}

test_apply_does_not_count_on_what_a_killed_run_left() {
	probe --export plan "${add[@]}"
	signalled KILL 1 --apply plan
	with_faults BUSY_EVENT=probe_program/plain probe_fails 'a later run will remove it' --apply plan
	with_faults probe --apply plan
	expect_equal "$(events)" 'theirs plain inlined inlined plain__return'
}

test_program_that_is_replaced_during_the_add() {
	local action lock
	cp "$program" .
	probe -x program --export plan plain
	rm .stderr
	for action in '-x program plain' '--apply plan'; do
		exec {lock}<tracefs
		flock "$lock"
		# shellcheck disable=SC2086 # several words
		with_faults probe_fails 'program has changed since it was read' $action {lock}<&- &
		timeout 60 sh -c 'until grep -qs Waiting .stderr; do sleep 0.05; done'
		cp program new && mv new program
		flock -u "$lock"
		wait $!
		rm .stderr
		expect_as_before
	done
}

test_journal_that_others_can_write_is_not_trusted() {
	signalled KILL 1 "${add[@]}"
	chmod 777 tracefs/perf-probe
	with_faults probe -x "$program" cloned
	expect_contains "$(events)" 'theirs plain cloned'
}

test_spare_folder_stands_in_for_the_usual_one() {
	touch tracefs/perf-probe
	signalled KILL 2 "${add[@]}"
	with_faults probe -l
	expect_as_before
	cp "$program" .
	probe -x program plain
	cp program new && mv new program
	probe -l
	expect_contains "$out" '[stale: '
}

test_add_needs_a_journal() {
	touch tracefs/perf-probe "tracefs/perf-probe-$EUID"
	probe_fails 'Without a journal, SIGKILL would leave probes behind.' "${add[@]}"
	expect_as_before
	probe --unguarded "${add[@]}"
	expect_equal "$(events)" 'theirs plain inlined inlined plain__return'
}

# at_once ARGUMENT...: starts four runs, and lets them go once all have resolved their probes.
at_once() {
	local run lock
	exec {lock}<tracefs
	flock "$lock"
	for run in 1 2 3 4; do "$PERF" probe "$@" {lock}<&- 2>"run$run" & done
	for run in 1 2 3 4; do
		timeout 60 sh -c "until grep -qs Waiting run$run; do sleep 0.05; done"
	done
	exec {lock}<&-
	wait
}

test_of_runs_at_once_one_gets_the_name() {
	at_once -x "$program" inlined
	expect_equal "$(events)" 'theirs inlined inlined'
	expect_equal "$(grep -l 'already exists' run? | wc -l)" 3
}

test_forced_runs_at_once_do_not_merge() {
	at_once -f -x "$program" inlined
	expect_equal "$(events)" "theirs $(echo inlined{,_1,_2,_3}{,})"
}

test_old_kernel_gets_an_event_for_each_site() {
	echo '  uprobe_events - Add/remove/show the userspace dynamic events' >tracefs/README
	probe -x "$program" inlined
	expect_equal "$(events)" 'theirs inlined inlined_1'
}

test_delete_goes_on_past_a_busy_event() {
	probe "${add[@]}"
	with_faults BUSY_EVENT=probe_program/inlined probe_fails 'probe_program:inlined is in use' -d '!theirs'
	expect_equal "$(grep Removed <<<"$err")" 'Removed event: probe_program:'{plain,plain__return}
	expect_equal "$(events)" 'theirs inlined inlined'
}

test_replacement_is_resolved_before_anything_is_deleted() {
	with_faults probe_fails 'not found' -x "$program" -d theirs -a theirs=absent
	expect_as_before
	with_faults probe -x "$program" -d theirs -a theirs=plain
	expect_equal "$(<tracefs/uprobe_events)" "p:probe_program/theirs $program:$(entry_offset "$program" plain)"
}

test_failed_replacement_puts_back_what_it_deleted() {
	local before write replace=(-x "$program" -d inlined -a plain -a cloned)
	probe -x "$program" inlined
	before=$(<tracefs/uprobe_events)
	for write in 2 3; do
		with_faults FAULT_AT=$write FAULT_ERRNO=22 probe_fails 'inlined was put back.' "${replace[@]}"
		expect_lacks "$err" 'Removed event'
		expect_equal "$(<tracefs/uprobe_events)" "$before"
	done
	for write in 1 2; do
		signalled TERM $write "${replace[@]}"
		expect_equal "$(<tracefs/uprobe_events)" "$before"
	done
	with_faults BUSY_EVENT=probe_program/theirs probe_fails 'theirs is in use' -d theirs "${replace[@]}"
	expect_equal "$(<tracefs/uprobe_events)" "$before"
}

test_killed_replacement_is_put_back_by_the_next_run() {
	local before write filter=tracefs/events/probe_program/inlined/filter
	probe -x "$program" inlined
	before=$(<tracefs/uprobe_events)
	mkdir -p "${filter%/*}"
	for write in 1 2 3; do
		echo 'common_pid == 7' >$filter
		signalled KILL $write -x "$program" -d inlined -a inlined=plain -a cloned
		: >$filter
		# The first run that recovers is killed too, in the second round with one of two sites back.
		signalled KILL $((write == 1 ? 1 : 2)) -l
		with_faults probe -l
		expect_contains "$err" 'probe_program:inlined was put back.'
		expect_equal "$(<tracefs/uprobe_events)" "$before"
		expect_equal "$(xargs <$filter)" 'common_pid == 7'
	done
	signalled KILL 1 -x "$program" -d inlined -a plain
	with_faults probe -d inlined
	expect_as_before
}

test_uprobe_is_not_put_back_into_a_file_that_may_differ() {
	cp "$program" .
	probe -x program inlined
	cp program new && mv new program
	with_faults FAULT_AT=3 FAULT_ERRNO=22 probe_fails 'inlined stays deleted' -x program -d '*' -a plain
	expect_contains "$err" 'theirs stays deleted'
	expect_contains "$err" 'Removed event: probe_program:inlined'
	expect_equal "$(events)" ''
}
