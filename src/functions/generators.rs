//! Functions that make any number of rows from one. Each unnests an array or a map.

use firesteel_types::{DataType, Error, Field, Result, Value};
use serde::{Deserialize, Serialize};

use crate::conditions::mismatch;
use crate::{CallSite, CastMode, Function, Template};

/// A call of a generator: one row for each element of `collection`.
pub struct BoundGenerator {
    pub collection: Template,
    pub columns: Vec<(Part, Field)>,
    /// Whether an empty or null collection gives a row of nulls.
    pub outer: bool,
}

/// What a generated column holds of each element.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Part {
    Position,
    Element,
    /// A field of a struct, or the key or the value of a map's entry.
    Field(usize),
}

/// How many rows `stack` makes past those that it has values for.
const MOST_EMPTY_ROWS: usize = 10_000;

pub(crate) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["explode"],
        python: &["explode(col: ColumnOrName)"],
        doc: "A row for each element of an array, or for each entry of a map.",
        example: ("SELECT sum(col) FROM explode(array(3, 4))", "7"),
        ..Function::generator(explode)
    },
    Function {
        names: &["explode_outer"],
        python: &["explode_outer(col: ColumnOrName)"],
        doc: "As `explode`, with a row of nulls for an empty or null collection.",
        example: ("SELECT count(*) FROM explode_outer(array())", "1"),
        ..Function::generator(|site| explode(site).map(outer))
    },
    Function {
        names: &["posexplode"],
        python: &["posexplode(col: ColumnOrName)"],
        doc: "As `explode`, with each element's position from zero.",
        example: ("SELECT max(pos) FROM posexplode(array(3, 4))", "1"),
        ..Function::generator(|site| explode(site).map(numbered))
    },
    Function {
        names: &["posexplode_outer"],
        python: &["posexplode_outer(col: ColumnOrName)"],
        doc: "As `posexplode`, with a row of nulls for an empty or null collection.",
        example: ("SELECT pos FROM posexplode_outer(array())", "NULL"),
        ..Function::generator(|site| explode(site).map(numbered).map(outer))
    },
    Function {
        names: &["inline"],
        python: &["inline(col: ColumnOrName)"],
        doc: "A row for each struct of an array, with a column for each field.",
        example: ("SELECT col2 FROM inline(array(struct(1, 'up')))", "up"),
        ..Function::generator(inline)
    },
    Function {
        names: &["inline_outer"],
        python: &["inline_outer(col: ColumnOrName)"],
        doc: "As `inline`, with a row of nulls for an empty or null array.",
        example: ("SELECT col2 FROM inline_outer(array(struct(1, 'up')))", "up"),
        ..Function::generator(|site| inline(site).map(outer))
    },
    Function {
        names: &["stack"],
        python: &["stack(*cols: ColumnOrName)"],
        doc: "Lays values out, row by row, in as many rows as the first argument says.",
        example: ("SELECT sum(col1) FROM stack(2, 1, 2, 3, 4)", "6"),
        ..Function::generator(stack)
    },
];

impl BoundGenerator {
    fn of_argument(columns: Vec<(Part, Field)>) -> Self {
        Self { collection: Template::Argument(0), columns, outer: false }
    }

    /// A row for each of `structs`, with nullable columns of these names and types.
    pub(crate) fn of_rows(structs: Vec<Template>, columns: Vec<(String, DataType)>) -> Self {
        let fields = columns.into_iter().map(|(name, data_type)| Field::new(name, data_type, true));
        let (collection, columns) = (Template::Call("array", structs), spread(fields));
        Self { collection, columns, outer: false }
    }
}

fn spread(fields: impl IntoIterator<Item = Field>) -> Vec<(Part, Field)> {
    (0..).map(Part::Field).zip(fields).collect()
}

fn outer(generator: BoundGenerator) -> BoundGenerator {
    BoundGenerator { outer: true, ..generator }
}

fn numbered(mut generator: BoundGenerator) -> BoundGenerator {
    generator.columns.insert(0, (Part::Position, Field::new("pos", DataType::Integer, false)));
    generator
}

