#!/usr/bin/env bash
# Builds the Debian package.
#   deb.sh BINARY FOLDER
set -euo pipefail
here=$(dirname "$(realpath "$0")")
binary=$(realpath "$1") folder=$(realpath -m "$2")
version=$("$binary" --version | cut -d ' ' -f 2)-1
architecture=$(dpkg --print-architecture)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
root=$work/root
umask 022

ZSH_FOLDER=vendor-completions "$here/stage.sh" "$binary" "$root" /lib/systemd/system
install -D -t "$root/DEBIAN" "$here"/debian/*
printf '/etc/nucleon/%s.conf\n' nucleon agent >"$root/DEBIAN/conffiles"
# dpkg-shlibdeps works only where it finds a source package's control file.
install -D /dev/null "$work/debian/control"
libraries=$(cd "$work" && dpkg-shlibdeps -O "$root/usr/bin/nucleon" | cut -d = -f 2-)
cat >"$root/DEBIAN/control" <<END
Package: nucleon
Version: $version
Architecture: $architecture
Maintainer: The nucleon project
Section: net
Priority: optional
Installed-Size: $(du -sk "$root" | cut -f 1)
Depends: $libraries, passwd
Suggests: ovn-central, ovn-host, openvswitch-switch, iproute2, python3-openstackclient
Description: OpenStack networking API on OVN, as one binary
 It stands in for Neutron with ML2/OVN, and for its agents on each host.
END
mkdir -p "$folder"
dpkg-deb --root-owner-group -Zgzip --build "$root" "$folder/nucleon_${version}_$architecture.deb"
