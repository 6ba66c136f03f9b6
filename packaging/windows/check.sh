#!/usr/bin/env bash
# A project made on Linux is handed out, answered in the installed Windows build, and merged back.
# It runs under the Wine 10 of Debian 13, since Qt cannot open a window under Wine 8.
# shellcheck source=packaging/chroot.sh
. "$(dirname "$0")/../chroot.sh"
bare_debian trixie
screenshots="$checkout/build/windows"
drive="$root/home/ana/.wine/drive_c"
program="$drive/users/ana/AppData/Local/Programs/CrowdDesk"
shortcut="$drive/users/ana/AppData/Roaming/Microsoft/Windows/Start Menu/Programs/CrowdDesk.lnk"
copy="$drive/users/ana/Documents/Für Ana.crowddesk"
copy_in_windows='C:\users\ana\Documents\Für Ana.crowddesk'
lead="$root/tmp/lead"

wine() {
  as_ana env WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml=;winedbg.exe=d;ucrtbase=n,b" wine "$@" < /dev/null 2>&1 | cat
}
wait_for_wine() {
  as_ana wineserver --wait; }
on_linux() { CROWDDESK_HOME="$lead/home" PYTHONPATH="$checkout" "$cache/python/bin/python" -m crowddesk "$@"; }

step "A fresh Windows 10 prefix"
as_root apt-get -qq update
apt_install wine wine64 fonts-wine fonts-liberation
openbox &
wine winecfg -v win10
wine reg add 'HKCU\Environment' /v Path /t REG_EXPAND_SZ /d '%USERPROFILE%\tools' /f
wait_for_wine
cp "$cache/windows-python/ucrtbase.dll" "$drive/windows/system32" # Windows has it, and NumPy needs it

step "Installing"
cp "$built-windows-setup.exe" "$root/tmp/setup.exe"
wine /tmp/setup.exe /S
wait_for_wine
[ -e "$shortcut" ] || fail "there is no Start menu entry"

step "The self-test, by the name that the installer put on the PATH"
wine cmd /c crowddesk --self-test | tee "$root/tmp/outcome"
grep -q "The self-test passed" "$root/tmp/outcome" || fail "the self-test"
grep -q "(windows)" "$root/tmp/outcome" || fail "no real window opened"

step "Handing out a project from Linux"
on_linux demo "$lead" --no-window > /dev/null
on_linux new "$lead/trip.crowddesk" "$lead/Landscapes"
on_linux add-job "$lead/trip.crowddesk" Kinds --kind label --classes mountains,coast,forest,desert --overlap 1
on_linux hand-out "$lead/trip.crowddesk" --to Ana -o "$copy"
chown --reference="$drive" "$copy"

step "Opening it as a double click does, and answering twelve questions"
# Windows sees the user's file types as the system's too. Wine does not, so they are copied there.
for key in .crowddesk CrowdDesk.Project; do
  wine reg copy "HKCU\\Software\\Classes\\$key" "HKLM\\Software\\Classes\\$key" /s /f
done
wine start "$copy_in_windows" &
window="$(timeout 120 xdotool search --sync --onlyvisible --name 'Ana.*CrowdDesk')"
xdotool windowactivate --sync "$window" sleep 3 type --delay 200 Ana
xdotool key Return sleep 10 type --delay 1000 123412341234
sleep 2
import -window root "$screenshots/answering.png"
if wine /tmp/setup.exe /S; then fail "the setup ran over the open program"; fi
xdotool key ctrl+q
wait_for_wine

step "Sending back, and merging on Linux"
wine cmd /c crowddesk send-back "$copy_in_windows" -o 'C:\reply.crowddesk'
on_linux merge "$lead/trip.crowddesk" "$drive/reply.crowddesk"
labels="$(on_linux export "$lead/trip.crowddesk" answers | grep -o ',Ana,[a-z]*' | sort | uniq -c)"
echo "$labels"
[ "$(grep -c '^ *3 ' <<< "$labels")" = 4 ] || fail "three answers of each class should have arrived"

step "Installing over the first copy, and uninstalling with a project in the program's own folder"
cp "$copy" "$program/kept.crowddesk"
wine /tmp/setup.exe /S
wine 'C:\users\ana\AppData\Local\Programs\CrowdDesk\uninstall.exe' /S
wait_for_wine
[ "$(ls -A "$program")" = kept.crowddesk ] || fail "the folder should hold the project alone"
[ -e "$copy" ] || fail "a project was removed"
[ ! -e "$shortcut" ] || fail "the Start menu entry was left"
if wine reg query 'HKCU\Software\Classes\.crowddesk'; then fail "the file type was left"; fi
wine reg query 'HKCU\Environment' /v Path | grep -E '%USERPROFILE%\\tools\s*$' || fail "the PATH was not restored"
wait_for_wine
step "All passed; look at $screenshots/answering.png"
