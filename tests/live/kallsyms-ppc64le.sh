# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Without the kernel's file, the instructions on which a kprobe crashes it cannot be told.
# kernels: ppc64el-6.1

test_only_an_entry_is_probed() {
	local address name
	address=$(awk '$3 == "ksys_read" { print "0x" $1 }' /proc/kallsyms)
	probe_fails 'kallsyms cannot tell' --symfs absent ksys_read+64
	probe_fails 'kallsyms cannot tell' --symfs absent "at=$(printf 0x%x $((address + 64)))"
	name=$(awk '$2 == "t" && NF == 3 && $3 ~ /^[a-z_]*_show$/ { print $3 }' /proc/kallsyms | sort | uniq -d | sed -n 1p)
	probe_fails 'does not say where its entry is' --symfs absent "$name"
	expect_no_probes
	probe --symfs absent ksys_read
}
