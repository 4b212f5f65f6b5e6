"""What the suite does to a cloud, step by step."""

import os
import subprocess
from contextlib import ExitStack, closing
from typing import Any

from rows import estate, recording

from . import afterwards
from .changes import change_every_kind
from .hosts import Host
from .same import assert_same
from .site import PEERS, Site, passed
from .traffic import Traffic


def dump(site: Site) -> estate.Dump:
    site.lab.wait_for_hosts()
    return estate.dump(site.url)


def rehearse(site: Site) -> None:
    def state() -> tuple[Any, ...]:
        # Neutron itself writes to the hash ring, and to OVN's counters of heartbeats.
        tables = [f"`{name}`" for [name] in site.sql("SHOW TABLES") if name != "ovn_hash_ring"]
        return site.sql(f"CHECKSUM TABLE {', '.join(tables)}"), recording.without_counters(site.lab.read_northbound())

    # A new MariaDB has an anonymous account on localhost, which would hide the new one.
    site.sql(f"DROP USER IF EXISTS ''@localhost; {site.runbook.sql()}")
    before = state()
    # The store's connection is the read-only one too, so that no statement could write.
    site.files.append(site.folder / "reader.conf")
    site.files[-1].write_text(f"[database]\nconnection = {site.reader}\n")
    report = site.run('nucleon import neutron --dry-run --from "$READER"')
    site.files.pop()
    assert "Nothing is in the way" in report, report
    assert state() == before, "the rehearsal has changed something"
    passed("the rehearsal needs only a read-only account, and changes nothing")
    assert "Neutron is running" in site.run("nucleon import neutron", status=1)
    assert state() == before, "the refused import has changed something"
    passed("the import is refused while Neutron runs")


def adopt(site: Site) -> None:
    before, keys = dump(site), site.tunnel_keys()
    site.adopt()
    passed(f"{assert_same(before, dump(site), site.release)} resources read the same after the import")
    assert site.tunnel_keys() == keys, "tunnel keys have changed"
    passed(f"{len(keys)} tunnel keys are unchanged")


def hand_back(site: Site) -> None:
    before, keys = dump(site), site.tunnel_keys()
    site.hand_back()
    passed(f"{assert_same(dump(site), before, site.release)} resources read the same after the export")
    assert site.tunnel_keys() == keys, "tunnel keys have changed"
    assert "nucleon:" not in str(site.lab.read_northbound()), "OVN still has nucleon's marks"
    passed(f"{len(keys)} tunnel keys are unchanged, and no mark is left")


def read_the_same(site: Site, seed: int) -> None:
    site.start_neutron()
    recording.populate(site.url, site.lab, seed)
    adopt(site)


def there_and_back(site: Site, seed: int) -> None:
    site.start_neutron()
    recording.populate(site.url, site.lab, seed)
    traffic = Traffic(site)
    with closing(Host(site)) as host:
        host.start_neutrons_agent()
        rehearse(site)
        adopt(site)
        host.check_neutrons_agent()
        host.replace_agent()
        # The estate has physical networks that no host has, which draws warnings.
        assert "none has been seen running" in site.run("nucleon doctor", status=1)
        change_every_kind(site, seed + 1000)
        hand_back(site)
    losses = traffic.stop()
    assert not site.runbook.not_run, f"the suite does not run these commands: {site.runbook.not_run}"
    passed(f"{afterwards.update_everything(site)} updates by Neutron reach OVN")
    afterwards.delete_everything(site)
    afterwards.assert_ovn_is_empty(site)
    afterwards.assert_tables_are_empty(site)
    passed("Neutron deletes everything, and leaves no row in OVN or in its tables")
    assert not losses, losses


def with_nova(site: Site, seed: int) -> None:
    keystone, nova, base = site.folder / "keystone", site.folder / "nova", site.port - 2

    def log_in() -> None:
        script = f". {PEERS}/openstack-lib.sh && . {keystone}/openrc-service && admin_token"
        os.environ["ESTATE_TOKEN"] = subprocess.check_output(["bash", "-c", script], text=True).strip()

    with ExitStack() as stack:
        stack.callback(site.peer, "keystone.sh", "stop", keystone)
        stack.callback(site.peer, "nova.sh", "stop", nova)
        site.peer("keystone.sh", "start", keystone, base)
        site.keystone, site.environment["NOVA_URL"] = [keystone], f"http://127.0.0.1:{base + 10}/v2.1"
        site.start_neutron()
        log_in()
        recording.populate(site.url, site.lab, seed)
        # Tempest looks for the external network's subnets by these names.
        for family in "46":
            site.update("subnet", site.named("subnet", f"public/{family}"), name=f"public-v{family}")
        site.peer("nova.sh", "start", nova, base + 10, keystone, "hv1", "hv2")

        command = [PEERS / "nova-boot.sh", nova, site.lab.folder]
        environment = os.environ | {"PAUSE": "1"}
        with subprocess.Popen(
            command, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        ) as boot:
            assert boot.stdin and boot.stdout
            for line in boot.stdout:
                print(line, end="", flush=True)
                if line == "paused\n":
                    with closing(boot.stdin):
                        adopt(site)
                        print(file=boot.stdin)
        assert boot.returncode == 0 and site.server, "Nova has failed"
        site.peer("nova.sh", "stop", nova)

        site.environment["RESULTS"] = str(site.folder / "tempest")
        site.peer("tempest.sh", "run", "--compare", keystone, site.url)
        log_in()
        afterwards.delete_everything(site)
        afterwards.assert_ovn_is_empty(site)
        passed("nucleon deletes everything, and leaves no row in OVN")
