# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Replays the fuzzers' seeds, the inputs that once failed, and fixed mutations of both.
# builds: tests/fuzz/replay

# shellcheck source=scripts/lib/fuzz.sh
source "$TOP/scripts/lib/fuzz.sh"

# replay FUZZER MUTATIONS
replay() {
	make_seeds "$1"
	"$BUILD/tests/fuzz/replay" "$1" "$2" seeds/*
}

test_spec() { replay spec 500; }
test_expression() { replay expression 500; }
test_filter() { replay filter 500; }
test_definition() { replay definition 500; }
test_plan() { replay plan 500; }
test_scanner() { replay scanner 1000; }
test_elf() { replay elf 300; }
test_program() { replay program 40; }
test_index() { replay index 3; }
test_sdt() { replay sdt 300; }
test_names() { replay names 500; }
test_recording() { replay recording 500; }
test_libraries() { replay libraries 500; }
