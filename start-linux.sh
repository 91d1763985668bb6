#!/bin/sh
# Opens the studio, and sets it up on first use. Closing this window stops it.
cd "$(dirname "$0")" || exit 1
# A file manager starts this with no window, in which nobody could see a message or stop it.
if [ ! -t 1 ] && [ $# -eq 0 ] && [ -n "$DISPLAY$WAYLAND_DISPLAY" ]; then
  for terminal in x-terminal-emulator konsole xterm; do
    command -v "$terminal" >/dev/null && exec "$terminal" -e "$PWD/start-linux.sh"
  done
  command -v gnome-terminal >/dev/null && exec gnome-terminal -- "$PWD/start-linux.sh"
fi
python3 run.py "$@" && exit
status=$?
if [ -t 0 ]; then
  printf 'Press Enter to close this window.'
  read -r _
fi
exit "$status"
