# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A probe that has moved off its instruction hits once for each pass.
# kernels: amd64-nodebug

setup() { $CC -g -static -nostdlib -o tables "$SOURCES/jump-tables.S"; }

test_a_repeated_instruction_in_a_switch() {
	probe -x "$FIXTURES/tables" 'fill=tables.c:11 count=%cx:u32'
	traced "$FIXTURES/tables"
	expect_equal "$(hit_values fill)" count=16 count=16
}
