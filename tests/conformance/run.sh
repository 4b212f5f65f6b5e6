#!/usr/bin/env bash
# Runs OpenStack's own checks against a nucleon binary, with a real Keystone, OVN and Nova,
# and compares it with a real Neutron.
#   run.sh BINARY [tempest] [sdk] [ansible] [differential] [rows] [options] [policy] [installers] [notifications] [nova] [schema] [page] [switching] [services]
# It runs them all by default, and needs root. The suite bgp needs OVN 25.09, so it runs only if
# it is named, alone.
# NUCLEON_TEST_DATABASE=mariadb puts the store in MariaDB, in place of SQLite.
# Everything listens on loopback, on ports from BASE_PORT (25000) to BASE_PORT + 30.
# EXTRA_CONF names a file that both nucleon and Neutron read last. AREA limits the differential
# suite to one file of differential/areas.
# After a failure the logs are kept, and the last line says where.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
lab=$here/../lab/ovn-lab.sh
binary=${1:?usage: run.sh BINARY [tempest] [sdk] [ansible] [differential] [rows] [options] [policy] [installers] [notifications] [nova] [schema] [page] [switching] [services]}
suites=${*:2}
suites=${suites:-tempest sdk ansible differential rows options policy installers notifications nova schema page switching services}
base=${BASE_PORT:-25000}
url=http://127.0.0.1:$((base + 1))
neutron_port=$((base + 2))
broker_port=$((base + 3))

# Each comparison needs a cloud as empty as Neutron's, and other suites leave resources behind.
read -ra wanted <<<"$suites"
for suite in differential rows options policy notifications switching services; do
    if [[ " $suites " == *" $suite "* ]] && ((${#wanted[@]} > 1)); then
        status=0
        "$0" "$binary" "$suite" || status=1
        "$0" "$binary" "${suites/$suite/}" || status=1
        exit $status
    fi
done
# These suites start their own servers.
[[ ${wanted[*]} != rows ]] || exec "$here/rows.sh" "$binary"
[[ ${wanted[*]} != policy ]] || exec "$here/policy.sh" "$binary"
[[ ${wanted[*]} != services ]] || PYTHONPATH=$here exec python3 -B -m services "$binary"
[[ ${wanted[*]} != bgp ]] || PYTHONPATH=$here exec python3 -B -m switching "$binary" bgp
# So does this one, which also starts from the oldest Neutron that nucleon adopts.
if [[ ${wanted[*]} == switching ]]; then
    export PYTHONPATH=$here
    for scenario in there-and-back same nova; do python3 -B -m switching "$binary" $scenario; done
    NEUTRON_RELEASE=24 exec python3 -B -m switching "$binary" there-and-back
fi
# This suite repeats both comparisons under each file of options/.
if [[ ${wanted[*]} == options ]]; then
    "$here/neutron.sh" install
    "${XDG_CACHE_HOME:-$HOME/.cache}/nucleon-peers/neutron-29/bin/python" -W ignore "$here/options/generate.py" |
        diff "$here/../../src/config/catalog/neutron.txt" -
    for conf in "$here"/options/*.conf; do
        echo "Under ${conf##*/}:"
        OVN_LAB_ZONE=north EXTRA_CONF=$conf "$0" "$binary" differential rows
    done
    exit
fi

start_lab() {
    "$lab" central "$1"
    "$lab" chassis "$1" hv1 --gateway
    "$lab" chassis "$1" hv2
}

# Each server takes the whole of an OVN for its own, so Neutron gets a second one.
start_neutron() {
    local ovn=$dir/neutron-lab
    start_lab "$ovn"
    API_WORKERS=1 "$here/neutron.sh" start "$dir/neutron" "$neutron_port" \
        "unix:$ovn/nb.sock" "unix:$ovn/sb.sock" "$dir/keystone"
    # Neutron has put itself in the catalog, where the other suites look for nucleon.
    "$here/keystone.sh" endpoint "$dir/keystone" network "$url"
}

stop_neutron() {
    "$here/neutron.sh" stop "$dir/neutron"
    [[ ! -d $dir/neutron-lab ]] || "$lab" down "$dir/neutron-lab"
}

# notification_options TOPIC: the options with which either server sends to that topic.
notification_options() {
    cat "$here/options/plugins.conf" - <<END
[DEFAULT]
host = controller
transport_url = rabbit://guest:guest@127.0.0.1:$broker_port/
[oslo_messaging_notifications]
driver = messagingv2
topics = $1
[oslo_messaging_rabbit]
rabbit_quorum_queue = true
END
}

dir=$(mktemp -d)
server=
# shellcheck disable=SC2317  # Called by the trap.
finish() {
    local status=$?
    set +e
    "$here/nova.sh" stop "$dir/nova"
    stop_neutron
    "$here/rabbitmq.sh" stop "$dir/rabbit"
    [[ -z $server ]] || { kill "$server" && wait "$server"; }
    "$here/mariadb.sh" stop "$dir/mariadb"
    "$here/keystone.sh" stop "$dir/keystone"
    "$lab" down "$dir/lab"
    if ((status == 0)); then rm -rf "$dir"; else echo "The logs are in $dir" >&2; fi
}
trap finish EXIT

start_lab "$dir/lab"
"$here/keystone.sh" start "$dir/keystone" "$base"

case ${NUCLEON_TEST_DATABASE:-sqlite} in
sqlite) database=sqlite:///$dir/nucleon.db ;;
mariadb)
    "$here/mariadb.sh" start "$dir/mariadb"
    database=$("$here/mariadb.sh" create "$dir/mariadb" neutron)
    ;;
