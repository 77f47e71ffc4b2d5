# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Which instructions a function's name leads to.
# needs: clang zstd

# shellcheck source=tests/lib/pieces.sh
source "$TOP/tests/lib/pieces.sh"

setup() {
	build_program program
	build_module module.ko
	build_vmlinux vmlinux
	nm program >symbols
	grep -q 'log_path\.cold' symbols
	grep -q 'split\.part' symbols
}

offsets() { grep -o ':0x[0-9a-f]*' <<<"$out" | tr -d : | sort; }

test_offline_address_is_recomputed_from_symbols() {
	local start size second
	read -r _ _ start _ size < <(function_symbols "$FIXTURES/vmlinux" plain)
	second=0x$(objdump --disassemble=plain --no-show-raw-insn "$FIXTURES/vmlinux" | awk -F: '/^ *[0-9a-f]+:/ && ++n == 2 { print $1 }' | xargs)
	probe -k "$FIXTURES/vmlinux" -D "e=$second"
	expect_equal "$out" "p:probe/e plain+$((second - start))"
	((size % 16)) || fail 'the fixture has no padding after plain'
	probe_fails 'lies in no symbol' -k "$FIXTURES/vmlinux" -D "$(printf 0x%x $((start + size)))"
	probe_fails 'is not in the code' -k "$FIXTURES/vmlinux" -D 0x10
	probe_fails 'is bigger than the size of plain' -k "$FIXTURES/vmlinux" -D "plain+$size"
}

test_clone_is_probed_under_its_symbol() {
	local symbol file
	symbol=$(function_symbols "$FIXTURES/module.ko" 'cloned\..*' | cut -d' ' -f1)
	strip -g -o bare.ko "$FIXTURES/module.ko"
	for file in "$FIXTURES/module.ko" ./bare.ko; do
		probe -m "$file" -D cloned -D cloned%return
		expect_equal "$out" "p:probe/cloned pie_ces:$symbol+0" "r:probe/cloned__return pie_ces:$symbol+0"
	done
}

test_subsections_and_init_text() {
	probe -m "$FIXTURES/module.ko" -D rarely -D early -D far_away
	expect_equal "$out" 'p:probe/rarely pie_ces:rarely+0' 'p:probe/early pie_ces:early+0' \
		'p:probe/far_away pie_ces:far_away+0'
}

test_function_with_only_ranges() {
	build_library lib.so
	expect_contains "$(readelf -wi lib.so | grep -A8 ': log_path$')" DW_AT_ranges
	probe -x lib.so -D 'log_path rank path:string'
	expect_equal "$out" "p:probe_lib/log_path $PWD/lib.so:$(entry_offset lib.so log_path) rank=%di:s32 path_string=+0(%si):string"
}

test_second_executable_segment() {
	local kind
	for kind in -pie -no-pie; do
		build_program program $kind "$SECOND_SEGMENT"
		expect_equal "$(readelf -lW program | grep -c 'LOAD.* E ')" 2
		probe -x program -D far_away
		expect_equal "$(offsets)" "$(entry_offset program far_away)"
	done
}

test_static_namesakes_are_told_apart() {
	local addresses first second start
	mapfile -t addresses < <(symbol_entry "$FIXTURES/vmlinux" helper | sort)
	start=$(symbol_address "$FIXTURES/vmlinux" rarely)
	first=_text+$((addresses[0] - start)) second=_text+$((addresses[1] - start))
	strip -g --keep-file-symbols -o bare "$FIXTURES/vmlinux"
	for file in "$FIXTURES/vmlinux" bare; do
		probe -k "$file" -D helper
		expect_equal "$out" "p:probe/helper $first" "p:probe/helper $second"
		probe -k "$file" -D helper@pieces-other.c%return
		expect_equal "$out" "r:probe/helper__return $second"
		probe_fails "Probe point 'helper@other.c' not found." -k "$file" -D helper@other.c
	done
	probe -m "$FIXTURES/module.ko" -D helper@pieces-other.c
	[[ $out =~ pie_ces:([a-z_]+)\+([0-9]+)$ && ${BASH_REMATCH[1]} != helper ]] || fail "$out"
	expect_equal "$((BASH_REMATCH[2] + $(symbol_address "$FIXTURES/module.ko" "${BASH_REMATCH[1]}")))" \
		"$(symbol_address "$FIXTURES/module.ko" helper | xargs printf '%d\n' | sort -n | tail -n1)"
}

test_inlined_copies_are_probed() {
	local address
	probe -x "$FIXTURES/program" -D inlined
	expect_equal "$(offsets | wc -l)" 2
	for address in $(offsets); do
		expect_contains "$(addr2line -fie "$FIXTURES/program" "$address")" run_pieces
	done
	probe_fails "Probe point 'inlined' not found." -x "$FIXTURES/program" --no-inlines -D inlined
	probe_fails 'is an inlined function and has no return point' -x "$FIXTURES/program" -D inlined%return
	probe_fails 'Too many( > 1) probe point found.' -x "$FIXTURES/program" --max-probes 1 -D inlined
}

