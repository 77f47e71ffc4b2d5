# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# bash completion for perf-probe. The program finds the candidates: see --complete in its manual.

_perf_probe() {
	local program=("${1/#~\//$HOME/}") word=$2 line=${COMP_LINE:0:COMP_POINT}
	local kind fragment candidates quotes
	[[ $1 == *perf-probe ]] || program+=(probe)
	{
		read -r kind fragment
		mapfile -t candidates
	} < <("${program[@]}" --complete "$line" 2>/dev/null)

	COMPREPLY=()
	case $kind in
	files) compopt -o default ;;
	directories) compopt -o dirnames ;;
	*)
		# bash replaces its own idea of the word, which may be more or less than the fragment.
		candidates=("${candidates[@]#"$fragment"}")
		COMPREPLY=("${candidates[@]/#/"$word"}")
		;;
	esac
	[[ $kind == parts ]] || return 0
	compopt -o nospace
	# A single match would close the quote, so offer a second that differs by a space.
	quotes=${line//[^\'\"]/}
	if ((${#COMPREPLY[@]} == 1 && ${#quotes} % 2)); then COMPREPLY+=("${COMPREPLY[0]} "); fi
}

complete -F _perf_probe perf-probe
