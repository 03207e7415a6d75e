SELECT z, from_utc_timestamp('2024-07-01 12:00:00', z) a, to_utc_timestamp('2024-01-01 12:00:00', z) b, convert_timezone(z, 'Asia/Kolkata', '2024-07-01 12:00:00') c FROM VALUES ('UTC'), ('EST'), ('PST'), ('CET'), ('GMT-3'), ('+05:45'), ('Australia/Lord_Howe'), ('US/Eastern'), ('Etc/GMT+5'), (NULL) AS t(z);
--: z: string | a: timestamp | b: timestamp | c: timestamp_ntz
--> '+05:45' | 2024-07-01 17:45:00 | 2024-01-01 06:15:00 | 2024-07-01 11:45:00
--> 'Australia/Lord_Howe' | 2024-07-01 22:30:00 | 2024-01-01 01:00:00 | 2024-07-01 07:00:00
--> 'CET' | 2024-07-01 14:00:00 | 2024-01-01 11:00:00 | 2024-07-01 15:30:00
--> 'EST' | 2024-07-01 07:00:00 | 2024-01-01 17:00:00 | 2024-07-01 22:30:00
--> 'Etc/GMT+5' | 2024-07-01 07:00:00 | 2024-01-01 17:00:00 | 2024-07-01 22:30:00
--> 'GMT-3' | 2024-07-01 09:00:00 | 2024-01-01 15:00:00 | 2024-07-01 20:30:00
--> 'PST' | 2024-07-01 05:00:00 | 2024-01-01 20:00:00 | 2024-07-02 00:30:00
--> 'US/Eastern' | 2024-07-01 08:00:00 | 2024-01-01 17:00:00 | 2024-07-01 21:30:00
--> 'UTC' | 2024-07-01 12:00:00 | 2024-01-01 12:00:00 | 2024-07-01 17:30:00
--> NULL | NULL | NULL | NULL
SELECT from_utc_timestamp('2024-07-01', 'Mars/Olympus');
--! INVALID_TIMEZONE

