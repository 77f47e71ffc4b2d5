# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The files that a process really runs: in another mount namespace, or replaced since.
# kernels: amd64-6.1

# shellcheck source=tests/lib/calls.sh
source "$TOP/tests/lib/calls.sh"

setup() { build_versions; }

# start_waiting COMMAND...: runs it until it waits at ./gate, and sets $pid.
start_waiting() {
	mkfifo gate
	exec 8<>gate
	"$@" "$PWD/gate" >log 8>&- &
	pid=$!
	until [[ /proc/$pid/fd/3 -ef gate ]]; do
		kill -0 "$pid"
		sleep 0.2
	done
}

finish_traced() {
	: >"$TRACEFS/trace"
	switch_probes 1
	echo >&8
	wait "$pid"
	switch_probes 0
	cat "$TRACEFS/trace" >trace
}

test_process_in_another_mount_namespace() {
	mkdir private
	# shellcheck disable=SC2016
	start_waiting unshare -m bash -c '"$0" mount -t tmpfs private private && cp "$1"/{user,libversions.so.1} private &&
		ln -s "$PWD/private/libversions.so.1" private/link && exec private/user "$2"' \
		"$(kernel_root "$KERNEL")/bin/busybox" "$FIXTURES"
	probe -p "$pid" -a use_libc -a 'sum count'
	probe --target-ns "$pid" -x "$PWD/private/link" 'greet times'
	probe -l
	expect_contains "$out" "(on use_libc@$SOURCES/versions-user.c in /proc/$pid/root$PWD/private/user)"
	finish_traced
	expect_hits use_libc "$(logged rounds)"
	expect_calls sum sum
	expect_calls greet greet@LIB_1 greet@LIB_2
}

test_replaced_file() {
	cp "$FIXTURES"/{user,libversions.so.1} .
	start_waiting ./user
	probe -x libversions.so.1 before=sum
	cp --remove-destination "$FIXTURES/libversions.so.1" .
	probe -x libversions.so.1 after=sum
	probe -p "$pid" -x versions running=sum
	expect_contains "$err" 'has since been replaced or removed'
	probe -l
	expect_equal "$(awk '/\[stale: the file has been replaced\]$/ { print $1 }' <<<"$out" | uniq)" probe_libversions:before
	finish_traced
	expect_call_count before sum
	expect_call_count running sum
	expect_hits after 0
}
