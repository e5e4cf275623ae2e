#!/bin/sh
# Compiles each program of a file that native.lua wrote, into one object: native.sh CLANG SOURCE OBJECT
set -eu
clang=$1 source=$2 object=$3 pieces=
trap 'rm -f $pieces' EXIT
: > "$object.d"
for program in $(sed -n '1s|^//||p' "$source"); do
    name=${program%:*} width=${program#*:}
    case $width in
    8) processor='-march=skylake-avx512 -mtune=icelake-server -mprefer-vector-width=512' ;;
    *) processor='-march=x86-64 -mtune=skylake -mavx2 -mfma' ;;
    esac
    pieces="$pieces $object.$name"
    $clang -x cl -cl-std=CL1.2 -cl-no-stdinc -w -O2 -fPIC -fno-math-errno -fmax-type-align=8 -fno-slp-vectorize \
        $processor -I "${source%/*}" -DWIDTH="$width" -D"ONLY_$name" -MMD -MP -MT "$object" -MF - \
        -c "$source" -o "$object.$name" >> "$object.d"
done
ld -r $pieces -o "$object"
