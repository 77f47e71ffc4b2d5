# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# kernels: amd64-6.1
# needs: llvm

test_clone_in_a_module() {
	probe -m "$(kernel_module "$KERNEL" nf_nat)" -D l4proto_in_range -D l4proto_in_range%return
	expect_equal "$out" 'p:probe/l4proto_in_range nf_nat:l4proto_in_range.isra.0+0' \
		'r:probe/l4proto_in_range__return nf_nat:l4proto_in_range.isra.0+0'
}

test_cold_piece_and_constprop_clone() {
	probe -m "$(kernel_module "$KERNEL" nf_conntrack)" -D e=nf_conntrack_in.cold -D init_conntrack%return
	expect_equal "$out" 'p:probe/e nf_conntrack:nf_conntrack_in.cold+0' \
		'r:probe/init_conntrack__return nf_conntrack:init_conntrack.constprop.0+0'
}

test_namesakes_in_vmlinux() {
	local vmlinux start address file
	vmlinux=$(kernel_vmlinux "$KERNEL")
	start=$(address_of "$vmlinux" _text)
	symbol_address "$vmlinux" type_show | sort >addresses
	probe -k "$vmlinux" -D type_show
	expect_equal "$out" "$(while read -r address; do echo "p:probe/type_show _text+$((address - start))"; done <addresses)"
	address=$(sed -n 5p addresses)
	file=$(addr2line -e "$vmlinux" "$address" | sed 's/.*build_amd64[^/]*.//; s/:.*//')
	probe -k "$vmlinux" -D "type_show@$file%return"
	expect_equal "$out" "r:probe/type_show__return _text+$((address - start))"
}

# Each listed position must be one of the frames that addr2line gives for the instruction.
test_list_agrees_with_addr2line() {
	local module name start size offset section function line file first
	module=$(kernel_module "$KERNEL" i915)
	readelf -SW "$module" | tr -d '[]' | awk '$2 == ".text" || $2 == ".text.unlikely" { print $1, $2 }' >sections
	function_symbols "$module" | sort | uniq | awk 'NR == FNR { name[$1] = $2; next }
		{ seen[$1]++; row[FNR] = $0 }
		END { for (i = 1; i in row; i += 53) { split(row[i], f); if (seen[f[1]] == 1 && f[2] in name && f[5] > 16)
			print f[1], name[f[2]], f[3], f[5] } }' sections - >chosen
	while read -r name section start size; do
		echo "p:other/e i915:$name+$((size / 2))"
	done <chosen >tracefs/kprobe_events
	mkdir -p proc/sys/kernel && kernel_release "$KERNEL" >proc/sys/kernel/osrelease
	PERF_PROBE_PROCFS=$PWD/proc probe -m "$module" -l
	for section in .text .text.unlikely; do
		awk -v s=$section '$2 == s { print $3, $4 }' chosen | while read -r start size; do
			printf '0x%x\n' $((start + size / 2))
		done | addr2line -afip -j $section -e "$module" | tr '\n' ' ' | sed 's/ 0x0000/\n0x0000/g' >"frames$section"
	done
	local checked=0
	while read -r name section start size && read -r position <&3; do
		[[ $position =~ \(on\ ([^:+]*):([0-9]+)@([^ ]*) ]] || { expect_contains "$position" "(on $name+$((size / 2))" && continue; }
		function=${BASH_REMATCH[1]} line=${BASH_REMATCH[2]} file=${BASH_REMATCH[3]}
		offset=$(printf '0x%016x' $((start + size / 2)))
		echo "$function $line ${file##*/} $(grep "^$offset" "frames$section")" >>listed
		checked=$((checked + 1))
	done <chosen 3<<<"$out"
	((checked > 60)) || fail "only $checked probes were listed with a line"
	cut -d' ' -f1 listed | sort -u | sed 's/^/--name=/' | xargs llvm-dwarfdump "$module" >dump
	while read -r function line file frames; do
		# shellcheck disable=SC2013 # the lines are numbers
		for first in $(awk -v name="(\"$function\")" '/DW_TAG/ { is_it = 0 } $1 == "DW_AT_name" { is_it = $2 == name }
			is_it && $1 == "DW_AT_decl_line" { print substr($2, 2) + 0 }' dump | sort -u); do
			[[ $frames =~ /$file:$((first + line))( |$) ]] && continue 2
		done
		fail "$function:$line@$file is not among: $frames"
	done <listed
}

test_system_call_without_parameters() {
	# shellcheck disable=SC2016
	probe -k "$(kernel_vmlinux "$KERNEL")" -D 'sys_getpid $params'
	expect_matches "$out" '^p:probe/sys_getpid [^ ]+$'
}

# The lines are those of perf 6.1, which names the function that holds an inlined copy too.
test_blacklisted_function_is_refused_in_perfs_lines() {
	probe_fails 'do_int3 is blacklisted function, skip it.' -k "$(kernel_vmlinux "$KERNEL")" -D do_int3
	expect_equal "$(grep -v '^[a-z_0-9]* is blacklisted function, skip it\.$' <<<"$err")" \
		"Probe point 'do_int3' not found. The kernel allows no kprobe there. Probe a caller." '  Error: Failed to add events.'
}
