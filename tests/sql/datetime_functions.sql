CREATE TEMP VIEW moments AS SELECT timestamp(s) AS t, date(s) AS d FROM VALUES ('2024-02-29 23:59:59.999999'), ('2021-01-03 00:00:00'), ('2019-12-30 12:30:05.25'), ('1969-12-31 23:59:59.5'), ('1900-01-31 06:07:08'), (NULL) AS t(s);

SELECT d, year(d), quarter(d), month(d), day(d), dayofweek(d), weekday(d), dayofyear(d), weekofyear(d), dayname(d), monthname(d) FROM moments;
--: d: date | year(d): int | quarter(d): int | month(d): int | day(d): int | dayofweek(d): int | weekday(d): int | dayofyear(d): int | weekofyear(d): int | dayname(d): string | monthname(d): string
--> 1900-01-31 | 1900 | 1 | 1 | 31 | 4 | 2 | 31 | 5 | 'Wed' | 'Jan'
--> 1969-12-31 | 1969 | 4 | 12 | 31 | 4 | 2 | 365 | 1 | 'Wed' | 'Dec'
--> 2019-12-30 | 2019 | 4 | 12 | 30 | 2 | 0 | 364 | 1 | 'Mon' | 'Dec'
--> 2021-01-03 | 2021 | 1 | 1 | 3 | 1 | 6 | 3 | 53 | 'Sun' | 'Jan'
--> 2024-02-29 | 2024 | 1 | 2 | 29 | 5 | 3 | 60 | 9 | 'Thu' | 'Feb'
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
SELECT year(t), hour(t), minute(t), second(t), extract(SECOND FROM t), extract(YEAROFWEEK FROM t), date_part('dow_iso', t) FROM moments;
--: year(t): int | hour(t): int | minute(t): int | second(t): int | extract(SECOND FROM t): decimal(8,6) | extract(YEAROFWEEK FROM t): int | date_part(dow_iso, t): int
--> 1900 | 6 | 7 | 8 | 8.000000 | 1900 | 3
--> 1969 | 23 | 59 | 59 | 59.500000 | 1970 | 3
--> 2019 | 12 | 30 | 5 | 5.250000 | 2020 | 1
--> 2021 | 0 | 0 | 0 | 0.000000 | 2020 | 7
--> 2024 | 23 | 59 | 59 | 59.999999 | 2024 | 4
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL
SELECT extract(MONTH FROM INTERVAL '-1-2' YEAR TO MONTH) a, extract(HOUR FROM INTERVAL '1 02:03:04.5' DAY TO SECOND) b, extract(SECOND FROM INTERVAL '-02:03.5' MINUTE TO SECOND) c, extract(DAY FROM make_interval(0, 0, 1, 1, 50)) d;
--: a: tinyint | b: tinyint | c: decimal(8,6) | d: int
--> -2 | 2 | -3.500000 | 10
SELECT extract(EPOCH FROM t) FROM moments;
--! INVALID_EXTRACT_FIELD
SELECT extract(HOUR FROM INTERVAL 1 DAY);
--! INVALID_EXTRACT_FIELD
SELECT year(20240101);
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE

