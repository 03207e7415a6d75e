CREATE TEMP VIEW words AS SELECT * FROM VALUES (''), (' a b '), ('héllo wörld'), ('a string that is not inline'), (NULL) AS t(w);

-- Positions and lengths count characters, from 1.
SELECT w, length(w), octet_length(w), substring(w, 2, 3), substr(w, -4), substring(w, 0, 2), substring(w, -7, 4), substring(w, 3, -1), substring(w, 3), left(w, 2), right(w, 4), right(w, -1) FROM words;
--: w: string | length(w): int | octet_length(w): int | substring(w, 2, 3): string | substr(w, -4, 2147483647): string | substring(w, 0, 2): string | substring(w, -7, 4): string | substring(w, 3, -1): string | substring(w, 3, 2147483647): string | left(w, 2): string | right(w, 4): string | right(w, -1): string
--> ' a b ' | 5 | 5 | 'a b' | 'a b ' | ' a' | ' a' | '' | ' b ' | ' a' | 'a b ' | ''
--> '' | 0 | 0 | '' | '' | '' | '' | '' | '' | '' | '' | ''
--> 'a string that is not inline' | 27 | 27 | ' st' | 'line' | 'a ' | ' inl' | '' | 'string that is not inline' | 'a ' | 'line' | ''
--> 'héllo wörld' | 11 | 13 | 'éll' | 'örld' | 'hé' | 'o wö' | '' | 'llo wörld' | 'hé' | 'örld' | ''
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
SELECT upper(w), lower(w), initcap(w), reverse(w), trim(w), ltrim(w), rtrim(w), trim(BOTH 'hé ad' FROM w), btrim(w, 'ae'), ascii(w) FROM words;
--: upper(w): string | lower(w): string | initcap(w): string | reverse(w): string | trim(w): string | ltrim(w): string | rtrim(w): string | TRIM(BOTH hé ad FROM w): string | btrim(w, ae): string | ascii(w): int
--> ' A B ' | ' a b ' | ' A B ' | ' b a ' | 'a b' | 'a b ' | ' a b' | 'b' | ' a b ' | 32
--> '' | '' | '' | '' | '' | '' | '' | '' | '' | 0
--> 'A STRING THAT IS NOT INLINE' | 'a string that is not inline' | 'A String That Is Not Inline' | 'enilni ton si taht gnirts a' | 'a string that is not inline' | 'a string that is not inline' | 'a string that is not inline' | 'string that is not inline' | ' string that is not inlin' | 97
--> 'HÉLLO WÖRLD' | 'héllo wörld' | 'Héllo Wörld' | 'dlröw olléh' | 'héllo wörld' | 'héllo wörld' | 'héllo wörld' | 'llo wörl' | 'héllo wörld' | 104
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
SELECT lpad(w, 7, 'é-'), rpad(w, 7), lpad(w, -1, 'x'), rpad(w, 7, ''), repeat(w, 2), replace(w, 'l', 'LL'), replace(w, ' '), replace(w, '', 'x'), translate(w, 'löa', '10'), overlay(w PLACING '_' FROM 2 FOR 3) FROM words;
--: lpad(w, 7, é-): string | rpad(w, 7,  ): string | lpad(w, -1, x): string | rpad(w, 7, ): string | repeat(w, 2): string | replace(w, l, LL): string | replace(w,  , ): string | replace(w, , x): string | translate(w, löa, 10): string | overlay(w, _, 2, 3): string
--> 'a strin' | 'a strin' | '' | 'a strin' | 'a string that is not inlinea string that is not inline' | 'a string that is not inLLine' | 'astringthatisnotinline' | 'a string that is not inline' | ' string tht is not in1ine' | 'a_ring that is not inline'
--> 'héllo w' | 'héllo w' | '' | 'héllo w' | 'héllo wörldhéllo wörld' | 'héLLLLo wörLLd' | 'héllowörld' | 'héllo wörld' | 'hé11o w0r1d' | 'h_o wörld'
--> 'é- a b ' | ' a b   ' | '' | ' a b ' | ' a b  a b ' | ' a b ' | 'ab' | ' a b ' | '  b ' | ' _ '
--> 'é-é-é-é' | '       ' | '' | '' | '' | '' | '' | '' | '' | '_'
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
SELECT instr(w, 'l'), instr(w, ''), locate('l', w, 5), locate('l', w, 0), locate('l', w, NULL), position('ö' IN w), contains(w, 'llo w'), startswith(w, 'a str'), endswith(w, 'd'), contains('a b c', trim(w)) FROM words;
--: instr(w, l): int | instr(w, ): int | locate(l, w, 5): int | locate(l, w, 0): int | locate(l, w, NULL): int | locate(ö, w, 1): int | contains(w, llo w): boolean | startswith(w, a str): boolean | endswith(w, d): boolean | contains(a b c, trim(w)): boolean
--> 0 | 1 | 0 | 0 | 0 | 0 | false | false | false | true
--> 0 | 1 | 0 | 0 | 0 | 0 | false | false | false | true
--> 24 | 1 | 24 | 0 | 0 | 0 | false | true | false | false
--> 3 | 1 | 10 | 0 | 0 | 8 | true | false | true | false
--> NULL | NULL | NULL | NULL | 0 | NULL | NULL | NULL | NULL | NULL
SELECT substring_index(w, ' ', 2), substring_index(w, ' ', -1), substring_index(w, '', 1), split_part(w, ' ', 2), split_part(w, ' ', -1), split_part(w, '', 1), split_part(w, ' ', 9) FROM words;
--: substring_index(w,  , 2): string | substring_index(w,  , -1): string | substring_index(w, , 1): string | split_part(w,  , 2): string | split_part(w,  , -1): string | split_part(w, , 1): string | split_part(w,  , 9): string
--> ' a' | '' | '' | 'a' | '' | ' a b ' | ''
--> '' | '' | '' | '' | '' | '' | ''
--> 'a string' | 'inline' | '' | 'string' | 'inline' | 'a string that is not inline' | ''
--> 'héllo wörld' | 'wörld' | '' | 'wörld' | 'wörld' | 'héllo wörld' | ''
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL
SELECT split_part('a', ',', 0);
--! INVALID_INDEX_OF_ZERO
SELECT upper('straße'), lower('ΟΔΟΣ'), initcap('aB c-d'), length(12.50), substring(X'010203', 2, 1), lpad(X'01', 3), concat(X'01', X'02'), levenshtein('kitten', 'sitting'), find_in_set('b', 'a,b');
--: upper(straße): string | lower(ΟΔΟΣ): string | initcap(aB c-d): string | length(12.50): int | substring(X'010203', 2, 1): binary | lpad(X'01', 3, X'00'): binary | concat(X'01', X'02'): binary | levenshtein(kitten, sitting): int | find_in_set(b, a,b): int
--> 'STRASSE' | 'οδος' | 'Ab C-d' | 5 | X'02' | X'000001' | X'0102' | 3 | 2

