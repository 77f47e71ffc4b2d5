# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154 # the scripts read the options, and set $target
# What scripts/sweep and scripts/sweep-program share.

PERF=${PERF:-$(dirname "${BASH_SOURCE[0]}")/../../perf} sample=100 seed=1 status=0
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# parse_sweep_options ARGUMENT...: sets $sample, $seed and $files.
parse_sweep_options() {
	while [[ ${1:-} == --* ]]; do
		case $1 in
		--all) sample=0 ;;
		--seed) seed=${2:?} && shift ;;
		*) break ;;
		esac
		shift
	done
	[[ ${1:---} != --* ]] || { echo "usage: scripts/${0##*/} [--all] [--seed N] FILE..." >&2 && exit 2; }
	files=("$@")
}

# define SPEC...: one failure hides the other definitions, so then it tries each half.
define() {
	local half=$(($# / 2))
	"$PERF" probe "${target[@]}" --inexact --max-probes 100000 "${@/#/--definition=}" 2>"$work/errors" && return
	if ((!half)); then
		grep -v '^Warning' "$work/errors" >&2 || true
		! grep -q 'never lets a uprobe fire' "$work/errors" || echo "refused/${1%%=*}"
		return
	fi
	define "${@:1:half}"
	define "${@:half+1}"
}

# define_all: the definitions of the specs on stdin, in $target.
define_all() {
	local specs
	while mapfile -t -n 5000 specs && ((${#specs[@]})); do define "${specs[@]}"; done
}
