# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016
# Which probe %return gets in a program. The return instructions are those that objdump shows.
# needs: g++ clang gcc-aarch64-linux-gnu libc6-dev-arm64-cross gcc-powerpc64le-linux-gnu libc6-dev-ppc64el-cross

setup() {
	local prefix
	for prefix in '' aarch64-linux-gnu- powerpc64le-linux-gnu-; do
		${prefix}gcc -g -O2 -o "${prefix}quiet" "$SOURCES/exits.c"
	done
	gcc -g -O2 -DUNWINDS -rdynamic -o exits "$SOURCES/exits.c"
	strip -o stripped exits
	clang -g -O2 -fno-pie -no-pie -DUNWINDS -o by-clang "$SOURCES/exits.c"
	g++ -g -O2 -pthread -o throws "$SOURCES/throws.cc"
}

# returns_in PROGRAM FUNCTION...: the file offsets of their return instructions.
returns_in() {
	local function address
	for function in "${@:2}"; do
		objdump --no-show-raw-insn --disassemble="$function" "$1" | awk '$2 == "ret" { print "0x" $1 }' | tr -d :
	done | while read -r address; do file_offset "$1" "$address"; done | sort | grep . || fail "no return in ${*:2}"
}

plain_sites() { sed -E 's/^p:[^ ]* [^ ]*:(0x[0-9a-f]+).*/\1/' <<<"$out" | sort; }

test_harmless_function_keeps_the_kernels_probe() {
	local function
	for function in leaf to_shared number_in is_even; do
		probe -x "$FIXTURES/quiet" -D "$function%return \$retval:x"
		expect_matches "$out" "^r:.*:$(entry_offset "$FIXTURES/quiet" $function) \\\$retval:x[0-9]+\$"
	done
}

test_others_sit_on_the_exits() {
	local program function
	probe -x "$FIXTURES/throws" -D 'plugin%return $retval'
	expect_equal "$out" "p:probe_throws/plugin__return $FIXTURES/throws:$(returns_in "$FIXTURES/throws" plugin) %ax:s32"
	for program in exits stripped; do
		for function in with_cold_exit with_cold_case; do
			probe -x "$FIXTURES/$program" -D $function%return
			expect_equal "$(plain_sites)" "$(returns_in "$FIXTURES/exits" $function $function.cold)"
		done
		probe -x "$FIXTURES/$program" -D to_private%return
		expect_equal "$(plain_sites)" "$(returns_in "$FIXTURES/exits" private_half)"
	done
	probe -x "$FIXTURES/by-clang" -D with_cold_case%return
	expect_equal "$(plain_sites)" "$(returns_in "$FIXTURES/by-clang" with_cold_case)"
}