-- `concat` is null if any part is, and `concat_ws` leaves nulls out.
SELECT concat(w, '|', 1), w || w, concat_ws('-', w, NULL, array('x', NULL, w), 2), concat_ws(w, 'a', 'b'), array_join(array(w, 'z'), ','), array_join(array(w, 'z'), ',', '?') FROM words;
--: concat(w, |, 1): string | concat(w, w): string | concat_ws(-, w, NULL, array(x, NULL, w), 2): string | concat_ws(w, a, b): string | array_join(array(w, z), ,): string | array_join(array(w, z), ,, ?): string
--> ' a b |1' | ' a b  a b ' | ' a b -x- a b -2' | 'a a b b' | ' a b ,z' | ' a b ,z'
--> 'a string that is not inline|1' | 'a string that is not inlinea string that is not inline' | 'a string that is not inline-x-a string that is not inline-2' | 'aa string that is not inlineb' | 'a string that is not inline,z' | 'a string that is not inline,z'
--> 'héllo wörld|1' | 'héllo wörldhéllo wörld' | 'héllo wörld-x-héllo wörld-2' | 'ahéllo wörldb' | 'héllo wörld,z' | 'héllo wörld,z'
--> '|1' | '' | '-x--2' | 'ab' | ',z' | ',z'
--> NULL | NULL | 'x-2' | NULL | 'z' | '?,z'
SELECT concat(), concat_ws('-');
--: concat(): string | concat_ws(-): string
--> '' | ''
SELECT upper(array('a'));
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE

