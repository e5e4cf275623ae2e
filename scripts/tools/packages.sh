#!/bin/sh
# The Debian or Ubuntu packages that halo needs: packages.sh require|mention|install GROUP...
#   require  names those that are missing, and fails
#   mention  names them, and succeeds
#   install  installs them with apt-get
# A package counts as present if what it provides is, however that was installed.
set -eu

# The MPICH of Ubuntu 24.04 is reported to give every rank a world of its own.
mpi() {
    if grep -qs '^UBUNTU_CODENAME=noble' /etc/os-release; then echo libopenmpi-dev openmpi-bin; else echo libmpich-dev mpich; fi
}

members() {
    case $1 in
    build) echo gcc binutils libc6-dev pkg-config liblua5.4-dev ocl-icd-opencl-dev libcminpack-dev \
        libjansson-dev zlib1g-dev libedit-dev libvkfft-dev librandom123-dev libexpat1-dev liblbfgs-dev ;;
    adapters) echo libhdf5-dev hdf5-plugin-lzf liblzf1 $(mpi) ;;
    native) echo clang ;;
    run) echo pocl-opencl-icd lua-argparse liblapack3 ;;
    test) echo lua5.4 lua-unit gnuplot-nox tmux g++ locales ;;
    python) echo python3-venv ;;
    bench) echo python3-venv libfftw3-dev ;;
    lint) echo clang-format clang-tidy lua-check ;;
    fuzz) echo clang libclang-rt-dev ;;
    ci) echo make oclgrind git luarocks ;;
    *) echo "packages.sh: the group is $1; expected build, adapters, native, run, test, python, bench, lint, fuzz or ci" >&2 && exit 2 ;;
    esac
}

has_program() { command -v "$1"; }
has_package() { dpkg-query -W -f '${Status}' "$1" | grep 'ok installed'; }
has_module() { [ -f "/usr/share/lua/5.4/$1.lua" ] || lua5.4 -e "require '$1'"; }

# has_library MODULE PACKAGE
has_library() {
    if has_program pkg-config; then pkg-config --exists "$1"; else has_package "$2"; fi
}

# has_header FILE PACKAGE
has_header() { has_package "$2" || echo "#include <$1>" | $compiler -M -; }

# Any driver will do, if the default device has one. A file in /etc/OpenCL/vendors may give no device.
has_driver() {
    [ -n "${OCL_ICD_FILENAMES-}${OCL_ICD_VENDORS-}" ] || has_package pocl-opencl-icd ||
        HALO_MPI=0 env -u HALO_DEVICE "${HALO:-halo}" -e 'assert(halo.device().platform ~= "halo")'
}

present() {
    compiler=${CC:-cc}
    case $1 in
    gcc) has_program "${compiler%% *}" ;;
    g++) compiler=${CXX:-g++} && has_program "${compiler%% *}" ;;
    binutils) has_program objcopy ;;
    locales) [ -f /usr/share/i18n/locales/de_DE ] ;;
    libc6-dev) has_header stdio.h "$1" ;;
    libvkfft-dev) has_header vkFFT.h "$1" ;;
    librandom123-dev) has_header Random123/philox.h "$1" ;;
    libedit-dev) has_library libedit "$1" ;;
    liblua5.4-dev) has_library lua5.4 "$1" ;;
    ocl-icd-opencl-dev) has_library OpenCL "$1" ;;
    libcminpack-dev) has_library cminpack "$1" ;;
    libjansson-dev) has_library jansson "$1" ;;
    libexpat1-dev) has_library expat "$1" ;;
    liblbfgs-dev) has_library liblbfgs "$1" ;;
    hdf5-plugin-lzf | liblzf1) has_package "$1" || ! apt-cache show "$1" ;; # only where it is packaged
    libhdf5-dev) has_library hdf5 "$1" ;;
    libmpich-dev) has_program mpicc ;;
    libopenmpi-dev) mpicc --showme:version ;;
    libfftw3-dev) has_library fftw3f "$1" ;;
    libclang-rt-dev) ls "$(clang -print-runtime-dir)"/libclang_rt.fuzzer*.a ;;
    mpich | openmpi-bin) has_program mpiexec ;;
    zlib1g-dev) has_library zlib "$1" ;;
    pocl-opencl-icd) has_driver ;;
    liblapack3) PATH=$PATH:/sbin ldconfig -p | grep -F liblapack.so.3 ;;
    lua-argparse) has_module argparse ;;
    lua-unit) has_module luaunit ;;
    lua-check) has_program luacheck ;;
    gnuplot-nox) has_program gnuplot ;;
    python3-venv) python3 -c 'import ensurepip, venv' ;;
    *) has_program "$1" ;;
    esac
}

# Prints each name after a space.
missing_of() {
    for package; do
        present "$package" >/dev/null 2>&1 || printf ' %s' "$package"
    done
}

install_missing() {
    if ! has_program apt-get >/dev/null; then
        echo "There is no apt-get here. Install the equivalents of these Debian packages:$missing" >&2
        exit 1
    fi
    sudo=
    if [ "$(id -u)" -ne 0 ]; then
        if ! has_program sudo >/dev/null; then
            echo "There is no sudo here. As root, run: apt-get install$missing" >&2
            exit 1
        fi
        sudo=sudo
    fi
    echo "Installing with ${sudo:+sudo }apt-get:$missing"
    # One unreachable source fails the update, though the others may hold all that is needed.
    $sudo apt-get update || echo "apt-get update failed; trying the lists that there are" >&2
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends $missing
    missing=$(missing_of $missing)
    if [ -n "$missing" ]; then
        echo "Installed, but what they should provide is still not found:$missing" >&2
        exit 1
    fi
}

case ${1-} in
require | mention | install) action=$1 && shift ;;
*) echo "usage: packages.sh require|mention|install GROUP..." >&2 && exit 2 ;;
esac

wanted=
for group; do wanted="$wanted $(members "$group")"; done
missing=$(missing_of $wanted)
[ -n "$missing" ] || exit 0

if [ "$action" = install ]; then
    install_missing
else
    echo "To $1, halo needs these Debian packages:$missing" >&2
    echo "Install them with: sudo apt-get install$missing" >&2
    [ "$action" = mention ]
fi
