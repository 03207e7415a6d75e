CREATE TEMP VIEW items AS SELECT CAST(price AS DECIMAL(15, 2)) AS price, CAST(rate AS DECIMAL(15, 2)) AS rate
FROM VALUES (104949.50, 0.10), (-0.05, 0.03), (9999999999999.99, -9999999999999.99), (NULL, 0) AS t(price, rate);

-- An integer literal counts only the digits that it has.
SELECT price + rate, price - 1, price * 100, price * (1 - rate), price * (1 - rate) * (1 + rate / 100) FROM items WHERE price < 1e6;
--: (price + rate): decimal(16,2) | (price - 1): decimal(16,2) | (price * 100): decimal(19,2) | (price * (1 - rate)): decimal(32,4) | ((price * (1 - rate)) * (1 + (rate / 100))): decimal(38,6)
--> -0.02 | -1.05 | -5.00 | -0.0485 | -0.048515
--> 104949.60 | 104948.50 | 10494950.00 | 94454.5500 | 94549.004550
SELECT price * rate, price + 0.00001, price / rate, price div rate, price % rate, pmod(price, 7), -price, abs(price) FROM items;
--: (price * rate): decimal(31,4) | (price + 0.00001): decimal(19,5) | (price / rate): decimal(33,18) | (price div rate): bigint | (price % rate): decimal(15,2) | pmod(price, 7): decimal(3,2) | (- price): decimal(15,2) | abs(price): decimal(15,2)
--> -0.0015 | -0.04999 | -1.666666666666666667 | -1 | -0.02 | 6.95 | 0.05 | 0.05
--> -99999999999999800000000000.0001 | 9999999999999.99001 | -1.000000000000000000 | -1 | 0.00 | 2.99 | -9999999999999.99 | 9999999999999.99
--> 10494.9500 | 104949.50001 | 1049495.000000000000000000 | 1049495 | 0.00 | 5.50 | -104949.50 | 104949.50
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
SELECT 1.5 + 1Y, 1.5 + 1L, 1.5 + CAST(id AS INT), 1.5 * id, 1.5 + 1F, 1.5 + '1', 1.5 + NULL FROM range(1);
--: (1.5 + 1): decimal(5,1) | (1.5 + 1): decimal(3,1) | (1.5 + CAST(id AS INT)): decimal(12,1) | (1.5 * id): decimal(23,1) | (1.5 + 1.0): double | (1.5 + 1): double | (1.5 + NULL): decimal(3,1)
--> 2.5 | 2.5 | 1.5 | 0.0 | 2.5 | 2.5 | NULL

-- Past 38 digits, places are rounded off half up, down to six.
SELECT 2 / 3.0, -2.0 / 3, 1.0 / 8000000, 12345678901234567890.123456789012345678 * 1.000000000000000005;
--: (2 / 3.0): decimal(8,6) | (-2.0 / 3): decimal(7,6) | (1.0 / 8000000): decimal(10,9) | (12345678901234567890.123456789012345678 * 1.000000000000000005): decimal(38,16)
--> 0.666667 | -0.666667 | 0.000000125 | 12345678901234567951.8518512951851851
SELECT CAST(1 AS DECIMAL(38, 18)) / CAST(3 AS DECIMAL(38, 18)), CAST(0.5 AS DECIMAL(38, 38)) + CAST(1 AS DECIMAL(38, 0));
--: (CAST(1 AS DECIMAL(38,18)) / CAST(3 AS DECIMAL(38,18))): decimal(38,6) | (CAST(0.5 AS DECIMAL(38,38)) + CAST(1 AS DECIMAL(38,0))): decimal(38,6)
--> 0.333333 | 1.500000
SELECT 9999999999999999999999999999999999999 - 0.5, 99999999999999999999999999999999999999 % 0.7;
--: (9999999999999999999999999999999999999 - 0.5): decimal(38,1) | (99999999999999999999999999999999999999 % 0.7): decimal(1,1)
--> 9999999999999999999999999999999999998.5 | 0.3
SELECT 99999999999999999999999999999999999999 + 1;
--! NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION
SELECT 1e30BD * 1e30BD;
--! NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION
SELECT 1e35BD / 0.001;
--! NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION
SELECT 1.0 / 0;
--! DIVIDE_BY_ZERO
SELECT try_add(99999999999999999999999999999999999999, 1), try_divide(1.0, 0), try_multiply(1.5, 2);
--: try_add(99999999999999999999999999999999999999, 1): decimal(38,0) | try_divide(1.0, 0): decimal(7,6) | try_multiply(1.5, 2): decimal(4,1)
--> NULL | NULL | 3.0

-- Comparisons take no notice of scale or width.
SELECT price = 104949.5, price < 24, price > -0.051, price * price > rate, price IN (-0.050, 1) FROM items;
--: (price = 104949.5): boolean | (price < 24): boolean | (price > -0.051): boolean | ((price * price) > rate): boolean | (price IN (-0.050, 1)): boolean
--> NULL | NULL | NULL | NULL | NULL
--> false | false | true | true | false
--> false | true | true | false | true
--> true | false | true | true | false
