#!/usr/bin/env bash
# Runs tests/windows/under_wine.py against CPython for Windows: `scripts/wine.sh [PYTEST OPTIONS]`.
# Needs Debian 12 on x86-64 with wine, wine64 and micromamba, and the .venv-dev of scripts/check.py.
set -euo pipefail
cd "$(dirname "$0")/.."

dev=${DEV_PYTHON:-$(python3 -c 'import sys; print(".venv-dev/linux-%d.%d/bin/python" % sys.version_info[:2])')}
scratch=$(mktemp -d)
export WINEPREFIX=$scratch/prefix WINEDEBUG=-all LANG=C.UTF-8
export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=' # no offer to install Mono or Gecko
trap 'wineserver --kill && wineserver --wait; rm -rf "$scratch" || true' EXIT

(env -u DISPLAY winecfg -v win10 && wineserver --wait) >/dev/null 2>&1 &
prefix_made=$!

python=$scratch/python
micromamba create --quiet --yes --root-prefix "$scratch/mamba" --prefix "$python" \
  --platform win-64 --override-channels --channel conda-forge python=3.12 >/dev/null
rm -rf "$python/lib"          # a Unix-style twin of Lib, which Wine would confuse with it
# Wine 8 lacks what these two call, and Python manages without them.
rm -f "$python/DLLs/_wmi.pyd"
echo 'import _winapi; del _winapi.CopyFile2' >"$python/Lib/site-packages/sitecustomize.py"

# The first run installs from these wheels. pip picks dependencies for Linux, so colorama is named.
pip=("$dev" -m pip --quiet --quiet --disable-pip-version-check)
for_windows=(--only-binary=:all: --platform win_amd64 --python-version 3.12)
"${pip[@]}" download "${for_windows[@]}" --dest "$scratch/wheels" \
  --requirement requirements.txt cattrs colorama filelock hypothesis jinja2 psutil pyyaml rich \
  componentize-py==0.25.1 wasmtime==51.0.0 platformdirs
"${pip[@]}" install "${for_windows[@]}" --no-index --find-links "$scratch/wheels" --no-compile \
  --root-user-action=ignore --target "$python/Lib/site-packages" \
  pytest cattrs colorama filelock hypothesis jinja2 pillow psutil pyyaml rich
wait "$prefix_made"

WINDOWS_PYTHON=$python/python.exe WINDOWS_WHEELS=$scratch/wheels \
  "$dev" -m pytest --verbose --durations=5 tests/windows/under_wine.py "$@"
