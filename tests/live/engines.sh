# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016 # variables in quotes are for perf or a traced shell
# What the BPF engine does beyond the events engine: its tasks, its losses and its filters.
# The expected values are those that tests/fixtures/calls.c and losing.c are asked for.
# kernels: amd64-nodebug amd64-6.12
source "$TOP/tests/lib/tracing.sh"

setup() {
	build_calls calls
	$CC -g -O2 -pthread -o losing "$SOURCES/losing.c"
}

# Leaves the lines without their task and duration.
plain() { out=$(sed -E 's/^[a-z]+ [0-9]+  //; s/  [0-9.]+[num]?s$//' <<<"$out"); }

uprobe_hits() { awk '{ sum += $3 } END { print sum + 0 }' "$TRACEFS/uprobe_profile"; }

# start_trace ARGUMENT...: in the background, with a command that ends at end_trace.
start_trace() {
	mkfifo over
	"$PERF" probe --trace "$@" -- sh -c ': >began; read -r line <over; ./calls ticks 2' >lines 2>log &
	tracer=$!
	await test -e began
}

end_trace() {
	echo >over
	wait "$tracer"
	rm over began
	out=$(<lines) err=$(<log)
}

test_the_choice_of_engine() {
	probe --explain --trace -x calls 'tick n' --filter 'common_preempt_count == 0'
	expect_contains "$out" $'Engine events, for --trace\n  because     only tracefs can test'
	run_perf 1 probe --trace --engine bpf -x calls 'tick n' --filter 'common_flags & 1' -- true
	expect_contains "$err" 'only tracefs can test'
	probe --trace -x calls 'tick m=n*3' -- ./calls ticks 3
	plain
	expect_equal "$out" 'tick(m='{0,3,6}')'
	run_perf 1 probe --trace --engine events -x calls 'tick m=n*3' -- ./calls ticks 3
	expect_no_probes
}

test_children_count_and_strangers_do_not() {
	start_trace 'do_sys_openat2 name=+0(%si):ustring' --filter 'name == "/nope"'
	./calls values
	end_trace
	expect_equal "$out" ''
	probe --trace 'do_sys_openat2 name=+0(%si):ustring' --filter 'name == "/nope"' -- \
		sh -c './calls values; (./calls values & wait)'
	plain
	expect_equal "$out" 'do_sys_openat2(name="/nope")'{,}
}

test_hits_go_on_after_a_child_has_ended() {
	probe --trace -x calls 'tick n' -- sh -c './calls ticks 1; ./calls ticks 2; ./calls ticks 1; true'
	plain
	expect_equal "$out" 'tick(n='{0,0,1,0}')'
}

is_spared() {
	local before
	before=$(uprobe_hits)
	./calls ticks 600
	(($(uprobe_hits) == before))
}

test_strangers_are_not_slowed_down() {
	start_trace -x calls 'tick n'
	await is_spared
	end_trace
	plain
	expect_equal "$out" 'tick(n='{0,1}')'
}

test_privileged_programs_and_their_children() {
	chmod a+rx . calls losing
	probe --trace --summary -q -x losing work -- sh -c './losing drop work; true'
	expect_contains "$out" 'work: 10 calls'
	install -m 4755 -o 65534 calls setuid
	probe --trace --summary -q -x setuid tick -- sh -c './setuid family 3; true'
	expect_contains "$out" 'tick: 6 calls'
	expect_equal "$err" ''
	probe --trace 'do_sys_openat2 name=+0(%si):ustring' -- sh -c './setuid values; true'
	expect_contains "$out" 'name="/nope"'
	expect_equal "$err" ''
}

test_pid_namespaces() {
	probe --trace -x calls 'tick n' -- unshare -pf ./calls family 1
	expect_equal "$(cut -d' ' -f2 <<<"$out" | sort -u | grep -cvx '[012]')" 2
	out=$(unshare -pf --mount-proc "$PERF" probe --trace -x calls 'tick n' -- ./calls family 1)
	expect_equal "$(sort <<<"$out")" 'calls '{2,3}'  tick(n=0)'
	mkfifo word
	unshare -pf --mount-proc sh -c './calls serve 2 <word >ready & "$0" probe --trace -x calls "tick n" -p $!' \
		"$PERF" >lines 2>log &
	exec {word}>word
	await has_text log Tracing
	release_server
	wait $!
	expect_equal "$(sed 's/.*  //' lines)" 'tick(n='{0,1}')'
}

