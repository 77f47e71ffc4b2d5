# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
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
