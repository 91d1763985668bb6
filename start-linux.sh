#!/bin/sh
# Opens the studio, or runs the command that it is given. Closing this window stops it.
here=$(CDPATH='' cd "$(dirname "$0")" && pwd) || exit 1
# A file manager starts this with no window, in which nobody could see a message or stop it.
if [ ! -t 1 ] && [ $# -eq 0 ] && [ -n "$DISPLAY$WAYLAND_DISPLAY" ]; then
  for terminal in x-terminal-emulator konsole xterm; do
    command -v "$terminal" >/dev/null && exec "$terminal" -e sh "$here/start-linux.sh"
  done
  command -v gnome-terminal >/dev/null && exec gnome-terminal -- sh "$here/start-linux.sh"
fi
python=python3
if [ -f "$here/python/pack.json" ]; then
  python=$here/python/bin/python3
  [ -x "$python" ] || chmod +x "$python" # a USB stick forgets which files are programs
fi
"$python" -I "$here/run.py" "$@" && exit
status=$?
if [ -t 0 ] && [ $# -eq 0 ]; then
  printf 'Press Enter to close this window.'
  read -r _
fi
exit "$status"
