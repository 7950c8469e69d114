name: Installers

on:
  push:
    tags: ["v*"]
  pull_request:
    paths: ["packaging/**", "pyproject.toml", "requirements.lock", ".python-version", ".github/workflows/**"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # The oldest Ubuntu gives the bundle that runs on the most systems.
        os: [ubuntu-22.04, windows-2022, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version-file: .python-version
      - name: Install NSIS
        if: runner.os == 'Windows'
        run: choco install nsis --yes --no-progress
      - name: Set up
        run: python launch.py test tests/packaging
      - name: Build
        run: .venv/${{ runner.os == 'Windows' && 'Scripts' || 'bin' }}/python packaging/build.py

      - name: Install and self-test on Linux
        if: runner.os == 'Linux'
        run: |
          sudo dpkg --install dist/*.deb
          panelsmith self-test --out self-test
      - name: Install and self-test on Windows
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          Start-Process (Get-Item dist/*-setup.exe) /S -Wait
          & "$env:LOCALAPPDATA/Programs/Panelsmith/panelsmith.exe" self-test --out self-test
      - name: Mount and self-test on macOS
        if: runner.os == 'macOS'
        run: |
          hdiutil attach dist/*.dmg -nobrowse -mountpoint mounted
          mounted/Panelsmith.app/Contents/MacOS/panelsmith self-test --out self-test

      - uses: actions/upload-artifact@v4
        with:
          name: panelsmith-${{ runner.os }}
          if-no-files-found: error
          path: |
            dist/panelsmith?[0-9]*
            dist/SHA256SUMS
            self-test/self-test.txt
