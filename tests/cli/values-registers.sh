# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Values whose register the debug info misnames or loses. Registers are expected from objdump.
# needs: clang gcc-powerpc64le-linux-gnu

build_narrow() { "$1" -O2 "${@:2}" -g -shared -fPIC -nostdlib -o narrow.so "$SOURCES/narrow.c"; }

narrow_line() { echo "narrow.c:$(line_of "$SOURCES/narrow.c" "$1")"; }

# register_set_by FUNCTION PATTERN: the destination of the first instruction that matches.
register_set_by() {
	powerpc64le-linux-gnu-objdump --no-show-raw-insn "--disassemble=$1" narrow.so |
		awk -v pattern="$2" '!found && $2 " " $3 ~ pattern { found = 1; print "%gpr" substr($3, 2) + 0 }'
}

debug_info_of_narrow() { readelf --debug-dump=loc narrow.so; }

test_spe_numbers_are_integer_registers() {
	build_narrow clang --target=powerpc64le-linux-gnu
	expect_matches "$(debug_info_of_narrow)" 'DW_OP_regx: 12[0-3][0-9]'
	probe -x narrow.so -D "$(narrow_line 'both live') second"
	expect_contains "$out" " second=$(register_set_by narrow '^subf? '):x32"
}

test_entry_value_is_found_in_a_saved_register() {
	local level
	for level in -O2 -Os; do
		build_narrow powerpc64le-linux-gnu-gcc "$level"
		expect_contains "$(debug_info_of_narrow)" 'DW_OP_entry_value: (DW_OP_reg3'
		probe -x narrow.so -D "$(narrow_line 'both live') first"
		expect_contains "$out" " first=$(register_set_by narrow '^mr r[0-9]+,r3$'):s32"
	done
}

test_entry_value_is_refused_once_its_copy_is_overwritten() {
	build_narrow powerpc64le-linux-gnu-gcc
	expect_equal "$(register_set_by reused '^mr r[0-9]+,r3$')" "$(register_set_by reused '^lw[az] ')"
	probe_fails 'has been overwritten' -x narrow.so -D "$(narrow_line 'first is dead') first"
}

# No code reads s.a any more, so only the source shows that it has not been assigned to.
test_source_for_the_checks_is_found_under_s() {
	mkdir built
	printf '%s\n' 'void use(long); struct three { long a, b, c; };' 'void kept(struct three s)' '{' 'use(s.a);' \
		'use(1);' 'use(2);' '}' >built/kept.c
	(cd built && gcc -O2 -g -shared -fPIC -o ../kept.so kept.c)
	probe -x kept.so -D 'kept:3 s.a'
	mv built moved
	probe_fails 'neither the code nor the source confirms' -x kept.so -D 'kept:3 s.a'
	probe -x kept.so -s moved -D 'kept:3 s.a'
	expect_contains "$out" ' a=+16(%sp):s64'
	sed -i '1i /* a new line */' moved/kept.c
	probe_fails 'neither the code nor the source confirms' -x kept.so -s moved -D 'kept:3 s.a'
}

test_explain_names_the_function_whose_variable_is_read() {
	local address
	printf '%s\n' 'void use(long); static inline __attribute__((always_inline)) void inner(long x)' '{' 'use(x);' '}' \
		'void outer(long x)' '{' 'inner(x * 3);' '}' >nested.c
	gcc -g -shared -fPIC -o nested.so nested.c
	address=0x$(objdump --disassemble=outer nested.so | awk '/call/ { print substr($1, 1, length($1) - 1) }')
	probe -x nested.so --explain "$address"
	expect_matches "$out" 'function +inner at [^ ]*nested.c:3'
	probe -x nested.so --explain "$address x"
	expect_matches "$out" 'function +outer at [^ ]*nested.c:7'
	expect_lacks "$out" inner
}

# clang loads the table's address for line 5 at the start of outer(), before n has a value.
test_an_early_load_is_not_the_start_of_an_unoptimized_copy() {
	cat >early.c <<-'END'
		long table[2], use(long);
		static inline __attribute__((always_inline)) long inner(long n)
		{
		    use(n);
		    return use(table[n & 1]);
		}
		struct large { long d[5]; };
		long take(struct large);
		long outer(long a, struct large *b) { return inner(take(*b) + a); }
	END
	clang --target=powerpc64le-linux-gnu -O0 -g -shared -fPIC -nostdlib -o early.so early.c
	local rows early entry line
	rows=$(readelf --debug-dump=decodedline early.so | awk '$1 == "early.c" && ($2 == 4 || $2 == 5) && $2 != last { print $2, $3; last = $2 }')
	read -r early _ _ entry _ line <<<"${rows//$'\n'/ }"
	expect_equal "$early" 5
	probe -x early.so -D inner -D later=early.c:5
	expect_equal "$out" "p:probe_early/inner $PWD/early.so:$entry" "p:probe_early/later $PWD/early.so:$line"
}

# expect_assigned_first COMPILER FUNCTION
expect_assigned_first() {
	local line
	line=assigned-first.c:$(line_of "$SOURCES/assigned-first.c" "@$2")
	"$1" -O2 -g -shared -fPIC -o first.so "$SOURCES/assigned-first.c"
	probe -x first.so --explain -D "$line other"
	expect_contains "$out$err" "at $2+0"
	expect_contains "$out" ' other=%si:s32'
	probe_fails "the 'n' variable" -x first.so -D "$line n"
}

test_parameter_that_is_assigned_at_the_entry_is_not_read_as_it_was_passed() {
	expect_assigned_first gcc complement
	expect_assigned_first gcc discard
	expect_assigned_first clang discard
	expect_assigned_first clang invert_late
}
