#!/usr/bin/env bash
# Takes the C++ compiler's place in Brian2's builds, and keeps what it makes for the rest of the test session.
# A result is used again only for the same arguments, source file and headers.
set -euo pipefail
[[ " $* " == *" standard.h "* ]] || exec $FLYLOCK_TESTS_COMPILER "$@"

source=${*: -3:1} output=${*: -1}  # the arguments end in: SOURCE -o OUTPUT
headers=()
[[ $source == standard.h ]] || mapfile -t headers < <(find . -name '*.h' | sort)
key=$({ echo "$*"; sha256sum "$source" "${headers[@]}"; } | sha256sum)
kept=$FLYLOCK_TESTS_FOLDER/${key%% *}.o
if [[ ! -e $kept ]]; then
    $FLYLOCK_TESTS_COMPILER "${@:1:$#-1}" "$kept.$$"
    mv "$kept.$$" "$kept"
fi
ln -s "$kept" "$output"
