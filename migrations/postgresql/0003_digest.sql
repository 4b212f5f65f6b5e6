-- Format 3: `head` says what a whole load must find.

-- Servers of the older format stop writing from here on.
UPDATE head SET format = 3;

-- The number of records, and the sum of their checksums. The first server to find them null
-- takes the records as they are, and fills both in.
ALTER TABLE head ADD COLUMN records BIGINT;
ALTER TABLE head ADD COLUMN digest BIGINT;
