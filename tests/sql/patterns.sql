CREATE TEMP VIEW words AS SELECT * FROM VALUES (''), ('50%'), ('a_b'), ('Forest green'), ('no special pending requests here'), ('requests are special'), ('é\nz'), (NULL) AS t(w);

SELECT w, w LIKE '', w LIKE '%', w LIKE 'Fo%', w LIKE 'Forest%n', w LIKE '%green', w LIKE '%special%requests%', w NOT LIKE '%e%' FROM words;
--: w: string | w LIKE : boolean | w LIKE %: boolean | w LIKE Fo%: boolean | w LIKE Forest%n: boolean | w LIKE %green: boolean | w LIKE %special%requests%: boolean | (NOT w LIKE %e%): boolean
--> '' | true | true | false | false | false | false | true
--> '50%' | false | true | false | false | false | false | true
--> 'Forest green' | false | true | true | true | true | false | false
--> 'a_b' | false | true | false | false | false | false | true
--> 'no special pending requests here' | false | true | false | false | false | true | false
--> 'requests are special' | false | true | false | false | false | false | false
--> 'é\nz' | false | true | false | false | false | false | true
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
SELECT w, w LIKE '___', w LIKE '%\\%', w LIKE 'a/_b' ESCAPE '/', w ILIKE 'FOREST%', '50 percent' LIKE w, w LIKE NULL FROM words;
--: w: string | w LIKE ___: boolean | w LIKE %\\%: boolean | w LIKE a/_b ESCAPE '/': boolean | ilike(w, FOREST%): boolean | 50 percent LIKE w: boolean | w LIKE NULL: boolean
--> '' | false | false | false | false | false | NULL
--> '50%' | true | true | false | false | true | NULL
--> 'Forest green' | false | false | false | true | false | NULL
--> 'a_b' | true | false | true | false | false | NULL
--> 'no special pending requests here' | false | false | false | false | false | NULL
--> 'requests are special' | false | false | false | false | false | NULL
--> 'é\nz' | true | false | false | false | false | NULL
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL
SELECT 'aba' LIKE 'ab%ba', 'abba' LIKE 'ab%ba', 'a.c' LIKE 'a.c', 'abc' LIKE 'a.c';
--: aba LIKE ab%ba: boolean | abba LIKE ab%ba: boolean | a.c LIKE a.c: boolean | abc LIKE a.c: boolean
--> false | true | true | false
SELECT 'a' LIKE 'a\\';
--! INVALID_FORMAT.ESC_AT_THE_END
SELECT 'a' LIKE '\\a';
--! INVALID_FORMAT.ESC_IN_THE_MIDDLE

