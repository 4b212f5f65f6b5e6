# One server on SQLite, with an OVN of its own and no hosts.
#   docker compose -f deploy/compose.yaml up --detach
#   docker compose -f deploy/compose.yaml exec nucleon nucleon user add admin --role admin
name: nucleon
services:
  nucleon:
    build: {context: .., dockerfile: deploy/Containerfile}
    configs: [{source: nucleon, target: /etc/nucleon/nucleon.conf}]
    volumes: ["store:/var/lib/nucleon"]
    ports: ["127.0.0.1:9696:9696"]
    depends_on: [ovn]
    healthcheck: {test: [CMD, curl, -fs, "http://127.0.0.1:9696/readiness"]}
    cap_drop: [ALL]
    restart: unless-stopped
  ovn:
    build: {context: .., dockerfile: deploy/Containerfile, target: ovn}
    volumes: ["ovn:/var/lib/ovn"]
    init: true
    restart: unless-stopped
configs:
  nucleon:
    content: |
      [database]
      connection = sqlite:////var/lib/nucleon/nucleon.db
      [ovn]
      ovn_nb_connection = tcp:ovn:6641
      ovn_sb_connection = tcp:ovn:6642
volumes:
  store:
  ovn:
