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
printf '[DEFAULT]\nauth_strategy = noauth\n[quotas]\nquota_network = -1\nquota_router = -1\n' >open.conf
"$binary" dev --port 0 --config-file open.conf >log 2>&1 &
server=$!
trap 'kill "$server"; wait "$server"; rm -rf "$dir"' EXIT
until url=$(grep -oP 'is ready at \K[^,]+' log); do
    kill -0 "$server" || die "$(cat log)"
    sleep 0.1
done

# A batch gives it one of each common kind, whose ids it mixes in so that it gets past the 404s.
curl -fsS "$url/v2.0/batch" --data-binary "@$PEERS/schemathesis-seed.json" |
    jq -r '[.batch.results[].body[]? | objects | .id] as $ids
        | "[dictionaries.ids]\nvalues = \($ids)\n[parameters]",
          (("path.id", "path.parent", "path.port") | "\"\(.)\" = {dictionary = \"ids\", probability = 0.8}")' \
        >schemathesis.toml

# A watch never ends, and a wait may last two minutes.
"$VENV/bin/schemathesis" run "$url/openapi.json" --exclude-path /v2.0/watch \
    --checks not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance \
    --phases examples,fuzzing --max-examples "${EXAMPLES:-20}" --seed "${SEED:-1}" --request-timeout 130 \
    --suppress-health-check all --continue-on-failure --no-shrink --no-color
! grep -E 'panicked|OVN refuses' log
