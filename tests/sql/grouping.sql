CREATE OR REPLACE TEMPORARY VIEW sales AS SELECT * FROM VALUES
  ('north', 'tea', 3, 2.50), ('north', 'jam', 1, 4.00), ('south', 'tea', 7, 2.25),
  ('south', 'tea', NULL, 2.75), (NULL, 'oil', 2, 9.10) AS t(region, item, units, price);

-- Keys by name, by position, by alias and by expression.
SELECT region, sum(units), count(*), count(units) FROM sales GROUP BY region;
--: region: string | sum(units): bigint | count(1): bigint | count(units): bigint
--> 'north' | 4 | 2 | 2
--> 'south' | 7 | 2 | 1
--> NULL | 2 | 1 | 1
SELECT upper(item) AS shout, max(price) FROM sales GROUP BY 1;
--: shout: string | max(price): decimal(3,2)
--> 'JAM' | 4.00
--> 'OIL' | 9.10
--> 'TEA' | 2.75
SELECT units % 2 AS odd, count(*) FROM sales GROUP BY odd;
--: odd: int | count(1): bigint
--> 0 | 1
--> 1 | 3
--> NULL | 1
SELECT (units + 1) * 2 FROM sales GROUP BY units + 1;
--: ((units + 1) * 2): int
--> 16
--> 4
--> 6
--> 8
--> NULL
SELECT 1 + units FROM sales GROUP BY units + 1;
--: (1 + units): int
--> 2
--> 3
--> 4
--> 8
--> NULL
SELECT s.region, REGION FROM sales s GROUP BY Region, s.region;
--: region: string | REGION: string
--> 'north' | 'north'
--> 'south' | 'south'
--> NULL | NULL
SELECT count(*) FROM sales GROUP BY region, item;
--: count(1): bigint
--> 1
--> 1
--> 1
--> 2

-- A column hides an alias of its name.
SELECT units % 2 AS units, count(*) FROM sales GROUP BY units;
--: units: int | count(1): bigint
--> 0 | 1
--> 1 | 1
--> 1 | 1
--> 1 | 1
--> NULL | 1

SELECT region, length(item), sum(units) + 1 FROM sales GROUP BY ALL;
--: region: string | length(item): int | (sum(units) + 1): bigint
--> 'north' | 3 | 5
--> 'south' | 3 | 8
--> NULL | 3 | 3
SELECT count(*) FROM sales GROUP BY ALL;
--: count(1): bigint
--> 5
SELECT units + count(*) FROM sales GROUP BY ALL;
--! UNRESOLVED_ALL_IN_GROUP_BY

-- Without keys there is one group, even of no rows. With a constant key there is none.
SELECT count(*), sum(units), 'all' FROM sales WHERE false;
--: count(1): bigint | sum(units): bigint | all: string
--> 0 | NULL | 'all'
SELECT count(*) FROM sales WHERE false GROUP BY 'all';
--: count(1): bigint

SELECT count(DISTINCT item), count(*) FILTER (WHERE units > 2), sum(units * price) FROM sales;
--: count(DISTINCT item): bigint | count(1) FILTER (WHERE (units > 2)): bigint | sum((units * price)): decimal(24,2)
--> 3 | 2 | 45.45
SELECT region, sum(units) AS total, total * 2 AS twice FROM sales GROUP BY region;
--: region: string | total: bigint | twice: bigint
--> 'north' | 4 | 8
--> 'south' | 7 | 14
--> NULL | 2 | 4

SELECT region FROM sales GROUP BY region HAVING sum(units) > 3;
--: region: string
--> 'north'
--> 'south'
SELECT region, sum(units) AS total FROM sales GROUP BY region HAVING total > 3 AND max(price) < 3;
--: region: string | total: bigint
--> 'south' | 7
SELECT count(*) FROM sales GROUP BY units + 1 HAVING units + 1 = 2;
--: count(1): bigint
--> 1
SELECT 'many' FROM sales HAVING count(*) > 4;
--: many: string
--> 'many'

-- In HAVING a key hides an alias of its name, but any other column does not.
SELECT count(*) AS units FROM sales GROUP BY units HAVING units > 2;
--: units: bigint
--> 1
--> 1
SELECT region, sum(units) AS units FROM sales GROUP BY region HAVING units > 3;
--: region: string | units: bigint
--> 'north' | 4
--> 'south' | 7

SELECT region FROM sales GROUP BY region ORDER BY sum(price) DESC;
--: region: string
--> NULL
--> 'north'
--> 'south'
SELECT sum(units) FROM sales GROUP BY region HAVING count(*) > 1 ORDER BY region DESC;
--: sum(units): bigint
--> 7
--> 4

SELECT region, item FROM sales GROUP BY region;
--! MISSING_AGGREGATION
SELECT region, count(*) FROM sales;
--! MISSING_GROUP_BY
SELECT region FROM sales GROUP BY 2;
--! GROUP_BY_POS_OUT_OF_RANGE
SELECT count(*) FROM sales GROUP BY 1;
--! GROUP_BY_POS_AGGREGATE
SELECT 1 FROM sales GROUP BY sum(units);
--! GROUP_BY_AGGREGATE
SELECT max(sum(units)) FROM sales;
--! NESTED_AGGREGATE_FUNCTION
SELECT * FROM sales WHERE sum(units) > 1;
--! INVALID_WHERE_CONDITION
SELECT region FROM sales GROUP BY region HAVING units > 1;
--! UNRESOLVED_COLUMN.WITH_SUGGESTION
SELECT region FROM sales GROUP BY region ORDER BY units;
--! UNRESOLVED_COLUMN.WITH_SUGGESTION
SELECT units + 1 AS more, sum(more) FROM sales GROUP BY units;
--! UNSUPPORTED_FEATURE.LATERAL_COLUMN_ALIAS_IN_AGGREGATE_FUNC
SELECT upper(DISTINCT item) FROM sales;
--! INVALID_SQL_SYNTAX.FUNCTION_WITH_UNSUPPORTED_SYNTAX
