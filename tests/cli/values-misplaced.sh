# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# One case of tests/fixtures/misplaced.S for each check of false debug info. Most have no source.

UNCHECKED='neither the code nor the source confirms'
SET_LATER='moved the code that sets it past'

build_case() { gcc "-D$1" -shared -nostdlib -Wl,-Bsymbolic -o case.so "$SOURCES/misplaced.S"; }

# expect_caught CASE POINT REASON OPERAND_OF_GOOD
expect_caught() {
	build_case "$1"
	probe_fails "$3" -x case.so -D "$2 bad"
	probe -x case.so -D "$2 good"
	expect_contains "$out" " good=$4:"
}

test_register_that_is_set_late() { expect_caught SET_LATE f.c:3 "$SET_LATER" %si; }
test_register_that_is_set_late_for_a_slot() { expect_caught SET_LATE_FOR_SLOT f.c:3 "$SET_LATER" %si; }
test_register_that_is_set_late_and_then_lost() { expect_caught SET_LATE_AND_LOST f.c:3 "$UNCHECKED" %si; }
test_memory_that_is_stored_late() { expect_caught STORED_LATE f.c:3 "$SET_LATER" '+8(%di)'; }
test_slot_that_is_stored_late_by_another_base() { expect_caught STORED_BY_SP f.c:3 "$SET_LATER" '+8(%di)'; }
test_call_that_is_made_late() { expect_caught CALLED_LATE f.c:3 'ahead of earlier calls' %si; }
test_assignment_that_is_noted_late() { expect_caught NOTED_LATE f.c:3 'its previous value' '+16(%sp)'; }
test_assignment_that_is_noted_when_extended() { expect_caught NOTED_WHEN_EXTENDED f.c:3 'its previous value' %bp; }
test_long_in_the_slot_of_an_int() { expect_caught NARROW_SPILL f.c:3 "$UNCHECKED" '+16(%sp)'; }
test_register_that_a_copy_has_reused() { expect_caught REUSED inner 'has been reused' %si; }
test_slot_that_a_copy_has_yet_to_fill() { expect_caught UNFILLED inner "$SET_LATER" '+16(%sp)'; }
test_pointee_that_a_copy_has_yet_to_fill() { expect_caught UNFILLED_POINTEE inner "$UNCHECKED" %si; }
test_struct_that_one_path_brings() { expect_caught ONE_PATH f.c:3 'optimized out at this address' %si; }
test_long_that_is_not_extended() { expect_caught NOT_EXTENDED f.c:3 "$UNCHECKED" %bp; }
test_long_in_a_register_that_was_whole() { expect_caught NOT_EXTENDED_HERE f.c:3 "$UNCHECKED" %bp; }
test_long_that_is_not_masked() { expect_caught MASKED_AT_USE f.c:3 "$UNCHECKED" %bp; }
test_assignment_that_is_named_ahead() { expect_caught NAMED_AHEAD=CLANG f.c:3 "$UNCHECKED" %si; }
test_assignment_that_old_gcc_names_ahead() { expect_caught NAMED_AHEAD=GCC_7 f.c:3 "$UNCHECKED" %si; }
test_assignment_that_a_clone_names_ahead() { expect_caught NAMED_AHEAD=GCC_LTO_CLONE f.c:3 "$UNCHECKED" %si; }
test_line_that_has_sunk_below_a_call() { expect_caught SUNK_BELOW_CALL f.c:3 "$UNCHECKED" %bx; }
test_line_that_has_sunk_below_an_assignment() { expect_caught SUNK_BELOW_ASSIGNMENT f.c:3 "$UNCHECKED" %bp; }
test_constant_that_is_outdated() { expect_caught OLD_CONSTANT f.c:3 "$UNCHECKED" '\1'; }
test_register_that_is_set_after_the_call() { expect_caught SET_AFTER_CALL f.c:3 "$UNCHECKED" %bp; }
test_assignment_that_is_noted_after_the_call() { expect_caught NOTED_AFTER_CALL f.c:3 "$UNCHECKED" %bp; }
test_assignment_that_has_sunk() { expect_caught SUNK f.c:3 "$UNCHECKED" %bp; }
test_struct_that_is_taken_apart() { expect_caught TAKEN_APART f.c:3 "$UNCHECKED" '+40(%sp)'; }
test_struct_whose_address_no_call_takes() { expect_caught LEFTOVER_ADDRESS f.c:3 "$UNCHECKED" '+40(%sp)'; }
test_member_that_a_loop_keeps_in_a_register() { expect_caught CARRIED_ELSEWHERE f.c:3 "$UNCHECKED" '+16(%sp)'; }
test_parameter_with_a_second_home() { expect_caught SECOND_HOME f.c:3 "$UNCHECKED" %bp; }
test_number_that_a_loop_has_stepped() { expect_caught AFTER_STEP f.c:3 "$UNCHECKED" %bp; }
test_assignment_that_opens_a_loop() { expect_caught FIRST_TURN f.c:3 "$UNCHECKED" %bx; }
test_register_that_no_call_takes() { expect_caught NO_ARGUMENT f.c:3 "$UNCHECKED" %bp; }
test_constant_argument_that_is_assigned_to() { expect_caught LOST_CONSTANT f.c:3 "$UNCHECKED" '\1'; }
test_constant_argument_without_a_list_of_locations() { expect_caught PASSED_CONSTANT f.c:3 "$UNCHECKED" %bp; }
test_constant_that_outlives_an_assignment() { expect_caught ONLY_CONSTANT f.c:3 "$UNCHECKED" %bp; }
test_constant_that_is_assigned_later() { expect_caught LAST_CONSTANT=GCC f.c:3 "$UNCHECKED" %bp; }
test_constant_that_clang_names_for_a_whole_function() { expect_caught LAST_CONSTANT=CLANG f.c:3 "$UNCHECKED" %bp; }
test_bits_of_a_global_that_stand_for_a_local() { expect_caught OLD_GLOBAL f.c:3 "$UNCHECKED" %si; }
test_slot_whose_last_store_is_dropped() { expect_caught DROPPED_STORE f.c:3 "$UNCHECKED" %bp; }
test_counter_that_the_loop_does_without() { expect_caught LOST_COUNTER f.c:3 "$UNCHECKED" %bp; }
test_register_that_is_named_for_a_whole_function() { expect_caught UNTRACKED f.c:3 "$UNCHECKED" %bp; }
test_register_that_a_copy_has_yet_to_set() { expect_caught NOT_SET_YET f.c:3 "$UNCHECKED" %bp; }
test_register_that_is_still_the_callers() { expect_caught STILL_THE_CALLERS f.c:3 "$UNCHECKED" %bp; }
test_assignment_that_comes_before_its_marker() { expect_caught SET_AHEAD f.c:3 "$UNCHECKED" %bp; }
test_store_that_comes_before_its_marker() { expect_caught SET_AHEAD_IN_SLOT f.c:3 "$UNCHECKED" %bp; }
test_slot_that_is_named_before_its_store() { expect_caught NAMED_BEFORE_STORE f.c:3 "$UNCHECKED" %bp; }
test_slot_that_is_named_long_before_its_store() { expect_caught NAMED_LONG_BEFORE_STORE f.c:3 "$UNCHECKED" %bp; }
test_slot_that_only_a_callee_stores_to() { expect_caught NEVER_STORED f.c:3 "$UNCHECKED" %bp; }
test_constant_of_the_first_turn() { expect_caught LOST_IN_LOOP f.c:3 "$UNCHECKED" '\0'; }
test_copy_of_memory_whose_store_is_dropped() { expect_caught ORIGINAL_NOT_STORED f.c:3 "$UNCHECKED" '+8(%di)'; }
test_copy_of_memory_that_may_not_be_chosen() { expect_caught ORIGINAL_NOT_CHOSEN f.c:3 "$UNCHECKED" '+8(%di)'; }
test_slot_that_a_copy_fills_after_a_call() { expect_caught FILLED_AFTER_CALL inner "$UNCHECKED" '+16(%sp)'; }
test_assignment_that_is_hoisted() { expect_caught HOISTED f.c:3 "$UNCHECKED" %bx; }
test_assignment_that_is_noted_before_an_earlier_call() { expect_caught NOTED_FAR_AHEAD f.c:3 "$UNCHECKED" %bx; }
test_number_that_was_derived_from_another() { expect_caught DERIVED_TWIN f.c:3 "$UNCHECKED" %bp; }
test_assignment_that_is_lost_after_the_call() { expect_caught LOST_AFTER_CALL f.c:3 "$UNCHECKED" %bp; }
test_formula_that_is_outdated() { expect_caught LOST_FORMULA f.c:3 "$UNCHECKED" %bp; }
test_assignment_that_is_named_before_a_join() { expect_caught AHEAD_OF_JOIN f.c:3 "$UNCHECKED" %si; }
test_byte_that_is_shifted_as_a_long() { expect_caught NARROW_SHIFT f.c:3 'from a number of what size' %si; }
test_byte_of_a_slot_that_is_shifted_as_a_long() { expect_caught NARROW_SHIFT_OF_SLOT f.c:3 'from a number of what size' %si; }
test_parameter_that_is_masked_ahead() { expect_caught MASKED_AHEAD f.c:3 "$UNCHECKED" %bp; }
test_parameter_that_is_shifted_at_the_entry() { expect_caught SHIFTED_AHEAD f "$UNCHECKED" %di; }
test_constant_that_is_named_at_the_entry() { expect_caught CONSTANT_AT_ENTRY f "$UNCHECKED" %di; }
test_register_that_has_what_a_slot_had() { expect_caught FORMER_SPILL f.c:3 "$UNCHECKED" %bp; }
test_register_that_is_set_ahead_of_an_earlier_call() { expect_caught AHEAD_OF_CALL f.c:3 "$UNCHECKED" %bp; }
test_parameter_that_a_copy_changes_before_its_entry() { expect_caught UNTRACKED_AT_ENTRY inner "$UNCHECKED" %bp; }
test_value_of_the_next_turn() { expect_caught NEXT_TURN f.c:3 "$UNCHECKED" %bp; }
test_slot_that_is_read_through_a_register() { expect_caught READ_LATER_BY_POINTER f.c:3 "$UNCHECKED" '+16(%sp)'; }
test_step_that_is_above_the_test() { expect_caught STEPPED_AHEAD f.c:3 "$UNCHECKED" %bp; }
test_sum_that_is_named_only_at_the_next_assignment() { expect_caught LOST_SUM f.c:3 "$UNCHECKED" %bp; }
test_sum_that_reaches_the_register_only_at_the_next_assignment() { expect_caught LOST_SUM_IN_PLACE f.c:3 "$UNCHECKED" %bp; }
test_slot_of_which_only_an_old_copy_is_read() { expect_caught DROPPED_BESIDE_COPY f.c:3 "$UNCHECKED" '+16(%sp)'; }
test_slot_of_which_only_the_upper_half_is_read() { expect_caught DROPPED_LOW_HALF f.c:3 "$UNCHECKED" '+16(%sp)'; }
test_slot_that_nothing_has_set_since_its_declaration() { expect_caught DECLARED_IN_LOOP f.c:3 "$UNCHECKED" '+16(%sp)'; }
test_parameter_that_is_yet_to_be_stored() { expect_caught NOT_STORED_YET f+14 'the place that it is copied to' '+8(%sp)'; }
test_member_whose_assignment_has_sunk() { expect_caught SUNK_MEMBER f.c:3 "$UNCHECKED" '+40(%sp)'; }
test_register_that_has_part_of_a_slot() { expect_caught PARTLY_LOADED f.c:3 "$UNCHECKED" %bp; }
test_slot_that_another_variable_has_taken() { expect_caught SPILLED_IN_VAIN f.c:3 "$UNCHECKED" '+16(%sp)'; }
test_assignment_that_is_named_before_a_loop() { expect_caught HOISTED_OUT_OF_LOOP f.c:3 "$UNCHECKED" %bx; }
test_line_that_has_sunk_below_a_loop() { expect_caught SUNK_BELOW_LOOP f.c:3 "$UNCHECKED" %bp; }
test_slot_that_the_caller_has_taken_over() { expect_caught TAKEN_OVER f.c:3 "$UNCHECKED" '+16(%sp)'; }
test_number_in_the_slot_of_another() { expect_caught TWIN_IN_SLOT f.c:3 "$UNCHECKED" '+16(%sp)'; }
test_number_in_the_register_of_another() { expect_caught TWIN_IN_REGISTER f.c:3 "$UNCHECKED" %bx; }
test_memory_behind_the_call_of_a_later_line() { expect_caught READ_AFTER_LATER_CALL f.c:3 "$UNCHECKED" %bp; }
test_slot_that_is_named_again() { expect_caught NAMED_AGAIN f.c:3 "$UNCHECKED" '+16(%sp)'; }
test_local_that_clang_masks_ahead() { expect_caught MASKED_LOCAL=CLANG f.c:3 "$UNCHECKED" %si; }
test_local_that_gcc_masks_ahead() { expect_caught MASKED_LOCAL=GCC f.c:3 "$UNCHECKED" %si; }
test_signed_byte_that_is_masked_and_shifted() { expect_caught SHIFT_OF_MASKED f.c:3 'from a number of what size' %si; }
test_copy_of_memory_that_is_yet_to_be_chosen() { expect_caught CHOSEN_LATE f.c:3 "$UNCHECKED" '+8(%di)'; }
test_memory_behind_the_call_of_its_own_line() { expect_caught MARKED_BEHIND_CALL f.c:3 "$UNCHECKED" %bp; }
test_memory_behind_the_store_of_its_own_line() { expect_caught MARKED_BEHIND_STORE f.c:3 "$UNCHECKED" '+8(%di)'; }
test_slot_behind_a_spilled_pointer() { expect_caught STORED_BY_FRAME f.c:3 "$UNCHECKED" %bp; }
test_memory_that_is_stored_past_a_branch() { expect_caught STORED_PAST_BRANCH f.c:3 "$UNCHECKED" '+8(%di)'; }
test_slot_that_is_stored_past_a_call() { expect_caught STORED_PAST_CALL f.c:3 "$UNCHECKED" %bp; }
test_store_that_is_dropped_for_that_of_a_callee() { expect_caught FILLED_BY_CALLEE f.c:3 "$UNCHECKED" '+16(%sp)'; }
test_store_that_is_dropped_for_one_behind_a_branch_in_a_loop() { expect_caught STORED_BEHIND_JOIN f.c:3 "$UNCHECKED" '+8(%bx)'; }
test_store_that_gcc_drops_for_a_later_one() { expect_caught OVERWRITTEN=GCC f.c:3 "$UNCHECKED" '+8(%di)'; }
test_store_that_clang_drops_for_a_later_one() { expect_caught OVERWRITTEN=CLANG f.c:3 "$UNCHECKED" '+8(%di)'; }
test_store_that_is_dropped_for_one_by_another_pointer() { expect_caught OVERWRITTEN_BY_COPY f.c:3 "$UNCHECKED" '+8(%di)'; }
test_store_that_is_merged_into_an_earlier_one() { expect_caught MERGED_STORES f.c:3 "$UNCHECKED" '+16(%di)'; }
test_memory_that_a_loop_keeps_in_a_register() { expect_caught STORED_BEHIND_LOOP f.c:3 "$UNCHECKED" '+8(%di)'; }
test_constant_that_is_named_in_each_turn() { expect_caught FIRST_TURN_ONLY f.c:3 "$UNCHECKED" %bp; }
test_constant_that_outlives_a_loop() { expect_caught LOST_BEHIND_LOOP f.c:3 "$UNCHECKED" %bp; }

