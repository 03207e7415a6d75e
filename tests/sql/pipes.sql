CREATE OR REPLACE TEMP VIEW crates AS SELECT * FROM VALUES (1, 'tea', 2), (1, 'oil', 3), (2, 'tea', 4) AS t(shop, item, held);

FROM crates |> WHERE held > 2 |> SELECT item, held * 2 AS twice |> ORDER BY twice DESC |> LIMIT 1;
--: item: string | twice: int
--> 'tea' | 8

TABLE crates |> EXTEND held + 1 AS more, more * 2 |> SET shop = shop * 10, held = shop + 1 |> DROP item;
--: shop: int | held: int | more: int | (lateralAliasReference(more) * 2): int
--> 10 | 11 | 3 | 6
--> 10 | 11 | 4 | 8
--> 20 | 21 | 5 | 10

FROM crates |> AS c |> SET held = 0 |> DROP shop |> SELECT c.item, held;
--: item: string | held: int
--> 'oil' | 0
--> 'tea' | 0
--> 'tea' | 0

FROM crates |> AGGREGATE sum(held) AS total, count(*) GROUP BY upper(item) AS name, 1;
--: name: string | shop: int | total: bigint | count(1): bigint
--> 'OIL' | 1 | 3 | 1
--> 'TEA' | 1 | 2 | 1
--> 'TEA' | 2 | 4 | 1

FROM crates |> JOIN (SELECT 2 AS shop, 'east' AS side) USING (shop) |> UNION ALL (SELECT 0, '', 0, '');
--: shop: int | item: string | held: int | side: string
--> 0 | '' | 0 | ''
--> 2 | 'tea' | 4 | 'east'

FROM crates |> PIVOT (sum(held) FOR item IN ('tea'));
--: shop: int | tea: bigint
--> 1 | 2
--> 2 | 4

SELECT (FROM crates |> AGGREGATE max(held)) + 1 AS most;
--: most: int
--> 5

FROM crates |> SELECT shop |> WHERE held > 0;
--! UNRESOLVED_COLUMN.WITH_SUGGESTION

FROM crates |> EXTEND sum(held);
--! PIPE_OPERATOR_CONTAINS_AGGREGATE_FUNCTION

FROM crates |> AGGREGATE shop GROUP BY shop;
--! PIPE_OPERATOR_AGGREGATE_EXPRESSION_CONTAINS_NO_AGGREGATE_FUNCTION

FROM crates |> SET other = 1;
--! UNRESOLVED_COLUMN.WITH_SUGGESTION
