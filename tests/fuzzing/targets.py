"""The parsers that firesteel has of its own: valid samples for each, and a way to reach it.

A sample is a tuple of inputs, each of which may be damaged. Each is `str` or `bytes`.
"""

import io
import itertools
import sys
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq

from .tables import make_table

JSON = [
    '{"a": 1, "b": [1.5e3, null, -0.0], "c": {"d": "x\\u00e9\\n", "e": true}, "t": "2024-02-29"}',
    '[{\'a\': 12345678901234567890, "b": [NaN], /* note */ c: {}}, {"a": 007, "t": 17}]',
]
XML = [
    '<r id="1"><a>1</a><b>1.5</b><b/><c k="&lt;&#233;"><d><![CDATA[x]]></d><!-- note --></c></r>',
    '<?xml version="1.0"?><r xmlns:n="u"><n:a>2</n:a>text<t>2024-02-29</t><c><e>true</e></c></r>',
]
CSV = [
    'a,b,c,t\n1,2.5,"x ""y"", z",2024-02-29\r\n-7,1e3,"two\nlines",\n,NaN,é\\",2024-01-01 10:00\n',
    "sep=;\nA title\n\na; b; c\n1; 2,5; 'x'\n# note\n12345678901234567890; 1.000,5; \"\"\n",
]
SCHEMA = "a BIGINT, b ARRAY<DOUBLE>, c STRUCT<d: STRING, e: BOOLEAN>, t TIMESTAMP, v VARIANT"
FLAT_SCHEMA = "a INT, b DECIMAL(9, 2), c STRING, t DATE"
TYPES = [
    SCHEMA,
    "`a b` MAP<VARCHAR(3), DECIMAL(38, 18)> NOT NULL COMMENT 'x', i INTERVAL DAY TO SECOND",
    "STRUCT<s: STRING COLLATE UNICODE_CI, t: TIME(3), g: GEOMETRY(4326), c: CHAR(2)>",
]
COMMANDS = [
    (
        "CREATE TABLE d.t (a INT DEFAULT 1, b STRING) USING csv OPTIONS (header 'true')"
        " PARTITIONED BY (b) CLUSTERED BY (a) INTO 4 BUCKETS COMMENT 'x'"
    ),
    "ALTER TABLE t ADD IF NOT EXISTS PARTITION (b = 'x', c = 1)",
    "INSERT OVERWRITE t PARTITION (b = 'x') (a) VALUES (1), (DEFAULT)",
    "CREATE OR REPLACE TEMPORARY FUNCTION f(x INT DEFAULT 2) RETURNS TABLE (y INT) RETURN SELECT x",
    "CREATE VIEW v (a COMMENT 'x') WITH SCHEMA EVOLUTION AS SELECT 1",
]
# Each call is made alone, since the first error ends a query.
CALLS = {
    "datetimes": (
        [
            ("2024-02-29 13:05:09.123456 +05:30", "yyyy-MM-dd HH:mm:ss.SSSSSS XXX"),
            ("Thu, 9 February 24 1:05 PM Europe/Paris", "E, d MMMM yy h:mm a VV"),
            ("2024-060T10 Q1 AD PST", "yyyy-DDD['T'HH[:mm]] QQQ G z"),
            ("-0044-03-15T10:00:00Z", "y-M-d'T'k:m:sZ"),
        ],
        (
            "try_to_timestamp(:a, :b); date_format(TIMESTAMP '2024-02-29 13:05:09', :b)"
            "; try_cast(:a AS TIMESTAMP); try_cast(:a AS DATE); to_time(:a, :b)"
        ),
    ),
    "intervals": (
        [("INTERVAL '-1 02:03:04.5' DAY TO SECOND",), ("12-3",), ("1 year -2 weeks 3.5 seconds",)],
        (
            "try_cast(:a AS INTERVAL DAY TO SECOND); try_cast(:a AS INTERVAL YEAR TO MONTH)"
            "; CAST(try_cast(:a AS INTERVAL) AS STRING)"
        ),
    ),
    "numbers": (
        [
            ("$12,345.67-", "$99,999.99MI"),
            ("<0012>", "0000PR"),
            ("-1.5e3", "#,##0.00;(#)"),
            ("+1.50", "S9D00"),
        ],
        (
            "try_to_number(:a, :b); to_char(-12345.678, :b); format_number(-12345.678D, :b)"
            "; try_cast(:a AS DECIMAL(38, 10)); try_cast(:a AS DOUBLE); try_cast(:a AS BIGINT)"
        ),
    ),
    "printf": (
        [("%2$-8s|%1$+,05d|%3$10.3e %%%n%<.2f %1$#x",)],
        "length(format_string(:a, 7, 'é', 1.5D))",
    ),
    "regexes": (
        [
            ("ab12 é", r"(?i)(?<w>\p{Alpha}+?)(\d{1,3})\b\Q.\E?", "${w}$2\\$"),
            ("a-b\n", r"^[a-c&&[^b]\-\x41\u00e9]++(?=-)(?:\R|\h|\0101|(.))\1?$", "$0"),
            ("a_%", r"a\_%", "x"),
        ],
        "regexp_replace(:a, :b, :c); regexp_extract_all(:a, :b, 1); split(:a, :b); :a ILIKE :b",
    ),
    "json": (
        list(itertools.product(JSON, ["$.c.d", "$[*].b[0]", "$['c'][\"e\"]"])),
        (
            f"get_json_object(:a, :b); from_json(:a, '{SCHEMA}'); schema_of_json(:a)"
            "; json_tuple(:a, 'a', 'c'); to_json(variant_get(try_parse_json(:a), :b))"
        ),
    ),
    "xml": (
        [
            *list(
                itertools.product(XML, ["r/b[last() - 1]/text()", "sum(//*[@k or position() < 2])"])
            ),
            (XML[0], "concat(substring(/r/@id, 1, 2), name(r/c/ancestor::* | .//d/..), 7 mod 2)"),
        ],
        f"xpath(:a, :b); xpath_string(:a, :b); from_xml(:a, '{SCHEMA}'); schema_of_xml(:a)",
    ),
    "csv": (
        [(text.split("\n", 1)[1],) for text in CSV],
        f"from_csv(:a, '{FLAT_SCHEMA}'); schema_of_csv(:a)",
    ),
    "urls": (
        [("https://user@example.com:80/a%20b?k=v&é=1#top",)],
        "try_parse_url(:a, 'QUERY', 'k'); try_parse_url(:a, 'HOST'); try_url_decode(:a)",
    ),
}
FILES = {
    "csv files": (CSV, {"header": True, "inferSchema": True}, FLAT_SCHEMA),
    "json files": (["\n".join(JSON * 2), JSON[0], f"[{JSON[0]}, {{}}]"], {}, SCHEMA),
    "xml files": ([f"<all>{XML[0] * 2}</all>", XML[1]], {"rowTag": "r"}, SCHEMA),
}
TARGETS = ["sql", "types", *CALLS, *FILES, "parquet files", "avro files", "variants", "records"]
MOST_BYTES = 2 << 30


