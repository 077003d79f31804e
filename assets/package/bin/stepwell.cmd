@echo off
rem The `stepwell` command of the packaged app.
setlocal
set ELECTRON_RUN_AS_NODE=1
"%~dp0..\..\Stepwell.exe" "%~dp0..\app.asar\out\main\cli.cjs" %*
exit /b %ERRORLEVEL%
