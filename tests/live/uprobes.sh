# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Hits and values in a program, against its own counts.
# kernels: amd64-nodebug amd64-5.10 amd64-6.12 ppc64el-6.1 arm64-6.1

# shellcheck source=tests/lib/pieces.sh
source "$TOP/tests/lib/pieces.sh"

setup() {
	build_program optimized
	build_program unoptimized -O0
	build_program fixed -no-pie -Wl,--section-start=far_text=0x10800000
	build_program apart -Wl,--section-start=far_text=0x800000
	"$(compiler_prefix "$ARCH")strip" -g -o bare optimized
	build_library libpieces.so
	# shellcheck disable=SC2016
	$CC -o user "$SOURCES/pieces-main.c" -L. -lpieces '-Wl,-rpath,$ORIGIN'
}

test_every_call_hits_once() {
	local program name
	for program in optimized unoptimized fixed apart; do
		probe -x "$FIXTURES/$program" -a plain -a cloned -a inlined -a split -a log_path -a rarely -a far_away \
			-a helper@pieces.c -a other_helper=helper@pieces-other.c
		traced "$FIXTURES/$program"
		for name in plain cloned inlined split log_path rarely far_away helper other_helper; do
			expect_hits $name "$(logged $name)"
		done
		probe -d '*'
	done
	expect_no_probes
}

test_global_far_below_the_code() {
	probe -x "$FIXTURES/apart" 'far_away plain=calls[0]:s32'
	expect_contains "$(<"$TRACEFS/uprobe_events")" 'plain=-'
	traced "$FIXTURES/apart"
	expect_equal "$(hit_values far_away)" "plain=$(logged plain)"
}

test_entry_and_return_without_dwarf() {
	# shellcheck disable=SC2016
	probe -x "$FIXTURES/bare" -a plain_alias -a 'plain%return r=$retval:s32' -a cloned%return
	traced "$FIXTURES/bare"
	expect_hits plain_alias "$(logged plain)"
	expect_hits cloned__return "$(logged cloned)"
	expect_equal "$(hit_values plain__return)" r=80 r=82 r=84
}

test_values() {
	local program
	for program in optimized unoptimized; do
		probe -x "$FIXTURES/$program" 'plain number request->extent.length request->next->path:string'
		traced "$FIXTURES/$program"
		expect_equal "$(hit_values plain)" number={40,41,42}' length=-22 path="/last"'
		probe -d plain
	done
}

test_file_picks_a_return_probe() {
	# shellcheck disable=SC2016
	probe -x "$FIXTURES/optimized" 'helper@pieces-other.c%return r=$retval:s32'
	traced "$FIXTURES/optimized"
	expect_equal "$(hit_values helper__return)" r=102 r=103
}

test_shared_library() {
	probe -x "$FIXTURES/libpieces.so" 'log_path rank path:string'
	probe -l
	expect_equal "$out" "  probe_libpieces:log_path (on log_path@$SOURCES/pieces.c in $FIXTURES/libpieces.so with rank path_string)"
	traced "$FIXTURES/user"
	expect_equal "$(hit_values log_path)" 'rank=1 path_string="/etc/one"' 'rank=200 path_string="/etc/two"'
}
