# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# --calls on Go, whose stacks move while the calls are under way.
# kernels: amd64-6.1 amd64-sid ppc64el-6.1 arm64-6.1
# needs: golang-go

setup() {
	GOARCH=${ARCH/ppc64el/ppc64le} GOCACHE=$CACHE/go CGO_ENABLED=0 go build -o queue "$SOURCES/queue.go"
}

test_calls_survive_a_growing_stack() {
	local depth expected=() engine=()
	# BPF gets memory for each call from an interrupt, which this emulator raises late.
	[[ $ARCH != ppc64el ]] || engine=(--engine events)
	for ((depth = 0; depth < 100; depth += 2)); do expected+=("main.descend(depth=$depth) = 0"); done
	probe --trace "${engine[@]}" --calls -x "$FIXTURES/queue" 'main.descend depth' 'main.work n' \
		--filter '!(depth & 1)' -- "$FIXTURES/queue"
	expect_equal "$(grep -o 'main.descend(.*) = [^ ]*' <<<"$out")" "${expected[@]}"
	expect_equal "$(grep -o 'main.work(.*) = [^ ]*' <<<"$out")" \
		'main.work(n=40) = 42' 'main.work(n=41) = 45' 'main.work(n=42) = 44'
}
