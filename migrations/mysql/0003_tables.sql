-- Format 3 is the first that the MySQL family has.
--
-- Each of these statements commits by itself, so each must be harmless to repeat. The tables hold no
-- store until `0003_first_rows.sql` has run. They declare their own character set, because Neutron's
-- database defaults to three-byte UTF-8 and to a collation that ignores case.

-- The one row that every commit advances.
CREATE TABLE IF NOT EXISTS nucleon_head (
    only_row  INTEGER  PRIMARY KEY CHECK (only_row = 1),
    store     TEXT     NOT NULL,
    format    BIGINT   NOT NULL,
    sequence  BIGINT   NOT NULL,
    commit_id TEXT     NOT NULL,
    -- Rises each time that a worker takes the lock.
    epoch     BIGINT   NOT NULL,
    -- Signs the tokens of the built-in identity service.
    token_key TEXT     NOT NULL,
    -- Why the restore guard has stopped the service.
    halted    LONGTEXT,
    -- The number of records, and the sum of their checksums.
    records   BIGINT,
    digest    BIGINT,
    -- Rises with each change to this row. A commit compares and sets it.
    revision  BIGINT   NOT NULL DEFAULT 0,
    -- Whether the store has taken over the cloud in Neutron's tables.
    has_adopted_neutron BOOLEAN NOT NULL DEFAULT FALSE
) ENGINE = InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

-- The one row that writers lock to take turns on one database server. It never changes, so Galera
-- never aborts a transaction for holding it.
CREATE TABLE IF NOT EXISTS nucleon_write_lock (
    only_row INTEGER PRIMARY KEY CHECK (only_row = 1)
) ENGINE = InnoDB;

-- The API servers that are waiting for their turn to write, after a conflict between Galera nodes.
CREATE TABLE IF NOT EXISTS nucleon_write_queue (
    writer    CHAR(36)    PRIMARY KEY,
    joined_at DATETIME(6) NOT NULL
) ENGINE = InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

-- The API server that is the worker, and its sign of life.
CREATE TABLE IF NOT EXISTS nucleon_worker (
    only_row INTEGER PRIMARY KEY CHECK (only_row = 1),
    server   TEXT    NOT NULL,
    beats    BIGINT  NOT NULL,
    -- Whether the worker is waiting for OVN's lock, which some other program holds.
    blocked  BOOLEAN NOT NULL,
    -- The commits that are in OVN, as JSON. It is null while the worker cannot reach OVN.
    applied  TEXT
) ENGINE = InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

-- The recent commits.
CREATE TABLE IF NOT EXISTS nucleon_changes (
    sequence  BIGINT   PRIMARY KEY,
    commit_id CHAR(36) NOT NULL,
    -- The records that the commit changed, as KIND/ID with spaces between.
    `keys`    LONGTEXT NOT NULL,
    -- The ids of the requests that the commit served, with spaces between.
    requests  LONGTEXT NOT NULL,
    -- A line for each record that the commit replaced: KIND/ID, and the document as it was.
    earlier   LONGTEXT
) ENGINE = InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin ROW_FORMAT = DYNAMIC;

-- Events that their destinations have yet to accept.
CREATE TABLE IF NOT EXISTS nucleon_outbox (
    position    BIGINT   PRIMARY KEY AUTO_INCREMENT,
    event       LONGTEXT NOT NULL,
    destination VARCHAR(32)
        AS (coalesce(json_unquote(json_extract(event, '$.destination')), 'nova')) STORED,
    KEY by_destination (destination, position)
) ENGINE = InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin ROW_FORMAT = DYNAMIC;

-- What requests with idempotency keys did.
CREATE TABLE IF NOT EXISTS nucleon_memos (
    id       VARCHAR(64) PRIMARY KEY,
    project  TEXT        NOT NULL,
    document LONGTEXT    NOT NULL,
    expires  BIGINT AS (CAST(json_extract(document, '$.expires') AS SIGNED)) STORED,
    KEY by_expiry (expires)
) ENGINE = InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin ROW_FORMAT = DYNAMIC;

-- The records of every kind.
CREATE TABLE IF NOT EXISTS nucleon_records (
    kind     VARCHAR(64) NOT NULL,
    id       VARCHAR(64) NOT NULL,
    project  TEXT        NOT NULL,
    document LONGTEXT    NOT NULL,
    PRIMARY KEY (id, kind)
) ENGINE = InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin ROW_FORMAT = DYNAMIC;