test_source_does_not_confirm_what_a_distant_line_may_have_hoisted() {
	printf '%s\n' 'void f(void) { long bad = 0; long good = 0;' 'other(), good = 1;' 'use(bad + good);' '' '' 'bad = 1;' '' '' '}' >f.c
	build_case CONSTANT_AHEAD
	probe_fails "$UNCHECKED" -x case.so -s . -D 'f.c:3 bad'
	probe_fails "$UNCHECKED" -x case.so -s /dev/null -D 'f.c:3 good'
	probe -x case.so -s . -D 'f.c:3 good'
}

test_source_does_not_confirm_one_of_several_assignments() {
	printf '%s\n' 'void f(void) { long bad, good; bad = 0;' 'other(), good = 1, bad = 2;' 'other();' '' '' '' '' '' '}' >f.c
	build_case CONSTANT_AHEAD
	probe_fails "$UNCHECKED" -x case.so -s . -D 'f.c:3 bad'
	probe -x case.so -s . -D 'f.c:3 good'
}
test_source_does_not_confirm_what_a_loop_steps() {
	printf '%s\n' 'void f(void) { long bad = 0; long good = 0;' 'for (;; bad++) {' 'good = other();' 'use(bad + good);' '}' '' '' '' '}' >f.c
	build_case STEP_NOTED_AHEAD
	probe_fails "$UNCHECKED" -x case.so -s . -D 'f.c:4 bad'
	probe -x case.so -s . -D 'f.c:4 good'
}

