# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Hits that cannot be recorded are told of, and a file that changes loses its probes in time.
# The expected counts are those that tests/fixtures/losing.c is asked for.
# kernels: amd64-nodebug amd64-5.10
# needs: jq
source "$TOP/tests/lib/binutils.sh"
source "$TOP/tests/lib/tracing.sh"

setup() {
	$CC -g -O2 -pthread -o losing "$SOURCES/losing.c"
	$CC -g -O2 -pthread -DSECOND_BUILD -o second "$SOURCES/losing.c"
}

has_exited() { [[ -s $1 ]] && has_text "/proc/$(<"$1")/status" zombie; }

# stalled ARGUMENT...: perf is stopped while 500 calls overflow its one page, to the very end.
stalled() {
	rm -f pid
	# shellcheck disable=SC2016 # the shell that is traced expands it
	"$PERF" "$@" -- sh -c 'echo $$ >pid; kill -STOP $PPID; exec ./losing work 500' >lines 2>log &
	await has_exited pid
	kill -CONT $!
	wait $!
	out=$(<lines) err=$(<log)
}

test_full_buffer_is_in_the_quiet_summary() {
	local kept lost
	# On BPF the kernel counts, and nothing is lost.
	stalled probe --trace --engine events --summary -q --mmap-pages 1 -x losing work
	expect_matches "$out" $'^\nwork[^ ]*: at least ([0-9]+) [^\n]*\n\\[([0-9]+) events lost\\]'
	kept=${BASH_REMATCH[1]} lost=${BASH_REMATCH[2]}
	((kept < 500 && kept + lost >= 500))
	expect_contains "$err" "$lost events were lost"
	stalled probe --trace --engine events --summary -q --json --mmap-pages 1 -x losing work
	expect_equal "$(jq -c '[.type, .cause, .complete, .count + .lost >= 500]' <<<"$out")" \
		'["lost","buffer",null,true]' '["summary",null,false,true]'
}

test_stale_event_is_refused() {
	probe -x losing 'work n'
	cp second losing
	run_perf 1 record -e probe_losing:work ./losing work 1
	expect_matches "$err" 'probe_losing:work is stale: .*/losing has been overwritten'
	run_perf 1 record --call-graph dwarf -e 'probe_l*:*' ./losing work 1
	expect_contains "$err" 'is stale'
}

test_probes_come_off_before_an_overwrite() {
	local script='./losing work 2; cp second losing; ./losing work 3; echo "ran $?"'
	cp losing first
	probe --trace --summary -q -x losing work -- sh -c "$script"
	expect_matches "$out" $'^ran 0\n\nwork: at least 2 calls[^\n]*\n\\[events may be lost\\]'
	expect_contains "$err" 'losing was opened for writing, so its probes were taken off'
	cp first losing
	probe -x losing 'work n'
	run_perf 0 record -q -a -e probe_losing:work -- sh -c "$script"
	expect_contains "$err" 'its probes were taken off'
	run_perf 0 script -F trace
	expect_equal "$(cut -d' ' -f2 <<<"$out")" n=0 n=1
	expect_contains "$err" 'its probes were taken off'
}

is_stopped() { has_text "/proc/$1/status" stopped; }

test_an_overwrite_wakes_a_stopped_trace_which_then_ends() {
	"$PERF" probe --trace -x losing work 2>log &
	await has_text log Tracing
	kill -STOP $!
	await is_stopped $!
	cp second losing
	await has_text log 'taken off'
	wait $!
	expect_no_probes
}

# The second build's fee() starts with an instruction of ten bytes.
test_probe_of_another_tool_inside_an_instruction_is_refused() {
	printf 'p:other/tool %s:%#x\n' "$PWD/second" $(($(entry_offset second fee) + 2)) >>"$TRACEFS/uprobe_events"
	printf 'p:other/sound %s:%#x\n' "$PWD/second" $(($(entry_offset second fee) + 10)) >>"$TRACEFS/uprobe_events"
	run_perf 1 record -e other:tool true
	expect_contains "$err" 'other:tool lies inside an instruction'
	run_perf 0 record -e other:sound true
}

test_file_that_is_being_written_is_refused() {
	exec 3>>losing
	probe_fails 'is open for writing' --trace -x losing work -- true
	expect_no_probes
}

# Root needs CAP_LEASE for another user's file.
without_leases() { setpriv --bounding-set -lease --inh-caps -lease "$real_perf" "$@"; }

test_file_without_a_lease_is_refused() {
	local real_perf=$PERF PERF=without_leases
	chown 65534 losing
	probe_fails 'Failed to take a lease' --trace -x losing work -- ./losing work 1
	expect_no_probes
	probe --trace --unguarded -x losing work -- ./losing work 1
	expect_contains "$out" work
	probe -x losing work
	run_perf 1 record -e probe_losing:work ./losing work 1
	expect_contains "$err" --unguarded
	run_perf 0 record --unguarded -e probe_losing:work ./losing work 1
}

test_replacement_is_told() {
	probe --trace --json -x losing work -- sh -c './losing work 1; mv second losing; ./losing work 1'
	expect_equal "$(jq -r '.cause // .type' <<<"$out")" hit replaced
	expect_contains "$err" 'new processes are not seen'
}

