# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# perf record, script and list on a real kernel, with no other perf in reach.
# kernels: amd64-6.12
source "$TOP/tests/lib/tracing.sh"

setup() {
	build_calls calls
	$CC -D_GNU_SOURCE -shared -fPIC -o late-thread.so "$SOURCES/late-thread.c"
}

before_each() {
	prepare_tracing
	"$PERF" probe -q -x calls 'tick n'
}

recorded() { "$PERF" script -F trace "$@" | cut -d' ' -f2; }

test_every_call_a_hundred_times_running() {
	local run
	for ((run = 1; run <= 100; run++)); do
		"$PERF" record -e probe_calls:tick ./calls ticks $run 2>log
		expect_contains "$(<log)" "($run samples)"
	done
	expect_equal "$(recorded)" "$(ticks 100)"
	expect_equal "$(recorded -i perf.data.old)" "$(ticks 99)"
}

test_children_filter_and_list() {
	run_perf 0 record -R -e 'probe_c*:*' --filter 'n >= 3' -o family -- ./calls family 5
	expect_equal "$(recorded -i family | sort)" n=3 n=3 n=4 n=4
	run_perf 1 record -e probe_calls:tick --filter 'm > 1' -o family ./calls ticks 1
	expect_contains "$err" 'refuses the filter "m > 1"'
	run_perf 1 record -e probe_calls:tick -o family ./absent
	expect_contains "$err" 'Failed to run ./absent'
	expect_equal "$(echo family*)" family
	run_perf 0 list 'probe_calls:*'
	expect_matches "$out" '^  probe_calls:tick {35}\[Tracepoint event\]$'
}

test_whole_machine_with_call_chains() {
	probe 'do_sys_openat2%return'
	run_perf 2 record -a -g -e 'probe*:*' -e sched:sched_process_exec sh -c './calls ticks 1; ./calls'
	run_perf 0 script
	expect_matches "$out" 'sched:sched_process_exec: filename=./calls pid='
	expect_matches "$out" $'\ncalls +[0-9]+ [^\n]* n=0\n\t +[0-9a-f]+ tick\\+0x0 \\([^\n]*/calls\\)\n'
	expect_matches "$out" $'\tffff[0-9a-f]+ do_syscall_64\\+0x[0-9a-f]+ \\(\\[kernel.kallsyms\\]\\)'
}

test_running_process_until_it_ends() {
	start_server 20
	"$PERF" record -e probe_calls:tick -p "$server" 2>log &
	await test -e perf.data
	release_server
	wait $!
	expect_equal "$(recorded)" "$(ticks 20)"
}

second_thread() { find "/proc/$server/task" -mindepth 1 -maxdepth 1 ! -name "$server" -printf %f; }

test_a_thread_born_while_attaching_is_recorded() {
	start_server 20
	LATE_THREAD=$(second_thread) LD_PRELOAD=$PWD/late-thread.so \
		"$PERF" record -e probe_calls:tick -p "$server" 2>log &
	await test -e perf.data
	release_server
	wait $!
	expect_equal "$(recorded)" "$(ticks 20)"
}

test_a_process_named_twice_is_recorded_once() {
	start_server 20
	"$PERF" record -e probe_calls:tick -p "$server,$(second_thread),$server" 2>log &
	await test -e perf.data
	release_server
	wait $!
	expect_equal "$(recorded)" "$(ticks 20)"
}

holds_ticks() { [[ $(recorded -i "$1" 2>/dev/null) == "$(ticks "$2")" ]]; }

test_interrupt_and_kill() {
	local signal
	for signal in INT KILL; do
		"$PERF" record -C 0 -e probe_calls:tick -o $signal 2>log &
		await test -e $signal
		taskset -c 0 ./calls ticks 9
		[[ $signal == INT ]] || await holds_ticks $signal 9
		kill -$signal $!
		wait $! || [[ $signal == KILL ]]
		expect_equal "$(recorded -i $signal 2>warnings)" "$(ticks 9)"
		[[ $signal == KILL ]] || expect_equal "$(<warnings)" ''
	done
	expect_contains "$(<warnings)" 'cut off'
}

has_exited() { [[ -s $1 ]] && has_text "/proc/$(<"$1")/status" zombie; }

# The recorder is stopped until the command is gone, so its one page must overflow. Had a record
# followed the loss, the kernel's count would include its own lost records of tasks.
test_lost_events_are_counted_exactly() {
	local kept
	# shellcheck disable=SC2016 # the shell that is traced expands it
	"$PERF" record -m 1 -e probe_calls:tick sh -c 'echo $$ >pid; kill -STOP $PPID; exec ./calls ticks 500' 2>log &
	await has_exited pid
	kill -CONT $!
	wait $!
	err=$(<log)
	kept=$(recorded | wc -l)
	((kept > 0 && kept < 500))
	expect_contains "$err" "$((500 - kept)) events were lost"
	run_perf 0 script
	expect_contains "$err" "$((500 - kept)) events were lost"
}

test_missed_returns_are_reported() {
	echo 'r2:probe/sleeps hrtimer_nanosleep' >>"$TRACEFS/kprobe_events"
	run_perf 0 record -e probe:sleeps ./calls crowd 6
	expect_matches "$err" 'missed 4 hits of probe:sleeps.*maxactive.*\(2 samples'
}

test_full_disk() {
	mkdir small
	mount -t tmpfs -o size=16k tmpfs small
	run_perf 1 record -e probe_calls:tick -o small/data ./calls ticks 1000
	expect_contains "$err" 'The disk is full'
	expect_matches "$err" '\(([1-9][0-9]+) samples'
	expect_equal "$(recorded -i small/data 2>&1)" "$(ticks "${BASH_REMATCH[1]}")"
	umount small
}
