# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Whether a unit is optimized: of several -O options, gcc obeys the last.

# answers OPTION...: builds lines.c with them, and prints its code and what perf says of each loop.
answers() {
	local number
	$CC -g "$@" -o program "$SOURCES/lines.c"
	objdump -d program
	grep -nwE 'for|while' "$SOURCES/lines.c" | while IFS=: read -r number _; do
		"$PERF" probe -x ./program -D "lines.c:$number" 2>&1 || true
		"$PERF" probe -x ./program -V "lines.c:$number" 2>&1 || true
	done
}

test_a_last_O0_undoes_an_earlier_O2() {
	answers -O0 >wanted
	answers -O2 -O0 >got
	expect_contains "$(<wanted)" p:probe_program/
	diff wanted got
}

test_a_last_O2_undoes_an_earlier_O0() {
	answers -O2 -gno-statement-frontiers >wanted
	answers -O0 -O2 -gno-statement-frontiers >got
	expect_contains "$(<wanted)" 'may differ from its passes'
	diff wanted got
}
