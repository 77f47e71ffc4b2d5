# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016 # $vars, $params and $retval are for perf
# Arguments and --vars. Operands are expected from the ABI and from binutils.
# needs: clang gcc-s390x-linux-gnu

# shellcheck source=tests/lib/values.sh
source "$TOP/tests/lib/values.sh"

setup() {
	build_values optimized gcc -O2
	build_values unoptimized gcc -O0
}

program=$FIXTURES/optimized

# expect_operands SPEC OPERANDS: what follows the place in the line for $program.
expect_operands() {
	probe -x "$program" -D "$1"
	expect_equal "$(cut -d' ' -f3- <<<"$out")" "${@:2}"
}

test_bitfields_in_each_version_and_byte_order() {
	local version program=./bits.so
	echo 'struct s { int a; unsigned low : 3, high : 9; long wide : 40; };
		int f(struct s *s) { return s->low; }' >bits.c
	for version in 2 4 5; do
		gcc -O2 -gdwarf-$version -shared -nostdlib -o bits.so bits.c
		expect_operands 'f s->low s->high s->wide' 'low=+4(%di):b3@0/32 high=+4(%di):b9@3/32 wide_bits=+8(%di):b40@0/64'
		expect_contains "$err" 'the 40 bits of s->wide without their sign'
		expect_operands 'f named=s->wide s->wide:u' 'named_bits=+8(%di):b40@0/64 wide=+8(%di):b40@0/64'
		s390x-linux-gnu-gcc -O2 -gdwarf-$version -shared -nostdlib -o bits.so bits.c
		expect_operands 'f s->low s->high s->wide' 'low=+4(%r2):b3@29/32 high=+4(%r2):b9@20/32 wide_bits=+8(%r2):b40@24/64'
	done
}

test_arrays() {
	expect_operands 'members order->grid order->grid[1] order->tags:string[2] order->rest:u8[3]' \
		'grid=+14(%di):s16[6] grid_1=+20(%di):s16[3] tags=+0(+56(%di)):string[2] rest=+352(%di):u8[3]'
	expect_operands 'members order->many' 'many=+72(%di):s32[64]'
	expect_contains "$err" 'has 70 elements, of which the kernel records the first 64'
	probe_fails 'Index 4 is outside the array label' -x "$program" -D 'members order->label[4]'
	probe -x "$program" --inexact -D 'members order->label[4]'
	expect_contains "$out" ' label=+13(%di):s8'
	probe_fails 'its length is not known' -x "$program" -D 'members order->rest'
}

test_casts() {
	expect_operands 'members order->id:x order->id:u order->id:u8 order->id@user' \
		'id=+0(%di):x32 id_1=+0(%di):u32 id_2=+0(%di):u8 id_3=+u0(%di):s32'
	expect_equal "$err" ''
	expect_operands 'members order->id:s64' 'id=+0(%di):s32'
	expect_equal "$err" ''
	expect_operands 'members %di:string' '+0(%di):string'
}

test_names_are_unique() {
	expect_operands 'members order->id id=%si order->next->id' 'id_1=+0(%di):s32 id=%si id_2=+0(+48(%di)):s32'
}

test_globals() {
	local entry address
	entry=$(symbol_entry "$program" globals) address=$(address_of "$program" total)
	address="+$((address - entry))(%ip)"
	expect_operands 'globals total again=@total:s32' "total=$address:s32 again=$address:s32"
	probe_fails 'it is thread-local' -x "$program" -D 'globals per_thread'
	probe_fails "Did you mean 'total'?" -x "$program" -D 'globals @totl'
	probe_fails "The offset from 'total' must be a number" -x "$program" -D 'globals @total+99999999999999999999'
	probe_fails "The offset from 'total' must be a number" -x "$program" -D 'globals @total+x'
}

test_struct_from_another_file() {
	gcc -g -O2 -o whole "$SOURCES"/values{,-library}.c
	program=./whole expect_operands 'half_of handle->second' 'second=+8(%di):s64'
	probe_fails 'no single definition of struct opaque' -x "$program" -D 'half_of handle->second'
}

test_result() {
	expect_operands 'locals%return $retval' '%ax:s32'
	expect_operands 'last_of%return $retval->label:string' 'label=+9($retval):string'
	probe_fails 'floating-point register' -x "$program" -D 'half_of%return $retval'
	probe_fails 'members returns no value' -x "$program" -D 'members%return $retval'
}

test_params_names_what_it_leaves_out() {
	expect_operands 'escaping $params' 'extent_start=%di:s64 extent_length=%si:s64 count=%dx:s32'
	expect_contains "$err" '$params leaves out ratio: it is in a floating-point'
	expect_operands 'locals $vars' 'seed=%di:s32'
	expect_contains "$err" '$vars leaves out doubled: it has not been given a value yet'
}

test_misspelt_is_not_optimized_out() {
	probe_fails "Failed to find 'sead' in this function. Did you mean 'seed'?" -x "$program" -D 'locals sead'
	probe_fails "has no member lable. Did you mean 'label'?" -x "$program" -D 'members order->lable'
	probe_fails "Did you mean 'amount'?" -x "$program" --partial -D 'show amont'
}

test_suggested_lines_have_the_value() {
	local point points
	probe_fails 'it has not been given a value yet' -x "$program" -D 'locals doubled'
	expect_matches "$err" 'nearest lines that have it: ([^.]*)\.'
	IFS=', ' read -ra points <<<"${BASH_REMATCH[1]}"
	for point in "${points[@]}"; do probe -x "$program" -D "$point doubled"; done
}

