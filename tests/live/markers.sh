# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# SDT markers, against what the program prints at each.
# kernels: amd64-nodebug amd64-5.10 ppc64el-6.1 arm64-6.1
# needs: systemtap-sdt-dev

setup() {
	# The header serves every architecture, but is installed for this machine's alone.
	mkdir sys
	cp "/usr/include/$(gcc -print-multiarch)"/sys/sdt{,-config}.h sys
	$CC -I. -O2 -o optimized "$SOURCES/markers.c"
	$CC -I. -O0 -no-pie -o unoptimized "$SOURCES/markers.c"
}

test_hits_and_arguments() {
	local program name
	for program in optimized unoptimized; do
		probe -x "$FIXTURES/$program" '%sdt_shop:*'
		echo 1 >"$TRACEFS/events/sdt_shop/enable"
		: >"$TRACEFS/trace"
		"$FIXTURES/$program" >log
		echo 0 >"$TRACEFS/events/sdt_shop/enable"
		cat "$TRACEFS/trace" >trace
		[[ $err != *'arg4 of sdt_shop:forms is left out'*'index register'* ]] || sed -i '/^forms/s/ arg4.*//' log
		for name in gated sizes forms twice; do expect_equal "$(hit_values $name)" "$(logged $name)"; done
		expect_hits gated 3
		probe -d 'sdt_shop:*'
	done
	expect_lacks "$("$FIXTURES/optimized")" gated
}

test_names_are_listed_and_suggested() {
	probe -x "$FIXTURES/optimized" -F '%*'
	expect_equal "$out" "$(echo %sdt_shop:{forms,gated,sizes,text,twice} | tr ' ' '\n')"
	probe_fails "Did you mean 'sdt_shop:gated'?" -x "$FIXTURES/optimized" %sdt_shop:gatd
}
