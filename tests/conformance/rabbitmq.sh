#!/bin/bash
# A real RabbitMQ on 127.0.0.1, with the account guest and the password guest.
#   rabbitmq.sh start DIR PORT          returns once the broker accepts connections
#   rabbitmq.sh stop DIR
#   rabbitmq.sh ctl DIR PORT ARGS...    runs rabbitmqctl
# Ports: PORT for AMQP, +1 to +3 for Erlang. Durable queues are kept in DIR across a restart.
# DIR/extra.conf, if it exists, is added to the broker's settings.
# Needs the Debian package rabbitmq-server.
set -euo pipefail
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/openstack-lib.sh"
BIN=/usr/lib/rabbitmq/bin

# Keeps the broker's files in DIR, and every Erlang node on loopback.
set_environment() {
    export HOME=$dir ERL_EPMD_ADDRESS=127.0.0.1 ERL_EPMD_PORT=$((port + 2))
    # ERL_ZFLAGS also reaches the short-lived Erlang nodes that RabbitMQ starts;
    # <<108,111>> spells the device lo.
    export ERL_ZFLAGS="-start_epmd false -kernel inet_dist_use_interface {127,0,0,1} \
        inet_default_listen_options [{bind_to_device,<<108,111>>}]"
    export RABBITMQ_NODENAME=peer$port@localhost RABBITMQ_DIST_PORT=$((port + 1))
    export RABBITMQ_CTL_DIST_PORT_MIN=$((port + 3)) RABBITMQ_CTL_DIST_PORT_MAX=$((port + 3))
    export RABBITMQ_CONF_ENV_FILE=$dir/env RABBITMQ_CONFIG_FILE=$dir/rabbitmq.conf
    export RABBITMQ_ADVANCED_CONFIG_FILE=$dir/advanced.config RABBITMQ_MNESIA_BASE=$dir
    export RABBITMQ_ENABLED_PLUGINS_FILE=$dir/plugins RABBITMQ_LOG_BASE=$dir RABBITMQ_LOGS=-
}

start() {
    local end=$((SECONDS + 300))
    [ -x $BIN/rabbitmq-server ] || die "install the package rabbitmq-server"
    need_port "$port"
    trap stop EXIT
    echo "listeners.tcp.default = 127.0.0.1:$port" >"$dir/rabbitmq.conf"
    [ ! -f "$dir/extra.conf" ] || cat "$dir/extra.conf" >>"$dir/rabbitmq.conf"
    : >"$dir/rabbit.log"
    ln -sf "$(command -v epmd)" "$dir/epmd"
    spawn "$dir" epmd "$dir/epmd" -address 127.0.0.1 -port $((port + 2))
    ERL_ZFLAGS+=" inet_dist_listen_min $((port + 1)) inet_dist_listen_max $((port + 1))"
    spawn "$dir" rabbit $BIN/rabbitmq-server -peer_dir "$dir"
    until sleep 0.2 && grep -q 'Server startup complete' "$dir/rabbit.log"; do
        if ! alive "$dir" rabbit || ((SECONDS > end)); then
            tail -n 20 "$dir/rabbit.log" >&2
            die "RabbitMQ did not come up; see $dir/rabbit.log"
        fi
    done
    trap - EXIT
}

stop() {
    halt "$dir" rabbit
    halt "$dir" epmd
}

dir=$(realpath -m "${2:-.}") port=${3:-}
case ${1:-}:$# in
start:3) mkdir -p "$dir"; set_environment; start ;;
stop:2) stop ;;
ctl:[4-9]) set_environment; $BIN/rabbitmqctl -q "${@:4}" ;;
*) usage ;;
esac
