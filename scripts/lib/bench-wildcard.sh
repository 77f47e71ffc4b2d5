# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# --trace beside bpftrace on 500 functions of tests/fixtures/errands.c, in a guest with one CPU whose
# clock counts instructions. The time is that of the whole command, which must count each call.

# count_steps PATTERN TOOL...: prints the least milliseconds of the rounds.
count_steps() {
	local round start
	for ((round = 0; round < rounds; round++)); do
		start=${EPOCHREALTIME/./}
		"${@:2}" >counted 2>log
		echo $(((${EPOCHREALTIME/./} - start) / 1000))
		grep -Eq "$1" counted || { cat log >&2 && echo "$2 did not count 500 calls" >&2 && exit 1; }
	done >all
	sort -n all | head -n 1
}

# Runs in the guest.
compare_wildcards() {
	local rounds=$3 ours theirs
	cd /run && cp "$2/errands" "$1" . || return
	ours=$(count_steps '^ *500 +errands$' ./perf probe --trace -x ./errands --no-inlines 'step_*' --by comm -- ./errands steps) || return
	theirs=$(count_steps '^@\[errands\]: 500$' bpftrace -e 'uprobe:./errands:step_* { @[comm] = count(); }' -c './errands steps') || return
	echo "500 uprobes on $(uname -r): ours $ours ms, $(bpftrace --version) $theirs ms: $((theirs / ours)) times as fast"
}

# bench_wildcard KERNEL JOB ROUNDS
bench_wildcard() {
	need_packages bpftrace
	gcc -g -O2 -o "$2/errands" "$TOP/tests/fixtures/errands.c"
	GUEST_STEADY_CLOCK=1 run_guest "$1" "$2" \
		"$(declare -f count_steps compare_wildcards); compare_wildcards $(printf %q "${BENCH_PERF:-$TOP/perf}") $2 $3"
}
