CREATE OR REPLACE TEMP VIEW sales AS SELECT * FROM VALUES (1, 'tea', 2), (1, NULL, 3), (2, 'jam', 4), (2, 'tea', 4) AS t(shop, item, sold);

SELECT shop, item, grouping(shop), grouping_id(), grouping__id, count(*), sum(shop) FROM sales GROUP BY ROLLUP (shop, item);
--: shop: int | item: string | grouping(shop): tinyint | grouping_id(): bigint | grouping__id: bigint | count(1): bigint | sum(shop): bigint
--> 1 | 'tea' | 0 | 0 | 0 | 1 | 1
--> 1 | NULL | 0 | 0 | 0 | 1 | 1
--> 1 | NULL | 0 | 1 | 1 | 2 | 2
--> 2 | 'jam' | 0 | 0 | 0 | 1 | 2
--> 2 | 'tea' | 0 | 0 | 0 | 1 | 2
--> 2 | NULL | 0 | 1 | 1 | 2 | 4
--> NULL | NULL | 1 | 3 | 3 | 4 | 6

SELECT shop + 1, item, count(DISTINCT sold), max(sold) FROM sales GROUP BY shop + 1, item WITH CUBE;
--: (shop + 1): int | item: string | count(DISTINCT sold): bigint | max(sold): int
--> 2 | 'tea' | 1 | 2
--> 2 | NULL | 1 | 3
--> 2 | NULL | 2 | 3
--> 3 | 'jam' | 1 | 4
--> 3 | 'tea' | 1 | 4
--> 3 | NULL | 1 | 4
--> NULL | 'jam' | 1 | 4
--> NULL | 'tea' | 2 | 4
--> NULL | NULL | 1 | 3
--> NULL | NULL | 3 | 4

SELECT coalesce(shop, -1), shop IS NULL, sum(sold) FROM sales GROUP BY shop WITH ROLLUP;
--: coalesce(shop, -1): int | (shop IS NULL): boolean | sum(sold): bigint
--> -1 | true | 13
--> 1 | false | 5
--> 2 | false | 8

SELECT shop, item, sold, grouping_id(shop, item, sold) FROM sales GROUP BY shop, CUBE ((item, sold));
--: shop: int | item: string | sold: int | grouping_id(shop, item, sold): bigint
--> 1 | 'tea' | 2 | 0
--> 1 | NULL | 3 | 0
--> 1 | NULL | NULL | 3
--> 2 | 'jam' | 4 | 0
--> 2 | 'tea' | 4 | 0
--> 2 | NULL | NULL | 3

SELECT shop, grouping_id(), count(*) FROM sales GROUP BY GROUPING SETS (shop, (shop), (), ROLLUP (shop));
--: shop: int | grouping_id(): bigint | count(1): bigint
--> 1 | 0 | 2
--> 1 | 0 | 2
--> 1 | 0 | 2
--> 2 | 0 | 2
--> 2 | 0 | 2
--> 2 | 0 | 2
--> NULL | 1 | 4
--> NULL | 1 | 4

SELECT shop, item, count(*) FROM sales GROUP BY shop, item GROUPING SETS ((item));
--: shop: int | item: string | count(1): bigint
--> NULL | 'jam' | 1
--> NULL | 'tea' | 2
--> NULL | NULL | 1

SELECT shop AS s, item, sum(sold) FROM sales GROUP BY ROLLUP (s, 2) HAVING grouping(item) = 1 AND min(sold) > 1;
--: s: int | item: string | sum(sold): bigint
--> 1 | NULL | 5
--> 2 | NULL | 8
--> NULL | NULL | 13

SELECT sum(sold) FROM sales GROUP BY CUBE (shop, item) ORDER BY grouping_id() DESC, shop, item;
--: sum(sold): bigint
--> 13
--> 3
--> 4
--> 6
--> 5
--> 8
--> 3
--> 2
--> 4
--> 4

SELECT * FROM (SELECT shop, sum(sold) FROM sales GROUP BY ROLLUP (shop)) WHERE shop IS NULL;
--: shop: int | sum(sold): bigint
--> NULL | 13

SELECT a.shop, count(*) FROM sales a JOIN sales b USING (shop) GROUP BY ROLLUP (a.shop);
--: shop: int | count(1): bigint
--> 1 | 4
--> 2 | 4
--> NULL | 8

SELECT count(*) FROM sales WHERE shop > 5 GROUP BY GROUPING SETS (());
--: count(1): bigint
--> 0

SELECT grouping(shop) FROM sales GROUP BY shop;
--! UNSUPPORTED_GROUPING_EXPRESSION

SELECT grouping(item) FROM sales GROUP BY ROLLUP (shop);
--! GROUPING_COLUMN_MISMATCH

SELECT grouping_id(item, shop) FROM sales GROUP BY ROLLUP (shop, item);
--! GROUPING_ID_COLUMN_MISMATCH

SELECT item FROM sales GROUP BY ROLLUP (shop);
--! MISSING_AGGREGATION

SELECT coalesce(shop, 0) AS shop, sum(sold) FROM sales GROUP BY ROLLUP (shop) HAVING shop IS NOT NULL;
--: shop: int | sum(sold): bigint
--> 1 | 5
--> 2 | 8

SELECT DISTINCT shop, count(*) FILTER (WHERE sold > 2) FROM sales GROUP BY CUBE (shop, item) HAVING shop = 1;
--: shop: int | count(1) FILTER (WHERE (sold > 2)): bigint
--> 1 | 0
--> 1 | 1

SELECT 'all' AS scope, shop, count(*) FROM sales GROUP BY ROLLUP (1, 2);
--: scope: string | shop: int | count(1): bigint
--> 'all' | 1 | 2
--> 'all' | 2 | 2
--> 'all' | NULL | 4
--> NULL | NULL | 4

SELECT * FROM (SELECT upper(coalesce(item, '')) AS name, count(*) FROM sales GROUP BY ROLLUP (coalesce(item, ''))) WHERE name IS NULL;
--: name: string | count(1): bigint
--> NULL | 4
