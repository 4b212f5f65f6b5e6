#!/bin/bash
# Ansible's openstack.cloud collection against any Neutron-compatible endpoint.
#   ansible.sh KEYSTONE_DIR NETWORK_URL
# NETWORK_URL (without /v2.0) becomes the network endpoint of the Keystone that keystone.sh
# started in KEYSTONE_DIR. It builds topology.yml in the project "ansible", builds it again and
# requires that nothing changes, tears it down, and requires that nothing is left.
# Environment: RESULTS (a new temporary directory) receives a log of each run; PHYSNET (physnet1)
# carries VLANs 1901 and 1902.
set -euo pipefail
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/suite-lib.sh"
VENV=$PEER_CACHE/ansible

# play NAME TAG: run that part of the playbook, and print how many tasks changed something.
play() {
    local log=$RESULTS/$1.log
    if ! "$VENV/bin/ansible-playbook" -i localhost, -c local --tags "$2" "$PEERS/topology.yml" \
        -e "project_id=$project physnet=${PHYSNET:-physnet1}" </dev/null >"$log" 2>&1; then
        tail -n 30 "$log" >&2
        die "the $1 failed; see $log"
    fi
    echo "$1: $(grep -Eo 'ok=[0-9]+ +changed=[0-9]+' "$log" | tr -s ' ')"
}

# Print what the project owns, but for the default security group, which is the server's doing.
leftovers() {
    local kind
    for kind in address-scopes subnetpools networks subnets ports routers floatingips trunks \
        security-groups address-groups rbac-policies; do
        api GET "$NETWORK/$kind?project_id=$project" |
            jq -r --arg kind $kind '.[$kind | sub("-"; "_")][] | select(.name != "default")
                | "\($kind) \(.id) \(.name)"' || return
    done
}

[ $# = 2 ] || usage
# The port forwarding and segment modules came after the last release of "ansible" for Python 3.11.
# That package holds only collections, and this one supports the ansible-core pinned beside it.
PIP_IGNORE_REQUIRES_PYTHON=1 make_venv "$VENV" "$PEERS/pins/ansible.txt"
open_cloud "$1" "$2"
member ansible
project=$(named "$OS_AUTH_URL" project ansible)
use_clouds <<END
$(cloud member ansible)
$(cloud admin admin)
END
export OS_CLOUD=member ANSIBLE_HOME=$RESULTS/home ANSIBLE_REMOTE_TMP=$RESULTS/home/tmp \
    ANSIBLE_PYTHON_INTERPRETER=$VENV/bin/python ANSIBLE_PIPELINING=true ANSIBLE_NOCOLOR=true \
    LC_ALL=C.UTF-8
# Every task imports openstacksdk anew, which takes seconds without cached bytecode.
unset PYTHONDONTWRITEBYTECODE

play build build
play rebuild build
if ! grep -q ' changed=0 ' "$RESULTS/rebuild.log"; then
    grep -E '^(TASK|changed:)' "$RESULTS/rebuild.log" | grep -B1 '^changed:' >&2
    die "the second run changed something"
fi
play teardown teardown
left=$(leftovers)
[ -z "$left" ] || die "the teardown left these behind:"$'\n'"$left"
echo "nothing is left"
