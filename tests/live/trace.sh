# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# perf probe --trace. The expected values are those in tests/fixtures/calls.c.
# kernels: amd64-6.1
# needs: jq
source "$TOP/tests/lib/tracing.sh"

setup() {
	build_calls calls
	build_calls unoptimized -O0
}

# trace ARGUMENT...: leaves the lines in $out, without the task and the duration.
trace() {
	probe --trace "$@"
	out=$(sed -E 's/^[a-z]+ [0-9]+  //; s/  [0-9.]+[num]?s$//' <<<"$out")
	expect_no_probes
}

brush='paint brush->color brush->width brush->alpha brush->tilt brush->wet brush->name:string brush->nowhere:string'

test_values_as_in_the_source() {
	trace --calls -x calls "$brush" -- ./calls values
	expect_equal "$out" \
		'paint(color=GREEN, width=2.5, alpha=0.1, tilt=-3, wet=true, name="a\x1b[2J\"b\x0a", nowhere=(fault)) = BLUE'
	probe --trace --json --calls --summary -g -x calls "$brush" -- ./calls values
	expect_equal "$(jq -c '[.type, .arguments, .result, .stack[0].symbol, .latency.count]' <<<"$out")" \
		'["call",{"color":"GREEN","width":2.5,"alpha":0.1,"tilt":-3,"wet":true,"name":"a\u001b[2J\"b\n","nowhere":null},"BLUE","paint",null]' \
		'["summary",null,null,null,1]'
}

test_kernel_function_by_its_parameters() {
	trace --calls 'do_sys_openat2 filename:ustring' --filter 'ret < 0' -- ./calls values
	expect_equal "$out" 'do_sys_openat2(filename="/nope") = -2 ENOENT'
}

# The kernel's return probe follows 64 calls. The outer ones must not get the inner's results.
test_deep_recursion() {
	local program depth expected=()
	for ((depth = 0; depth <= 70; depth++)); do expected[depth]="descend(depth=$depth) = $((depth * (depth + 1) / 2))"; done
	for program in calls unoptimized; do
		trace --calls -x $program 'descend depth' -- ./$program descend 70
		expect_equal "$out" "${expected[@]}"
	done
	for ((depth = 0; depth <= 6; depth++)); do expected[depth]="descend(depth=$depth) = ?  (no return seen)"; done
	trace --uretprobe --calls -x calls 'descend depth' -- ./calls descend 70
	expect_equal "$out" "${expected[@]}"
}

test_longjmp_and_filters_do_not_confuse_pairs() {
	trace --calls -x calls 'escape depth' -- ./calls escape
	expect_equal "$out" 'escape(depth='{0,1}') = ?  (no return seen)' 'escape(depth=2) = 200' 'escape(depth=3) = 300'
	trace --calls -x unoptimized 'descend depth' --filter 'depth == 2 || depth == 4' -- ./unoptimized descend 5
	expect_equal "$out" 'descend(depth=2) = 3' 'descend(depth=4) = 10'
}

test_threads_and_summary() {
	probe --trace --calls --json -x calls 'nap milliseconds' -- ./calls threads
	expect_equal "$(jq 'select(.duration_ns >= .arguments.milliseconds * 1e6) | .tid' <<<"$out" | sort -u | wc -l)" 4
	probe --trace --summary -q -x calls nap tick -- ./calls threads
	expect_matches "$out" $'^\nnap: 4 calls, min [0-9.]+m?s, .*tick: 0 calls$'
	expect_equal "$(awk '/\|/ { sum += $4 } END { print sum }' <<<"$out")" 4
}

test_running_process() {
	start_server 3
	"$PERF" probe --trace -x calls 'tick n' -p "$server" >lines 2>log &
	await has_text log Tracing
	./calls ticks 9
	release_server
	wait $!
	expect_equal "$(sed 's/.*  //' lines)" 'tick(n='{0,1,2}')'
	expect_no_probes
}

# By the time that the hit of echo is shown, perf has written too.
test_own_hits_are_left_out() {
	"$PERF" probe --trace vfs_write >lines 2>log &
	await has_text log Tracing
	/bin/echo >/dev/null
	await has_text lines 'echo '
	kill -INT $!
	wait $!
	expect_lacks "$(<lines)" 'perf '
	expect_no_probes
}

test_probes_go_however_it_ends() {
	local signal
	"$PERF" probe --trace -x calls 'tick n' -- ./calls forever | head -n 1 >lines
	expect_contains "$(<lines)" 'tick(n=0)'
	expect_no_probes
	for signal in INT TERM KILL; do
		"$PERF" probe --trace -x calls tick 2>$signal &
		await has_text $signal Tracing
		kill -$signal $!
		wait $! || [[ $signal == KILL ]]
		[[ $signal == KILL ]] || expect_no_probes
	done
	expect_contains "$(<"$TRACEFS/dynamic_events")" tick
	probe_fails 'Failed to run ./absent' --trace -x calls tick -- ./absent
	expect_no_probes
}
