#!/bin/sh
# Checks that the includes of the named files under src/ point one way: layers.sh FILE...
set -eu
exec awk '
function refuse(why) {
    printf "%s:%d: %s\n", FILENAME, FNR, why
    failed = 1
}

# A layer may include itself and any to its right. Those joined by a comma are strangers.
function order(folder, layers,    level, names, i, k) {
    for (i = split(layers, level, " "); i > 0; i--)
        for (k = split(level[i], names, ","); k > 0; k--)
            rank[folder names[k]] = i
}

# Sets top and inner to the layers of a path from src/. Those that lie in no inner folder are ".".
function locate(path,    part, count) {
    count = split(path, part, "/")
    top = part[1]
    inner = count > 2 || (top "/.") in rank ? top "/" (count > 2 ? part[2] : ".") : top
}

BEGIN {
    order("", "cli host bind sas,dock,bloch,adapter optimise,io data,array cl numeric core halo.h")
    order("bind/", ". fit data sas,dock,bloch util array base")
    order("sas/", "fit,analysis,atoms . multiple engine model,grid")
    order("optimise/", "lm,mcmc .")
    order("io/", "curves table,structure,array text")
    # The headers that bring OpenCL with them.
    private["cl/internal.h"] = private["cl/kernel.h"] = 1
}

FNR == 1 {
    locate(substr(FILENAME, 5))
    layer = top
    sublayer = inner
    if (!(sublayer in rank))
        refuse(sublayer " is no layer; add it to scripts/tools/layers.sh")
}

(sublayer in rank) && /^[ \t]*#[ \t]*include/ {
    split($0, part, /["<>]/)
    header = part[2]
    locate(header)
    if (header ~ /(^|\/)(lua|lauxlib|lualib|luaconf)\.h$/) {
        if (rank[layer] > rank["bind"])
            refuse("includes " header "; only cli, host and bind know Lua")
    } else if (top == "CL" || top == "OpenCL" || header in private) {
        if (layer != "cl")
            refuse("includes " header "; only cl knows OpenCL")
        else if (FILENAME ~ /\.h$/ && !(substr(FILENAME, 5) in private))
            refuse("includes " header ", and so would bring OpenCL to other layers")
    } else if (header ~ /\.\./) {
        refuse("includes " header "; expected a path from src/")
    } else if (top in rank) {
        if (top != layer ? rank[top] <= rank[layer] : inner != sublayer && rank[inner] <= rank[sublayer])
            refuse("includes " header "; " sublayer " may not depend on " inner)
    } else if ($0 ~ /include[ \t]*"/ && (top != "kernels" || layer == "halo.h")) {
        refuse("includes " header "; expected a path from src/")
    }
}

END { exit failed }
' "$@" </dev/null
