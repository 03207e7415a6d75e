SELECT c, hex(encode('aé', c)), decode(encode('aé', c), c) FROM VALUES ('utf-8'), ('UTF-16'), ('utf-16le'), ('utf-16be'), ('utf-32'), ('iso-8859-1') AS t(c);
--: c: string | hex(encode(aé, c)): string | decode(encode(aé, c), c): string
--> 'UTF-16' | 'FEFF006100E9' | 'aé'
--> 'iso-8859-1' | '61E9' | 'aé'
--> 'utf-16be' | '006100E9' | 'aé'
--> 'utf-16le' | '6100E900' | 'aé'
--> 'utf-32' | '00000061000000E9' | 'aé'
--> 'utf-8' | '61C3A9' | 'aé'

SELECT encode('é', 'us-ascii');
--! MALFORMED_CHARACTER_CODING

SELECT decode(X'ff', 'utf-8');
--! MALFORMED_CHARACTER_CODING

SELECT decode(n, 1, 'one', NULL, 'none'), elt(2, 'a', n), mask('Ab-1é', NULL, 'q', 'd', '*'), quote('it\'s') FROM VALUES (1), (2), (NULL) AS t(n);
--: decode(n, 1, one, NULL, none): string | elt(2, a, n): string | mask(Ab-1é, NULL, q, d, *): string | quote(it's): string
--> 'none' | NULL | 'Aq*dq' | "'it\\'s'"
--> 'one' | '1' | 'Aq*dq' | "'it\\'s'"
--> NULL | '2' | 'Aq*dq' | "'it\\'s'"

SELECT s, hex(try_to_binary(s)), hex(try_to_binary(s, 'base64')) FROM VALUES ('abc'), ('YQ=='), ('YQ='), ('Y Q'), ('Y'), ('') AS t(s);
--: s: string | hex(try_to_binary(s)): string | hex(try_to_binary(s, base64)): string
--> '' | '' | ''
--> 'Y Q' | NULL | '61'
--> 'Y' | NULL | NULL
--> 'YQ=' | NULL | NULL
--> 'YQ==' | NULL | '61'
--> 'abc' | '0ABC' | '69B7'

SELECT s, soundex(s) FROM VALUES ('Ashcraft'), ('Tymczak'), ('Pfister'), ('1a'), ('') AS t(s);
--: s: string | soundex(s): string
--> '' | ''
--> '1a' | '1a'
--> 'Ashcraft' | 'A261'
--> 'Pfister' | 'P236'
--> 'Tymczak' | 'T522'

SELECT conv('-10', 16, 10), conv('-10', 16, -10), conv('12x', 10, 2), conv('1', 1, 2), conv('FFFFFFFFFFFFFFFF', 16, -10), width_bucket(1, 10, 0, 5), width_bucket(11, 0, 10, 5), width_bucket(1, 1, 1, 5), sign(INTERVAL '-1' DAY);
--: conv(-10, 16, 10): string | conv(-10, 16, -10): string | conv(12x, 10, 2): string | conv(1, 1, 2): string | conv(FFFFFFFFFFFFFFFF, 16, -10): string | width_bucket(1, 10, 0, 5): bigint | width_bucket(11, 0, 10, 5): bigint | width_bucket(1, 1, 1, 5): bigint | sign(INTERVAL '-1' DAY): double
--> '18446744073709551600' | '-16' | '1100' | NULL | '-1' | 5 | 6 | NULL | -1.0

SELECT n, concat_ws('|', '', to_char(n, '9,999.99'), to_char(n, 'S$0,000.00'), to_char(n, 'S9999'), to_char(n, '9999.99MI'), to_char(n, '9999.99PR'), to_char(n, 'MI9,999.99'), to_char(n, '$9999.99'), to_char(n, '9999.S'), to_char(n, '.99'), '') AS v FROM VALUES (0), (0.5), (-0.5), (-12), (1234.56), (12345) AS t(n);
--: n: decimal(12,2) | v: string
--> -0.50 | '|    0.50|-$0,000.50|-####|   0.50-|    <.50>|     -.50|$   0.50|####- |.50|'
--> -12.00 | '|   12.00|-$0,012.00|  -12|  12.00-|  <12.00>|   -12.00|$  12.00|  12- |.##|'
--> 0.00 | '|    0.00|+$0,000.00|    +|   0.00 |   0.00  |     0.00|$   0.00|   0+ |.00|'
--> 0.50 | '|    0.50|+$0,000.50|+####|   0.50 |   0.50  |     0.50|$   0.50|####+ |.50|'
--> 1234.56 | '|1,234.56|+$1,234.56|+####|1234.56 |1234.56  | 1,234.56|$1234.56|####+ |.##|'
--> 12345.00 | '|# ###.##|+$# ###.##|+####|####.## |####.##  | # ###.##|$####.##|####+ |.##|'

SELECT s, try_to_number(s, '9,999.99'), try_to_number(s, 'S000'), try_to_number(s, '$999PR') FROM VALUES ('1,234.5'), ('1234'), ('12'), ('-012'), ('<$12>'), ('$12'), ('.5'), ('1.234'), (' 12 '), ('') AS t(s);
--: s: string | try_to_number(s, 9,999.99): decimal(6,2) | try_to_number(s, S000): decimal(3,0) | try_to_number(s, $999PR): decimal(3,0)
--> ' 12 ' | 12.00 | NULL | NULL
--> '$12' | NULL | NULL | 12
--> '' | NULL | NULL | NULL
--> '-012' | NULL | -12 | NULL
--> '.5' | 0.50 | NULL | NULL
--> '1,234.5' | 1234.50 | NULL | NULL
--> '1.234' | NULL | NULL | NULL
--> '12' | 12.00 | NULL | NULL
--> '1234' | NULL | NULL | NULL
--> '<$12>' | NULL | NULL | -12

SELECT to_number('1', '9,,9');
--! INVALID_FORMAT.CONT_THOUSANDS_SEPS

SELECT to_number('x', '9');
--! INVALID_FORMAT.MISMATCH_INPUT

SELECT u, try_parse_url(u, 'PROTOCOL'), try_parse_url(u, 'USERINFO'), try_parse_url(u, 'HOST'), try_parse_url(u, 'AUTHORITY'), try_parse_url(u, 'FILE'), try_parse_url(u, 'QUERY', 'b'), try_parse_url(u, 'REF') FROM VALUES ('https://u:p@example.com:80/a%20b?ab=1&b=2#r'), ('http://a_b.example/x'), ('mailto:a@example.com'), ('/x?b='), ('a b'), ('http://[::1]:8/'), ('file:///x'), ('') AS t(u);
--: u: string | try_parse_url(u, PROTOCOL): string | try_parse_url(u, USERINFO): string | try_parse_url(u, HOST): string | try_parse_url(u, AUTHORITY): string | try_parse_url(u, FILE): string | try_parse_url(u, QUERY, b): string | try_parse_url(u, REF): string
--> '' | NULL | NULL | NULL | NULL | '' | NULL | NULL
--> '/x?b=' | NULL | NULL | NULL | NULL | '/x?b=' | '' | NULL
--> 'a b' | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> 'file:///x' | 'file' | NULL | NULL | NULL | '/x' | NULL | NULL
--> 'http://[::1]:8/' | 'http' | NULL | '[::1]' | '[::1]:8' | '/' | NULL | NULL
--> 'http://a_b.example/x' | 'http' | NULL | NULL | 'a_b.example' | '/x' | NULL | NULL
--> 'https://u:p@example.com:80/a%20b?ab=1&b=2#r' | 'https' | 'u:p' | 'example.com' | 'u:p@example.com:80' | '/a%20b?ab=1&b=2' | '2' | 'r'
--> 'mailto:a@example.com' | 'mailto' | NULL | NULL | NULL | NULL | NULL | NULL

SELECT url_encode('a b*~é'), url_decode('a+%C3%A9'), try_url_decode('%2'), is_valid_utf8(X'80'), hex(make_valid_utf8(X'61C262')), randstr(8, 3), uniform(5, 50, 3), uniform(0, 10.0, 1);
--: url_encode(a b*~é): string | url_decode(a+%C3%A9): string | try_url_decode(%2): string | is_valid_utf8(X'80'): boolean | hex(make_valid_utf8(X'61C262')): string | randstr(8, 3): string | uniform(5, 50, 3): int | uniform(0, 10.0, 1): decimal(3,1)
--> 'a+b*%7E%C3%A9' | 'a é' | NULL | false | '61EFBFBD62' | 'nurJIpH4' | 16 | 6.4

SELECT s, sentences(s), luhn_check(s) FROM VALUES ('Hi there! It\'s 3.5 a-b. x.y. Ok'), ('Mr. X paid 1,000.50, e.g. twice?! (Yes.) No'), ('18'), ('19'), (''), (NULL) AS t(s);
--: s: string | sentences(s, , ): array<array<string>> | luhn_check(s): boolean
--> "Hi there! It's 3.5 a-b. x.y. Ok" | [['Hi', 'there'], ["It's", '3.5', 'a-b', 'x.y'], ['Ok']] | false
--> '' | [] | false
--> '18' | [['18']] | true
--> '19' | [['19']] | false
--> 'Mr. X paid 1,000.50, e.g. twice?! (Yes.) No' | [['Mr'], ['X', 'paid', '1,000.50', 'e.g', 'twice'], ['Yes'], ['No']] | false
--> NULL | NULL | NULL

-- Numbers by a pattern of Java's DecimalFormat.
SELECT p, format_number(12332.123456, p), format_number(-0.5D, p), format_number(0, p), format_number(0.0349F, p)
FROM VALUES ('#.###'), ('#,##0.00'), (''), ('$#,###'), ('000000.0#'), ('#.00'), ('0.0%'), ('#,##0.0;(#)'), ('0.00E0'), ('##0.##E00'), ('#,####.'), ('\'#\'0 \'\''), ('¤0'), ('#'), ('.##'), ('x'), (NULL) t(p);
--: p: string | format_number(12332.123456, p): string | format_number(-0.5, p): string | format_number(0, p): string | format_number(0.0349, p): string
--> "'#'0 ''" | "#12332 '" | "-#0 '" | "#0 '" | "#0 '"
--> '##0.##E00' | '12.332E03' | '-500E-03' | '0E00' | '34.9E-03'
--> '#' | '12332' | '-0' | '0' | '0'
--> '#,####.' | '1,2332.' | '-0.' | '0.' | '0.'
--> '#,##0.00' | '12,332.12' | '-0.50' | '0.00' | '0.03'
--> '#,##0.0;(#)' | '12,332.1' | '(0.5)' | '0.0' | '0.0'
--> '#.###' | '12332.123' | '-0.5' | '0' | '0.035'
--> '#.00' | '12332.12' | '-.50' | '.00' | '.03'
--> '$#,###' | '$12,332' | '-$0' | '$0' | '$0'
--> '' | '12,332' | '-0' | '0' | '0'
--> '.##' | '12332.12' | '-.5' | '.0' | '.03'
--> '0.0%' | '1233212.3%' | '-50.0%' | '0.0%' | '3.5%'
--> '0.00E0' | '1.23E4' | '-5.00E-1' | '0.00E0' | '3.49E-2'
--> '000000.0#' | '012332.12' | '-000000.5' | '000000.0' | '000000.03'
--> 'x' | 'x12332' | '-x0' | 'x0' | 'x0'
--> '¤0' | '$12332' | '-$0' | '$0' | '$0'
--> NULL | NULL | NULL | NULL | NULL
SELECT format_number(c, '$#,##0.00') FROM VALUES (double('NaN')), (double('-inf')), (-0D), (0.125D), (0.135D), (1E21D), (-0.001D) t(c);
--: format_number(c, $#,##0.00): string
--> '$0.12'
--> '$0.14'
--> '$1,000,000,000,000,000,000,000.00'
--> '-$0.00'
--> '-$0.00'
--> '-$∞'
--> 'NaN'
