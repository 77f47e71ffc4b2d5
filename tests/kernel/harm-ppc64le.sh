# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A uprobe on an instruction that sets r14 to r31 makes the program run on with the old value,
# and a kprobe on a call crashes the kernel.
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

test_no_kprobe_is_on_a_call() {
	local vmlinux start address calls=() number specs=() offset
	vmlinux=$(kernel_vmlinux "$KERNEL")
	start=$(address_of "$vmlinux" ksys_read)
	while read -r address; do calls+=($((0x${address%:} - start))); done < <(
		powerpc64le-linux-gnu-objdump --no-show-raw-insn -d "--start-address=$start" \
			"--stop-address=$(printf 0x%x $((start + 256)))" "$vmlinux" | awk '$2 == "bl" { print $1 }')
	# The first is ftrace's.
	probe -k "$vmlinux" -D "ksys_read+${calls[0]}"
	for number in 2 3 5 6 7 11 14 16; do specs+=(-D "ksys_read:$number"); done
	probe -k "$vmlinux" "${specs[@]}"
	expect_contains "$err" "A kprobe at ksys_read+${calls[1]} could crash the kernel"
	expect_contains "$out" "ksys_read+$((calls[1] - 4))"
	cp .stdout lines
	for offset in "${calls[@]:1}"; do
		expect_equal "$(grep "+$offset\$" lines)" ''
		probe_fails 'can crash a ppc64le kernel' -k "$vmlinux" -D "ksys_read+$offset"
	done
	# The store of "pos" is the last instruction before the call of vfs_read().
	probe_fails 'has to stay ahead of' -k "$vmlinux" -D 'ksys_read:11 pos'
}

test_no_kprobe_is_on_the_mask_of_interrupts() {
	printf '%s\n' '.type f, @function' f: nop 'lbz 9, 2354(13)' 'stb 10, 2354(13)' 'lbz 9, 2354(12)' blr \
		'.size f, . - f' | $CC -c -xassembler -o mask.ko -
	probe_fails 'uses the mask of interrupts' -m ./mask.ko -D f+4
	probe_fails 'uses the mask of interrupts' -m ./mask.ko -D f+8
	probe -m ./mask.ko -D f+12
}

test_a_probe_moves_back_if_a_jump_leads_behind_its_instruction() {
	printf '%s\n' '.file 1 "f.c"' '.type f, @function' f: '.loc 1 1' 'beq 1f' 'li 3, 1' '.loc 1 2' 'li 30, 2' \
		'.loc 1 3' '1: blr' '.size f, . - f' >f.s
	$CC -g -shared -nostdlib -o library f.s
	probe -x library -D f.c:2
	expect_contains "$out" "$(printf ':0x%x' $(($(entry_offset library f) + 4)))"
}

# The table behind the jump names either the store of the mask, or the instruction after it.
test_a_probe_does_not_move_off_a_case() {
	local case
	for case in 2 3; do
		printf '%s\n' '.file 1 "f.c"' '.type f, @function' f: '.loc 1 1' 'mtctr 9' bctr "0: .long 1f - 0b, ${case}f - 0b" \
			'1: li 3, 1' '.loc 1 2' '2: stb 10, 2354(13)' '.loc 1 3' '3: blr' '.size f, . - f' >f.s
		$CC -g -c -o case$case.ko f.s
	done
	probe_fails 'uses the mask of interrupts' -m ./case2.ko -D f.c:2
	probe -m ./case3.ko -D f.c:2
	expect_matches "$out" ':f\+16$'
}
