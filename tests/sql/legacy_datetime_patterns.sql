SET spark.sql.legacy.timeParserPolicy = LEGACY;
--: key: string | value: string
--> 'spark.sql.legacy.timeParserPolicy' | 'LEGACY'
SET spark.sql.ansi.enabled = false;
--: key: string | value: string
--> 'spark.sql.ansi.enabled' | 'false'
SET spark.sql.session.timeZone = America/Los_Angeles;
--: key: string | value: string
--> 'spark.sql.session.timeZone' | 'America/Los_Angeles'

-- Parsing.
SELECT t, p, string(to_timestamp(t, p)) AS parsed FROM VALUES
  ('2020-1-5', 'yyyy-MM-dd'),
  ('2020-01-05 garbage', 'yyyy-MM-dd'),
  ('2020-13-05', 'yyyy-MM-dd'),
  ('2020-02-30', 'yyyy-MM-dd'),
  ('1/5/20', 'MM/dd/yyyy'),
  ('1/5/20', 'M/d/yy'),
  ('1/5/2020', 'M/d/yy'),
  ('1/5/5', 'M/d/yy'),
  ('20200105', 'yyyyMMdd'),
  ('2020015', 'yyyyMMdd'),
  ('202001051', 'yyyyMMdd'),
  (' 2020- 1-\t5', 'yyyy-MM-dd'),
  ('2020-01-05 10:11:12.1234', 'yyyy-MM-dd HH:mm:ss.SSSS'),
  ('2020-01-05 10:11:12.12', 'yyyy-MM-dd HH:mm:ss.SSS'),
  ('2020-01-05 10:11:12.000123', 'yyyy-MM-dd HH:mm:ss.SSSSSS'),
  ('2020-01-05 24:00', 'yyyy-MM-dd HH:mm'),
  ('2020-01-05 13:00', 'yyyy-MM-dd hh:mm'),
  ('2020-01-05 12:00', 'yyyy-MM-dd hh:mm')
  v(t, p);
--: t: string | p: string | parsed: string
--> ' 2020- 1-\t5' | 'yyyy-MM-dd' | '2020-01-05 00:00:00'
--> '1/5/20' | 'M/d/yy' | '2020-01-05 00:00:00'
--> '1/5/20' | 'MM/dd/yyyy' | '0020-01-05 00:00:00'
--> '1/5/2020' | 'M/d/yy' | '2020-01-05 00:00:00'
--> '1/5/5' | 'M/d/yy' | '0005-01-05 00:00:00'
--> '2020-01-05 10:11:12.000123' | 'yyyy-MM-dd HH:mm:ss.SSSSSS' | '2020-01-05 10:11:12.123'
--> '2020-01-05 10:11:12.12' | 'yyyy-MM-dd HH:mm:ss.SSS' | '2020-01-05 10:11:12.012'
--> '2020-01-05 10:11:12.1234' | 'yyyy-MM-dd HH:mm:ss.SSSS' | NULL
--> '2020-01-05 12:00' | 'yyyy-MM-dd hh:mm' | '2020-01-05 00:00:00'
--> '2020-01-05 13:00' | 'yyyy-MM-dd hh:mm' | NULL
--> '2020-01-05 24:00' | 'yyyy-MM-dd HH:mm' | NULL
--> '2020-01-05 garbage' | 'yyyy-MM-dd' | '2020-01-05 00:00:00'
--> '2020-02-30' | 'yyyy-MM-dd' | NULL
--> '2020-1-5' | 'yyyy-MM-dd' | '2020-01-05 00:00:00'
--> '2020-13-05' | 'yyyy-MM-dd' | NULL
--> '20200105' | 'yyyyMMdd' | '2020-01-05 00:00:00'
--> '202001051' | 'yyyyMMdd' | NULL
--> '2020015' | 'yyyyMMdd' | '2020-01-05 00:00:00'
SELECT t, p, string(to_timestamp(t, p)) AS parsed FROM VALUES
  ('2020-01-05 00:00', 'yyyy-MM-dd hh:mm'),
  ('2020-01-05 01:00 PM', 'yyyy-MM-dd HH:mm a'),
  ('2020-01-05 13:00 pm', 'yyyy-MM-dd HH:mm a'),
  ('Sun Jan 05 10:11:12 PST 2020', 'EEE MMM dd HH:mm:ss zzz yyyy'),
  ('Sun Jul 05 10:11:12 PST 2020', 'EEE MMM dd HH:mm:ss zzz yyyy'),
  ('Sun Jan 05 10:11:12 +0530 2020', 'EEE MMM dd HH:mm:ss Z yyyy'),
  ('Mon Jan 05 2020', 'EEE MMM dd yyyy'),
  ('sunday JANUARY 5 2020', 'E MMM d yyyy'),
  ('5 Sept 2020', 'd MMM yyyy'),
  ('2020-01-05T10:11:12Z', 'yyyy-MM-dd\'T\'HH:mm:ssX'),
  ('2020-01-05t10:11:12Z', 'yyyy-MM-dd\'T\'HH:mm:ssX'),
  ('2020-01-05T10:11:12+05:30', 'yyyy-MM-dd\'T\'HH:mm:ssX'),
  ('2020-01-05T10:11:12+05:30', 'yyyy-MM-dd\'T\'HH:mm:ssXXX'),
  ('2020-01-05T10:11:12+05:30', 'yyyy-MM-dd\'T\'HH:mm:ssZ'),
  ('2020-01-05T10:11:12Z', 'yyyy-MM-dd\'T\'HH:mm:ssZ'),
  ('2020 GMT+5:30', 'yyyy z'),
  ('2020 UTC', 'yyyy z'),
  ('2020 CEST', 'yyyy z')
  v(t, p);
