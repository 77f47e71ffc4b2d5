# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# For the live tests that trace tests/fixtures/errands.c.
source "$TOP/tests/lib/tracing.sh"

setup() { $CC -g -O2 -o errands "$SOURCES/errands.c"; }

# errand MODE ARGUMENT...: traces it, and sets $out to its own lines, without the task and the duration.
errand() {
	probe --trace "${@:2}" -- bash -c "exec ./errands $1 >log"
	out=$(sed -E '/^bash [0-9]+  /d; s/^errands [0-9]+  //; s/  [0-9.]+[num]?s$//' <<<"$out")
}
