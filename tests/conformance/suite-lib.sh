# shellcheck shell=bash
# Functions common to tempest.sh, sdk.sh and ansible.sh. Source it, and set VENV.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "${BASH_SOURCE[0]}")/openstack-lib.sh"

# open_cloud KEYSTONE_DIR NETWORK_URL: put the URL in the catalog and log in as admin.
# Sets RESULTS, TOKEN, NETWORK (the API's root) and EXTENSIONS (aliases, with commas between).
open_cloud() {
    RESULTS=$(realpath -m "${RESULTS:-$(mktemp -d)}")
    mkdir -p "$RESULTS"
    "$PEERS/keystone.sh" endpoint "$1" network "${2%/}"
    # shellcheck source=/dev/null
    . "$1/openrc"
    TOKEN=$(admin_token)
    NETWORK=${2%/}/v2.0
    EXTENSIONS=$(api GET "$NETWORK/extensions" | jq -r '[.extensions[].alias] | join(",")')
}

advertised() { [[ ,$EXTENSIONS, == *,$1,* ]]; }

# named ROOT KIND NAME: print the id of the resource with that name, if there is one.
named() { api GET "$1/${2}s?name=$3" | jq -r ".${2}s[0].id // empty"; }

# ensure ROOT KIND NAME [FIELDS]: the same, but create the resource if need be.
ensure() {
    named "$@" | grep . ||
        api POST "$1/${2}s" '{"'"$2"'": {"name": "'"$3"'"'"${4:+, $4}"'}}' | jq -er ".$2.id"
}

# Print the id of the external network "public", creating it if need be. The suites share it,
# as a physical network has room for only one flat network.
external_network() {
    local id provider=
    ! advertised provider || provider=', "provider:network_type": "flat",
        "provider:physical_network": "'${PHYSNET:-physnet1}'"'
    id=$(ensure "$NETWORK" network public '"router:external": true'"$provider") || return
    ensure "$NETWORK" subnet public-v4 '"network_id": "'"$id"'", "ip_version": 4,
        "cidr": "203.0.113.0/24", "enable_dhcp": false' >/dev/null
    ensure "$NETWORK" subnet public-v6 '"network_id": "'"$id"'", "ip_version": 6,
        "cidr": "2001:db8:ffff::/64", "enable_dhcp": false' >/dev/null
    echo "$id"
}

# member NAME: make user NAME a member of project NAME, creating both if need be.
member() {
    local project user role
    project=$(ensure "$OS_AUTH_URL" project "$1")
    user=$(ensure "$OS_AUTH_URL" user "$1" '"password": "'"$1"'-password"')
    role=$(named "$OS_AUTH_URL" role member)
    api PUT "$OS_AUTH_URL/projects/$project/users/$user/roles/$role"
}

# cloud NAME USER [SCOPE]: print an entry for clouds.yaml; the scope is the user's project.
# Nova and Glance are left out even where the catalog has them, so that they sway no result.
cloud() {
    cat <<END
  $1:
    region_name: $OS_REGION_NAME
    has_compute: false
    has_image: false
    auth: {auth_url: "$OS_AUTH_URL", username: $2, password: $2-password, user_domain_id: default,
           ${3:-project_name: $2, project_domain_id: default}}
END
}

# use_clouds: make the entries on standard input the only credentials that openstacksdk sees.
use_clouds() {
    { echo clouds:; cat; } >"$RESULTS/clouds.yaml"
    unset "${!OS_@}"
    export OS_CLIENT_CONFIG_FILE=$RESULTS/clouds.yaml
}

# run_tests FOLDER CONCURRENCY REGEX: run the matching tests in a folder of VENV's packages.
run_tests() {
    local site
    export PYTHON=$VENV/bin/python
    site=$("$PYTHON" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
    cd "$RESULTS" || return
    printf '[DEFAULT]\ntop_dir=%s\ntest_path=%s\ngroup_regex=%s\n' \
        "$site" "$site/$1" '([^\.]*\.)*' >.stestr.conf
    [ -d .stestr ] || "$VENV/bin/stestr" init
    "$VENV/bin/stestr" list >listed.txt 2>stestr.log || die "see $RESULTS/stestr.log"
    # REGEX is matched against bare ids, the same way for the run and for the comparison.
    "$PYTHON" "$PEERS/stestr-report.py" select "$3" <listed.txt >selected.txt
    echo "running $(wc -l <selected.txt) tests; results in $RESULTS"
    "$VENV/bin/stestr" run --subunit --concurrency "$2" --load-list selected.txt \
        >run.subunit 2>>stestr.log || true
}

# report REGEX [PASSES]: score that run. It fails if a test failed or, given a file of test ids,
# if one of those that match did not pass.
report() { "$PYTHON" "$PEERS/stestr-report.py" report "$@"; }
