# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# C++ functions by their names in the source, against the program's own log.
# kernels: amd64-nodebug
# needs: g++

# shellcheck source=tests/lib/calls.sh
source "$TOP/tests/lib/calls.sh"

setup() { g++ -g -O2 -o shapes "$SOURCES/shapes.cc"; }

test_every_kind_of_name() { check_shapes "$FIXTURES/shapes"; }
