CREATE TABLE databases (
    name TEXT PRIMARY KEY,
    location TEXT NOT NULL,
    comment TEXT NOT NULL,
    owner TEXT NOT NULL,
    properties TEXT NOT NULL
) STRICT;

CREATE TABLE tables (
    database TEXT NOT NULL REFERENCES databases ON DELETE CASCADE,
    name TEXT NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('MANAGED', 'EXTERNAL', 'VIEW')),
    definition TEXT NOT NULL,
    schema TEXT NOT NULL,
    comment TEXT,
    properties TEXT NOT NULL,
    owner TEXT NOT NULL,
    created INTEGER NOT NULL,
    statistics TEXT NOT NULL,
    PRIMARY KEY (database, name)
) STRICT;

CREATE TABLE partitions (
    database TEXT NOT NULL,
    table_name TEXT NOT NULL,
    key_values TEXT NOT NULL,
    location TEXT,
    created INTEGER NOT NULL,
    statistics TEXT NOT NULL,
    -- While a write is committed: the folder without which this partition is to be forgotten.
    awaits TEXT,
    PRIMARY KEY (database, table_name, key_values),
    FOREIGN KEY (database, table_name) REFERENCES tables ON DELETE CASCADE ON UPDATE CASCADE
) STRICT;

CREATE INDEX awaiting_partitions ON partitions (awaits) WHERE awaits IS NOT NULL;

CREATE TABLE functions (
    database TEXT NOT NULL REFERENCES databases ON DELETE CASCADE,
    name TEXT NOT NULL,
    statement TEXT NOT NULL,
    current_database TEXT NOT NULL,
    settings TEXT NOT NULL,
    owner TEXT NOT NULL,
    created INTEGER NOT NULL,
    PRIMARY KEY (database, name)
) STRICT;

-- Folders to move back to `origin` or, without one, to delete: the highest id first.
-- One with an `inode` was exchanged with its origin, if that is the inode that it has.
CREATE TABLE intents (
    id INTEGER PRIMARY KEY,
    path TEXT NOT NULL,
    origin TEXT,
    inode INTEGER
) STRICT;
