# shellcheck shell=bash
# Shared by the checks: throw-away Debian roots, a virtual screen, and a few assertions.
set -euo pipefail

CHECKOUT=$(cd "$(dirname "$0")/../.." && pwd)
SCRATCH=$(realpath -m "${1:?Name a scratch folder outside the checkout.}")
mkdir -p "$SCRATCH"

if [ -z "${ON_VIRTUAL_SCREEN:-}" ]; then
  ON_VIRTUAL_SCREEN=1 exec xvfb-run -a -s "-ac -noreset -nolisten tcp -screen 0 1366x768x24" bash "$0" "$@"
fi

step() { printf '\n== %s\n' "$*"; }

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# make_root FOLDER SUITE [PACKAGE...]: make a minimal Debian, or keep the one that is there.
make_root() {
  local folder=$1 suite=$2
  shift 2
  [ -d "$folder" ] && return
  debootstrap --variant=minbase "$suite" "$folder.new" >/dev/null
  if [ $# -gt 0 ]; then
    chroot "$folder.new" env DEBIAN_FRONTEND=noninteractive \
      apt-get -qq install --yes --no-install-recommends "$@" >/dev/null
  fi
  mv "$folder.new" "$folder"
}

# inside [NAME=VALUE...] COMMAND...: run it in $ROOT as $AS, with no network interface up and the
# checkout at /checkout. Whatever it started ends with it.
inside() {
  mkdir -p "$ROOT/checkout" "$ROOT/tmp/.X11-unix"
  # shellcheck disable=SC2016
  unshare --mount --net --pid --fork --kill-child --mount-proc="$ROOT/proc" bash -ec '
    mount --rbind /dev "$1/dev"
    mount -t sysfs -o ro sysfs "$1/sys"
    mount --bind /tmp/.X11-unix "$1/tmp/.X11-unix"
    mount --bind "$2" "$1/checkout"
    chroot --userspec="$3" "$1" env -i "${@:4}"
    exit' inside "$ROOT" "$CHECKOUT" "${AS:-0:0}" \
    HOME=/root LANG=C.UTF-8 PATH=/usr/sbin:/usr/bin "$@" </dev/null
}

# shows_window PICTURE COMMAND...: the command must open the window, and end cleanly on Ctrl+Q.
shows_window() {
  local picture=$1 window
  shift
  "$@" &
  window=$(timeout 120 xdotool search --sync --onlyvisible --name Panelsmith | head -1)
  sleep 8
  import -window root "$SCRATCH/$picture"
  xdotool windowfocus --sync "$window" key ctrl+q
  timeout 30 tail --pid=$! -f /dev/null || fail "the window did not close"
  wait $! || fail "the window ended with an error"
  echo "The window opened: see $SCRATCH/$picture"
}

# example_to_pdf FOLDER COMMAND...: run the main job. FOLDER is as the program sees it.
example_to_pdf() {
  local folder=$1
  shift
  "$@" example --out "$folder/example"
  "$@" validate --expression "$folder/example/expression.tsv" \
    --samples "$folder/example/samples.tsv" --outcome group --control normal --out "$folder/result"
  inside grep -q '^%PDF' "$folder/result/report.pdf" || fail "there is no report"
}