--: t: string | p: string | parsed: string
--> '2020 CEST' | 'yyyy z' | '2019-12-31 14:00:00'
--> '2020 GMT+5:30' | 'yyyy z' | '2019-12-31 10:30:00'
--> '2020 UTC' | 'yyyy z' | '2019-12-31 16:00:00'
--> '2020-01-05 00:00' | 'yyyy-MM-dd hh:mm' | NULL
--> '2020-01-05 01:00 PM' | 'yyyy-MM-dd HH:mm a' | NULL
--> '2020-01-05 13:00 pm' | 'yyyy-MM-dd HH:mm a' | '2020-01-05 13:00:00'
--> '2020-01-05T10:11:12+05:30' | "yyyy-MM-dd'T'HH:mm:ssX" | '2020-01-04 21:11:12'
--> '2020-01-05T10:11:12+05:30' | "yyyy-MM-dd'T'HH:mm:ssXXX" | '2020-01-04 20:41:12'
--> '2020-01-05T10:11:12+05:30' | "yyyy-MM-dd'T'HH:mm:ssZ" | NULL
--> '2020-01-05T10:11:12Z' | "yyyy-MM-dd'T'HH:mm:ssX" | '2020-01-05 02:11:12'
--> '2020-01-05T10:11:12Z' | "yyyy-MM-dd'T'HH:mm:ssZ" | NULL
--> '2020-01-05t10:11:12Z' | "yyyy-MM-dd'T'HH:mm:ssX" | NULL
--> '5 Sept 2020' | 'd MMM yyyy' | NULL
--> 'Mon Jan 05 2020' | 'EEE MMM dd yyyy' | NULL
--> 'Sun Jan 05 10:11:12 +0530 2020' | 'EEE MMM dd HH:mm:ss Z yyyy' | '2020-01-04 20:41:12'
--> 'Sun Jan 05 10:11:12 PST 2020' | 'EEE MMM dd HH:mm:ss zzz yyyy' | '2020-01-05 10:11:12'
--> 'Sun Jul 05 10:11:12 PST 2020' | 'EEE MMM dd HH:mm:ss zzz yyyy' | '2020-07-05 11:11:12'
--> 'sunday JANUARY 5 2020' | 'E MMM d yyyy' | '2020-01-05 00:00:00'
SELECT t, p, string(to_timestamp(t, p)) AS parsed FROM VALUES
  ('2020 IST', 'yyyy z'),
  ('2020 Pacific Standard Time', 'yyyy z'),
  ('2020 10', 'YYYY ww'),
  ('2020 10 3', 'YYYY ww u'),
  ('2020 10 3', 'yyyy ww u'),
  ('2020 1', 'yyyy ww'),
  ('2021 1', 'yyyy ww'),
  ('2021 53', 'YYYY ww'),
  ('2020-05-17', 'YYYY-MM-dd'),
  ('2020 60', 'yyyy DDD'),
  ('2021 366', 'yyyy D'),
  ('2020 3 2 Mon', 'yyyy M F E'),
  ('2020 3 2 Mon', 'yyyy M W E'),
  ('2020 3 2', 'yyyy M W'),
  ('Mon', 'E'),
  ('1000-01-01', 'yyyy-MM-dd'),
  ('0-01-01', 'yyyy-MM-dd'),
  ('-5-01-01', 'yyyy-MM-dd')
  v(t, p);
