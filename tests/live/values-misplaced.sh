# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2153 # tests/lib/run-file sets $ARCH
# Generated programs whose debug info is false: taken at its word, each gives a wrong value.
# kernels: amd64-6.12 ppc64el-6.1 arm64-6.1
# needs: clang lld

# shellcheck source=tests/values/proof.sh
source "$TOP/tests/values/proof.sh"

# These few builds are no sample of how many values can be read.
MIN_RIGHT_PERCENT=([events]=0 [bpf]=0)
declare -gA MISPLACED=(
	[amd64]='14_gcc_O2_lto 10_clang_O2 16_clang_O2 16_gcc_O2'
	[ppc64el]='102_clang_O2_lto_lld 113_clang_O2_lto_lld 105_clang_O0_dwarf4'
	[arm64]='102_clang_O2 115_clang_O0_dwarf4'
)

setup() {
	local folder
	build_tools "$ARCH"
	for folder in ${MISPLACED[$ARCH]}; do prepare_program "$ARCH" "${folder%%_*}" "${folder#*_}"; done
}

test_no_value_is_wrong() {
	local folder
	cd "$FIXTURES" || return
	for folder in [0-9]*_*; do record_folder "$folder"; done
	judge_all [0-9]*_*
}
