-- Spark's own hashes, on which its partitioning rests.
SELECT hash(true), hash(-1Y), hash(1S), hash(1), hash(1L), hash(1.5F), hash(-0.0D), hash(double('NaN')), hash(NULL);
--: hash(true): int | hash(-1): int | hash(1): int | hash(1): int | hash(1): int | hash(1.5): int | hash(-0.0): int | hash(NaN): int | hash(NULL): int
--> -559580957 | -1604776387 | -559580957 | -559580957 | -1712319331 | -221251528 | -1670924195 | -1281358385 | 42
SELECT hash(''), hash('abcd'), hash('héllo'), hash(X'FF'), hash(DATE '2024-02-29'), hash(TIMESTAMP '2024-02-29 01:02:03'), hash(INTERVAL 1 DAY);
--: hash(): int | hash(abcd): int | hash(héllo): int | hash(X'FF'): int | hash(DATE '2024-02-29'): int | hash(TIMESTAMP '2024-02-29 01:02:03'): int | hash(INTERVAL '1' DAY): int
--> 142593372 | -396302900 | 1212979866 | 1398487324 | 653915859 | -1016786881 | 892267096
SELECT hash(1.50), hash(CAST(128 AS DECIMAL(20, 0))), hash(CAST(-128 AS DECIMAL(20, 0))), hash(CAST(0 AS DECIMAL(20, 0))), hash(-12345678901234567890123.4);
--: hash(1.50): int | hash(CAST(128 AS DECIMAL(20,0))): int | hash(CAST(-128 AS DECIMAL(20,0))): int | hash(CAST(0 AS DECIMAL(20,0))): int | hash(-12345678901234567890123.4): int
--> -2056712946 | -544401882 | 775851899 | -783713497 | 1547522907
SELECT hash(id, 'a', NULL), hash(array(id, NULL), struct(id, 'b')), xxhash64(id), xxhash64(int(id), 'a string of more than thirty-two bytes', 1.5) FROM range(3);
--: hash(id, a, NULL): int | hash(array(id, NULL), struct(id, b)): int | xxhash64(id): bigint | xxhash64(id, a string of more than thirty-two bytes, 1.5): bigint
--> -2110535715 | -1336196305 | -3341702809300393011 | -2084870100876734728
--> 1177958734 | 1126406010 | -5252525462095825812 | -2944962241815481804
--> 573093329 | 1514818755 | -7001672635703045582 | -1317522438337187217
SELECT hash(map(1, 2));
--! DATATYPE_MISMATCH.HASH_MAP_TYPE

SELECT md5('é'), sha1(''), crc32('abc'), md5(NULL);
--: md5(é): string | sha1(): string | crc32(abc): bigint | md5(NULL): string
--> '66ddcd97cfdeabb2f6fb8a999b4bc76f' | 'da39a3ee5e6b4b0d3255bfef95601890afd80709' | 891568578 | NULL
SELECT sha2('a', 224), sha2('a', 0), sha2('a', 384), sha2('a', 512), sha2('a', 1);
--: sha2(a, 224): string | sha2(a, 0): string | sha2(a, 384): string | sha2(a, 512): string | sha2(a, 1): string
--> 'abd37534c7d9a2efb9465de931cd7055ffdb8879563ae98078d6d6d5' | 'ca978112ca1bbdcafac231b39a23dc4da786eff8147c4e72b9807785afee48bb' | '54a59b9f22b0b80880d8427e548b7c23abd873486e1f035dce9cd697e85175033caa88e6d57bc35efae0b5afd3145f31' | '1f40fc92da241694750979ee6cf582f2d5d7d28e18335de05abc54d0560e0f5302860c652bf08d560252aa5e74210546f369fbbbce8c12cfc7957b2652fe9a75' | NULL
