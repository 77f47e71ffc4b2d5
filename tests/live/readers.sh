# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016 # the pipelines are evaluated later
# A trace of the whole machine does not feed on those who pass its output on.
# kernels: amd64-nodebug
source "$TOP/tests/lib/errands.sh"

# expect_left_out 'PIPELINE' NAME...: only the writes of others show. $tracer is the command.
expect_left_out() {
	local name pipeline
	# shellcheck disable=SC2034 # for the pipeline
	local tracer=(bash -c 'echo $$ >pid; exec "$@" 2>messages' - "$PERF" probe --trace 'ksys_write count' "${engine[@]}")
	eval "$1" >hits &
	pipeline=$!
	await has_text messages Tracing
	head -c 2345 /dev/zero >/dev/null
	await has_text hits count=2345
	# Its second line comes after any that the first has caused.
	head -c 1234 /dev/zero >/dev/null
	await has_text hits count=1234
	kill "$(<pid)"
	wait $pipeline
	for name in "${@:2}"; do
		expect_matches "$(grep '^Left out' messages)" " $name [0-9]+[,.]"
		expect_equal "$(grep -c "^$name " hits)" 0
	done
}

engine=()

test_a_pipeline() { expect_left_out '"${tracer[@]}" | cat | tee >(dd of=/dev/null bs=1k status=none) | cat' cat tee dd; }
test_a_socket() { modprobe unix_diag; expect_left_out './errands relay socket "${tracer[@]}"' errands; }

test_a_terminal() {
	mountpoint -q /dev/pts || { mkdir -p /dev/pts && mount -t devpts devpts /dev/pts; }
	expect_left_out './errands relay terminal "${tracer[@]}" | cat' errands cat
}

test_the_events_engine() {
	engine=(--engine events)
	expect_left_out '"${tracer[@]}" | cat' cat
}

test_a_table_counts_everyone() {
	"$PERF" probe --trace ksys_write --by comm --duration 0.1 2>messages | cat >table
	expect_lacks "$(<messages)" 'Left out'
	expect_contains "$(<messages)" 'Tracing 1 probe'
}
