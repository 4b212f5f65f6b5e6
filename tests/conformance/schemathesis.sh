#!/bin/bash
# Generated requests against our own OpenAPI document: no 5xx, and no reply that breaks it.
#   schemathesis.sh BINARY
# Environment: EXAMPLES (20) for each operation; SEED (1).
set -euo pipefail
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/openstack-lib.sh"
VENV=$PEER_CACHE/schemathesis
make_venv "$VENV" "$PEERS/pins/schemathesis.txt"
binary=$(realpath "$1")
dir=$(mktemp -d)
cd "$dir"
printf '[DEFAULT]\nauth_strategy = noauth\nservice_plugins = firewall_v2,taas\n[quotas]\nquota_network = -1\nquota_router = -1\n' >open.conf
"$binary" dev --port 0 --config-file open.conf >log 2>&1 &
server=$!
trap 'kill "$server"; wait "$server"; rm -rf "$dir"' EXIT
until url=$(grep -oP 'is ready at \K[^,]+' log); do
    kill -0 "$server" || die "$(cat log)"
    sleep 0.1
done

# A batch makes one of each common kind. Their ids are mixed in, so that requests get past the 404s.
seed=$PEERS/schemathesis-seed.json
curl -fsS "$url/v2.0/batch" --data-binary "@$seed" | jq -r --slurpfile seed "$seed" '
    [$seed[0].batch.requests, .batch.results] | transpose
    | map({name: .[0].name, path: .[0].path, id: .[1].body[].id})
    | (.[] | "[dictionaries.\(.name)]\nvalues = [\"\(.id)\"]"),
      (.[] | select(.name | IN("outside", "public") | not)
        | "[[operations]]\ninclude-path-regex = \"^/v2.0/\(.path)/\"\n[operations.parameters]",
          "\"path.\("id", "parent", "port")\" = {dictionary = \"\(.name)\", probability = 0.8}")
    ' >schemathesis.toml

# A watch never ends, and a wait may last two minutes.
check() {
    "$VENV/bin/schemathesis" run "$url/openapi.json" --exclude-path /v2.0/watch "$@" \
        --checks not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance \
        --phases fuzzing --max-examples "${EXAMPLES:-20}" --seed "${SEED:-1}" --request-timeout 130 \
        --suppress-health-check all --warnings off --continue-on-failure --no-shrink --no-color
}
check --exclude-method DELETE
check --include-method DELETE
! grep -E 'panicked|OVN refuses' log
