CREATE TEMP VIEW doubles AS SELECT * FROM VALUES (2.5D), (-2.5D), (2.675D), (0.125D), (-0.004D), (1234.5D), (1e300D), (double('NaN')), (NULL) AS t(x);

-- A double is rounded by the digits that it prints as.
SELECT x, round(x), bround(x), round(x, 2), bround(x, 2), round(x, -2), round(x, 400) FROM doubles;
--: x: double | round(x, 0): double | bround(x, 0): double | round(x, 2): double | bround(x, 2): double | round(x, -2): double | round(x, 400): double
--> -0.004 | 0.0 | 0.0 | 0.0 | 0.0 | 0.0 | -0.004
--> -2.5 | -3.0 | -2.0 | -2.5 | -2.5 | 0.0 | -2.5
--> 0.125 | 0.0 | 0.0 | 0.13 | 0.12 | 0.0 | 0.125
--> 1234.5 | 1235.0 | 1234.0 | 1234.5 | 1234.5 | 1200.0 | 1234.5
--> 1e+300 | 1e+300 | 1e+300 | 1e+300 | 1e+300 | 1e+300 | 1e+300
--> 2.5 | 3.0 | 2.0 | 2.5 | 2.5 | 0.0 | 2.5
--> 2.675 | 3.0 | 3.0 | 2.68 | 2.68 | 0.0 | 2.675
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> nan | nan | nan | nan | nan | nan | nan
SELECT ceil(x), floor(x) FROM doubles WHERE x <> 1e300;
--: CEIL(x): bigint | FLOOR(x): bigint
--> -2 | -3
--> 0 | -1
--> 0 | 0
--> 1 | 0
--> 1235 | 1234
--> 3 | 2
--> 3 | 2
SELECT ceil(x) FROM doubles;
--! ARITHMETIC_OVERFLOW
SELECT round(2.5F), round(1.005F, 2), round('2.5'), round(1.5, NULL), round(25, -1), bround(25L, -1), round(-15Y, -1), round(5, 2), round(5, -50);
--: round(2.5, 0): float | round(1.005, 2): float | round(2.5, 0): double | round(1.5, NULL): decimal(2,0) | round(25, -1): int | bround(25, -1): bigint | round(-15, -1): tinyint | round(5, 2): int | round(5, -50): int
--> 3.0 | 1.0 | 3.0 | NULL | 30 | 20 | -20 | 5 | 0
SELECT round(9.95, 1), bround(9.85, 1), round(1.25, 5), round(-123.45, -1), round(1.5, -5), round(0.5);
--: round(9.95, 1): decimal(3,1) | bround(9.85, 1): decimal(3,1) | round(1.25, 5): decimal(4,2) | round(-123.45, -1): decimal(4,0) | round(1.5, -5): decimal(6,0) | round(0.5, 0): decimal(1,0)
--> 10.0 | 9.8 | 1.25 | -120 | 0 | 1
SELECT ceil(-1.5), floor(-1.5), ceiling(1.01), ceil(7), ceil(1.55, 1), floor(1.55D, 1), ceil(15, -1), floor(-15L, -1);
--: CEIL(-1.5): decimal(2,0) | FLOOR(-1.5): decimal(2,0) | ceiling(1.01): decimal(2,0) | CEIL(7): bigint | ceil(1.55, 1): decimal(3,1) | floor(1.55, 1): decimal(17,1) | ceil(15, -1): decimal(11,0) | floor(-15, -1): decimal(21,0)
--> -1 | -2 | 2 | 7 | 1.6 | 1.5 | 20 | -20
SELECT round(127Y, -1);
--! ARITHMETIC_OVERFLOW
SELECT round(1.5, id) FROM range(1);
--! DATATYPE_MISMATCH.NON_FOLDABLE_INPUT

