# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A uprobe on an instruction that sets r14 to r31 makes the program run on with the old value.
# kernels: ppc64el-6.1
# needs: gcc-powerpc64le-linux-gnu

test_saved_registers_are_left_intact() {
	local offset
	printf '%s\n' '.type f, @function' f: 'li 30, 2' 'mr 31, 3' 'ld 14, 8(1)' 'add 29, 3, 4' \
		'std 31, -8(1)' 'mr 3, 31' blr '.size f, . - f' | $CC -shared -nostdlib -xassembler -o library -
	for offset in 4 8 12; do probe_fails 'the kernel would lose' -x library -D f+$offset; done
	probe -x library -D f+16 -D f+20
	probe -x library -D f
	expect_contains "$err" 'the probe is at f+16'
	expect_contains "$out" "$(printf ':0x%x' $(($(entry_offset library f) + 16)))"
}

test_instructions_of_newer_processors() {
	local instruction
	for instruction in 'maddld 30, 3, 4, 5' 'setb 30, 0' 'divde 30, 3, 4' 'divdeu 30, 3, 4' 'darn 30, 1' \
		'addpcis 30, 1' 'lfdux 1, 30, 3' 'lq 30, 0(3)' 'pld 30, 8(3)' 'plwa 30, 8(3)' 'paddi 30, 3, 8'; do
		printf '%s\n' '.machine power10' '.type f, @function' f: nop "$instruction" "${instruction/30/10}" \
			blr '.size f, . - f' | $CC -shared -nostdlib -xassembler -o library -
		probe_fails 'the kernel would lose' -x library -D f+4
		if [[ $instruction == p* ]]; then
			probe_fails 'not an instruction boundary' -x library -D f+8
			probe -x library -D f+12
		else
			probe -x library -D f+8
		fi
	done
}
