#!/usr/bin/env bash
# Follows the installed manual as an operator would, under systemd. guest.sh runs it, on a system
# that is then thrown away.
set -Eeuo pipefail
[[ $(hostname) == guest && $PWD == /mnt ]] || { echo "manual.sh: run guest.sh instead" >&2; exit 2; }
trap 'echo "Line $LINENO failed: $BASH_COMMAND"; journalctl -n 60 -u "nucleon*" -u "ovirt*"' ERR
api=http://127.0.0.1:9696
token=none

step() { echo "== $1, at $SECONDS s"; }
as_nucleon() { runuser -u nucleon -- "$@"; }
property() { systemctl show --value -p "$2" "$1"; }
answers() { curl -fs -o /dev/null "$api/$1"; }
# call METHOD PATH [BODY]
call() { curl -sS --fail-with-body -X "$1" -H "X-Auth-Token: $token" "$api/v2.0/$2" --json "${3:-}"; }
eventually() {
    local deadline=$((SECONDS + 120))
    until "$@"; do ((SECONDS < deadline)) && sleep 0.5 || return; done
}
# The block of commands in a page of the manual that holds these words.
commands() {
    awk -v words="$2" -v RS='```' '/^sh\n/ && index($0, words) { print substr($0, 4); found = 1 }
        END { exit !found }' "/usr/share/doc/nucleon/docs/$1"
}
follow() { commands "$1" "$2" >/tmp/commands && "${@:3}" bash -ex /tmp/commands; }

first_server() {
    apt install -qy ./target/debian/nucleon_*.deb >/dev/null
    printf '[metadata]\naddress = 192.0.2.254\naddress6 = fe80::254\n' |
        tee -a /etc/nucleon/agent.conf >/etc/nucleon/conf.d/site.conf
    ovs-vsctl set Open_vSwitch . external_ids:ovn-{remote=tcp:127.0.0.1:6642,encap-type=geneve,encap-ip=127.0.0.1}
    follow operations.md 'enable --now' <<<password
    local user='{"name": "admin", "password": "password", "domain": {"id": "default"}}'
    token=$(curl -fsS -o /dev/null -w '%header{x-subject-token}' $api/v3/auth/tokens \
        --json '{"auth": {"identity": {"methods": ["password"], "password": {"user": '"$user"'}}}}')
}

has_metadata() { ip netns exec vm curl -fs -m 5 http://192.0.2.254/ | grep -q the-instance; }
host_agent() {
    printf '%s\n' '[DEFAULT]' 'nova_metadata_host = 127.0.0.1' 'metadata_proxy_shared_secret = secret' \
        '[agent]' 'extensions = metadata, metering' >>/etc/nucleon/agent.conf
    systemd-run --quiet python3 /mnt/tests/agent/nova_metadata.py
    printf '[ovn]\novn_metadata_enabled = true\n' >>/etc/nucleon/conf.d/site.conf
    systemctl restart nucleon
    systemctl enable --now nucleon-agent
    network=$(call POST networks '{"network": {}}' | jq -r .network.id)
    call POST subnets '{"subnet": {"network_id": "'"$network"'", "cidr": "198.51.100.0/24", "ip_version": 4}}' >/dev/null
    local port mac address gateway
    read -r port mac address < <(call POST ports '{"port": {"network_id": "'"$network"'",
        "device_id": "the-instance", "device_owner": "compute:nova", "binding:host_id": "guest"}}' |
        jq -r '.port | "\(.id) \(.mac_address) \(.fixed_ips[0].ip_address)"')
    gateway=$(call GET 'ports?device_owner=network:distributed' | jq -r '.ports[0].fixed_ips[0].ip_address')
    ip netns add vm
    ip link add tap0 up type veth peer eth0 address "$mac" netns vm
    printf '%s\n' "address add $address/24 dev eth0" 'link set eth0 up' "route add 192.0.2.254 via $gateway" |
        ip -n vm -batch -
    ovs-vsctl add-port br-int tap0 -- set Interface tap0 "external_ids:iface-id=$port"
    eventually has_metadata
    eventually sh -c "curl -fs 127.0.0.1:9697/metrics | grep -q '^nucleon_port_sent.*$port'"
    call GET "ports/$port" | jq -e '.port.status == "ACTIVE"' >/dev/null
    systemctl stop nucleon-agent
    ip netns exec "ovnmeta-$network" true
    systemctl start nucleon-agent
    eventually has_metadata
}

