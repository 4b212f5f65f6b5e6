"""How long `nucleon import neutron` takes on a large cloud, and how much memory, with northd stopped.

    adoption.py BINARY [PORTS]

The cloud is the recorded one of tests/neutron, with copies of one of its networks until it has PORTS
(50,000) more ports. Each copy has its own project, subnet and security group, and 250 bound ports.
The copies are written straight into Neutron's tables and OVN, in the shape that Neutron gave the
originals. It fails if the import takes a minute, or 2 GiB.
"""

import json
import re
import subprocess
import sys
import time
from collections import defaultdict
from functools import cache
from itertools import count
from typing import Any
from uuid import uuid4

from cloud import CONFIG, TESTS, Cloud, run

RECORDED = TESTS / "neutron"
MARIADB = TESTS / "conformance/mariadb.sh"
PORTS_PER_NETWORK = 250
GOAL_SECONDS, GOAL_MIB = 60, 2048
# The tables that have rows for a resource, each with the column that holds the resource's id.
NETWORK_TABLES = {"networks": "id", "networksecuritybindings": "network_id", "networksegments": "network_id"}
SUBNET_TABLES = {"subnets": "id", "ipallocationpools": "subnet_id", "ipamsubnets": "neutron_subnet_id"}
GROUP_TABLES = {"securitygroups": "id", "securitygrouprules": "security_group_id"}
PORT_TABLES = {"ports": "id"} | dict.fromkeys(
    "ipallocations portsecuritybindings securitygroupportbindings ml2_port_bindings ml2_port_binding_levels".split(),
    "port_id",
)

Row = dict[str, Any]
# The text in a copy, by the text that it replaces in the original.
Names = dict[str, str]


