CREATE TEMP VIEW doubles AS SELECT * FROM VALUES (double('NaN')), (double('Infinity')), (-0.0D), (1D), (NULL) AS t(x);
CREATE TEMP VIEW words AS SELECT * FROM VALUES (''), ('a'), ('abcd'), ('abcde'), ('a string of some length'), ('é'), (NULL) AS t(w);

-- NaN equals itself and is above everything else. The two zeros are equal.
SELECT x, x = 0, x = double('NaN'), x < double('NaN'), x >= double('Infinity'), 1 > x, x != x, x <=> NULL, isnan(x) FROM doubles;
--: x: double | (x = 0): boolean | (x = NaN): boolean | (x < NaN): boolean | (x >= Infinity): boolean | (1 > x): boolean | (NOT (x = x)): boolean | (x <=> NULL): boolean | isnan(x): boolean
--> -0.0 | true | false | true | false | true | false | false | false
--> 1.0 | false | false | true | false | false | false | false | false
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | true | false
--> inf | false | false | true | true | false | false | false | false
--> nan | false | true | false | true | false | false | false | true
SELECT w, w = 'abcd', w < 'abcde', w >= 'b', w = 'a string of some length', w BETWEEN 'a' AND 'abcd', w IS NULL, w IS NOT NULL FROM words;
--: w: string | (w = abcd): boolean | (w < abcde): boolean | (w >= b): boolean | (w = a string of some length): boolean | between(w, a, abcd): boolean | (w IS NULL): boolean | (w IS NOT NULL): boolean
--> '' | false | true | false | false | false | false | true
--> 'a string of some length' | false | true | false | true | true | false | true
--> 'a' | false | true | false | false | true | false | true
--> 'abcd' | true | true | false | false | true | false | true
--> 'abcde' | false | false | false | false | false | false | true
--> 'é' | false | false | true | false | false | false | true
--> NULL | NULL | NULL | NULL | NULL | NULL | true | false
SELECT true > false, 1 = 1.0, 1 = '1', 1Y < 2L, DATE '2024-01-02' > '2024-01-01', X'01' < X'FF', equal_null(NULL, 1), NOT NULL, 1 == 1;
--: (true > false): boolean | (1 = 1.0): boolean | (1 = 1): boolean | (1 < 2): boolean | (DATE '2024-01-02' > 2024-01-01): boolean | (X'01' < X'FF'): boolean | equal_null(NULL, 1): boolean | (NOT NULL): boolean | (1 = 1): boolean
--> true | true | true | true | true | true | false | NULL | true
SELECT array(1, 2) < array(1, 2, 0), array(1, NULL) = array(1, NULL), struct(1, 'b') > struct(1, 'a'), array(1) = array(1L);
--: (array(1, 2) < array(1, 2, 0)): boolean | (array(1, NULL) = array(1, NULL)): boolean | (struct(1, b) > struct(1, a)): boolean | (array(1) = array(1)): boolean
--> true | true | true | true
SELECT map(1, 2) = map(1, 2);
--! DATATYPE_MISMATCH.INVALID_ORDERING_TYPE
SELECT 1 = true;
--! DATATYPE_MISMATCH.BINARY_OP_DIFF_TYPES

-- A null in the list makes every miss unknown.
SELECT w, w IN ('a', 'é'), w IN ('a', NULL), w NOT IN ('a', NULL), 'a' IN (w, 'b') FROM words;
--: w: string | (w IN (a, é)): boolean | (w IN (a, NULL)): boolean | (NOT (w IN (a, NULL))): boolean | (a IN (w, b)): boolean
--> '' | false | NULL | NULL | false
--> 'a string of some length' | false | NULL | NULL | false
--> 'a' | true | true | false | true
--> 'abcd' | false | NULL | NULL | false
--> 'abcde' | false | NULL | NULL | false
--> 'é' | true | NULL | NULL | false
--> NULL | NULL | NULL | NULL | NULL
SELECT id IN (1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21) AS odd, id IN (1, 3, 5, 7, 9, 11, 13, 15, 17, 19, NULL) AS unknown FROM range(3);
--: odd: boolean | unknown: boolean
--> false | NULL
--> false | NULL
--> true | true
SELECT x, x IN (0, 2, 3, 4, 5, 6, 7, 8, 9, 10, double('NaN')) AS listed FROM doubles;
--: x: double | listed: boolean
--> -0.0 | true
--> 1.0 | false
--> NULL | NULL
--> inf | false
--> nan | true
SELECT 1 IN (1.0, '2'), struct(1, 2) IN (struct(1, 2));
--: (1 IN (1.0, 2)): boolean | (struct(1, 2) IN (struct(1, 2))): boolean
--> true | true
SELECT 1 IN (array(1));
--! DATATYPE_MISMATCH.DATA_DIFF_TYPES