class Targets:
    """Lives in a child process, whose memory it limits."""

    def __init__(self, folder):
        from firesteel.sql import SparkSession

        if sys.platform == "linux":
            import resource

            resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
        self.folder = folder
        builder = SparkSession.builder.master("local[1]").config("spark.driver.memory", "256m")
        self.spark = builder.config("spark.sql.warehouse.dir", str(folder / "tables")).getOrCreate()

    def samples(self, target):
        from firesteel import _native
        from firesteel.sql.types import VariantVal

        table, _ = make_table(np.random.default_rng(0), 60, inner_nulls=True)
        match target:
            case "sql":
                files = sorted(Path(__file__).parents[1].glob("sql/*.sql"))
                lines = [line for file in files for line in file.read_text("utf-8").split("\n")]
                queries = [line[:-1] for line in lines if line[:1].isupper() and line[-1] == ";"]
                return [(statement,) for statement in queries + COMMANDS * 50]
            case "types":
                return [(text,) for text in TYPES]
            case "parquet files":
                return [(data,) for name in table.column_names for data in parquet(table, name)]
            case "avro files":
                writer = self.spark.createDataFrame(table[:5]).coalesce(1).write.mode("overwrite")
                path, samples = self.folder / "avro", []
                for codec in ("uncompressed", "uncompressed", "snappy", "deflate", "zstandard"):
                    writer.save(str(path), "avro", compression=codec)
                    samples += [(file.read_bytes(),) for file in path.glob("*.avro")]
                return samples
            case "variants":
                variants = map(VariantVal.parseJson, [JSON[0], f'[1.25, {10**30}, "{"é" * 40}"]'])
                return [(variant.value, variant.metadata) for variant in variants]
            case "records":
                mixed = [None, True, 2**40, "é", b"x", (1, [2.5, "a"]), ()]
                lists = [mixed, list(range(20)), [(str(key), key / 2) for key in range(20)]]
                return [(_native.encode_records(records),) for records in lists]
        return (
            CALLS[target][0] if target in CALLS else [(text.encode(),) for text in FILES[target][0]]
        )

    def read(self, target, inputs, variation):
        """`variation` is a random number, which picks one of the ways to reach the parser."""
        from firesteel import _native
        from firesteel.sql.types import VariantVal

        spark = self.spark
        if target == "sql":
            # This parses, analyzes and folds constants, and carries out no command.
            spark.sql(f"EXPLAIN {inputs[0]}").collect()
        elif target == "types":
            spark.createDataFrame([], inputs[0]).schema.json()
        elif target == "variants":
            frame = spark.createDataFrame([(VariantVal(*inputs),)], "v VARIANT")
            calls = [
                "to_json(v)",
                "schema_of_variant(v)",
                f"try_cast(v AS STRUCT<{SCHEMA}>)",
                "v:c.d",
            ]
            frame.selectExpr(calls[variation % len(calls)]).toArrow()
        elif target == "records":
            list(_native.decode_records(inputs[0]))
        elif target in CALLS:
            calls = CALLS[target][1].split("; ")
            policy = "LEGACY" if variation % 7 == 0 else "CORRECTED"
            spark.conf.set("spark.sql.legacy.timeParserPolicy", policy)
            arguments = dict(zip("abc", inputs, strict=False))
            spark.sql(f"SELECT {calls[variation % len(calls)]}", arguments).toArrow()
        else:
            self.read_file(target, inputs[0], variation)

    def read_file(self, target, data, variation):
        # A name of its own keeps the footer of an earlier file from being used.
        path, reader = self.folder / f"file-{variation}", self.spark.read
        if target in FILES:
            _, options, schema = FILES[target]
            reader = reader.options(**options, multiLine=variation % 3 == 0)
            reader = reader.schema(schema) if variation % 2 else reader
        path.write_bytes(data)
        try:
            frame = reader.load(str(path), target.split()[0])
            if variation % 5 < 2 and frame.columns:
                frame = frame.where(
                    frame[0] >= frame.head()[0] if variation % 5 else frame[0].isNotNull()
                )
            frame.toArrow().validate(full=False)
        finally:
            path.unlink()


def parquet(table, name):
    """Files of two columns, which are mostly pages."""
    for version, has_dictionary, codec in (
        ("1.0", True, "none"),
        ("2.0", False, "none"),
        ("2.0", True, "snappy"),
    ):
        options = {
            "data_page_version": version,
            "use_dictionary": has_dictionary,
            "compression": codec,
        }
        file = io.BytesIO()
        columns = table.select(list(dict.fromkeys([name, "s"])))
        pq.write_table(
            columns, file, store_schema=False, write_batch_size=25, data_page_size=1, **options
        )
        yield file.getvalue()
