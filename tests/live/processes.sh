# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The files that a process really runs: in another mount namespace, or replaced since.
# kernels: amd64-6.1
# needs: systemtap-sdt-dev

# shellcheck source=tests/lib/calls.sh
source "$TOP/tests/lib/calls.sh"

setup() {
	build_versions
	$CC -O2 -shared -fPIC -Dmain=shop -o libshop.so "$SOURCES/markers.c"
	echo '#include <stdio.h>
		#include <sys/sdt.h>
		int shop(int, char **);
		int main(int argc, char **argv) { fgetc(fopen(argv[1], "r")); DTRACE_PROBE1(door, open, argc); return shop(1, argv); }' |
		$CC -O2 -x c -o customer - -L. -lshop "-Wl,-rpath,$PWD"
}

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

# It prints "gated" only while the semaphore is set, which the kernel must do in the running process.
test_markers_of_a_process_and_its_library() {
	start_waiting "$FIXTURES/customer"
	probe -p "$pid" -a %sdt_door:open -a %sdt_shop:gated -a %sizes
	probe_fails "Did you mean 'sdt_shop:twice'?" -p "$pid" %sdt_shop:twise
	probe -p "$pid" -F '%sdt_[ds]*:[og]*'
	expect_equal "$out" %sdt_door:open %sdt_shop:gated
	echo 1 | tee "$TRACEFS"/events/sdt_{door,shop}/enable
	probe -p "$pid" use=shop
	finish_traced
	expect_equal "$(hit_values open)" arg1=2
	expect_equal "$(hit_values gated)" "$(logged gated)"
	expect_equal "$(hit_values sizes)" "$(logged sizes)"
}
