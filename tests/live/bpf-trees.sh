# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Generated trees, compiled to BPF and run by the kernel, against the same arithmetic in C.
# kernels: amd64-nodebug amd64-6.12 amd64-sid
# builds: tests/tools/compare-bpf

setup() { cp "$BUILD/tests/tools/compare-bpf" .; }

test_trees_compute_what_c_does() {
	expect_equal "$("$FIXTURES/compare-bpf" 1 6)" "1536 values, 0 wrong"
}
