# shellcheck shell=bash
# Shared by the checks of the installers, which run as root on Debian or Ubuntu.
set -euo pipefail
checkout="$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)"
cache="${XDG_CACHE_HOME:-$HOME/.cache}/crowddesk-build"
version="$(sed -n 's/^__version__ = "\(.*\)"/\1/p' "$checkout/crowddesk/__init__.py")"
built="$checkout/dist/CrowdDesk-$version"
export built

# Start again on a virtual screen, with mounts of our own that vanish when the check ends.
if [ -z "${CHECK_HAS_SCREEN:-}" ]; then
  apt-get -qq install -y --no-install-recommends debootstrap xvfb xauth xdotool openbox imagemagick > /dev/null
  CHECK_HAS_SCREEN=1 exec xvfb-run -a -s "-screen 0 1400x900x24 -noreset" unshare --mount bash "$0" "$@"
fi

# bare_debian SUITE: makes $root, a new minimal system without Python.
bare_debian() {
  if [ ! -e "$cache/$1.ready" ]; then
    rm -rf "${cache:?}/$1"
    mkdir -p "$cache"
    debootstrap --variant=minbase "$1" "$cache/$1" > /dev/null
    touch "$cache/$1.ready"
  fi
  root="$(mktemp -d "$cache/check.XXXXXX")"
  trap 'umount --lazy "$root/proc"; rm -rf --one-file-system "$root"' EXIT
  cp -a "$cache/$1/." "$root"
  mount -t proc proc "$root/proc"
  install -m 644 "$XAUTHORITY" "$root/tmp/xauthority"
  as_root useradd --create-home ana
}

inside() {
  local user="$1" home="$2"
  shift 2
  chroot --userspec="$user" "$root" env -i -C "$home" HOME="$home" USER="${user%:*}" LANG=C.UTF-8 \
    PATH=/usr/sbin:/usr/bin DISPLAY="$DISPLAY" XAUTHORITY=/tmp/xauthority DEBIAN_FRONTEND=noninteractive "$@"
}
as_root() { inside root:root /root "$@"; }
as_ana() { inside ana:ana /home/ana "$@"; }
apt_install() { as_root apt-get -qq install -y --no-install-recommends "$@" > /dev/null; }
step() { printf '\n== %s\n' "$*"; }
fail() { echo "FAILED: $*" >&2; exit 1; }