backup() {
    follow operations.md 'nucleon backup' as_nucleon
    local later
    later=$(call POST networks '{"network": {}}' | jq -r .network.id)
    as_nucleon nucleon restore /var/lib/nucleon/today.backup --replace
    eventually sh -c "curl -s -H 'X-Auth-Token: $token' -w '%{http_code}' $api/v2.0/networks | grep -q '503$'"
    as_nucleon nucleon sync force --yes | grep "$later"
    eventually answers readiness
    eventually as_nucleon nucleon sync check
    call GET networks | jq -e --arg id "$network" '[.networks[].id] == [$id]' >/dev/null
}

has_restarted() { [[ $(property "$1" NRestarts) == 1 && $(property "$1" SubState) == running ]]; }
has_fed_watchdog() {
    (($(property "$1" WatchdogTimestampMonotonic) - $(property "$1" ActiveEnterTimestampMonotonic) > 30000000))
}
# It leaves a live service alone for longer than it waits, and restarts a frozen one.
watchdog() {
    local unit
    for unit in nucleon nucleon-agent; do
        eventually has_fed_watchdog $unit
        [[ $(property $unit NRestarts) == 0 ]]
        kill -STOP "$(property $unit MainPID)"
    done
    for unit in nucleon nucleon-agent; do eventually has_restarted $unit; done
    eventually answers readiness
    eventually has_metadata
}

upgrade_and_removal() {
    local before
    before=$(property nucleon MainPID)
    dpkg -i target/debian/nucleon_*.deb >/dev/null
    [[ $(property nucleon MainPID) != "$before" ]]
    call GET "networks/$network" >/dev/null
    dpkg --remove nucleon >/dev/null
    [[ $(property nucleon MainPID) == 0 && $(property nucleon-agent MainPID) == 0 ]]
    dpkg -i target/debian/nucleon_*.deb >/dev/null
}

# As on an engine's machine, one unit runs northd and its databases. The old provider only sleeps.
ovirt_site() {
    systemctl stop ovn-host ovn-central ovn-northd ovn-ovsdb-server-{nb,sb}
    rm /var/lib/ovn/*.db
    cp tests/ovirt/estate/ovnnb.db /var/lib/ovn/ovnnb_db.db
    local ctl=/usr/share/ovn/scripts/ovn-ctl
    printf '%s\n' '[Service]' Type=oneshot RemainAfterExit=yes "ExecStop=$ctl stop_northd" \
        "ExecStart=$ctl start_northd --db-nb-addr=127.0.0.1 --db-nb-create-insecure-remote=yes" \
        >/etc/systemd/system/ovn-northd.service
    printf '[Service]\nExecStart=sleep infinity\n' >/lib/systemd/system/ovirt-provider-ovn.service
    printf '[AUTH]\nauth-plugin=auth.plugins.static_token:NoAuthPlugin\n' |
        install -D /dev/stdin /etc/ovirt-provider-ovn/ovirt-provider-ovn.conf
    mkdir /etc/ovirt-provider-ovn/conf.d
    systemctl daemon-reload
    systemctl start ovn-northd ovirt-provider-ovn
}

ovirt_and_back() {
    local later ids='[.ports[] | select(.name != "localnet_port").id] | sort'
    follow ovirt.md 'import ovirt'
    follow ovirt.md 'cp /usr/share/doc'
    eventually answers healthcheck
    journalctl -u ovirt-provider-ovn | grep 'adoption: ' >/dev/null
    [[ $(call GET ports | jq "$ids") == "$(jq "$ids" tests/ovirt/estate/ports.json)" ]]
    later=$(call POST networks '{"network": {"name": "later"}}' | jq -r .network.id)
    nucleon backup --ovirt /var/lib/openvswitch/nucleon.backup
    follow ovirt.md 'mkdir /root'
    [[ $(ovn-nbctl get Logical_Switch "$later" external_ids:ovirt_network_name) == later ]]
    [[ $(property ovirt-provider-ovn ExecStart) == *sleep* ]]
}

systemctl is-system-running --wait || systemctl --failed
for part in first_server host_agent backup watchdog upgrade_and_removal ovirt_site ovirt_and_back; do
    step $part
    $part
done
echo "The manual holds under systemd"
