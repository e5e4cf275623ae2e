#!/bin/sh
# Times halo beside sasmodels: run.sh BUILD [SECTION...]
# The peer goes into BUILD/peer, unless PEER_PYTHON names a Python that has it.
set -eu
build=$1
shift
if [ -z "${PEER_PYTHON:-}" ]; then
    PEER_PYTHON=$build/peer/bin/python
    if ! "$PEER_PYTHON" -c 'import sasmodels, pyopencl, mako, bumps, freesas, pyausaxs, pyFAI' 2>/dev/null; then
        echo "Installing sasmodels 1.1.0, pyopencl, bumps, freesas, AUSAXS and pyFAI into $build/peer" >&2
        python3 -m venv "$build/peer"
        "$PEER_PYTHON" -m pip install --quiet sasmodels==1.1.0 pyopencl mako bumps freesas pyausaxs pyFAI
        "$PEER_PYTHON" -m pip install --quiet 'sasview>=6.1' || echo "SasView needs a newer Python, and is left out" >&2
    fi
fi
export PEER_PYTHON
exec "$build/halo" "$(dirname "$0")/main.lua" "$@"
