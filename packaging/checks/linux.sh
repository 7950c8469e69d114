#!/usr/bin/env bash
# Try the .tar.xz and the .deb of dist/ in a Debian 12 root that has no Python and no network.
# Usage, as root: packaging/checks/linux.sh SCRATCH
# shellcheck source=packaging/checks/common.sh
source "$(dirname "$0")/common.sh"

make_root "$SCRATCH/bookworm" bookworm
ROOT=$SCRATCH/trial
rm -rf "$ROOT"
cp -a "$SCRATCH/bookworm" "$ROOT"
if inside sh -c 'command -v python3'; then fail "the root has Python"; fi
(cd "$CHECKOUT/dist" && sha256sum --check SHA256SUMS)

USER_HOME="/home/Zoë Müller"
install -d -o 1000 -g 1000 "$ROOT$USER_HOME"
as_user() { AS=1000:1000 inside HOME="$USER_HOME" "$@"; }

step "The archive, in a read-only folder with spaces and accents"
PLACE="/srv/données du labo"
mkdir -p "$ROOT$PLACE"
tar -xf "$CHECKOUT"/dist/panelsmith-*-linux-*.tar.xz -C "$ROOT$PLACE"
chmod -R a-w "$ROOT$PLACE"
PORTABLE=$PLACE/panelsmith/panelsmith
example_to_pdf "$USER_HOME/portable" as_user "$PORTABLE"
shows_window archive.png as_user DISPLAY="$DISPLAY" "$PORTABLE"

step "The self-test, with every socket traced"
export -f inside as_user
export ROOT CHECKOUT USER_HOME
strace -f --seccomp-bpf -qq -e trace=socket -e signal=none -o "$SCRATCH/sockets.txt" \
  bash -c 'as_user "$@"' self-test "$PORTABLE" self-test
if grep 'socket(AF_' "$SCRATCH/sockets.txt" | grep -v AF_UNIX; then fail "a socket was opened"; fi

step "The package"
inside sh -c 'dpkg --install /checkout/dist/panelsmith_*.deb'
desktop-file-validate "$ROOT/usr/share/applications/panelsmith.desktop"
example_to_pdf "$USER_HOME/installed" as_user panelsmith
shows_window package.png as_user DISPLAY="$DISPLAY" panelsmith
inside dpkg --purge panelsmith
left=$(find "$ROOT" \( -path "$ROOT/home" -o -path "$ROOT/srv" \) -prune -o -iname '*panelsmith*' -print)
[ -z "$left" ] || fail "these were left: $left"
[ -f "$ROOT$USER_HOME/installed/result/report.pdf" ] || fail "the user's report is gone"

step Passed
