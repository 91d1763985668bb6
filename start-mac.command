#!/bin/sh
# Opens the studio, or runs the command that it is given. Closing this window stops it.
here=$(dirname "$0")
python=python3
if [ -f "$here/python/pack.json" ]; then
  python=$here/python/bin/python3
  [ -x "$python" ] || chmod +x "$python" # a USB stick forgets which files are programs
  # Once you have allowed this script, macOS would still ask about each of a download's libraries.
  if xattr -p com.apple.quarantine "$python" >/dev/null 2>&1; then
    xattr -dr com.apple.quarantine "$here/python"
  fi
fi
exec "$python" -I "$here/run.py" "$@"