test_cold_and_part_are_left_out_unless_named() {
	local program=$FIXTURES/program
	probe -x "$program" -D 'log_p*'
	expect_equal "$(offsets)" "$(entry_offset "$program" log_path)"
	probe -x "$program" -D log_path.cold
	expect_equal "$(offsets)" "$(entry_offset "$program" 'log_path\.cold')"
	probe_fails 'is not the entry of a function' -x "$program" -D log_path.cold%return
	probe -x "$program" -D split
	expect_lacks "$out" ":$(entry_offset "$program" 'split\.part\.0')"
	probe -x "$program" -D split%return
	expect_equal "$(offsets)" "$(entry_offset "$program" split)"
	expect_contains "$err" '2 inlined copies of split are left out'
	probe -x "$program" -D split.part.0
	expect_equal "$(offsets)" "$(entry_offset "$program" 'split\.part\.0')"
}

test_sole_part_is_probed_with_a_warning() {
	build_program program -ffunction-sections -Wl,--gc-sections
	expect_equal "$(symbol_entry program split || true)" ''
	probe -x program -D split%return
	expect_equal "$(offsets)" "$(entry_offset program 'split\.part\.0')"
	expect_contains "$err" 'only the later part of split'
}

# The rows of a function that the linker drops start at 0, and those of this one reach the other code.
test_rows_of_discarded_code_place_no_probe() {
	local options
	{
		echo 'volatile int sink; void dead(int n) {'
		seq -f 'sink += n * %g;' 900
		printf '%s\n' '}' 'int live(int n)' '{' 'return sink = n;' '}' 'int main(int n) { return live(n); }'
	} >long.c
	for options in -g '-gdwarf-4 -gsplit-dwarf' '-g -gsplit-dwarf'; do
		# shellcheck disable=SC2086 # several options
		gcc $options -ffunction-sections -Wl,--gc-sections -o long long.c
		probe -x long -D 'live n'
		# That follows the store of n, which ends the prologue.
		expect_contains "$out" "long:0x$(objdump -d --disassemble=live long | awk -F '[ :]+' 'stored { print $2; exit } /%edi,/ { stored = 1 }') "
	done
	# So high a number leaves the table to libdw, which cannot keep those rows apart.
	sed -i 's/^int main/#line 300000000\n&/' long.c
	gcc -g -ffunction-sections -Wl,--gc-sections -o long long.c
	probe -x long -D 'live n'
	expect_contains "$out" "long:$(entry_offset long live) n=%di"
}

test_padding_is_left_out() {
	objcopy --add-symbol '__pfx_plain=.text:1,function' "$FIXTURES/module.ko" module.ko
	probe -m ./module.ko -D '*plain'
	expect_equal "$out" 'p:probe/plain pie_ces:plain+0'
}

test_compressed_modules() {
	local tool
	for tool in xz:xz zstd:zst gzip:gz; do
		${tool%:*} -c <"$FIXTURES/module.ko" >"module.ko.${tool#*:}"
		probe -m "./module.ko.${tool#*:}" -D 'plain number'
		expect_equal "$out" 'p:probe/plain pie_ces:plain+0 number=%di:s32'
		truncate -s 500 "module.ko.${tool#*:}"
		probe_fails 'is damaged or truncated' -m "./module.ko.${tool#*:}" -D plain
	done
	objcopy --compress-debug-sections=zlib "$FIXTURES/module.ko" module.ko
	probe -m ./module.ko -D 'plain number'
	expect_equal "$out" 'p:probe/plain pie_ces:plain+0 number=%di:s32'
}

test_debug_file_is_matched_by_build_id() {
	local id path
	id=$(build_id "$FIXTURES/module.ko")
	path=root/usr/lib/debug/.build-id/${id:0:2}/${id:2}.debug
	mkdir -p "${path%/*}"
	strip -g -o module.ko "$FIXTURES/module.ko"
	objcopy --only-keep-debug "$FIXTURES/module.ko" "$path"
	probe --symfs root -m ./module.ko -D 'rarely number'
	expect_equal "$out" 'p:probe/rarely pie_ces:rarely+0 number=%di:s32'
	build_module "$path" -O1
	probe_fails 'no debug info' --symfs root -m ./module.ko -D 'rarely number'
}

test_clang_and_old_dwarf() {
	local compiler
	for compiler in clang 'clang -gdwarf-4' 'gcc -gdwarf-2' 'gcc -gdwarf-4'; do
		CC=$compiler build_program program -fno-inline-functions -w
		probe -x program -D 'plain@pieces.c request->extent.length'
		expect_equal "$out" "p:probe_program/plain $PWD/program:$(entry_offset program plain) length=+24(%si):s64"
	done
}

