# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The scanner finds what libdw finds, in what gcc writes. tests/kernel/scanner.sh has the rest.
# needs: dwz
# builds: tests/tools/compare-search

# shellcheck source=tests/lib/pieces.sh
source "$TOP/tests/lib/pieces.sh"
# shellcheck source=tests/lib/debug-forms.sh
source "$TOP/tests/lib/debug-forms.sh"
# shellcheck source=tests/lib/search.sh
source "$TOP/tests/lib/search.sh"

test_each_version() {
	local options
	for options in -gdwarf-2 -gdwarf-3 '-gdwarf-4 -gdwarf64' -gdwarf-5; do
		# shellcheck disable=SC2086 # several options
		build_program program $options -ffunction-sections -Wl,--gc-sections
		agrees_with_libdw program
	done
}

test_module() {
	build_module module.ko
	agrees_with_libdw module.ko
}

test_references_between_units_and_files() { forms_agree_with_libdw lto lto-dwz dwz dwz-dwarf5 types5; }
test_split_units() { forms_agree_with_libdw dwo4 dwo5; }

test_nested_function() {
	echo 'int main(int n, char **v) { struct s { int a; } s = { n }; int inner(void) { return s.a; } return inner(); }' >nested.c
	gcc -g -o nested nested.c
	agrees_with_libdw nested
	probe -x nested -D inner
}

# The section header of .debug_info is made to point at the names of the symbols.
test_relocations_cannot_reach_other_sections() {
	local headers number names
	build_module module.ko
	headers=$(readelf -h module.ko | awk '/Start of section headers/ { print $5 }')
	number=$(readelf -SW module.ko | tr -d '[]' | awk '$2 == ".debug_info" { print $1 }')
	names=$(readelf -SW module.ko | tr -d '[]' | awk '$2 == ".strtab" { print $1 }')
	dd if=module.ko of=module.ko bs=1 count=16 skip=$((headers + names * 64 + 24)) \
		seek=$((headers + number * 64 + 24)) conv=notrunc status=none
	probe_fails 'its sections overlap' -m ./module.ko -D 'plain number'
}

# The last unit has a version that does not exist.
test_a_broken_unit_is_not_passed_over() {
	local offset
	build_program program
	objcopy --dump-section .debug_info=info program
	offset=$(readelf --debug-dump=info program | sed -n 's/.*Compilation Unit @ offset \(.*\):/\1/p' | tail -n1)
	printf '\x09' | dd of=info bs=1 seek=$((offset + 4)) conv=notrunc status=none
	objcopy --update-section .debug_info=info program
	probe_fails 'is damaged: the header of unit 3' -x program -D inlined
	probe_fails 'is damaged: the header of unit 3' -x program -D inlined
}

# The linker sorts .text.sorted.* by name, which puts one unit's function between the other's two.
# The outer unit states one range from its first function to its last.
test_a_unit_inside_the_range_of_another() {
	cat >outer.c <<-'EOF'
		__attribute__((section(".text.sorted.a"))) int first(int number) { return number; }
		__attribute__((section(".text.sorted.c"))) int main(int count) { return count; }
	EOF
	echo '__attribute__((section(".text.sorted.b"))) int inner(int value) { return value; }' >inner.c
	gcc -g -gdwarf-4 -S outer.c
	sed -i '/\.section\t\.debug_ranges/,/\.section/ { /\.LFE0$/d; /\.LFB1$/d }' outer.s
	gcc -g -gdwarf-4 -o program outer.s inner.c
	expect_equal "$(nm -n program | grep -owE 'first|inner|main' | xargs)" 'first inner main'
	expect_matches "$(readelf --debug-dump=Ranges program)" \
		"$(nm program | awk '$3 == "first" { print $1 }') $(nm -S program | while read -r start size _ name; do
			[[ $name != main ]] || printf %016x $((16#$start + 16#$size))
		done)"
	agrees_with_libdw program
	probe -x program -V "0x$(nm program | awk '$3 == "main" { print $1 }')"
	expect_contains "$out" count
}

# The first function of the last unit gets an abbreviation that does not exist.
test_damage_inside_a_unit_is_not_passed_over() {
	local offset
	build_program program
	probe -x program -D inlined
	expect_lacks "$err" 'cannot be read'
	objcopy --dump-section .debug_info=info program
	offset=$(readelf --debug-dump=info program | awk -F '[<>]' '/Compilation Unit @/ { units++ }
		units == 3 && /DW_TAG_subprogram/ && !seen++ { print $4 }')
	printf '\x7f' | dd of=info bs=1 seek=$((16#$offset)) conv=notrunc status=none
	objcopy --update-section .debug_info=info program
	probe_fails 'is damaged: unit 3 cannot be read to its end' -x program -D inlined
}

# 200,000 DIEs of one byte, each with 100,000 attributes that take none.
test_abbreviation_without_end() {
	gcc -shared -nostdlib -Wa,--noexecstack -xassembler -o wide - <<-'END'
		.type wide, @function
		wide: ret
		.size wide, 1
		.section .debug_abbrev
		.byte 1, 0x11, 1, 0, 0, 2, 0x34, 0
		.fill 100000, 2, 0x193f
		.byte 0, 0, 0
		.section .debug_info
		.long 1f - . - 4; .short 4; .long 0; .byte 8, 1
		.fill 200000, 1, 2
		.byte 0; 1:
	END
	ulimit -t 10
	probe_fails 'is damaged: unit 1 cannot be read to its end' -x ./wide -D wide
}

test_siblings_that_lead_among_the_children() {
	gcc -shared -nostdlib -o scanned "$SOURCES/false-siblings.S"
	gcc -shared -nostdlib -DUNSCANNABLE -o walked "$SOURCES/false-siblings.S"
	ulimit -t 10
	probe_fails 'is damaged: unit 1 cannot be read to its end' -x ./walked -D nested
	probe_fails "'absent'" -x ./scanned -D 'nested absent'
	probe -x ./scanned -V nested
}
