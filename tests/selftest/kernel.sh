# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Cases of "perf test" on the running kernel's own code. They add no probe and load no module.

# symbols_of MODULE REGEX: the functions that match, as kallsyms has them. MODULE is "" for vmlinux.
symbols_of() {
	awk -v module="${1:+[$1]}" -v name="^($2)\$" '$3 ~ name && $2 ~ /[tT]/ && $4 == module { print $3 }' /proc/kallsyms
}

# need_symbols MODULE REGEX: sets $symbols.
need_symbols() {
	[[ -z $1 || -e /sys/module/$1/initstate ]] || skip "$1 is not loaded"
	symbols=$(symbols_of "$@")
	[[ $symbols ]] || skip "this ${1:-kernel} lacks the function"
}

# The offset is that of the local entry on ppc64le.
expect_definition() { expect_matches "$out" "^$1\\+[08]\$"; }

test_list_in_a_module() {
	local name
	need_symbols i915 '(bxt|glk)_init_clock_gating'
	for name in $symbols; do
		echo "p:other/event i915:$name" >tracefs/kprobe_events
		probe -l
		expect_matches "$out" "\\(on $name(@[^ ]*\\.c)? in i915\\)"
	done
}

test_clone_in_a_module() {
	need_symbols nf_nat '(nf_)?l4proto_in_range\\.(isra|constprop)[.a-z0-9]*'
	probe -m nf_nat -D "e=${symbols%%.*}%return"
	expect_definition "r:probe/e__return nf_nat:$symbols"
}

test_module_is_found_without_its_name() {
	need_symbols i915 i915_capabilities
	probe -D i915_capabilities
	expect_definition 'p:probe/i915_capabilities i915:i915_capabilities'
}

test_subsection_of_a_module() {
	need_symbols nf_conntrack nf_l4proto_log_invalid
	probe -m nf_conntrack -D nf_l4proto_log_invalid
	expect_definition 'p:probe/nf_l4proto_log_invalid nf_conntrack:nf_l4proto_log_invalid'
}

# expect_told_apart MODULE NAME
expect_told_apart() {
	need_symbols "$1" "$2"
	[[ $symbols == *$'\n'* ]] || skip "only one function is called $2"
	[[ $(awk '$3 == "_stext" { print $1; exit }' /proc/kallsyms) == *[1-9a-f]* ]] ||
		skip 'the kernel hides its addresses'
	probe ${1:+-m "$1"} --no-inlines -D "$2"
	expect_equal "$(cut -d' ' -f2 <<<"$out" | sort -u | grep -cvE "(^|:)$2\\+")" "$(wc -l <<<"$symbols")"
}

test_namesakes_in_vmlinux() { expect_told_apart '' type_show; }
test_namesakes_in_a_module() { expect_told_apart i915 reset_prepare; }
