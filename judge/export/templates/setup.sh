#!/usr/bin/env bash
# Installs the judge in an environment of its own. Gradescope's harness needs the system's python3 as it is.
set -euo pipefail
cd "$(dirname "$(readlink -f "$0")")"
versions="3.14 3.13 3.12 3.11"

make_environment() {
  for python in python3 $(printf 'python%s ' $versions); do
    if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null &&
      "$python" -m venv --clear venv >/dev/null 2>&1; then
      return 0
    fi
  done
  return 1
}

if ! make_environment; then
  export DEBIAN_FRONTEND=noninteractive
  apt-get update
  for version in $versions; do
    apt-get install -y libseccomp2 "python$version" "python$version-venv" && break
  done
  make_environment || { echo "No Python 3.11 or newer could be installed. Choose a newer base image." >&2; exit 1; }
fi
install() { venv/bin/python -m pip install --no-input "./@WHEEL@" "$@"; }
# If this Python is newer than the teacher's, their versions may have no wheel for it. Then any version will do.
install --only-binary :all: -r requirements.txt || install --prefer-binary -r <(sed 's/<=.*//' requirements.txt)
chmod go-rwx seed
