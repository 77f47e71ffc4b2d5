# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# kernels: amd64-6.1 amd64-6.12 ppc64el-6.1 arm64-6.1

test_vmlinux() { "$TOP/scripts/sweep" "$(kernel_vmlinux "$KERNEL")"; }

test_large_modules() {
	local name files=()
	for name in amdgpu xfs btrfs nf_conntrack; do files+=("$(kernel_module "$KERNEL" $name)"); done
	[[ $ARCH != amd64 ]] || files+=("$(kernel_module "$KERNEL" i915)")
	"$TOP/scripts/sweep" "${files[@]}"
}
