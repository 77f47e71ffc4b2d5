# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What works on any kernel, with its debug package or without.
# kernels: amd64-nodebug amd64-5.10 amd64-6.1 amd64-6.12 ppc64el-6.1 arm64-6.1

setup() { $CC -O2 -static -o reader "$SOURCES/reader.c"; }

switch_carrier() {
	busybox ip link set dummy0 up
	for state in 0 1 0; do echo $state >/sys/class/net/dummy0/carrier; done
}

test_entry_and_return() {
	# shellcheck disable=SC2016
	probe -a vfs_read -a 'vfs_read%return r=$retval:s64'
	cp "$FIXTURES/reader" .
	traced ./reader
	expect_hits vfs_read 7 reader
	expect_equal "$(hit_values vfs_read__return reader | uniq -c | xargs)" '7 r=4321'
	probe -l
	expect_matches "$out" 'probe:vfs_read +\(on vfs_read[@)].*\(on vfs_read%return'
	probe -d 'vfs_read*'
	expect_no_probes
}

test_module_function_is_found_without_its_module() {
	modprobe dummy numdummies=1
	probe -a dummy_change_carrier -a dummy_change_carrier%return
	traced switch_carrier
	expect_hits dummy_change_carrier 3
	expect_hits dummy_change_carrier__return 3
	probe -l dummy_change_carrier
	expect_matches "$out" '\(on dummy_change_carrier(@drivers/net/dummy.c)? in dummy\)'
	probe_fails 'init code' -m dummy dummy_init_module
}

test_init_function_before_the_module_loads() {
	probe -m dummy dummy_init_module
	traced modprobe dummy
	expect_hits dummy_init_module 1
}

test_subsection_of_a_loaded_module() {
	modprobe nf_conntrack
	probe -m nf-conntrack nf_l4proto_log_invalid
	expect_matches "$(armed_at)" '^nf_l4proto_log_invalid\+0x[048c] \[nf_conntrack\]$'
}

test_refused_add_leaves_nothing() {
	echo 'p:theirs/event vfs_write' >>"$TRACEFS/kprobe_events"
	probe_fails 'another event of that name' -m dummy -a dummy_xmit -a dummy_setup -a sched:sched_switch=dummy_dev_init
	expect_equal "$(<"$TRACEFS/kprobe_events")" 'p:theirs/event vfs_write'
}

test_busy_event_is_not_reported_removed() {
	printf 'p:probe/%s vfs_write\n' busy idle >>"$TRACEFS/kprobe_events"
	echo 1 >"$TRACEFS/events/probe/busy/enable"
	probe_fails 'probe:busy is in use' -d '*'
	expect_contains "$err" 'Removed event: probe:idle'
	expect_lacks "$err" 'Removed event: probe:busy'
}
