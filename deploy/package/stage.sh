#!/usr/bin/env bash
# Lays out the files that both kinds of package hold.
#   stage.sh BINARY ROOT UNIT_FOLDER
set -euo pipefail
source=$(dirname "$(realpath "$0")")/../..
binary=$1 root=$2 units=$3
share=$root/usr/share
umask 022

install -D -s "$binary" "$root/usr/bin/nucleon"
install -D -m 644 -t "$root$units" "$source"/deploy/systemd/*.service
install -D -m 644 "$source/deploy/systemd/sysusers.conf" "$root/usr/lib/sysusers.d/nucleon.conf"
install -D -m 640 -t "$root/etc/nucleon" "$source"/deploy/{nucleon,agent}.conf
install -d "$root/etc/nucleon/conf.d"
install -D -m 644 -t "$share/doc/nucleon" "$source"/{README.md,deploy/alerts.yml,deploy/dashboard.json}
install -D -m 644 -t "$share/doc/nucleon/docs" "$source"/docs/*
install -D -m 644 -t "$share/doc/nucleon/ovirt" "$source"/deploy/ovirt/{*.service,*.conf}
install -m 644 "$source/LICENSE" "$share/doc/nucleon/copyright"

"$binary" manual "$share/man/man1"
gzip -9n "$share"/man/man1/*
completions() { "$binary" completions "$1" | install -D -m 644 /dev/stdin "$share/$2"; }
completions bash bash-completion/completions/nucleon
completions fish fish/vendor_completions.d/nucleon.fish
completions zsh "zsh/${ZSH_FOLDER:-site-functions}/_nucleon"
