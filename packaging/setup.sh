#!/bin/sh
# Sets physiolab up in .venv on Debian, Ubuntu or macOS, system libraries included, and then runs:
#   setup.sh test [PYTEST OPTION]...   the tests
#   setup.sh build [FOLDER]            the build of this system's installers, into dist
#   setup.sh [ARGUMENT]...             physiolab with these arguments, such as `demo`
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
venv=$root/.venv

LIBRARIES="ca-certificates libgl1 libegl1 libglib2.0-0 libfontconfig1 libdbus-1-3 libxkbcommon0
fonts-dejavu-core libvlc5 vlc-plugin-base libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1
libxcb-shape0 libxcb-xkb1 libxkbcommon-x11-0"
# The installed app carries what its plugins need, so the build machine must have it.
[ "${1:-}" != build ] || LIBRARIES="$LIBRARIES libwayland-cursor0 libwayland-egl1
binutils dpkg-dev gcc libc6-dev make nasm zstd"

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

apt_install() {
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

missing_libraries() {
    installed=$(dpkg-query -W -f '${db:Status-Abbrev}${Package} \n' | sed -n 's/^.i //p')
    for library in $LIBRARIES; do
        # Newer releases add t64 to some names.
        echo "$installed" | grep -qx -e "$library " -e "${library}t64 " || echo "$library"
    done
}

is_recent() {
    "$1" -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 15))' 2>/dev/null
}

find_python() {
    for candidate in "$venv/bin/python" python3.15 python3 "$HOME/.local/bin/python3.15"; do
        if is_recent "$candidate"; then
            echo "$candidate"
            return
        fi
    done
    return 1
}

install_python() {
    if command -v apt-get >/dev/null; then
        as_root apt-get update -qq
        if apt-cache show python3.15-venv >/dev/null 2>&1; then apt_install python3.15-venv; fi
    elif command -v brew >/dev/null; then
        brew install python@3.15
    fi
}

# Only ready-built packages are taken: compiling SciPy needs minutes and a Fortran compiler.
pip_install() {
    "$venv/bin/python" -m pip install -q --only-binary :all: \
        -c "$root/packaging/constraints.txt" "$@"
}

find_python >/dev/null || install_python || true
python=$(find_python) || {
    cat >&2 <<END
physiolab needs Python 3.15, and this computer has none. Get it in one of these ways:
  with uv:      uv python install 3.15
  with conda:   conda create -n physiolab -c conda-forge python=3.15 && conda activate physiolab
  with pyenv:   pyenv install 3.15 && pyenv shell 3.15
  on macOS:     the installer from python.org
Then run this command again.
END
    exit 1
}

if command -v apt-get >/dev/null; then
    missing=$(missing_libraries)
    # shellcheck disable=SC2086
    [ -z "$missing" ] || apt_install $missing
elif command -v brew >/dev/null; then
    [ -d /Applications/VLC.app ] || brew install --cask vlc
    # For XGBoost.
    brew list libomp >/dev/null 2>&1 || brew install libomp
fi

wanted=$(cat "$root/pyproject.toml" "$root/packaging/constraints.txt" | cksum)
if [ "$(cat "$venv/installed" 2>/dev/null)" != "$wanted $root" ] || ! is_recent "$venv/bin/python"
then
    echo "Installing physiolab into $venv" >&2
    # One that an older Python made is replaced.
    is_recent "$venv/bin/python" || "$python" -m venv --clear "$venv"
    pip_install -e "${root}[test]" || {
        echo "The packages could not be installed, for the reason above. They need a network," \
            "and the usual 64-bit Python 3.15 (not the free-threaded one)." >&2
        exit 1
    }
    echo "$wanted $root" >"$venv/installed"
fi

if [ "${1:-}" = test ]; then
    shift
    cd "$root"
    exec "$venv/bin/python" -m pytest "$@"
fi
if [ "${1:-}" = build ]; then
    shift
    pip_install pyinstaller
    if command -v apt-get >/dev/null; then
        # FFmpeg's source is found through apt's lists.
        as_root apt-get update -qq
    fi
    exec "$venv/bin/python" "$root/packaging/build.py" "$@"
fi
exec "$venv/bin/physiolab" "$@"
