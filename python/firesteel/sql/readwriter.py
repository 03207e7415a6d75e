"""`DataFrameReader` and `DataFrameWriter`: DataFrames from files and to files."""

from __future__ import annotations

import os

from firesteel import _native
from firesteel._unimplemented import lacks
from firesteel.sql.arguments import checked, option_text, unpacked, wrong_type
from firesteel.sql.interchange import is_rdd
from firesteel.sql.table_writer import (
    DataFrameWriterV2,
    TableLayout,
    analysis_error,
    column_names,
)
from firesteel.sql.types import StructType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any, Self, TypeAlias

    from firesteel._native import Frame
    from firesteel.sql.dataframe import DataFrame
    from firesteel.sql.session import SparkSession

    Option: TypeAlias = str | bool | float | None
    Path: TypeAlias = str | os.PathLike[str]

__all__ = ["DataFrameReader", "DataFrameWriter", "DataFrameWriterV2"]


def _path_text(path: object) -> str:
    if not isinstance(path, (str, os.PathLike)):
        raise wrong_type("path", "str or list[str]", path)
    return os.fsdecode(path)


def _given(arguments: dict[str, Any]) -> dict[str, Any]:
    """Of a method's `locals()`, the arguments that are not at their default."""
    return {
        name: value for name, value in arguments.items() if name != "self" and value is not None
    }


class _Options:
    """The format and the options of a reader or a writer."""

    def __init__(self) -> None:
        self._format: str | None = None
        self._options: dict[str, str] = {}

    def format(self, source: str) -> Self:
        """Chooses `parquet`, `orc`, `avro`, `csv`, `json`, `xml`, `text` or `binaryFile`."""
        self._format = checked("source", source, str)
        return self

    def _python_source(self, session: SparkSession) -> bytes | None:
        """The pickled class that is registered under the format's name, if any."""
        name = self._format or session._engine.get("spark.sql.sources.default")
        return _native.find_data_source(session._engine, name)

    def option(self, key: str, value: Option) -> Self:
        """Sets one of the format's options or, with `None`, gives it its default again."""
        key = checked("key", key, str).lower()
        if value is None:
            self._options.pop(key, None)
        else:
            self._options[key] = option_text(value)
        return self

    def options(self, **options: Option) -> Self:
        """Sets several options."""
        for key, value in options.items():
            self.option(key, value)
        return self


