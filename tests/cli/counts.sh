# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016
# What would give a false count or value, or rests on a name alone, is mended or refused.
# needs: kmod

# shellcheck source=tests/lib/pieces.sh
source "$TOP/tests/lib/pieces.sh"

# compile NAME [OPTION...]: a library from the C on stdin.
compile() { cat >"$1.c" && $CC -g -O2 -shared -fPIC -o "$1" "$1.c" "${@:2}"; }

test_function_that_opens_with_a_loop() {
	compile loops -fno-align-loops <<-'EOF'
		void spin(volatile int *left) { do --*left; while (*left > 0); }
		int again(volatile int *left)
		{
			return --*left > 0 ? again(left) : 0;
		}
	EOF
	probe_fails 'The hits of spin would be miscounted.' -x ./loops -D spin
	expect_contains "$err" '--inexact'
	probe -x ./loops --inexact -D spin
	expect_equal "${out##*:}" "$(entry_offset loops spin)"
	probe -x ./loops -D 'spi*'
	expect_contains "$err" 'one call may hit several times'
	# The kernel's return probe would hit for each turn too.
	probe -x ./loops -D spin%return
	expect_matches "$out" '^p:[^ ]* [^ ]*$'
	compile loops -fno-align-loops -fno-semantic-interposition -O1 -foptimize-sibling-calls <<<"$(<loops.c)"
	probe -x ./loops -D again
	expect_matches "$err" 'A jump inside again|a call of again from itself into a loop'
}

test_one_place_that_cannot_be_probed() {
	compile locked <<-'EOF'
		static inline __attribute__((always_inline)) void bump(int *n, int is_shared)
		{
			if (is_shared) asm volatile("lock incl %0" : "+m"(*n)); else asm volatile("incl %0" : "+m"(*n));
		}
		void shared(int *n) { bump(n, 1); }
		void private(int *n) { bump(n, 0); }
	EOF
	probe_fails '1 of its 2 places cannot be probed' -x ./locked -D locked.c:3
	probe_fails 'would be miscounted' -x ./locked bump
	expect_equal "$(<tracefs/uprobe_events)" ''
	probe -x ./locked --inexact -D bump
	expect_equal "${out##*:}" "$(entry_offset locked private)"
	expect_contains "$err" 'Skipped 1 of 2 places'
}

test_calls_that_go_to_the_vdso() {
	probe_fails vDSO -x libc -D gettimeofday
	probe -x libc --inexact -D gettimeofday
}

test_scopes_past_the_limit() {
	local depth
	for depth in 500 520; do
		{
			echo 'int deep(void) { volatile int n = 0;'
			seq -f '{ volatile int n = %g;' $depth
			echo 'return n;'
			seq -f '} /* %g */' 0 $depth
		} | compile deep$depth -O0
	done
	probe -x ./deep500 -D 'deep500.c:502 n'
	expect_contains "$(objdump -d deep500 | grep -F 'movl   $0x1f4,')" "$(printf -- '-%#x(%%rbp)' "$(sed -E 's/.* n=-([0-9]+)\(%bp\).*/\1/' <<<"$out")")"
	probe_fails nested -x ./deep520 -D 'deep520.c:522 n'
}

# A library's clients may unwind, so it gets the kernel's return probe only for code that was read.
test_allocator_is_not_trusted_by_its_name() {
	compile own -fno-builtin -Wl,-Bsymbolic <<-'EOF'
		void (*hook)(void);
		void *malloc(unsigned long size);
		unsigned long strlen(const char *text);
		__attribute__((noipa)) static int log(int n) { hook(); return n; }
		int calls_own(int n) { return log(n) + 1; }
		int allocates(int n) { return !malloc(n); }
		int measures(const char *text) { return !strlen(text); }
	EOF
	probe -x ./own -D calls_own%return -D allocates%return -D measures%return
	expect_equal "$(cut -c1 <<<"$out")" p p r
}

test_cast_does_not_take_in_what_lies_beside_a_value() {
	compile casts <<-'EOF'
		struct pair { unsigned char small; int n, next; };
		int take(int n, struct pair *pair, char *bytes) { return n + pair->n + *bytes; }
	EOF
	probe -x ./casts -D 'take a=n:s64 b=pair->n:x64 c=pair->small:s32 d=bytes[1]:u32 e=n:u8'
	expect_equal "${out#* * }" 'a=%di:s32 b=+4(%si):x32 c=+0(%si):u8 d=+1(%dx):u32 e=%di:u8'
	expect_equal "$err" ''
}

test_global_is_not_typed_by_a_declaration_that_is_larger() {
	echo 'extern long total; long wrong(void) { return total; }' >wrong.c
	echo 'int total = 1;' >total.c
	echo 'int main(void) { return 0; }' >main.c
	$CC -c total.c
	$CC -g -o program main.c wrong.c total.o
	probe_fails "'total'" -x ./program -D 'main total'
}

# As without CONFIG_KALLSYMS_ALL, the mock kernel knows only the module's functions.
test_variable_that_moves_when_its_module_is_reloaded() {
	echo 'static volatile int level = 1; int get(void) { return level; }' >level.c
	$CC -g -O2 -r -nostdlib -o level.ko level.c
	load_module level.ko
	mkdir sys/module/pie_ces/sections
	echo 0xffffffffc0001000 >sys/module/pie_ces/sections/.data
	probe_fails 'only until the module is reloaded' --symfs root -m pie_ces -D 'get level'
	probe --inexact --symfs root -m pie_ces -D 'get level'
	expect_contains "$out" 'level=@0xffffffffc0001000:s32'
}
