# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A weak function that another has replaced keeps its code and debug info, but never runs.

setup() {
	$CC -g -O2 -c -o weak.o "$SOURCES/weak.c"
	$CC -g -O2 -c -DSTRONG -o strong.o "$SOURCES/weak.c"
	$CC -o program weak.o strong.o
	$CC -o alone weak.o
	$CC -o vmlinux -nostdlib -static -Wl,-e,main,--defsym=_text=main,--defsym=_stext=main weak.o strong.o
}

line=weak.c:$(line_of "$SOURCES/weak.c" 'replaced */')

test_program() {
	probe -x "$FIXTURES/program" -D hook
	expect_equal "$out" "p:probe_program/hook $FIXTURES/program:$(entry_offset "$FIXTURES/program" hook)"
	expect_contains "$err" 'Skipped 1 of 2 places'
	probe_fails 'weak function that another has replaced' -x "$FIXTURES/program" -D "$line"
	probe -x "$FIXTURES/alone" -D "$line"
}

test_program_that_merely_lost_the_symbol() {
	objcopy -N hook "$FIXTURES/alone" alone
	probe -x alone -D hook
	expect_equal "${out##*:}" "$(entry_offset "$FIXTURES/alone" hook)"
}

test_kernel() {
	probe -k "$FIXTURES/vmlinux" -D hook
	expect_equal "$out" 'p:probe/hook hook+0'
	probe_fails 'weak function that another has replaced' -k "$FIXTURES/vmlinux" -D "$line"
}
