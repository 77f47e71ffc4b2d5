# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# shellcheck disable=SC2016 # a "$" in an instruction is for the assembler
# Lines that do not keep step with their blocks or loops. The code is written out, so its paths are known.

# marked 'LINE:COLUMN INSTRUCTIONS'...: builds f(), with a marker of gcc's before each line's instructions.
marked() {
	local item place
	{
		echo 'void f(void) { __asm__('
		for item; do
			place=${item%% *} item=${item#* }
			if [[ $place == [0-9]*:[0-9]* ]]; then
				printf '".loc 1 %s is_stmt 1\\n"' "${place/:/ }"
				[[ ! $item ]] || printf '".loc 1 %s is_stmt 0\\n"' "${place/:/ }"
			else
				item="$place $item"
			fi
			printf '"%s\\n"\n' "$item"
		done
		echo '); __builtin_unreachable(); }'
	} >marked.c
	$CC -g -O2 -shared -fPIC -o marked marked.c
	rm marked.c
}

# unmarked 'LINE:COLUMN INSTRUCTIONS'...: the same with no markers, as from clang or LTO.
unmarked() {
	local item place items=()
	for item; do
		place=${item%% *}
		items+=(".loc 1 ${place/:/ }" "${item#* } ")
	done
	marked "${items[@]}"
}

# expect_miscount LINE [REASON]
expect_miscount() {
	probe -x ./marked -D "marked.c:$1"
	expect_equal "$err" "${2:+Warning: The hits of marked.c:$1 may differ from its passes: $2.}"
}

bypassed='the compiler has sent some paths around it' shared='other paths also run the probed instruction'

# 2 if (a)
# 3     b = 0;
# 4 if (b)
# 5     c++;
# 6 d++;
test_a_later_line_of_the_block_overtakes_it() {
	local test=('4:2 2: test %esi,%esi; je 3f' '5:3 inc %edx' '6:2 3: inc %ecx; ret')
	marked '2:2 test %edi,%edi; je 2f' '3:3 xor %esi,%esi; jmp 3f' "${test[@]}"
	expect_miscount 4 "$bypassed"
	marked '2:2 test %edi,%edi; je 2f' '3:3 xor %esi,%esi' "${test[@]}"
	expect_miscount 4
}

# The branch is on none of the statements, like that of an inlined callee.
test_a_path_returns_between_two_plain_statements() {
	marked '2:2 inc %edi' '.loc 1 1 1' 'je 1f' '3:2 inc %esi' '4:2 inc %edx' '1: ret'
	expect_miscount 3 "$bypassed"
	expect_miscount 4 "$bypassed"
	# With the branch on line 2, it may be "if (++a) return;".
	marked '2:2 inc %edi; je 1f' '3:2 inc %esi' '4:2 inc %edx' '1: ret'
	expect_miscount 3
}

# 2 if (a) {
# 3     if (b)
# 4         c++;
# 5     d++;
# 6 } else {
# 7     e++;
# 8     d++;
# 9 }
test_another_branch_joins_behind_a_nested_statement() {
	local branch=('2:2 test %edi,%edi; je 2f' '3:3 test %esi,%esi; je 1f' '4:4 inc %edx' '5:3 1: inc %ecx; ret')
	marked "${branch[@]}" '7:3 2: inc %eax; jmp 1b'
	expect_miscount 5 "$shared"
	marked "${branch[@]}" '7:3 2: inc %eax' '8:3 inc %ecx; ret'
	expect_miscount 5
	expect_miscount 7
}

# The "while (0)" of a macro has a marker and no code, and gcc has moved it to the other way of the test.
test_both_ways_of_its_condition_hit_it() {
	local condition='2:2 test %edi,%edi; jne 1f' branch=('3:3 1: inc %esi' '3:3 ' '4:2 inc %edx; ret')
	marked "$condition" '3:3 ' '4:2 inc %edx; ret' "${branch[@]}"
	expect_miscount 3 "$shared"
	marked "$condition" '4:2 inc %edx; ret' "${branch[@]}"
	expect_miscount 3
}

test_a_loop_that_becomes_a_call_inside_another() {
	cat >nested.c <<-'END'
		int use(int);
		void f(int n, int *p)
		{
		    while (n--) {
		        int size = use(0);
		        for (int i = 0; i < size; i++)
		            p[i] = VALUE;
		        if (use(1))
		            use(size);
		    }
		}
	END
	clang -g -O2 -shared -fPIC -DVALUE=0 -o nested nested.c
	expect_contains "$(objdump --disassemble=f nested)" memset
	probe -x ./nested -D nested.c:7 -D nested.c:9
	expect_equal "$err" 'Warning: The hits of nested.c:7 may differ from its passes: the compiler may have unrolled, vectorized or merged its copies.'
	clang -g -O2 -shared -fPIC -D'VALUE=use(i)' -o nested nested.c
	probe -x ./nested -D nested.c:7
	expect_equal "$err" ''
}

# The first turn has another "p" than the rest, so clang copies it to before the loop, without its dead store.
# 2 do {
# 3     f();
# 4     *p = a & 0xff;
# 5     f();
# 6 } while (--n);
test_a_piece_before_the_loop_is_no_pass() {
	local loop=('3:3 1: call f@PLT' '4:6 store: mov %ebx,(%rbp)' '5:3 call f@PLT' '6:2 dec %r12d; jne 1b; ret')
	unmarked '2:2 mov %rsi,%rbp' '4:10 movzbl %dil,%ebx' "${loop[@]}"
	expect_miscount 4
	expect_equal "$((${out##*:}))" "$((16#$(nm marked | awk '$3 == "store" { print $1 }')))"
	expect_equal "$(wc -l <<<"$out")" 1
	# It may lie further up, and have the column of the store.
	unmarked '4:6 movzbl %dil,%ebx' '2:2 test %esi,%esi; je 2f' '2:2 mov %rsi,%rbp' "${loop[@]}" '7:1 2: ret'
	probe -x ./marked -D marked.c:4
	expect_equal "$(wc -l <<<"$out")" 1
	# With a store of its own, it is a turn that was peeled off.
	unmarked '2:2 mov %rsi,%rbp' '4:10 mov %edi,(%rbp)' "${loop[@]}"
	probe -x ./marked -D marked.c:4
	expect_equal "$(wc -l <<<"$out")" 2
}

test_a_store_has_sunk_out_of_its_loop() {
	unmarked '2:2 mov %rsi,%rbp' '3:3 1: call f@PLT' '5:3 call f@PLT' '6:2 dec %r12d; jne 1b' '4:6 mov %ebx,(%rbp); ret'
	expect_miscount 4 'the compiler has moved it above a test'
	unmarked '2:2 mov %rsi,%rbp' '3:3 1: call f@PLT' '5:3 call f@PLT' '6:2 dec %r12d; jne 1b' '7:6 mov %ebx,(%rbp); ret'
	expect_miscount 7
}

# 2 if (a || (b & c))
# 3     *p = a;
# One path stores the outcome of the test, and has no marker.
test_a_store_of_the_line_runs_on_a_path_without_a_probe() {
	local rest=('3:3 1: movl %edi,(%rdx); ret')
	marked '2:2 test %edi,%edi; jne 1f; and %ecx,%esi' '.loc 1 3 6' 'mov %esi,(%rdx); ret' "${rest[@]}"
	expect_miscount 3 "$bypassed"
	marked '2:2 test %edi,%edi; jne 1f; and %ecx,%esi' 'mov %esi,(%rdx); ret' "${rest[@]}"
	expect_miscount 3
}

test_a_peeled_turn_lacks_the_line() {
	cat >peeled.c <<-'END'
		int use(int, int);
		void f(int n, int p)
		{
		    for (int i = 0; i < 2 + (n & 1); i++) {
		        static int last = 195;
		        last++;
		        use(last, p);
		        p = n - 158;
		        last = i & 0xff;
		    }
		}
	END
	clang -g -O2 -shared -fPIC -o peeled peeled.c
	expect_equal "$(objdump --disassemble=f peeled | grep -c 'call.*use')" 2
	rm peeled.c
	probe -x ./peeled -D peeled.c:9
	expect_equal "$err" "Warning: The hits of peeled.c:9 may differ from its passes: $bypassed."
}

# 2 for (;;) {
# 3     f();
# 4     a = b - i;   which the later turns fold into line 3
test_only_a_peeled_turn_has_the_line() {
	local first=('2:2 mov %rsi,%rbp' '3:3 call f@PLT' '4:6 mov (%rbp),%ebx')
	unmarked "${first[@]}" '3:3 1: call f@PLT' '2:9 dec %r12d; jne 1b; ret'
	expect_miscount 4 'the compiler may have unrolled, vectorized or merged its copies'
	unmarked "${first[@]}" '6:3 1: call f@PLT' '5:9 dec %r12d; jne 1b; ret'
	expect_miscount 4
}

# Without the label, the source would not be understood, and the loop would be doubted for having no call.
test_a_label_alone_in_an_arm_of_an_ifdef_is_read() {
	cat >label.c <<-'END'
		int use(int);
		void f(volatile int *p)
		{
		    if (use(0))
		        goto out;
		    while (*p)
		        *p = 1;
		#ifndef ABSENT
		out:
		#endif
		    use(1);
		}
	END
	clang -g -Os -shared -fPIC -o label label.c
	probe -x ./label -D label.c:7
	expect_equal "$err" ''
}

unrolled='the compiler may have unrolled, vectorized or merged its copies'

# with_source LINE...: gives the last build a source, which has these lines after that of f's name.
with_source() {
	printf '%s\n' 'void f(void) {' "$@" '}' >marked.c
	touch -r marked marked.c
}

# 2 while (*p) {
# 3     p++;
# 4     do {} while (0);
# 5 }
test_a_marker_that_is_copied_with_the_test_of_a_loop_is_no_pass() {
	local check='cmpb $0,(%rdi)'
	marked '2:2 ' '4:3 ' "2:9 $check; je 2f" '3:3 1: inc %rdi; turn:' '4:3 ' "2:9 $check; jne 1b" '6:2 2: ret'
	probe -x ./marked -D marked.c:4
	expect_equal "$out" "p:probe_marked/f $PWD/marked:$(file_offset marked "$(address_of marked turn)")"
}

# 2 n += 8;
# 3 while (n > 7)
# 4     n -= g();
test_a_statement_before_a_loop_has_its_store_and_marker_at_the_head() {
	local loop=('3:9 cmp $7,%ebx; jle 2f' '4:3 call f@PLT; sub %eax,%ebx')
	marked 'add $8,%ebx; 1:' '2:2 ' '3:2 ' '.loc 1 2 4 is_stmt 0' 'mov %ebx,(%rbp)' "${loop[@]}" 'jmp 1b' '5:2 2: ret'
	expect_miscount 2 "$shared"
	marked '2:2 add $8,%ebx; mov %ebx,(%rbp); 1:' '3:2 ' "${loop[@]}" 'jmp 1b' '5:2 2: ret'
	expect_miscount 2
}

# 2 if (a) {
# 3     abort();
# 4     return;
# 5 }
# 6 b++;
test_a_statement_that_cannot_run_keeps_its_marker() {
	marked '2:2 test %edi,%edi; jne 1f' '4:3 ' '6:2 inc %esi; ret' '.loc 1 3 3' '1: call abort@PLT'
	expect_miscount 4 "$shared"
	# Here "a" is known to be 0.
	marked 'inc %edx' '2:2 ' '4:3 ' '6:2 inc %esi; ret'
	expect_miscount 4 "$shared"
	expect_miscount 6
}

# 2 if (a)
# 3     return g();
# 4 if (b)
# 5     return g();
test_the_first_line_of_a_branch_is_in_a_tail_that_an_earlier_line_shares() {
	local branch=('4:2 test %esi,%esi; je 2f; 1:' '5:3 call f@PLT; ret' '.loc 1 6 1' '2: ret')
	marked '2:2 test %edi,%edi; jne 1f' "${branch[@]}"
	expect_miscount 5 "$shared"
	marked '2:2 test %edi,%edi; jne 3f' "${branch[@]}" '3:3 3: call f@PLT; ret'
	expect_miscount 5
}

# 2 if (a)
# 3     b = 1;
# 4 if (b)
# 5     g();
test_a_path_gets_to_an_outcome_that_has_no_marker() {
	local rest=('4:2 2: test %esi,%esi; je 4f; 3:' '.loc 1 5 3' 'call f@PLT' '4: ret')
	marked '2:2 test %edi,%edi; je 2f' '3:3 jmp 3f' "${rest[@]}"
	expect_miscount 4 "$bypassed"
	marked '2:2 test %edi,%edi; je 2f' '3:3 mov $1,%esi' "${rest[@]}"
	expect_miscount 4
}

test_a_call_of_memset_may_stand_for_a_loop_without_the_source() {
	unmarked '2:2 mov %rsi,%rdx' '3:8 call memset@PLT' '4:2 call f@PLT; ret'
	expect_miscount 3 "$unrolled"
	expect_miscount 4
}

test_only_a_loop_of_nothing_but_vectors_may_do_several_turns_at_once() {
	local copy='3:3 1: movups (%rsi),%xmm0; movups %xmm0,(%rdi)' step='2:9 dec %ecx; jne 1b'
	marked '2:2 inc %eax' "$copy" '4:3 inc %edx' "$step" '5:2 ' '6:2 ret'
	expect_miscount 3 "$unrolled"
	marked '2:2 inc %eax' "$copy" '4:3 mov %edx,(%r8)' "$step" '5:2 ' '6:2 ret'
	expect_miscount 3
}

test_a_loop_around_a_vectorized_one_keeps_its_turns() {
	marked '2:2 inc %eax' '3:3 2: mov %r8d,%ecx' '5:4 1: movups %xmm0,(%rdi)' '4:9 dec %ecx; jne 1b' \
		'2:9 dec %edx; jne 2b' '6:2 ' '7:2 ret'
	expect_miscount 5 "$unrolled"
	expect_miscount 3
}

# Line 4 has lost its marker. That of line 6 has no code, and lies where the two branches meet.
test_a_stray_marker_of_the_other_branch_casts_no_doubt() {
	marked '2:2 test %edi,%edi; je 1f' '3:3 incl (%rsi); 1:' '5:3 ' '6:2 ret'
	with_source 'if (a)' 'b++;' 'else' '(void)0;' 'return;'
	expect_miscount 3
}

# Where "a" is 0, the code goes past lines 4 and 5 with no marker.
test_a_line_that_every_path_passes_needs_no_sign_of_those_before() {
	marked '2:2 test %edi,%edi; je 1f' '3:3 incl (%rsi)' '4:2 incl (%rcx)' '5:2 incl (%r8); 1:' \
		'6:2 incl (%r9)' '7:2 ' '8:1 ret'
	with_source 'if (a)' 'b++;' 'c += a;' 'd += a;' 'e++;' 'return;'
	expect_miscount 6
	with_source 'if (a)' 'b++;' 'c += a;' 'if (d) return;' 'e++;' 'return;'
	expect_miscount 6 "$shared"
}

test_a_goto_to_an_earlier_label_makes_no_loop() {
	unmarked '2:6 test %edi,%edi; je 2f' '4:3 1: call f@PLT' '5:3 ret' '6:2 2: call f@PLT' '7:2 jmp 1b'
	with_source 'if (a) {' 'out:' 'g();' 'return; }' 'g();' 'goto out;'
	expect_miscount 6
}

# The test is known to be true, as a call is never made on the chance.
test_a_call_of_the_line_is_not_taken_for_hoisted() {
	local source=('if (g())' 'b = h();' 'g();')
	unmarked '2:6 call f@PLT' '3:7 call f@PLT; jmp 1f' '4:2 1: call f@PLT; ret'
	with_source "${source[@]}"
	expect_miscount 3
	unmarked '2:6 call f@PLT' '3:7 mov %eax,%ebx; jmp 1f' '4:2 1: call f@PLT; ret'
	with_source "${source[@]}"
	expect_miscount 3 'the compiler has moved it above a test'
}

# No known jump leads to line 3, so only the source orders the calls from there on.
test_the_calls_of_a_block_come_in_the_order_of_the_source() {
	unmarked '2:6 call f@PLT; ret' '3:2 call f@PLT' '4:2 call f@PLT' '5:2 call f@PLT; ret'
	with_source 'if (g()) return;' 'g();' 'g();' 'g();'
	expect_miscount 4
}

# gcc finds out that fail() never returns, and puts one call of it behind the other.
test_a_call_that_never_returns_leads_to_no_other_line() {
	local line
	cat >fail.c <<-'END'
		void abort(void);
		int use(int);
		static __attribute__((noinline)) void fail(int why) { use(why); abort(); }
		int f(int n)
		{
		    if (use(n))
		        fail(1);
		    if (use(n + 1))
		        fail(2);
		    n = use(n + 2);
		    return use(n) + 1;
		}
	END
	$CC -g -O2 -shared -fPIC -o fail fail.c
	expect_equal "$(objdump -d fail | grep -c 'call.*<fail')" 2
	for line in 6 7 8 9 10 11; do
		probe -x ./fail -D "fail.c:$line"
		expect_equal "$err" ''
	done
}

test_a_small_copy_that_stores_is_not_taken_for_folded() {
	cat >small.c <<-'END'
		static void set(int *p)
		{
		    *p = 1;
		}
		void f(int *p, int *q) { set(p); q[1] = 0; }
	END
	clang -g -O2 -shared -fPIC -o small small.c
	probe -x ./small -D small.c:3
	expect_equal "$err" ''
	# Only the source shows that no other call has been merged with it.
	rm small.c
	probe -x ./small -D small.c:3
	expect_contains "$err" 'may have folded away some calls'
}

# The assertion has a marker only where it fails.
test_an_assertion_that_holds_has_no_hit() {
	local tests=('2:2 test %edi,%edi; je 1f; test %esi,%esi; je 2f; 1:' '4:2 ' '5:1 ret')
	marked "${tests[@]}" '3:3 2: call __assert_fail@PLT'
	with_source 'if (a)' 'assert(b);' 'return;'
	expect_miscount 3 "$bypassed"
	marked "${tests[@]}" '3:3 2: call abort@PLT'
	with_source 'if (a && !b)' 'abort();' 'return;'
	expect_miscount 3
}

test_a_macro_opens_with_a_loop() {
	local repeats='a jump leads back to a probed instruction within the line'
	marked '2:2 inc %eax; 1:' '3:2 call f@PLT; test %eax,%eax; jne 1b' '4:2 ' '5:1 ret'
	expect_miscount 3 "$repeats"
	with_source 'a++;' 'RETRY(g());' 'return;'
	expect_miscount 3 "$repeats"
}

test_a_loop_has_become_one_store() {
	marked '2:2 inc %eax' '4:3 movq $0,(%rdi)' '5:2 ' '6:1 ret'
	with_source 'a++;' 'for (i = 0; i < 8; i++)' 'p[i] = 0;' 'return;'
	expect_miscount 4 "$unrolled"
	with_source 'a++;' '' 'p[i] = 0;' 'return;'
	expect_miscount 4
	with_source 'a++;' '' 'for (i = 0; i < 8; i++) p[i] = 0;' 'return;'
	expect_miscount 4 'a whole loop lies on it'
}

test_two_turns_have_their_markers_at_one_address() {
	marked '2:2 inc %eax' '3:3 ' '4:3 ' '3:3 ' '4:3 movq $0,(%rdi)' '6:1 ret'
	expect_miscount 3 "$unrolled"
}

test_a_statement_comes_twice_without_markers() {
	unmarked '2:2 call f@PLT' '3:6 movl $0,(%rbx)' '4:2 call f@PLT' '3:6 movl $0,4(%rbx)' '5:2 call f@PLT; ret'
	expect_miscount 3 "$unrolled"
	unmarked '2:2 call f@PLT' '3:6 movl $0,(%rbx)' '4:2 call f@PLT' '3:9 movl $0,4(%rbx)' '5:2 call f@PLT; ret'
	expect_miscount 3
}

test_a_loop_without_calls_or_markers_is_doubted() {
	unmarked '2:2 inc %eax' '3:6 1: movl $0,(%rbx)' '4:2 dec %ecx; jne 1b' '5:1 ret'
	expect_miscount 3 "$unrolled"
	unmarked '2:2 inc %eax' '3:6 1: movl $0,(%rbx); call f@PLT' '4:2 dec %ecx; jne 1b' '5:1 ret'
	expect_miscount 3
}

# 2 if (a)
# 3     b = 1;
test_a_marker_lies_between_a_test_and_its_branch() {
	marked '2:2 test %edi,%edi' '3:3 mov $1,%eax' '.loc 1 2 5' 'je 1f; mov %eax,(%rsi); 1:' '4:2 ' '5:1 ret'
	expect_miscount 3 'the compiler has moved it above a test'
}

# The test of line 2 has lost its line, so only the join shows it.
test_a_marker_without_code_lies_where_paths_meet() {
	marked 'test %edi,%edi; je 1f' '3:4 incl (%rsi); 1:' '4:3 ' '6:2 ret'
	expect_miscount 4 "$shared"
	expect_miscount 6
}

# 2 if (g())
# 3     h();     which may never return
# 4 n = 1;
test_a_line_lies_between_the_call_of_a_test_and_its_branch() {
	unmarked '2:6 call f@PLT' '4:5 mov $1,%ebx' '2:6 test %eax,%eax; je 1f' '3:3 ud2' '5:1 1: ret'
	with_source 'if (g())' 'h();' 'n = 1;'
	expect_miscount 4 'the compiler has moved it above a test'
}

# Each of two loops within a third has a piece of line 4, which seems to be hoisted from the other.
test_a_line_that_is_listed_is_not_refused_for_its_pieces() {
	unmarked '2:2 inc %eax' '3:3 1: movl $0,(%rbx)' '4:6 inc %edx' '5:3 dec %ecx; jne 1b' \
		'3:3 2: movl $0,(%rbx)' '4:9 inc %edx' '5:3 dec %ecx; jne 2b' '6:2 dec %esi; jne 1b; ret'
	expect_miscount 4 "$unrolled"
}

# The marker of line 4 cannot run, and makes that of line 3 look as if it were on its own path.
test_a_hoisted_marker_is_doubted_with_the_source_too() {
	marked '2:2 test %edi,%edi' '3:3 mov $1,%esi' '.loc 1 2 5' 'jne 1f' '4:3 ' '5:2 ret; 1: call abort@PLT'
	with_source 'if (a) {' 'fail(1);' 'return; }' 'return;'
	expect_miscount 3 'the compiler has moved it above a test'
}
