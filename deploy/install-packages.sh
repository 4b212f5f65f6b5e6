#!/usr/bin/env bash
# Installs the system packages that a job needs and the machine lacks.
#   install-packages.sh build|run|deb|rpm|test|install|fuzz|lint|bench|conformance...
set -euo pipefail
PATH=$PATH:/usr/sbin:/sbin

# The job; a command that succeeds if the need is met; Debian's packages; Fedora's.
NEEDS='
build        | command -v cc                  | gcc libc6-dev          | gcc
build        | pkg-config --exists openssl    | pkg-config libssl-dev  | pkgconf-pkg-config openssl-devel
run          | command -v ovs-vswitchd        | openvswitch-switch     | openvswitch
run          | command -v ovn-northd          | ovn-central            | ovn-central
run          | command -v ovn-controller      | ovn-host               | ovn-host
run          | command -v openstack           | python3-openstackclient | python3-openstackclient
deb          | command -v dpkg-shlibdeps      | dpkg-dev               | dpkg-dev
rpm          | command -v rpmbuild            | rpm                    | rpm-build
rpm          | test -x /usr/bin/python3       | python3                | python3
install      | command -v systemd-analyze     | systemd                | systemd
install      | command -v mmdebstrap          | mmdebstrap             | mmdebstrap
install      | command -v mke2fs              | e2fsprogs              | e2fsprogs
install      | command -v qemu-system-x86_64  | qemu-system-x86        | qemu-system-x86-core
install      | command -v busybox             | busybox-static         | busybox
install      | command -v virsh               | libvirt-clients libvirt-daemon-system | libvirt-client libvirt-daemon-driver-qemu
fuzz         | command -v c++                 | g++                    | gcc-c++
test         | command -v chromedriver        | chromium chromium-driver fonts-dejavu-core | chromium chromedriver
test         | command -v jq                  | jq                     | jq
test         | command -v curl                | curl                   | curl
test         | command -v ip                  | iproute2               | iproute
test         | command -v ethtool             | ethtool                | ethtool
test         | command -v dhclient            | isc-dhcp-client        | dhcp-client
test         | command -v ping                | iputils-ping           | iputils
test         | command -v nsenter             | util-linux             | util-linux
test         | command -v python3             | python3                | python3
test         | command -v sqlite3             | sqlite3                | sqlite
test         | command -v openssl             | openssl                | openssl
test         | has_postgresql                 | postgresql             | postgresql-server
test         | command -v pgbouncer           | pgbouncer              | pgbouncer
test         | command -v wsrep_sst_rsync     | mariadb-server galera-4 | mariadb-server-galera
test         | command -v rsync               | rsync                  | rsync
test         | command -v haproxy             | haproxy                | haproxy
test         | command -v rabbitmqctl         | rabbitmq-server        | rabbitmq-server
conformance  | command -v dig                 | bind9-dnsutils         | bind-utils
conformance  | command -v iptables            | iptables               | iptables
conformance  | command -v python3-config      | python3-dev python3-venv | python3-devel
bench        | command -v wrk                 | wrk                    | wrk
bench        | test -x /usr/bin/time          | time                   | time
bench        | command -v pgrep               | procps                 | procps-ng
bench        | command -v python3-config      | python3-dev python3-venv | python3-devel
lint         | command -v shellcheck          | shellcheck             | ShellCheck
lint         | python3 -c __import__("ensurepip") | python3-venv       | python3
'

# Debian keeps the server's programs off the PATH.
# shellcheck disable=SC2317  # Called by way of the table.
has_postgresql() { command -v initdb || compgen -G '/usr/lib/postgresql/*/bin/initdb'; }

missing=()
while IFS='|' read -r job check debian fedora; do
    [[ -n $job && " $* " == *" ${job// /} "* ]] || continue
    read -ra check <<<"$check"
    "${check[@]}" >/dev/null 2>&1 && continue
    if command -v apt-get >/dev/null; then names=$debian; else names=$fedora; fi
    read -ra names <<<"$names"
    missing+=("${names[@]}")
done <<<"$NEEDS"
((${#missing[@]})) || exit 0

echo "Installing ${missing[*]}"
as_root=()
((EUID == 0)) || as_root=(sudo)
if command -v apt-get >/dev/null; then
    apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=600)
    "${apt[@]}" update || echo "Going on with the package lists at hand" >&2
    "${apt[@]}" install --no-install-recommends "${missing[@]}"
elif command -v dnf >/dev/null; then
    "${as_root[@]}" dnf install -y "${missing[@]}"
else
    echo "This system has neither apt-get nor dnf. Install its equivalents of those, and try again." >&2
    exit 1
fi
