# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What every script needs: the tree, the cache outside it, and Debian packages.

TOP=${TOP:-$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)}
CACHE=${PERF_PROBE_DEV_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/perf-probe-dev}

# shellcheck source=scripts/lib/packages.sh
source "$(dirname "${BASH_SOURCE[0]}")/packages.sh"

die() {
	echo "${0##*/}: $*" >&2
	exit 2
}

as_root() {
	if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# once DIR COMMAND...: runs COMMAND unless it has filled DIR before. Safe with two runs at once.
once() {
	local dir=$1
	[[ -e $dir/.ready ]] && return
	mkdir -p "$dir"
	(
		set -e
		flock 9
		[[ -e $dir/.ready ]] && exit
		"${@:2}" >&2 && touch "$dir/.ready"
	) 9>"$dir.lock"
}

# private_apt ARCH[/SUITE] TOOL ARGUMENT...: apt with lists of its own, so that packages of another
# architecture or release never touch this machine's dpkg state and no root rights are needed.
private_apt() {
	local arch=${1%/*} state=$CACHE/apt/$1 sources=()
	mkdir -p "$state/lists/partial" "$state/archives/partial"
	touch "$state/status"
	if [[ $1 == */* ]]; then
		[[ -s $state/sources.list ]] || debian_source "${1#*/}" >"$state/sources.list"
		sources=(-o "Dir::Etc::SourceList=$state/sources.list" -o Dir::Etc::SourceParts=/dev/null)
	fi
	"$2" -qq -o "APT::Architecture=$arch" -o "APT::Architectures=$arch" -o "APT::Sandbox::User=$(id -un)" \
		-o "Dir::State::Lists=$state/lists" -o "Dir::State::Status=$state/status" \
		-o "Dir::Cache=$state" -o Acquire::Retries=3 "${sources[@]}" "${@:3}"
}

# debian_source SUITE: apt's line for another release, from the mirror that this machine uses.
debian_source() {
	local mirror
	# shellcheck disable=SC2016 # apt expands it
	mirror=$(apt-get -qq indextargets --no-release-info --format '$(REPO_URI)' | awk '/\/debian\/$/ && !n++')
	[[ $mirror ]] || die "apt has no Debian mirror to fetch $1 from"
	echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $1 main"
}

# refresh_apt ARCH: updates the private lists when they are more than an hour old.
refresh_apt() {
	local stamp=$CACHE/apt/$1/.updated
	[[ $(find "$stamp" -mmin -60 2>/dev/null) ]] && return
	mkdir -p "$CACHE/apt/$1"
	(flock 9 && private_apt "$1" apt-get update) 9>"$stamp.lock" && touch "$stamp"
}

# unpack_package ARCH PACKAGE DIR [TAR_OPTION...]: downloads a package and unpacks it, or part of it.
unpack_package() {
	local debs status=0
	refresh_apt "$1" || return
	debs=$(mktemp -d "$CACHE/apt/download.XXXXXX")
	echo "Fetching $2 ($1)" >&2
	(cd "$debs" && private_apt "$1" apt-get download "$2") &&
		dpkg-deb --fsys-tarfile "$debs"/*.deb | tar -x -C "$3" --keep-directory-symlink "${@:4}" ||
		status=$?
	rm -rf "$debs"
	return "$status"
}
