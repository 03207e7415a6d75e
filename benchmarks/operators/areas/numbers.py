"""Arithmetic, conditions and casts."""

from benchmarks.operators.case import condition, expression

SOME_NUMBERS = ", ".join(str(number * 37) for number in range(200))

CASES = [
    expression("integer arithmetic", "(id * 3 + dense) % 1000 - tiny", by="sum"),
    expression("double arithmetic", "measure * measure / (tiny + 1) - measure", by="sum"),
    expression(
        "sqrt, ln and exp", "sqrt(measure) + ln(measure + 1) + exp(-measure / 999)", by="sum"
    ),
    expression("power", "pow(measure, 1.5)", polars=lambda pl: pl.col("measure").pow(1.5)),
    expression("rounding doubles", "round(measure, 2)"),
    expression("floor", "floor(measure)", by="sum"),
    expression(
        "decimal multiplication",
        "price * (1 - rate)",
        polars=(lambda pl: pl.col("price").cast(pl.Decimal(18, 6)) * (1 - pl.col("rate"))),
        by="sum",
    ),
    # DuckDB divides as doubles, and can fall just short of a whole quotient.
    expression("decimal division", "round(price / rate)"),
    expression(
        "rounding decimals",
        "round(price, 1)",
        polars=(lambda pl: pl.col("price").round(1, "half_away_from_zero")),
        by="sum",
    ),
    expression(
        "case",
        "case when measure < 100 then tiny when measure < 500 then dense else nullable end",
    ),
    expression(
        "case of strings, as a DataFrame",
        "case when measure < 100 then 'low' when measure < 500 then 'middle' else 'high' end",
        frame=lambda F: (
            F.when(F.col("measure") < 100, "low")
            .when(F.col("measure") < 500, "middle")
            .otherwise("high")
        ),
    ),
    expression("case with arithmetic", "case when flag then measure * 2 else id + 1 end"),
    expression("coalesce", "coalesce(nullable, dense)"),
    expression("greatest", "greatest(tiny, nullable, dense % 500)", by="sum"),
    condition("and, or", "(tiny < 30 and measure > 200) or (flag and dense > 50000)"),
    condition("in, of numbers", f"id % 10000 in ({SOME_NUMBERS})"),
    condition("in, of strings", "digits in ('1', '22', '333', '123456789', '987654321')"),
    expression("integer to string", "cast(sparse as string)"),
    expression("double to string", "cast(measure + 1 as string)"),
    expression("decimal to string", "cast(price as string)"),
    expression("decimal to double", "cast(price as double)", by="sum"),
    expression("double to decimal", "cast(measure as decimal(12, 3))"),
    expression(
        "timestamp to string",
        "length(cast(moment as string)) > 0",
        "length(moment::timestamp::varchar) > 0",
    ),
    expression("string to integer", "cast(digits as bigint)", by="sum"),
    expression("string to double", "cast(digits as double)", by="sum"),
    expression("string to decimal", "cast(digits as decimal(14, 2))", by="sum"),
    expression(
        "string to timestamp",
        "cast(moment_text as timestamp)",
        polars=lambda pl: pl.col("moment_text").str.to_datetime(cache=False),
    ),
]
