# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016 # jq has the dollars
# --why, --tree and --steps in programs, against their own logs and sources.
# kernels: amd64-nodebug
# needs: clang g++ jq
source "$TOP/tests/lib/tracing.sh"
source "$TOP/tests/why/proof.sh"

# With gcc 12 and clang 14, each has a test that lies under another's line. But in 421 a false
# result stays in a scratch register across a call, and 455 has a switch in a clean-up.
MISLEADING=({202,304,455,594,625,633,3029,3110,3317}_clang_O2 {403,406,421,438,467,588,766,839,879,1012}_gcc_O2)

# Tests of several lines have become one, or have changed places.
FOLDED=({688,2001,2007,2008,2043,2137}_{gcc,clang}_O2 {1212,2019,2034,2082,2503,2663,2923,2935,2944}_clang_O2 {2050,2304,2325,2367,2390,2622,2981,3018}_gcc_O2)

BUILDS=({gcc,clang}_O{0,2})

setup() {
	local seed build
	for build in "${BUILDS[@]}"; do "${build%_*}" -g "-${build#*_}" -o "causes_$build" "$SOURCES/causes.c"; done
	g++ -g -O2 -shared -fPIC -DLIBRARY -o libtrees.so "$SOURCES/trees.cc"
	g++ -g -O2 -pthread -o trees "$SOURCES/trees.cc" -L. -ltrees -Wl,-rpath,'$ORIGIN'
	g++ -g -O0 -pthread -o plain "$SOURCES/trees.cc" -L. -ltrees -Wl,-rpath,'$ORIGIN'
	g++ -g -O2 -pthread -m{indirect-branch,function-return}=thunk -fcf-protection=none -o retpolined \
		"$SOURCES/trees.cc" -L. -ltrees -Wl,-rpath,'$ORIGIN'
	gcc -O1 -o failures "$WHY/failures.c"
	prepare_programs 102
	for seed in $(printf '%s\n' "${MISLEADING[@]%%_*}" "${FOLDED[@]%%_*}" | sort -u); do prepare_programs "$seed"; done
	tar -cf generated.tar 102_{gcc_O2,clang_O0} 202_gcc_O2
	tar -cf misleading.tar "${MISLEADING[@]}" "${FOLDED[@]}"
	rm -r [0-9]*_* generate
	gcc -g -O2 -o jumps -x c - <<-'END'
		__attribute__((noipa)) int refuse(int n) { return n ? -22 : 0; }
		int (*volatile next)(int) = refuse;
		__attribute__((noipa)) int direct(int n) { return next(n); }
		__attribute__((noipa)) int indirect(int n) { return next(n + 1); }
		int (*volatile first)(int) = indirect;
		int main(void) { return direct(0) + direct(1) - first(0); }
	END
	gcc -g -O2 -o leaps -x c - <<-'END'
		#include <setjmp.h>
		#include <stdio.h>
		jmp_buf out;
		__attribute__((noipa)) int leaf(int n) { printf("%d\n", n); if (n & 1) longjmp(out, 1); return n; }
		__attribute__((noipa)) int top(int n) { return leaf(n) + 1; }
		__attribute__((noipa)) int deeper(int n) { return top(n) + 1; }
		int main(void)
		{
			for (volatile int n = 0; n < 8; n++) {
				if (!setjmp(out))
					n % 3 ? top(n) : deeper(n);
			}
		}
	END
	gcc -g -O2 -o split -x c - <<-'END'
		#include <stdio.h>
		volatile int sink;
		int work(int n)
		{
			if (__builtin_expect(n == 1, 1))
				return 0;
			for (int i = 0; i < n; i++)
				printf("%d", i), sink *= 3, printf("%d", sink), sink ^= n, printf("%d", sink), puts("");
			return sink;
		}
		int once(int n) { return work(n) + 1; }
		int again(int n) { return work(n + 1) + 2; }
		int (*volatile next)(int) = work;
		__attribute__((noipa)) int top(int n) { return next(n) + 1; }
		int main(void) { top(2); }
	END
	nm split | grep -q work.part
	{
		printf 'int spare%d(void) { return __COUNTER__; }\n' {1..600}
		echo 'static int chosen(int n) { return n > 3 ? -22 : n; }
			int top(int (**slot)(int)) { return (*slot)(7); }
			int main(void) { int (*slot)(int) = chosen; top(&slot); }'
	} | gcc -g -o crowded -x c -
	strip -g -o bare causes_gcc_O2
	gcc -g -O2 -o sorts -x c - <<-'END'
		#include <stdlib.h>
		volatile int sink;
		static int compare(const void *a, const void *b) { return *(int *)a - *(int *)b; }
		__attribute__((noipa)) int sort(int count)
		{
			int numbers[] = { 3, 1 }, sum = 0;
			qsort(numbers, count, sizeof(int), compare);
			for (int i = 0; i < count; i++) {
				if (i & 1) {
					sum += sink;
					continue;
				}
				sink = 7;
			}
			return sum;
		}
		int main(void) { return sort(2); }
	END
	gcc -g -O2 -o flagged -x c - <<-'END'
		volatile int work;
		__attribute__((noipa)) int top(int code)
		{
			register int is_first asm("ebp") = 1;
			asm("" : "+r"(is_first));
			if (code < 0)
				return 0;
			work++;
			if (code > 2)
				return work++, -22;
			work--;
			if (is_first)
				return work--, -22;
			return 1;
		}
		int main(void) { return top(3) != -22; }
	END
	gcc -g -O2 -o floods -x c - <<-'END'
		#include <signal.h>
		#include <unistd.h>
		__attribute__((noipa)) int odd(int n) { return n > 0 ? -1 : 0; }
		__attribute__((noipa)) int even(int n) { return n > 0 ? -2 : 0; }
		__attribute__((noipa)) int top(int n) { return (n & 1 ? odd(n) : even(n)) * 2; }
		int main(void)
		{
			for (int n = 1; n < 400; n++) {
				if (n % 20 == 1)
					kill(getppid(), SIGSTOP);
				top(n);
				if (n % 20 == 19)
					kill(getppid(), SIGCONT), usleep(50000);
			}
		}
	END
	gcc -g -O2 -o slow -x c - <<-'END'
		#include <unistd.h>
		__attribute__((noipa)) int refuse(int n)
		{
			asm volatile(".rept 20000; inc %0; .endr" : "+r"(n));
			return n > 0 ? -22 : 0;
		}
		int main(void)
		{
			for (int i = 0; i < 5000; i++)
				refuse(i);
			return write(2, "Done\n", 5) + pause();
		}
	END
}

