@echo off
rem Opens the studio, or runs the command that it is given. Closing this window stops it.
setlocal
if not exist "%~dp0run.py" goto zipped
set launcher="%~dp0python\python.exe" -I
if exist "%~dp0python\pack.json" goto start
set launcher=python
where py >nul 2>nul && set "launcher=py -3"
rem Without Python, Windows answers to "python" with a stub that only opens its Store.
%launcher% -c "" >nul 2>nul || goto missing

:start
%launcher% "%~dp0run.py" %*
set status=%errorlevel%
if not %status%==0 if "%~1"=="" pause
exit /b %status%

:zipped
echo Unzip the whole folder first: right-click the ZIP file and choose Extract All.
pause
exit /b 1

:missing
echo scribblescope needs Python 3.13. Install its "64-bit" version from https://www.python.org
echo and then start this again.
pause
exit /b 1
