-- The one row that every commit locks and advances.
CREATE TABLE head (
    only_row  INTEGER PRIMARY KEY CHECK (only_row = 1),
    store     TEXT    NOT NULL,
    format    INTEGER NOT NULL,
    sequence  INTEGER NOT NULL,
    commit_id TEXT    NOT NULL,
    -- Rises each time that a worker takes the lock.
    epoch     INTEGER NOT NULL,
    -- Signs the tokens of the built-in identity service.
    token_key TEXT    NOT NULL,
    -- Why the restore guard has stopped the service.
    halted    TEXT
);

-- The server that is the worker, and its sign of life. Only servers that share a store use it.
CREATE TABLE worker (
    only_row INTEGER PRIMARY KEY CHECK (only_row = 1),
    server   TEXT    NOT NULL,
    beats    BIGINT  NOT NULL,
    -- It is waiting for OVN's lock, which some other program holds.
    blocked  BOOLEAN NOT NULL
);
INSERT INTO worker VALUES (1, '', 0, FALSE);

-- The records that each recent commit changed, as KIND/ID with spaces between.
CREATE TABLE changes (
    sequence  INTEGER PRIMARY KEY,
    commit_id TEXT NOT NULL,
    keys      TEXT NOT NULL
);
INSERT INTO changes VALUES (0, '00000000-0000-0000-0000-000000000000', '');

-- Events that Nova has yet to accept.
CREATE TABLE outbox (
    position INTEGER PRIMARY KEY AUTOINCREMENT,
    event    TEXT NOT NULL
);

-- One table for each kind of record.
CREATE TABLE networks             (id TEXT PRIMARY KEY, project TEXT NOT NULL, document TEXT NOT NULL);
CREATE TABLE subnets              (id TEXT PRIMARY KEY, project TEXT NOT NULL, document TEXT NOT NULL);
CREATE TABLE security_groups      (id TEXT PRIMARY KEY, project TEXT NOT NULL, document TEXT NOT NULL);
CREATE TABLE security_group_rules (id TEXT PRIMARY KEY, project TEXT NOT NULL, document TEXT NOT NULL);
CREATE TABLE ports                (id TEXT PRIMARY KEY, project TEXT NOT NULL, document TEXT NOT NULL);
CREATE TABLE routers              (id TEXT PRIMARY KEY, project TEXT NOT NULL, document TEXT NOT NULL);
CREATE TABLE floatingips          (id TEXT PRIMARY KEY, project TEXT NOT NULL, document TEXT NOT NULL);
CREATE TABLE subnetpools          (id TEXT PRIMARY KEY, project TEXT NOT NULL, document TEXT NOT NULL);
CREATE TABLE quotas               (id TEXT PRIMARY KEY, project TEXT NOT NULL, document TEXT NOT NULL);
CREATE TABLE agents               (id TEXT PRIMARY KEY, project TEXT NOT NULL, document TEXT NOT NULL);
CREATE TABLE projects             (id TEXT PRIMARY KEY, project TEXT NOT NULL, document TEXT NOT NULL);
CREATE TABLE users                (id TEXT PRIMARY KEY, project TEXT NOT NULL, document TEXT NOT NULL);
CREATE TABLE estates              (id TEXT PRIMARY KEY, project TEXT NOT NULL, document TEXT NOT NULL);
