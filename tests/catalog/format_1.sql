-- A catalog in format 1, which every later firesteel must open. Do not regenerate it.
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE databases (
    name TEXT PRIMARY KEY,
    location TEXT NOT NULL,
    comment TEXT NOT NULL,
    owner TEXT NOT NULL,
    properties TEXT NOT NULL
) STRICT;
INSERT INTO "databases" VALUES('default','','default database','owner','{}');
INSERT INTO "databases" VALUES('depot','depot.db','parcels','owner','{}');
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
INSERT INTO "functions" VALUES('depot','twice','CREATE FUNCTION twice(n INT) RETURNS INT RETURN n * 2','depot','{"spark.sql.ansi.enabled":"true","spark.sql.caseSensitive":"false","spark.sql.mapKeyDedupPolicy":"EXCEPTION","spark.sql.session.timeZone":"UTC"}','owner',1798891378729);
CREATE TABLE intents (
    id INTEGER PRIMARY KEY,
    path TEXT NOT NULL,
    origin TEXT,
    inode INTEGER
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
INSERT INTO "partitions" VALUES('depot','loads','["2024-01-31"]',NULL,1798891378693,'null',NULL);
INSERT INTO "partitions" VALUES('depot','loads','[null]','depot.db/loads/elsewhere',1798891378693,'null',NULL);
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
INSERT INTO "tables" VALUES('depot','loads','MANAGED','{"provider":"csv","location":"depot.db/loads","options":{"sep":";"},"stored_as":null,"partition_columns":["day"],"buckets":{"count":2,"columns":["hub"],"sort_columns":["kg"]},"clustering_columns":[]}','{"type":"struct","fields":[{"name":"kg","type":"integer","nullable":true,"metadata":{"CURRENT_DEFAULT":"9","EXISTS_DEFAULT":"9","comment":"net"}},{"name":"hub","type":"string","nullable":true,"metadata":{"__CHAR_VARCHAR_TYPE_STRING":"char(3)"}},{"name":"day","type":"date","nullable":true,"metadata":{}}]}',NULL,'{"team":"east"}','owner',1798891378675,'{"bytes":0,"rows":0,"columns":{"kg":{"avg_col_len":"4","distinct_count":"0","max_col_len":"4","num_nulls":"0"}}}');
INSERT INTO "tables" VALUES('depot','heavy','VIEW','{"text":"SELECT * FROM loads WHERE kg > 5","database":"depot","settings":{"spark.sql.ansi.enabled":"true","spark.sql.caseSensitive":"false","spark.sql.mapKeyDedupPolicy":"EXCEPTION","spark.sql.session.timeZone":"UTC"},"query_columns":["kg","hub","day"],"schema_mode":"COMPENSATION"}','{"type":"struct","fields":[{"name":"kg","type":"integer","nullable":true,"metadata":{"CURRENT_DEFAULT":"9","EXISTS_DEFAULT":"9","comment":"net"}},{"name":"hub","type":"string","nullable":true,"metadata":{"__CHAR_VARCHAR_TYPE_STRING":"char(3)"}},{"name":"day","type":"date","nullable":true,"metadata":{}}]}',NULL,'{}','owner',1798891378723,'null');
CREATE INDEX awaiting_partitions ON partitions (awaits) WHERE awaits IS NOT NULL;
COMMIT;
