#!/usr/bin/env bash
# Runs api-bench.py against a nucleon binary, over a private OVN with northd.
#   run.sh BINARY [api-bench options...]
set -euo pipefail
here=$(dirname "$(realpath "$0")")
lab=$here/../tests/lab/ovn-lab.sh
binary=${1:?usage: run.sh BINARY [api-bench options...]}

# Not /tmp, which is often memory: commits must reach a disk.
dir=$(mktemp -d /var/tmp/nucleon-bench.XXXXXX)
server=
finish() {
    [[ -z $server ]] || { kill "$server" && wait "$server"; } || true
    "$lab" down "$dir"
    rm -rf "$dir"
}
trap finish EXIT

"$lab" central "$dir"
cat >"$dir/nucleon.conf" <<END
[DEFAULT]
bind_host = 127.0.0.1
bind_port = 0
auth_strategy = noauth
[database]
connection = sqlite:///$dir/nucleon.db
[ovn]
ovn_nb_connection = unix:$dir/nb.sock
ovn_sb_connection = unix:$dir/sb.sock
[quotas]
default_quota = -1
quota_network = -1
quota_subnet = -1
quota_port = -1
END
"$binary" serve --config-file "$dir/nucleon.conf" 2>"$dir/nucleon.log" &
server=$!
until url=$(grep -om1 'http://127.0.0.1:[0-9]*' "$dir/nucleon.log"); do
    kill -0 "$server" || { cat "$dir/nucleon.log" >&2; exit 1; }
    sleep 0.05
done
python3 "$here/api-bench.py" run "$url" --nb "unix:$dir/nb.sock" --sb "unix:$dir/sb.sock" \
    --pids "$server" "${@:2}"