-- Regular expressions are Java's: its classes are ASCII, and `$` also matches before a last line break.
SELECT w, w RLIKE '^\\d+%$', w RLIKE '(?i)^forest', regexp_like(w, '^\\w'), regexp_count(w, 'e.'), regexp_substr(w, 's\\w+'), regexp_instr(w, 'e') FROM words;
--: w: string | RLIKE(w, ^\\d+%$): boolean | RLIKE(w, (?i)^forest): boolean | REGEXP_LIKE(w, ^\\w): boolean | regexp_count(w, e.): int | regexp_substr(w, s\\w+): string | regexp_instr(w, e, 0): int
--> '' | false | false | false | 0 | NULL | 0
--> '50%' | true | false | true | 0 | NULL | 0
--> 'Forest green' | false | true | true | 2 | 'st' | 4
--> 'a_b' | false | false | true | 0 | NULL | 0
--> 'no special pending requests here' | false | false | true | 5 | 'special' | 6
--> 'requests are special' | false | false | true | 4 | 'sts' | 2
--> 'é\nz' | false | false | false | 0 | NULL | 0
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL
SELECT 'a\n' RLIKE 'a$' AS c1, 'a\r' RLIKE 'a.' AS c2, 'a\n' RLIKE '(?s)a.' AS c3, 'a+b' RLIKE '\\Qa+b\\E' AS c4, '<a>' RLIKE '\\<a\\>' AS c5, 'é' RLIKE '\\p{Alpha}' AS c6, 'é' RLIKE '\\p{L}' AS c7;
--: c1: boolean | c2: boolean | c3: boolean | c4: boolean | c5: boolean | c6: boolean | c7: boolean
--> true | false | true | true | true | false | true
SELECT 'a-b.c' RLIKE '^[\\w-.]+$' AS c1, 'abab' RLIKE '(ab)\\1' AS c2, 'ab' RLIKE 'a(?!b)' AS c3, 'aa' RLIKE 'a++a' AS c4, ']' RLIKE '[]]' AS c5, 'b' RLIKE '[a-c&&[^b]]' AS c6, ' ' RLIKE '[^\\S]' AS c7, '-' RLIKE '[+--]' AS c8, 'A' RLIKE '\\u0041' AS c9;
--: c1: boolean | c2: boolean | c3: boolean | c4: boolean | c5: boolean | c6: boolean | c7: boolean | c8: boolean | c9: boolean
--> true | true | false | false | true | false | true | true | true
SELECT 'a' RLIKE '(';
--! INVALID_PARAMETER_VALUE.PATTERN
SELECT regexp_extract(w, '(\\w+) (\\w+)', 2), regexp_extract(w, '(x)?e'), regexp_extract(w, '\\d+', 0), regexp_extract_all(w, '(\\w)e') FROM words;
--: regexp_extract(w, (\\w+) (\\w+), 2): string | regexp_extract(w, (x)?e, 1): string | regexp_extract(w, \\d+, 0): string | regexp_extract_all(w, (\\w)e, 1): array<string>
--> '' | '' | '' | []
--> '' | '' | '' | []
--> '' | '' | '' | []
--> '' | '' | '50' | []
--> 'are' | '' | '' | ['r', 'u', 'r', 'p']
--> 'green' | '' | '' | ['r', 'r']
--> 'special' | '' | '' | ['p', 'p', 'r', 'u', 'h', 'r']
--> NULL | NULL | NULL | NULL
SELECT regexp_extract('a', 'a', 1);
--! INVALID_PARAMETER_VALUE.REGEX_GROUP_INDEX
SELECT regexp_replace(w, '\\s+', '_'), regexp_replace(w, '(\\w)(e)', '$2$1'), regexp_replace(w, '(^.)', '$1\\$'), regexp_replace(w, 'e', 'E', 6) FROM words;
--: regexp_replace(w, \\s+, _, 1): string | regexp_replace(w, (\\w)(e), $2$1, 1): string | regexp_replace(w, (^.), $1\\$, 1): string | regexp_replace(w, e, E, 6): string
--> '' | '' | '' | ''
--> '50%' | '50%' | '5$0%' | '50%'
--> 'Forest_green' | 'Foerst geren' | 'F$orest green' | 'Forest grEEn'
--> 'a_b' | 'a_b' | 'a$_b' | 'a_b'
--> 'no_special_pending_requests_here' | 'no sepcial epnding erqeusts eher' | 'n$o special pending requests here' | 'no spEcial pEnding rEquEsts hErE'
--> 'requests_are_special' | 'erqeusts aer sepcial' | 'r$equests are special' | 'requests arE spEcial'
--> 'é_z' | 'é\nz' | 'é$\nz' | 'é\nz'
--> NULL | NULL | NULL | NULL
SELECT regexp_replace('abc', 'b*', '-'), regexp_replace('ab', '(a)', '$10'), regexp_replace('1234567', '(?<=\\d)(?=(\\d{3})+$)', ','), regexp_replace('$1,0', '[$,]', '');
--: regexp_replace(abc, b*, -, 1): string | regexp_replace(ab, (a), $10, 1): string | regexp_replace(1234567, (?<=\\d)(?=(\\d{3})+$), ,, 1): string | regexp_replace($1,0, [$,], , 1): string
--> '-a--c-' | 'a0b' | '1,234,567' | '10'
SELECT regexp_replace('a', 'a', '$2');
--! INVALID_REGEXP_REPLACE

-- `split` keeps empty parts at the end.
SELECT split(w, ' '), split(w, 'e|s', 3), split(w, '', 3) FROM words;
--: split(w,  , -1): array<string> | split(w, e|s, 3): array<string> | split(w, , 3): array<string>
--> NULL | NULL | NULL
--> [''] | [''] | ['']
--> ['50%'] | ['50%'] | ['5', '0', '%']
--> ['Forest', 'green'] | ['For', '', 't green'] | ['F', 'o', 'rest green']
--> ['a_b'] | ['a_b'] | ['a', '_', 'b']
--> ['no', 'special', 'pending', 'requests', 'here'] | ['no ', 'p', 'cial pending requests here'] | ['n', 'o', ' special pending requests here']
--> ['requests', 'are', 'special'] | ['r', 'qu', 'sts are special'] | ['r', 'e', 'quests are special']
--> ['é\nz'] | ['é\nz'] | ['é', '\n', 'z']
SELECT split('a,,b,', ','), split('a|b', '\\|'), split('a|b', '|'), split('a.b', '.'), split('aXbX', '(?=X)'), split('é', '');
--: split(a,,b,, ,, -1): array<string> | split(a|b, \\|, -1): array<string> | split(a|b, |, -1): array<string> | split(a.b, ., -1): array<string> | split(aXbX, (?=X), -1): array<string> | split(é, , -1): array<string>
--> ['a', '', 'b', ''] | ['a', 'b'] | ['a', '|', 'b', ''] | ['', '', '', ''] | ['a', 'Xb', 'X'] | ['é']