--: t: string | p: string | parsed: string
--> '-5-01-01' | 'yyyy-MM-dd' | NULL
--> '0-01-01' | 'yyyy-MM-dd' | NULL
--> '1000-01-01' | 'yyyy-MM-dd' | '1000-01-01 00:00:00'
--> '2020 1' | 'yyyy ww' | NULL
--> '2020 10 3' | 'YYYY ww u' | '2020-03-04 00:00:00'
--> '2020 10 3' | 'yyyy ww u' | '2020-03-04 00:00:00'
--> '2020 10' | 'YYYY ww' | '2020-03-01 00:00:00'
--> '2020 3 2 Mon' | 'yyyy M F E' | '2020-03-09 00:00:00'
--> '2020 3 2 Mon' | 'yyyy M W E' | '2020-03-09 00:00:00'
--> '2020 3 2' | 'yyyy M W' | '2020-03-08 00:00:00'
--> '2020 60' | 'yyyy DDD' | '2020-02-29 00:00:00'
--> '2020 IST' | 'yyyy z' | '2019-12-31 14:00:00'
--> '2020 Pacific Standard Time' | 'yyyy z' | '2020-01-01 00:00:00'
--> '2020-05-17' | 'YYYY-MM-dd' | '2019-12-29 00:00:00'
--> '2021 1' | 'yyyy ww' | NULL
--> '2021 366' | 'yyyy D' | NULL
--> '2021 53' | 'YYYY ww' | NULL
--> 'Mon' | 'E' | '1970-01-05 00:00:00'
SELECT t, p, string(to_timestamp(t, p)) AS parsed FROM VALUES
  ('5 BC', 'y G'),
  ('12345-01-01', 'yyyy-MM-dd'),
  ('2020-03-08 02:30', 'yyyy-MM-dd HH:mm'),
  ('2020-11-01 01:30', 'yyyy-MM-dd HH:mm'),
  ('2020', 'yyyy[]'),
  ('', 'yyyy'),
  ('x', ''),
  ('10:61', 'HH:mm'),
  ('2020-01-05', 'yyyy-mm-dd'),
  ('2020-01-05', 'yyyy-MM-DD'),
  ('2020-02-05', 'yyyy-MM-DD'),
  ('2020-02-36', 'yyyy-MM-DD'),
  ('2020-01-05', 'yyyy-MM-dd HH'),
  ('2020 24', 'yyyy k'),
  ('2020 12', 'yyyy K'),
  ('+2020', 'yyyy')
  v(t, p);
--: t: string | p: string | parsed: string
--> '' | 'yyyy' | NULL
--> '+2020' | 'yyyy' | NULL
--> '10:61' | 'HH:mm' | NULL
--> '12345-01-01' | 'yyyy-MM-dd' | '+12345-01-01 00:00:00'
--> '2020 12' | 'yyyy K' | NULL
--> '2020 24' | 'yyyy k' | '2020-01-01 00:00:00'
--> '2020' | 'yyyy[]' | NULL
--> '2020-01-05' | 'yyyy-MM-DD' | '2020-01-05 00:00:00'
--> '2020-01-05' | 'yyyy-MM-dd HH' | NULL
--> '2020-01-05' | 'yyyy-mm-dd' | '2020-01-05 00:01:00'
--> '2020-02-05' | 'yyyy-MM-DD' | NULL
--> '2020-02-36' | 'yyyy-MM-DD' | '2020-02-05 00:00:00'
--> '2020-03-08 02:30' | 'yyyy-MM-dd HH:mm' | NULL
--> '2020-11-01 01:30' | 'yyyy-MM-dd HH:mm' | '2020-11-01 01:30:00'
--> '5 BC' | 'y G' | '-0004-01-01 00:00:00'
--> 'x' | '' | NULL
SELECT to_timestamp('2020', 'yyyy QQ');
--! INVALID_DATETIME_PATTERN.WITH_SUGGESTION
SELECT to_date('2020-1-5', 'yyyy-MM-dd'), unix_timestamp('2020-1-5 1:2:3.4'), to_timestamp_ntz('2020-1-5', 'yyyy-MM-dd'), unix_timestamp('2020-11-01 01:30:00');
--: to_date(2020-1-5, yyyy-MM-dd): date | unix_timestamp(2020-1-5 1:2:3.4, yyyy-MM-dd HH:mm:ss): bigint | to_timestamp_ntz(2020-1-5, yyyy-MM-dd): timestamp_ntz | unix_timestamp(2020-11-01 01:30:00, yyyy-MM-dd HH:mm:ss): bigint
--> 2020-01-05 | 1578214923 | NULL | 1604223000