class Copier:
    def __init__(self, cloud: Cloud) -> None:
        self.cloud, self.attribute_ids = cloud, count(1_000_000)
        self.client = ["mariadb", "--no-defaults", "--batch", "-uroot", f"-S{cloud.folder}/mysql.sock", "neutron"]
        self.inserts: dict[str, list[str]] = defaultdict(list)
        self.select, self.find = cache(self.read_table), cache(self.read_ovn)

    def sql(self, script: str) -> str:
        return subprocess.check_output(self.client, input=f"SET foreign_key_checks = 0;\n{script}", text=True)

    def read_table(self, table: str, column: str, value: str) -> list[Row]:
        names, *lines = self.sql(f"SELECT * FROM {table} WHERE {column} = '{value}'").splitlines()
        return [dict(zip(names.split("\t"), line.split("\t"), strict=True)) for line in lines]

    def read_ovn(self, table: str, key: str, value: str) -> Row:
        where: list[Any]
        where = ["name", "==", value] if key == "name" else ["external_ids", "includes", ["map", [[key, value]]]]
        [row] = self.cloud.nb.transact({"op": "select", "table": table, "where": [where]})[0]["rows"]
        return {column: value for column, value in row.items() if column != "_version"}

    def insert(self, table: str, row: Row) -> None:
        cells = (cell if cell == "NULL" else f"'{cell}'" for cell in row.values())
        self.inserts[table].append(f"({','.join(cells)})")

    def copy_sql(self, tables: dict[str, str], original: str, names: Names, **cells: str) -> None:
        """Copies a resource's rows. Each row that has an id gets a new one, which is added to `names`."""
        for table, column in tables.items():
            for row in self.select(table, column, original):
                if "id" in row:
                    names.setdefault(row["id"], str(uuid4()))
                copy = {column: cells.get(column, names.get(cell, cell)) for column, cell in row.items()}
                if "standard_attr_id" in row:
                    copy["standard_attr_id"] = str(next(self.attribute_ids))
                    [attributes] = self.select("standardattributes", "id", row["standard_attr_id"])
                    self.insert("standardattributes", attributes | {"id": copy["standard_attr_id"]})
                self.insert(table, copy)

    def copy_ovn(self, table: str, row: Row, names: Names, **members: list[Row]) -> Row:
        """The operation that inserts a copy of a row, which refers to the rows that `members` insert."""
        names.setdefault(row["_uuid"][1], str(uuid4()))
        text = json.dumps(row)
        for old, new in names.items():
            text = text.replace(old, new).replace(old.replace("-", "_"), new.replace("-", "_"))
        copy = json.loads(text)
        copy |= {column: ["set", [["uuid", it["uuid"]] for it in inserts]] for column, inserts in members.items()}
        return {"op": "insert", "table": table, "uuid": copy.pop("_uuid")[1], "row": copy}

    def add_network(self, number: int) -> None:
        [guest] = self.select("ports", "name", "twin0")
        [metadata] = self.select("ports", "device_id", f"ovnmeta-{guest['network_id']}")
        [address] = self.select("ipallocations", "port_id", guest["id"])
        group = self.select("securitygroupportbindings", "port_id", guest["id"])[0]["security_group_id"]
        network, subnet = guest["network_id"], address["subnet_id"]

        names = {guest["project_id"]: uuid4().hex}
        self.copy_sql(NETWORK_TABLES, network, names, segmentation_id=str(1000 + number))
        self.copy_sql(SUBNET_TABLES, subnet, names)
        self.copy_sql(GROUP_TABLES, group, names, name="guests")
        names[metadata["device_id"]] = f"ovnmeta-{names[network]}"
        self.copy_sql(
            {
                "ports": "id",
                "ipallocations": "port_id",
                "portsecuritybindings": "port_id",
                "ml2_port_bindings": "port_id",
            },
            metadata["id"],
            names,
        )
        rows = [self.copy_ovn("DHCP_Options", self.find("DHCP_Options", "subnet_id", subnet), names)]
        localport = self.copy_ovn(
            "Logical_Switch_Port", self.find("Logical_Switch_Port", "name", metadata["id"]), names
        )
        acls = [
            self.copy_ovn("ACL", self.find("ACL", "neutron:security_group_rule_id", rule["id"]), names)
            for rule in self.select("securitygrouprules", "security_group_id", group)
        ]
        ports = []
        for host in range(3, 3 + PORTS_PER_NETWORK):
            mac = f"fa:16:3d:{number // 256:02x}:{number % 256:02x}:{host:02x}"
            own = names | {address["ip_address"]: f"10.1.0.{host}", guest["mac_address"]: mac}
            self.copy_sql(PORT_TABLES, guest["id"], own)
            ports.append(
                self.copy_ovn("Logical_Switch_Port", self.find("Logical_Switch_Port", "name", guest["id"]), own)
            )
        switch = self.find("Logical_Switch", "name", f"neutron-{network}")
        rows.append(
            self.copy_ovn("Logical_Switch", switch, names, ports=[localport, *ports], qos_rules=[], dns_records=[])
        )
        port_group = self.find("Port_Group", "neutron:security_group_id", group)
        rows.append(self.copy_ovn("Port_Group", port_group, names, ports=ports, acls=acls))
        members = ["ports", "insert", ["set", [["uuid", port["uuid"]] for port in ports]]]
        drop = {
            "op": "mutate",
            "table": "Port_Group",
            "where": [["name", "==", "neutron_pg_drop"]],
            "mutations": [members],
        }
        self.cloud.nb.transact(*rows, localport, *acls, *ports, drop)

    def fill(self, ports: int) -> None:
        self.sql((RECORDED / "neutron.sql").read_text())
        for number in range(ports // PORTS_PER_NETWORK):
            self.add_network(number)
        for table, rows in self.inserts.items():
            parts = (",".join(rows[start : start + 5000]) for start in range(0, len(rows), 5000))
            self.sql("".join(f"INSERT INTO {table} VALUES {part};\n" for part in parts))


def main() -> None:
    binary, ports = sys.argv[1], int(sys.argv[2]) if len(sys.argv) > 2 else 50_000
    with Cloud(RECORDED / "northbound.db") as cloud:
        cloud.lab("stop", "northd")
        cloud.callback(run, MARIADB, "stop", cloud.folder)
        run(MARIADB, "start", cloud.folder)
        Copier(cloud).fill(ports)
        config, report = cloud.folder / "neutron.conf", cloud.folder / "report"
        database = f"mysql://root@localhost/neutron?unix_socket={cloud.folder}/mysql.sock"
        config.write_text(CONFIG.format(database=database, folder=cloud.folder))

        # GNU time measures the import alone. A child of this process would start with its memory.
        start, usage = time.monotonic(), cloud.folder / "usage"
        with report.open("w") as file:
            command = ["time", "-f", "%M", "-o", usage, binary, "import", "neutron", "--config-file", config]
            subprocess.run([str(word) for word in command], stdout=file, check=True)
        seconds, mib = time.monotonic() - start, int(usage.read_text()) // 1024
        [carried] = re.findall(r"(\d+) ports\n", report.read_text())
        run(binary, "sync", "check", "--config-file", config)
    print(f"{carried} ports are adopted in {seconds:.1f} s and {mib} MiB")
    if int(carried) < ports or seconds >= GOAL_SECONDS or mib >= GOAL_MIB:
        sys.exit(f"the goal is {ports} ports in under {GOAL_SECONDS} s and {GOAL_MIB} MiB")


if __name__ == "__main__":
    main()
