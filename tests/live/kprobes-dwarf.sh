# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# kernels: amd64-6.1 amd64-6.12 ppc64el-6.1 arm64-6.1

setup() { $CC -O2 -static -o reader "$SOURCES/reader.c"; }

test_parameters() {
	probe -a 'vfs_read count:u64 name=file->f_path.dentry->d_name.name:string' -a 'do_sys_openat2 filename:ustring'
	cp "$FIXTURES/reader" .
	traced ./reader
	expect_equal "$(hit_values vfs_read reader | uniq -c | xargs)" '7 count_u64=4321 name=zero'
	expect_equal "$(hit_values do_sys_openat2 reader | grep /dev)" 'filename_ustring="/dev/zero"'
}

test_module_by_name_with_dwarf_apart() {
	probe -m nf-nat 'nf_nat_setup_info maniptype'
	modprobe nf_nat
	expect_matches "$(armed_at)" '^nf_nat_setup_info\+0x[048c] \[nf_nat\]$'
	probe -l
	expect_contains "$out" '(on nf_nat_setup_info@net/netfilter/nf_nat_core.c in nf_nat with maniptype)'
}

test_static_namesakes_are_each_armed() {
	probe type_show
	expect_equal "$(armed_at | grep -c '^type_show+0x[048c]$')" "$(grep -c ' t type_show$' /proc/kallsyms)"
}
