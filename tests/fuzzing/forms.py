"""The expressions that random queries are made of, by the kind of their result.

In a form, `{int}` stands for an expression of that kind, `{#int}` for a literal, `{same}` for the
result's own kind, and `{any}` for one kind throughout the form. `[a;b]` is one of its alternatives.
Forms under `every` suit each kind. A form that starts with `!` is one that DuckDB lacks or reads
otherwise. No form tells apart values that are equal, as the text of -0.0 would.
"""

COMPARE = "[=;=;<>;<;<=;>;>=;IS DISTINCT FROM;IS NOT DISTINCT FROM]"

SCALARS = {
    "every": [
        "coalesce({same}, {#same})",
        "coalesce({same}, {same})",
        "nullif({same}, {same})",
        "CASE WHEN {boolean} THEN {same} ELSE {same} END",
        "CASE WHEN {boolean} THEN {#same} WHEN {boolean} THEN {same} END",
        "![least;greatest]({same}, {same})",
    ],
    "int": [
        "({int} [+;-] {int})",
        "({int} [+;-;*] {#int})",
        "({int} % [3;7;1000])",
        "[abs;-]({int})",
        "length({text})",
        "instr({text}, {#text})",
        "[year;month;day;quarter;dayofyear]({date})",
        "CAST({boolean} AS INT)",
        "CAST([floor;ceil]({decimal}) AS BIGINT)",
        "({struct}).x",
        "CASE {int} WHEN 1 THEN {int} WHEN 2 THEN 0 ELSE {#int} END",
        "![dayofweek;weekofyear]({date})",
        "![hour;minute;second]({timestamp})",
        "!datediff({date}, {date})",
        "![size;array_max;array_min]({array})",
        "!get({array}, {int} % 3)",
        "!try_cast({text} AS INT)",
        "!try_cast({long} AS SMALLINT)",
        "![pmod;try_mod]({long}, [5;64])",
        "!aggregate({array}, 0L, (sum, item) -> sum + coalesce(item, 0))",
        "![ascii;octet_length]({text})",
        "!levenshtein({text}, {text})",
    ],
    "long": [
        "({long} [&;|] {long})",
        "CAST({int} AS BIGINT)",
        "!try_[add;subtract;multiply]({long}, {long})",
        "!xxhash64({text}, {decimal}, {array})",
        "!CAST(hash({long}, {wide}, {date}) AS BIGINT)",
        "!unix_micros({timestamp})",
    ],
    "text": [
        "({text} || {text})",
        "({text} || {#text})",
        "[upper;lower;trim;ltrim;rtrim;reverse;md5]({text})",
        "substr({text}, [1;2;5], [0;2;12;13])",
        "[left;right]({text}, [1;3;14])",
        "replace({text}, '[a;ing; ]', {#text})",
        "[lpad;rpad]({text}, [3;14], '[*;é-]')",
        "concat_ws('-', {text}, {text})",
        "CAST({int} AS STRING)",
        "CAST({long} AS STRING)",
        "CAST({date} AS STRING)",
        "({struct}).y",
        "!CAST({decimal} AS STRING)",
        "!CAST({wide} AS STRING)",
        "!CAST({timestamp} AS STRING)",
        "!substr({text}, {int} % 5)",
        "!split_part({text}, '[ ;t]', [1;2;-1])",
        "![initcap;hex]({text})",
        "!translate({text}, 'abé', 'éx')",
        "!regexp_replace({text}, '[a+;\\\\d;^.;\\\\s+$]', '[;_;$0$0]')",
        "!regexp_extract({text}, '(\\\\w+) (\\\\w)', [0;1;2])",
        "!date_format({timestamp}, '[yyyy-MM-dd HH:mm:ss;MMM d;E]')",
        "!to_json({struct})",
        "!get_json_object(to_json({struct}), '$.[x;y]')",
        "!array_join(split({text}, '[ ;t+]'), '/')",
    ],
    "decimal": [
        "({decimal} [+;-] {decimal})",
        "({decimal} * {#int})",
        "({decimal} + {int})",
        "[abs;-]({decimal})",
        "!round({decimal}, 1)",
        "!CAST({decimal} / 7 AS DECIMAL(18, 2))",
        "!try_cast({text} AS DECIMAL(5, 2))",
    ],
    "wide": [
        "({wide} [+;-] {wide})",
        "({wide} - {decimal})",
        "[abs;-]({wide})",
        "CAST({decimal} AS DECIMAL(30, 4))",
        "CAST({long} AS DECIMAL(30, 4))",
        "!({decimal} * {decimal})",
        "![round;bround]({wide}, [0;2;-3])",
    ],
    "double": [
        "({double} [+;-] {double})",
        "({double} * [2;-1;0])",
        "[abs;-]({double})",
        "CAST({int} AS DOUBLE)",
        "!nanvl({double}, {double})",
    ],
    "real": [
        "[abs;-]({real})",
        "CAST({double} AS DOUBLE)",
        "!({real} [+;*] {real})",
        "!try_divide({real}, {double})",
        "!sqrt({real})",
        "!round({real}, [0;2])",
        "!CAST({wide} AS DOUBLE)",
        "!try_cast({text} AS DOUBLE)",
    ],
    "date": [
        "({date} [+;-] {#int})",
        "last_day({date})",
        "CAST({timestamp} AS DATE)",
        "!add_months({date}, {#int})",
        "!trunc({date}, '[year;month;week]')",
        "!try_cast(CAST({date} AS STRING) AS DATE)",
    ],
    "timestamp": [
        "({timestamp} [+;-] INTERVAL [1;36] [HOUR;DAY])",
        "CAST({date} AS TIMESTAMP)",
        "!date_trunc('[hour;day;month;year]', {timestamp})",
        "!from_utc_timestamp({timestamp}, '[Europe/Paris;+05:30]')",
    ],
    "boolean": [
        *[f"({{any}} {COMPARE} {{#any}})"] * 5,
        *[f"({{any}} {COMPARE} {{any}})"] * 2,
        *["({any} IS [;NOT ]NULL)"] * 2,
        *["({any} [;NOT ]BETWEEN {#any} AND {#any})"] * 2,
        *["({any} [;NOT ]IN ({#any}, {#any}[;;;, NULL]))"] * 2,
        "({int} [;NOT ]IN (1, 2, 3, 5, 8, 13, 21, 34, 55, 89, 144, 233, {#int}))",
        f"({{int}} {COMPARE} {{#decimal}})",
        f"({{decimal}} {COMPARE} {{wide}})",
        f"({{int}} {COMPARE} {{long}})",
        f"({{date}} {COMPARE} {{#timestamp}})",
        "({text} [;NOT ][LIKE;ILIKE] '[a%;%b%;_;%too;a%past%s;%1_;%é%;twelve bytes%]')",
        "contains({text}, {#text})",
        "!isnan({double})",
        "!({text} RLIKE '[^a;b$;\\\\d\\\\d;t.*t]')",
        "![startswith;endswith]({text}, {text})",
        "!array_contains({array}, {int})",
        "![exists;forall]({array}, item -> item > {int})",
    ],
    "array": [
        "![sort_array;reverse;array_distinct;array_compact]({array})",
        "![concat;array_union;array_except;array_intersect]({array}, {array})",
        "!slice({array}, [1;2;-1], 2)",
        "!filter({array}, item -> item <> {int})",
        "!transform({array}, item -> item % 2)",
    ],
    "struct": ["!named_struct('x', CAST({int} % 100 AS INT), 'y', {text})"],
}