test_values_settle_in_a_loop_that_narrows_one() {
	build_case NARROWED_IN_LOOP
	expect_contains "$(timeout 20 "$PERF" probe -x case.so -D 'f.c:3 good')" ' good=%bp:'
}

test_markers_show_that_no_store_was_dropped() {
	build_case OVERWRITTEN_AFTER_TEST
	probe -x case.so -D 'f.c:3 good'
	expect_contains "$out" ' good=+0(%bx):'
}

test_views_count_from_behind_the_padding() {
	build_case VIEW_BEHIND_PADDING
	probe -x case.so -D 'f.c:3 bad'
	expect_contains "$out" ' bad=%bx:'
	probe -x case.so -D 'f.c:4 bad'
	expect_contains "$out" ' bad=\0:'
}

test_struct_that_is_shifted_out_of_its_register() {
	local name
	for name in SHIFTED_OUT SHIFTED_COPY; do
		build_case $name
		probe_fails 'optimized out at this address' -x case.so -D 'f.c:3 bad.x'
		probe -x case.so -D 'f.c:3 good.x'
		expect_contains "$out" ' x=%si:s32'
	done
}

test_member_behind_a_register_that_is_reused() {
	build_case OLD_ADDRESS
	probe_fails 'optimized out at this address' -x case.so -D 'f.c:3 bad.n'
	probe -x case.so -D 'f.c:3 good.n'
	expect_contains "$out" ' n=+0(%bp):s64'
}

