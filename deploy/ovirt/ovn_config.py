"""The `vdsm-tool` verbs by which the engine joins a host to OVN, and takes it out again."""

import ipaddress
import re
import subprocess
from pathlib import Path

from vdsm.tool import ExtraArgsError, UsageError, expose

SYSTEM_ID = Path("/etc/openvswitch/system-id.conf")
CONTROLLER_OPTIONS = Path("/etc/sysconfig/ovn-controller")
OPTIONS_VARIABLE = "OVN_CONTROLLER_OPTS"
SERVICES = ("openvswitch", "openvswitch-ipsec", "ovn-controller")

# A key of other_config, the option of ovn-ctl that names the same file, and the file.
TLS_FILES = (
    ("private_key", "--ovn-controller-ssl-key", "/etc/pki/vdsm/ovn/ovn-key.pem"),
    ("certificate", "--ovn-controller-ssl-cert", "/etc/pki/vdsm/ovn/ovn-cert.pem"),
    ("ca_cert", "--ovn-controller-ssl-ca-cert", "/etc/pki/vdsm/ovn/ca-cert.pem"),
)
FIXED_IDS = {
    "ovn-encap-type": "geneve",
    "ovn-remote-probe-interval": "60000",
    "ovn-openflow-probe-interval": "60",
}


@expose("ovn-config")
def ovn_config(_verb: str, *args: str) -> None:
    """
    ovn-config CENTRAL_IP TUNNEL_IP|TUNNEL_NETWORK [FQDN]
    Connect this host's ovn-controller to OVN's Southbound database.
    """
    if len(args) not in (2, 3):
        raise UsageError("usage: vdsm-tool ovn-config CENTRAL_IP TUNNEL_IP|TUNNEL_NETWORK [FQDN]")
    central, tunnel = parse_address(args[0]), parse_address(args[1]) or address_on(args[1])
    name = args[2] if len(args) == 3 else ""
    if not central:
        raise UsageError(f"{args[0]!r} is not an IP address")
    if not re.fullmatch(r"[A-Za-z0-9._-]*", name):
        raise UsageError(f"{name!r} is not a host name")

    if name:
        # The chassis must be named as its certificate is.
        replace(SYSTEM_ID, f"{name}\n")
        run("systemctl", "restart", "ovsdb-server")
    else:
        run("systemctl", "start", "ovsdb-server")
    host = f"[{central}]" if ":" in central else central
    ids = {**FIXED_IDS, "ovn-remote": f"ssl:{host}:6642", "ovn-encap-ip": tunnel}
    vsctl(
        "set", "Open_vSwitch", ".",
        *(f'external_ids:{key}="{value}"' for key, value in ids.items()),
        *(f'other_config:{key}="{file}"' for key, _, file in TLS_FILES),
    )
    set_controller_options()
    for service in SERVICES:
        run("systemctl", "enable", service)
        run("systemctl", "restart", service)


@expose("ovn-unconfigure")
def ovn_unconfigure(_verb: str, *args: str) -> None:
    """
    ovn-unconfigure
    Stop ovn-controller, and remove its settings.
    """
    if args:
        raise ExtraArgsError()
    run("systemctl", "stop", "ovn-controller")
    was_down = subprocess.call(["systemctl", "--quiet", "is-active", "ovsdb-server"]) != 0
    if was_down:
        run("systemctl", "start", "ovsdb-server")
    try:
        vsctl(
            "remove", "Open_vSwitch", ".", "external_ids", "ovn-remote", "ovn-encap-ip", *FIXED_IDS,
            "--", "remove", "Open_vSwitch", ".", "other_config", *(key for key, _, _ in TLS_FILES),
        )
    finally:
        if was_down:
            run("systemctl", "stop", "ovsdb-server")


def parse_address(text: str) -> str:
    """The address, or "" if the text is not one."""
    try:
        return str(ipaddress.ip_address(text.strip("[]")))
    except ValueError:
        return ""


def address_on(network: str) -> str:
    """This host's IPv4 address on a VDSM network, or else its first IPv6 one."""
    # Only here: loading it is slow, and vdsm-tool imports this module for every verb.
    from vdsm.network.api import network_caps

    found = network_caps()["networks"].get(network)
    if found is None:
        raise UsageError(f"{network!r} is neither an IP address nor a network of this host")
    for address in (found.get("addr"), *found.get("ipv6addrs", ())):
        if address:
            return str(ipaddress.ip_interface(address).ip)
    raise UsageError(f"this host has no address on the network {network!r}")


def set_controller_options() -> None:
    """Name the TLS files there, and keep the administrator's other lines and options."""
    lines = CONTROLLER_OPTIONS.read_text().splitlines() if CONTROLLER_OPTIONS.exists() else []
    old = [line for line in lines if line.strip().startswith(f"{OPTIONS_VARIABLE}=")]
    words = old[-1].partition("=")[2].strip().strip("\"'").split() if old else []
    ours = {option: file for _, option, file in TLS_FILES}
    options = [word for word in words if word.partition("=")[0] not in ours]
    options += [f"{option}={file}" for option, file in ours.items()]
    lines = [line for line in lines if line not in old] + [f'{OPTIONS_VARIABLE}="{" ".join(options)}"']
    replace(CONTROLLER_OPTIONS, "\n".join(lines) + "\n")


def replace(file: Path, text: str) -> None:
    draft = file.with_name(f"{file.name}.new")
    draft.write_text(text)
    draft.chmod(0o644)
    draft.replace(file)


def vsctl(*args: str) -> None:
    run("ovs-vsctl", "--timeout=30", "--no-wait", *args)


def run(*command: str) -> None:
    subprocess.run(command, check=True)
