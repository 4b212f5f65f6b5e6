-- Format 3: one table holds the records of every kind, and `head` says what a load must find.

-- Servers of the older format stop writing from here on.
UPDATE head SET format = 3;

-- These columns hold the number of records and the sum of their checksums. The first server to
-- find them null takes the records as they are, and fills both in.
ALTER TABLE head ADD COLUMN records BIGINT;
ALTER TABLE head ADD COLUMN digest BIGINT;

CREATE TABLE records (
    -- The kind's name is the one that keys in the change log have.
    kind     TEXT COLLATE "C" NOT NULL,
    id       TEXT COLLATE "C" NOT NULL,
    project  TEXT NOT NULL,
    document TEXT NOT NULL,
    -- The id comes first. A planner with stale statistics could otherwise take a kind for rare, and
    -- walk all of that kind's records to find one.
    PRIMARY KEY (id, kind)
);

-- A query with no condition and no order reads the table itself, so no index can hide a row from it.
INSERT INTO records SELECT 'network',                     * FROM networks;
INSERT INTO records SELECT 'subnet',                      * FROM subnets;
INSERT INTO records SELECT 'address_group',               * FROM address_groups;
INSERT INTO records SELECT 'security_group',              * FROM security_groups;
INSERT INTO records SELECT 'security_group_rule',         * FROM security_group_rules;
INSERT INTO records SELECT 'port',                        * FROM ports;
INSERT INTO records SELECT 'router',                      * FROM routers;
INSERT INTO records SELECT 'floatingip',                  * FROM floatingips;
INSERT INTO records SELECT 'segment',                     * FROM segments;
INSERT INTO records SELECT 'subnetpool',                  * FROM subnetpools;
INSERT INTO records SELECT 'address_scope',               * FROM address_scopes;
INSERT INTO records SELECT 'qos_policy',                  * FROM qos_policies;
INSERT INTO records SELECT 'qos_rule',                    * FROM qos_rules;
INSERT INTO records SELECT 'trunk',                       * FROM trunks;
INSERT INTO records SELECT 'port_forwarding',             * FROM port_forwardings;
INSERT INTO records SELECT 'rbac_policy',                 * FROM rbac_policies;
INSERT INTO records SELECT 'log',                         * FROM logs;
INSERT INTO records SELECT 'default_security_group_rule', * FROM default_security_group_rules;
INSERT INTO records SELECT 'default_statefulness',        * FROM default_statefulness;
INSERT INTO records SELECT 'flavor',                      * FROM flavors;
INSERT INTO records SELECT 'service_profile',             * FROM service_profiles;
INSERT INTO records SELECT 'quota',                       * FROM quotas;
INSERT INTO records SELECT 'agent',                       * FROM agents;
INSERT INTO records SELECT 'project',                     * FROM projects;
INSERT INTO records SELECT 'user',                        * FROM users;
INSERT INTO records SELECT 'estate',                      * FROM estates;

DROP TABLE networks;
DROP TABLE subnets;
DROP TABLE address_groups;
DROP TABLE security_groups;
DROP TABLE security_group_rules;
DROP TABLE ports;
DROP TABLE routers;
DROP TABLE floatingips;
DROP TABLE segments;
DROP TABLE subnetpools;
DROP TABLE address_scopes;
DROP TABLE qos_policies;
DROP TABLE qos_rules;
DROP TABLE trunks;
DROP TABLE port_forwardings;
DROP TABLE rbac_policies;
DROP TABLE logs;
DROP TABLE default_security_group_rules;
DROP TABLE default_statefulness;
DROP TABLE flavors;
DROP TABLE service_profiles;
DROP TABLE quotas;
DROP TABLE agents;
DROP TABLE projects;
DROP TABLE users;
DROP TABLE estates;

-- The outbox serves several destinations. An event that names none is Nova's.
ALTER TABLE outbox ADD COLUMN destination TEXT
    GENERATED ALWAYS AS (coalesce(event::json ->> 'destination', 'nova')) STORED;
CREATE INDEX outbox_by_destination ON outbox (destination, position);
