# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016
# The same commands through Debian's perf and through ours. Where perf is right, the output is the
# same; Documentation/differences.adoc lists the rest. Debian's perf cannot be kept from the real
# tracefs, so whatever would change the kernel is in tests/live/like-perf.sh.
# kernels: amd64-6.1
# needs: linux-perf systemtap-sdt-dev

# shellcheck source=tests/lib/like-perf.sh
source "$TOP/tests/lib/like-perf.sh"

setup() {
	cp "$SOURCES"/{lines,markers}.c .
	$CC -g -O0 -o plain lines.c
	$CC -g -O2 -o fast lines.c
	$CC -g -O2 -o markers markers.c
}

plain=$FIXTURES/plain fast=$FIXTURES/fast markers=$FIXTURES/markers

before_each() {
	fake_tracefs
	export HOME=$PWD
}

test_definitions() {
	local spec
	for spec in use use+4 'use%return $retval:s32' g:e=use e=use use@lines.c use:0 use:2 use@lines.c:2 use:2@lines.c \
		lines.c:18 'use:2 v=value:u8' 'use;sink=*' 'lines.c;sink=11*' 'use %di +8(%sp):u32' 'un*d' \
		'\use' 'cases:4' 'loops:5 left n' 'use:2 value:u8 value:x'; do
		same -x "$plain" -D "$spec"
	done
	for spec in use 'use value' 'unrolled n'; do same -x "$fast" -D "$spec"; done
	same -x "$plain" -D use -D cases
	same -x "$plain" --definition=use
	same --exec "$plain" --def use
	same -x "$fast" --no-inlines -D use
	expect_no_differences
}

test_module() {
	local module
	module=$(kernel_module "$KERNEL" dummy)
	same -m "$module" -D dummy_xmit
	same -m "$module" -D 'dummy_xmit skb dev->mtu skb->len:u'
	same -m "$module" -D dummy_xmit%return
	same -m "$module" -F 'dummy_get*'
	expect_no_differences
}

test_source_lines() {
	local range to_the_end
	to_the_end=lines.c:$(line_of "$FIXTURES/lines.c" 'unrolled(argc')
	for range in use:0-4 use:2+2 use@lines.c:2-3 loops:1-9 lines.c:16-20 lines.c:18+1 "$to_the_end" cases:2-12; do
		same -x "$plain" -L "$range"
	done
	expect_no_differences
}

test_function_filters() {
	local filter
	for filter in 'u*' '*_twice | c*s' '(u* | ca*) & !*d' '[!a-t_]*e' '!!use' '???'; do
		same -x "$plain" -F "$filter"
	done
	same_usage_error -x "$plain" -F 'a & (b'
	expect_no_differences
}

test_markers() {
	local spec
	/usr/bin/perf buildid-cache --add "$markers"
	for spec in %sdt_shop:gated sdt_shop:gated %gated '%sdt_shop:gat*'; do same -x "$markers" -D "$spec"; done
	same -D %sdt_shop:gated
	same -D "%sdt_shop:gated@$markers"
	expect_no_differences
}

test_failures() {
	local spec
	for spec in absent use:40 lines.c:3 absent.c:3 use@absent.c; do
		same -x "$plain" -D "$spec"
	done
	same -x "$plain" -L absent
	same -x "$plain" -L use:40
	same -x "$plain" -s /absent -L use
	same -q -x "$plain" -D absent
	expect_no_differences
}

test_usage_errors() {
	local words spec
	for spec in use:x use+x use%x use@a@b 'use:1;x' 'use+1;x' use:1+1 use:1%return use+1%return @a.c 1e=use g-:e=use 0xz \
		'use a[]' +4; do
		same_usage_error -D "$spec"
	done
	for spec in use:x use:3-1 use:1+0 use:1+x use:1-2x; do same_usage_error -L $spec; done
	for words in '' -Z --absent -x --max-probes=x '-v -q -F' '-l -F' '-F -l' '-L f -V f' '-V f -L f' '-F -D f' \
		'--line f --funcs' '-L f g' --dem --force=1 -list "--bootconfig -x $plain -D use" '-L f -L g -F'; do
		# shellcheck disable=SC2086
		same_usage_error $words
	done
	same_usage_error -V 'f a'
	expect_no_differences
}
