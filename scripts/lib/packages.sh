# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What this machine lacks, and how it gets it. Packages go by Debian's names; libraries.txt and
# tools.txt say how to tell that one is there, and what other distributions call it.

has_command() { PATH=$PATH:/usr/sbin:/sbin command -v "$1" >/dev/null; }

has_apt() { command -v apt-get >/dev/null && command -v dpkg-query >/dev/null; }

# library_packages: the libraries that perf is built against, one a line.
library_packages() { awk '!/^#/ { print $1 }' "$TOP/scripts/lib/libraries.txt"; }

# package_column TABLE PACKAGE NUMBER
package_column() { awk -v name="$2" -v number="$3" '$1 == name { print $number }' "$TOP/scripts/lib/$1.txt"; }

# has_header <HEADER> [COMPILER]
has_header() {
	# shellcheck disable=SC2086 # as in make, each may hold several words
	${2:-${CC:-gcc} ${CPPFLAGS:-}} -E -x c - <<<"#include $1" &>/dev/null
}

# has_package PACKAGE: whether what it provides is there, from wherever that came.
has_package() {
	local library sign
	library=$(package_column libraries "$1" 2) sign=$(package_column tools "$1" 2)
	# shellcheck disable=SC2086 # as above
	case ${library:+library}:$sign in
	library:*)
		if [[ $library == \<* ]]; then
			has_header "$library"
		elif [[ $library == - ]]; then
			has_header '<libiberty/demangle.h>' || has_header '<demangle.h>'
		else
			${PKG_CONFIG:-pkg-config} --exists "$library" 2>/dev/null
		fi
		;;
	:\<*) has_header "$sign" ;;
	:*:*) has_header "${sign#*:}" "${sign%:*}" ;;
	:?*) has_command "$sign" ;;
	*) has_command "$1" || { has_apt && [[ -z $(uninstalled_packages "$1") ]]; } ;;
	esac
}

lacking_packages() {
	local package
	for package; do has_package "$package" || echo "$package"; done
}

# A package of one release may be only a name that another package provides in the next.
uninstalled_packages() {
	local package installed
	installed=$(dpkg-query -W -f '${db:Status-Status} ${Package} ${Provides}\n' | sed -n 's/^installed//p' | tr ',\n' '  ')
	for package; do
		[[ $installed == *" $package "* ]] || echo "$package"
	done
}

# install_advice PACKAGE...: the command for this machine's package manager.
install_advice() {
	local command column package name names=() unknown=()
	if has_apt; then
		echo "Run: sudo apt-get install $*"
		return
	elif has_command dnf; then
		command='dnf install' column=3
	elif has_command pacman; then
		command='pacman -S --needed' column=4
	elif has_command zypper; then
		command='zypper install' column=5
	fi
	for package; do
		name=-
		[[ -z ${column:-} ]] ||
			name=$(package_column libraries "$package" $((column + 1)))$(package_column tools "$package" "$column")
		if [[ $name == - ]]; then unknown+=("$package"); else names+=("${name:-$package}"); fi
	done
	((${#names[@]} == 0)) || echo "Run: sudo $command $(printf '%s\n' "${names[@]}" | sort -u | xargs)"
	((${#unknown[@]} == 0)) || echo "Install what Debian calls ${unknown[*]}"
}

# need_packages PACKAGE...: installs those that are missing, or off Debian says how to.
need_packages() {
	local missing
	if ! has_apt; then
		mapfile -t missing < <(lacking_packages "$@")
		((${#missing[@]} == 0)) || die "packages are missing."$'\n'"$(install_advice "${missing[@]}")"
		return 0
	fi
	mapfile -t missing < <(uninstalled_packages "$@")
	((${#missing[@]})) || return 0
	echo "Installing ${missing[*]}" >&2
	as_root apt-get -qq update >&2 || true
	as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=600 install -y \
		--no-install-recommends "${missing[@]}" >/dev/null || die "cannot install ${missing[*]}"
}

need_build_packages() {
	local libraries
	mapfile -t libraries < <(library_packages)
	need_packages gcc make libc6-dev binutils pkgconf xz-utils "${libraries[@]}"
}