test_variable_whose_address_is_taken_is_read_from_its_slot() {
	local case
	for case in LEFT_HOME NEVER_LEFT HOOKED NAMED_BEFORE_HOME; do
		build_case $case
		probe -x case.so -D 'f.c:3 moved'
		expect_contains "$out" ' moved=+8(%sp):s64'
	done
}

test_inlined_parameter_is_read_from_the_slot_that_no_location_names() {
	build_case HOME_OF_COPY
	probe -x case.so -D 'f.c:3 moved good'
	expect_contains "$out" ' moved=+8(%sp):s64 good=%si:s64'
}

test_lost_variable_is_read_from_a_copy_that_the_code_needs() {
	local name
	build_case LIVE_COPY
	probe_fails "$UNCHECKED" -x case.so -D 'f.c:3 kept'
	probe -x case.so --inexact -D 'f.c:3 kept halves.y'
	expect_contains "$out" ' kept_unchecked=%bx:x8 y_unchecked=+12(%sp):s32'
	for name in assigned dead twin halves.x; do
		probe_fails 'optimized out at this address' -x case.so -D "f.c:3 $name"
	done
}

test_copy_is_confirmed_by_a_later_call_that_takes_it_as_it_is() {
	local name
	build_case PASSED_COPY
	probe -x case.so -D 'f.c:3 passed'
	expect_contains "$out" ' passed=%bx:'
	for name in stepped sunk passed_before; do
		probe_fails "$UNCHECKED" -x case.so -D "f.c:3 $name"
	done
}

