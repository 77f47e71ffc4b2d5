# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Builds tests/fixtures/pieces*.c as each kind of target. Each takes OUTPUT [COMPILER_OPTION...].

pieces() { $CC -g -O2 -Wl,--build-id -o "$@" "$SOURCES"/pieces{,-other}.c; }

build_program() { pieces "$@" "$SOURCES/pieces-main.c"; }
build_library() { pieces "$@" -shared -fPIC -fno-semantic-interposition -nostdlib; }
build_module() { pieces "$@" -r -nostdlib -fno-asynchronous-unwind-tables; }

build_vmlinux() {
	pieces "$@" -nostdlib -static -Wl,-e,run_pieces,--defsym=_text=rarely,--defsym=_stext=rarely
}

# Puts far_away() in an executable segment of its own, at another distance from its file offset.
# shellcheck disable=SC2034 # for the tests
SECOND_SEGMENT=-Wl,--section-start=far_text=0x1f000000