# follow PROGRAM ARGUMENT...: sets $out to the calls as JSON. The program writes ./log.
follow() {
	probe --trace --json -x "$1" "${@:2}" -- bash -c "exec ./$1 >log"
	out=$(jq -c 'select(.type == "call")' <<<"$out")
}

line_of() { grep -n "// $1\$" "$SOURCES/trees.cc" | cut -d : -f 1 | grep . || fail "no line is marked $1"; }

expect_trees_match_the_log() {
	expect_equal "$(jq -r 'def walk($depth): "\($depth) \(.function // .probe) \(.arguments.n)",
		(.calls[] | select(.followed) | walk($depth + 1)); walk(0)' <<<"$out")" "$(grep -v '^-1' log)"
}

test_trees_match_the_log_through_recursion_tail_calls_and_exceptions() {
	follow trees --tree top
	expect_trees_match_the_log
	expect_equal "$(jq -r '.. | select(.function? == "twice") | .result / .arguments.n' <<<"$out" | sort -u)" 2
	expect_equal "$(jq -r '.. | select(.function? == "thrower" and .duration_ns == null) | .arguments.n' <<<"$out" | xargs)" '1 3 5 5 7'
	expect_equal "$(jq -r '.. | select(.function? == "greet") | .text.name' <<<"$out" | sort -u)" '"tea"'
	expect_equal "$(jq -r 'select(.ended_by == "exception") | .arguments.n' <<<"$out")" 5
}

test_retpolines_are_no_calls_of_their_own() {
	follow retpolined --tree top
	expect_trees_match_the_log
}

test_a_call_that_longjmp_has_left_keeps_its_tree() {
	follow leaps --tree top
	expect_equal "$(jq -r '.calls[].arguments.n' <<<"$out" | sort)" "$(<log)"
	expect_equal "$(jq -r '.calls[0].arguments.n == .arguments.n' <<<"$out" | sort -u)" true
}

test_a_function_that_gcc_has_split_is_one_call() {
	follow split --tree top --depth 2
	expect_equal "$(jq -r '.calls[] | .function, .calls[0].function' <<<"$out" | xargs)" 'work printf'
}

# The function calls nothing and is not optimized, so its variables lie below the stack pointer.
test_a_pointer_that_only_the_code_of_a_large_file_takes_is_followed() {
	follow crowded --why top
	expect_equal "$(jq -r '.why.chain[-1] | .function, .values.n' <<<"$out" | xargs)" 'chosen 7'
}

test_without_debug_info_there_are_functions_and_no_lines() {
	local functions expected
	mapfile -t functions < <(sed -n 's/.*{ expect_cause_or_hint \([a-z_]*\); }$/\1/p' "$TOP/tests/live/why.sh")
	follow causes_gcc_O2 --why "${functions[@]}" --filter '(int)ret < 0'
	expected=$(jq -r .probe <<<"$out")
	expect_contains "$expected" chooses
	follow bare --why "${functions[@]}" --filter '(int)ret < 0'
	expect_equal "$(jq -r '.why.chain[0].function' <<<"$out")" "$expected"
	expect_equal "$(jq -r '.why.chain[].line' <<<"$out" | sort -u)" null
	expect_contains "$out" 'can be named only with the debug info'
}

test_a_function_without_types_is_not_said_to_take_nothing() {
	probe --trace -x bare --tree retries -- ./bare
	expect_contains "$out" '  prepare(?)'
}

test_a_kernel_with_btf_alone_gives_the_functions() {
	probe --trace --json --why sys_mkdir -- ./failures mkdir
	expect_equal "$(jq -r '.why.chain[-2:][]? | .function, .line' <<<"$out" | xargs)" 'do_mkdirat null filename_create null'
	expect_lacks "$err" Skipped
	probe --trace --why sys_listen -- ./failures listen
	expect_matches "$out" 'sock_no_listen|through a pointer'
}

test_a_callee_that_btf_alone_has_left_out_is_named() {
	[[ $(uname -r) == 6.1.* ]] || return 0 # a link would take the callees
	probe --trace --json --why do_mkdirat --max-probes 2 -- ./failures mkdir
	expect_equal "$(jq -r '.why.also // empty' <<<"$out")" filename_create
}

test_a_kernel_that_hides_its_code_is_not_said_to_call_nothing() {
	mount --bind /dev/null /proc/kcore
	probe --trace --tree sys_getcwd -- /bin/pwd -P
	umount /proc/kcore
	expect_matches "$out$err" '  prepend_path\(|Without the code of __x64_sys_getcwd.*--also'
}

test_a_function_that_the_c_library_calls_back_is_in_the_tree() {
	follow sorts --tree sort
	expect_equal "$(jq -r '.calls[0] | .function, (.calls[] | .function, .result)' <<<"$out" | xargs)" 'qsort compare 2'
}

test_lines_that_share_an_instruction_come_in_their_order() {
	follow sorts --steps sort
	expect_contains "$(jq -r '.steps[].line' <<<"$out" | xargs)" '9 13 8 9 10 11 8'
}

test_a_filter_keeps_whole_trees_down_to_a_depth() {
	follow plain --tree top --depth 1 --filter 'duration > 1900ms && n > 0'
	expect_equal "$(jq -r '.arguments.n, (.calls[] | select(.followed) | .function, (.calls | length))' <<<"$out" | xargs)" \
		'2 recurse 0 catcher 0 greet 0 remote 0'
}

test_an_error_is_followed_into_a_library() {
	follow plain --why top
	expect_equal "$(jq -r '.arguments.n, .why.chain[].function, (.why.chain[-1] | .line, .values.n)' <<<"$out" | xargs)" \
		"7 top remote check $(line_of refuses) 7"
}

test_steps_have_the_values_of_each_pass() {
	follow plain --steps 'odd_sum i sum'
	expect_equal "$(jq -r ".steps[] | select(.line == $(line_of adds)) | .values | .i, .sum" <<<"$out" | xargs)" '1 0 3 1 5 4'
}

test_generated_failures_are_put_down_to_their_tests() {
	local folder
	tar -xf generated.tar
	for folder in [12]02_*; do record_folder "$folder"; done
	out=$(judge_folders [12]02_*) || fail "$out"
	expect_equal "$(awk '$6 < 0.95 * $2 || $8 < 0.85 * $2' <<<"$out")" ''
	expect_contains "$out" clang_O0
}

test_a_merged_test_is_not_blamed_on_its_neighbour() {
	local folder
	tar -xf misleading.tar
	for folder in "${MISLEADING[@]}"; do record_folder "$folder"; done
	out=$(judge_folders "${MISLEADING[@]}") || fail "$out"
	expect_equal "$(awk '$6 < 0.95 * $2 || $8 < 0.85 * $2' <<<"$out")" ''
}

# expect_folded_tests_are_doubted OPTION...: and only some of the others.
expect_folded_tests_are_doubted() {
	local folder
	tar -xf misleading.tar
	for folder in "${FOLDED[@]}"; do record_folder "$folder" "$@"; done
	out=$(judge_folders "${FOLDED[@]}") || fail "$out"
	expect_equal "$(awk '$8 < $2 && $10 < $8 { print $1 }' <<<"$out" | sort | xargs)" 'clang_O2 gcc_O2'
}

test_a_test_that_stands_for_several_lines_is_in_doubt() {
	local folder
	expect_folded_tests_are_doubted -s .
	expect_equal "$(for folder in "${FOLDED[@]}"; do lines_of_other_functions "$folder"; done)" ''
}

test_a_test_that_stands_for_several_lines_is_in_doubt_without_the_source() { expect_folded_tests_are_doubted; }

marked_line() { grep -n "// $1\$" "$SOURCES/causes.c" | cut -d : -f 1; }

# expect_cause FUNCTION [OPTION...]: in each build, the answer is the line that is marked for it.
expect_cause() {
	local build line
	line=$(marked_line "$1")
	for build in "${BUILDS[@]}"; do
		follow "causes_$build" --why "$@"
		expect_equal "$build $(jq -r '.why.chain[-1].line' <<<"$out")" "$build $line"
	done
}

# expect_cause_or_hint FUNCTION: or else a note names that line, or it is a candidate.
expect_cause_or_hint() {
	local build line
	line=$(marked_line "$1")
	for build in "${BUILDS[@]}"; do
		follow "causes_$build" --why "$1"
		expect_contains "$(jq -r '.why | "\((.chain[-1], .candidates[]).line) \(.note)" | scan("[0-9]+") | "line \(.)."' <<<"$out")" "line $line."
	done
}

test_a_retry_that_was_not_made_is_not_the_cause() { expect_cause retries; }
test_a_test_of_a_variable_that_was_never_set_is_the_cause() { expect_cause remembers; }
test_a_null_that_is_handed_on_is_followed_to_its_maker() { expect_cause relays; }
test_a_callee_that_fails_with_zero_is_followed() { expect_cause parses --filter 'ret == 0'; }
test_a_status_is_followed_through_a_tail_call() { expect_cause hands_over --filter 'ret == REFUSED'; }
test_a_branch_before_a_helper_that_returns_its_argument_is_not_the_cause() { expect_cause complains; }
test_a_status_that_is_inspected_and_handed_on_is_followed() { expect_cause inspects --filter 'ret != 0'; }
test_an_error_that_is_added_to_another_is_followed() { expect_cause adds; }
test_a_comparison_ahead_of_its_line_is_named_by_the_move() { expect_cause advances; }
test_a_move_that_constants_decide_is_the_cause() { expect_cause finds_none; }
test_a_retry_for_one_error_is_not_the_cause() { expect_cause retries_one_error; }
test_a_condition_that_ends_in_the_code_of_another_is_named() { expect_cause_or_hint shares_part; }
test_a_test_in_a_macro_is_named() { expect_cause_or_hint hides_tests; }
test_a_test_that_shares_its_branch_with_a_choice_is_named() { expect_cause_or_hint counts_bits; }
test_a_far_else_that_has_become_part_of_a_switch_is_named() { expect_cause_or_hint chains; }
test_a_choice_between_a_count_and_an_error_is_not_the_cause() { expect_cause submits; }
test_a_loop_that_is_not_entered_names_the_test_behind_it() { expect_cause_or_hint searches; }
test_a_choice_of_errors_names_the_test_that_led_to_it() { expect_cause_or_hint chooses; }
test_an_error_that_is_returned_later_names_the_test_that_set_it() { expect_cause_or_hint defers; }
test_a_test_that_an_earlier_one_implies_is_named() { expect_cause_or_hint skips; }
test_a_test_that_only_skips_work_names_the_one_that_fails() { expect_cause_or_hint passes_over; }
test_a_test_that_has_become_part_of_a_switch_is_named() { expect_cause_or_hint defaults; }
test_a_test_in_a_helper_that_cannot_fail_names_that_of_its_caller() { expect_cause_or_hint reads_count; }
test_a_break_names_the_test_behind_the_loop() { expect_cause_or_hint scans_header; }
test_a_test_is_the_cause_although_a_flag_fails_its_other_way() { expect_cause reads_codes; }

test_that_flag_may_be_in_the_register_of_the_frame_pointer() {
	follow flagged --why top
	expect_equal "$(jq -r '.why.chain[-1].line' <<<"$out")" 9
}

# expect_in_answer BUILD FUNCTION TEXT: in "LINK > LINK: NOTE", where a link is "FUNCTION:LINE".
expect_in_answer() {
	follow "causes_$1" --why "$2"
	expect_contains "$(jq -r '.why | "\(.chain | map("\(.function):\(.line)") | join(" > ")): \(.note)"' <<<"$out")" "$3"
}

test_a_size_that_is_an_error_is_followed_past_its_helper() {
	local build
	for build in {gcc,clang}_O2; do expect_in_answer "$build" sizes " > measure:$(marked_line sizes): null"; done
	expect_lacks "$out" '"function":"is_error"'
}

test_an_error_that_is_clamped_without_a_branch_is_followed() { expect_in_answer clang_O2 clamps " > read_tag:$(marked_line adds): null"; }
test_a_callees_test_under_its_callers_line_names_the_callee() { expect_in_answer clang_O2 masks 'merged a test of check_bit'; }
test_an_error_that_an_inlined_callee_works_out_names_the_callee() { expect_in_answer gcc_O2 signs 'what room_left has worked out'; }
test_an_error_that_is_only_reported_is_not_the_cause() {
	local build
	for build in "${BUILDS[@]}"; do
		follow "causes_$build" --why ignores
		expect_contains "$out" '"probe":"ignores"'
		expect_lacks "$out" '"function":"shut"'
	done
}

test_a_second_error_that_changes_nothing_is_not_the_cause() {
	local build
	for build in "${BUILDS[@]}"; do
		follow "causes_$build" --why keeps_first
		expect_contains "$out" '"probe":"keeps_first"'
		expect_lacks "$out" '"function":"shut"'
	done
}

test_results_that_are_tested_as_one_lead_to_the_failure() {
	local build
	for build in {gcc,clang}_O2; do expect_in_answer "$build" needs_both " > write_out:$(marked_line ignores): null"; done
}

test_an_argument_is_followed_across_a_call_that_spares_it() { expect_in_answer gcc_O2 finishes " > write_out:$(marked_line ignores): null"; }
test_a_helper_that_only_sorts_an_error_is_not_the_cause() { expect_cause sorts_out; }
test_a_status_that_is_no_failure_by_its_type_is_followed() { expect_cause translates; }

test_the_steps_of_an_inlined_function_are_refused_with_the_reason() {
	probe_fails 'it may be inlined everywhere' --trace -x causes_gcc_O2 --steps check_bit -- ./causes_gcc_O2
}

test_a_flag_leads_to_the_branch_that_has_set_it() { expect_in_answer gcc_O0 sets_flag "line $(marked_line sets_flag) of"; }
test_a_test_that_two_calls_share_names_the_other() { expect_in_answer gcc_O2 shares_test "Line $(marked_line shares_test) may share"; }
test_a_test_that_two_inlined_calls_share_is_in_doubt() { expect_in_answer gcc_O2 shares_tail 'Another inlined call may share'; }

test_a_bound_that_has_changed_places_with_a_callees_is_in_doubt() { expect_in_answer gcc_O2 bounds 'may have merged'; }
test_the_last_turn_of_an_unrolled_loop_is_in_doubt() { expect_in_answer clang_O2 decodes 'has copied it'; }
test_a_test_whose_body_has_not_run_names_a_later_one() { expect_in_answer clang_O2 dispatches "as at line $(marked_line dispatches),"; }
test_a_line_without_a_test_is_in_doubt() { expect_in_answer clang_O2 subtracts 'no test on that line'; }
test_a_test_behind_a_label_names_its_twin() { expect_in_answer gcc_O2 checks_depth "Line $(marked_line checks_depth) may share"; }

test_an_error_that_one_line_returns_names_that_line() {
	local build
	for build in {gcc,clang}_O2; do expect_in_answer "$build" reads_bits "at line $(($(marked_line reads_bits) + 1)) of reads_bits"; done
}

test_a_helper_that_fails_with_a_zero_byte_is_not_in_doubt() {
	local build
	for build in {gcc,clang}_O2; do expect_in_answer "$build" takes_width "width_of:$(marked_line takes_width): null"; done
}

test_a_call_that_two_lines_share_has_no_line() {
	local source
	for source in "$SOURCES" /dev/null; do
		follow causes_gcc_O2 --why shares_call -s "$source"
		expect_equal "$(jq -r '.why.chain | .[0].line, .[1].function' <<<"$out" | xargs)" 'null allocate null allocate'
	done
}

test_a_function_that_cannot_fail_asks_for_a_filter() {
	probe --trace -x causes_gcc_O2 --why touch -- ./causes_gcc_O2
	expect_contains "$err" 'no result of touch is a failure'
}

test_the_end_of_a_loop_is_in_doubt_without_the_source() {
	follow causes_gcc_O2 --why skips -s /dev/null
	expect_contains "$(jq -r .why.note <<<"$out")" 'A later test'
}

test_a_test_of_several_turns_does_not_show_the_counter_of_the_last() {
	follow causes_gcc_O2 --why unrolls
	expect_equal "$(jq -r '.why.chain[-1] | .function, .values.i // 0' <<<"$out" | xargs)" 'unrolls 0'
}

test_a_call_that_ends_by_a_jump_through_a_pointer_is_not_left_out() {
	follow jumps --why direct
	expect_equal "$(jq -r '.arguments.n, .result, .why.chain[].function' <<<"$out" | xargs)" '1 -22 direct refuse'
	follow jumps --why direct --max-probes 4
	expect_contains "$(jq -r '.why | .chain[].function, .note' <<<"$out" | xargs)" 'direct The result is that of'
	follow jumps --why indirect
	expect_equal "$(jq -r '.ended_by, .why.note' <<<"$out")" 'tail call' 'Its result was not seen, so it may have failed.'
}

# The program stops perf. A full buffer still has room for some small records, but not for the registers.
test_a_call_whose_records_were_lost_does_not_get_those_of_another() {
	probe --trace --json --mmap-pages 2 -x floods --tree top -- ./floods
	expect_equal "$(jq -r 'select(.type == "call") | if .complete then .calls[0].arguments.n == .arguments.n and .calls[0].result != null
		else "lost" end' <<<"$out" | sort -u | xargs)" 'lost true'
	expect_equal "$(jq -r '.arguments.n as $n | .calls[]? | .arguments.n // empty | select(. != $n)' <<<"$out")" ''
}

# To retrace them all would take minutes.
test_a_signal_does_not_wait_for_the_calls_in_the_buffer() {
	local start
	"$PERF" probe --trace --json --why -x slow refuse -- ./slow >lines 2>log &
	await has_text log Done
	await has_text lines '"found":"line"'
	start=$SECONDS
	kill -INT $!
	wait $!
	((SECONDS - start < 20)) || fail "it took $((SECONDS - start)) seconds to end"
	expect_equal "$(grep -c '"type":"call"' lines)" 5000
	expect_equal "$(tail -n1 lines | jq -r .why.note)" 'The trace was interrupted before this call was retraced.'
	expect_no_probes
}