test_copy_is_not_read_after_a_statement_has_ended_the_location() {
	build_case LAST_VIEW=0
	probe -x case.so --inexact -D 'f.c:3 moved'
	expect_contains "$out" ' moved_unchecked=%bx:'
	build_case LAST_VIEW=1
	probe_fails 'optimized out at this address' -x case.so -D 'f.c:3 moved'
}

test_member_is_found_at_the_entry_by_its_first_location() {
	build_case LATE_FIRST_LOCATION
	probe_fails 'optimized out at this address' -x case.so -D 'f bad.x'
	probe_fails 'optimized out at this address' -x case.so -D 'f early.x'
	probe -x case.so -D 'f good.x'
	expect_contains "$out" ' x=%si:s32'
}

test_member_in_a_half_that_no_code_reads() {
	build_case HALF_USED
	probe_fails "$UNCHECKED" -x case.so -D 'f.c:3 bad.y'
	probe -x case.so -D 'f.c:3 bad.x good.y:u'
	expect_contains "$out" ' x=%bx:s32 y=%bp:b32@32/64'
}

test_member_in_a_half_that_no_copy_has() {
	build_case HALF_COPIED
	probe_fails "$UNCHECKED" -x case.so -D 'f.c:3 bad.y'
	probe -x case.so -D 'f.c:3 bad.x good.y'
	expect_contains "$out" ' x=+32(%sp):s32 y=+44(%sp):s32'
}

