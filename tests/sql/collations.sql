-- Collations: names, precedence, comparing, grouping, sorting and functions.

CREATE OR REPLACE TEMP VIEW words AS SELECT id, w COLLATE UTF8_LCASE AS lcase, w COLLATE UNICODE_CI_AI AS loose, w COLLATE UNICODE AS uni, w AS plain FROM VALUES (1, 'apple'), (2, 'APPLE'), (3, 'Äpple'), (4, 'banana'), (5, 'Cherry '), (6, 'cherry'), (7, NULL) AS t(id, w);

SELECT 'a' COLLATE utf8_lcase, collate('a', 'unicode_ci'), 'a' COLLATE system.builtin.utf8_binary_rtrim, 'a' COLLATE UTF8_BINARY, collate(NULL, 'de_AI_ci');
--: collate(a, utf8_lcase): string collate UTF8_LCASE | collate(a, unicode_ci): string collate UNICODE_CI | collate(a, utf8_binary_rtrim): string collate UTF8_BINARY_RTRIM | collate(a, UTF8_BINARY): string | collate(NULL, de_AI_ci): string collate de_CI_AI
--> 'a' | 'a' | 'a' | 'a' | NULL

SELECT collation('a'), collation(NULL), collation('a' COLLATE sr_cyrl_srb_ai_ci_rtrim), typeof('a' COLLATE unicode_cs_as), CAST(1 AS STRING COLLATE UNICODE);
--: collation(a): string | collation(NULL): string | collation(collate(a, sr_cyrl_srb_ai_ci_rtrim)): string | typeof(collate(a, unicode_cs_as)): string | CAST(1 AS STRING COLLATE UNICODE): string collate UNICODE
--> 'SYSTEM.BUILTIN.UTF8_BINARY' | 'SYSTEM.BUILTIN.UTF8_BINARY' | 'SYSTEM.BUILTIN.sr_Cyrl_SRB_CI_AI_RTRIM' | 'string collate UNICODE' | '1'

SELECT 1 COLLATE UNICODE;
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE

SELECT collate('a', plain) FROM words;
--! NON_FOLDABLE_ARGUMENT

SELECT 'a' COLLATE UTF8_LCASE = 'A' COLLATE UNICODE;
--! COLLATION_MISMATCH.EXPLICIT

SELECT lcase = uni FROM words;
--! INDETERMINATE_COLLATION_IN_EXPRESSION

SELECT lcase = plain FROM words;
--! INDETERMINATE_COLLATION_IN_EXPRESSION

SELECT lcase FROM words UNION SELECT plain FROM words;
--! INCOMPATIBLE_COLUMN_TYPE

SELECT id, lcase = 'Apple' AS a, loose = 'Apple' AS b, uni < 'b' AS c, plain = 'CHERRY' COLLATE UTF8_LCASE_RTRIM AS d, lcase IN ('BANANA', 'x') AS e, lcase <=> NULL AS f, lcase BETWEEN 'B' AND 'C' AS g, lcase = plain COLLATE UTF8_BINARY AS h FROM words ORDER BY id;
--: id: int | a: boolean | b: boolean | c: boolean | d: boolean | e: boolean | f: boolean | g: boolean | h: boolean
--> 1 | true | true | true | false | false | false | false | true
--> 2 | true | true | true | false | false | false | false | true
--> 3 | false | true | true | false | false | false | false | true
--> 4 | false | false | false | false | true | false | true | true
--> 5 | false | false | false | true | false | false | false | true
--> 6 | false | false | false | true | false | false | false | true
--> 7 | NULL | NULL | NULL | NULL | NULL | true | NULL | NULL

