#!/usr/bin/env bash
# Installs, upgrades and removes the RPMs in a scratch root, beside stand-ins that provide only what
# oVirt's packages provide.
#   rpm.sh BINARY     needs root
set -Eeuo pipefail
source=$(realpath "$(dirname "$0")/../..")
binary=$(realpath "${1:?usage: rpm.sh BINARY}")
work=$(mktemp -d)
root=$work/root
conf=$root/etc/ovirt-provider-ovn
northbound=
trap '[[ -z $northbound ]] || kill "$northbound"; rm -rf "$work"' EXIT
trap 'echo "Line $LINENO failed: $BASH_COMMAND" >&2' ERR

in_root() { rpm --root "$root" "$@"; }
fails() { ! "$@"; }

# stand_in NAME VERSION [LINE...]: a package with these further lines in its spec.
stand_in() {
    printf '%s\n' "Name: $1" "Version: $2" 'Release: 1' 'Summary: A stand-in' 'License: none' \
        'BuildArch: noarch' "${@:3}" >"$work/spec"
    grep -q '^%files' "$work/spec" || printf '%s\n' %description %files >>"$work/spec"
    rpmbuild --quiet -bb "$work/spec" --define "_topdir $work/build" --define "_rpmdir $work/ovirt"
}

build() {
    local release name system=()
    for release in 1 2; do
        RELEASE=$release "$source/deploy/package/rpm.sh" "$binary" "$work/$release" >/dev/null
    done
    for name in openvswitch{,-ipsec,-ovn-central,-ovn-common,-ovn-host} python-openvswitch; do
        stand_in "ovirt-$name" 2.15
    done
    for name in firewalld-filesystem shadow-utils sudo vdsm ovirt-provider-ovn-driver; do
        stand_in "$name" 1.2.37
    done
    stand_in ovirt-engine 4.5 'Requires: ovirt-provider-ovn >= 1.2.35'
    local main=/etc/ovirt-provider-ovn/ovirt-provider-ovn.conf
    stand_in ovirt-provider-ovn 1.2.37 %description %install \
        "echo '[DHCP]' | install -D -m 644 /dev/stdin %{buildroot}$main" %files "%config(noreplace) $main"
    # The operating system provides programs by their paths, and libraries.
    mapfile -t system < <(rpm -qpR "$work"/1/*.rpm | grep -E '^(/|lib|ld-|rtld|python\()' | sed 's/^/Provides: /')
    stand_in system 1 "${system[@]}"
}

# The root has what the scriptlets run: a shell, its tools, and the libraries of the binary.
make_root() {
    local name
    install -D "$(command -v busybox)" "$root/bin/busybox"
    for name in sh cp rm touch; do ln -s busybox "$root/bin/$name"; done
    for name in getent useradd systemctl; do
        printf '#!/bin/sh\necho %s "$*" >>/calls\n' $name | install /dev/stdin "$root/bin/$name"
    done
    ldd "$binary" | grep -o '/[^ ]*' | xargs cp -L --parents -t "$root"
    mkdir -p "$root"/{dev,run,etc,tmp}
    : >"$root/dev/null"
    printf '%s\n' root:x:0:0::: nucleon:x:990:990::: >"$root/etc/passwd"
    printf '%s\n' root:x:0: nucleon:x:990: >"$root/etc/group"
    in_root -i "$work"/ovirt/noarch/*.rpm
    echo 'dhcp-mtu=1400' >>"$conf/ovirt-provider-ovn.conf"
    printf '%s\n' '[OVN REMOTE]' ovn-remote=unix:/run/nb.sock \
        '[AUTH]' auth-plugin=auth.plugins.static_token:NoAuthPlugin |
        install -D /dev/stdin "$conf/conf.d/10-setup-ovirt-provider-ovn.conf"
}

refuses_a_site_that_it_cannot_serve() {
    fails in_root -U "$work"/1/*.rpm >"$work/said" 2>&1
    grep -q 'nucleon cannot serve this site' "$work/said"
    in_root -q --quiet ovirt-provider-ovn
    fails in_root -q --quiet nucleon-ovirt-provider
}

replaces_the_provider() {
    cp "$source/tests/ovirt/estate/ovnnb.db" "$work/nb.db"
    ovsdb-server "$work/nb.db" "--remote=punix:$root/run/nb.sock" "--unixctl=$work/nb.ctl" -vconsole:off &
    northbound=$!
    until [[ -S $root/run/nb.sock ]]; do kill -0 "$northbound" && sleep 0.1; done
    in_root -U "$work"/1/nucleon-ovirt-provider*.rpm >"$work/said" 2>&1
    grep -q 'Found 9 networks' "$work/said"
    fails in_root -q --quiet ovirt-provider-ovn
    fails in_root -q --quiet ovirt-provider-ovn-driver
    grep -q dhcp-mtu=1400 "$conf/conf.d/00-main-file.conf"
    grep -q 'systemctl restart ovirt-provider-ovn.service' "$root/calls"
    [[ -f $conf/conf.d/99-nucleon-serves-this-site.conf ]]
    [[ -x $root/usr/libexec/vdsm/hooks/before_device_create/10_nucleon ]]
}

upgrades() {
    echo '# mine' >>"$root/etc/nucleon/nucleon.conf"
    : >"$root/calls"
    in_root -U "$work"/2/*.rpm
    [[ $(in_root -qa --qf '%{release}\n' 'nucleon*' | grep -c '^2') == 3 ]]
    grep -q '^# mine' "$root/etc/nucleon/nucleon.conf"
    fails grep -q disable "$root/calls"
}

removes() {
    fails in_root -e nucleon-ovirt-provider 2>/dev/null
    in_root -e ovirt-engine nucleon{,-ovirt-provider,-ovirt-driver} 2>/dev/null
    grep -q 'systemctl disable --now ovirt-provider-ovn.service' "$root/calls"
    [[ ! -e $root/usr/bin/nucleon && ! -e $conf/conf.d/99-nucleon-serves-this-site.conf ]]
    [[ -f $conf/conf.d/10-setup-ovirt-provider-ovn.conf ]]
}

for part in build make_root refuses_a_site_that_it_cannot_serve replaces_the_provider upgrades removes; do
    echo "== $part"
    $part
done
echo "The RPMs install, upgrade and go"
