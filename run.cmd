@echo off
rem run [ARGUMENTS]         sets up .venv, then opens the planner or runs a command
rem run test [ARGUMENTS]    sets up .venv, then runs pytest from the checkout's root
rem Set-up speaks only on standard error, so a command's output can be piped.
setlocal
set "root=%~dp0"
set "venv=%root%.venv"
set "python=%venv%\Scripts\python.exe"
set "new_enough=import sys; assert sys.version_info >= (3, 15)"
set "purpose=app"
set "package=."
if not "%~1"=="test" goto check
set "purpose=test"
set "package=.[test]"

:check
rem A stamp records what was installed and from where. Set-up runs again when pyproject.toml
rem changes or the checkout moves.
set "stamps=import pathlib, sys; venv = pathlib.Path(sys.prefix); stamp = bytes(venv) + (venv.parent / 'pyproject.toml').read_bytes()"
if not exist "%venv%\%purpose%.stamp" goto set_up
if exist "%venv%\unfinished" goto set_up
"%python%" -I -c "%stamps%; assert (venv / '%purpose%.stamp').read_bytes() == stamp" 2>nul
if %errorlevel%==0 goto start

:set_up
echo Setting up "%venv%". This takes a minute or two, once. 1>&2
set "sound="
if exist "%venv%\unfinished" goto make_venv
if not exist "%python%" goto make_venv
"%python%" -I -c "%new_enough%; import pip" 2>nul
if not %errorlevel%==0 goto make_venv
set "sound=yes"
goto install

:make_venv
rem Some installers make "python" a batch file, which returns only if it is called.
set "base=python"
call python -I -c "%new_enough%" >nul 2>nul
if %errorlevel%==0 goto found_python
set "base=py -3"
call py -3 -I -c "%new_enough%" >nul 2>nul
if %errorlevel%==0 goto found_python
echo Cacheworth needs Python 3.15 or newer, and found none. Install it from python.org. 1>&2
goto fail
:found_python
call %base% -I -m venv --clear "%venv%" 1>&2
if not %errorlevel%==0 goto fail

:install
echo.>"%venv%\unfinished"
"%python%" -I -m pip install --quiet --disable-pip-version-check --editable "%root%%package%" 1>&2
if %errorlevel%==0 goto installed
rem Being offline is no reason to throw away an environment that worked.
if defined sound del "%venv%\unfinished"
echo Set-up failed: pip gives the cause above. 1>&2
goto fail
:installed
"%python%" -I -c "%stamps%; (venv / 'app.stamp').write_bytes(stamp); (venv / '%purpose%.stamp').write_bytes(stamp)"
del "%venv%\unfinished"

:start
if "%purpose%"=="test" goto test
"%python%" -P -m cacheworth %*
if not %errorlevel%==0 if "%~1"=="" goto fail
exit /b %errorlevel%

:test
cd /d "%root%"
rem A batch file cannot drop the first of its arguments, so Python does.
"%python%" -c "import subprocess, sys; sys.exit(subprocess.call([sys.executable, '-m', 'pytest', *sys.argv[2:]]))" %*
exit /b %errorlevel%

:fail
rem A double click gives no arguments, and its console would close before it could be read.
if "%~1"=="" pause 1>&2
exit /b 2
