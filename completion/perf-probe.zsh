#compdef perf-probe
# SPDX-License-Identifier: GPL-2.0
# zsh completion for perf-probe. The program finds the candidates: see --complete in its manual.

local -a program=(${~words[1]}) answer
[[ $words[1] == *perf-probe ]] || program+=(probe)
answer=("${(@f)$($program --complete "$words[1,CURRENT-1] $QIPREFIX$PREFIX" 2>/dev/null)}")

local kind=${answer[1]%% *} fragment=${answer[1]#* } typed=$PREFIX
[[ $QIPREFIX == \' ]] || typed=${(Q)PREFIX}
shift answer

case $kind in
files) compset -P '--[^=]#='; _files ;;
directories) compset -P '--[^=]#='; _files -/ ;;
parts) compadd -p "${typed%$fragment}" -S '' -a answer ;;
*) compadd -p "${typed%$fragment}" -a answer ;;
esac
