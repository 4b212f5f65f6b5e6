"""Prints every option of the installed Neutron's server and OVN agents.

Run it with the Python of Neutron's virtual environment. Each line has an option as SECTION.OPTION,
and then its deprecated names.
"""

from collections.abc import Iterable, Iterator
from importlib.metadata import entry_points
from typing import Any

from keystoneauth1 import loading
from neutron.conf import profiling
from neutron.conf.db import l3_ndpproxy_db
from neutron.conf.services import bgp
from neutron.conf.services import logging as packet_log
from oslo_config import cfg

# The namespaces of oslo-config-generator that the server, ML2, the OVN driver and the two OVN
# agents load.
NAMESPACES = """
    neutron neutron.agent neutron.db neutron.experimental neutron.extensions neutron.ml2
    neutron.ml2.ovn neutron.ml2.ovn.agent neutron.ovn.metadata.agent
    nova.auth placement.auth ironic.auth designate.auth keystonemiddleware.auth_token
    oslo.cache oslo.concurrency oslo.config oslo.db oslo.log oslo.messaging oslo.middleware.cors
    oslo.middleware.healthcheck oslo.middleware.http_proxy_to_wsgi oslo.middleware.sizelimit
    oslo.policy oslo.privsep oslo.reports oslo.service.periodic_task oslo.service.service
    oslo.service.sslutils oslo.service.wsgi oslo.versionedobjects osprofiler cotyledon
""".split()
LOGIN_PLUGINS = ["password", "v3password", "v3applicationcredential", "none"]


def groups() -> Iterator[tuple[Any, Iterable[cfg.Opt]]]:
    for namespace in NAMESPACES:
        for entry in entry_points(group="oslo.config.opts", name=namespace):
            yield from entry.load()()
    # No namespace lists these options, though the server registers them.
    yield "DEFAULT", profiling.PROFILER_OPTS + l3_ndpproxy_db.L3NDPPROXY_OPTS
    yield "bgp", bgp.bgp_opts
    yield "network_log", packet_log.log_driver_opts
    for section in ["keystone_authtoken", "nova", "placement"]:
        for plugin in LOGIN_PLUGINS:
            yield section, loading.get_auth_plugin_conf_options(plugin)


def main() -> None:
    former: dict[str, set[str]] = {}
    for group, options in groups():
        section = getattr(group, "name", group) or "DEFAULT"
        for option in options:
            former.setdefault(f"{section}.{option.dest}".lower(), set()).update(
                f"{old.group or section}.{old.name or option.dest}".replace("-", "_").lower()
                for old in option.deprecated_opts
            )
    for name, others in sorted(former.items()):
        print(name, *sorted(others - {name}))


if __name__ == "__main__":
    main()
