CREATE OR REPLACE TEMP VIEW stock AS SELECT * FROM VALUES (1, 'tea', 2, 1.5), (1, NULL, 3, NULL), (2, 'jam', 4, 1.0) AS t(shop, item, held, price);

SELECT * FROM stock PIVOT (sum(held), count(price) AS n FOR item IN ('tea', NULL, 'oil' AS none));
--: shop: int | tea_sum(held): bigint | tea_n: bigint | null_sum(held): bigint | null_n: bigint | none_sum(held): bigint | none_n: bigint
--> 1 | 2 | 1 | 3 | 0 | NULL | NULL
--> 2 | NULL | NULL | NULL | NULL | NULL | NULL

SELECT * FROM (SELECT shop, item FROM stock) PIVOT (count(*) FOR item IN ('tea', 'jam'));
--: shop: int | tea: bigint | jam: bigint
--> 1 | 1 | NULL
--> 2 | NULL | 1

SELECT * FROM stock PIVOT (count(price), first(item) FOR (shop, held) IN ((1, 2), (2, 4)));
--: {1, 2}_count(price): bigint | {1, 2}_first(item): string | {2, 4}_count(price): bigint | {2, 4}_first(item): string
--> 1 | 'tea' | 1 | 'jam'

SELECT * FROM stock PIVOT (sum(held * price) + 1 FOR shop IN (1, 2.0));
--: item: string | 1: decimal(24,1) | 2.0: decimal(24,1)
--> 'jam' | NULL | 5.0
--> 'tea' | 4.0 | NULL
--> NULL | NULL | NULL

SELECT * FROM stock PIVOT (abs(held) FOR shop IN (1));
--! _LEGACY_ERROR_TEMP_1006

SELECT * FROM stock PIVOT (sum(held) FOR shop IN (price));
--! NON_LITERAL_PIVOT_VALUES

SELECT * FROM stock UNPIVOT (amount FOR kind IN (held, price AS cost));
--: shop: int | item: string | kind: string | amount: decimal(11,1)
--> 1 | 'tea' | 'cost' | 1.5
--> 1 | 'tea' | 'held' | 2.0
--> 1 | NULL | 'held' | 3.0
--> 2 | 'jam' | 'cost' | 1.0
--> 2 | 'jam' | 'held' | 4.0

SELECT u.* FROM stock UNPIVOT INCLUDE NULLS (amount FOR kind IN (held, price)) AS u WHERE shop = 1;
--: shop: int | item: string | kind: string | amount: decimal(11,1)
--> 1 | 'tea' | 'held' | 2.0
--> 1 | 'tea' | 'price' | 1.5
--> 1 | NULL | 'held' | 3.0
--> 1 | NULL | 'price' | NULL

SELECT * FROM stock UNPIVOT ((a, b) FOR kind IN ((shop, held), (held, price) other));
--: item: string | kind: string | a: int | b: decimal(11,1)
--> 'jam' | 'other' | 4 | 1.0
--> 'jam' | 'shop_held' | 2 | 4.0
--> 'tea' | 'other' | 2 | 1.5
--> 'tea' | 'shop_held' | 1 | 2.0
--> NULL | 'other' | 3 | NULL
--> NULL | 'shop_held' | 1 | 3.0

SELECT * FROM stock UNPIVOT (amount FOR kind IN (held, item));
--! UNPIVOT_VALUE_DATA_TYPE_MISMATCH

SELECT * FROM stock UNPIVOT ((a, b) FOR kind IN ((shop, held, price)));
--! UNPIVOT_VALUE_SIZE_MISMATCH