test_reader_of_the_return_address() {
	local program
	for program in "$FIXTURES"/*quiet; do
		probe -x "$program" -D my_caller%return
		expect_matches "$out" '^p:'
		probe -x "$program" -D leaf%return
		expect_matches "$out" '^r:'
	done
}

test_tail_call_in_a_program_that_unwinds() {
	probe -x "$FIXTURES/quiet" -D through_pointer%return
	expect_matches "$out" '^r:'
	probe_fails 'can end with a jump through a pointer' -x "$FIXTURES/exits" -D through_pointer%return
	probe_fails 'can end with a jump to ' -x "$FIXTURES/exits" -D number_in%return
	expect_matches "$err" 'jump to (__isoc23_)?strtol,'
	probe_fails 'can end with a jump to leaf' -x "$FIXTURES/exits" -D to_shared%return
	expect_contains "$err" '--trace --calls follows its calls without harm. --uretprobe'
	probe --uretprobe -x "$FIXTURES/exits" -D to_shared%return
	expect_equal "$out" "r:probe_exits/to_shared__return $FIXTURES/exits:$(entry_offset "$FIXTURES/exits" to_shared)"
	probe -x "$FIXTURES/exits" -D 'to_*%return'
	expect_equal "$(plain_sites)" "$(returns_in "$FIXTURES/exits" private_half)"
	expect_contains "$err" 'Skipped 1 function. The returns of to_shared'
}

test_a_jump_to_the_linkers_epilogue_is_a_return() {
	local jump
	printf '%s\n' 'int use(int);' 'int keeps(int a, int b, int c) { return use(use(use(0) + a) + b) + c + a + b; }' |
		powerpc64le-linux-gnu-gcc -g -Os -shared -fPIC -o small.so -xc -
	jump=$(powerpc64le-linux-gnu-objdump --disassemble=keeps small.so | awk '/<_restgpr0_/ { print "0x" $1 }' | tr -d :)
	probe -x small.so -D keeps%return
	expect_equal "$(plain_sites)" "$(file_offset small.so "$jump")"
}

test_function_that_never_returns() { probe_fails 'exit never returns.' -x libc -D exit%return; }

# A return instruction has yet to take the return address off the stack.
test_stack_operands_mean_the_same() {
	probe -x "$FIXTURES/throws" -D 'plugin%return a=$stack1 b=+0(-8(%sp)) c=+4($retval):u8'
	expect_matches "$out" ' a=\$stack2 b=\+0\(\+0\(%sp\)\) c=\+4\(%ax\):u8$'
	probe_fails 'does not have %ip before it has returned' -x "$FIXTURES/throws" -D 'plugin%return %ip'
}

# Version 1 of the format, as the first release wrote it for any return probe.
test_stored_return_probe_moves_to_the_exits() {
	cp "$FIXTURES/throws" .
	probe --uretprobe -x throws --export plan 'plugin%return $retval'
	probe --apply plan
	expect_equal "$(<tracefs/uprobe_events)" "p:probe_throws/plugin__return $PWD/throws:$(returns_in throws plugin) %ax:s32"
	probe --apply plan
	expect_contains "$err" 'Unchanged event'
	rm throws
	probe -n --apply plan --undo
	expect_contains "$err" 'Removed event: probe_throws:plugin__return'
}

test_cached_return_probe_moves_to_the_exits() {
	probe --uretprobe --cache -x "$FIXTURES/throws" 'plugin%return $retval'
	probe -x "$FIXTURES/throws" -D %plugin__return
	expect_equal "$(plain_sites)" "$(returns_in "$FIXTURES/throws" plugin)"
}

# As in glibc 2.42, malloc ends in a function that calloc shares.
test_the_c_librarys_malloc_is_never_refused() {
	local name
	cat >malloc.c <<-'EOF'
		void *(*grow)(unsigned long);
		static __attribute__((noipa)) void *slowly(unsigned long size) { return (char *)grow(size) + 16; }
		void *malloc(unsigned long size) { return slowly(size); }
		void *calloc(unsigned long count, unsigned long size) { return slowly(count * size); }
	EOF
	for name in libc.so.6 libother.so; do gcc -O2 -shared -fPIC -nostdlib -Wl,-soname,$name -o $name malloc.c; done
	probe -x ./libc.so.6 -D 'malloc%return $retval'
	expect_matches "$out" '^r:'
	probe_fails 'can end with a jump to slowly' -x ./libother.so -D 'malloc%return $retval'
}

# Both are returned in memory, although their types would fit two registers.
test_results_that_leave_the_usual_convention_are_refused() {
	local pair='struct pair { long a, b; };'
	gcc -g -O2 -shared -xc -o foreign - <<<"$pair __attribute__((ms_abi)) struct pair make(long n) { return (struct pair){ n, 1 }; }"
	probe_fails 'usual calling convention' -x foreign --inexact -D "make%return \$retval.a"
	clang -g -O2 -shared -xc -o atomic - <<<"${pair/long/_Atomic int} struct pair make(int n) { return (struct pair){ n, 1 }; }"
	probe_fails 'does not tell where' -x atomic --inexact -D "make%return \$retval.a"
}

test_a_block_with_a_symbol_of_its_own_is_no_function() {
	clang -g -fbasic-block-sections=all -shared -xc -o blocks - <<<'int f(int n) { if (n) return 2; return 3; }'
	nm blocks | grep -q 'f\.__part\.1'
	probe -x blocks -D f
	expect_equal "${out##*:}" "$(entry_offset blocks f)"
}

test_a_jump_to_the_return_thunk_is_a_return() {
	gcc -g -O2 -mfunction-return=thunk -fcf-protection=none -shared -xc -o thunked - <<<'int f(int n) { return n + 2; }'
	probe -x thunked -D f%return
	expect_equal "${out##*:}" "$(entry_offset thunked f)"
}

test_a_jump_through_a_retpoline_is_not_overlooked() {
	local source='int (*next)(int); int f(int n) { return n ? next(n) : 7; }' options
	for options in 'gcc -mindirect-branch=thunk' 'gcc -mindirect-branch=thunk -s' 'clang -mretpoline'; do
		$options -O2 -fcf-protection=none -shared -fPIC -xc -o retpolined - <<<"$source"
		probe_fails 'It can end with a jump through a pointer' -x retpolined -D f%return
	done
	gcc -O2 -mindirect-branch=thunk-inline -fcf-protection=none -shared -fPIC -xc -o retpolined - <<<"$source"
	probe_fails 'has a retpoline among its own code' -x retpolined -D f%return
}
