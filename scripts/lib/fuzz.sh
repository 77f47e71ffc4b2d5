# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The inputs that fuzzers start from. Each seed_NAME function writes its own into ./seeds.

# shellcheck disable=SC2034 # read by the scripts that source this file
FUZZERS=(spec expression filter definition plan scanner elf program index sdt names recording libraries)

# small_build OUTPUT COMPILER OPTION...: mutations are wasted on padding and start-up code.
# The bytes are the same in every run and every folder, so that a replay is too.
small_build() {
	"$2" -g -O2 -w -nostdlib -fPIC -Wl,--build-id,-z,noseparate-code,-z,max-page-size=16,-z,norelro \
		"-ffile-prefix-map=$TOP=." "-fdebug-prefix-map=$PWD=." -frandom-seed=1 -o "$1" "${@:3}"
}

seed_programs() {
	local parcel=("$TOP"/tests/fixtures/parcel{,-main}.c) pieces=("$TOP"/tests/fixtures/pieces{,-other}.c)
	small_build seeds/dwarf5 gcc -shared "${parcel[@]}"
	small_build seeds/dwarf4 gcc -shared -gdwarf-4 "${pieces[@]}"
	small_build seeds/lto gcc -shared -flto "${parcel[@]}"
	small_build seeds/module gcc -r "${pieces[@]}"
	[[ ${ALL_SEEDS:-} ]] || return 0
	small_build seeds/dwarf2 gcc -shared -gdwarf-2 -gstrict-dwarf "${parcel[@]}"
	small_build seeds/dwarf64 gcc -shared -gdwarf64 "${parcel[@]}"
	small_build seeds/clang clang -shared -ffunction-sections "${parcel[@]}"
	small_build seeds/c++ clang -shared -x c++ "${parcel[@]}"
	local target
	for target in i386 s390x riscv64 powerpc64le aarch64; do
		clang -g -O2 -w -c "--target=$target-linux-gnu" -o "seeds/$target" "${pieces[1]}"
	done
}

seed_scanner() { seed_programs; }

seed_program() {
	seed_programs
	small_build seeds/siblings gcc -shared -g0 "$TOP/tests/fixtures/false-siblings.S"
	small_build seeds/unscannable gcc -shared -g0 -DUNSCANNABLE "$TOP/tests/fixtures/false-siblings.S"
	small_build seeds/cycles gcc -shared -g0 "$TOP/tests/fixtures/cyclic-types.S"
}

# A stripped program with the table of functions that Go's runtime has.
seed_go_table() {
	cat >go.s <<-'END'
		.globl _start
		_start: nop; ret
		.section .gopclntab, "a"
		0: .long 0xfffffff1; .byte 0, 0, 1, 8; .quad 1, 0, _start, 1f - 0b, 0, 0, 0, 2f - 0b
		1: .asciz "main.work"; .balign 8
		2: .long 0, 3f - 2b, 2, 0
		3: .long 0, 0
	END
	small_build seeds/go gcc -static -s -Wa,--noexecstack go.s
}

# A compressed section of no bytes, whose offset lies far outside the file.
seed_empty_section() {
	local table number
	gcc -c -xassembler -o seeds/empty-section - <<<'.section .zdebug_info'
	table=$(readelf -h seeds/empty-section | awk '/Start of section headers/ { print $5 }')
	number=$(readelf -SW seeds/empty-section | sed -n 's/.*\[ *\([0-9]*\)\] .zdebug_info.*/\1/p')
	printf '\xff\xff\xff\xff' |
		dd of=seeds/empty-section bs=1 seek=$((table + number * 64 + 28)) conv=notrunc status=none
}

seed_elf() {
	seed_programs
	seed_go_table
	objcopy --compress-debug-sections=zlib seeds/module seeds/zlib
	objcopy --compress-debug-sections=zstd seeds/dwarf5 seeds/zstd
	seed_empty_section
}

seed_plan() {
	small_build program gcc -shared "$TOP"/tests/fixtures/pieces{,-other}.c
	small_build module.ko gcc -r "$TOP"/tests/fixtures/pieces{,-other}.c
	"$PERF" probe -q -x ./program --export seeds/program -a 'plain request->path:string' -a plain%return
	sed -i 's|"/.*/program"|"/program"|' seeds/program
	"$PERF" probe -q -m ./module.ko --export seeds/module -a 'plain number' -a far_away
}

seed_recording() {
	gcc -O1 -o recording "$TOP/tests/fixtures/recording.c"
	./recording 6 >seeds/hits
	# The file ends with the kernel's strings. libtraceevent reads before one as short as this.
	{ head -c -12 seeds/hits && printf '\x08\0\0\0%s\n' '1 : "a"'; } >seeds/short-string
	LC_ALL=C sed 's/char\[\] text;\t/char[\n\0text;\t/' seeds/hits >seeds/open-bracket
	LC_ALL=C sed 's|REC->__probe_ip|REC->n / REC->x|' seeds/hits >seeds/division
}

seed_libraries() {
	local format
	mkdir -p root/{etc,lib}
	small_build root/lib/libpieces.so.1 gcc -shared "$TOP"/tests/fixtures/pieces{,-other}.c
	cp root/lib/libpieces.so.1 root/lib/libother-2.31.so
	for format in new compat; do
		/sbin/ldconfig -r root -f /dev/null -c $format
		cp root/etc/ld.so.cache "seeds/$format"
	done
}

# It takes some thousands of symbols for their order to be worth saving.
seed_index() {
	local choice
	{ echo '.file "symbols.s"' && seq -f 'n%g: .byte 0' 2100; } >symbols.s
	small_build indexed gcc -r -Wa,--noexecstack "$TOP"/tests/fixtures/pieces{,-other}.c symbols.s
	for choice in {0..7}; do
		printf '%b' "\\x0$choice" '\x01\0\0\x02\0\0\0' '\x30\0\0\xff\xff\xff\x7f' >"seeds/changes-$choice"
		printf '%b' "\\x0$choice" '\x20\0\0cut!' >"seeds/cut-$choice"
	done
}

# make_seeds FUZZER: from its function, and from its lines in tests/fuzz/inputs.
make_seeds() {
	local line number=0 listed=$TOP/tests/fuzz/inputs/$1.txt
	mkdir -p seeds
	if declare -F "seed_$1" >/dev/null; then "seed_$1"; fi
	[[ -e $listed ]] || return 0
	while IFS= read -r line; do
		number=$((number + 1))
		[[ $line == '#'* ]] || printf '%b' "$line" >"seeds/line-$number"
	done <"$listed"
}
