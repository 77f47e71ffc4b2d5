# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2153 # tests/lib/run-file sets $ARCH
# One generated program in four builds, and one generated module. scripts/prove-values runs more.
# kernels: amd64-6.12
# needs: clang lld

# shellcheck source=tests/values/proof.sh
source "$TOP/tests/values/proof.sh"

setup() {
	local build
	for build in gcc_O0 gcc_Os_dwarf4 clang_O0_dwarf4 clang_O2; do unset "BUILDS[$build]"; done
	build_tools "$ARCH"
	prepare_programs "$ARCH" 1
	prepare_module "$KERNEL" 1
}

test_programs_and_module() {
	local folder
	cd "$FIXTURES" || return
	for folder in [0-9]*_*; do record_folder "$folder"; done
	judge_all [0-9]*_*
}
