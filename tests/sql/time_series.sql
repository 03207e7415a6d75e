-- Buckets.
SELECT time_bucket(INTERVAL 15 MINUTES, t), time_bucket(INTERVAL 7 DAYS, t), time_bucket(INTERVAL 1 MONTH, t, TIMESTAMP '2020-01-31 09:00:00'), time_bucket(INTERVAL 5 YEARS, t)
FROM VALUES (TIMESTAMP '2020-02-29 08:59:59'), (TIMESTAMP '2020-03-30 11:27:00'), (TIMESTAMP '1969-12-31 23:59:59.9'), (NULL) t(t);
--: time_bucket(INTERVAL '15' MINUTE, t, TIMESTAMP '1970-01-01 00:00:00'): timestamp | time_bucket(INTERVAL '7' DAY, t, TIMESTAMP '1970-01-01 00:00:00'): timestamp | time_bucket(INTERVAL '1' MONTH, t, TIMESTAMP '2020-01-31 09:00:00'): timestamp | time_bucket(INTERVAL '5' YEAR, t, TIMESTAMP '1970-01-01 00:00:00'): timestamp
--> 1969-12-31 23:45:00 | 1969-12-25 00:00:00 | 1969-12-31 09:00:00 | 1965-01-01 00:00:00
--> 2020-02-29 08:45:00 | 2020-02-27 00:00:00 | 2020-01-31 09:00:00 | 2020-01-01 00:00:00
--> 2020-03-30 11:15:00 | 2020-03-26 00:00:00 | 2020-02-29 09:00:00 | 2020-01-01 00:00:00
--> NULL | NULL | NULL | NULL
SELECT time_bucket(INTERVAL 1 HOUR, TIMESTAMP_NTZ '2020-01-01 10:20:00', TIMESTAMP_NTZ '2030-01-01 00:30:00'), time_bucket(NULL, now());
--: time_bucket(INTERVAL '01' HOUR, TIMESTAMP_NTZ '2020-01-01 10:20:00', TIMESTAMP_NTZ '2030-01-01 00:30:00'): timestamp_ntz | time_bucket(NULL, now(), TIMESTAMP '1970-01-01 00:00:00'): timestamp
--> 2020-01-01 09:30:00 | NULL
SELECT time_bucket(INTERVAL 0 HOURS, now());
--! DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE
SELECT time_bucket(INTERVAL 1 HOUR, DATE '2020-01-01');
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT time_bucket(INTERVAL 1 HOUR, now(), TIMESTAMP_NTZ '2020-01-01');
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT time_bucket(make_dt_interval(int(id)), now()) FROM range(1);
--! DATATYPE_MISMATCH.NON_FOLDABLE_INPUT

-- Counters.
SELECT t, counter_diff(c) OVER (PARTITION BY k ORDER BY t), counter_diff(c * 1.5) OVER (PARTITION BY k ORDER BY t)
FROM VALUES (1, 1, 100), (1, 2, NULL), (1, 3, 250), (1, 4, 50), (1, 5, 50), (2, 6, 7) t(k, t, c);
--: t: int | counter_diff(c) OVER (PARTITION BY k ORDER BY t ASC NULLS FIRST ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW): int | counter_diff((c * 1.5)) OVER (PARTITION BY k ORDER BY t ASC NULLS FIRST ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW): decimal(13,1)
--> 1 | NULL | NULL
--> 2 | NULL | NULL
--> 3 | 150 | 225.0
--> 4 | NULL | NULL
--> 5 | 0 | 0.0
--> 6 | NULL | NULL
SELECT t, counter_diff(c, timestamp_seconds(s)) OVER (ORDER BY t) FROM VALUES (1, 1, 0), (2, 2, 0), (3, NULL, 5), (4, 4, 0), (5, 5, 9), (6, 6, NULL), (7, 8, 9), (8, 9, 9) t(t, c, s);
--: t: int | counter_diff(c, timestamp_seconds(s)) OVER (ORDER BY t ASC NULLS FIRST ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW): int
--> 1 | NULL
--> 2 | 1
--> 3 | NULL
--> 4 | 2
--> 5 | NULL
--> 6 | 1
--> 7 | 2
--> 8 | 1
SELECT t, counter_diff(c, timestamp_seconds(s)) OVER (ORDER BY t) FROM VALUES (1, 1, 0), (2, 2, NULL), (3, 4, 5) t(t, c, s);
--: t: int | counter_diff(c, timestamp_seconds(s)) OVER (ORDER BY t ASC NULLS FIRST ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW): int
--> 1 | NULL
--> 2 | 1
--> 3 | 2
SELECT counter_diff(-1) OVER (ORDER BY 1);
--! COUNTER_DIFF_NEGATIVE_COUNTER_VALUE
SELECT counter_diff(1, timestamp_seconds(-id)) OVER (ORDER BY id) FROM range(2);
--! COUNTER_DIFF_START_TIME_DECREASED
SELECT counter_diff('1') OVER (ORDER BY 1);
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT counter_diff(1) OVER ();
--! WINDOW_FUNCTION_FRAME_NOT_ORDERED
SELECT counter_diff(1) OVER (ORDER BY 1 ROWS 1 PRECEDING);
--! _LEGACY_ERROR_TEMP_1036
SELECT counter_diff(1);
--! WINDOW_FUNCTION_WITHOUT_OVER_CLAUSE