# expect_member_caught CASE MEMBER OPERAND_OF_GOOD
expect_member_caught() {
	build_case "$1"
	probe_fails "$UNCHECKED" -x case.so -D "f.c:3 bad.$2"
	probe -x case.so -D "f.c:3 good.$2"
	expect_contains "$out" " $2=$3:"
}

test_member_that_a_loop_takes_from_its_only_slot() { expect_member_caught CARRIED_FROM_HOME n '+16(%sp)'; }
test_member_whose_slot_is_reused() { expect_member_caught REUSED_SLOT n '+16(%sp)'; }
test_member_whose_register_is_overwritten() { expect_member_caught MEMBER_OVERWRITTEN n %bp; }
test_member_in_the_register_of_another() { expect_member_caught TWIN_MEMBER x %bp; }
test_member_in_the_register_of_a_variable() { expect_member_caught TWIN_VARIABLE=CLANG n %bp; }
test_member_that_gcc_leaves_in_the_register_of_a_variable() { expect_member_caught TWIN_VARIABLE=GCC n %bp; }
test_member_that_a_loop_may_have_changed() { expect_member_caught LOADED_BEFORE_LOOP n '+40(%sp)'; }
test_member_whose_register_a_call_has_had() { expect_member_caught SPOILT_ON_ONE_PATH n %bp; }
test_member_that_is_masked_ahead() { expect_member_caught MASKED_MEMBER n %si; }
test_member_that_is_read_through_a_pointer() { expect_member_caught READ_BY_POINTER n '+40(%sp)'; }
test_member_whose_register_has_another_use() { expect_member_caught MEMBER_REUSED y %bp; }
test_member_in_a_half_that_is_loaded_in_vain() { expect_member_caught HALF_LOADED y '+44(%sp)'; }
test_member_in_a_half_that_is_shifted_out() { expect_member_caught HALF_SHIFTED_OUT x '+40(%sp)'; }