test_recursion_that_became_a_loop() {
	local compiler name
	for compiler in 'gcc -O2' 'gcc -O2 -gdwarf-4' 'clang -O2' 'clang -Os -x c++' 'gcc -O1' 'gcc -O0'; do
		$compiler -g -shared -fPIC -fno-semantic-interposition -nostdlib -o lib.so "$SOURCES/recursion.c"
		for name in by_{tail_call,both,inlined_tail_call,real_call,loop,pointer,part}; do
			probe -x lib.so -D "$name"
			[[ $err != *"turned a call of $name from itself into a loop"* ]] || echo "$name"
		done >warned
		# In clang's inlined copy, the first instruction is in the loop, and so each call hits.
		case $compiler in
		*-O[01]) expect_equal "$(<warned)" '' ;;
		gcc*) expect_equal "$(<warned)" by_{tail_call,both,inlined_tail_call} ;;
		clang*)
			# Newer ones may also make a loop of by_part's first call.
			(($(clang -dumpversion | cut -d. -f1) < 20)) || sed -i /by_part/d warned
			expect_equal "$(<warned)" by_{tail_call,both}
			;;
		esac
	done
}

test_a_block_that_both_arms_of_an_if_open_does_not_look_like_recursion() {
	printf '%s\n' 'int get(int);' 'int depth(int n)' '{' '#ifdef WIDE' 'while (get(n) > 9) {' '#else' 'while (get(n)) {' \
		'#endif' 'n++;' '}' 'return n;' '}' 'int user(int n) { return depth(n) + 1; }' >arms.c
	$CC -g -O2 -shared -fPIC -o arms arms.c
	probe -x ./arms -D depth
	expect_equal "$err" ''
}

# gcc splits the test in HOLD off both functions, merges the two parts, and inlines that of keep().
test_a_part_that_another_function_shares_is_no_call() {
	cat >tails.c <<-'END'
		struct object { int flags; long uses; };
		struct value { int kind; struct object *object; };
		#define HOLD(value) do { if ((value)->kind & 8) { struct object *o = (value)->object; o->uses++; } } while (0)
		void fail(void) __attribute__((noreturn));
		static void keep(struct value *to, struct value *value)
		{
			*to = *value;
			HOLD(value);
		}
		static void push(struct value **top, struct value *value)
		{
			*(*top)++ = *value;
			HOLD(value);
		}
		void keeper(struct value *x, struct value *y) { keep(x, y); fail(); }
		void pusher(struct value **x, struct value *y) { push(x, y); fail(); }
		void other_keeper(struct value *x, struct value *y) { keep(y, x); }
		void other_pusher(struct value **x, struct value *y) { push(x, y + 1); }
	END
	gcc -g -O2 -fPIE -shared -o tails tails.c
	expect_contains "$(objdump -dl --inlines --disassemble=pusher tails)" 'tails.c:5 (push)'
	probe -x ./tails -D keep
	expect_equal "$(offsets | addr2line -fie tails | grep 'er$' | sort | xargs)" 'keeper other_keeper'
	expect_equal "$err" ''
	g++ -g -O2 -fPIE -shared -o tails tails.c
	probe -x ./tails -D keep
	expect_contains "$err" 'another function may share its later part'
}

test_a_part_that_two_heads_call_is_not_probed() {
	local name
	{
		echo 'int get(int); void tell(int);'
		for name in one other; do
			printf '%s\n' "int $name(int n)" '{' 'if (__builtin_expect(n, 1)) return n;' \
				'for (int i = 0; i < 9; i++) { tell(get(i)); tell(get(i * i)); tell(get(-i)); }' 'return get(3) + get(4);' '}'
		done | sed '/^int other/,$ s/return n;/return -n;/'
		echo 'int both(int n) { return one(n) * other(n + 1); }'
	} >parts.c
	gcc -g -O2 -fPIE -shared -o parts parts.c
	expect_equal "$(symbol_address parts 'one\.part\.0')" "$(symbol_address parts 'other\.part\.0')"
	for name in one other; do
		probe -x ./parts -D $name
		expect_contains "$(offsets)" "$(entry_offset parts $name)"
		expect_lacks "$(offsets)" "$(entry_offset parts 'one\.part\.0')"
		expect_equal "$err" ''
	done
}

test_a_call_by_the_macro_that_defines_the_function_is_probed() {
	cat >defined.c <<-'END'
		int get(int);
		#define BOTH(name) static int name##_inner(int n) { return get(n) * 3; } int name(int n) { return name##_inner(n) + 1; }
		#define NESTED(n) ({ int nested(int m) { return get(m) * 5; } nested(n); })
		BOTH(first)
		int second(int n)
		{
			return NESTED(n) + 1;
		}
	END
	gcc -g -O2 -fPIE -shared -o defined defined.c
	probe -x ./defined -D first_inner -D nested
	expect_equal "$(offsets | addr2line -fie defined | grep -x 'first\|second' | xargs)" 'first second'
}
