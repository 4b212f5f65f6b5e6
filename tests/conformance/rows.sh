#!/bin/bash
# Builds one estate in a real Neutron and in nucleon, and compares their Northbound databases.
# It does so twice: with centralised floating IPs, and with distributed ones.
#   rows.sh BINARY
# It needs root, and listens on loopback, on ports BASE_PORT (25000) + 3 and + 4.
# Environment: SEED (1) for the estate. With EXTRA_CONF, it does so once, under that file's options.
# After a failure the logs and the recorded rows are kept, and the last line says where.
set -euo pipefail
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/openstack-lib.sh"
(($# == 1)) || usage
binary=$(realpath -e "$1")
lab=$PEERS/../lab/ovn-lab.sh
nucleon_port=$((${BASE_PORT:-25000} + 3))
neutron_port=$((nucleon_port + 1))

rows() { PYTHONPATH=$PEERS python3 -B -m rows "$@"; }

# Each function below works in $dir, which holds one server and its own OVN.

start_lab() {
    "$lab" central "$dir/lab"
    "$lab" chassis "$dir/lab" gw1 --gateway
    "$lab" chassis "$dir/lab" gw2 --gateway
    "$lab" chassis "$dir/lab" hv1
}

stop_all() {
    "$PEERS/neutron.sh" stop "$dir"
    halt "$dir" nucleon
    "$lab" down "$dir/lab"
}

# Neutron's maintenance worker writes NB_Global's options as it starts. It runs its tasks in order
# of name, so this waits for the last one that logs. Its repairs, five minutes later, are not waited
# for: they change only values that rows/allowed.py lists.
await_maintenance() {
    local end=$((SECONDS + 300))
    until grep -q 'task update_security_group_with_address_group finished' "$dir/maintenance.log"; do
        if ! alive "$dir" maintenance || ((SECONDS > end)); then
            die "Neutron's maintenance did not finish; see $dir/maintenance.log"
        fi
        sleep 0.5
    done
}

# record_neutron CONF: write Neutron's rows to $dir.json, under the further settings in CONF.
record_neutron() {
    local url=http://127.0.0.1:$neutron_port
    API_WORKERS=1 EXTRA_CONF=$1 "$PEERS/neutron.sh" start "$dir" "$neutron_port" \
        "unix:$dir/lab/nb.sock" "unix:$dir/lab/sb.sock"
    await_maintenance
    rows build "$url" "$dir/lab" --seed "${SEED:-1}"
    rows record "$url" "$dir/lab" >"$dir.json"
}

# record_nucleon CONF: the same for nucleon, with settings that match those of neutron.sh.
record_nucleon() {
    local url=http://127.0.0.1:$nucleon_port conf=(--config-file "$dir/nucleon.conf" --config-file "$1")
    cat >"$dir/nucleon.conf" <<END
[DEFAULT]
bind_host = 127.0.0.1
bind_port = $nucleon_port
auth_strategy = noauth
dns_domain = example.test.
[database]
connection = sqlite:///$dir/nucleon.db
[ovn]
ovn_nb_connection = unix:$dir/lab/nb.sock
ovn_sb_connection = unix:$dir/lab/sb.sock
ovn_metadata_enabled = true
dns_servers = 192.0.2.53
[ml2_type_geneve]
vni_ranges = 1:65536
[ml2_type_vlan]
network_vlan_ranges = physnet1:1000:1999
[metadata]
address = 192.0.2.254
address6 = fe80::254
END
    need_port "$nucleon_port"
    spawn "$dir" nucleon "$binary" serve "${conf[@]}"
    await_http "$dir" nucleon "$url/healthcheck"
    rows build "$url" "$dir/lab" --seed "${SEED:-1}"
    "$binary" sync check "${conf[@]}"
    rows record "$url" "$dir/lab" >"$dir.json"
}

top=$(mktemp -d)
dir=$top
finish() {
    local status=$?
    set +e
    stop_all
    if ((status == 0)); then rm -rf "$top"; else echo "The logs and rows are in $top" >&2; fi
}
trap finish EXIT

if [[ -n ${EXTRA_CONF:-} ]]; then
    cp "$EXTRA_CONF" "$top"
    ! grep -q "^logical_switch_per_vlan_segment = true" "$EXTRA_CONF" || export ESTATE_VLAN_SEGMENTS=1
else
    printf '[ovn]
enable_distributed_floating_ip = false
' >"$top/centralised.conf"
    printf '[ovn]
enable_distributed_floating_ip = true
' >"$top/distributed.conf"
fi
folders=()
for conf in "$top"/*.conf; do
    folders+=("${conf%.conf}")
    for server in nucleon neutron; do
        dir=${conf%.conf}/$server
        mkdir -p "$dir"
        start_lab
        "record_$server" "$conf"
        stop_all
    done
done
rows compare ${EXTRA_CONF:+--other-options} "${folders[@]}"
