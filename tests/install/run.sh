#!/usr/bin/env bash
# Checks that what is installed works outside the checkout.
#   run.sh PACKAGE.deb     installs it on this machine, tries it, and purges it; needs root
#   run.sh git             does the same with `cargo install`, from the last commit
set -euo pipefail
source=$(realpath "$(dirname "$0")/../..")
dir=$(mktemp -d)
server=
# shellcheck disable=SC2317  # Called by the trap.
finish() {
    [[ -z $server ]] || { kill "$server" && wait "$server"; }
    [[ $1 == git ]] || dpkg --purge nucleon
    rm -rf "$dir"
}

if [[ ${1:?usage: run.sh PACKAGE.deb|git} == git ]]; then
    trap 'finish git' EXIT
    cargo install --quiet --locked --git "file://$source" --root "$dir" nucleon
    PATH=$dir/bin:$PATH
else
    ! dpkg -s nucleon >/dev/null 2>&1 || { echo "run.sh: nucleon is installed already" >&2; exit 2; }
    trap 'finish deb' EXIT
    dpkg -i "$1"
    complaints=$(systemd-analyze verify --man=no /lib/systemd/system/nucleon*.service \
        "$source/deploy/ovirt/ovirt-provider-ovn.service" 2>&1)
    [[ -z $complaints ]] || { echo "$complaints" >&2; exit 1; }
    runuser -u nucleon -- nucleon user list
fi

cd "$dir"
nucleon dev --port 0 >log 2>&1 &
server=$!
until grep -qs 'is ready' log; do
    kill -0 "$server" || { cat log >&2; exit 1; }
    sleep 0.1
done
# shellcheck source=/dev/null
. .nucleon/openrc
openstack network create blue >/dev/null
openstack port create web --network blue >/dev/null
nucleon dev plug web
[[ $(openstack port show web -f value -c status) == ACTIVE ]]
for page in docs/ ui/ ui/page.js; do curl -fsS -o /dev/null "${OS_AUTH_URL%v3}$page"; done
echo "$(command -v nucleon) serves the stock client"
