# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# For tests inside a guest. They read hits from the kernel's own text trace, not through perf.

TRACEFS=/sys/kernel/tracing

busybox() { "$(kernel_root "$KERNEL")/bin/busybox" "$@"; }

before_each() { :; }

after_each() {
	echo 0 >$TRACEFS/events/enable
	: >$TRACEFS/dynamic_events
	[[ ! -e /sys/module/dummy ]] || rmmod dummy
}

switch_probes() {
	local group
	for group in "$TRACEFS"/events/probe*; do echo "$1" >"$group/enable"; done
}

# traced COMMAND...: runs it with all probe* groups on. Its output goes to ./log, the hits to ./trace.
traced() {
	: >$TRACEFS/trace
	switch_probes 1
	"$@" >log
	switch_probes 0
	cat $TRACEFS/trace >trace
}

# hit_values EVENT [TASK]: the arguments of each hit, one hit a line.
hit_values() {
	sed -n "s/^ *${2:-.*}-[0-9]* .*: $1: ([^)]*) \{0,1\}//p" trace
}

# expect_hits EVENT COUNT [TASK]
expect_hits() {
	local count
	count=$(hit_values "$1" "${3:-}" | wc -l)
	((count == $2)) || fail "$1 was hit $count times, not $2" "$(cat $TRACEFS/dynamic_events)" "$(head -n 40 trace)"
}

# logged NAME: what the traced program printed after NAME.
logged() { sed -n "s/^$1 //p" log | grep . || fail "the program logged no $1"; }

expect_no_probes() { expect_equal "$(cat $TRACEFS/dynamic_events)" ''; }

# armed_at: where the kernel has put its kprobes, by its own symbols, as "symbol+0x0 [module]".
# ppc64le keeps a kprobe of its own on the return trampoline.
armed_at() {
	awk '!/kretprobe_trampoline/ { print $3 ($4 ~ /^[a-z]/ ? " [" $4 "]" : "") }' /sys/kernel/debug/kprobes/list | sort
}
