-- Format 2: segments and sharing are records of their own, and there are more kinds.

-- Servers of the older format stop writing from here on.
UPDATE head SET format = 2;

-- The ids of the requests that a commit served, with spaces between.
ALTER TABLE changes ADD COLUMN requests TEXT NOT NULL DEFAULT '';
-- A line for each record that it changed or deleted: KIND/ID, and the document as it was.
-- Null once that has been trimmed.
ALTER TABLE changes ADD COLUMN earlier TEXT;

-- What requests with idempotency keys did.
CREATE TABLE memos (id TEXT COLLATE "C" PRIMARY KEY, project TEXT NOT NULL, document TEXT NOT NULL);
CREATE INDEX memos_by_expiry ON memos (((document::json ->> 'expires')::bigint));

CREATE TABLE address_groups               (id TEXT COLLATE "C" PRIMARY KEY, project TEXT NOT NULL, document TEXT NOT NULL);
CREATE TABLE segments                     (id TEXT COLLATE "C" PRIMARY KEY, project TEXT NOT NULL, document TEXT NOT NULL);
CREATE TABLE address_scopes               (id TEXT COLLATE "C" PRIMARY KEY, project TEXT NOT NULL, document TEXT NOT NULL);
CREATE TABLE qos_policies                 (id TEXT COLLATE "C" PRIMARY KEY, project TEXT NOT NULL, document TEXT NOT NULL);
CREATE TABLE qos_rules                    (id TEXT COLLATE "C" PRIMARY KEY, project TEXT NOT NULL, document TEXT NOT NULL);
CREATE TABLE trunks                       (id TEXT COLLATE "C" PRIMARY KEY, project TEXT NOT NULL, document TEXT NOT NULL);
CREATE TABLE port_forwardings             (id TEXT COLLATE "C" PRIMARY KEY, project TEXT NOT NULL, document TEXT NOT NULL);
CREATE TABLE rbac_policies                (id TEXT COLLATE "C" PRIMARY KEY, project TEXT NOT NULL, document TEXT NOT NULL);
CREATE TABLE logs                         (id TEXT COLLATE "C" PRIMARY KEY, project TEXT NOT NULL, document TEXT NOT NULL);
CREATE TABLE default_security_group_rules (id TEXT COLLATE "C" PRIMARY KEY, project TEXT NOT NULL, document TEXT NOT NULL);
CREATE TABLE default_statefulness         (id TEXT COLLATE "C" PRIMARY KEY, project TEXT NOT NULL, document TEXT NOT NULL);
CREATE TABLE flavors                      (id TEXT COLLATE "C" PRIMARY KEY, project TEXT NOT NULL, document TEXT NOT NULL);
CREATE TABLE service_profiles             (id TEXT COLLATE "C" PRIMARY KEY, project TEXT NOT NULL, document TEXT NOT NULL);

-- The rules that new security groups start with, until an operator changes them.
WITH rules (id, direction, ethertype) AS (VALUES
    ('5eed0000-0000-4000-8000-000000000001', 'egress', 'IPv4'),
    ('5eed0000-0000-4000-8000-000000000002', 'egress', 'IPv6'),
    ('5eed0000-0000-4000-8000-000000000003', 'ingress', 'IPv4'),
    ('5eed0000-0000-4000-8000-000000000004', 'ingress', 'IPv6'))
INSERT INTO default_security_group_rules
SELECT id, '', '{"id":"' || id || '","standard":{"project":"",'
    || '"description":"Legacy default SG rule for ' || direction || ' traffic","tags":[],'
    || '"created_at":"1970-01-01T00:00:00Z","updated_at":"1970-01-01T00:00:00Z","revision":0},'
    || '"direction":"' || direction || '","ethertype":"' || ethertype || '","for_default_groups":true,'
    || CASE direction WHEN 'ingress' THEN '"names_parent":true,"for_other_groups":false}'
                      ELSE '"names_parent":false,"for_other_groups":true}' END
FROM rules;

CREATE TEMPORARY VIEW shareable AS
SELECT kind, id, project, document::jsonb AS was, jsonb_build_object(
    'project', project, 'description', '', 'tags', '[]'::jsonb, 'revision', 0,
    'created_at', document::jsonb #> '{standard,created_at}',
    'updated_at', document::jsonb #> '{standard,created_at}') AS standard
FROM (SELECT 'network' AS kind, * FROM networks UNION ALL SELECT 'subnetpool', * FROM subnetpools) AS records;

INSERT INTO segments
SELECT was #>> '{segment,id}', project,
    ((was -> 'segment') || jsonb_build_object('network_id', id, 'standard', standard))::text
FROM shareable WHERE kind = 'network';

WITH grants AS MATERIALIZED (
    SELECT gen_random_uuid()::text AS policy, shareable.*, 'access_as_' || flag AS access
    FROM shareable, (VALUES ('shared'), ('external')) AS flags (flag) WHERE (was ->> flag)::boolean)
INSERT INTO rbac_policies
SELECT policy, project, jsonb_build_object('id', policy, 'standard', standard,
    'object_type', kind, 'object', id, 'access', access, 'target', '*')::text
FROM grants;

DROP VIEW shareable;
UPDATE networks SET document = (document::jsonb - 'segment' - 'shared')::text;
UPDATE subnetpools SET document = ((document::jsonb - 'shared') || jsonb_build_object('family',
    CASE WHEN document::jsonb #>> '{prefixes,0}' LIKE '%:%' THEN 6 ELSE 4 END))::text;
