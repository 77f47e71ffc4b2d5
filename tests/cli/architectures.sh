# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Programs, modules and kernels of every architecture, read on this machine.
# needs: gcc-powerpc64le-linux-gnu gcc-aarch64-linux-gnu gcc-riscv64-linux-gnu
# needs: gcc-s390x-linux-gnu gcc-i686-linux-gnu gcc-arm-linux-gnueabihf

# shellcheck source=tests/lib/pieces.sh
source "$TOP/tests/lib/pieces.sh"

# check_architecture ARCH FIRST SECOND [OPTION...]: where its ABI passes the first two arguments.
check_architecture() {
	local entry start pointer_size=8 long=s64 pointer=x64 line
	CC=$(compiler_prefix "$1")gcc
	[[ $1 == i386 || $1 == armhf ]] && pointer_size=4 long=s32 pointer=x32
	build_library library.so "${@:4}"
	build_module module.ko "${@:4}"
	build_vmlinux vmlinux "${@:4}"
	local spec='plain number request request->path:string request->next->extent.length'
	local fetch="number=$2:s32 request=$3:$pointer path=+0(+$pointer_size($3)):string"
	fetch+=" length=+$((3 * pointer_size))(+$((4 * pointer_size))($3)):$long"

	mkdir -p proc/sys/kernel && $CC -dumpmachine | sed "s/-.*//; s/^powerpc/ppc/" >proc/sys/kernel/arch
	PERF_PROBE_PROCFS=$PWD/proc probe -x library.so -D "$spec"
	expect_equal "$out" "p:probe_library/plain $PWD/library.so:$(entry_offset library.so plain) $fetch"
	read -r _ _ start entry _ < <(function_symbols module.ko plain)
	probe -m ./module.ko -D "$spec" -D 'plain%return'
	expect_equal "$out" "p:probe/plain pie_ces:plain+$((entry - start)) $fetch" \
		"r:probe/plain__return pie_ces:plain+$((entry - start))"
	read -r _ _ start entry _ < <(function_symbols vmlinux plain)
	probe -k vmlinux -D "$spec"
	expect_equal "$out" "p:probe/plain plain+$((entry - start)) $fetch"

	# Only DWARF that is relocated right leads to these, and back.
	probe -m ./module.ko -D inlined -D far_away -D rarely
	echo "$out" >tracefs/kprobe_events
	PERF_PROBE_PROCFS=$PWD/proc probe -m ./module.ko -l
	line=$(($(line_of "$SOURCES/pieces.c" 'inlined(one);') - $(line_of "$SOURCES/pieces.c" 'void run_pieces')))
	expect_equal "$out" \
		"  probe:inlined        (on run_pieces:$line@$SOURCES/pieces.c in pie_ces)" \
		"  probe:inlined        (on run_pieces:$((line + 2))@$SOURCES/pieces.c in pie_ces)" \
		"  probe:far_away       (on far_away@$SOURCES/pieces.c in pie_ces)" \
		"  probe:rarely         (on rarely@$SOURCES/pieces.c in pie_ces)"
}

test_x86_64() { check_architecture amd64 %di %si; }
test_ppc64le() { check_architecture ppc64el %gpr3 %gpr4; }
test_arm64() { check_architecture arm64 %x0 %x1; }
test_riscv64() { check_architecture riscv64 %a0 %a1; }
test_s390x() { check_architecture s390x %r2 %r3; }
test_i386() { check_architecture i386 '+4(%sp)' '+8(%sp)'; }
test_arm() { check_architecture armhf %r0 %r1 -marm; }

# The compiler's own load shows where the low half of a long is.
test_byte_order_needs_no_debug_info() {
	local offset
	echo 'int low(long *p) { return (short)*p; }' >low.c
	s390x-linux-gnu-gcc -O2 -shared -nostdlib -o low.so low.c
	offset=$(s390x-linux-gnu-objdump -d low.so | sed -n 's/.*\tlg\?h\t%r[0-9]*,\([0-9]*\)(%r2).*/\1/p')
	probe -x low.so -D 'low v=(short)*(long *)%r2'
	expect_equal "${out##* }" "v=+$offset(%r2):s16"
}

test_thumb_code_gets_no_uprobe() {
	CC=arm-linux-gnueabihf-gcc build_library library.so -mthumb
	probe_fails 'is Thumb code' -x library.so -D plain
}

test_local_entry_is_applied_once() {
	local file name
	CC=powerpc64le-linux-gnu-gcc
	build_vmlinux vmlinux -Wl,--defsym=label=plain
	build_module module.ko
	build_library library.so
	expect_contains "$(readelf -sW vmlinux | grep ' plain$')" '<localentry>: 8'
	for file in vmlinux module.ko library.so; do
		powerpc64le-linux-gnu-strip -g -o "bare-$file" "$file"
	done
	for file in '' bare-; do
		for name in plain plain_alias; do
			probe -k "${file}vmlinux" -D $name -D $name%return -D e=$name+8
			expect_equal "$out" "p:probe/$name $name+8" "r:probe/${name}__return $name+8" "p:probe/e $name+8"
			probe -m "./${file}module.ko" -D $name%return
			expect_equal "$out" "r:probe/${name}__return pie_ces:$name+8"
			probe -x "${file}library.so" -D e=$name
			expect_equal "${out##*:}" "$(entry_offset library.so plain)"
		done
		probe -k "${file}vmlinux" -D label
		expect_matches "$out" ' (plain|label)\+8$'
	done
	probe -k vmlinux -D plain+4
	expect_contains "$err" 'lies before the local entry'
}

# Each call that does not return early passes line 10 once, in the later part.
test_a_later_part_is_known_by_its_local_entry() {
	cat >split.c <<-'EOF'
		void consume(int);
		extern volatile int sink;
		#define TEN(x) x; x; x; x; x; x; x; x; x; x
		static void split(int number)
		{
			if (__builtin_expect(number & 1, 1)) {
				sink = 1;
				return;
			}
			consume(number);
			TEN(consume(sink));
			TEN(consume(sink + 1));
		}
		void one(int n) { split(n); sink = 2; }
		void two(int n) { split(n + 5); sink = 3; }
		void three(int n) { split(n * 7); sink = 4; }
	EOF
	powerpc64le-linux-gnu-gcc -g -O2 -fPIC -shared -nostdlib -o split.so split.c
	expect_contains "$(powerpc64le-linux-gnu-objdump --disassemble=one split.so)" '<split.part.0+0x8>'
	probe -x ./split.so -D split.c:10
	expect_equal "$err" ''
}

test_entry_precedes_patchable_nops() {
	CC=aarch64-linux-gnu-gcc build_vmlinux vmlinux -fpatchable-function-entry=2
	probe -k vmlinux -D 'plain number' -D 'plain%return'
	expect_equal "$out" 'p:probe/plain plain+0 number=%x0:s32' 'r:probe/plain__return plain+0'
}
