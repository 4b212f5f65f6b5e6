#!/bin/bash
# Compares nucleon's verdicts with those of the real oslo.policy and of a real Neutron.
#   policy.sh BINARY [rules] [site] [old] [default]
# rules: 10,000 random rules and callers. site, old, default: every route as every role, under
# policy/site.yaml, under the old defaults, and under the new. It runs the first three by default.
# It needs root, and listens on loopback, on ports BASE_PORT (25000) + 6 to + 8.
# Environment: SEED (1) for the rules; ROUTES, a pattern, to try only some routes.
# After a failure the logs are kept, and the last line says where.
set -euo pipefail
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/openstack-lib.sh"
(($# >= 1)) || usage
binary=$(realpath -e "$1")
parts=${*:2}
lab=$PEERS/../lab/ovn-lab.sh
keystone_port=$((${BASE_PORT:-25000} + 6))
nucleon_port=$((keystone_port + 1))
neutron_port=$((keystone_port + 2))
export PYTHONPATH=$PEERS:$PEERS/differential PYTHONDONTWRITEBYTECODE=1

# write_options PART: the options that both servers get.
write_options() {
    local resource
    cat "$PEERS/options/plugins.conf"
    echo '[oslo_policy]'
    case $1 in
    site) echo "policy_file = $PEERS/policy/site.yaml" ;;
    old) echo 'enforce_new_defaults = false' ;;
    esac
    printf '[quotas]\ndefault_quota = -1\n'
    for resource in network subnet port router floatingip security_group security_group_rule rbac_policy \
        firewall_group firewall_policy firewall_rule; do
        echo "quota_$resource = -1"
    done
}

# Each function below works in $dir, which holds both servers and an OVN for each.

start_lab() {
    "$lab" central "$dir/$1"
    "$lab" chassis "$dir/$1" hv1 --gateway
    "$lab" exec "$dir/$1" hv1 ovs-vsctl set Open_vSwitch . \
        external_ids:ovn-cms-options=enable-chassis-as-gw,availability-zones=one
    "$lab" chassis "$dir/$1" hv2
}

start_nucleon() {
    cat >"$dir/nucleon.conf" <<END
[DEFAULT]
bind_host = 127.0.0.1
bind_port = $nucleon_port
auth_strategy = keystone
[database]
connection = sqlite:///$dir/nucleon.db
[ovn]
ovn_nb_connection = unix:$dir/ours/nb.sock
ovn_sb_connection = unix:$dir/ours/sb.sock
[metadata]
address = 192.0.2.254
address6 = fe80::254
[keystone_authtoken]
auth_type = password
auth_url = http://127.0.0.1:$keystone_port/v3
username = service
password = service-password
project_name = service
END
    need_port "$nucleon_port"
    spawn "$dir" nucleon "$binary" serve --config-file "$dir/nucleon.conf" --config-file "$dir/options.conf"
    await_http "$dir" nucleon "http://127.0.0.1:$nucleon_port/healthcheck"
}

start_servers() {
    alive "$top/keystone" keystone || "$PEERS/keystone.sh" start "$top/keystone" "$keystone_port"
    start_lab ours
    start_lab theirs
    start_nucleon
    API_WORKERS=1 EXTRA_CONF=$dir/options.conf "$PEERS/neutron.sh" start "$dir" "$neutron_port" \
        "unix:$dir/theirs/nb.sock" "unix:$dir/theirs/sb.sock" "$top/keystone"
}

stop_servers() {
    local name
    "$PEERS/neutron.sh" stop "$dir"
    halt "$dir" nucleon
    for name in ours theirs; do [[ ! -d $dir/$name ]] || "$lab" down "$dir/$name"; done
}

top=$(mktemp -d)
dir=$top
# shellcheck disable=SC2317  # Called by the trap.
finish() {
    local status=$?
    set +e
    stop_servers
    "$PEERS/keystone.sh" stop "$top/keystone"
    if ((status == 0)); then rm -rf "$top"; else echo "The logs are in $top" >&2; fi
}
trap finish EXIT

status=0
for part in ${parts:-rules site old}; do
    dir=$top/$part
    mkdir "$dir"
    case $part in
    rules)
        "$PEERS/neutron.sh" install
        "$PEER_CACHE/neutron-29/bin/python" -W ignore -m policy.rules "$binary" "$dir" \
            --seed "${SEED:-1}" || status=1
        ;;
    site | old | default)
        write_options "$part" >"$dir/options.conf"
        start_servers
        python3 -m policy.routes "$part" --keystone "$top/keystone" --only "${ROUTES:-}" \
            --neutron "http://127.0.0.1:$neutron_port" --nucleon "http://127.0.0.1:$nucleon_port" || status=1
        stop_servers
        ;;
    *) usage ;;
    esac
done
exit $status
