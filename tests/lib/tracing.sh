# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# For the live tests of perf record and perf probe --trace.

build_calls() { $CC -g -O2 -pthread -fno-omit-frame-pointer -o "$@" "$SOURCES/calls.c"; }

# Keeps the system's perf out of reach, so that nothing can be handed over.
hide_other_perf() {
	[[ ! -e /usr/bin/perf ]] || chmod a-x /usr/bin/perf
}

# await COMMAND...: until it succeeds.
await() {
	local tries
	for ((tries = 0; tries < 1200; tries++)); do
		"$@" && return
		read -rt 0.1 <> <(:) || true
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