SELECT 'İ' COLLATE UTF8_LCASE = 'i̇' AS a, 'ς' COLLATE UTF8_LCASE = 'Σ' AS b, 'ß' COLLATE UTF8_LCASE = 'ss' AS c, 'é' COLLATE UNICODE_AI = 'e' AS d, 'E' COLLATE UNICODE_AI = 'e' AS e, 'É' COLLATE UNICODE_CI = 'é' AS f, 'é' COLLATE UNICODE_CI = 'e' AS g, 1 = '1' COLLATE UNICODE AS h;
--: a: boolean | b: boolean | c: boolean | d: boolean | e: boolean | f: boolean | g: boolean | h: boolean
--> true | true | false | true | false | true | false | true

SELECT 'ä' COLLATE sv > 'z' AS a, 'ä' COLLATE de > 'z' AS b, 'ch' COLLATE cs > 'h' AS c, 'I' COLLATE tr_CI = 'ı' AS d, 'I' COLLATE en_CI = 'ı' AS e, '啊' COLLATE zh < '八' AS f, 'ñ' COLLATE es_AI = 'n' AS g;
--: a: boolean | b: boolean | c: boolean | d: boolean | e: boolean | f: boolean | g: boolean
--> true | false | true | true | false | true | false

SELECT id FROM words ORDER BY uni DESC, id;
--: id: int
--> 5
--> 6
--> 4
--> 3
--> 2
--> 1
--> 7

SELECT id FROM words ORDER BY lcase, id DESC LIMIT 4;
--: id: int
--> 7
--> 2
--> 1
--> 4

SELECT lower(lcase) AS word, count(*), sum(id) FROM words GROUP BY lcase ORDER BY 3, 2;
--: word: string collate UTF8_LCASE | count(1): bigint | sum(id): bigint
--> 'äpple' | 1 | 3
--> 'apple' | 2 | 3
--> 'banana' | 1 | 4
--> 'cherry ' | 1 | 5
--> 'cherry' | 1 | 6
--> NULL | 1 | 7

SELECT count(*), min(id) FROM words GROUP BY loose HAVING loose = 'APPLE';
--: count(1): bigint | min(id): int
--> 3 | 1

SELECT count(*) FROM (SELECT DISTINCT lcase FROM words) WHERE CAST(lcase AS STRING) IN ('apple', 'APPLE');
--: count(1): bigint
--> 1

SELECT count(DISTINCT lcase), count(DISTINCT loose), count(DISTINCT plain), min(uni), max(uni), max_by(id, uni), approx_count_distinct(lcase) FROM words;
--: count(DISTINCT lcase): bigint | count(DISTINCT loose): bigint | count(DISTINCT plain): bigint | min(uni): string collate UNICODE | max(uni): string collate UNICODE | max_by(id, uni): int | approx_count_distinct(lcase): bigint
--> 5 | 4 | 6 | 'apple' | 'Cherry ' | 5 | 5

SELECT count(*), grouping(loose) FROM words GROUP BY ROLLUP(loose) ORDER BY 1;
--: count(1): bigint | grouping(loose): tinyint
--> 1 | 0
--> 1 | 0
--> 1 | 0
--> 1 | 0
--> 3 | 0
--> 7 | 1

SELECT a.id, b.id FROM words a JOIN words b ON a.loose = b.loose AND a.id < b.id ORDER BY 1, 2;
--: id: int | id: int
--> 1 | 2
--> 1 | 3
--> 2 | 3

SELECT count(*) FROM words a JOIN words b USING (lcase);
--: count(1): bigint
--> 8

SELECT id FROM words WHERE lcase IN (SELECT upper(lcase) FROM words WHERE id IN (1, 6)) ORDER BY id;
--: id: int
--> 1
--> 2
--> 6

SELECT id, (SELECT count(*) FROM words b WHERE b.lcase = a.lcase) AS alike, 'BANANA' IN (SELECT lcase FROM words) AS found FROM words a ORDER BY id;
--: id: int | alike: bigint | found: boolean
--> 1 | 2 | true
--> 2 | 2 | true
--> 3 | 1 | true
--> 4 | 1 | true
--> 5 | 1 | true
--> 6 | 1 | true
--> 7 | 0 | true

