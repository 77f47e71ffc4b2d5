# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# For the live tests of perf record and perf probe --trace.

build_calls() { $CC -g -O2 -pthread -fno-omit-frame-pointer -o "$@" "$SOURCES/calls.c"; }

# Copies the fixtures here, and keeps the system's perf out of reach so that nothing is handed over.
before_each() { prepare_tracing; }

prepare_tracing() {
	cp "$FIXTURES"/* .
	[[ ! -e /usr/bin/perf ]] || chmod a-x /usr/bin/perf
	trap end_tracing EXIT
}

# What a failed test leaves running would keep its probes busy.
end_tracing() {
	local job
	for job in $(jobs -p); do kill "$job" 2>/dev/null || true; done
	wait
	[[ ! -e /usr/bin/perf ]] || chmod a+x /usr/bin/perf
}

# await COMMAND...: until it succeeds.
await() {
	local deadline=$((SECONDS + 180))
	[[ -e .silence ]] || mkfifo .silence # reading it waits without starting a process
	while ((SECONDS < deadline)); do
		"$@" && return
		read -rt 0.1 <>.silence || true
	done
	fail "waited in vain for: $*"
}

has_text() { [[ -e $1 && $(<"$1") == *"$2"* ]]; }

# ticks COUNT: the values that "calls ticks COUNT" passes.
ticks() { seq -f 'n=%g' 0 $(($1 - 1)); }

# start_server COUNT: "calls serve" in the background, as $server. release_server lets it go on.
start_server() {
	mkfifo word
	./calls serve "$1" <word >ready &
	# shellcheck disable=SC2034 # for the tests
	server=$!
	exec {word}>word
	await has_text ready ready
}

release_server() { echo >&"$word"; }
