#!/bin/sh
# Opens the studio, and sets it up on first use. Closing this window stops it.
cd "$(dirname "$0")" && exec python3 run.py "$@"
