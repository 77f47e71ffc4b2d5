# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Go functions, against the program's own log. The program must live to write its last line.
# kernels: amd64-6.1 amd64-sid ppc64el-6.1 arm64-6.1
# needs: golang-go

# shellcheck source=tests/lib/calls.sh
source "$TOP/tests/lib/calls.sh"

setup() {
	export GOARCH=${ARCH/ppc64el/ppc64le} GOCACHE=$CACHE/go CGO_ENABLED=0
	go build -o queue "$SOURCES/queue.go"
	go build -ldflags='-s -w' -o stripped "$SOURCES/queue.go"
}

test_each_call_and_return_counts_once() {
	local program
	for program in queue stripped; do
		probe -x "$FIXTURES/$program" -a main.descend -a main.descend%return -a main.work -a main.work%return \
			-a 'main.(*Queue).Push' -a Queue.Size -a main.Pick -a main.cold -a main.cold%return \
			-a main.leaf -a main.leaf%return
		traced "$FIXTURES/$program"
		expect_equal "$(logged finished)" status=0
		expect_call_count main_descend descend
		expect_call_count main_descend__return descend
		expect_call_count main_work work
		expect_call_count main_work__return work
		expect_call_count main_Queue_Push Push
		expect_call_count Queue_Size Size
		expect_call_count main_Pick Pick
		expect_call_count main_cold cold
		expect_call_count main_cold__return cold
		expect_call_count main_leaf leaf
		expect_call_count main_leaf__return leaf
		probe -d '*'
	done
}

test_arguments_are_intact_past_the_stack_check() {
	probe -x "$FIXTURES/queue" -a 'main.descend depth' -a 'main.(*Queue).Push item'
	expect_lacks "$err" Warning
	traced "$FIXTURES/queue"
	expect_calls main_descend descend
	expect_calls main_Queue_Push Push
}
