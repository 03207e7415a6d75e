SELECT from_csv(c, 'a int, bad string, b string', map('columnNameOfCorruptRecord', 'bad')) AS v FROM VALUES ('1,x'), ('x,"y,z"'), ('1'), ('1,2,3'), (''), (NULL), ('2,') AS t(c);
--: v: struct<a:int,bad:string,b:string>
--> (1, '1', NULL)
--> (1, '1,2,3', '2')
--> (1, NULL, 'x')
--> (2, NULL, NULL)
--> (NULL, 'x,"y,z"', 'y,z')
--> (NULL, NULL, NULL)
--> NULL

SELECT from_csv('1;26/08/2015', 'a int, d date', map('sep', ';', 'dateFormat', 'dd/MM/yyyy')), length(from_csv('a\nb,c', 'a string, b string').a) AS n;
--: from_csv(1;26/08/2015): struct<a:int,d:date> | n: int
--> (1, 2015-08-26) | 3

SELECT from_csv('x', 'a int', map('mode', 'FAILFAST'));
--! MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION

SELECT to_csv(struct(1, 'a,b', NULL, '', DATE '2024-01-02')), to_csv(struct(array(1, NULL), map('a', 1), struct(1, 'x'))), to_csv(struct(1, 2), map('sep', '|'));
--: to_csv(struct(1, a,b, NULL, , DATE '2024-01-02')): string | to_csv(struct(array(1, NULL), map(a, 1), struct(1, x))): string | to_csv(struct(1, 2)): string
--> '1,"a,b",,"",2024-01-02' | '"[1,]",{a -> 1},"{1, x}"' | '1|2'

SELECT schema_of_csv('1,a,,2020-01-01,1.5'), schema_of_csv('1|true', map('sep', '|'));
--: schema_of_csv(1,a,,2020-01-01,1.5): string | schema_of_csv(1|true): string
--> 'STRUCT<_c0: INT, _c1: STRING, _c2: STRING, _c3: DATE, _c4: DOUBLE>' | 'STRUCT<_c0: INT, _c1: BOOLEAN>'
