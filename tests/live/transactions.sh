# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Failures, signals and wildcards on a real kernel.
# kernels: amd64-nodebug amd64-6.12

# shellcheck source=tests/lib/pieces.sh
source "$TOP/tests/lib/pieces.sh"
# shellcheck source=tests/lib/faults.sh
source "$TOP/tests/lib/faults.sh"

setup() {
	build_program program
	build_faults
	$CC -O2 -static -o reader "$SOURCES/reader.c"
}

add=(-x "$FIXTURES/program" -a plain -a inlined)

test_failure_and_signals_leave_the_kernel_as_it_was() {
	local before
	echo "p:probe_program/theirs $FIXTURES/program:0x10" >>"$TRACEFS/uprobe_events"
	before=$(<"$TRACEFS/dynamic_events")
	with_faults FAULT_AT=3 FAULT_ERRNO=12 probe_fails 'Nothing was added.' "${add[@]}"
	signalled INT 2 "${add[@]}"
	expect_equal "$(<"$TRACEFS/dynamic_events")" "$before"

	# Another tool adds a site to an event that a killed run has left.
	signalled KILL 2 "${add[@]}"
	echo "p:probe_program/inlined $FIXTURES/program:0x10" >>"$TRACEFS/uprobe_events"
	probe -l none
	expect_equal "$(<"$TRACEFS/dynamic_events")" "$before" "${before/theirs/inlined}"
}

# shellcheck disable=SC2016
test_refused_replacement_puts_back_what_it_deleted() {
	local before
	probe -a 'vfs_read n=%dx:u32' -a 'vfs_read%return $retval'
	probe -x "$FIXTURES/program" -a 'plain number' -a inlined
	before=$(sort "$TRACEFS/dynamic_events")
	echo 'common_pid == 7' >"$TRACEFS/events/probe/vfs_read/filter"
	# The kernel has a tracepoint of this name.
	probe_fails 'probe:vfs_read was put back.' -d '*' -a sched:sched_switch=vfs_write
	expect_equal "$(sort "$TRACEFS/dynamic_events")" "$before"
	expect_equal "$(<"$TRACEFS/events/probe/vfs_read/filter")" 'common_pid == 7'
}

test_runs_at_once_do_not_merge() {
	local run
	for run in 1 2 3; do "$PERF" probe -f -x "$FIXTURES/program" inlined 2>"run$run" & done
	wait
	traced "$FIXTURES/program"
	for run in inlined{,_1,_2}; do expect_hits "$run" "$(logged inlined)"; done
}

test_wildcard_skips_what_the_kernel_refuses() {
	probe 'kprobe_[fr]*'
	expect_matches "$err" 'Skipped [0-9]+ of [0-9]+ places'
	expect_contains "$err" "is blacklisted function, skip it."
	expect_contains "$err" 'is in a notrace function'
	expect_contains "$(armed_at)" kprobe_remove_area_blacklist+
	expect_equal "$(grep -c '^  probe:' <<<"$err")" "$(wc -l <"$TRACEFS/kprobe_events")"
}

test_hidden_addresses() {
	echo 2 >/proc/sys/kernel/kptr_restrict
	trap 'echo 0 >/proc/sys/kernel/kptr_restrict' EXIT
	probe vfs_read
	cp "$FIXTURES/reader" .
	traced ./reader
	expect_hits vfs_read 7 reader
}

test_no_root_and_no_tracefs() {
	install "$PERF" /run/perf
	expect_contains "$(setpriv --reuid 65534 /run/perf probe f 2>&1)" 'again with sudo'
	# shellcheck disable=SC2016
	expect_contains "$(unshare -m sh -c 'umount -a -t tracefs,debugfs; "$0" probe f' "$PERF" 2>&1)" \
		'Tracefs is not mounted'
}
