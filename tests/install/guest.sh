#!/usr/bin/env bash
# Boots a new Debian system, with no network, in which manual.sh tries a package under systemd.
#   guest.sh PACKAGE.deb     needs root, and a Debian host on x86-64
# The system is kept in target/guest, and a run does not change it.
set -euo pipefail
source=$(realpath "$(dirname "$0")/../..")
package=${1:?usage: guest.sh PACKAGE.deb}
guest=$source/target/guest
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

if [[ ! -f $guest/root.img ]]; then
    # shellcheck source=/dev/null
    release=$(. /etc/os-release && echo "$VERSION_CODENAME")
    packages=linux-image-cloud-amd64,systemd-sysv,udev,dbus,ovn-central,ovn-host,iproute2,curl,jq
    shopt -s nullglob
    mmdebstrap --quiet --variant=apt --dpkgopt=force-unsafe-io --include=$packages "$release" "$work/root" \
        /etc/apt/sources.lis[t] /etc/apt/sources.list.d/debian.source[s]
    cat >"$work/root/etc/systemd/system/manual.service" <<END
[Unit]
SuccessAction=poweroff-force
FailureAction=poweroff-force
[Service]
ExecStart=sh -c 'mount /dev/vdb /mnt && cd /mnt && tests/install/manual.sh'
StandardOutput=file:/dev/ttyS1
END
    mkdir -p "$guest"
    cp -L "$work"/root/{vmlinuz,initrd.img} "$guest"
    mke2fs -q -t ext4 -d "$work/root" "$work/root.img" 3G >/dev/null
    mv "$work/root.img" "$guest"
fi

install -D "$package" "$work/files/target/debian/$(basename "$package")"
(cd "$source" && cp -R --parents deploy/ovirt tests/{agent,install,ovirt} "$work/files")
mke2fs -q -t ext4 -d "$work/files" "$work/files.img" 100M >/dev/null
timeout 1200 qemu-system-x86_64 -nodefaults -nic none -display none -no-reboot -m 2G -smp 2 -snapshot \
    -drive "file=$guest/root.img,format=raw,if=virtio" -drive "file=$work/files.img,format=raw,if=virtio" \
    -kernel "$guest/vmlinuz" -initrd "$guest/initrd.img" \
    -append 'root=/dev/vda rw console=ttyS0 panic=-1 systemd.hostname=guest systemd.wants=manual.service' \
    -serial "file:$guest/console.log" -serial stdio </dev/null | tee "$work/said"
grep -q '^The manual holds' "$work/said"
