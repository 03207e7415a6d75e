SELECT p, date_format(TIMESTAMP '2024-03-09 00:05:07.012345', p) a, date_format(TIMESTAMP '0987-12-31 13:45:00', p) b, date_format(TIMESTAMP '-0044-03-15 12:00:00', p) c FROM VALUES
  ('y yy yyy yyyy yyyyy'), ('G yyyy GGGG'), ('M MM MMM MMMM L LLL'), ('d dd D DD DDD F'), ('E EEEE'), ('Q QQ QQQ QQQQ'), ('H HH k K h hh a'),
  ('m:s mm:ss S SSS SSSSSSSSS'), ("yyyy'T''s'MM''[dd]"), ('yyyy年M月'), ('X XXX x xx xxx Z ZZZZ ZZZZZ O VV z'), ('') AS t(p);
--: p: string | a: string | b: string | c: string
--> "yyyy'T''s'MM''[dd]" | "2024T's03'09" | "0987T's12'31" | "-0044T's03'15"
--> '' | '' | '' | ''
--> 'E EEEE' | 'Sat Saturday' | 'Mon Monday' | 'Thu Thursday'
--> 'G yyyy GGGG' | 'AD 2024 Anno Domini' | 'AD 0987 Anno Domini' | 'BC 0045 Before Christ'
--> 'H HH k K h hh a' | '0 00 24 0 12 12 AM' | '13 13 13 1 1 01 PM' | '12 12 12 0 12 12 PM'
--> 'M MM MMM MMMM L LLL' | '3 03 Mar March 3 Mar' | '12 12 Dec December 12 Dec' | '3 03 Mar March 3 Mar'
--> 'Q QQ QQQ QQQQ' | '1 01 Q1 1st quarter' | '4 04 Q4 4th quarter' | '1 01 Q1 1st quarter'
--> 'X XXX x xx xxx Z ZZZZ ZZZZZ O VV z' | 'Z Z +00 +0000 +00:00 +0000 GMT Z GMT UTC UTC' | 'Z Z +00 +0000 +00:00 +0000 GMT Z GMT UTC UTC' | 'Z Z +00 +0000 +00:00 +0000 GMT Z GMT UTC UTC'
--> 'd dd D DD DDD F' | '9 09 69 69 069 2' | '31 31 365 365 365 3' | '15 15 75 75 075 1'
--> 'm:s mm:ss S SSS SSSSSSSSS' | '5:7 05:07 0 012 012345000' | '45:0 45:00 0 000 000000000' | '0:0 00:00 0 000 000000000'
--> 'y yy yyy yyyy yyyyy' | '2024 24 2024 2024 02024' | '987 87 987 0987 00987' | '-44 44 -044 -0044 -00044'
--> 'yyyy年M月' | '2024年3月' | '0987年12月' | '-0044年3月'
SELECT date_format(DATE '+12345-01-01', 'yyyy y'), date_format(NULL, 'y'), date_format('2024-01-01', NULL);
--: date_format(DATE '+12345-01-01', yyyy y): string | date_format(NULL, y): string | date_format(2024-01-01, NULL): string
--> '+12345 12345' | NULL | NULL

SELECT s, p, string(try_to_timestamp(s, p)) t FROM VALUES
  ('20240309', 'yyyyMMdd'), ('20240309170501', 'yyyyMMddHHmmss'), ('20240309170501123', 'yyyyMMddHHmmssSSS'), ('3092024', 'Mddyyyy'), ('3/9/24', 'M/d/yy'), ('3/9/2024', 'M/d/yy'), ('3/9/2024', 'MM/dd/yyyy'), ('03/09/2024', 'M/d/y'),
  ('09-MAR-99', 'dd-MMM-yy'), ('March 9, 2024', 'MMMM d, yyyy'), ('March 9, 2024', 'MMM d, yyyy'), ('2024-366', 'yyyy-DDD'), ('2023-366', 'yyyy-DDD'), ('2024-02-30', 'yyyy-MM-dd'),
  ('12:00 am', 'hh:mm a'), ('12:00 PM', 'hh:mm a'), ('13:00 PM', 'hh:mm a'), ('13:00 AM', 'HH:mm a'), ('12', 'hh'), ('24', 'kk'), ('24', 'HH'),
  ('1.5', 's.SSS'), ('1.5678', 's.SSS'), ('1.123456789', 's.SSSSSSSSS'), ('2024', 'yyyy[-MM[-dd]]'), ('2024-03', 'yyyy[-MM[-dd]]'), ('2024-', 'yyyy[-MM]'), (' 2024', 'yyyy'), ('2024 ', 'yyyy'), ('12024', 'yyyy'), ('+12024', 'yyyy'),
  ('2024-03-09T17:00:00Z', "yyyy-MM-dd'T'HH:mm:ssXXX"), ('17 +05:30', 'HH XXX'), ('17 +0530', 'HH XXX'), ('17 -08', 'HH X'), ('17 +0530', 'HH Z'), ('17 GMT+8', 'HH O'), ('17 Asia/Tokyo', 'HH VV'),
  ('2024-07-01 17 PDT', 'yyyy-MM-dd HH z'), ('2024-01-01 17 EST', 'yyyy-MM-dd HH z'), ('17 UTC', 'HH z'), ('10/Oct/2000:13:55:36 -0700', 'dd/MMM/yyyy:HH:mm:ss Z'), ('BC 44', 'G y') AS t(s, p);