SELECT date_add(d, 1), date_sub(t, 366), add_months(d, 1), add_months(d, -12), last_day(d), next_day(d, 'su'), datediff(d, '2000-01-01') FROM moments;
--: date_add(d, 1): date | date_sub(t, 366): date | add_months(d, 1): date | add_months(d, -12): date | last_day(d): date | next_day(d, su): date | datediff(d, 2000-01-01): int
--> 1900-02-01 | 1899-01-30 | 1900-02-28 | 1899-01-31 | 1900-01-31 | 1900-02-04 | -36494
--> 1970-01-01 | 1968-12-30 | 1970-01-31 | 1968-12-31 | 1969-12-31 | 1970-01-04 | -10958
--> 2019-12-31 | 2018-12-29 | 2020-01-30 | 2018-12-30 | 2019-12-31 | 2020-01-05 | 7303
--> 2021-01-04 | 2020-01-03 | 2021-02-03 | 2020-01-03 | 2021-01-31 | 2021-01-10 | 7673
--> 2024-03-01 | 2023-02-28 | 2024-03-29 | 2023-02-28 | 2024-02-29 | 2024-03-03 | 8825
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL
SELECT months_between(t, '2020-01-31'), months_between(d, '2020-06-15 12:00:00', false) FROM moments;
--: months_between(t, 2020-01-31, true): double | months_between(d, 2020-06-15 12:00:00, false): double
--> -1.01545512 | -5.53225806452
--> -1440.0 | -1444.5
--> -601.0 | -605.5
--> 11.09677419 | 6.59677419355
--> 49.0 | 44.435483871
--> NULL | NULL
SELECT date_add(d, 1L) FROM moments;
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT next_day(d, 'someday') FROM moments;
--! ILLEGAL_DAY_OF_WEEK
SELECT u, trunc(DATE '2024-08-15', u) a, date_trunc(u, TIMESTAMP '2024-08-15 13:14:15.678901') b FROM VALUES ('yy'), ('QUARTER'), ('mon'), ('week'), ('dd'), ('hour'), ('minute'), ('second'), ('millisecond'), ('decade'), (NULL) AS t(u);
--: u: string | a: date | b: timestamp
--> 'QUARTER' | 2024-07-01 | 2024-07-01 00:00:00
--> 'dd' | NULL | 2024-08-15 00:00:00
--> 'decade' | NULL | NULL
--> 'hour' | NULL | 2024-08-15 13:00:00
--> 'millisecond' | NULL | 2024-08-15 13:14:15.678000
--> 'minute' | NULL | 2024-08-15 13:14:00
--> 'mon' | 2024-08-01 | 2024-08-01 00:00:00
--> 'second' | NULL | 2024-08-15 13:14:15
--> 'week' | 2024-08-12 | 2024-08-12 00:00:00
--> 'yy' | 2024-01-01 | 2024-01-01 00:00:00
--> NULL | NULL | NULL
SELECT timestampadd(MONTH, 1, t), timestampadd(MINUTE, -1500, t), timestampdiff(MONTH, t, '2020-01-30 12:00:00') a, timestampdiff(DAY, t, '2020-01-30 12:00:00') b, timestampdiff(SECOND, t, '2020-01-30') c FROM moments;
--: timestampadd(MONTH, 1, t): timestamp | timestampadd(MINUTE, -1500, t): timestamp | a: bigint | b: bigint | c: bigint
--> 1900-02-28 06:07:08 | 1900-01-30 05:07:08 | 1439 | 43828 | 3786717172
--> 1970-01-31 23:59:59.500000 | 1969-12-30 22:59:59.500000 | 600 | 18291 | 1580342400
--> 2020-01-30 12:30:05.250000 | 2019-12-29 11:30:05.250000 | 0 | 30 | 2633394
--> 2021-02-03 00:00:00 | 2021-01-01 23:00:00 | -11 | -338 | -29289600
--> 2024-03-29 23:59:59.999999 | 2024-02-28 22:59:59.999999 | -48 | -1491 | -128908799
--> NULL | NULL | NULL | NULL | NULL

