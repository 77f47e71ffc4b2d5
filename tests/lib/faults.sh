# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Runs perf with tests/fixtures/tracefs-faults.c, which lists the settings.

build_faults() { $CC -O1 -shared -fPIC -o faults.so "$SOURCES/tracefs-faults.c"; }

# with_faults [SETTING=VALUE...] ASSERTION ARGUMENT...
with_faults() {
	local settings=(LD_PRELOAD="$FIXTURES/faults.so" ASAN_OPTIONS="$ASAN_OPTIONS:verify_asan_link_order=0")
	while [[ $1 == *=* ]]; do
		settings+=("$1")
		shift
	done
	local real_perf=$PERF PERF=faulty_perf
	"$@"
}

# A shell's background job ignores SIGINT, and so would its children.
faulty_perf() { env --default-signal "${settings[@]}" "$real_perf" "$@"; }

# signalled SIGNAL WRITE ARGUMENT...: perf probe gets SIGNAL after that write, and dies of it.
signalled() {
	local number
	number=$(kill -l "$1")
	with_faults FAULT_AT="$2" FAULT_SIGNAL="$number" run_perf $((128 + number)) probe "${@:3}"
}
