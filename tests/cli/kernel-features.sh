# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# shellcheck disable=SC2016 # $stack0 is perf's
# What only some kernels offer. tests/live/beyond-dwarf.sh tries it on those that do.

# shellcheck source=tests/lib/pieces.sh
source "$TOP/tests/lib/pieces.sh"

setup() {
	build_module module.ko
	build_program program
}

test_refused_where_the_readme_lacks_it() {
	printf '%s\n' '  kprobe_events' $'\t   Format: p[:[<group>/]<event>] <place> [<args>]' \
		$'\t           r[:[<group>/]<event>] <place> [<args>]' $'\t    place: [<module>:]<symbol>' \
		$'\t fetcharg: %<register>, $stack<index>, $retval' $'\t     type: s8/16/32/64, x8/16/32/64, string' >tracefs/README
	probe -n -m "$FIXTURES/module.ko" plain%return
	probe_fails 'does not support --maxactive' -m "$FIXTURES/module.ko" --maxactive 20 plain%return
	probe_fails 'does not support the type symstr' -m "$FIXTURES/module.ko" 'plain caller=$stack0:symstr'
}

test_maxactive_is_for_kernel_return_probes() {
	probe -m "$FIXTURES/module.ko" --maxactive 20 -D plain -D plain%return
	expect_equal "$out" 'p:probe/plain pie_ces:plain+0' 'r20:probe/plain__return pie_ces:plain+0'
	probe_fails 'at most 4096' -m "$FIXTURES/module.ko" --maxactive 4097 -D plain%return
	probe_fails 'Only a return probe in the kernel' -x "$FIXTURES/program" --maxactive 20 -D plain%return
}

test_parameters_at_return() {
	probe -m "$FIXTURES/module.ko" -D 'plain%return number request->id'
	expect_equal "$out" 'r:probe/plain__return pie_ces:plain+0 number=$arg1:s32 id=+0($arg2):s32'
	probe_fails 'gone when the function returns' -x "$FIXTURES/program" -D 'plain%return number'
}
