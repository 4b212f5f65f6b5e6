"""Makes the same writes in Neutron and in nucleon, and fails if a listener hears different things.

It needs oslo.messaging, so run it with the Python of Neutron's environment.
"""
import argparse
import logging
import re
import subprocess
import sys
import threading
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import oslo_messaging
import script
from callers import new_callers
from compare import ABSENT, Mismatch
from findings import Findings
from oslo_config import cfg
from sweep import swept
from twins import Twins
from web import Json, Reply

HERE = Path(__file__).parent
TOPICS = ("from_neutron", "from_nucleon")
PATIENCE = 120
# Each server makes up the values of these, so only their form is compared.
MADE_UP = ("message_id", "timestamp", "request_id")
# The differences that docs/notifications.md explains, beyond those between any two replies.
DELIBERATE = re.compile(
    r"\.subnet\.shared|\.packet_rate_limit_rule\.(qos_policy_id|type)|\.service_profile\.id"
)
ONLY_OURS = re.compile(r"\.agent\.\w+|\.router\.ha|\.subnetpool\.(address_scope_id|default_quota)")
OUTAGE_STEPS = [script.parse_step(f"alice POST address-groups name=outage-{n}") for n in range(5)]


@dataclass(frozen=True)
class Heard:
    event_type: str
    payload: Json
    # The publisher, the context and the metadata.
    about: Json


class Listener:
    """A stock listener on one topic, which files what it hears under the request's id."""

    def __init__(self, url: str, topic: str) -> None:
        self.heard: dict[str, list[Heard]] = defaultdict(list)
        self.order: list[str] = []
        self.message_ids: set[str] = set()
        self.changed = threading.Condition()
        conf = cfg.ConfigOpts()
        conf([], default_config_files=[])
        transport = oslo_messaging.get_notification_transport(conf, url)
        target = oslo_messaging.Target(exchange="neutron", topic=topic)
        self.server = oslo_messaging.get_notification_listener(transport, [target], [self])
        self.server.start(override_pool_size=1)

    def info(self, context: Json, publisher_id: str, event_type: str, payload: Json, metadata: Json) -> None:
        with self.changed:
            # The broker delivers a message again if its restart has lost the acknowledgement.
            if metadata["message_id"] in self.message_ids:
                return
            self.message_ids.add(metadata["message_id"])
            about = {"publisher_id": publisher_id, "context": outline(context), "metadata": outline(metadata)}
            self.heard[context["request_id"]].append(Heard(event_type, payload, about))
            self.order.append(context["request_id"])
            self.changed.notify_all()

    def of(self, reply: Reply) -> list[Heard]:
        return self.heard[request_id(reply)]

    def await_end_of(self, reply: Reply) -> None:
        with self.changed:
            if not self.changed.wait_for(lambda: len(self.of(reply)) == 2, PATIENCE):
                raise TimeoutError(f"nothing was heard of {request_id(reply)}")


def request_id(reply: Reply) -> str:
    return reply.headers["X-Openstack-Request-Id"]


def outline(members: Json) -> Json:
    return {name: re.sub("[0-9a-f]", "0", value) if name in MADE_UP else value for name, value in members.items()}


def compare(twins: Twins, neutron: list[Heard], nucleon: list[Heard], is_refused: bool) -> list[Mismatch]:
    if is_refused:
        # Neutron sends the start of a request that then fails. See docs/notifications.md.
        neutron = [each for each in neutron if not each.event_type.endswith(".start")]
    types = [[each.event_type for each in side] for side in (neutron, nucleon)]
    if types[0] != types[1]:
        return [Mismatch("event types", *types)]
    return [
        mismatch
        for a, b in zip(neutron, nucleon)
        for mismatch in twins.comparer.compare(a.payload, b.payload) + twins.comparer.compare(a.about, b.about)
    ]


def write_through_an_outage(twins: Twins, broker: list[str]) -> list[tuple[script.Step, Reply, Reply]]:
    """nucleon must answer while the broker is down. Neutron's requests would wait for the broker."""
    neutron, nucleon = twins.sides
    subprocess.run([HERE.parent / "rabbitmq.sh", "stop", broker[0]], check=True)
    answered = [nucleon.send(step) for step in OUTAGE_STEPS]
    subprocess.run([HERE.parent / "rabbitmq.sh", "start", *broker], check=True)
    return [(step, neutron.send(step), reply) for step, reply in zip(OUTAGE_STEPS, answered)]


def run(twins: Twins, listeners: list[Listener], broker: list[str], findings: Findings) -> None:
    steps = script.read(HERE / "notifications.txt").steps
    writes = []
    for number, step in enumerate([*steps, OUTAGE_STEPS[0]]):
        if number == len(steps) // 2:
            writes += write_through_an_outage(twins, broker)
        result = twins.run(step)
        writes.append((step, result.neutron, result.nucleon))
    # Each server sends in order, so all has been heard once the last write has.
    for listener, reply in zip(listeners, writes[-1][1:]):
        listener.await_end_of(reply)

    for step, a, b in writes:
        findings.sent += 1
        if step.refusal != ("" if a.ok else a.outcome) or a.ok != b.ok:
            findings.astray.append(f"{step}\n    Neutron answered {a.outcome}, and nucleon {b.outcome}")
            continue
        for mismatch in compare(twins, listeners[0].of(a), listeners[1].of(b), not a.ok):
            is_ours = mismatch.neutron == ABSENT and ONLY_OURS.fullmatch(mismatch.where)
            if is_ours or DELIBERATE.fullmatch(mismatch.where):
                findings.deliberate[mismatch.where] += 1
            else:
                findings.add("notifications", step, mismatch, twins.describe)
    in_order = [request_id(reply) for _, _, reply in writes for _ in listeners[1].of(reply)]
    if listeners[1].order != in_order:
        findings.astray.append("nucleon's notifications are not in the order of its writes")
    print(f"{len(listeners[0].order)} notifications from Neutron, {len(in_order)} from nucleon")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keystone", type=Path, required=True, metavar="DIR", help="keystone.sh's folder")
    parser.add_argument("--broker", nargs=2, required=True, metavar=("DIR", "PORT"), help="as for rabbitmq.sh")
    parser.add_argument("--neutron", required=True, metavar="URL", help=f"sending to the topic {TOPICS[0]}")
    parser.add_argument("--nucleon", required=True, metavar="URL", help=f"sending to the topic {TOPICS[1]}")
    options = parser.parse_args()
    # The listeners would report each attempt to reach the broker during its restart.
    logging.disable(logging.ERROR)
    url = f"rabbit://guest:guest@127.0.0.1:{options.broker[1]}/?rabbit_quorum_queue=true"
    listeners, findings = [Listener(url, topic) for topic in TOPICS], Findings()
    try:
        with new_callers(options.keystone) as callers:
            twins = Twins(f"{options.neutron}/v2.0", f"{options.nucleon}/v2.0", callers)
            neutron, nucleon = (side.clients["admin"] for side in twins.sides)
            with swept(neutron, twins.projects), swept(nucleon, twins.projects):
                run(twins, listeners, options.broker, findings)
    finally:
        findings.show()
        for listener in listeners:
            listener.server.stop()
            listener.server.wait()
    return 1 if findings.unexplained or findings.astray else 0


if __name__ == "__main__":
    sys.exit(main())