*) echo "run.sh: NUCLEON_TEST_DATABASE must be sqlite or mariadb" >&2; exit 2 ;;
esac

account="auth_type = password
auth_url = http://127.0.0.1:$base/v3
username = service
password = service-password
project_name = service"
cat >"$dir/nucleon.conf" <<END
[DEFAULT]
bind_host = 127.0.0.1
bind_port = $((base + 1))
auth_strategy = keystone
dns_domain = example.test.
[database]
connection = $database
[ovn]
ovn_nb_connection = unix:$dir/lab/nb.sock
ovn_sb_connection = unix:$dir/lab/sb.sock
ovn_metadata_enabled = true
dns_servers = 192.0.2.53
ovs_create_tap = true
[ml2]
type_drivers = local,flat,vlan,geneve
[ml2_type_geneve]
vni_ranges = 1:65536
[ml2_type_vlan]
network_vlan_ranges = physnet1:1000:1999
[metadata]
address = 192.0.2.254
address6 = fe80::254
[keystone_authtoken]
$account
[nova]
$account
END
[[ ${wanted[*]} != notifications ]] || notification_options from_nucleon >>"$dir/nucleon.conf"
"$binary" serve --config-file "$dir/nucleon.conf" ${EXTRA_CONF:+--config-file "$EXTRA_CONF"} 2>"$dir/nucleon.log" &
server=$!
until curl -fs -o /dev/null "$url/healthcheck"; do
    kill -0 "$server" || { cat "$dir/nucleon.log" >&2; exit 1; }
    sleep 0.1
done
"$here/keystone.sh" endpoint "$dir/keystone" network "$url"

status=0
for suite in $suites; do
    case $suite in
    tempest)
        RESULTS=$dir/tempest "$here/tempest.sh" run --compare "$dir/keystone" "$url" || status=1
        ;;
    sdk)
        "$here/sdk.sh" "$dir/keystone" "$url" || status=1
        ;;
    ansible)
        "$here/ansible.sh" "$dir/keystone" "$url" || status=1
        ;;
    differential)
        start_neutron
        python3 -B "$here/differential" --keystone "$dir/keystone" ${EXTRA_CONF:+--other-options} ${AREA:+--area "$AREA"} \
            --neutron "http://127.0.0.1:$neutron_port" --nucleon "$url" || status=1
        stop_neutron
        ;;
    installers)
        python3 -B "$here/installers.py" "$binary" "$dir/keystone" $((base + 5)) || status=1
        ;;
    notifications)
        "$here/rabbitmq.sh" start "$dir/rabbit" "$broker_port"
        notification_options from_neutron >"$dir/notifications.conf"
        EXTRA_CONF=$dir/notifications.conf start_neutron
        "${XDG_CACHE_HOME:-$HOME/.cache}/nucleon-peers/neutron-29/bin/python" -B -W ignore \
            "$here/differential/notifications.py" --keystone "$dir/keystone" \
            --broker "$dir/rabbit" "$broker_port" \
            --neutron "http://127.0.0.1:$neutron_port" --nucleon "$url" || status=1
        ;;
    nova)
        "$here/nova.sh" start "$dir/nova" $((base + 10)) "$dir/keystone" hv1 hv2
        "$here/nova-boot.sh" "$dir/nova" "$dir/lab" || status=1
        "$here/metadata.sh" "$(realpath "$binary")" "$dir/nova" "$dir/lab" || status=1
        ;;
    schema)
        "$here/schemathesis.sh" "$binary" || status=1
        ;;
    page)
        # These tests start servers of their own, from a build of this checkout.
        NUCLEON_TEST_KEYSTONE=http://127.0.0.1:$base cargo test --locked \
            --manifest-path "$here/../../Cargo.toml" --test integration -- --test-threads 2 page:: || status=1
        ;;
    *)
        echo "run.sh: there is no suite $suite" >&2
        status=2
        ;;
    esac
done
# The API's answers can all be right while OVN has refused what they stood for.
! grep 'OVN refuses' "$dir/nucleon.log" || status=1
exit $status
