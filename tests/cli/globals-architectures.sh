# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A program's global on the architectures that have no guest. Distances are expected from nm.
# needs: gcc-riscv64-linux-gnu gcc-s390x-linux-gnu gcc-i686-linux-gnu gcc-arm-linux-gnueabihf

test_global_is_counted_from_the_instruction_pointer() {
	local pair
	for pair in riscv64:epc i386:ip armhf:pc; do
		CC=$(compiler_prefix "${pair%:*}")gcc
		[[ $pair != arm* ]] || CC+=' -marm'
		$CC -g -O2 -fPIC -shared -nostdlib -xc -o library.so - <<<'static volatile int n; int f(void) { return n; }'
		probe -x library.so -D 'f n'
		expect_contains "$out" " n=+$(($(address_of library.so n) - $(symbol_entry library.so f)))(%${pair#*:}):s32"
	done
	# Its probes cannot read one.
	s390x-linux-gnu-gcc -g -O2 -fPIC -shared -nostdlib -xc -o library.so - <<<'static volatile int n; int f(void) { return n; }'
	probe_fails 'only as @+OFFSET' -x library.so -D 'f n'
	probe -x library.so -f -D 'f n'
	expect_contains "$out" " n=@+$(printf 0x%x "$(address_of library.so n)"):s32"
}
