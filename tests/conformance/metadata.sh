#!/usr/bin/env bash
# Two guests with one address, on two networks, each read their own data from a real Nova
# through `nucleon agent`.
#   metadata.sh BINARY NOVA_DIR LAB_DIR
set -euo pipefail
here=$(dirname "$(realpath "$0")")
binary=$1 nova=$2 dir=$3 lab=$here/../lab/ovn-lab.sh
# shellcheck source=/dev/null
. "$nova/novarc"
# shellcheck source=/dev/null
. "$NOVA_KEYSTONE_DIR/openrc"
host=${NOVA_HOSTS%% *}
started=()
trap 'kill "${started[@]}"' EXIT

# The host has no way out, so Nova's port reaches it through a Unix socket.
python3 "$here/relay.py" "$dir/metadata.sock" "${NOVA_METADATA_URL##*:}" &
started+=($!)
"$lab" exec "$dir" "$host" python3 "$here/relay.py" 8775 "$dir/metadata.sock" &
started+=($!)
cat >"$dir/agent.conf" <<END
[DEFAULT]
state_path = $dir
metadata_proxy_shared_secret = $NOVA_METADATA_SECRET
[ovs]
ovsdb_connection = unix:$dir/$host/db.sock
[ovn]
ovn_sb_connection = unix:$dir/sb.sock
[metadata]
address = 192.0.2.254
address6 = fe80::254
END
"$lab" exec "$dir" "$host" "$binary" agent --config-file "$dir/agent.conf" 2>"$dir/log/agent.log" &
started+=($!)

value() { "$OPENSTACK" "${@:2}" -f value -c "$1" | tr -d '\n'; }

for name in red green; do
    network=$(value id network create "$name")
    value id subnet create "$name" --network "$network" --subnet-range 10.7.0.0/24 >/dev/null
    port=$(value id port create "$name" --network "$network" --fixed-ip ip-address=10.7.0.7)
    server=$(value id server create "$name" --flavor tiny --image tiny --port "$port" \
        --availability-zone "nova:$host" --wait)
    "$lab" plug "$dir" "$host" "$port" "$(value mac_address port show "$port")" "$name"
    "$lab" dhcp "$dir" "$name" >/dev/null
    answer=$("$lab" exec "$dir" "$name" curl -fsS --noproxy '*' -m 30 --retry 5 --retry-all-errors \
        http://192.0.2.254/openstack/latest/meta_data.json | jq -r '"\(.name) \(.uuid)"')
    [[ $answer == "$name $server" ]] || { echo "FAIL $name read: $answer"; exit 1; }
    echo "ok   the guest at 10.7.0.7 on $name reads its own metadata"
done