-- A logarithm outside its domain is null, and any other function is NaN.
SELECT x, sqrt(x), ln(x), log(x), log10(x), log2(x), log1p(x), log(2, x), exp(x), sign(x), signum(x), rint(x), cbrt(x) FROM doubles;
--: x: double | SQRT(x): double | ln(x): double | LOG(E(), x): double | LOG10(x): double | LOG2(x): double | LOG1P(x): double | LOG(2, x): double | EXP(x): double | sign(x): double | SIGNUM(x): double | rint(x): double | CBRT(x): double
--> -0.004 | nan | NULL | NULL | NULL | NULL | -0.00400802139754 | NULL | 0.996007989344 | -1.0 | -1.0 | -0.0 | -0.158740105197
--> -2.5 | nan | NULL | NULL | NULL | NULL | NULL | NULL | 0.0820849986239 | -1.0 | -1.0 | -2.0 | -1.3572088083
--> 0.125 | 0.353553390593 | -2.07944154168 | -2.07944154168 | -0.903089986992 | -3.0 | 0.117783035656 | -3.0 | 1.13314845307 | 1.0 | 1.0 | 0.0 | 0.5
--> 1234.5 | 35.1354521815 | 7.11842130879 | 7.11842130879 | 3.09149109427 | 10.2697111211 | 7.11923102543 | 10.2697111211 | inf | 1.0 | 1.0 | 1234.0 | 10.7274631516
--> 1e+300 | 1e+150 | 690.775527898 | 690.775527898 | 300.0 | 996.578428466 | 690.775527898 | 996.578428466 | inf | 1.0 | 1.0 | 1e+300 | 1e+100
--> 2.5 | 1.58113883008 | 0.916290731874 | 0.916290731874 | 0.397940008672 | 1.32192809489 | 1.2527629685 | 1.32192809489 | 12.1824939607 | 1.0 | 1.0 | 2.0 | 1.3572088083
--> 2.675 | 1.63554272338 | 0.983949380348 | 0.983949380348 | 0.427323786357 | 1.41953889151 | 1.30155313266 | 1.41953889151 | 14.5123498396 | 1.0 | 1.0 | 3.0 | 1.38816554927
--> NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL | NULL
--> nan | nan | nan | nan | nan | nan | nan | nan | nan | nan | nan | nan | nan
SELECT pow(2, 10), power(-8, 1 / 3), pow(1, double('NaN')), pow(NULL, 0), hypot(3, 4), atan2(-0.0D, -1), e(), pi(), factorial(20), factorial(21);
--: pow(2, 10): double | POWER(-8, (1 / 3)): double | pow(1, NaN): double | pow(NULL, 0): double | HYPOT(3, 4): double | ATAN2(-0.0, -1): double | E(): double | PI(): double | factorial(20): bigint | factorial(21): bigint
--> 1024.0 | nan | nan | NULL | 5.0 | 3.14159265359 | 2.71828182846 | 3.14159265359 | 2432902008176640000 | NULL
SELECT sin(1), cos(1), tan(1), cot(1), sec(1), csc(1), asin(2), acos(0.5), atan(1), sinh(1), cosh(1), tanh(1), asinh(1), acosh(2), atanh(0.5), degrees(1), radians(90), expm1(1);
--: SIN(1): double | COS(1): double | TAN(1): double | COT(1): double | SEC(1): double | CSC(1): double | ASIN(2): double | ACOS(0.5): double | ATAN(1): double | SINH(1): double | COSH(1): double | TANH(1): double | ASINH(1): double | ACOSH(2): double | ATANH(0.5): double | DEGREES(1): double | RADIANS(90): double | EXPM1(1): double
--> 0.841470984808 | 0.540302305868 | 1.55740772465 | 0.642092615934 | 1.85081571768 | 1.18839510578 | nan | 1.0471975512 | 0.785398163397 | 1.17520119364 | 1.54308063482 | 0.761594155956 | 0.88137358702 | 1.31695789692 | 0.549306144334 | 57.2957795131 | 1.57079632679 | 1.71828182846
SELECT sqrt(true);
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT sqrt(1, 2);
--! WRONG_NUM_ARGS.WITHOUT_SUGGESTION
SELECT min(r) >= 0, max(r) < 1, count(DISTINCT r) FROM (SELECT rand() AS r FROM range(100));
--: (min(r) >= 0): boolean | (max(r) < 1): boolean | count(DISTINCT r): bigint
--> true | true | 100

SELECT ln(3), ln(1), ln(4.9e-324), ln(1.0000001), ln(double('inf')), log10(1000), log10(0.001), pow(2, 0.5);
--: ln(3): double | ln(1): double | ln(4.9E-324): double | ln(1.0000001): double | ln(inf): double | LOG10(1000): double | LOG10(0.001): double | pow(2, 0.5): double
--> 1.09861228867 | 0.0 | -744.440071921 | 9.99999950584e-08 | inf | 3.0 | -3.0 | 1.41421356237

SELECT sum(hash(ln(x), log10(x), log2(x), log(3, x), exp(x), expm1(x), pow(x, 1.7), atan(x), asin(x / 5), ln(x * 1e-310))) AS digits
FROM (SELECT id / 1237 AS x FROM range(1, 5001));
--: digits: bigint
--> -118619011031
