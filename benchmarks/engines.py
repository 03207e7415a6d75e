"""Starts each engine. Nothing is imported before it is needed, since start-up is timed too."""

import os
import tempfile

DISTRIBUTIONS = {"sail": "pysail", "spark": "pyspark"}

# Sail's server stops when it is collected.
servers = []


def api_of(engine: str) -> str:
    return engine if engine in ("duckdb", "polars") else "spark"


def start(engine: str, threads: int, megabytes: int = 0):
    """A DuckDB connection, the Polars module, or a SparkSession. Polars takes no budget."""
    if engine == "duckdb":
        import duckdb

        limit = {"memory_limit": f"{megabytes}MiB"} if megabytes else {}
        scratch = os.path.join(tempfile.gettempdir(), "duckdb")
        return duckdb.connect(config={"threads": threads, "temp_directory": scratch, **limit})
    if engine == "polars":
        os.environ["POLARS_MAX_THREADS"] = str(threads)
        import polars

        polars.Config.set_engine_affinity("streaming")
        return polars
    settings = {"firesteel": firesteel_settings, "sail": sail_settings, "spark": spark_settings}
    chosen = settings[engine](threads)
    if megabytes:
        chosen["spark.driver.memory"] = f"{megabytes}m"
    from pyspark.sql import SparkSession

    return SparkSession.builder.config(map=chosen).getOrCreate()


def firesteel_settings(threads: int) -> dict[str, str]:
    import firesteel

    firesteel.install()
    return {"spark.master": f"local[{threads}]"}


def sail_settings(threads: int) -> dict[str, str]:
    os.environ.update(RUST_LOG="off", SAIL_EXECUTION__DEFAULT_PARALLELISM=str(threads))
    from pysail.spark import SparkConnectServer

    server = SparkConnectServer("127.0.0.1", 0)
    server.start()
    servers.append(server)
    return {"spark.remote": f"sc://127.0.0.1:{server.listening_address[1]}"}


def spark_settings(threads: int) -> dict[str, str]:
    import sys

    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable)
    return {
        "spark.master": f"local[{threads}]",
        "spark.driver.memory": "8g",
        "spark.log.level": "OFF",
        "spark.sql.execution.arrow.pyspark.enabled": "true",
        "spark.sql.shuffle.partitions": str(2 * threads),
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
    }


def stop(engine: str, session) -> None:
    if api_of(engine) != "spark":
        return
    java = session.sparkContext._gateway.proc if engine == "spark" else None
    session.stop()
    if java:
        # The JVM ends with its input, and its peak memory is known only once it has ended.
        java.stdin.close()
        java.wait()