SELECT unix_seconds(t), unix_millis(t), unix_micros(t), unix_date(d), unix_timestamp(t), unix_timestamp(d) FROM moments;
--: unix_seconds(t): bigint | unix_millis(t): bigint | unix_micros(t): bigint | unix_date(d): int | unix_timestamp(t, yyyy-MM-dd HH:mm:ss): bigint | unix_timestamp(d, yyyy-MM-dd HH:mm:ss): bigint
--> -1 | -500 | -500000 | -1 | 0 | -86400
--> -2206374772 | -2206374772000 | -2206374772000000 | -25537 | -2206374772 | -2206396800
--> 1577709005 | 1577709005250 | 1577709005250000 | 18260 | 1577709005 | 1577664000
--> 1609632000 | 1609632000000 | 1609632000000000 | 18630 | 1609632000 | 1609632000
--> 1709251199 | 1709251199999 | 1709251199999999 | 19782 | 1709251199 | 1709164800
--> NULL | NULL | NULL | NULL | NULL | NULL
SELECT timestamp_seconds(-1), timestamp_seconds(1.5), timestamp_seconds(0.25D), timestamp_millis(1), timestamp_micros(1), date_from_unix_date(-1), from_unixtime(86399), from_unixtime(0, 'yyyy');
--: timestamp_seconds(-1): timestamp | timestamp_seconds(1.5): timestamp | timestamp_seconds(0.25): timestamp | timestamp_millis(1): timestamp | timestamp_micros(1): timestamp | date_from_unix_date(-1): date | from_unixtime(86399, yyyy-MM-dd HH:mm:ss): string | from_unixtime(0, yyyy): string
--> 1969-12-31 23:59:59 | 1970-01-01 00:00:01.500000 | 1970-01-01 00:00:00.250000 | 1970-01-01 00:00:00.001000 | 1970-01-01 00:00:00.000001 | 1969-12-31 | '1970-01-01 23:59:59' | '1970'
SELECT timestamp_millis(9223372036854775807);
--! DATETIME_OVERFLOW
SELECT make_date(2024, 2, 29), make_timestamp(2024, 12, 31, 23, 59, 60), make_timestamp_ntz(2024, 1, 2, 3, 4, 5.678), try_make_timestamp(2024, 1, 1, 24, 0, 0);
--: make_date(2024, 2, 29): date | make_timestamp(2024, 12, 31, 23, 59, 60): timestamp | make_timestamp_ntz(2024, 1, 2, 3, 4, 5.678): timestamp_ntz | try_make_timestamp(2024, 1, 1, 24, 0, 0): timestamp
--> 2024-02-29 | 2025-01-01 00:00:00 | 2024-01-02 03:04:05.678000 | NULL
SELECT make_date(2023, 2, 29);
--! DATETIME_FIELD_OUT_OF_BOUNDS.WITHOUT_SUGGESTION
SELECT make_timestamp(2024, 1, 1, 0, 0, 60.5);
--! INVALID_FRACTION_OF_SECOND
SELECT make_ym_interval(), make_ym_interval(1, -13), make_dt_interval(1, 25), make_interval(1, 2, 3, 4, 5, 6, 7.5);
--: make_ym_interval(0, 0): interval year to month | make_ym_interval(1, -13): interval year to month | make_dt_interval(1, 25, 0, 0.000000): interval day to second | make_interval(1, 2, 3, 4, 5, 6, 7.5): interval
--> "INTERVAL '0-0' YEAR TO MONTH" | "INTERVAL '-0-1' YEAR TO MONTH" | 2 days, 1:00:00 | '1 years 2 months 25 days 5 hours 6 minutes 7.5 seconds'

-- A query sees one present moment.
SELECT count(DISTINCT current_timestamp()) AS moments, bool_and(now() = (SELECT current_timestamp())) AS same, bool_and(current_date = date(now())) AS today FROM range(10000);
--: moments: bigint | same: boolean | today: boolean
--> 1 | true | true

