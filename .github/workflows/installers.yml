# Builds each system's installer, installs it, and runs the installed app's self-test.
name: Installers
on:
  workflow_dispatch:
  push:
    tags: ["v*"]
permissions:
  contents: read
env:
  PHYSIOLAB_SILENT: "1"
jobs:
  installer:
    strategy:
      fail-fast: false
      matrix:
        # The Linux app runs on the C library of its build machine, or a later one.
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.15"
      - if: runner.os == 'Linux'
        run: |
          packaging/setup.sh build
          sudo apt-get install -y ./dist/*.deb
          physiolab selftest
      - if: runner.os == 'Windows'
        run: |
          choco install --no-progress -y vlc nsis
          packaging\setup.ps1 build
          if ($LASTEXITCODE) { exit $LASTEXITCODE }
          Start-Process (Get-Item dist\*-setup.exe) /S -Wait
          & "$env:ProgramFiles\physiolab\physiolab.exe" selftest
      - if: runner.os == 'macOS'
        run: |
          packaging/setup.sh build
          hdiutil attach -mountpoint mounted dist/*.dmg
          mounted/physiolab.app/Contents/MacOS/physiolab selftest
      - uses: actions/upload-artifact@v4
        with:
          name: physiolab-${{ runner.os }}
          path: dist/physiolab*
