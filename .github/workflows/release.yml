name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch: # builds without publishing

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        versions: [pinned, newest]
    runs-on: ubuntu-22.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: grep --fixed-strings "__version__ = \"${GITHUB_REF_NAME#v}\"" crowddesk/__init__.py
      - name: Run the tests
        env:
          PIP_CONSTRAINT: ${{ matrix.versions == 'pinned' && format('{0}/packaging/pins.txt', github.workspace) || '' }}
        run: python packaging/start.py test

  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A Linux build needs the glibc that it was made with, so it is made on the oldest system we support.
          - { system: linux, runner: ubuntu-22.04 }
          - { system: windows, runner: windows-2022 }
          - { system: macos, runner: macos-15 }
          - { system: macos, runner: macos-15-intel }
    runs-on: ${{ matrix.runner }}
    env:
      SIGN_WINDOWS: ${{ matrix.system == 'windows' && secrets.WINDOWS_CERTIFICATE != '' }}
      SIGN_MACOS: ${{ matrix.system == 'macos' && secrets.MACOS_CERTIFICATE != '' }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"

      - name: Unpack the Windows certificate
        if: env.SIGN_WINDOWS == 'true'
        env:
          CERTIFICATE: ${{ secrets.WINDOWS_CERTIFICATE }}
        run: |
          base64 --decode <<< "$CERTIFICATE" > "$RUNNER_TEMP/signing.pfx"
          echo "WINDOWS_CERTIFICATE=$RUNNER_TEMP/signing.pfx" >> "$GITHUB_ENV"

      - name: Put the macOS certificate in a keychain
        if: env.SIGN_MACOS == 'true'
        env:
          CERTIFICATE: ${{ secrets.MACOS_CERTIFICATE }}
          PASSWORD: ${{ secrets.MACOS_CERTIFICATE_PASSWORD }}
        run: |
          keychain="$RUNNER_TEMP/signing.keychain-db"
          key="$(uuidgen)"
          base64 --decode <<< "$CERTIFICATE" > "$RUNNER_TEMP/signing.p12"
          security create-keychain -p "$key" "$keychain"
          security set-keychain-settings -lut 7200 "$keychain"
          security unlock-keychain -p "$key" "$keychain"
          security import "$RUNNER_TEMP/signing.p12" -P "$PASSWORD" -k "$keychain" -T /usr/bin/codesign
          security set-key-partition-list -S apple-tool:,apple: -k "$key" "$keychain" > /dev/null
          security list-keychains -d user -s "$keychain"
          echo "MACOS_IDENTITY=Developer ID Application" >> "$GITHUB_ENV"

      - name: Build, sign, and run the self-test from the frozen program
        env:
          WINDOWS_CERTIFICATE_PASSWORD: ${{ env.SIGN_WINDOWS == 'true' && secrets.WINDOWS_CERTIFICATE_PASSWORD || '' }}
          APPLE_ID: ${{ env.SIGN_MACOS == 'true' && secrets.APPLE_ID || '' }}
          APPLE_TEAM_ID: ${{ env.SIGN_MACOS == 'true' && secrets.APPLE_TEAM_ID || '' }}
          APPLE_APP_PASSWORD: ${{ env.SIGN_MACOS == 'true' && secrets.APPLE_APP_PASSWORD || '' }}
          PYTHONUTF8: "1"
        run: python packaging/build.py ${{ matrix.system }}

      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: dist/*
          if-no-files-found: error

  publish:
    if: github.ref_type == 'tag'
    needs: [test, build]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Publish the installers with their checksums
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum CrowdDesk-* > SHA256SUMS.txt
          gh release create "$GITHUB_REF_NAME" CrowdDesk-* SHA256SUMS.txt --verify-tag --generate-notes
