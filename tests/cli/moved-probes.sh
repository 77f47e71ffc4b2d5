# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A probe leaves its instruction only for one that runs exactly as often.

setup() { $CC -g -static -nostdlib -o tables "$SOURCES/jump-tables.S"; }

program=$FIXTURES/tables

test_it_moves_if_the_table_leads_elsewhere() {
	probe -x "$program" -D tables.c:11
	expect_equal "${out##*:}" "$(file_offset "$program" "$(address_of "$program" elsewhere_first)")"
}

test_it_stays_if_a_jump_may_lead_to_it() {
	local line
	for line in 21 31 41 51; do
		probe_fails 'is a repeated string instruction' -x "$program" -D "tables.c:$line"
	done
}

test_it_leaves_an_entry_only_for_an_instruction_that_nothing_else_leads_to() {
	probe -x "$program" -D avx_tail_call
	expect_equal "${out##*:}" "$(file_offset "$program" "$(address_of "$program" avx_tail_call_second)")"
	probe_fails 'never lets a uprobe fire' -x "$program" -D avx_table
	probe_fails 'never lets a uprobe fire' -x "$program" -D avx_cold
}

test_a_register_that_is_not_set_yet_is_not_read() {
	probe -x "$program" -D 'tables.c:11 %cx +0(%di)'
	probe_fails 'has to stay' -x "$program" -D 'tables.c:11 %ax'
	probe_fails 'has to stay' -x "$program" -D 'tables.c:11 +8(%ax):u8'
}
