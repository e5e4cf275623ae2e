#!/bin/sh
# Checks that the includes of the named files under src/ point one way: layers.sh FILE...
set -eu
exec awk '
function refuse(why) {
    printf "%s:%d: %s\n", FILENAME, FNR, why
    failed = 1
}

BEGIN {
    # A layer may include itself and any to its right. Those joined by a comma are strangers.
    levels = split("cli host bind sas,dock,bloch,adapter fit,io array cl core halo.h", level, " ")
    for (i = 1; i <= levels; i++)
        for (k = split(level[i], names, ","); k > 0; k--)
            rank[names[k]] = i
    # The headers that bring OpenCL with them.
    private["cl/internal.h"] = private["cl/kernel.h"] = 1
}

FNR == 1 {
    split(FILENAME, part, "/")
    layer = part[2]
    if (!(layer in rank))
        refuse(layer " is no layer; give it a place in scripts/tools/layers.sh")
}

(layer in rank) && /^[ \t]*#[ \t]*include/ {
    split($0, part, /["<>]/)
    header = part[2]
    split(header, part, "/")
    target = part[1]
    if (header ~ /(^|\/)(lua|lauxlib|lualib|luaconf)\.h$/) {
        if (rank[layer] > rank["bind"])
            refuse("includes " header "; only cli, host and bind know Lua")
    } else if (target == "CL" || target == "OpenCL" || header in private) {
        if (layer != "cl")
            refuse("includes " header "; only cl knows OpenCL")
        else if (FILENAME ~ /\.h$/ && !(substr(FILENAME, 5) in private))
            refuse("includes " header ", and so would bring OpenCL to other layers")
    } else if (header ~ /\.\./) {
        refuse("includes " header "; expected a path from src/")
    } else if (target in rank) {
        if (target != layer && rank[target] <= rank[layer])
            refuse("includes " header "; " layer " may not depend on " target)
    } else if ($0 ~ /include[ \t]*"/ && (target != "kernels" || layer == "halo.h")) {
        refuse("includes " header "; expected a path from src/")
    }
}

END { exit failed }
' "$@" </dev/null