test_a_module_that_is_loaded_again() {
	modprobe dummy numdummies=1
	probe --trace --summary -q -m dummy dummy_setup -- sh -c 'rmmod dummy; modprobe dummy numdummies=3'
	expect_contains "$out" 'dummy_setup: 3 calls'
}

has_no_kprobes() { ! grep -qv 'DISABLED' /sys/kernel/debug/kprobes/list; }

test_nothing_fires_after_sigkill() {
	"$PERF" probe --trace vfs_unlink 2>kernel &
	await has_text kernel Tracing
	has_no_kprobes && fail 'the probe was never armed'
	kill -KILL $!
	wait $! || true
	await has_no_kprobes
	"$PERF" probe --trace -x calls tick 2>program &
	await has_text program Tracing
	kill -KILL $!
	wait $! || true
	await is_spared
}

# The inner perf switches its programs on and off through a map, during which no kprobe's can run.
test_skipped_programs_are_counted() {
	probe --trace --json array_map_update_elem -- "$PERF" probe --trace -x calls tick -- true
	expect_matches "$out" '"type": ?"lost", ?"count": ?[2-9], ?"cause": ?"missed"'
	expect_contains "$err" 'while it was running another BPF program'
}

test_interrupts_are_not_perfs_own() {
	local busy
	while :; do ./calls ticks 3000; done &
	busy=$!
	"$PERF" probe --trace hrtimer_interrupt ksys_write ksys_lseek >lines 2>log &
	await grep -q '^perf .*hrtimer_interrupt' lines
	kill $! $busy
	wait $!
	expect_lacks "$(grep '^perf ' lines)" write
}

test_filters_join_entries_and_ends() {
	probe --trace --calls -x calls 'descend depth' --filter 'depth > 1 && ret == 2 * depth' -- ./calls descend 6
	plain
	expect_equal "$out" 'descend(depth=3) = 6'
	probe --trace --calls 'do_sys_openat2 name=+0(%si):ustring' --filter 'ret == -ENOENT && name ~ "/no*"' -- \
		cat /nope /absent /etc/passwd
	expect_equal "$(grep -o 'do_sys_openat2(.*ENOENT' <<<"$out")" 'do_sys_openat2(name="/nope") = -2 ENOENT'
	probe --trace --calls -x calls 'nap milliseconds' 'tick n' --filter 'duration >= 100ms && milliseconds != 200' -- \
		./calls threads
	plain
	expect_equal "$(sort <<<"$out")" 'nap(milliseconds='{1,3,4}'00)'
	probe --trace --calls -x calls 'tick n' --filter 'duration > 900s' -- ./calls ticks 5
	expect_equal "$out" ''
}

# perf is stopped meanwhile, so what the kernel did not drop would overflow the buffer.
test_filters_run_in_the_kernel() {
	local filter
	for filter in 'n == 700' 'ret == 701' 'ret == n + 1 && n == 700'; do
		probe --trace --calls --mmap-pages 1 -x losing 'work n' --filter "$filter" -- \
			sh -c 'kill -STOP $PPID; ./losing work 1000; kill -CONT $PPID'
		plain
		expect_equal "$out" 'work(n=700) = 701'
	done
}

# On Linux 6.12 one link has all the entries.
test_many_kernel_functions() {
	local events
	probe --trace --engine events 'vfs_[g-s]*' -- ./calls values
	plain
	events=$out
	probe --trace -v 'vfs_[g-s]*' -- ./calls values
	[[ $KERNEL == amd64-nodebug ]] || expect_matches "$err" 'Linking [0-9]+ functions at once: done'
	plain
	expect_contains "$out" vfs_open
	expect_equal "$out" "$events"
}

test_call_chains_cross_into_the_program() {
	probe --trace -g 'do_sys_openat2 name=+0(%si):ustring' --filter 'name == "/nope"' -- ./calls values
	expect_matches "$out" 'do_sys_openat2\+.*do_syscall_64\+.*open.*libc'
}
