#!/usr/bin/env bash
# Installs the built .deb and archive on a bare Debian that has no Python, and runs them as an ordinary user.
# shellcheck source=packaging/chroot.sh
. "$(dirname "$0")/../chroot.sh"
bare_debian "${1:-bookworm}"
cp "$built"-linux-*.deb "$root/tmp/crowddesk.deb"

step "Installing the .deb"
as_root apt-get -qq update
apt_install /tmp/crowddesk.deb
if as_root sh -c 'command -v python3'; then fail "the system has a Python"; fi

step "Every library is found (GTK is optional: it gives GNOME's file dialogs)"
as_root find /opt/crowddesk -type f -name '*.so*' ! -name libqgtk3.so \
  -exec env LD_LIBRARY_PATH=/opt/crowddesk/_internal ldd {} + > "$root/tmp/outcome" 2>&1
if grep "not found" "$root/tmp/outcome"; then fail "the package lacks a dependency"; fi

step "The self-test, in a real window"
as_ana crowddesk --self-test | tee "$root/tmp/outcome"
grep -q "(xcb)" "$root/tmp/outcome" || fail "no real window opened"

step "The desktop knows the file type"
apt_install shared-mime-info desktop-file-utils
as_root desktop-file-validate /usr/share/applications/crowddesk.desktop
grep "application/x-crowddesk:\*.crowddesk" "$root/usr/share/mime/globs2"
grep "application/x-crowddesk=crowddesk.desktop" "$root/usr/share/applications/mimeinfo.cache"

step "Removing the .deb"
as_root dpkg --purge crowddesk
[ ! -e "$root/opt/crowddesk" ] || fail "files were left behind"

step "The portable archive, with no display"
tar -xf "$built"-linux-*.tar.gz -C "$root/home/ana"
as_ana env DISPLAY= crowddesk/crowddesk --self-test
as_ana env DISPLAY= crowddesk/crowddesk demo > "$root/tmp/outcome"
head -n 8 "$root/tmp/outcome"
step "All passed"