@lacks("changes jdbc")
class DataFrameReader(_Options):
    """Reads files. A path is a file, a folder or a glob."""

    def __init__(self, spark: SparkSession) -> None:
        super().__init__()
        self._spark = spark
        self._schema: StructType | str | None = None

    def schema(self, schema: StructType | str) -> Self:
        """Gives the columns, which saves inferring them."""
        if not isinstance(schema, (StructType, str)):
            raise wrong_type("schema", "str or struct type", schema)
        self._schema = schema
        return self

    def load(
        self,
        path: Path | Sequence[Path] | None = None,
        format: str | None = None,
        schema: StructType | str | None = None,
        **options: Option,
    ) -> DataFrame:
        """The rows of one or several paths."""
        from firesteel.sql.dataframe import DataFrame

        if format is not None:
            self.format(format)
        if schema is not None:
            self.schema(schema)
        self.options(**options)
        if self._format in ("csv", "json", "xml") and (isinstance(path, DataFrame) or is_rdd(path)):
            return DataFrame(self._parse(self._format, path), self._spark)
        paths = [] if path is None else [_path_text(each) for each in unpacked([path])]
        if source := self._python_source(self._spark):
            from firesteel.sql.datasource.reading import load

            frame = load(self._spark._engine, source, paths, self._schema, self._options)
            return DataFrame(frame, self._spark)
        frame = self._spark._engine.read(self._format, paths, self._schema, self._options)
        return DataFrame(frame, self._spark)

    def _parse(self, format: str, strings: Any) -> Frame:
        from firesteel.sql.interchange.text_records import parse_records

        records = strings.collect()
        if not is_rdd(strings):
            if [kind for _, kind in strings.dtypes] != ["string"]:
                raise wrong_type("path", "a DataFrame of one string column", strings)
            records = [text for (text,) in records if text is not None]
        engine, scratch = self._spark._engine, self._spark.sparkContext._files.subfolder("records")
        return parse_records(engine, records, format, self._schema, self._options, scratch)

    def table(self, tableName: str) -> DataFrame:
        """The table or view of this name. The options add to a table's own."""
        from firesteel.sql.dataframe import DataFrame

        name = checked("tableName", tableName, str)
        return DataFrame(self._spark._engine.read_table(name, self._options), self._spark)

    def parquet(self, *paths: Path, **options: Option) -> DataFrame:
        """The rows of Parquet files."""
        return self.load(unpacked(paths), "parquet", **_given(options))

    def text(
        self,
        paths: Path | Sequence[Path],
        wholetext: bool = False,
        lineSep: Option = None,
        pathGlobFilter: Option = None,
        recursiveFileLookup: Option = None,
        modifiedBefore: Option = None,
        modifiedAfter: Option = None,
    ) -> DataFrame:
        """A column `value` with each line of text files or, with `wholetext`, each file."""
        options = _given(locals())
        return self.load(options.pop("paths"), "text", **options)

    def csv(
        self,
        path: Path | Sequence[Path],
        schema: StructType | str | None = None,
        sep: Option = None,
        encoding: Option = None,
        quote: Option = None,
        escape: Option = None,
        comment: Option = None,
        header: Option = None,
        inferSchema: Option = None,
        ignoreLeadingWhiteSpace: Option = None,
        ignoreTrailingWhiteSpace: Option = None,
        nullValue: Option = None,
        nanValue: Option = None,
        positiveInf: Option = None,
        negativeInf: Option = None,
        dateFormat: Option = None,
        timestampFormat: Option = None,
        maxColumns: Option = None,
        maxCharsPerColumn: Option = None,
        maxMalformedLogPerPartition: Option = None,
        mode: Option = None,
        columnNameOfCorruptRecord: Option = None,
        multiLine: Option = None,
        charToEscapeQuoteEscaping: Option = None,
        samplingRatio: Option = None,
        enforceSchema: Option = None,
        emptyValue: Option = None,
        locale: Option = None,
        lineSep: Option = None,
        pathGlobFilter: Option = None,
        recursiveFileLookup: Option = None,
        modifiedBefore: Option = None,
        modifiedAfter: Option = None,
        unescapedQuoteHandling: Option = None,
    ) -> DataFrame:
        """The rows of CSV files. Without `schema` or `inferSchema`, every column is a string."""
        return self.load(format="csv", **_given(locals()))

    def json(
        self,
        path: Path | Sequence[Path],
        schema: StructType | str | None = None,
        primitivesAsString: Option = None,
        prefersDecimal: Option = None,
        allowComments: Option = None,
        allowUnquotedFieldNames: Option = None,
        allowSingleQuotes: Option = None,
        allowNumericLeadingZero: Option = None,
        allowBackslashEscapingAnyCharacter: Option = None,
        mode: Option = None,
        columnNameOfCorruptRecord: Option = None,
        dateFormat: Option = None,
        timestampFormat: Option = None,
        multiLine: Option = None,
        allowUnquotedControlChars: Option = None,
        lineSep: Option = None,
        samplingRatio: Option = None,
        dropFieldIfAllNull: Option = None,
        encoding: Option = None,
        locale: Option = None,
        pathGlobFilter: Option = None,
        recursiveFileLookup: Option = None,
        modifiedBefore: Option = None,
        modifiedAfter: Option = None,
        allowNonNumericNumbers: Option = None,
        useUnsafeRow: Option = None,
    ) -> DataFrame:
        """The rows of JSON files, which hold an object on each line unless `multiLine` is set."""
        return self.load(format="json", **_given(locals()))

    def xml(
        self,
        path: Path | Sequence[Path],
        rowTag: Option = None,
        schema: StructType | str | None = None,
        excludeAttribute: Option = None,
        attributePrefix: Option = None,
        valueTag: Option = None,
        ignoreSurroundingSpaces: Option = None,
        rowValidationXSDPath: Option = None,
        ignoreNamespace: Option = None,
        wildcardColName: Option = None,
        encoding: Option = None,
        inferSchema: Option = None,
        nullValue: Option = None,
        dateFormat: Option = None,
        timestampFormat: Option = None,
        mode: Option = None,
        columnNameOfCorruptRecord: Option = None,
        multiLine: Option = None,
        samplingRatio: Option = None,
        locale: Option = None,
    ) -> DataFrame:
        """The rows of XML files: one for each element that is named `rowTag`."""
        return self.load(format="xml", **_given(locals()))

    def orc(
        self,
        path: Path | Sequence[Path],
        mergeSchema: Option = None,
        pathGlobFilter: Option = None,
        recursiveFileLookup: Option = None,
        modifiedBefore: Option = None,
        modifiedAfter: Option = None,
    ) -> DataFrame:
        """The rows of ORC files."""
        return self.load(format="orc", **_given(locals()))


