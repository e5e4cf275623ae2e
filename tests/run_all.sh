#!/bin/sh
# Runs each file of tests in a process of its own, since most of their time is one core compiling
# kernels: run_all.sh HALO JOBS
set -eu
logs=$(mktemp -d)
trap 'rm -rf "$logs"' EXIT
export logs
status=0
ls tests/*/test_*.lua | xargs -P "$2" -n 1 sh -c '
    log=$logs/${1##*/} start=$(date +%s)
    if "$0" tests/run.lua "$1" >"$log" 2>&1 </dev/null; then
        echo "$1: $(tail -n 1 "$log"), $(($(date +%s) - start)) s"
    else
        printf "%s fails, with status %d:\n%s\n" "$1" $? "$(cat "$log")"
        grep -aq "^[0-9]* passed, [1-9][0-9]* failed" "$log" || echo "0 passed, 1 failed" >>"$log"
        exit 1
    fi' "$1" || status=1
cat "$logs"/* | awk '/^[0-9]+ passed, [0-9]+ failed(, [0-9]+ skipped)?$/ { passed += $1; failed += $3; skipped += $5 }
    END { printf "%d passed, %d failed%s\n", passed, failed, skipped ? ", " skipped " skipped" : "" }'
exit $status