-- Sessions.
CREATE OR REPLACE TEMPORARY VIEW visits AS SELECT k, timestamp_seconds(s) AS t FROM VALUES ('a', 0), ('a', 10), ('a', 21), ('b', 5), ('b', NULL), (NULL, 7), ('a', 3) v(k, s);
SELECT k, session_window, count(*) FROM visits GROUP BY k, session_window(t, '10 seconds');
--: k: string | session_window: struct<start:timestamp,end:timestamp> | count(1): bigint
--> 'a' | (1970-01-01 00:00:00, 1970-01-01 00:00:20) | 3
--> 'a' | (1970-01-01 00:00:21, 1970-01-01 00:00:31) | 1
--> 'b' | (1970-01-01 00:00:05, 1970-01-01 00:00:15) | 1
--> NULL | (1970-01-01 00:00:07, 1970-01-01 00:00:17) | 1
SELECT session_window.start, session_window.end, count(*) FROM visits GROUP BY session_window(t, '3 seconds'), k IS NULL HAVING count(*) > 1;
--: start: timestamp | end: timestamp | count(1): bigint
--> 1970-01-01 00:00:00 | 1970-01-01 00:00:08 | 3
SELECT k, session_window(t, IF(k = 'a', '20 seconds', '0 seconds')) AS s, max(t) FROM visits GROUP BY session_window(t, IF(k = 'a', '20 seconds', '0 seconds')), k;
--: k: string | s: struct<start:timestamp,end:timestamp> | max(t): timestamp
--> 'a' | (1970-01-01 00:00:00, 1970-01-01 00:00:41) | 1970-01-01 00:00:21
SELECT session_window(t, '1 month'), k FROM visits;
--: session_window: struct<start:timestamp,end:timestamp> | k: string
--> (1970-01-01 00:00:00, 1970-02-01 00:00:00) | 'a'
--> (1970-01-01 00:00:03, 1970-02-01 00:00:03) | 'a'
--> (1970-01-01 00:00:05, 1970-02-01 00:00:05) | 'b'
--> (1970-01-01 00:00:07, 1970-02-01 00:00:07) | NULL
--> (1970-01-01 00:00:10, 1970-02-01 00:00:10) | 'a'
--> (1970-01-01 00:00:21, 1970-02-01 00:00:21) | 'a'
SELECT count(*) FROM visits GROUP BY session_window(t, 'soon');
--: count(1): bigint
SELECT count(*) FROM visits GROUP BY session_window(t, 5);
--! _LEGACY_ERROR_TEMP_1040
SELECT count(*) FROM visits GROUP BY session_window(t, make_interval(0, 0, 0, 0, 0, 0, 2));
--: count(1): bigint
--> 1
--> 1
--> 1
--> 3

-- Windows inside expressions, and of windows.
SELECT window(t, '10 seconds').start, k FROM visits;
--: window.start: timestamp | k: string
--> 1970-01-01 00:00:00 | 'a'
--> 1970-01-01 00:00:00 | 'a'
--> 1970-01-01 00:00:00 | 'b'
--> 1970-01-01 00:00:00 | NULL
--> 1970-01-01 00:00:10 | 'a'
--> 1970-01-01 00:00:20 | 'a'
SELECT string(window(t, '10 seconds', '5 seconds').end) AS e, window(t, '10 seconds', '5 seconds') FROM visits WHERE k = 'b';
--: e: string | window: struct<start:timestamp,end:timestamp>
--> '1970-01-01 00:00:10' | (1970-01-01 00:00:00, 1970-01-01 00:00:10)
--> '1970-01-01 00:00:15' | (1970-01-01 00:00:05, 1970-01-01 00:00:15)
SELECT unix_seconds(window(t, '10 seconds').start) AS s, count(*) FROM visits GROUP BY window(t, '10 seconds');
--: s: bigint | count(1): bigint
--> 0 | 4
--> 10 | 1
--> 20 | 1
SELECT window, sum(n) FROM (SELECT window AS w, count(*) n FROM visits GROUP BY window(t, '5 seconds')) GROUP BY window(w, '20 seconds');
--: window: struct<start:timestamp,end:timestamp> | sum(n): bigint
--> (1970-01-01 00:00:00, 1970-01-01 00:00:20) | 5
--> (1970-01-01 00:00:20, 1970-01-01 00:00:40) | 1
