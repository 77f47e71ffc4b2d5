# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016 # $params and $retval are for perf
# Values of every shape in C and C++, against the programs' own logs.
# kernels: amd64-nodebug amd64-5.10 ppc64el-6.1 arm64-6.1
# needs: g++

# shellcheck source=tests/lib/values.sh
source "$TOP/tests/lib/values.sh"

setup() {
	build_values optimized "$CC" -O2
	build_values unoptimized "$CC" -O0 -gdwarf-4 -no-pie
	[[ $ARCH != amd64 ]] || g++ -g -O2 -o objects "$SOURCES/objects.cc"
	cat >specs <<-END
		members order->low order->high order->whole_byte order->grid[1][2] order->grid[0] order->other_half \
			order->extent.length order->next->extent.length *order->tags:string order->label:string \
			order->mood order->is_paid
		globals total private_total calls library_total
		by_value point.x point.y:u extent
		crowded \$params
		escaping extent.length count
		count_down *left
		reassigned level
		cloned scale
		inner=$(values_line 'inner line') seed doubled
		outer=$(values_line 'outer line') seed
		locals%return result=\$retval
		last_of%return \$retval->id
	END
}

test_c() {
	local program
	for program in optimized unoptimized; do
		probe -x "$FIXTURES/$program" --inexact --from "$FIXTURES/specs"
		probe -x "$FIXTURES/libvalues.so" 'in_library library_total'
		traced "$FIXTURES/$program"
		expect_logged members globals by_value crowded escaping cloned inner outer in_library
		expect_equal "$(hit_values locals__return)" "$(logged locals)"
		expect_equal "$(hit_values last_of__return)" "$(logged last_of)"
		expect_equal "$(hit_values reassigned)" level=71
		# Optimized, its loop leads back to its first instruction.
		[[ $program == optimized ]] || expect_equal "$(hit_values count_down)" left=5
		probe -d '*'
	done
}

if [[ $ARCH == amd64 ]]; then
	test_cxx() { check_objects "$FIXTURES/objects"; }
fi