@lacks("jdbc")
class DataFrameWriter(_Options):
    """Writes a DataFrame to a folder or a table: all of it or, if the write fails, nothing."""

    def __init__(self, df: DataFrame) -> None:
        super().__init__()
        self._df = df
        self._mode = "error"
        self._partition_by: list[str] = []
        self._layout = TableLayout()

    def mode(self, saveMode: str | None) -> Self:
        """Says what to do if the path exists: `error`, `overwrite`, `append` or `ignore`."""
        if saveMode is not None:
            self._mode = checked("saveMode", saveMode, str)
        return self

    def partitionBy(self, *cols: str | Sequence[str]) -> Self:
        """Puts the rows into `column=value` folders."""
        self._partition_by = [checked("cols", name, str) for name in unpacked(cols)]
        return self

    def bucketBy(self, numBuckets: int, col: str | Sequence[str], *cols: str) -> Self:
        """Puts a table's rows into files by the hash of these columns."""
        self._layout.buckets = (checked("numBuckets", numBuckets, int), column_names(col, cols))
        return self

    def sortBy(self, col: str | Sequence[str], *cols: str) -> Self:
        """Sorts the rows of each bucket's files."""
        self._layout.sort_by = column_names(col, cols)
        return self

    def clusterBy(self, *cols: str | Sequence[str]) -> Self:
        """Records a table's clustering columns. As in Spark, they do not change its files."""
        self._layout.cluster_by = [checked("cols", name, str) for name in unpacked(cols)]
        return self

    def saveAsTable(
        self,
        name: str,
        format: str | None = None,
        mode: str | None = None,
        partitionBy: str | Sequence[str] | None = None,
        **options: Option,
    ) -> None:
        """Writes a table, which is external if the option `path` is set. An append goes by name."""
        self._choose(format, mode, partitionBy, options)
        frame, layout = self._df._frame, self._layout
        layout.check_buckets()
        layout.partition_by(self._partition_by)
        _native.save_as_table(frame, name, self._format, self._options, layout, self._mode, False)

    def insertInto(self, tableName: str, overwrite: bool | None = None) -> None:
        """Writes the rows to a table that exists. Columns go by position."""
        if overwrite is not None:
            self.mode("overwrite" if overwrite else "append")
        self._layout.check_buckets("insertInto")
        if self._partition_by:
            message = "insertInto() cannot have partitionBy(): the table has its own partitions."
            raise analysis_error("PARTITION_BY_NOT_ALLOWED_WITH_INSERT_INTO", message)
        overwrites = self._mode.lower() == "overwrite"
        _native.insert_into(self._df._frame, tableName, self._options, False, overwrites, None)

    def _choose(
        self,
        format: str | None,
        mode: str | None,
        partition_by: str | Sequence[str] | None,
        options: dict[str, Option],
    ) -> None:
        self.mode(mode).options(**options)
        if format is not None:
            self.format(format)
        if partition_by is not None:
            self.partitionBy(partition_by)

    def save(
        self,
        path: Path | None = None,
        format: str | None = None,
        mode: str | None = None,
        partitionBy: str | Sequence[str] | None = None,
        **options: Option,
    ) -> None:
        """Writes the rows."""
        self._choose(format, mode, partitionBy, options)
        self._layout.check_buckets("save")
        folder = None if path is None else _path_text(path)
        if source := self._python_source(self._df.sparkSession):
            from firesteel.sql.datasource.writing import save

            save(self._df, source, folder, self._mode, self._partition_by, self._options)
            return
        self._df._frame.write(self._format, folder, self._mode, self._partition_by, self._options)

    def parquet(
        self,
        path: Path,
        mode: str | None = None,
        partitionBy: str | Sequence[str] | None = None,
        compression: str | None = None,
    ) -> None:
        """Writes Parquet files."""
        self.save(format="parquet", **_given(locals()))

    def text(self, path: Path, compression: Option = None, lineSep: Option = None) -> None:
        """Writes one column of strings as lines."""
        self.save(format="text", **_given(locals()))

    def csv(
        self,
        path: Path,
        mode: str | None = None,
        compression: Option = None,
        sep: Option = None,
        quote: Option = None,
        escape: Option = None,
        header: Option = None,
        nullValue: Option = None,
        escapeQuotes: Option = None,
        quoteAll: Option = None,
        dateFormat: Option = None,
        timestampFormat: Option = None,
        ignoreLeadingWhiteSpace: Option = None,
        ignoreTrailingWhiteSpace: Option = None,
        charToEscapeQuoteEscaping: Option = None,
        encoding: Option = None,
        emptyValue: Option = None,
        lineSep: Option = None,
    ) -> None:
        """Writes CSV files."""
        self.save(format="csv", **_given(locals()))

    def json(
        self,
        path: Path,
        mode: str | None = None,
        compression: Option = None,
        dateFormat: Option = None,
        timestampFormat: Option = None,
        lineSep: Option = None,
        encoding: Option = None,
        ignoreNullFields: Option = None,
    ) -> None:
        """Writes JSON files, with an object on each line."""
        self.save(format="json", **_given(locals()))

    def xml(
        self,
        path: Path,
        rowTag: Option = None,
        mode: str | None = None,
        attributePrefix: Option = None,
        valueTag: Option = None,
        rootTag: Option = None,
        declaration: Option = None,
        arrayElementName: Option = None,
        nullValue: Option = None,
        dateFormat: Option = None,
        timestampFormat: Option = None,
        compression: Option = None,
        encoding: Option = None,
        validateName: Option = None,
    ) -> None:
        """Writes XML files, with an element named `rowTag` for each row."""
        self.save(format="xml", **_given(locals()))

    def orc(
        self,
        path: Path,
        mode: str | None = None,
        partitionBy: str | Sequence[str] | None = None,
        compression: str | None = None,
    ) -> None:
        """Writes ORC files."""
        self.save(format="orc", **_given(locals()))
