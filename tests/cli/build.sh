# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What the build and the scripts say on a machine that lacks something, Debian or not.

# machine_with MANAGER: a PATH of plain tools and that package manager, which must never run.
machine_with() {
	local tool
	rm -rf bin
	mkdir bin
	for tool in awk bash cat cc dirname env find gcc grep make pkg-config realpath sed sort uname xargs echo; do
		ln -s "$(type -P $tool)" bin/$tool
	done
	printf '#!/bin/sh\n: >%s/manager-ran\n' "$PWD" >"bin/$1"
	chmod +x "bin/$1"
}

# hide_library NAME: a pkg-config that knows all but that one.
hide_library() {
	printf '#!/bin/sh\ncase " $* " in *" %s "*) exit 1 ;; esac\nexec %s "$@"\n' "$1" "$(type -P pkg-config)" >hiding
	chmod +x hiding
	export PKG_CONFIG=$PWD/hiding
}

# refused COMMAND...: sets $err.
refused() { if err=$("$@" 2>&1); then fail "it succeeded: $*" "$err"; fi; }

test_a_missing_library_is_named_before_anything_is_compiled() {
	local remedy
	hide_library slang
	for remedy in 'dnf install slang-devel' 'pacman -S --needed slang' 'zypper install slang-devel'; do
		machine_with "${remedy%% *}"
		refused env "PATH=$PWD/bin" make -s -C "$TOP" -f Makefile.perf CC=gcc "O=$PWD/out" "$PWD/out/perf.o"
		expect_equal "$(head -n2 <<<"$err")" 'The build lacks: slang' "Run: sudo $remedy"
	done
	[[ ! -e out/perf.o && ! -e manager-ran ]]
}

test_off_debian_the_scripts_name_the_packages() {
	hide_library libdw
	machine_with dnf
	refused env "PATH=$PWD/bin" "$TOP/scripts/quickstart"
	expect_matches "$err" 'Run: sudo dnf install .*elfutils-devel'
	[[ ! -e manager-ran ]]
}

test_make_ends_with_what_it_left_out() {
	local make=(make -s -C "$TOP" -f Makefile.perf "O=$PWD/out" -o "$PWD/out/perf")
	expect_equal "$("${make[@]}" NO_LIBPERF=1 2>&1)" \
		'Built without perf record and perf probe --trace, which need libperf.' 'For them, leave out NO_LIBPERF.'
}

test_a_given_kernel_source_is_used_or_refused() {
	mkdir -p linux/tools/lib/perf
	refused make -s -C "$TOP" -f Makefile.perf "KERNEL_SOURCE=$PWD/linux" print-cppflags
	expect_contains "$err" "$PWD/linux has no tools/lib/perf that is new enough"
	echo perf_cpu_map__new_online_cpus | tee linux/tools/lib/perf/{cpumap,evlist}.c
	expect_contains "$(make -s -C "$TOP" -f Makefile.perf "KERNEL_SOURCE=$PWD/linux" print-cppflags)" \
		"-isystem $PWD/linux/tools/lib/perf/include"
}

test_as_is_lists_what_it_cannot_run() {
	printf '# %s: no-such-tool bash\n' needs >lacking.sh
	refused "$TOP/tests/run" --as-is "$PWD/lacking.sh" tests/live/uprobes.sh
	expect_contains "$err" "Skipped for lack of no-such-tool: $PWD/lacking.sh"
	expect_contains "$err" 'Skipped for lack of a guest: live/uprobes.sh'
}

test_a_build_without_libperf_lacks_no_function() {
	gcc -D_GNU_SOURCE -I"$TOP" -c "$TOP/util/stream/rings-absent.c"
	expect_equal "$(nm --defined-only rings-absent.o | grep -o 'rings__.*' | sort)" \
		"$(grep -oP '\brings__\w+(?=\()' "$TOP/util/stream/rings.h" | sort -u)"
}
