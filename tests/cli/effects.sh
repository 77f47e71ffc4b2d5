# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What perf takes an instruction to do, against what it does in QEMU's emulator.
# needs: qemu-user gcc-aarch64-linux-gnu gcc-powerpc64le-linux-gnu libc6-dev-arm64-cross libc6-dev-ppc64el-cross
# builds: tests/tools/compare-effects

# steps_of_log PC REGISTER...: from QEMU's dumps to a line for each, with these in this order.
steps_of_log() {
	sed 's/ *=/ /g' log | awk -v names="$*" '
		BEGIN { count = split(names, name) }
		/^GPR/ { for (i = 2; i <= 5; i++) value["r" substr($1, 4) + i - 2] = $i }
		!/^GPR/ { for (i = 1; i < NF; i += 2) value[$i] = $(i + 1) }
		/^(RIP|PSTATE|GPR28)/ { for (i = 1; i <= count; i++) printf "%s%s", value[name[i]], i < count ? " " : "\n" }'
}

# agrees_with_qemu MACHINE EMULATOR PC REGISTER...
agrees_with_qemu() {
	local steps copies loads one_by_one=-singlestep
	"$1-linux-gnu-gcc" -O2 -static -o workout "$SOURCES/workout.c"
	[[ $("qemu-$2" -h) != *-one-insn-per-tb* ]] || one_by_one=-one-insn-per-tb
	env -i "$(command -v "qemu-$2")" $one_by_one -d cpu,nochain -D log ./workout >/dev/null
	steps_of_log "${@:3}" | "$BUILD/tests/tools/compare-effects" "$PWD/workout" >result || fail "$(<result)"
	read -r steps copies loads <result
	((steps > 10000 && copies > 1000)) || fail "too little was checked: $(<result)"
	((loads > 100)) || fail "only $loads loads were checked"
}

test_x86_64() { agrees_with_qemu x86_64 x86_64 RIP R{AX,DX,CX,BX,SI,DI,BP,SP} R{8..15}; }
test_arm64() { agrees_with_qemu aarch64 aarch64 PC X{00..30} SP; }
test_ppc64le() { agrees_with_qemu powerpc64le ppc64le NIP r{0..31}; }
