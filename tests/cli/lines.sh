# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Source lines: -L, patterns, messages and warnings. Hits are counted in tests/live/lines.sh.

setup() {
	cp "$SOURCES/lines.c" .
	$CC -g -O0 -o plain lines.c
	$CC -g -O2 -o fast lines.c
}

plain=$FIXTURES/plain fast=$FIXTURES/fast source=$FIXTURES/lines.c

# line_at FILE DEFINITION: the line that addr2line gives for a uprobe in a position-independent program.
line_at() { addr2line -e "$1" "${2##*:}" | sed 's/.*://; s/ .*//'; }

test_a_line_of_several_statements_has_one_site() {
	local number
	number=$(line_of "$source" 'int a = use(n)')
	probe -x "$plain" -D "lines.c:$number"
	expect_matches "$out" '^p:probe_plain/several_statements [^ ]*$'
	expect_equal "$(line_at "$plain" "$out")" "$number"
	expect_equal "$err" ''
}

test_a_line_that_only_calls_an_inlined_function_is_offered_and_probed() {
	local number
	number=$(line_of "$source" $'\tinlined_cases(n);')
	probe -x "$plain" -L "lines.c:$number+1"
	expect_contains "$out" "$number  "$'\tinlined_cases(n);'
	probe -x "$plain" -D "lines.c:$number"
	expect_matches "$out" '^p:probe_plain/calls_inlined_cases [^ ]*$'
	expect_equal "$(addr2line -i -e "$plain" "${out##*:}" | sed -n '$s/.*://p')" "$number"
}

test_every_way_to_name_a_line_agrees() {
	local spec wanted
	probe -x "$plain" -D "e=lines.c:$(line_of "$source" 'sink ^= 15')"
	wanted=$out
	for spec in cases:18 cases@lines.c:18 "$source:111" "../${FIXTURES##*/}/./lines.c:111" '"lines.c":111' \
		'cases;sink^=*' 'lines.c;"sink ^= 1[0-9];"' 'cases;*^=\ 15?'; do
		probe -x "$plain" -D "e=$spec"
		expect_equal "$out" "$wanted"
	done
}

# gcc says that such a function is declared in the header, and nothing of where it is defined.
test_a_function_that_a_system_header_declares_has_its_lines() {
	local function
	printf '%s\n' '#include <stdlib.h>' 'int seed;' 'void srand(unsigned int value)' '{' 'seed = value;' '}' \
		'int rand(void)' '{' 'return seed++;' '}' >own.c
	$CC -g -shared -fPIC -o own own.c
	expect_contains "$(nm -l own | grep -w srand)" stdlib.h
	probe -x ./own -D 'srand@own.c:2 value'
	expect_equal "$(line_at own "${out% *}")" 5
	for function in 'srand;seed*' 'rand;return*'; do probe -x ./own -D "$function"; done
	expect_equal "$(line_at own "$out")" 9
}

# Its code is one NOP, to which only the jump table leads.
test_an_empty_case_of_a_switch_is_probed() {
	{
		printf '%s\n' 'void use(int);' 'void f(int n)' '{' 'switch (n) {' 'case 0:' 'break;'
		seq 6 | sed 's/.*/case &: use(&); break;/'
		printf '%s\n' 'default: use(9);' '}' '}'
	} >empty.c
	$CC -g -shared -fPIC -o empty empty.c
	expect_contains "$(objdump --disassemble=f empty)" 'jmp    *'
	probe -x ./empty -D empty.c:6
	expect_equal "$(line_at empty "$out")" 6
}

# gcc gives the argument of line 10 no row, so it seems to be the end of line 8, which the jump skips.
test_an_unoptimized_line_is_not_probed_behind_its_block() {
	printf '%s\n' 'void use(const char *);' 'static inline __attribute__((always_inline)) void say(const char *text)' \
		'{ use(text); }' 'int seen;' 'void f(int n)' '{' 'if (n) {' 'seen = n;' '}' 'say("text");' '}' >behind.c
	$CC -g -shared -fPIC -o behind behind.c
	probe -x ./behind -D behind.c:8
	expect_equal "${out##*:}" "$(readelf --debug-dump=decodedline behind | awk '$2 == 8 { print $3; exit }')"
}

test_a_line_without_code_names_its_neighbours() {
	probe_fails 'The nearest lines that do are several_statements:2 and several_statements:4.' -x "$plain" -D several_statements:3
	probe_fails 'The nearest line that does is use:4.' -x "$plain" -D use:9
	probe_fails "The nearest line that does is lines.c:$(line_of "$source" 'int use(')." -x "$plain" -D lines.c:2
	probe_fails "No line of use matches 'sink'." -x "$plain" -D 'use;sink'
	probe_fails "Did you mean 'lines.c'?" -x "$plain" -D line.c:18
	probe_fails "Did you mean 'lines.c'?" -x "$plain" -L lnes.c
}

test_counts_that_may_differ_are_warned_of() {
	probe -x "$fast" --inexact -D spin
	expect_contains "$err" 'A jump inside spin leads back to the probed instruction'
	probe -x "$fast" -D 'vectorized;table*'
	expect_contains "$err" 'unrolled, vectorized'
	probe -x "$fast" -D 'jumps;intstatus*'
	expect_contains "$err" 'The hits of jumps:2 may differ from its passes'
	probe -x "$fast" -D loops -D 'loops;use(left*' -D 'clamp;sink*' -D 'unrolled;sink*'
	expect_equal "$err" ''
}

test_a_test_that_the_compiler_bypasses_is_warned_of() {
	cat >threaded.c <<-'END'
		char *find(char *text);
		int first(char *text)
		{
		    char *found = *text ? find(text) : 0;

		    if (found)
		        return *found;
		    return *find("");
		}
	END
	$CC -g -O2 -shared -fPIC -o threaded threaded.c
	probe -x ./threaded -D first:4
	expect_contains "$err" 'the compiler has sent some paths around it'
	rm threaded.c
	probe -x ./threaded -D first:4
	expect_contains "$err" 'the compiler has sent some paths around it'
}

# Between two loops gcc drops the marker of the first pass, so the head hits 40 times in 41 passes.
test_a_loop_head_without_its_first_pass_is_warned_of_without_the_source() {
	printf '%s\n' 'void use(int); volatile int v;' 'void many(void)' '{' 'for (int i = 0; i < 40; i++) v = i;' \
		'for (int i = 0; i < 40; i++)' 'use(i);' '}' >head.c
	$CC -g -O2 -shared -fPIC -o head.so head.c
	rm head.c
	probe -x head.so -D many:3
	expect_contains "$err" 'The hits of many:3 may differ'
	probe -x head.so -D many:4
	expect_lacks "$err" 'may differ'
}

test_a_tail_that_two_cases_share_is_warned_of() {
	local source
	cat >tails.c <<-'END'
		int get(void), put(int *data, int size);
		void emit(const char *format)
		{
		    int data;
		    while (*format) {
		        switch (*format++) {
		        case '1':
		            data = get() & 255;
		            put(&data, 1);
		            break;
		        case '4':
		            data = get();
		            data ^= get();
		            put(&data, 4);
		            break;
		        }
		    }
		}
	END
	$CC -g -Os -shared -fPIC -o tails tails.c
	expect_equal "$(objdump --disassemble=emit tails | grep -c 'call.*put')" 1
	for source in . /dev/null; do
		probe -x ./tails -s $source -D tails.c:9 -D tails.c:15
		expect_equal "$(grep -c 'other paths also run the probed instruction' <<<"$err")" 2
	done
}

# The markers of all the lines without code gather at the head of the loop, which each turn passes.
test_the_last_of_many_empty_lines_before_a_loop_is_warned_of() {
	local head
	{
		printf '%s\n' 'long *grow(void);' 'void fill(long *end)' '{' 'long *start = grow(), *p;'
		seq -f '(void)%g;' 8
		printf '%s\n' 'p = start;' 'while (p < end) {' '*p = 5;' 'p += 2;' '}' '}'
	} >fill.c
	$CC -g -Os -shared -fPIC -o fill fill.c
	head=$(objdump --disassemble=fill fill | awk '/jmp/ { print $(NF - 1) }')
	probe -x ./fill -D fill.c:13
	expect_equal "${out##*:}" "0x$head"
	expect_contains "$err" 'other paths also run the probed instruction'
}

# Both failures run the one call of fail(), which has the line of either. That skips no use().
test_a_shared_tail_casts_no_doubt_on_the_lines_between() {
	{
		printf '%s\n' 'int use(int), fail(int);' 'int f(int n)' '{' 'if (use(n))' 'return fail(1) + 1;'
		seq -f 'use(%g);' 8
		printf '%s\n' 'if (use(n))' 'return fail(1) + 1;' 'return 0;' '}'
	} >tails.c
	$CC -g -Os -shared -fPIC -o tails tails.c
	expect_equal "$(objdump -l --disassemble=f tails | awk '/tails.c:/ { line = $1 } /call.*fail/ { print line }')" "$PWD/tails.c:15"
	probe -x ./tails -D tails.c:6 -D tails.c:13
	expect_equal "$err" ''
}

# The inner "break" gets a copy of the outer one, which in larger functions gcc leaves without its line.
test_an_unoptimized_jump_that_is_bypassed_is_warned_of() {
	printf '%s\n' 'int use(int);' 'void f(int n)' '{' 'switch (n) {' 'case 1:' 'while (n--) {' 'if (use(n))' 'break;' 'use(1);' '}' \
		'break;' 'case 2:' 'use(2);' '}' 'use(3);' '}' >jump.c
	$CC -g -fPIC -S jump.c
	awk '!/\.loc 1 11 / || !copies++' jump.s | $CC -shared -o jump -x assembler -
	probe -x ./jump -D jump.c:11 -D jump.c:8
	expect_equal "$err" 'Warning: The hits of jump.c:11 may differ from its passes: the compiler has sent some paths around it.'
}

# The store of the first call is dead, so clang keeps nothing of that line in user().
test_a_line_that_an_inlined_copy_has_lost_is_warned_of_without_the_source() {
	printf '%s\n' 'void use(long *, int, int, int);' 'void fill(int *to, long *other)' '{' 'use(other, 1, 2, 3);' \
		'use(other + 1, 4, 5, 6);' '*to = 7;' '}' 'void user(long *other) { int unread; fill(&unread, other); }' >lost.c
	clang -g -O2 -shared -fPIC -fno-semantic-interposition -o lost lost.c
	rm lost.c
	expect_lacks "$(objdump -l --disassemble=user lost)" lost.c:6
	probe -x ./lost -D lost.c:6
	expect_contains "$err" 'the compiler has sent some paths around it'
	probe -x ./lost -D lost.c:4
	expect_equal "$err" ''
}

# In none(), the store is dead and has gone together with its branch. Only newer gcc keeps its marker.
test_a_line_that_a_copy_of_gccs_has_lost_is_warned_of_without_the_source() {
	printf '%s\n' 'void use(int);' 'static inline void fill(int *to, int n)' '{' 'use(n);' 'if (n)' '*to = 7;' '}' \
		'void some(int *to, int n) { fill(to, n); }' 'void none(int n) { int unread; fill(&unread, n); use(0); }' >lost.c
	$CC -g -O2 -fPIC -S -o - lost.c | sed '/^none:/,/cfi_endproc/s/\.loc 1 6 /.loc 1 5 /' | $CC -shared -o lost -x assembler -
	rm lost.c
	probe -x ./lost -D lost.c:6 -D lost.c:4
	expect_equal "$err" 'Warning: The hits of lost.c:6 may differ from its passes: the compiler has sent some paths around it.'
}

# gcc finds late that fail() never returns, and moves the marker of the "return" on to line 9.
test_a_dead_line_is_warned_of_without_the_source() {
	printf '%s\n' 'void use(int);' '__attribute__((noinline)) static void fail(int n) { use(n); __builtin_abort(); }' \
		'void f(int n)' '{' '  if (n > 9) {' '    fail(n);' '    do { return; } while (0);' '  }' '  use(n);' '  use(1);' '}' >dead.c
	$CC -g -O2 -shared -fPIC -o dead dead.c
	probe -x ./dead -s /dev/null -D dead.c:7 -D dead.c:9
	expect_equal "$err" 'Warning: The hits of dead.c:7 may differ from its passes: other paths also run the probed instruction.'
}

# If the first get() succeeds, the outcome of line 5 is known.
test_a_test_that_a_path_skips_is_warned_of_without_the_source() {
	printf '%s\n' 'void *get(int), use(void *), fail(void);' 'void f(int n)' '{' 'void *p = get(n) ?: get(-n);' 'if (!p)' 'return fail();' \
		'use(p);' 'if (get(0))' 'use(0);' 'use(p);' '}' >known.c
	clang -g -O2 -shared -fPIC -o known known.c
	probe -x ./known -s /dev/null -D known.c:5 -D known.c:8
	expect_equal "$err" 'Warning: The hits of known.c:5 may differ from its passes: the compiler has sent some paths around it.'
}

# The product is worked out only on the path that uses it.
test_arithmetic_that_has_sunk_is_warned_of_without_the_source() {
	printf '%s\n' 'int use(int);' 'int f(int a, int b)' '{' 'int product = a * b;' 'use(1);' 'if (use(2))' 'return 0;' \
		'int next = use(3);' 'next *= next;' 'return use(product + next) + 1;' '}' >sunk.c
	clang -g -O2 -shared -fPIC -o sunk sunk.c
	rm sunk.c
	expect_equal "$(objdump -l --disassemble=f sunk | grep -o 'sunk.c:[46]' | uniq | tail -n 1)" sunk.c:4
	probe -x ./sunk -D sunk.c:4 -D sunk.c:9
	expect_matches "$err" '^Warning: The hits of sunk.c:4 may differ from its passes[^:]*:[^:]*$'
}

# clang merges the two indirect jumps, and gives the one that is left no line.
test_a_tail_call_that_has_lost_its_line_is_warned_of() {
	cat >merged.c <<-'END'
		void forget(void *), note(void *);
		static inline void drop(void (**release)(void *), void *p)
		{
			forget(p);
			forget(release);
			(*release)(p);
		}
		void one(void (**release)(void *), void *p) { drop(release, p); }
		void either(void (**release)(void *), void *p, int is_known)
		{
			if (is_known) {
				drop(release, p);
			} else {
				note(p);
				(*release)(p);
			}
		}
	END
	clang -g -O2 -shared -fPIC -o merged merged.c
	expect_lacks "$(objdump -l --disassemble=either merged | sed -n '/<either>:/,$p')" merged.c:6
	probe -x ./merged -D merged.c:6
	expect_equal "$err" 'Warning: The hits of merged.c:6 may differ from its passes: the compiler has sent some paths around it.'
}

# The copy in the loop has no use for the result.
test_a_line_that_a_copy_of_mere_arithmetic_lacks_is_warned_of() {
	cat >stirred.c <<-'END'
		void use(unsigned long);
		static inline unsigned long next(unsigned long *state, unsigned long salt)
		{
			unsigned long result = *state * 77 + salt;
			*state = (*state ^ *state >> 7 ^ *state << 13) * 0x123456789abcdef;
			return result;
		}
		unsigned long draw(unsigned long *state, unsigned long salt) { return next(state, salt); }
		void stir(unsigned long state, int turns)
		{
			use(0);
			for (int i = 0; i < turns; i++) {
				next(&state, 1);
			}
			use(state);
		}
	END
	clang -g -Os -shared -fPIC -o stirred stirred.c
	expect_lacks "$(objdump -l --disassemble=stir stirred | sed -n '/<stir>:/,$p')" stirred.c:4
	probe -x ./stirred -D stirred.c:4
	expect_contains "$err" 'the compiler has sent some paths around it'
}

test_a_function_that_inlines_to_next_to_nothing_is_warned_of() {
	printf '%s\n' 'static int twice(int n)' '{' 'return 2 * n;' '}' 'int some(int n) { return twice(n); }' \
		'int none(void) { return twice(21); }' >tiny.c
	clang -g -O2 -shared -fPIC -o tiny tiny.c
	expect_equal "$(readelf --debug-dump=info tiny | grep -c DW_TAG_inlined_subroutine)" 1
	probe -x ./tiny -D tiny.c:3
	expect_contains "$err" 'the compiler may have folded away some calls of its function'
}

test_a_call_that_is_merged_with_its_twin_is_warned_of() {
	local compiler
	cat >twins.c <<-'END'
		static int width(const unsigned char *p)
		{
			return (p[0] << 8 | p[1]) * p[2] + p[3] * p[4] - p[5];
		}
		int once(const unsigned char *p) { return width(p); }
		int twice(const unsigned char *p, void (*change)(void))
		{
			int first = width(p);
			if (CHANGES) change();
			return first + width(p);
		}
	END
	for compiler in gcc clang; do
		$compiler -DCHANGES=0 -g -O2 -shared -fPIC -o merged twins.c
		expect_equal "$(readelf --debug-dump=info merged | grep -c DW_TAG_inlined_subroutine)" 2
		probe -x ./merged -D twins.c:3
		expect_contains "$err" 'the compiler may have folded away some calls of its function'
		probe -x ./merged -D width
		expect_contains "$err" 'The hits of width may differ from its calls: the compiler may have folded'
		$compiler -DCHANGES=1 -g -O2 -shared -fPIC -o apart twins.c
		probe -x ./apart -D twins.c:3 -D width
		expect_equal "$err" ''
	done
}

test_a_function_whose_only_inlined_copy_is_gone_is_warned_of_without_the_source() {
	printf '%s\n' 'int get(void);' 'int is_blank(int c) { return c == 9 || c == 32; }' \
		'void skip(void) { while (is_blank(32) && get()) continue; }' >blank.c
	gcc -g -O2 -fPIE -shared -o blank blank.c
	expect_lacks "$(readelf --debug-dump=info blank)" DW_TAG_inlined_subroutine
	rm blank.c
	probe -x ./blank -D is_blank
	expect_contains "$err" 'the compiler may have folded away some calls'
	probe -x ./blank -D skip
	expect_equal "$err" ''
}

test_a_call_that_the_loader_fills_in_is_no_folded_call() {
	local options
	printf '%s\n' 'int sum;' '__attribute__((noinline)) int add(int n)' '{' 'return sum += n;' '}' \
		'int middle(int n) { return add(n) * 3; }' 'int last(int n) { return add(n + 1); }' >calls.c
	for options in '' -fno-plt -mcmodel=large -xc++; do
		$CC -g -O2 -shared -fPIC $options -o calls calls.c
		probe -x ./calls -D calls.c:4
		expect_equal "$err" ''
	done
	$CC -g -O2 -fno-pie -r -nostdlib -o calls.ko calls.c
	probe -m ./calls.ko -D calls.c:4
	expect_equal "$err" ''
}

# As gcc 16 leaves it.
test_a_line_that_a_head_and_its_part_both_mark_hits_once() {
	cat >split.c <<-'END'
		void use(int);
		static __attribute__((noinline)) void rest(int n) asm("work.part.0");
		static void rest(int n)
		{
		#line 20
			use(n);
		}
		#line 10
		void work(int n)
		{
			if (n < 9)
				return;
		#line 20
			asm volatile("");
			rest(n);
		}
	END
	$CC -g -O2 -shared -fPIC -o split split.c
	probe -x ./split -D split.c:20
	expect_equal "$(wc -l <<<"$out") ${out##*:}" "1 $(symbol_address split 'work\.part\.0')"
}

test_a_disabled_assertion_is_no_folded_call() {
	cat >asserting.c <<-'END'
		#define ASSERT(condition) do { } while (0)
		static int width(const unsigned char *p)
		{
			return (p[0] << 8 | p[1]) * p[2] + p[3] * p[4] - p[5];
		}
		int once(const unsigned char *p)
		{
			ASSERT(width(p + 6));
			return width(p);
		}
	END
	$CC -g -O2 -shared -fPIC -o asserting asserting.c
	probe -x ./asserting -D asserting.c:4
	expect_equal "$err" ''
}

test_no_probe_is_on_a_repeated_instruction() {
	printf '%s\n' '.file 1 "fill.c"' '.type fill, @function' fill: '.loc 1 1' 'mov %rsi, %rcx' '.loc 1 2' \
		'xor %eax, %eax' '.loc 1 3' 'rep stosb' '.loc 1 4' ret '.size fill, . - fill' >fill.s
	$CC -g -shared -nostdlib -o fill fill.s
	probe -x ./fill -D fill.c:3
	expect_contains "$out" "$(printf ':0x%x' $(($(entry_offset fill fill) + 3)))"
	probe_fails 'fill+5 is a repeated string instruction' -x ./fill -D fill+5
}

# As Go and newer clang write a function that needs no prologue: its opening line has no row.
test_a_first_statement_at_the_entry_is_numbered() {
	printf '%s\n' 'int total;' 'int add(int n)' '{' 'total += n;' 'return total;' '}' >add.c
	$CC -g -O2 -gno-statement-frontiers -gno-variable-location-views -fcf-protection=none -S add.c
	sed -i '/\.loc 1 3 /d; 0,/\.loc 1 4 .*/s//& prologue_end/' add.s
	$CC -shared -Wl,-Bsymbolic -o add add.s
	probe -x ./add -L add:2+1
	expect_contains "$out" '2  total += n;'
	probe -x ./add -D 'add;total+=*'
	expect_matches "$out" ":$(entry_offset add add)\$"
}

test_a_loop_on_one_line_is_warned_of() {
	local source
	printf '%s\n' 'void use(int);' 'void f(int n)' '{' 'for (int i = 0; i < n; i++) use(i);' 'do { use(n); } while (0);' \
		'REPEAT(n);' '}' >loop.c
	$CC -g -shared -fPIC '-DREPEAT(n)=while (n--) use(n)' -o loop loop.c
	for source in . /dev/null; do
		probe -x ./loop -s $source -D f:2 -D f:3 -D f:4
		expect_equal "$err" 'Warning: The hits of f:2 may differ from its passes: a whole loop lies on it.'
	done
}

# Each line runs once in each call, or in each turn, however the text around it reads.
test_macros_and_dead_text_cause_no_warning() {
	cat >text.c <<-'END'
		#define for_each_item(i, n) for (int i = 0; i < (n); i++)
		#define TRY(call) do { if (call) return -1; } while (0)
		int use(const char *, int);
		_Noreturn void die(void);
		int f(int n)
		{
		    TRY(use("} return;", '{'));
		#ifdef ABSENT
		    return 0;
		#endif
		    use("first", n); /* goto
		    out; } */
		    for_each_item(i, n) {
		        if (use("", i) < 0)
		            die();
		        use("turn", i);
		    }
		    return use("last", n) + 1;
		}
	END
	$CC -g -O2 -shared -fPIC -o text text.c
	probe -x ./text -D 'a=f;*first*' -D 'b=f;use(?turn*' -D 'c=f;*last*'
	expect_equal "$err" ''
}

test_source_that_is_not_the_programs_does_not_move_a_probe() {
	local wanted text
	probe -x "$fast" -D jumps:10
	wanted=$out
	for text in '{' '}' 'if (' 'do' 'case' 'goto x;' '{ break; }' '#if' '/*' '"' '{ for (;;) do x: }' 'f() { {{{{{{{{{{{{{{'; do
		yes "$text" | head -n 2000 >lines.c || true
		probe -x "$fast" -s . -D jumps:10
		expect_equal "$out" "$wanted"
	done
}

test_listing_stops_at_the_end_of_the_function() {
	probe -x "$fast" -L use
	expect_equal "$out" "<use@$source:0>" '      0  APART int use(int value)' '         {' $'      2  \tsink = value;' \
		$'      3  \treturn sink;' '         }'
	probe -x "$fast" -L clamp:4-99
	expect_equal "$out" "<clamp@$source:4>" $'      4  \tsink = value;' $'      5  \treturn value;' '         }'
}

test_every_numbered_line_can_be_probed() {
	local number specs=()
	probe -x "$fast" -L lines.c
	expect_equal "$(tail -n +2 <<<"$out" | cut -c10-)" "$(<"$source")"
	for number in $(tail -n +2 <<<"$out" | cut -c1-7); do specs+=(-D "l$number=lines.c:$number"); done
	probe -x "$fast" --inexact "${specs[@]}"
	expect_equal "$(cut -d' ' -f1 <<<"$out" | uniq | wc -l)" $((${#specs[@]} / 2))
}

test_source_as_people_save_it() {
	printf '\xef\xbb\xbfint f(int a)\r\n{\r\n\treturn a; /* caf\xe9 \e[31m } */\r\n}\r\nint main(void) { return f(0); }' >saved.c
	$CC -g -o saved saved.c
	probe -x ./saved -L f
	expect_equal "$out" "<f@$PWD/saved.c:0>" '      0  int f(int a)' '         {' \
		$'      2  \t''return a; /* caf\xe9 \x1b[31m } */' '      3  }'
	probe -x ./saved -D 'f;return*/'
}

test_source_that_has_moved() {
	mkdir -p old/sub new
	cp "$source" old/sub
	(cd old && $CC -g -o ../program sub/lines.c)
	mv old/sub new
	probe_fails "Tried $PWD/old/sub/lines.c. Say where the source tree is with -s DIR." -x ./program -L use
	probe_fails 'Failed to find source file path.' -x ./program -s old -D 'use;sink*'
	probe -x ./program -D use:2
	probe -x ./program -s new -L use:2+1
	expect_equal "$out" '<use@new/sub/lines.c:2>' $'      2  \tsink = value;'
	sed -i '10,$d' new/sub/lines.c
	probe_fails 'Source file is shorter than expected.' -x ./program -s new -L use
}

test_a_caret_marks_the_fault() {
	probe_misused $'\n  e=use:1x a\n        ^~\n' -D 'e=use:1x a'
	expect_contains "$err" 'non-digit char in line number.'
	probe_misused $'\n  é@"a.c\n    ^\n' -D 'é@"a.c'
	probe_misused $'\n  use a b[,x]\n          ^~~\n' -D 'use a b[,x]'
}

test_recursion_that_has_become_a_loop_is_no_folded_call() {
	cat >chain.c <<-'END'
		struct link { struct link *next; volatile int seen; };
		void visit(struct link *link)
		{
		    link->seen = 1;
		    if (link->next)
		        visit(link->next);
		}
	END
	$CC -g -O2 -fno-inline -fno-semantic-interposition -shared -fPIC -o chain chain.c
	expect_equal "$(objdump --disassemble=visit chain | grep -c call || true)" 0
	probe -x ./chain -D chain.c:4
	expect_equal "$err" ''
}
