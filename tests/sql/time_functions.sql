SELECT make_time(1, 2, 3.5), to_time('01.02', 'HH.mm'), try_to_time('x'), time_diff('minute', TIME '03:00:30', TIME '01:00'), time_trunc('second', TIME '01:02:03.45');
--: make_time(1, 2, 3.5): time(6) | to_time(01.02, HH.mm): time(6) | try_to_time(to_time(x)): time(6) | time_diff(minute, TIME '03:00:30', TIME '01:00:00'): bigint | time_trunc(second, TIME '01:02:03.45'): time(6)
--> 01:02:03.500000 | 01:02:00 | NULL | -120 | 01:02:03

SELECT time_to_seconds(TIME '01:02:03.5'), time_to_millis(TIME '01:02:03.5'), time_from_seconds(61.5D), time_from_micros(5), try_make_interval(2147483647) IS NULL, typeof(current_time(2));
--: time_to_seconds(TIME '01:02:03.5'): decimal(14,6) | time_to_millis(TIME '01:02:03.5'): bigint | time_from_seconds(61.5): time(6) | time_from_micros(5): time(6) | (try_make_interval(2147483647, 0, 0, 0, 0, 0, 0.000000) IS NULL): boolean | typeof(current_time(2)): string
--> 3723.500000 | 3723500 | 00:01:01.500000 | 00:00:00.000005 | true | 'time(2)'

SELECT make_time(24, 0, 0);
--! DATETIME_FIELD_OUT_OF_BOUNDS.WITHOUT_SUGGESTION

SELECT time_from_millis(-1);
--! DATETIME_FIELD_OUT_OF_BOUNDS.WITHOUT_SUGGESTION

SELECT time_trunc('day', TIME '01:02');
--! INVALID_PARAMETER_VALUE.TIME_UNIT

SELECT window(t, '10 minutes', '4 minutes', '-1 minute'), n FROM VALUES (TIMESTAMP '1969-12-31 23:58:00', 1), (NULL, 2) AS v(t, n);
--: window: struct<start:timestamp,end:timestamp> | n: int
--> (1969-12-31 23:51:00, 1970-01-01 00:01:00) | 1
--> (1969-12-31 23:55:00, 1970-01-01 00:05:00) | 1

SELECT v.k, window.start, window.end, count(*) FROM VALUES ('a', '2024-01-01 00:00:00'), ('a', '2024-01-01 00:04:59'), ('a', '2024-01-01 00:05:00'), ('b', NULL) AS v(k, t) GROUP BY k, window(t, '5 minutes') ORDER BY window.start;
--: k: string | start: timestamp | end: timestamp | count(1): bigint
--> 'a' | 2024-01-01 00:00:00 | 2024-01-01 00:05:00 | 2
--> 'a' | 2024-01-01 00:05:00 | 2024-01-01 00:10:00 | 1

SELECT window(now(), '1 hour', '2 hours');
--! DATATYPE_MISMATCH.PARAMETER_CONSTRAINT_VIOLATION

SELECT window_time(window) FROM (SELECT window(TIMESTAMP '2024-01-01 00:04:00', '5 minutes'));
--: window_time(window): timestamp
--> 2024-01-01 00:04:59.999999

-- Synonyms, and arguments that are not cast.
SELECT time('9:30'), typeof(localtime), typeof(localtime(3));
--: 9:30: time(6) | typeof(current_time(6)): string | typeof(current_time(3)): string
--> 09:30:00 | 'time(6)' | 'time(3)'
SELECT time_to_seconds('09:30');
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT to_time(930);
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT time_from_micros(1.5);
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
