SELECT from_xml(x, 'a int, b array<string>, _k double, bad string', map('columnNameOfCorruptRecord', 'bad')) AS v FROM VALUES ('<r k="1.5"><b>x</b><a> 1 </a><b/></r>'), ('<r><b>x</b><a>one</a><b>y</b></r>'), ('<r><a>1'), (''), (NULL), ('<r><A>1</A><a>2</a></r>'), ('<r><a>1</a><a>x</a></r>') AS t(x);
--: v: struct<a:int,b:array<string>,_k:double,bad:string>
--> (1, NULL, NULL, '<r><a>1</a><a>x</a></r>')
--> (1, ['x', ''], 1.5, NULL)
--> (2, NULL, NULL, NULL)
--> (NULL, NULL, NULL, '')
--> (NULL, NULL, NULL, '<r><a>1')
--> (NULL, ['x'], NULL, '<r><b>x</b><a>one</a><b>y</b></r>')
--> NULL

SELECT from_xml('<r><s x="1">t</s><m k="1"><a>2</a><a>3</a></m><t>p <b x="1">1&amp;</b><c/></t></r>', 's struct<_VALUE:string,_x:int>, m map<string,int>, t string') AS v;
--: v: struct<s:struct<_VALUE:string,_x:int>,m:map<string,int>,t:string>
--> (('t', 1), {'_k': 1, 'a': 3}, 'p <b x="1">1&</b><c></c>')

SELECT from_xml('<r><b>1</b><f>1,000.5</f><d>1.25</d><y>[61 62]</y><day>2020-01-31</day><at>2020-01-31T10:00:00+01:00</at></r>', 'b boolean, f double, d decimal(4,1), y binary, day date, at timestamp') AS v;
--: v: struct<b:boolean,f:double,d:decimal(4,1),y:binary,day:date,at:timestamp>
--> (true, 1000.5, 1.3, X'6162', 2020-01-31, 2020-01-31 09:00:00)

SELECT from_xml('<r><a>1</a><x>2</x><y><z>1</z></y></r>', 'a int, xs_any array<string>') AS v;
--: v: struct<a:int,xs_any:array<string>>
--> (1, ['2', '<z>1</z>'])

SELECT from_xml('<p:r xmlns:p="u" p:k="2"><p:a> N </p:a><p:b> N</p:b></p:r>', '`@k` int, a string, b string', map('ignoreNamespace', 'true', 'attributePrefix', '@', 'nullValue', ' N', 'ignoreSurroundingSpaces', 'false')) AS v;
--: v: struct<@k:int,a:string,b:string>
--> (2, ' N ', NULL)

SELECT from_xml('<!DOCTYPE r [<!ENTITY e "v">]><r><a>&e;</a></r>', 'a string') AS v, from_xml('<r><a>&#233;&lt;<![CDATA[<&]]></a></r>', 'a string') AS w;
--: v: struct<a:string> | w: struct<a:string>
--> (NULL) | ('é<<&')

SELECT from_xml('<r><a>x</a></r>', 'a int', map('mode', 'FAILFAST'));
--! MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION

SELECT from_xml('<r/>', 'array<int>');
--! DATATYPE_MISMATCH.INVALID_XML_SCHEMA

SELECT from_xml('<r/>', 'a map<int,int>');
--! DATATYPE_MISMATCH.INVALID_XML_MAP_KEY_TYPE

SELECT to_json(from_xml(x, 'variant')) AS v FROM VALUES ('<r x="1">u<a>1</a><A>b</A><c>1.50</c><e>true</e><f/><g z="">t</g></r>'), ('<r>5</r>'), ('<r/>'), ('<r><a>1') AS t(x);
--: v: string
--> '5'
--> 'null'
--> '{"_VALUE":"u","_x":1,"a":[1,"b"],"c":1.5,"e":true,"f":null,"g":{"_VALUE":"t","_z":""}}'
--> NULL

SELECT schema_of_xml('<r><a>1</a><b>1.5</b><c>TRUE</c><d>2020-01-01</d><e>2020-01-01 10:00:00</e><f>10:00:00</f><g/><h>1d</h><i>NaN</i></r>') AS v;
--: v: string
--> 'STRUCT<a: BIGINT, b: DOUBLE, c: BOOLEAN, d: DATE, e: TIMESTAMP, f: TIME(6), g: STRING, h: STRING, i: STRING>'

SELECT schema_of_xml('<r x="1">t<a y="2">3</a><a>2.5</a><b z=""/><b z="1"/>u<c>1</c><c><d/></c></r>') AS v;
--: v: string
--> 'STRUCT<_VALUE: ARRAY<STRING>, _x: BIGINT, a: ARRAY<STRUCT<_VALUE: DOUBLE, _y: BIGINT>>, b: ARRAY<STRUCT<_z: STRING>>, c: ARRAY<STRING>>'