SELECT chr(65), chr(-1), char(233), hex(-1), hex('é'), unhex('F41'), unhex('G'), bin(5), base64(repeat('a', 60)), space(2);
--: chr(65): string | chr(-1): string | char(233): string | hex(-1): string | hex(é): string | unhex(F41): binary | unhex(G): binary | bin(5): string | base64(repeat(a, 60)): string | space(2): string
--> 'A' | '' | 'é' | 'FFFFFFFFFFFFFFFF' | 'C3A9' | X'0F41' | NULL | '101' | 'YWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFh\r\nYWFh' | '  '
SELECT format_number(1234567.891D, 2), format_number(2.675D, 2), format_number(-0.001D, 2), format_number(2.5, 0), format_number(1000, 1), format_number(1e25D, 0), format_number(1, -1);
--: format_number(1234567.891, 2): string | format_number(2.675, 2): string | format_number(-0.001, 2): string | format_number(2.5, 0): string | format_number(1000, 1): string | format_number(1.0E25, 0): string | format_number(1, -1): string
--> '1,234,567.89' | '2.67' | '-0.00' | '2' | '1,000.0' | '10,000,000,000,000,000,000,000,000' | NULL
SELECT format_string('%5d|%-5d|%05d|%,d|%+d|%x|%X|%o|%(d', 1, 2, -3, 1234567, 5, -1, 255L, 8, -4) AS integers;
--: integers: string
--> '    1|2    |-0003|1,234,567|+5|ffffffff|FF|10|(4)'
SELECT format_string('%.2f|%8.1f|%,.2f|%e|%.1E|%.0f|%f', 2.675D, 0.25D, 1234.5D, 1234.5D, 0.0996D, 0.5D, 1.5F) AS reals;
--: reals: string
--> '2.68|     0.3|1,234.50|1.234500e+03|1.0E-01|1|1.500000'
SELECT printf('%s|%5s|%.2s|%S|%b|%d|%%|%1$s|%<s', 1D, 'a', 'abc', 'a', NULL, NULL) AS others;
--: others: string
--> '1.0|    a|ab|A|false|null|%|1.0|1.0'

-- Base32, similarity, and later occurrences.
SELECT to_base32(c), string(from_base32(lower(to_base32(c)))) FROM VALUES (''), ('f'), ('fo'), ('foo'), ('foob'), ('fooba'), ('foobé') t(c);
--: to_base32(c): string | from_base32(lower(to_base32(c))): string
--> '' | ''
--> 'MY======' | 'f'
--> 'MZXQ====' | 'fo'
--> 'MZXW6===' | 'foo'
--> 'MZXW6YQ=' | 'foob'
--> 'MZXW6YTB' | 'fooba'
--> 'MZXW6YWDVE======' | 'foobé'
SELECT hex(from_base32(c)) FROM VALUES ('M!Z X=W6'), ('M'), ('MZX'), ('MZXW6Y'), ('MZXW6YTBO'), ('01') t(c);
--: hex(from_base32(c)): string
--> ''
--> '03'
--> '66'
--> '66'
--> '666F6F'
--> '666F6F62610B'
SELECT jaro_winkler_similarity(a, b) FROM VALUES ('MARTHA', 'MARHTA'), ('', ''), ('a', ''), ('abcdef', 'bcadef'), ('😀a', '😀b'), ('DICKSONX', 'DIXON'), ('a', NULL) t(a, b);
--: jaro_winkler_similarity(a, b): double
--> 0.0
--> 0.813333333333
--> 0.822222222222
--> 0.916666666667
--> 0.961111111111
--> 1.0
--> NULL
SELECT s, n, instr('éaaébaa', 'a', s, n), instr('aaaa', 'aa', s, n), instr('ab', '', s) FROM VALUES (1, 1), (2, 3), (0, 1), (-1, 1), (-3, 2), (-9, 1), (9, 1), (-2147483648, 1) t(s, n);
--: s: int | n: int | instr(éaaébaa, a, s, n): int | instr(aaaa, aa, s, n): int | instr(ab, , s, 1): int
--> -1 | 1 | 7 | 3 | 1
--> -2147483648 | 1 | 0 | 0 | 1
--> -3 | 2 | 2 | 1 | 1
--> -9 | 1 | 0 | 0 | 1
--> 0 | 1 | 0 | 0 | 1
--> 1 | 1 | 2 | 1 | 1
--> 2 | 3 | 6 | 0 | 1
--> 9 | 1 | 0 | 0 | 1
SELECT instr('a', 'a', 1, 0);
--! INVALID_PARAMETER_VALUE.OCCURRENCE
