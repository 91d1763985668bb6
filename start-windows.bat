@echo off
rem Opens the studio, and sets it up on first use. Closing this window stops it.
setlocal
pushd "%~dp0"
set "launcher=python"
where py >nul 2>nul && set "launcher=py -3"
rem Without Python, Windows answers to "python" with a stub that only opens its Store.
%launcher% -c "" >nul 2>nul || (
  echo scribblescope needs Python 3.13. Install its "64-bit" version from https://www.python.org
  echo and then start this again.
  pause
  exit /b 1
)
%launcher% run.py %* || pause