SELECT schema_of_xml('<r x="1"><a y="1">1.50</a></r>', map('prefersDecimal', 'true', 'excludeAttribute', 'true')) AS v, schema_of_xml('<r><a>1</a></r>', map('inferSchema', 'false')) AS w, schema_of_xml('<r><a>1') AS x;
--: v: string | w: string | x: string
--> 'STRUCT<a: DECIMAL(3,2)>' | 'STRUCT<a: STRING>' | 'STRUCT<_corrupt_record: STRING>'

SELECT to_xml(named_struct('_x', 'a"<\n', 'a', '<&>]]>', 'n', NULL, 'e', '', 'l', array(1, NULL), 'll', array(array(1, 2), array()), 'm', map('k', 1, '_j', 2), 's', named_struct('_VALUE', 1, '_y', 2), 'b', X'6162', 't', TIMESTAMP'2020-01-01 00:00:00')) AS v;
--: v: string
--> '<ROW x="a&quot;&lt;&#xa;">\n    <a>&lt;&amp;>]]&gt;</a>\n    <e></e>\n    <l>1</l>\n    <ll>\n        <item>1</item>\n        <item>2</item>\n    </ll>\n    <ll/>\n    <m j="2">\n        <k>1</k>\n    </m>\n    <s y="2">1</s>\n    <b>[61 62]</b>\n    <t>2020-01-01T00:00:00.000Z</t>\n</ROW>'

SELECT to_xml(named_struct('_x', NULL, 'l', array(array(1, NULL))), map('nullValue', 'N', 'rowTag', 'r', 'arrayElementName', 'i', 'indent', '')) AS v;
--: v: string
--> '<r x="N"><l><i>1</i><i>N</i></l></r>\n'

SELECT to_xml(parse_json('{"_x":1,"a":[1,{"b":null}],"c":{"_VALUE":1.50,"_y":"q"},"e":{}}')) AS v;
--: v: string
--> '<ROW x="1">\n    <a>1</a>\n    <a>\n        <b/>\n    </a>\n    <c y="q">1.5</c>\n    <e/>\n</ROW>'

SELECT xpath(x, '//b/text()|//@k') AS texts, xpath(x, 'a/b') AS elements, xpath_boolean(x, 'a/b[2]') AS second, xpath_int(x, 'sum(//b)') AS total, xpath_string(x, 'a') AS whole FROM VALUES ('<a k="v"><b>1</b><b>2.5</b></a>'), ('<a><b>x</b></a>'), (''), (NULL) AS t(x);
--: texts: array<string> | elements: array<string> | second: boolean | total: int | whole: string
--> NULL | NULL | NULL | NULL | NULL
--> NULL | NULL | NULL | NULL | NULL
--> ['v', '1', '2.5'] | [NULL, NULL] | true | 3 | '12.5'
--> ['x'] | [NULL] | false | 0 | 'x'

SELECT xpath_string(x, '(//b)[last()]') AS a, xpath_string(x, '//b[@id > 1]/@id') AS b, xpath_string(x, 'name(//c/preceding::*[1])') AS c, xpath_string(x, '//c/ancestor::*[1]/@id') AS d, xpath_long(x, 'count(//b[1] | a/d)') AS e, xpath_string(x, 'a/b[1]/following-sibling::text()') AS f FROM VALUES ('<a><b id="1">1</b><b id="2">2<c>x</c></b>t<d><b id="3">3</b></d></a>') AS t(x);
--: a: string | b: string | c: string | d: string | e: bigint | f: string
--> '3' | '2' | 'b' | '2' | 3 | 't'

SELECT xpath_string('<a/>', 'concat(substring("12345", 1.5, 2.6), translate("abc", "ab", "x"), normalize-space(" p  q "), 1 div 0, -0, 5 mod -2, round(-2.5), 1 = 1 = 1)') AS v;
--: v: string
--> '234xcp qInfinity01-2true'

SELECT xpath_short('<a>70000.7</a>', 'a') AS a, xpath_double('<a>1e3</a>', 'a') AS b, xpath_float('<a> -1.5 </a>', 'a') AS c, xpath_string('<p:a xmlns:p="u"><p:b>1</p:b></p:a>', 'a/b') AS d, xpath('<a/>', '') AS e;
--: a: smallint | b: double | c: float | d: string | e: array<string>
--> 4464 | nan | -1.5 | '1' | NULL

SELECT xpath_string('<a/>', p) FROM VALUES ('a') AS t(p);
--! DATATYPE_MISMATCH.NON_FOLDABLE_INPUT