-- Formatting.
SELECT date_format(t, 'yyyy-MM-dd HH:mm:ss.S SS SSS SSSSSS') AS text
FROM VALUES ('2021-01-01 00:05:06.012345'), ('2020-12-27 13:00:00.5'), ('2019-07-31 12:00:00') v(t);
--: text: string
--> '2019-07-31 12:00:00.0 00 000 000000'
--> '2020-12-27 13:00:00.500 500 500 000500'
--> '2021-01-01 00:05:06.12 12 012 000012'
SELECT date_format(t, 'y yy yyy yyyyy Y YY YYYY w ww W u uu F D DDDD') AS text
FROM VALUES ('2021-01-01 00:05:06.012345'), ('2020-12-27 13:00:00.5'), ('2019-07-31 12:00:00') v(t);
--: text: string
--> '2019 19 2019 02019 2019 19 2019 31 31 5 3 03 5 212 0212'
--> '2020 20 2020 02020 2021 21 2021 1 01 5 7 07 4 362 0362'
--> '2021 21 2021 02021 2021 21 2021 1 01 1 5 05 1 1 0001'
SELECT date_format(t, 'M MM MMM MMMM MMMMM L LLL E EEEE EEEEE aa G GGGG') AS text
FROM VALUES ('2021-01-01 00:05:06.012345'), ('2020-12-27 13:00:00.5'), ('2019-07-31 12:00:00') v(t);
--: text: string
--> '1 01 Jan January January 1 Jan Fri Friday Friday AM AD AD'
--> '12 12 Dec December December 12 Dec Sun Sunday Sunday PM AD AD'
--> '7 07 Jul July July 7 Jul Wed Wednesday Wednesday PM AD AD'
SELECT date_format(t, 'z Z ZZZZZ X XX XXX') AS text
FROM VALUES ('2021-01-01 00:05:06.012345'), ('2020-12-27 13:00:00.5'), ('2019-07-31 12:00:00') v(t);
--: text: string
--> 'PDT -0700 -0700 -07 -0700 -07:00'
--> 'PST -0800 -0800 -08 -0800 -08:00'
--> 'PST -0800 -0800 -08 -0800 -08:00'
SELECT date_format(t, 'H HHH k K h m s [d] \'\'\'a\'\'\'') AS text
FROM VALUES ('2021-01-01 00:05:06.012345'), ('2020-12-27 13:00:00.5'), ('2019-07-31 12:00:00') v(t);
--: text: string
--> "0 000 24 0 12 5 6 [1] 'a'"
--> "12 012 12 0 12 0 0 [31] 'a'"
--> "13 013 13 1 1 0 0 [27] 'a'"
SELECT from_unixtime(0, 'u'), date_format(TIME '01:02:03.5', 'HH SSSS');
--: from_unixtime(0, u): string | date_format(TIME '01:02:03.5', HH SSSS): string
--> '3' | '01 5000'
SELECT date_format(now(), 'XXXX');
--! INVALID_DATETIME_PATTERN.WITH_SUGGESTION

-- In files, a field that is out of range rolls over.
SELECT from_csv('2020-13-45 x', 'a DATE', map('dateFormat', 'yyyy-MM-dd')), from_csv('2020-1-5', 'a DATE', map('dateFormat', 'dd/MM/yyyy')), from_csv('2020-1-5 1:2:3', 'a TIMESTAMP');
--: from_csv(2020-13-45 x): struct<a:date> | from_csv(2020-1-5): struct<a:date> | from_csv(2020-1-5 1:2:3): struct<a:timestamp>
--> (2021-02-14) | (2020-01-05) | (2020-01-05 09:02:03)
SELECT string(from_csv('2020-1-5 1:2:3.1234', 'a TIMESTAMP', map('timestampFormat', 'yyyy-MM-dd HH:mm:ss.SSSS'))) AS a, string(from_json('{"a": "1/5/20 1:2:3.12"}', 'a TIMESTAMP', map('timestampFormat', 'MM/dd/yy HH:mm:ss.SSS'))) AS b;
--: a: string | b: string
--> '{2020-01-05 01:02:03.1234}' | '{2020-01-05 01:02:03.012}'
SELECT to_csv(struct(TIMESTAMP '2020-01-01 01:02:03.456789'), map('timestampFormat', 'u HH.SSS')) AS text, schema_of_csv('2020-01-05,2020-01-05 01:02:03');
--: text: string | schema_of_csv(2020-01-05,2020-01-05 01:02:03): string
--> '3 01.456' | 'STRUCT<_c0: STRING, _c1: STRING>'

-- What only the legacy parser reads is an error.
SET spark.sql.legacy.timeParserPolicy = EXCEPTION;
--: key: string | value: string
--> 'spark.sql.legacy.timeParserPolicy' | 'EXCEPTION'
SELECT string(try_to_timestamp('2020-13-05', 'yyyy-MM-dd')), to_date('2020-01-05', 'yyyy-MM-dd');
--: try_to_timestamp(2020-13-05, yyyy-MM-dd): string | to_date(2020-01-05, yyyy-MM-dd): date
--> NULL | 2020-01-05
SELECT try_to_timestamp('2020-1-5', 'yyyy-MM-dd');
--! INCONSISTENT_BEHAVIOR_CROSS_VERSION.PARSE_DATETIME_BY_NEW_PARSER
SELECT date_format(now(), 'u');
--! INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_PATTERN_RECOGNITION
