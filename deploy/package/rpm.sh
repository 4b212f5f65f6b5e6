#!/usr/bin/env bash
# Builds the RPMs. Do so on the system that they are for, as the binary uses its C library and OpenSSL.
#   rpm.sh BINARY FOLDER
# RELEASE (1) numbers another build of the same version.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
binary=$(realpath "$1") folder=$(realpath -m "$2")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

rpmbuild --quiet -bb "$here/nucleon.spec" \
    --define "_topdir $work" --define "_rpmdir $folder" \
    --define '_build_name_fmt %%{NAME}-%%{VERSION}-%%{RELEASE}.%%{ARCH}.rpm' \
    --define "binary $binary" --define "deploy $here/.." \
    --define "nucleon_version $("$binary" --version | cut -d ' ' -f 2)" \
    --define "nucleon_release ${RELEASE:-1}" \
    --define "python_folder ${PYTHON_FOLDER:-$(/usr/bin/python3 -c \
        'import sys; print("/usr/lib/python%d.%d/site-packages" % sys.version_info[:2])')}"
ls "$folder"/*.rpm
