# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Installs from the .deb and from a fresh clone, each into a temporary root, and uses both.
# kernels: amd64-6.1
# needs: asciidoctor dpkg-dev git linux-perf

# The root gets a copy of this machine's package database, so dpkg checks dependencies and clashes
# with linux-perf as it would for real. The lock is shared with tests/cli/install.sh.
install_package() {
	local database=deb/var/lib/dpkg
	mkdir -p $database/{info,updates}
	cp /var/lib/dpkg/{status,diversions} $database
	cp /var/lib/dpkg/info/{format,*.list} $database/info
	PATH=$PATH:/usr/sbin:/sbin dpkg --root="$PWD/deb" --force-not-root --no-triggers --log=/dev/null \
		--install "$(flock "$TOP/Makefile.perf" "$TOP/scripts/package" "$PWD")"
	dpkg-query --admindir=$database -W -f '${Package} ${Status}\n' perf-probe linux-perf >installed
	dpkg-query --admindir=$database -W -f '${Depends}' perf-probe >depends
	rm -r deb/var
}

install_clone() {
	git init -q --bare origin.git
	git --git-dir=origin.git --work-tree="$TOP" add --all
	git --git-dir=origin.git --work-tree="$TOP" -c user.name=test -c user.email=test@localhost commit -qm Test
	git clone -q "file://$PWD/origin.git" checkout
	make -s -C checkout -f Makefile.perf OPTIMIZE=-O0 install "prefix=$PWD/clone"
	rm -rf origin.git checkout
}

setup() {
	$CC -g -Og -o greet "$TOP/samples/greet.c"
	install_package
	install_clone
	# What each source file asks the loader for, and the package that has it.
	grep -rlZ dynlib__load "$TOP/util" | xargs -0 grep -hoE '"lib[a-z0-9_+-]+\.so\.[0-9.]+"' | tr -d '"' | sort -u |
		sed 's|^|*/|' | xargs dpkg-query -S | cut -d: -f1 | sort -u >loaded
}

test_the_package_stands_beside_linux_perf_and_names_its_libraries() {
	local package
	expect_equal "$(<"$FIXTURES/installed")" 'linux-perf install ok installed' 'perf-probe install ok installed'
	expect_contains "$(<"$FIXTURES/loaded")" libslang2
	for package in libdw1 $(<"$FIXTURES/loaded"); do
		expect_matches "$(<"$FIXTURES/depends")" "(^|, )$package( |,|$)"
	done
}

# main_job PREFIX: with the source tree hidden.
main_job() {
	# shellcheck disable=SC2016
	PERF=unshare run_perf 0 --mount sh -c 'mount -t tmpfs none "$0" && exec "$@"' "$TOP" \
		"$1/bin/perf-probe" -x "$FIXTURES/greet" 'greet guest->name:string guest->visits seat'
	traced "$FIXTURES/greet"
	expect_hits greet 3
	expect_equal "$(hit_values greet)" \
		"$(sed 's/Hello \(.*\), visit \(.*\), seat \(.*\)/name="\1" visits=\2 seat=\3/' log)"
	PERF=$1/bin/perf-probe run_perf 0 -d greet
	expect_no_probes
}

test_the_package_probes() { main_job "$FIXTURES/deb/usr"; }
test_the_clone_probes() { main_job "$FIXTURES/clone"; }