-- Arithmetic.
SELECT d + 1, 1 + d, d - 1, d + INTERVAL 1 MONTH, d - INTERVAL 1 YEAR, d - INTERVAL 90 DAYS, d + INTERVAL 1 HOUR, d - DATE '2020-01-01' FROM moments;
--: date_add(d, 1): date | date_add(d, 1): date | date_sub(d, 1): date | d + INTERVAL '1' MONTH: date | d - INTERVAL '1' YEAR: date | date_add(d, (- extractansiintervaldays(INTERVAL '90' DAY))): date | d + INTERVAL '01' HOUR: timestamp | (d - DATE '2020-01-01'): interval day
--> 1900-02-01 | 1900-02-01 | 1900-01-30 | 1900-02-28 | 1899-01-31 | 1899-11-02 | 1900-01-31 01:00:00 | -43799 days, 0:00:00
--> 1970-01-01 | 1970-01-01 | 1969-12-30 | 1970-01-31 | 1968-12-31 | 1969-10-02 | 1969-12-31 01:00:00 | -18263 days, 0:00:00
--> 2019-12-31 | 2019-12-31 | 2019-12-29 | 2020-01-30 | 2018-12-30 | 2019-10-01 | 2019-12-30 01:00:00 | -2 days, 0:00:00
--> 2021-01-04 | 2021-01-04 | 2021-01-02 | 2021-02-03 | 2020-01-03 | 2020-10-05 | 2021-01-03 01:00:00 | 368 days, 0:00:00
--> 2024-03-01 | 2024-03-01 | 2024-02-28 | 2024-03-29 | 2023-02-28 | 2023-12-01 | 2024-02-29 01:00:00 | 1520 days, 0:00:00
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
SELECT t + INTERVAL '1 01:00' DAY TO MINUTE, INTERVAL 1 MONTH + t, t - make_interval(0, 1, 0, 1, 1), t - d, string(t) + INTERVAL 1 SECOND AS text FROM moments;
--: t + INTERVAL '1 01:00' DAY TO MINUTE: timestamp | t + INTERVAL '1' MONTH: timestamp | t - make_interval(0, 1, 0, 1, 1, 0, 0.000000): timestamp | (t - d): interval day to second | text: string
--> 1900-02-01 07:07:08 | 1900-02-28 06:07:08 | 1899-12-30 05:07:08 | 6:07:08 | '1900-01-31 06:07:09'
--> 1970-01-02 00:59:59.500000 | 1970-01-31 23:59:59.500000 | 1969-11-29 22:59:59.500000 | 23:59:59.500000 | '1970-01-01 00:00:00.5'
--> 2019-12-31 13:30:05.250000 | 2020-01-30 12:30:05.250000 | 2019-11-29 11:30:05.250000 | 12:30:05.250000 | '2019-12-30 12:30:06.25'
--> 2021-01-04 01:00:00 | 2021-02-03 00:00:00 | 2020-12-01 23:00:00 | 0:00:00 | '2021-01-03 00:00:01'
--> 2024-03-02 00:59:59.999999 | 2024-03-29 23:59:59.999999 | 2024-01-28 22:59:59.999999 | 23:59:59.999999 | '2024-03-01 00:00:00.999999'
--> NULL | NULL | NULL | NULL | NULL
SELECT INTERVAL 1 YEAR + INTERVAL 1 MONTH, INTERVAL 1 DAY - INTERVAL 1 SECOND, 1.5 * INTERVAL 1 MONTH, INTERVAL 1 DAY / -7, INTERVAL 1 HOUR * 0.5D, INTERVAL 1 DAY div INTERVAL 5 HOURS, make_interval(0, 3, 0, 3) / 2;
--: (INTERVAL '1' YEAR + INTERVAL '1' MONTH): interval year to month | (INTERVAL '1' DAY - INTERVAL '01' SECOND): interval day to second | (INTERVAL '1' MONTH * 1.5): interval year to month | (INTERVAL '1' DAY / -7): interval day to second | (INTERVAL '01' HOUR * 0.5): interval day to second | (INTERVAL '1' DAY div INTERVAL '05' HOUR): bigint | divide_interval(make_interval(0, 3, 0, 3, 0, 0, 0.000000), 2): interval
--> "INTERVAL '1-1' YEAR TO MONTH" | 23:59:59 | "INTERVAL '0-2' YEAR TO MONTH" | -1 day, 20:34:17.142857 | 0:30:00 | 4 | '1 months 1 days 12 hours'
SELECT INTERVAL 1 DAY / 0;
--! INTERVAL_DIVIDED_BY_ZERO
SELECT INTERVAL 2147483647 MONTHS + INTERVAL 1 MONTH;
--! INTERVAL_ARITHMETIC_OVERFLOW.WITH_SUGGESTION
SELECT try_add(INTERVAL 2147483647 MONTHS, INTERVAL 1 MONTH) a, try_divide(INTERVAL 1 DAY, 0) b, try_add(DATE '2024-01-01', 1) c;
--: a: interval month | b: interval day to second | c: date
--> NULL | NULL | 2024-01-02
SELECT t + 1 FROM moments;
--! DATATYPE_MISMATCH.BINARY_OP_DIFF_TYPES
SELECT d + make_interval(0, 0, 0, 0, 1) FROM moments;
--! INVALID_INTERVAL_WITH_MICROSECONDS_ADDITION
