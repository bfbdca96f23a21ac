# Sets physiolab up in .venv on Windows, Python and VLC included, and then runs:
#   setup.ps1 test [PYTEST OPTION]...   the tests
#   setup.ps1 build [FOLDER]            the build of the installer, into dist
#   setup.ps1 [ARGUMENT]...             physiolab with these arguments, such as `demo`
$root = Split-Path -Parent $PSScriptRoot
$venv = Join-Path $root ".venv"
$python = Join-Path $venv "Scripts\python.exe"
$constraints = Join-Path $PSScriptRoot "constraints.txt"

function Assert-Success($what) {
    if ($LASTEXITCODE -ne 0) { throw "$what failed." }
}

function Install-Program($id) {
    winget install --exact --id $id --accept-package-agreements --accept-source-agreements
    Assert-Success "Installing $id"
    $env:Path = [Environment]::GetEnvironmentVariable("Path", "Machine") + ";" +
        [Environment]::GetEnvironmentVariable("Path", "User")
}

function Test-Python {
    if (-not (Get-Command py -ErrorAction SilentlyContinue)) { return $false }
    py -3.15 -c "pass" 2>$null
    return $LASTEXITCODE -eq 0
}

function Test-Venv {
    if (-not (Test-Path $python)) { return $false }
    & $python -c "import sys; sys.exit(sys.version_info < (3, 15))"
    return $LASTEXITCODE -eq 0
}

# Only ready-built packages are taken: compiling SciPy needs minutes and a Fortran compiler.
function Install-Packages {
    & $python -m pip install -q --only-binary :all: -c $constraints @args
    Assert-Success "Installing the Python packages"
}

if (-not (Test-Path "$env:ProgramFiles\VideoLAN\VLC\libvlc.dll")) { Install-Program VideoLAN.VLC }

$stamp = Join-Path $venv "installed"
$wanted = (Get-FileHash (Join-Path $root "pyproject.toml"), $constraints).Hash -join " "
if (-not (Test-Path $stamp) -or (Get-Content $stamp) -ne $wanted) {
    if (-not (Test-Venv)) {
        if (-not (Test-Python) -and (Get-Command winget -ErrorAction SilentlyContinue)) {
            Install-Program Python.Python.3.15
        }
        if (-not (Test-Python)) {
            throw "physiolab needs Python 3.15. Install it from python.org, and run this again."
        }
        # One that an older Python made is replaced.
        py -3.15 -m venv --clear $venv
        Assert-Success "Creating $venv"
    }
    Install-Packages -e "$root[test]"
    Set-Content $stamp $wanted
}

if ($args.Count -gt 0 -and $args[0] -eq "test") {
    Set-Location $root
    & $python -m pytest @($args | Select-Object -Skip 1)
} elseif ($args.Count -gt 0 -and $args[0] -eq "build") {
    if (-not (Test-Path "${env:ProgramFiles(x86)}\NSIS")) { Install-Program NSIS.NSIS }
    Install-Packages pyinstaller
    & $python (Join-Path $PSScriptRoot "build.py") @($args | Select-Object -Skip 1)
} else {
    & $python -m physiolab @args
}
exit $LASTEXITCODE
