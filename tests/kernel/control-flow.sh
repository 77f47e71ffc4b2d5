# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The decoder of each architecture, on this machine, by the loops and cold blocks that it must find.
# kernels: amd64-6.1
# needs: gcc-powerpc64le-linux-gnu gcc-aarch64-linux-gnu gcc-riscv64-linux-gnu
# needs: gcc-s390x-linux-gnu gcc-i686-linux-gnu gcc-arm-linux-gnueabihf

# check_loops ARCH [OPTION...]
check_loops() {
	local compiler
	compiler="$(compiler_prefix "$1")gcc -g -shared -fPIC -nostdlib ${*:2}"
	$compiler -O2 -o fast "$SOURCES/lines.c"
	probe_fails 'A jump inside spin' -x ./fast -D spin
	probe -x ./fast --inexact -D spin -D use -D loops
	expect_equal "$err" 'Warning: A jump inside spin leads back to the probed instruction, so one call may hit several times.'
	probe -x ./fast -D 'cases;sink^=*'
	$compiler -O0 -o plain "$SOURCES/lines.c"
	# A "for" is passed on entering the loop and after each turn; a "while" only at its test.
	probe -x ./plain -D 'a=vectorized;for*' -D 'b=loops;while*' -D 'c=several_statements;if*' -D 'd=cases;sink+=*'
	expect_equal "$(cut -d' ' -f1 <<<"$out" | cut -d/ -f2 | xargs)" 'a a b c d'
	expect_equal "$err" ''
}

test_x86_64() { check_loops amd64; }
test_i386() { check_loops i386 -mregparm=3; }
test_arm64() { check_loops arm64; }
test_arm() { check_loops armhf -marm; }
test_ppc64le() { check_loops ppc64el; }
test_riscv64() { check_loops riscv64; }
test_s390x() { check_loops s390x; }

test_a_marker_above_the_test_of_its_loop_is_warned_of() {
	aarch64-linux-gnu-gcc -g -O2 -shared -nostdlib -o fast "$SOURCES/lines.c"
	probe -x ./fast -D 'loops;left--*'
	expect_contains "$err" 'the compiler has moved it above a test'
}

# Linking resolves the jumps to cold blocks, which a module has only as relocations.
test_a_module_has_the_flow_of_the_linked_file() {
	local number specs=() linked
	$CC -g -O2 -fno-pie -r -nostdlib -o lines.ko "$SOURCES/lines.c"
	$CC -nostdlib -static -Wl,-e,main -o vmlinux lines.ko
	probe -k vmlinux -L lines.c
	for number in $(tail -n +2 <<<"$out" | cut -c1-7); do specs+=(-D "l$number=lines.c:$number"); done
	probe --inexact -k vmlinux "${specs[@]}"
	linked=$(sort <<<"$out")$err
	expect_contains "$linked" .cold+
	probe --inexact -m ./lines.ko "${specs[@]}"
	expect_equal "$(sort <<<"${out// lines:/ }")$err" "$linked"
}