-- Around the hour that clocks skip in spring, and the hour that they repeat in autumn.
SET TIME ZONE 'America/Los_Angeles';
--: key: string | value: string
--> 'spark.sql.session.timeZone' | 'America/Los_Angeles'
CREATE TEMP VIEW changes AS SELECT timestamp(s) AS t FROM VALUES ('2024-03-09 02:30:00'), ('2024-03-10 02:30:00'), ('2024-11-02 01:30:00'), ('2024-11-03 01:30:00'), ('2024-11-03 01:30:00-08:00'), ('1850-01-01 00:00:00') AS t(s);
SELECT unix_seconds(t) a, string(t) b, date_format(t, 'HH:mm XXXXX O VV') c, hour(t) d, string(date(t)) e, string(CAST(t AS TIMESTAMP_NTZ)) f FROM changes;
--: a: bigint | b: string | c: string | d: int | e: string | f: string
--> -3786797222 | '1850-01-01 00:00:00' | '00:00 -07:52:58 GMT-7:52:58 America/Los_Angeles' | 0 | '1850-01-01' | '1850-01-01 00:00:00'
--> 1709980200 | '2024-03-09 02:30:00' | '02:30 -08:00 GMT-8 America/Los_Angeles' | 2 | '2024-03-09' | '2024-03-09 02:30:00'
--> 1710066600 | '2024-03-10 03:30:00' | '03:30 -07:00 GMT-7 America/Los_Angeles' | 3 | '2024-03-10' | '2024-03-10 03:30:00'
--> 1730536200 | '2024-11-02 01:30:00' | '01:30 -07:00 GMT-7 America/Los_Angeles' | 1 | '2024-11-02' | '2024-11-02 01:30:00'
--> 1730622600 | '2024-11-03 01:30:00' | '01:30 -07:00 GMT-7 America/Los_Angeles' | 1 | '2024-11-03' | '2024-11-03 01:30:00'
--> 1730626200 | '2024-11-03 01:30:00' | '01:30 -08:00 GMT-8 America/Los_Angeles' | 1 | '2024-11-03' | '2024-11-03 01:30:00'
SELECT unix_seconds(t) a, unix_seconds(t + INTERVAL 1 DAY) b, unix_seconds(t + INTERVAL 24 HOURS) c, unix_seconds(t + INTERVAL 23 HOURS) d, unix_seconds(t - INTERVAL 1 MONTH) e, unix_seconds(timestampadd(HOUR, 24, t)) f FROM changes;
--: a: bigint | b: bigint | c: bigint | d: bigint | e: bigint | f: bigint
--> -3786797222 | -3786710822 | -3786710822 | -3786714422 | -3789475622 | -3786710822
--> 1709980200 | 1710066600 | 1710066600 | 1710063000 | 1707474600 | 1710066600
--> 1710066600 | 1710153000 | 1710153000 | 1710149400 | 1707564600 | 1710153000
--> 1730536200 | 1730622600 | 1730622600 | 1730619000 | 1727857800 | 1730622600
--> 1730622600 | 1730712600 | 1730712600 | 1730705400 | 1727944200 | 1730709000
--> 1730626200 | 1730712600 | 1730712600 | 1730709000 | 1727944200 | 1730712600
SELECT unix_seconds(t) a, unix_seconds(date_trunc('hour', t)) b, unix_seconds(date_trunc('day', t)) c, unix_seconds(date_trunc('month', t)) d, string(t - TIMESTAMP '2024-03-01') e, months_between(t, '2024-01-15') f FROM changes;
--: a: bigint | b: bigint | c: bigint | d: bigint | e: string | f: double
--> -3786797222 | -3786797222 | -3786797222 | -3786797222 | "INTERVAL '-63612 00:00:00' DAY TO SECOND" | -2088.4516129
--> 1709980200 | 1709978400 | 1709971200 | 1709280000 | "INTERVAL '8 02:30:00' DAY TO SECOND" | 1.80981183
--> 1710066600 | 1710064800 | 1710057600 | 1709280000 | "INTERVAL '9 03:30:00' DAY TO SECOND" | 1.84206989
--> 1730536200 | 1730534400 | 1730530800 | 1730444400 | "INTERVAL '246 01:30:00' DAY TO SECOND" | 9.58266129
--> 1730622600 | 1730620800 | 1730617200 | 1730444400 | "INTERVAL '247 01:30:00' DAY TO SECOND" | 9.61491935
--> 1730626200 | 1730624400 | 1730617200 | 1730444400 | "INTERVAL '247 01:30:00' DAY TO SECOND" | 9.61626344
SELECT date_format(t, 'z') FROM changes WHERE year(t) > 2000;
--: date_format(t, z): string
--> 'PDT'
--> 'PDT'
--> 'PDT'
--> 'PST'
--> 'PST'
SELECT current_timezone(), from_unixtime(0), unix_timestamp(DATE '1970-01-01'), unix_timestamp(TIMESTAMP_NTZ '1970-01-01'), to_date('2024-01-01 00:00 +00:00', 'yyyy-MM-dd HH:mm XXX') a, unix_seconds(make_timestamp(1970, 1, 1, 0, 0, 0)) b;
--: current_timezone(): string | from_unixtime(0, yyyy-MM-dd HH:mm:ss): string | unix_timestamp(DATE '1970-01-01', yyyy-MM-dd HH:mm:ss): bigint | unix_timestamp(TIMESTAMP_NTZ '1970-01-01 00:00:00', yyyy-MM-dd HH:mm:ss): bigint | a: date | b: bigint
--> 'America/Los_Angeles' | '1969-12-31 16:00:00' | 28800 | 0 | 2023-12-31 | 28800
SELECT string(TIMESTAMP '2024-03-10 01:30:00' - TIMESTAMP_NTZ '2024-03-10 02:30:00') AS on_the_wall_clock;
--: on_the_wall_clock: string
--> "INTERVAL '-0 01:00:00' DAY TO SECOND"
SET TIME ZONE 'UTC';
--: key: string | value: string
--> 'spark.sql.session.timeZone' | 'UTC'
