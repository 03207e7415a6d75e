"""Four years of Seattle's weather: CSV and JSON in, Parquet and pandas out. Plain PySpark."""

import tempfile
from pathlib import Path

from pyspark.sql import SparkSession
from pyspark.sql import functions as F

DATA = Path(__file__).resolve().parent / "data"

spark = SparkSession.builder.appName("weather").getOrCreate()

observed = spark.read.csv(str(DATA / "seattle-weather.csv"), header=True, inferSchema=True)
seasons = spark.read.json(str(DATA / "seasons.json"))
days = (
    observed.withColumn("year", F.year("date"))
    .withColumn("month", F.month("date"))
    .join(seasons, "month")
)
days.printSchema()

print("The seasons, wettest first")
days.groupBy("season").agg(
    F.round(F.sum("precipitation"), 1).alias("total_mm"),
    F.count(F.when(F.col("precipitation") > 0, True)).alias("wet_days"),
    F.round(F.avg("temp_max"), 1).alias("mean_high"),
).orderBy(F.desc("total_mm")).show()

print("The hottest days of each year")
days.createOrReplaceTempView("days")
spark.sql("""
    SELECT year, date, temp_max
    FROM days AS today
    WHERE temp_max = (SELECT max(temp_max) FROM days WHERE year = today.year)
    ORDER BY date
""").show()

print("Days of frost, from Parquet, in pandas")
with tempfile.TemporaryDirectory() as folder:
    days.write.partitionBy("year").parquet(f"{folder}/days")
    frost = spark.read.parquet(f"{folder}/days").where("temp_min < 0")
    print(frost.groupBy("year").count().orderBy("year").toPandas())

spark.stop()