SELECT count(*) FROM (SELECT lcase FROM words UNION SELECT upper(lcase) FROM words);
--: count(1): bigint
--> 6

SELECT count(*) FROM (SELECT lcase FROM words INTERSECT SELECT 'BANANA' COLLATE UTF8_LCASE);
--: count(1): bigint
--> 1

SELECT count(*) FROM (SELECT lcase FROM words EXCEPT ALL SELECT 'aPPle' COLLATE UTF8_LCASE);
--: count(1): bigint
--> 6

SELECT id, count(*) OVER (PARTITION BY loose) AS alike, rank() OVER (ORDER BY lcase) AS place, max(uni) OVER (ORDER BY id) AS last, lag(lcase, 1, 'none') OVER (ORDER BY id) AS before FROM words ORDER BY id;
--: id: int | alike: bigint | place: int | last: string collate UNICODE | before: string collate UTF8_LCASE
--> 1 | 3 | 2 | 'apple' | 'none'
--> 2 | 3 | 2 | 'APPLE' | 'apple'
--> 3 | 3 | 7 | 'Äpple' | 'APPLE'
--> 4 | 1 | 4 | 'banana' | 'Äpple'
--> 5 | 1 | 6 | 'Cherry ' | 'banana'
--> 6 | 1 | 5 | 'Cherry ' | 'Cherry '
--> 7 | 1 | 1 | 'Cherry ' | 'cherry'

SELECT upper(lcase) AS a, lcase || '!' AS b, substr(uni, 2) AS c, left(uni, 1) AS d, trim(loose) AS e, length(uni) AS f, md5(uni) AS g, concat_ws('-', uni, id) AS h, lpad(uni, 8, '.') AS i, to_json(struct(uni)) AS j, hash(lcase) AS k FROM words WHERE id = 5;
--: a: string collate UTF8_LCASE | b: string collate UTF8_LCASE | c: string collate UNICODE | d: string collate UNICODE | e: string collate UNICODE_CI_AI | f: int | g: string | h: string collate UNICODE | i: string collate UNICODE | j: string | k: int
--> 'CHERRY ' | 'Cherry !' | 'herry ' | 'C' | 'Cherry' | 7 | '9dd83a3d39c6840d3ebcd365d9726dce' | 'Cherry -5' | '.Cherry ' | '{"uni":"Cherry "}' | 1951269764

SELECT id, coalesce(lcase, 'NONE') = 'none' AS a, CASE lcase WHEN 'Banana' THEN uni ELSE 'other' END AS b, nullif(lcase, 'Apple') AS c, if(id > 3, lcase, 'x') AS d FROM words ORDER BY id;
--: id: int | a: boolean | b: string collate UNICODE | c: string collate UTF8_LCASE | d: string collate UTF8_LCASE
--> 1 | false | 'other' | NULL | 'x'
--> 2 | false | 'other' | NULL | 'x'
--> 3 | false | 'other' | 'Äpple' | 'x'
--> 4 | false | 'banana' | 'banana' | 'banana'
--> 5 | false | 'other' | 'Cherry ' | 'Cherry '
--> 6 | false | 'other' | 'cherry' | 'cherry'
--> 7 | true | 'other' | NULL | NULL

SELECT id, contains(lcase, 'Pp') AS a, startswith(lcase, 'ä') AS b, endswith(lcase, 'Le') AS c, lcase LIKE '_PP%' AS d, instr(lcase, 'E') AS e, locate('A', lcase, 3) AS f, lcase RLIKE '^[a-c]H' AS g, regexp_replace(lcase, 'p', '-') AS h FROM words ORDER BY id;
--: id: int | a: boolean | b: boolean | c: boolean | d: boolean | e: int | f: int | g: boolean | h: string collate UTF8_LCASE
--> 1 | true | false | true | true | 5 | 0 | false | 'a--le'
--> 2 | true | false | true | true | 5 | 0 | false | 'A--LE'
--> 3 | true | true | true | true | 5 | 0 | false | 'Ä--le'
--> 4 | false | false | false | false | 0 | 4 | false | 'banana'
--> 5 | false | false | false | false | 3 | 0 | true | 'Cherry '
--> 6 | false | false | false | false | 3 | 0 | true | 'cherry'
--> 7 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL

