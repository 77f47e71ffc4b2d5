# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# perf script, on the made-up recordings that tests/fixtures/recording.c describes.
# needs: time

setup() {
	$CC -O1 -o recording "$SOURCES/recording.c"
	./recording 2000 >perf.data
}

# With no other perf on PATH, nothing can be handed over.
script() {
	local status=$1
	ln -sf "$PERF" perf
	PATH=$PWD run_perf "$status" script "${@:2}"
}

test_lines_are_in_order_and_printable() {
	cp "$FIXTURES/perf.data" .
	script 0
	expect_equal "$(head -n 3 <<<"$out")" \
		'            demo    77 [000]     1.000000: demo:hit: (1000) n=0 text="plain"' \
		'            demo    77 [001]     1.000001: demo:hit: (1000) n=1 text="\x1b[2J\x0a\xc2\x9bé"' \
		'            demo    77 [002]     1.000002: demo:hit: (1000) n=2 text=(fault)'
	expect_equal "$(grep -o 'n=[0-9]*' <<<"$out")" "$(seq -f 'n=%g' 0 1999)"
	expect_equal "$err" ''
}

test_fields() {
	cp "$FIXTURES/perf.data" .
	script 0 -F trace:time,pid,tid,ip,sym --ns
	expect_equal "${out##*$'\n'}" '   77/77        1.001999000:              1000 [unknown]'
	script 0 -F -cpu,-trace,+period
	expect_equal "${out%%$'\n'*}" '            demo    77     1.000000:          1 demo:hit: '
	script 129 -F comm,nope
	expect_contains "$err" "Invalid field requested: 'nope'"
	script 129 -F comm,+pid
}

test_deferred_user_frames_join_their_samples() {
	local n expected=()
	DEFER=1 "$FIXTURES/recording" 1000 >perf.data
	script 0 -F ip
	for n in {0..997}; do
		printf -v 'expected[n]' 'ffff1000 %x 3000' $((0x2000 + n / 2))
	done
	expect_equal "$(awk -v RS= '{ $1 = $1; print }' <<<"$out")" "${expected[@]}" ffff1000 ffff1000
	expect_contains "$err" '2 call chains lack their user frames'
}

# The values are those that the program printed, and the times and frames those of perf 6.1's script.
test_recording_of_the_first_release() {
	printf %b "$(grep -v '^#' "$SOURCES/first-release-recording.txt" | tr -d '\n')" >perf.data
	script 0 -F comm,tid,time,event,trace,ip --ns
	expect_equal "$(awk -v RS= '{ $1 = $1; print }' <<<"$out")" \
		'greet 130 11.776456328: probe_greet:greet: (562beaa8e148) name="tea" visits=10 seat=1 1148 11e3 2724a' \
		'greet 130 11.782349069: probe_greet:greet: (562beaa8e148) name="coffee" visits=20 seat=2 1148 11e3 2724a' \
		'greet 130 11.782494309: probe_greet:greet: (562beaa8e148) name="cocoa" visits=30 seat=3 1148 11e3 2724a' \
		'greet 130 11.788802846: probe:leave: (ffffffffb6ca7c80) ffffffffb6ca7c81 ffffffffb764c46d ffffffffb7800126 d3b49'
	expect_equal "$(grep -v symbols <<<"$err")" ''
}

test_cut_off_file_gives_its_whole_events() {
	# 184 bytes of header, a name of 24, and hits of 80.
	head -c $((184 + 24 + 80 * 10 + 79)) "$FIXTURES/perf.data" >perf.data
	script 0 -F time
	expect_equal "$out" "$(seq -f '    1.%06g: ' 0 4 36)"
	expect_contains "$err" 'perf.data is cut off'
}

test_files_of_the_wrong_kind() {
	script 1
	expect_contains "$err" "try 'perf record' first"
	: >empty
	script 1 -i empty
	expect_contains "$err" 'empty is empty'
	script 1 -i "$SOURCES/recording.c"
	expect_contains "$err" 'is not a perf.data file'
	head -c 110 "$FIXTURES/perf.data" >short
	script 1 -i short
	expect_contains "$err" 'list of events cannot be read'
	CYCLES=1 "$FIXTURES/recording" 1 >cycles
	script 1 -i cycles
	expect_contains "$err" 'holds events other than probes and tracepoints'
}

test_memory_stays_flat() {
	local count
	for count in 20000 800000; do
		"$FIXTURES/recording" $count >perf.data
		ASAN_OPTIONS+=:quarantine_size_mb=0 /usr/bin/time -f %M -o "peak$count" "$PERF" script | wc -l >lines
		expect_equal "$(<lines)" $count
	done
	# The kernel counts resident pages only roughly, and may hand out 2 MB at once.
	(($(<peak800000) < $(<peak20000) + 4096)) || fail "$(<peak20000) KB, then $(<peak800000) KB"
}

test_output_that_is_lost_is_an_error() {
	local status=0
	"$PERF" script -i "$FIXTURES/perf.data" >/dev/full 2>log || status=$?
	expect_equal $status 1
	expect_contains "$(<log)" 'Failed to write to standard output'
}