# Each of these is a window function too.
AGGREGATES = {
    "every": ["[min;max]({same})"],
    "int": [
        "sum(CASE WHEN {boolean} THEN {int} [;ELSE 0 ]END)",
        "count(*)",
        "count({any})",
        "sum({int})",
        "sum({int})",
        "!count_if({boolean})",
    ],
    "long": ["bit_[and;or;xor]({long})"],
    "decimal": ["sum({decimal})", "sum({decimal})"],
    "wide": ["sum({wide})", "sum({wide})", "!avg({decimal})"],
    "double": ["sum({double})", "sum({double})"],
    "real": ["!avg({double})", "!avg({int})"],
    "boolean": ["bool_[and;or]({boolean})"],
}

GROUP_AGGREGATES = {
    "int": [
        "!approx_count_distinct({text})",
        "!mode({int}, true)",
        "count(DISTINCT {any})",
        "sum(DISTINCT {int})",
        "!count(DISTINCT {any}, {text})",
    ],
    "decimal": ["sum(DISTINCT {decimal})"],
    "wide": ["sum(DISTINCT {wide})"],
    "array": [
        "!sort_array(collect_[set;list](CAST({int} % 100 AS INT)))",
        "!sort_array(array_agg(DISTINCT CAST({int} % 100 AS INT)))",
    ],
    "real": [
        "!median({int})",
        "!percentile({double}, [0;0.3;1])",
        "!percentile({int}, 0.25)",
        "!avg(DISTINCT {int})",
    ],
}

# These give the same answer each time only if their input keeps its order.
ORDERED_AGGREGATES = {
    "every": ["![first;last]({same}[;, true])"],
    "array": ["!collect_list(CAST({int} % 100 AS INT))"],
}

RANKS = ["rank()", "dense_rank()"]

# These need an order without ties.
POSITIONAL_WINDOWS = {
    "every": ["[lag;lead]({same}[;, 2;, 0])", "[lag;lead]({same}, 1, {#same})"],
    "int": ["row_number()", "ntile([2;7])"],
}
POSITIONAL_FRAMED_WINDOWS = {"every": ["[first_value;last_value]({same})", "nth_value({same}, 2)"]}
ROW_FRAMES = [
    "ROWS BETWEEN [UNBOUNDED;1;3;40] PRECEDING AND [CURRENT ROW;2 FOLLOWING;1 PRECEDING]",
    "ROWS BETWEEN [CURRENT ROW;1 FOLLOWING;2 PRECEDING] AND [UNBOUNDED;1;50] FOLLOWING",
]
PEER_FRAMES = [
    "",
    "RANGE BETWEEN [UNBOUNDED PRECEDING;CURRENT ROW] AND [CURRENT ROW;UNBOUNDED FOLLOWING]",
]
VALUE_FRAMES = [
    "RANGE BETWEEN [UNBOUNDED;2;100] PRECEDING AND [CURRENT ROW;1 FOLLOWING;1 PRECEDING]"
]