fn explode(site: &CallSite) -> Result<BoundGenerator> {
    site.arity(1..=1)?;
    let columns = match site.data_type(0) {
        DataType::Array { element, contains_null } => {
            vec![(Part::Element, Field::new("col", DataType::clone(element), *contains_null))]
        }
        DataType::Map { key, value, value_contains_null } => spread([
            Field::new("key", DataType::clone(key), false),
            Field::new("value", DataType::clone(value), *value_contains_null),
        ]),
        _ => return Err(site.unexpected_type(0, "ARRAY\" or \"MAP")),
    };
    Ok(BoundGenerator::of_argument(columns))
}

fn inline(site: &CallSite) -> Result<BoundGenerator> {
    site.arity(1..=1)?;
    let Ok((DataType::Struct(fields), contains_null)) = &site.array(0) else {
        return Err(site.unexpected_type(0, "ARRAY<STRUCT>"));
    };
    let column = |own: &Field| Field { nullable: own.nullable || *contains_null, ..own.clone() };
    Ok(BoundGenerator::of_argument(spread(fields.iter().map(column))))
}

fn stack(site: &CallSite) -> Result<BoundGenerator> {
    site.arity(2..)?;
    let (rows, end) = (stacked_rows(site)?, site.arguments.len());
    let width = (end - 1).div_ceil(rows);
    let types = (0..width).map(|column| stacked_type(site, column, width));
    let types = types.collect::<Result<Vec<_>>>()?;
    let cell = |index: usize, data_type: &DataType| match index < end {
        true => Template::Cast(Template::Argument(index).into(), data_type.clone(), CastMode::Ansi),
        false => Template::Literal(Value::Null, data_type.clone()),
    };
    let row = |row: usize| {
        let cells = (1 + row * width..).zip(&types).map(|(index, own)| cell(index, own));
        Template::Call("struct", cells.collect())
    };
    let structs = (0..rows).map(row).collect();
    Ok(BoundGenerator::of_rows(structs, (0..).map(|at| format!("col{at}")).zip(types).collect()))
}

fn stacked_rows(site: &CallSite) -> Result<usize> {
    if *site.data_type(0) != DataType::Integer {
        return Err(site.unexpected_type(0, "INT"));
    }
    let rows = site.constant(0, "n")?.as_integer().unwrap_or(0);
    match usize::try_from(rows) {
        Ok(rows) if rows > site.arguments.len() + MOST_EMPTY_ROWS => Err(Error::not_implemented(
            format!("`stack` with more than {MOST_EMPTY_ROWS} rows that have no values"),
        )),
        Ok(rows @ 1..) => Ok(rows),
        _ => Err(mismatch("DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE")
            .error(format!("`stack` needs a positive number of rows, not {rows}."))
            .with("exprName", "`n`")
            .with("valueRange", "(0, 2147483647]")
            .with("currentValue", rows)),
    }
}

/// The type that all of a column's values have, apart from bare nulls and from what may be null.
fn stacked_type(site: &CallSite, column: usize, width: usize) -> Result<DataType> {
    let indices = (1 + column..site.arguments.len()).step_by(width);
    let typed = Vec::from_iter(indices.filter(|index| *site.data_type(*index) != DataType::Null));
    let Some(&first) = typed.first() else { return Ok(DataType::Null) };
    let spelled = |index: usize| site.data_type(index).quoted();
    let Some(&other) = typed.iter().find(|index| spelled(**index) != spelled(first)) else {
        return site
            .common_type(&Vec::from_iter(typed.iter().map(|at| site.data_type(*at).clone())));
    };
    let (left, right) = (spelled(first), spelled(other));
    Err(mismatch("DATATYPE_MISMATCH.STACK_COLUMN_DIFF_TYPES")
        .error(format!("Column {column} of `stack` holds both {left} and {right}."))
        .with("columnIndex", column)
        .with("leftType", left)
        .with("leftParamIndex", first)
        .with("rightType", right)
        .with("rightParamIndex", other))
}