# expect_marked CASE: only BPF reads such values.
expect_marked() {
	build_case "$1"
	probe --trace -n --engine bpf -x case.so 'f.c:3 bad good'
	expect_contains "$err" 'bad may be wrong'
	expect_lacks "$err" 'good may be wrong'
}

test_formula_that_lacks_its_mask() { expect_marked NOT_MASKED; }
test_formula_that_lacks_its_mask_behind_a_pointer() { expect_marked NOT_MASKED_BY_POINTER; }
test_formula_that_is_anothers() { expect_marked OLD_COPY; }
test_register_that_is_anothers() { expect_caught OLD_COPY_IN_REGISTER f.c:3 "$UNCHECKED" %bx; }

test_number_that_is_the_address_of_its_slot() {
	build_case NOT_LOADED
	probe_fails 'optimized out at this address' --trace -n --engine bpf -x case.so 'f.c:3 bad'
	probe --trace -n --engine bpf -x case.so 'f.c:3 good'
}

test_stray_instruction_of_a_block_does_not_end_it() {
	build_case STRAY_LINE=2
	probe_fails 'several variables have that name' -x case.so -D 'f.c:4 shade'
	build_case STRAY_LINE=3
	probe -x case.so --inexact -D 'f.c:4 shade'
	expect_contains "$out" '=%bx:'
}

test_unchecked_value_is_marked_where_it_is_given() {
	build_case NAMED_AHEAD=CLANG
	probe -x case.so --inexact -D 'f.c:3 bad good'
	expect_contains "$out" ' bad_unchecked=%si:s64 good=%si:s64'
	probe -x case.so --trace -n 'f.c:3 bad good'
	expect_contains "$out" ' bad_unchecked=%si:s64 good=%si:s64'
	expect_contains "$err" 'bad may be wrong'
}

test_marker_on_a_jump_to_the_entry_is_not_probed() {
	build_case ENTERED_BY=jmp
	probe -x case.so -D inner
	expect_equal "${out##*:}$err" "$(objdump -d case.so | awk -F '[ :]+' '/call/ { print "0x" $2 }')"
	expect_equal "$(wc -l <<<"$out")" 1
	build_case ENTERED_BY=js
	probe -x case.so -D inner
	expect_equal "$(wc -l <<<"$out")" 2
	expect_contains "$err" 'The hits of inner may differ from its calls'
}

# expect_doubted_calls CASE REASON SOUND_CASE
expect_doubted_calls() {
	build_case "$1"
	probe -x case.so -D inner
	expect_contains "$err" "The hits of inner may differ from its calls: $2"
	build_case "$3"
	probe -x case.so -D inner
	expect_equal "$err" ''
}

test_copy_that_no_one_line_calls() { expect_doubted_calls CALL_LINE=0 'an inlined copy is mixed up' CALL_LINE=8; }
test_copy_that_is_entered_behind_its_entry() { expect_doubted_calls THREADED_TO=.Linside 'the compiler has sent some paths' THREADED_TO=.Lcopied; }
test_copy_that_jumps_to_another() { expect_doubted_calls FIRST_GOES_TO=.Lsecond 'other paths also run' FIRST_GOES_TO=.Lcopied; }

# expect_hidden_assignment LINE_2 [LATER_LINES]: LINE_2 assigns to bad, by a macro.
expect_hidden_assignment() {
	printf '%s\n' 'void f(void) { long bad = 0; long good = 0;' "$1" 'other();' 'if (good) return (good);' '' '' '' '' '}' "${@:2}" >f.c
	build_case SUNK_AND_UNUSED
	probe_fails "$UNCHECKED" -x case.so -s . -D 'f.c:3 bad'
	probe_fails "$UNCHECKED" -x case.so -s /dev/null -D 'f.c:3 good'
	probe -x case.so -s . -D 'f.c:3 good'
}
test_source_does_not_confirm_what_a_macro_is_given() { expect_hidden_assignment 'get_user(bad, at(1, 2) + good);'; }
test_source_does_not_confirm_a_later_argument_of_a_macro() { expect_hidden_assignment 'read_pair(at(1, 2), bad);'; }
test_source_does_not_confirm_what_a_macro_names() {
	expect_hidden_assignment 'TWICE;' "#define STEP(good) \\" '(bad += good)' '#define TWICE STEP(1), STEP(1)'
}

