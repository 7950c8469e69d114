#!/usr/bin/env bash
# Build the Windows installer under Wine, then install, try and remove it. It replaces dist/.
# Usage, as root: packaging/checks/windows.sh SCRATCH
# shellcheck source=packaging/checks/common.sh
source "$(dirname "$0")/common.sh"

# Qt needs Wine 10, which Debian 13 has. From 6.10 on it also needs Windows' own ICU library.
PYSIDE=6.9.3
RELEASE=$(cat "$CHECKOUT/.python-version")
ROOT=$SCRATCH/trixie
make_root "$ROOT" trixie wine wine64 libfontconfig1 fonts-liberation
PREFIX=/root/wine
wine() {
  # Python under Wine needs a pipe for its output, and Wine must finish before its root goes.
  # shellcheck disable=SC2016
  inside DISPLAY="$DISPLAY" WINEPREFIX=$PREFIX WINEPATH="${WINEPATH:-}" WINEDEBUG=-all \
    WINEDLLOVERRIDES="mscoree,mshtml,winedbg.exe=;ucrtbase=n,b" \
    bash -c 'set -o pipefail; wine "$@" 2>&1 | cat; code=$?; wineserver --wait; exit $code' wine "$@"
}

step "Python for Windows, with the locked libraries"
rm -rf "$ROOT/opt/python" "$ROOT$PREFIX" "$CHECKOUT/dist"
micromamba create -q -y -p "$ROOT/opt/python" --platform win-64 -c conda-forge "python=$RELEASE"
rm -rf "$ROOT/opt/python/lib" # Linux's layout, which would hide Lib.
echo "pyside6-essentials==$PYSIDE" >"$SCRATCH/overrides.txt"
grep -vE "^(pyside6-essentials|shiboken6)==" "$CHECKOUT/requirements.lock" |
  uv pip install -q --python-platform x86_64-pc-windows-msvc --python-version "$RELEASE" \
    --target "$ROOT/opt/python/Lib/site-packages" --override "$SCRATCH/overrides.txt" \
    --constraint - "$CHECKOUT" pyinstaller

step "The bundle and its installer"
wine wineboot --init
# Wine's own C runtime lacks functions that numpy calls. Windows has Microsoft's.
cp "$ROOT/opt/python/ucrtbase.dll" "$ROOT$PREFIX/drive_c/windows/system32/"
WINEPATH='Z:\opt\python\Library\bin' wine /opt/python/python.exe /checkout/packaging/build.py --only bundle
"$CHECKOUT/.venv/bin/python" "$CHECKOUT/packaging/build.py" --only installers --system win32

step "A silent installation"
SETUP=/checkout/dist/$(basename "$CHECKOUT"/dist/*-setup.exe)
PROFILE=$PREFIX/drive_c/users/root
FOLDER=$PROFILE/AppData/Local/Programs/Panelsmith
SHORTCUT="$ROOT$PROFILE/AppData/Roaming/Microsoft/Windows/Start Menu/Programs/Panelsmith.lnk"
wine "$SETUP" /S
[ -f "$SHORTCUT" ] || fail "there is no Start menu entry"

step "The console program"
example_to_pdf "/root/Zoë Müller" wine "$FOLDER/panelsmith.exe"
wine "$FOLDER/panelsmith.exe" self-test

step "The windowed program, its worker processes and the file type"
wine start /wait /unix "$FOLDER/panelsmith-window.exe" self-test --out "Z:/root/Zoë Müller/self-test"
grep PASSED "$ROOT/root/Zoë Müller/self-test/self-test.txt"
cp "$ROOT/root/Zoë Müller/self-test/example.panelsmith" "$ROOT$FOLDER/"
# Windows merges a user's file types with the machine's. Wine reads only the machine's.
for key in .panelsmith Panelsmith.Project; do
  wine reg copy "HKCU\\Software\\Classes\\$key" "HKLM\\Software\\Classes\\$key" /s /f
done
shows_window windows.png wine start /wait /unix "$FOLDER/example.panelsmith"

step "An upgrade, then removal, which must leave a project saved in the program's folder"
wine "$SETUP" /S
wine "$FOLDER/uninstall.exe" /S
[ "$(ls "$ROOT$FOLDER")" = example.panelsmith ] || fail "the folder holds: $(ls "$ROOT$FOLDER")"
[ ! -e "$SHORTCUT" ] || fail "the Start menu entry was left"
if wine reg query 'HKCU\Software\Classes\.panelsmith'; then fail "the file type was left"; fi
step Passed
