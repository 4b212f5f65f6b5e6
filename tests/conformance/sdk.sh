#!/bin/bash
# openstacksdk's own functional network tests against any Neutron-compatible endpoint.
#   sdk.sh KEYSTONE_DIR NETWORK_URL [REGEX]
#   sdk.sh --record KEYSTONE_DIR NETWORK_URL
# NETWORK_URL (without /v2.0) becomes the network endpoint of the Keystone that keystone.sh
# started in KEYSTONE_DIR. It fails if a selected test that real Neutron passes
# (sdk-neutron-passes.txt) did not pass: a skip is a miss. --record rewrites that list, which
# comes from Neutron 29 with ML2/OVN and one live gateway chassis that maps PHYSNET.
# What the tests expect of DevStack is created once and kept: two projects with a user each,
# the external network "public" and a default subnet pool.
# Environment: RESULTS (a new temporary directory) receives results.txt, one "status id" per
# test, and failures.txt; PHYSNET (physnet1) carries the flat external network.
set -euo pipefail
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/suite-lib.sh"
VENV=$PEER_CACHE/sdk
PASSES=$PEERS/sdk-neutron-passes.txt

record=false
if [[ ${1:-}:$# == --record:3 ]]; then record=true; shift; fi
[[ $# == [23] && $1 != -* ]] || usage
regex=${3:-}

make_venv "$VENV" "$PEERS/pins/sdk.txt"
open_cloud "$1" "$2"
member demo
member alt-demo
public=$(external_network)
if advertised auto-allocated-topology; then
    api PUT "$NETWORK/networks/$public" '{"network": {"is_default": true}}' >/dev/null
fi
if advertised default-subnetpools; then
    ensure "$NETWORK" subnetpool default-v4 '"prefixes": ["10.128.0.0/16"],
        "default_prefixlen": 26, "shared": true, "is_default": true' >/dev/null
fi
use_clouds <<END
$(cloud devstack demo)
$(cloud devstack-alt alt-demo)
$(cloud devstack-admin admin)
$(cloud devstack-system-admin admin 'system_scope: all')
END

# The default limit, five seconds a test, is meant for unit tests.
export OS_TEST_TIMEOUT=120 OS_LOG_CAPTURE=true
# One at a time: the tests share a project, and take any external network or free address in it.
run_tests openstack/tests/functional/network 1 "$regex"
if $record; then
    report '' || true
    sed -n 's/^pass //p' "$RESULTS/results.txt" >"$PASSES"
else
    report "$regex" "$PASSES"
fi
