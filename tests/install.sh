#!/usr/bin/env bash
# Installs the working tree into an empty prefix in three ways, and removes the source. Then, from another folder, each
# installation runs a fit as a command, from lua5.4, and from the manual's C example. pip installs it in two more.
set -uo pipefail
cd "$(dirname "$0")/.." || exit

scratch=$(mktemp -d) || exit
trap 'rm -rf "$scratch"' EXIT
unset LD_LIBRARY_PATH PKG_CONFIG_PATH "${!LUA_@}"
export MAKEFLAGS="-s -j$(nproc) CLANG=" # the built-in kernels take minutes, and make test has them
passed=0 failed=0

# check WHAT COMMAND...: the command stops at its first failure, and its output is shown only then.
check() {
    (set -e && "${@:2}") >"$scratch/log" 2>&1
    if (($? == 0)); then
        passed=$((passed + 1)) && echo "ok: $1"
    else
        failed=$((failed + 1)) && echo "FAILED: $1" && tail -n 30 "$scratch/log"
    fi
}

publish() {
    git init -q --bare "$scratch/halo.git"
    export GIT_DIR=$scratch/halo.git GIT_WORK_TREE=$PWD
    git add -A
    git -c user.name=test -c user.email=test@localhost -c commit.gpgsign=false commit -q -m test
    make BUILD="$scratch" "$scratch/tests/example.c" dist
}

# As a packager does it, by way of a staging folder.
install_archive() {
    tar -xzf "$scratch"/halo-*.tar.gz -C "$scratch"
    make -C "$scratch"/halo-*/ install DESTDIR="$scratch/staged" PREFIX="$scratch/archive" \
        LIBDIR="$scratch/archive/lib64"
    test ! -e "$scratch/archive"
    mv "$scratch/staged$scratch/archive" "$scratch/archive"
    rm -r "$scratch"/halo-*/
}

# The other two builds are not optimised, to save time.
install_clone() {
    git clone -q "file://$scratch/halo.git" "$scratch/source"
    make -C "$scratch/source" install PREFIX="$scratch/clone" CFLAGS=-O0
    rm -rf "$scratch/source"
}

rocks() { luarocks --lua-version 5.4 --tree "$scratch/rocks" "$@"; }

install_rock() {
    git clone -q "file://$scratch/halo.git" "$scratch/source"
    cd "$scratch/source"
    rocks make CFLAGS=-O0
    rm -rf "$scratch/source"
}

# Each fit starts away from the radius of 60 Ang that made its data.
found_radius() { tee /dev/stderr | grep -E "$1 *(60|60\.00*|59\.99[0-9]*|60\.00[0-9]*)([^.0-9]|\$)"; }

fit_by_command() {
    "$1" --version | grep -x "halo $(pkg-config --modversion halo)"
    "$1" eval sphere radius=60 --q log:0.005:0.07:50 >curve.txt
    "$1" fit curve.txt sphere radius=55:10:100 --errors 0.02 --json | found_radius '"radius":'
}

fit_from_lua() {
    LUA_CPATH="$1/?.so" lua5.4 - <<'LUA' | found_radius radius
local halo = require "halo"
local grid = halo.grid.log(0.005, 0.07, 50)
local data = halo.data { q = grid.q, I = halo.model("sphere"):eval(grid, { radius = 60 }) }
print("radius " .. halo.fit { data = data, model = "sphere", errors = { relative = 0.02 }, free = { radius = 55 } }.best.radius)
LUA
}

fit_from_c() {
    cc "$scratch/tests/example.c" $(pkg-config --cflags --libs halo) -o shared
    readelf -d shared | grep -F '[libhalo.so.1]'
    LD_LIBRARY_PATH=$(pkg-config --variable=libdir halo) ./shared | found_radius radius
    cc "$scratch/tests/example.c" $(pkg-config --cflags --libs --static halo | sed 's/-lhalo/-l:libhalo.a/') -o static
    ./static | found_radius radius
}

has_documents() { ls "$1"/{man/man1/halo.1,halo/lua/types/globals.lua,doc/halo/docs/embedding.md}; }

# use NAME PREFIX LIBDIR COMMAND MODULEDIR
use() {
    mkdir "$scratch/$1-user" && pushd "$scratch/$1-user" >/dev/null || exit
    export PKG_CONFIG_PATH=$3/pkgconfig
    check "$1: a fit by the command" fit_by_command "$4"
    check "$1: a fit from lua5.4" fit_from_lua "$5"
    check "$1: a fit from C" fit_from_c
    check "$1: the manual and the type definitions" has_documents "$2/share"
    popd >/dev/null || exit
}

# The wheel is built here, where the built-in kernels are.
install_wheel() {
    python3 -m venv "$scratch/python"
    MAKEFLAGS="-s NATIVE=build/native" "$scratch/python/bin/pip" wheel -q --no-deps -w "$scratch" .
    "$scratch/python/bin/pip" install -q "$scratch"/halosas-*manylinux*.whl pytest h5py
}

# With no driver, and no library or Lua module but its own and those that every Linux has.
use_wheel() {
    mkdir "$scratch/wheel-user" && cp tests/python/test_package.py "$scratch/wheel-user" && cd "$scratch/wheel-user"
    export OCL_ICD_VENDORS=$PWD LUA_PATH='./?.lua' PKG_CONFIG_PATH=$scratch/clone/lib/pkgconfig
    fit_by_command "$scratch/python/bin/halo"
    LD_DEBUG=libs LD_DEBUG_OUTPUT=loaded "$scratch/python/bin/halo" -e 'local grid = halo.grid.linear(0.005, 0.15, 50)
        local I = halo.model "sphere":eval(grid, {background = 0})
        halo.pair_distribution(halo.data {q = grid.q, I = I, dI = 0.02 * I + 0.1})'
    grep -h "calling init: $scratch.*lapack" loaded.*
    local everywhere='c|m|mvec|dl|rt|util|pthread|gcc_s' pythons='z|expat|bz2|lzma'
    test -z "$(grep -h 'calling init: /\(usr/\)\?lib' loaded.* | grep -Ev "/(ld-|lib($everywhere|$pythons)\.so)")"
    "$scratch/python/bin/python" -m pytest -q -k 'not a_driver'
}

install_url() {
    "$scratch/python/bin/pip" uninstall -q -y halosas
    CFLAGS=-O0 "$scratch/python/bin/pip" install -q "git+file://$scratch/halo.git"
    cd "$scratch"
    python/bin/python -c 'import halosas as halo; print("radius", halo.Model("sphere").parameters[4].default + 10)' | found_radius radius
}

uninstall() {
    make uninstall PREFIX="$scratch/clone"
    make uninstall DESTDIR="$scratch" PREFIX=/archive LIBDIR=/archive/lib64
    test -z "$(find "$scratch/clone" "$scratch/archive" ! -type d)"
}

check "a repository and an archive" publish
check "archive: make install" install_archive
use archive "$scratch"/archive{,/lib64,/bin/halo,/lib64/lua/5.4}
check "clone: make install" install_clone
use clone "$scratch"/clone{,/lib,/bin/halo,/lib/lua/5.4}
check "rock: luarocks make" install_rock
use rock "$(rocks show --rock-dir halo)"/prefix{,/lib} "$scratch"/rocks/{bin/halo,lib/lua/5.4}
check "wheel: pip install" install_wheel
check "wheel: the command, and the tests of the package" use_wheel
check "git URL: pip install" install_url
check "make uninstall leaves no file" uninstall

echo "$passed passed, $failed failed"
((failed == 0))
