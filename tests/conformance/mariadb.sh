#!/bin/bash
# A private MariaDB on the socket DIR/mysql.sock, where root needs no password.
#   mariadb.sh start DIR
#   mariadb.sh create DIR NAME     makes an empty database in place of any of that name; prints its URL
#   mariadb.sh stop DIR
# Its commits are durable, and its databases default to three-byte UTF-8, as at most sites.
set -euo pipefail
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/openstack-lib.sh"
PATH=$PATH:/usr/sbin

sql() { mariadb --no-defaults -u root -S "$dir/mysql.sock" -e "$1"; }

start() {
    local opts=(--no-defaults "--datadir=$dir/mysql" "--user=$(id -un)")
    alive "$dir" mariadb && return
    [ -d "$dir/mysql" ] || mariadb-install-db "${opts[@]}" --skip-test-db \
        --auth-root-authentication-method=normal >"$dir/mariadb.log" 2>&1
    spawn "$dir" mariadb mariadbd "${opts[@]}" --skip-networking "--socket=$dir/mysql.sock" \
        --innodb-buffer-pool-size=1G --innodb-log-file-size=256M --max-connections=500 \
        --character-set-server=utf8mb3 --collation-server=utf8mb3_general_ci
    for _ in {1..300}; do
        sql 'CREATE DATABASE IF NOT EXISTS neutron' 2>/dev/null && return
        sleep 0.2
    done
    die "MariaDB did not come up; see $dir/mariadb.log"
}

dir=$(realpath -m "${2:-.}")
case ${1:-}:$# in
start:2) mkdir -p "$dir"; start ;;
create:3)
    sql "DROP DATABASE IF EXISTS $3; CREATE DATABASE $3"
    echo "mysql+pymysql://root@localhost/$3?unix_socket=$dir/mysql.sock&charset=utf8"
    ;;
stop:2) halt "$dir" mariadb ;;
*) usage ;;
esac
