-- Format 2: segments and sharing are records of their own, and there are more kinds.

-- Servers of the older format stop writing from here on.
UPDATE head SET format = 2;

-- The ids of the requests that a commit served, with spaces between.
ALTER TABLE changes ADD COLUMN requests TEXT NOT NULL DEFAULT '';
-- A line for each record that it changed or deleted: KIND/ID, and the document as it was.
-- Null once that has been trimmed.
ALTER TABLE changes ADD COLUMN earlier TEXT;

-- What requests with idempotency keys did.
CREATE TABLE memos (id TEXT PRIMARY KEY, project TEXT NOT NULL, document TEXT NOT NULL);
CREATE INDEX memos_by_expiry ON memos (document ->> 'expires');

CREATE TABLE address_groups               (id TEXT PRIMARY KEY, project TEXT NOT NULL, document TEXT NOT NULL);
CREATE TABLE segments                     (id TEXT PRIMARY KEY, project TEXT NOT NULL, document TEXT NOT NULL);
CREATE TABLE address_scopes               (id TEXT PRIMARY KEY, project TEXT NOT NULL, document TEXT NOT NULL);
CREATE TABLE qos_policies                 (id TEXT PRIMARY KEY, project TEXT NOT NULL, document TEXT NOT NULL);
CREATE TABLE qos_rules                    (id TEXT PRIMARY KEY, project TEXT NOT NULL, document TEXT NOT NULL);
CREATE TABLE trunks                       (id TEXT PRIMARY KEY, project TEXT NOT NULL, document TEXT NOT NULL);
CREATE TABLE port_forwardings             (id TEXT PRIMARY KEY, project TEXT NOT NULL, document TEXT NOT NULL);
CREATE TABLE rbac_policies                (id TEXT PRIMARY KEY, project TEXT NOT NULL, document TEXT NOT NULL);
CREATE TABLE logs                         (id TEXT PRIMARY KEY, project TEXT NOT NULL, document TEXT NOT NULL);
CREATE TABLE default_security_group_rules (id TEXT PRIMARY KEY, project TEXT NOT NULL, document TEXT NOT NULL);
CREATE TABLE default_statefulness         (id TEXT PRIMARY KEY, project TEXT NOT NULL, document TEXT NOT NULL);
CREATE TABLE flavors                      (id TEXT PRIMARY KEY, project TEXT NOT NULL, document TEXT NOT NULL);
CREATE TABLE service_profiles             (id TEXT PRIMARY KEY, project TEXT NOT NULL, document TEXT NOT NULL);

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
SELECT kind, id, project, document AS was, json_object(
    'project', project, 'description', '', 'tags', json_array(), 'revision', 0,
    'created_at', document ->> '$.standard.created_at',
    'updated_at', document ->> '$.standard.created_at') AS standard
FROM (SELECT 'network' AS kind, * FROM networks UNION ALL SELECT 'subnetpool', * FROM subnetpools);

INSERT INTO segments
SELECT was ->> '$.segment.id', project,
    json_set(was -> '$.segment', '$.network_id', id, '$.standard', json(standard))
FROM shareable WHERE kind = 'network';

WITH flags (flag) AS (VALUES ('shared'), ('external')), grants AS MATERIALIZED (
    SELECT lower(printf('%s-%s-4%.3s-8%.3s-%s', hex(randomblob(4)), hex(randomblob(2)),
            hex(randomblob(2)), hex(randomblob(2)), hex(randomblob(6)))) AS policy,
        shareable.*, 'access_as_' || flag AS access
    FROM shareable, flags WHERE was ->> flag)
INSERT INTO rbac_policies
SELECT policy, project, json_object('id', policy, 'standard', json(standard),
    'object_type', kind, 'object', id, 'access', access, 'target', '*')
FROM grants;

DROP VIEW shareable;
UPDATE networks SET document = json_remove(document, '$.segment', '$.shared');
UPDATE subnetpools SET document = json_set(json_remove(document, '$.shared'), '$.family',
    CASE WHEN document ->> '$.prefixes[0]' LIKE '%:%' THEN 6 ELSE 4 END);
