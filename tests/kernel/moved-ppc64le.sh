# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A uprobe moves past an instruction that it would corrupt only if no case starts behind that.
# kernels: ppc64el-6.1
# needs: gcc-powerpc64le-linux-gnu

test_a_probe_does_not_move_on_to_a_case() {
	local case
	for case in 2 3; do
		printf '%s\n' '.file 1 "f.c"' '.type f, @function' f: '.loc 1 1' 'mtctr 9' bctr "0: .long 1f - 0b, ${case}f - 0b" \
			'.loc 1 2' '1: li 30, 1' '.loc 1 3' '2: li 3, 1' '3: blr' '.size f, . - f' >f.s
		$CC -g -shared -nostdlib -o case$case f.s
	done
	probe_fails 'the kernel would lose' -x ./case2 -D f.c:2
	probe -x ./case3 -D f.c:2
	expect_contains "$out" "$(printf ':0x%x' $(($(entry_offset case3 f) + 20)))"
}
