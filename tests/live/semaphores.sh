# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Markers with a semaphore, in programs whose writable segments share a page of the file.
# kernels: amd64-nodebug
# needs: systemtap-sdt-dev lld mold

# shellcheck source=tests/lib/tracing.sh
source "$TOP/tests/lib/tracing.sh"

setup() {
	local linker
	cat >gate.c <<-'END'
		#define _SDT_HAS_SEMAPHORES 1
		#include <stdio.h>
		#include <sys/sdt.h>
		unsigned short app_tick_semaphore __attribute__((section(".probes")));
		int main(void)
		{
			puts("ready");
			fflush(stdout);
			getchar();
			for (int i = 0; i < 3; i++)
				if (*(volatile unsigned short *)&app_tick_semaphore)
					DTRACE_PROBE1(app, tick, i);
		}
	END
	for linker in lld mold; do
		$CC -O2 -fuse-ld=$linker -o $linker gate.c
		$CC -O2 -fuse-ld=$linker -Wl,-z,separate-loadable-segments -o $linker-apart gate.c
	done
}

# expect_ticks COMMAND...
expect_ticks() {
	: >"$TRACEFS/trace"
	echo 1 >"$TRACEFS/events/sdt_app/enable"
	"$@"
	echo 0 >"$TRACEFS/events/sdt_app/enable"
	cat "$TRACEFS/trace" >trace
	expect_equal "$(hit_values tick)" arg1={0,1,2}
	probe -d 'sdt_app:*'
}

finish_program() { release_server && wait "$program"; }

test_refused_with_advice_that_works() {
	local linker program
	for linker in lld mold; do
		probe_fails 'the wrong copy of its semaphore' -x ./$linker %sdt_app:tick
		expect_no_probes
		probe -x ./$linker-apart %sdt_app:tick
		expect_ticks ./$linker-apart </dev/null

		mkfifo $linker.word
		./$linker <$linker.word >$linker.log &
		program=$!
		# shellcheck disable=SC2034 # for release_server
		exec {word}>$linker.word
		await has_text $linker.log ready
		probe -p $program %sdt_app:tick
		expect_ticks finish_program
	done
}
