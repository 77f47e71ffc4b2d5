# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016 # $retval is for perf
# Values that only BPF can get in programs, against the program's own log.
# kernels: amd64-6.1 arm64-6.1 ppc64el-6.1
# needs: golang-go gcc-i686-linux-gnu libc6-dev-i386-cross

# shellcheck source=tests/lib/readable.sh
source "$TOP/tests/lib/readable.sh"

# build FOLDER COMPILER...
build() {
	mkdir "$1"
	"${@:2}" -g -O2 -shared -fPIC -o "$1/libcomputed.so" "$SOURCES/computed-library.c"
	"${@:2}" -g -O2 -shared -fPIC -DPLUGIN -o "$1/plugin.so" "$SOURCES/computed-library.c"
	"${@:2}" -g -O2 -o "$1/computed" "$SOURCES/computed.c" -L"$1" -lcomputed '-Wl,-rpath,$ORIGIN'
}

setup() {
	GOARCH=${ARCH/ppc64el/ppc64le} GOCACHE=$CACHE/go CGO_ENABLED=0 go build -o results-go "$SOURCES/results.go"
	build native "$CC"
	[[ $ARCH != amd64 ]] || build narrow i686-linux-gnu-gcc \
		-Wl,--dynamic-linker=/usr/i686-linux-gnu/lib/ld-linux.so.2,-rpath,/usr/i686-linux-gnu/lib
}

line() { echo "computed.c:$(grep -nF "/* $1 */" "$SOURCES/computed.c" | cut -d: -f1)"; }

check_program() {
	trace_program "$1/computed" "arithmetic=$(line computed) sum quotient least shifted low" \
		"descend=$(line 'entry value') given" 'many=many%return a i depth total' \
		'two_words=two_words%return result=$retval' "${@:2}"
	expect_as_logged descend many two_words in_thread
	# gcc's debug info for a 64-bit program divides and shifts a negative int as if it had no sign.
	out=${out/'quotient=(unknown), least=-50'/'quotient=-7, least=-50'}
	out=${out/'shifted=(unknown), low=106'/'shifted=-13, low=106'}
	expect_as_logged arithmetic
}

test_program() {
	check_program native 'in_thread own shared errno' 'in_memory=in_memory%return $retval.last' \
		"cloned=$(line 'in the clone') unused"
	expect_as_logged in_memory cloned
}

test_32_bit_program() {
	[[ $ARCH == amd64 ]] || return 0
	check_program narrow 'in_thread own shared errno'
}

test_kernels_return_probe_on_a_program() {
	trace_program native/computed --uretprobe 'many=many%return a i depth total'
	expect_as_logged many
}

test_thread_locals_of_libraries() {
	local folder=$FIXTURES/native at values='hidden element=exported[2] errno'
	at=computed-library.c:$(grep -nF 'calls++' "$SOURCES/computed-library.c" | cut -d: -f1)
	probe --trace --engine bpf -x "$folder/libcomputed.so" "in_library=$at $values" \
		-x "$folder/plugin.so" "in_plugin=$at $values" 'early=in_plugin hidden exported[2]' -- \
		bash -c "$folder/computed >log"
	expect_as_logged in_library in_plugin
	# The plugin's block is made on use, and its array is overridden by the library's.
	local early=('hidden=(unknown), exported='{4,5})
	# Elsewhere the loader gives it room in each thread at once.
	[[ $ARCH == amd64 ]] || early=('hidden=9, exported='{4,5})
	expect_equal "$(shown early)" "${early[@]}"
}

test_a_call_that_began_before_the_trace() {
	local program tracer input
	mkfifo input
	: >messages
	"$FIXTURES/native/computed" wait <input >log &
	program=$!
	exec {input}>input
	until [[ -s log && $(<"/proc/$program/wchan") == *pipe* ]]; do sleep 0.1; done
	"$PERF" probe --trace --engine bpf -p $program "waiting=$(line 'after the wait') given" >hits 2>messages {input}>&- &
	tracer=$!
	until [[ $(<messages) == *Tracing* || ! -e /proc/$tracer ]]; do sleep 0.1; done
	exec {input}>&-
	wait $program $tracer
	out=$(<hits)
	expect_equal "$(shown waiting)" 'given=(unknown)' given=42
}

test_all_results_of_go() {
	trace_program results-go --calls main.divide main.inlinable
	expect_contains "$out" 'main.divide() = {q = 7, err = nil}'
	expect_contains "$out" 'main.inlinable() = (12, 13)'
}