test_exec_with_other_privileges() {
	local trace=(--trace --engine events)
	chmod a+rx . losing
	probe "${trace[@]}" --summary -q -x losing work -- ./losing drop work
	# The process may be attached again at any point of its last five calls.
	expect_matches "$out" 'work: at least ([5-9]|10) calls'
	expect_contains "$err" 'when it ran losing with other privileges'
	probe "${trace[@]}" --summary -q -x losing work -- ./losing thread-exec
	expect_matches "$out" 'work: at least ([5-9]|10) calls'
	expect_contains "$err" 'A later thread of process'
	expect_lacks "$err" privileges
	install -m 4755 -o 65534 losing setuid
	probe "${trace[@]}" -x setuid work -- ./setuid work 1
	expect_contains "$err" 'when it ran setuid with other privileges'
}

test_process_that_got_away_is_attached_again() {
	local recorder
	probe -x losing 'work n'
	chmod a+rx . losing
	mkfifo word
	"$PERF" record -q -e 'probe_losing:*' ./losing drop hold <word >lines 2>log &
	recorder=$!
	exec {word}>word
	await has_text log 'attached again'
	echo >&"$word"
	wait $recorder
	run_perf 0 script -F trace
	expect_equal "$(grep -o 'n=.*' <<<"$out")" "$(ticks 5)" "$(ticks 5)"
	expect_contains "$err" 'with other privileges'
}

test_hit_that_is_too_large_is_counted() {
	local spec='__x64_sys_rename from=+0(+112(%di)):ustring to=+0(+104(%di)):ustring'
	probe --trace --engine events --json "$spec" -- ./losing rename 100 4095 100
	expect_equal "$(jq -c '[.type, .cause, .count]' <<<"$out")" \
		'["hit",null,null]' '["hit",null,null]' '["lost","size",1]'
	echo 1 >/proc/sys/kernel/panic_on_warn
	"$PERF" probe --trace --engine events "$spec" -- true 2>log || true
	"$PERF" probe --trace --engine events -x losing 'query first:string' -- true 2>>log || true
	echo 0 >/proc/sys/kernel/panic_on_warn
	expect_equal "$(grep -c 'panic_on_warn is set' log)" 2
}

# Linux 5.10 would write the second string over its own memory.
test_long_strings_are_marked_as_cut_or_refused() {
	probe -x losing 'query first:string second:string'
	if [[ $KERNEL == amd64-5.10 ]]; then
		run_perf 1 record -e probe_losing:query true
		expect_contains "$err" "would overwrite this kernel's memory"
		return
	fi
	run_perf 0 record -e probe_losing:query ./losing query 3 2 3000 3000
	run_perf 0 script -F trace
	expect_matches "$out" 'first_string="aaa" second_string="bb"'$'\n''.* first_string="a{3000}" second_string="b+"\.\.\.$'
}

# A guest has one CPU, so a made-up sysfs says that it has come back. Its hits must count once.
test_cpu_that_comes_online() {
	local cpu=sys/devices/system/cpu
	mkdir -p $cpu/cpu0/{topology,again}
	PERF_PROBE_SYSFS=$PWD/sys "$PERF" probe --trace --engine events --summary -x losing work >lines 2>log &
	await has_text log Tracing
	mv -T $cpu/cpu0/{again,topology}
	await has_text log 'CPU 0 came online'
	./losing work 4
	kill -INT $!
	wait $!
	expect_contains "$(<lines)" 'work: at least 4 calls'
}

test_root_reads_another_users_file_only_by_force() {
	run_perf 0 record -e sched:sched_process_exec true
	chown 65534 perf.data
	run_perf 1 script
	expect_contains "$err" 'use -f'
	run_perf 0 script -f
	expect_contains "$out" 'bin/true'
}

test_faults_in_call_chains_are_no_misses() {
	probe do_sys_openat2
	run_perf 0 record -g -e probe:do_sys_openat2 ./losing work 1
	expect_matches "$err" '\([1-9][0-9]* samples'
	expect_lacks "$err" missed
}

no_probes() { [[ ! $(<"$TRACEFS/dynamic_events") ]]; }

test_stalled_reader_does_not_keep_the_probes() {
	local tracer
	mkfifo unread
	exec {unread}<>unread
	dd if=/dev/zero of=unread oflag=nonblock 2>/dev/null || true
	"$PERF" probe --trace --duration 2 -x losing work -- sh -c './losing work 9; : >worked; exec sleep 999' >unread 2>&1 &
	tracer=$!
	await test -e worked
	await no_probes
	kill -0 $tracer
	kill -KILL $tracer
	exec {unread}<&-
}

# Without randomization both have the same stack pointer, and the first call returns first.
test_tasks_outside_the_pid_namespace_are_paired_apart() {
	local tracer
	mkfifo one two
	unshare -pf --kill-child=TERM --mount-proc "$PERF" probe --trace --calls -x losing 'hold n' >lines 2>log &
	tracer=$!
	await has_text log Tracing
	setarch -R ./losing hold 1 <one >held1 &
	exec {one}>one
	await has_text held1 holding
	setarch -R ./losing hold 2 <two >held2 &
	exec {two}>two
	await has_text held2 holding
	echo >&"$one"
	await has_text lines ' = '
	echo >&"$two"
	await has_text lines 'n=2'
	kill -KILL $tracer
	await no_probes
	expect_equal "$(sed -E 's/  [0-9.]+[num]?s$//' lines)" '(outside) 0  hold(n=1) = 1' '(outside) 0  hold(n=2) = 2'
}

test_death_by_a_signal_is_told_when_quiet() {
	probe --trace -q -x losing work -- ./losing crash
	expect_equal "$err" './losing was killed by SIGSEGV.'
	probe -x losing work
	run_perf 139 record -q -e probe_losing:work ./losing crash
	expect_equal "$err" './losing was killed by SIGSEGV.'
}