test_computed_value_is_no_memory_read() {
	printf '%s\n' 'void use(long); void f(long unused, long n, long *p) {' 'long sum = n + 100, *next = p + 1;' 'use(n + *p);' '}' >sum.c
	gcc -g -O2 -shared -fPIC -o sum.so sum.c
	expect_contains "$(readelf --debug-dump=loc sum.so)" '(rsi): 100; DW_OP_stack_value'
	probe_fails 'it is computed from other values' -x ./sum.so -D 'sum.c:3 sum'
	program=./sum.so expect_operands 'sum.c:3 *next' 'next=+8(%dx):s64'
}

# The second copy of show() never computes its parameter.
test_partial() {
	probe_fails 'It can be read at 1 of the 2 places. --partial' -x "$program" -D 'show amount'
	expect_contains "$err" 'At show_twice+'
	probe -x "$program" --partial -D 'show amount'
	expect_matches "$out" '^p:probe_optimized/show [^ ]* amount=%[a-z]*:s32'$'\n''p:probe_optimized/show_partial [^ ]*$'
	expect_contains "$err" 'is probed without amount'
}

test_vars_format() {
	probe -x "$program" -V by_value
	expect_equal "$out" 'Available variables at by_value' $'\t@<by_value+0>' \
		$'\t\tstruct extent\textent' $'\t\tstruct point\tpoint'
	probe -x "$program" -V globals --externs --filter '*total'
	expect_equal "$out" 'Available variables at globals' $'\t@<globals+0>' $'\t\tint\t'{library_,private_,}total
	probe -x "$program" -V globals --filter none
	expect_contains "$out" $'\t\t(No matched variables)'
	probe -x "$program" -V last_of --range
	expect_contains "$out" $'\t\t[VAL]\tstruct order*\torder\t'"@<last_of+[0-$(function_symbols "$program" last_of | cut -d' ' -f5)]>"
	probe_misused "'--vars' doesn't accept arguments" -x "$program" -V 'last_of order'
}

test_range_of_an_unoptimized_parameter_starts_after_the_prologue() {
	local program=$FIXTURES/unoptimized start size body
	read -r _ _ start _ size < <(function_symbols "$program" last_of)
	body=$(objdump --dwarf=decodedline "$program" | awk -v line="$(line_of "$SOURCES/values.c" 'return order->next;')" \
		'$2 == line && !found++ { print $3 }')
	probe -x "$program" -V last_of:3 --range
	expect_contains "$out" $'\torder\t'"@<last_of+[$((body - start))-$size]>"
}

test_vars_lists_what_add_accepts() {
	local program point name listed
	for program in "$FIXTURES"/{,un}optimized; do
		for point in locals escaping "$(values_line 'inner line')" "$(values_line 'late line')" locals%return; do
			probe -x "$program" -V "$point" --externs
			listed=$out$'\n'
			for name in seed doubled ratio extent total per_thread; do
				if [[ $listed == *$'\t'$name$'\n'* ]]; then
					probe -x "$program" -D "$point $name"
				else
					probe_fails "'$name'" -x "$program" -D "$point $name"
				fi
			done
		done
	done
}

test_cyclic_types_are_refused() {
	local program=./tangled.so
	gcc -shared -nostdlib -o "$program" "$SOURCES/cyclic-types.S"
	ulimit -t 10
	[[ $PERF == */sanitize/* ]] || ulimit -v 400000
	probe_fails 'refers to itself' -x "$program" -D 'tangled alias'
	probe_fails 'contains itself' -x "$program" -D 'tangled unnamed.absent'
	probe_fails 'no members that a probe can read' -x "$program" -D 'tangled named'
	probe_fails 'its length is not known' -x "$program" -D 'tangled array'
	probe_fails 'more memory reads than the kernel allows' -x "$program" -D 'tangled ********************pointer'
	expect_operands 'tangled $params' 'pointer=+0(%di):x64'
	probe -x "$program" -V tangled
	expect_matches "$out" $'\t\t\\.\\.\\.\\*+\tpointer$'
}

test_each_spec_has_the_target_before_it() {
	local other=$FIXTURES/unoptimized
	probe -x "$program" -D locals -x "$other" -D members
	expect_matches "$out" '^p:probe_optimized/locals [^ ]*/optimized:.*p:probe_unoptimized/members [^ ]*/unoptimized:'
	probe --trace -n -x "$program" locals -x "$other" members
	expect_matches "$out" '/locals [^ ]*/optimized:.*/members [^ ]*/unoptimized:'
	probe -D locals -x "$program"
	expect_contains "$out" p:probe_optimized/locals
	probe_misused 'no probe follows the last -x' -x "$program" -D locals -x "$other"
}

test_assembly_declares_nothing() {
	gcc -g -shared -nostdlib -o hazards.so "$SOURCES/hazards.S"
	program=./hazards.so expect_operands 'long_move%return $retval' '$retval'
	probe -x ./hazards.so -D 'long_move $params'
	expect_contains "$err" 'long_move is written in assembly'
}

# clang 14 records no width, and later compilers do. The bits above it are undefined.
test_a_bitint_is_never_read_with_its_padding() {
	clang -g -O2 -shared -xc -o bitint.so - <<<'int f(unsigned _BitInt(12) n) { return n; }'
	if readelf -wi bitint.so | grep -q DW_AT_bit_size; then
		program=./bitint.so expect_operands 'f n' 'n=%di:b12@0/32'
	else
		probe_fails 'does not say how many bits this _BitInt has' -x ./bitint.so -D 'f n'
	fi
}
