#!/usr/bin/env bash
# Boots a real guest with libvirt on a lab host, with NICs whose XML has passed through the hooks.
#   libvirt.sh BINARY     needs root, and the kernel that guest.sh has left in target/guest
set -Eeuo pipefail
source=$(realpath "$(dirname "$0")/../..")
PATH=$(dirname "$(realpath "${1:?usage: libvirt.sh BINARY}")"):$PATH
work=$(mktemp -d)
server=

lab() { "$source/tests/lab/ovn-lab.sh" "$1" "$work/lab" "${@:2}"; }
# libvirt runs inside virsh, with all its state in one folder.
virsh() { lab exec hv virsh -q -c "qemu:///embed?root=$work/libvirt" "$@"; }
hook() { lab exec hv "$source/tests/install/vdsm_hook.py" "$@"; }
call() { curl -sS --fail-with-body -X "$1" "$api/v2.0/$2" --json "${3:-}"; }
eventually() {
    local deadline=$((SECONDS + 180))
    until "$@"; do ((SECONDS < deadline)) && sleep 0.5 || return; done
}
# shellcheck disable=SC2317  # Called by the trap.
finish() {
    virsh destroy vm >/dev/null 2>&1 || true
    [[ -z $server ]] || { kill "$server" && wait "$server"; }
    lab down
    rm -rf "$work"
}
trap finish EXIT
trap 'echo "Line $LINENO failed: $BASH_COMMAND" >&2; tail -n 20 "$work"/*.log >&2' ERR

start_site() {
    lab central >/dev/null
    lab chassis hv >/dev/null
    printf '%s\n' '[DEFAULT]' 'bind_host = 127.0.0.1' "state_path = $work" \
        '[database]' "connection = sqlite:///$work/nucleon.db" \
        '[PROVIDER]' neutron-port=0 keystone-port=0 '[OVN REMOTE]' "ovn-remote=unix:$work/lab/nb.sock" \
        '[AUTH]' auth-plugin=auth.plugins.static_token:NoAuthPlugin \
        '[metadata]' 'address = 192.0.2.254' >"$work/site.conf"
    nucleon serve --ovirt --config-file "$work/site.conf" >"$work/server.log" 2>&1 &
    server=$!
    eventually grep -qs 'this server writes to OVN' "$work/server.log"
    api=$(sed -n 's/.*listening on //p' "$work/server.log")
    eventually curl -fs -o /dev/null "$api/healthcheck"
    network=$(call POST networks '{"network": {"name": "web"}}' | jq -r .network.id)
    call POST subnets '{"subnet": {"network_id": "'"$network"'", "cidr": "10.9.0.0/24", "ip_version": 4}}' >/dev/null
}

# The guest is a kernel and its initial file system, with a program that asks each NIC for a lease.
make_guest() {
    install -D /dev/stdin "$work/guest/lease" <<'END'
#!/bin/sh
export PATH=/sbin:/bin:/usr/sbin:/usr/bin
mkdir -p /sys && mount -t sysfs sysfs /sys
modprobe -a virtio_pci virtio_net
for nic in eth0 eth1; do
    until [ -e /sys/class/net/$nic ]; do sleep 1; done
    ipconfig -t 60 $nic
done
sleep 600
END
    # The kernel looks for a further archive at a multiple of four bytes.
    cp "$source/target/guest/initrd.img" "$work/initrd"
    truncate -s %4 "$work/initrd"
    (cd "$work/guest" && echo lease | busybox cpio -o -H newc) >>"$work/initrd"
    printf '%s\n' 'user = "root"' 'group = "root"' 'security_driver = "none"' 'stdio_handler = "file"' \
        'namespaces = []' 'cgroup_controllers = []' 'remember_owner = 0' 'dynamic_ownership = 0' |
        install -D -m 644 /dev/stdin "$work/libvirt/etc/qemu.conf"
}

# nic POINT: makes a port as the engine does, and leaves its NIC's XML, from that hook, in nic.xml.
nic() {
    local mac
    read -r port mac address < <(call POST ports '{"port": {"network_id": "'"$network"'", "device_owner": "oVirt"}}' |
        jq -r '.port | "\(.id) \(.mac_address) \(.fixed_ips[0].ip_address)"')
    hook "$1" provider_type=EXTERNAL_NETWORK plugin_type=OVIRT_PROVIDER_OVN "vnic_id=$port" >"$work/nic.xml" <<END
<interface type="bridge">
  <mac address="$mac"/><model type="virtio"/><driver name="qemu"/><rom enabled="no"/><source bridge="web"/>
</interface>
END
}

is_active() { call GET "ports/$port" | jq -e '.port.status == "ACTIVE"' >/dev/null; }
has_counted() {
    hook after_get_stats <<<'{}' |
        jq -e --arg port "$port" '.nucleon.ports[$port].statistics | .rx_packets > 0 and .tx_packets > 0' >/dev/null
}
check_nic() {
    eventually is_active
    eventually grep -q "address: $address " "$work/console.log"
    eventually has_counted
}

boot() {
    nic before_device_create
    cat >"$work/vm.xml" <<END
<domain type="qemu">
  <name>vm</name><memory unit="MiB">512</memory><features><acpi/></features>
  <os>
    <type arch="x86_64" machine="pc">hvm</type>
    <kernel>$source/target/guest/vmlinuz</kernel><initrd>$work/initrd</initrd>
    <cmdline>rdinit=/lease console=ttyS0 quiet</cmdline>
  </os>
  <devices>$(<"$work/nic.xml")<serial type="file"><source path="$work/console.log"/></serial></devices>
</domain>
END
    virsh create "$work/vm.xml"
    virsh dumpxml vm | hook after_vm_start >/dev/null
    check_nic
}

hot_plug() {
    nic before_nic_hotplug
    virsh attach-device vm "$work/nic.xml"
    check_nic
}

for part in start_site make_guest boot hot_plug; do
    echo "== $part, at $SECONDS s"
    $part
done
echo "A guest of libvirt's has its network"