--: s: string | p: string | t: string
--> ' 2024' | 'yyyy' | NULL
--> '+12024' | 'yyyy' | '+12024-01-01 00:00:00'
--> '03/09/2024' | 'M/d/y' | '2024-03-09 00:00:00'
--> '09-MAR-99' | 'dd-MMM-yy' | '2099-03-09 00:00:00'
--> '1.123456789' | 's.SSSSSSSSS' | '1970-01-01 00:00:01.123456'
--> '1.5' | 's.SSS' | '1970-01-01 00:00:01.5'
--> '1.5678' | 's.SSS' | NULL
--> '10/Oct/2000:13:55:36 -0700' | 'dd/MMM/yyyy:HH:mm:ss Z' | '2000-10-10 20:55:36'
--> '12' | 'hh' | '1970-01-01 00:00:00'
--> '12024' | 'yyyy' | NULL
--> '12:00 PM' | 'hh:mm a' | '1970-01-01 12:00:00'
--> '12:00 am' | 'hh:mm a' | '1970-01-01 00:00:00'
--> '13:00 AM' | 'HH:mm a' | NULL
--> '13:00 PM' | 'hh:mm a' | NULL
--> '17 +0530' | 'HH XXX' | NULL
--> '17 +0530' | 'HH Z' | '1970-01-01 11:30:00'
--> '17 +05:30' | 'HH XXX' | '1970-01-01 11:30:00'
--> '17 -08' | 'HH X' | '1970-01-02 01:00:00'
--> '17 Asia/Tokyo' | 'HH VV' | '1970-01-01 08:00:00'
--> '17 GMT+8' | 'HH O' | '1970-01-01 09:00:00'
--> '17 UTC' | 'HH z' | '1970-01-01 17:00:00'
--> '2023-366' | 'yyyy-DDD' | NULL
--> '2024 ' | 'yyyy' | NULL
--> '2024' | 'yyyy[-MM[-dd]]' | '2024-01-01 00:00:00'
--> '2024-' | 'yyyy[-MM]' | NULL
--> '2024-01-01 17 EST' | 'yyyy-MM-dd HH z' | '2024-01-01 22:00:00'
--> '2024-02-30' | 'yyyy-MM-dd' | NULL
--> '2024-03' | 'yyyy[-MM[-dd]]' | '2024-03-01 00:00:00'
--> '2024-03-09T17:00:00Z' | "yyyy-MM-dd'T'HH:mm:ssXXX" | '2024-03-09 17:00:00'
--> '2024-07-01 17 PDT' | 'yyyy-MM-dd HH z' | '2024-07-02 00:00:00'
--> '2024-366' | 'yyyy-DDD' | '2024-12-31 00:00:00'
--> '20240309' | 'yyyyMMdd' | '2024-03-09 00:00:00'
--> '20240309170501' | 'yyyyMMddHHmmss' | '2024-03-09 17:05:01'
--> '20240309170501123' | 'yyyyMMddHHmmssSSS' | NULL
--> '24' | 'HH' | NULL
--> '24' | 'kk' | '1970-01-01 00:00:00'
--> '3/9/2024' | 'M/d/yy' | NULL
--> '3/9/2024' | 'MM/dd/yyyy' | NULL
--> '3/9/24' | 'M/d/yy' | '2024-03-09 00:00:00'
--> '3092024' | 'Mddyyyy' | NULL
--> 'BC 44' | 'G y' | '-0043-01-01 00:00:00'
--> 'March 9, 2024' | 'MMM d, yyyy' | NULL
--> 'March 9, 2024' | 'MMMM d, yyyy' | '2024-03-09 00:00:00'
SELECT to_date('09.03.2024', 'dd.MM.yyyy'), to_date(20240309, 'yyyyMMdd'), to_date(TIMESTAMP '2024-03-09 10:00:00', 'y'), to_date('2024-3-9 x'), to_timestamp(1), to_timestamp_ntz('17 +05:30', 'HH XXX'), unix_timestamp('1970-01-02 00:00:00');
--: to_date(09.03.2024, dd.MM.yyyy): date | to_date(20240309, yyyyMMdd): date | to_date(TIMESTAMP '2024-03-09 10:00:00', y): date | to_date(2024-3-9 x): date | to_timestamp(1): timestamp | to_timestamp_ntz(17 +05:30, HH XXX): timestamp_ntz | unix_timestamp(1970-01-02 00:00:00, yyyy-MM-dd HH:mm:ss): bigint
--> 2024-03-09 | 2024-03-09 | 2024-03-09 | 2024-03-09 | 1970-01-01 00:00:01 | 1970-01-01 17:00:00 | 86400
SELECT to_date('2024-3-9', 'yyyy-MM-dd');
--! CANNOT_PARSE_TIMESTAMP
SELECT to_date('soon');
--! CAST_INVALID_INPUT
SELECT unix_timestamp('2024-03-09');
--! CANNOT_PARSE_TIMESTAMP

-- Patterns that Spark refuses.
SELECT date_format(DATE '2024-03-09', 'YYYY-MM-dd');
--! INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_PATTERN_RECOGNITION
SELECT date_format(DATE '2024-03-09', 'yyyy-MM-ddTHH');
--! INVALID_DATETIME_PATTERN.WITH_SUGGESTION
SELECT date_format(DATE '2024-03-09', 'qqqqq');
--! INVALID_DATETIME_PATTERN.LENGTH
SELECT date_format(DATE '2024-03-09', 'n');
--! INVALID_DATETIME_PATTERN.ILLEGAL_CHARACTER
SELECT to_date('Sat', 'E');
--! INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_PATTERN_RECOGNITION
