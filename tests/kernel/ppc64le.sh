# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# kernels: ppc64el-6.1

test_local_entry_on_another_machine() {
	probe -k "$(kernel_vmlinux "$KERNEL")" -D sys_open -D sys_open%return -D io_schedule_timeout
	expect_equal "$out" 'p:probe/sys_open sys_open+8' 'r:probe/sys_open__return sys_open+8' \
		'p:probe/io_schedule_timeout io_schedule_timeout+8'
}