test_source_tells_a_function_from_what_may_assign() {
	printf '%s\n' 'struct big { long a, b, c; }; void take(long), other(void);' '#define BUMP(n) take(++(n))' \
		'#ifdef __cplusplus' 'static inline void bump(long &n) { take(++n); }' '#else' '#define bump BUMP' '#endif' >big.h
	printf '%s\n' '#include "big.h"' 'long f(struct big v) {' 'take(v.a);' 'bump(v.b);' 'other();' 'return v.c; }' >f.c
	clang -g -O2 -shared -fPIC -o c.so f.c
	probe_fails "$UNCHECKED" -x c.so -s /dev/null -D 'f.c:5 v.a'
	probe -x c.so -D 'f.c:5 v.a'
	probe_fails "$UNCHECKED" -x c.so -D 'f.c:5 v.b'
	clang -x c++ -g -O2 -shared -fPIC -o cxx.so f.c
	probe_fails "$UNCHECKED" -x cxx.so -D 'f.c:5 v.b'
}

test_pointer_to_a_struct_that_is_taken_apart() {
	build_case ABANDONED
	probe_fails "$UNCHECKED" -x case.so -D 'f.c:3 bad->n'
	probe_fails "$UNCHECKED" -x case.so -D 'f.c:3 spilled->n'
	probe -x case.so -D 'f.c:3 good->n owner->n'
	expect_contains "$out" ' n=+16(%sp):s64 n_1=+0(+0(%sp)):'
}

test_spill_slot_is_found_behind_a_pushed_argument() {
	build_case MOVED_STACK
	probe -x case.so -D 'f.c:3 spilled'
	expect_contains "$out" ' spilled=+16(%sp):'
	probe -x case.so -D 'f.c:4 spilled'
	expect_contains "$out" ' spilled=+8(%sp):'
}

test_slot_is_refused_where_the_unwind_rule_is_late() {
	build_case LATE_UNWIND_RULE
	probe_fails 'no unwind information for this address' -x case.so --inexact -D 'f.c:3 spilled'
	probe -x case.so --inexact -D 'f.c:2 spilled'
	expect_contains "$out" '=+8(%sp):'
}

test_kernel_reads_no_slot_that_the_epilogue_has_released() {
	local pointer start offsets
	printf '%s\n' 'long fill(long *); long f(long a) { long slots[8]; fill(slots); return fill(slots) + a; }' \
		'__attribute__((noipa)) long fill(long *slots) { return *slots = 1; }' >f.c
	for pointer in omit no-omit; do
		gcc -g -O2 -mno-red-zone "-f$pointer-frame-pointer" -fno-stack-protector -nostdlib -static \
			-Wl,-e,f,--defsym=_text=f,--defsym=_stext=f -o vmlinux f.c
		start=$(nm vmlinux | awk '$3 == "f" { print $1 }')
		# The instruction that releases the slots, and the first pop.
		mapfile -t offsets < <(objdump -d --no-show-raw-insn --disassemble=f vmlinux |
			awk '/add.*,%rsp/ { print $1 } /pop/ { print $1; exit }')
		expect_equal "${#offsets[@]}" 2
		probe -k vmlinux -D "f+$((0x${offsets[0]%:} - 0x$start)) slots[0]"
		probe_fails 'below the stack pointer' -k vmlinux -D "f+$((0x${offsets[1]%:} - 0x$start)) slots[0]"
	done
}
