"""The format functions. `make generate` writes this file from `src/functions`."""

from __future__ import annotations

from firesteel.sql.column import Column, call, column_expression, value_expression

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firesteel.sql.column import ColumnOrName

__all__ = [
    "get_json_object",
    "json_array_length",
    "json_object_keys",
    "xpath",
    "xpath_boolean",
    "xpath_double",
    "xpath_float",
    "xpath_int",
    "xpath_long",
    "xpath_number",
    "xpath_short",
    "xpath_string",
]


def get_json_object(col: ColumnOrName, path: str) -> Column:
    """The text of what a path selects in a JSON document, or null if that is nothing.

    In SQL, `get_json_object('[3, 4]', '$[1]')` gives `4`.
    """
    return call("get_json_object", column_expression(col), value_expression(path))


def json_array_length(col: ColumnOrName) -> Column:
    """The number of elements of a JSON array, or null for any other text.

    In SQL, `json_array_length('[1, [2, 3]]')` gives `2`.
    """
    return call("json_array_length", column_expression(col))


def json_object_keys(col: ColumnOrName) -> Column:
    """The names at the top of a JSON object, or null for any other text.

    In SQL, `json_object_keys('{}')` gives `[]`.
    """
    return call("json_object_keys", column_expression(col))


def xpath(xml: ColumnOrName, path: ColumnOrName) -> Column:
    """The text nodes and attributes that an XPath expression selects, with null for an element.

    In SQL, `xpath('<a><b>x</b><b>y</b></a>', 'a/b/text()')` gives `[x, y]`.
    """
    return call("xpath", column_expression(xml), column_expression(path))


def xpath_boolean(xml: ColumnOrName, path: ColumnOrName) -> Column:
    """Whether an XPath expression is true of an XML document, or selects a node.

    In SQL, `xpath_boolean('<a><b/></a>', 'a/b')` gives `true`.
    """
    return call("xpath_boolean", column_expression(xml), column_expression(path))


def xpath_double(xml: ColumnOrName, path: ColumnOrName) -> Column:
    """The value of an XPath expression in an XML document as a double.

    In SQL, `xpath_double('<a>3</a>', 'a div 2')` gives `1.5`.
    """
    return call("xpath_double", column_expression(xml), column_expression(path))


def xpath_float(xml: ColumnOrName, path: ColumnOrName) -> Column:
    """The value of an XPath expression in an XML document as a float.

    In SQL, `xpath_float('<a>1.5</a>', 'a')` gives `1.5`.
    """
    return call("xpath_float", column_expression(xml), column_expression(path))


def xpath_int(xml: ColumnOrName, path: ColumnOrName) -> Column:
    """The value of an XPath expression in an XML document as an int.

    In SQL, `xpath_int('<a><b/><b/></a>', 'count(//b)')` gives `2`.
    """
    return call("xpath_int", column_expression(xml), column_expression(path))


def xpath_long(xml: ColumnOrName, path: ColumnOrName) -> Column:
    """The value of an XPath expression in an XML document as a bigint.

    In SQL, `xpath_long('<a>7</a>', 'a * 2')` gives `14`.
    """
    return call("xpath_long", column_expression(xml), column_expression(path))


def xpath_number(xml: ColumnOrName, path: ColumnOrName) -> Column:
    """The value of an XPath expression in an XML document as a double.

    In SQL, `xpath_double('<a>3</a>', 'a div 2')` gives `1.5`.
    """
    return call("xpath_number", column_expression(xml), column_expression(path))


def xpath_short(xml: ColumnOrName, path: ColumnOrName) -> Column:
    """The value of an XPath expression in an XML document as a smallint.

    In SQL, `xpath_short('<a>7</a>', 'a')` gives `7`.
    """
    return call("xpath_short", column_expression(xml), column_expression(path))


def xpath_string(xml: ColumnOrName, path: ColumnOrName) -> Column:
    """The text of the first node that an XPath expression selects in an XML document.

    In SQL, `xpath_string('<a>x<b>y</b></a>', 'a')` gives `xy`.
    """
    return call("xpath_string", column_expression(xml), column_expression(path))