SELECT array(lcase, 'b') AS a, array_contains(array(lcase), 'APPLE') AS b, array_position(array('x', lcase), 'APPLE') AS c, array(lcase) = array('APPLE') AS d, named_struct('x', lcase).x = 'APPLE' AS e, map(1, lcase)[1] AS f, exists(array(lcase), w -> w = 'APPLE') AS g FROM words WHERE id = 1;
--: a: array<string collate UTF8_LCASE> | b: boolean | c: bigint | d: boolean | e: boolean | f: string collate UTF8_LCASE | g: boolean
--> ['apple', 'b'] | true | 2 | true | true | 'apple' | true

SELECT count(*) FROM (SELECT DISTINCT named_struct('w', array(lcase)) FROM words);
--: count(1): bigint
--> 6

SELECT w = 'APPLE' AS same FROM (SELECT explode(collect_list(lcase)) AS w FROM words WHERE id < 3);
--: same: boolean
--> true
--> true

SELECT array_sort(array('b' COLLATE UNICODE, 'C', NULL, 'a')) AS a, sort_array(array('b' COLLATE UTF8_LCASE, 'C', 'a'), false) AS b, array_max(array('b' COLLATE UNICODE, 'C')) AS c, array_min(array('B' COLLATE UNICODE, NULL, 'a')) AS d;
--: a: array<string collate UNICODE> | b: array<string collate UTF8_LCASE> | c: string collate UNICODE | d: string collate UNICODE
--> ['a', 'b', 'C', NULL] | ['C', 'b', 'a'] | 'C' | 'a'

SELECT id, greatest(uni, 'B') AS a, least(lcase, 'B', NULL) AS b FROM words ORDER BY id;
--: id: int | a: string collate UNICODE | b: string collate UTF8_LCASE
--> 1 | 'B' | 'apple'
--> 2 | 'B' | 'APPLE'
--> 3 | 'B' | 'B'
--> 4 | 'banana' | 'B'
--> 5 | 'Cherry ' | 'B'
--> 6 | 'cherry' | 'B'
--> 7 | 'B' | 'B'

SELECT from_json('{"a":"x"}', 'a STRING COLLATE UTF8_LCASE').a AS parsed;
--: parsed: string collate UTF8_LCASE
--> 'x'

SELECT * FROM collations() WHERE name IN ('UTF8_BINARY', 'UTF8_LCASE_RTRIM');
--: CATALOG: string | SCHEMA: string | NAME: string | LANGUAGE: string | COUNTRY: string | ACCENT_SENSITIVITY: string | CASE_SENSITIVITY: string | PAD_ATTRIBUTE: string | ICU_VERSION: string
--> 'SYSTEM' | 'BUILTIN' | 'UTF8_BINARY' | NULL | NULL | 'ACCENT_SENSITIVE' | 'CASE_SENSITIVE' | 'NO_PAD' | NULL
--> 'SYSTEM' | 'BUILTIN' | 'UTF8_LCASE_RTRIM' | NULL | NULL | 'ACCENT_SENSITIVE' | 'CASE_INSENSITIVE' | 'RTRIM' | NULL

SELECT count(*), md5(concat_ws(' ', collect_list(concat_ws('|', name, language, country, accent_sensitivity, case_sensitivity, pad_attribute)))) AS digest FROM collations();
--: count(1): bigint | digest: string
--> 1164 | '82579fea4c4de0a03e019b9c175ea59c'
