//! Where a query's rows start: views, common table expressions, VALUES and `range`.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use firesteel_functions::coercion::common_type_without_strings;
use firesteel_functions::conditions::WRONG_NUM_ARGS;
use firesteel_plan::logical::{LogicalPlan, Operator};
use firesteel_plan::unresolved::{Analyzed, Expression, Name, Relation};
use firesteel_plan::{Attribute, Expr, RangeSource, Source};
use firesteel_types::{DataType, Error, Field, Result, Value, recurse};

use super::Context;
use super::calls::{has_aggregate, is_spark_function};
use super::columns::{in_database, qualified};
use super::conditions::{
    CANNOT_EVALUATE_EXPRESSION_IN_INLINE_TABLE, FAILED_FUNCTION_CALL,
    INCOMPATIBLE_TYPES_IN_INLINE_TABLE, INVALID_RECURSIVE_CTE, NON_FOLDABLE_ARGUMENT,
    NOT_A_TABLE_FUNCTION, RAGGED_INLINE_TABLE, SCALAR_SUBQUERY_IN_VALUES, SEARCH_PATH,
    TABLE_OR_VIEW_NOT_FOUND, UNRESOLVABLE_TABLE_VALUED_FUNCTION, did_you_mean, quote,
};
use super::renumber::renumbered;
use super::scope::{Clause, Scope};
use super::spelling::spell;
use super::subquery::{columns_read, outer_columns};
use crate::build;
use crate::optimizer::expressions::has_subquery;
use crate::optimizer::operators::{self, twin};

/// One definition of a WITH clause.
#[derive(Clone)]
pub struct CommonTable {
    name: Name,
    /// A recursive one has none until its anchor is known.
    query: Option<Arc<Analyzed>>,
    /// The id of its `Shared` operators. One that reads an enclosing query is copied instead.
    shared: Option<u64>,
}

pub fn one_row() -> Analyzed {
    Analyzed::new(operators::one_row())
}

impl CommonTable {
    /// What `name` means inside its own definition.
    pub fn recursive(name: &Name, previous_level: Option<Arc<Analyzed>>) -> Self {
        Self { name: name.clone(), query: previous_level, shared: None }
    }

    fn instance(&self) -> Result<Analyzed> {
        let query = self.query.as_ref().ok_or_else(|| {
            let name = quote([&self.name]);
            INVALID_RECURSIVE_CTE.error(format!("{name} can read itself only after a UNION ALL."))
        })?;
        let Some(id) = self.shared else { return renumbered(query) };
        let plan = &query.plan;
        let output: Arc<[_]> = plan.output.iter().map(twin).collect();
        Ok(Analyzed::new(LogicalPlan::new(Operator::Shared { id }, vec![plan.clone()], output)))
    }
}

impl Context<'_> {
    /// Resolves an expression that has no columns to read.
    pub(super) fn standalone(self, expression: &Expression) -> Result<Expr> {
        Scope::new(self, &one_row(), Clause::Select).resolve(expression)
    }

    pub(super) fn with(
        self,
        definitions: &[(Name, Relation)],
        body: &Relation,
    ) -> Result<Arc<Analyzed>> {
        let tables = self.define(definitions)?;
        recurse(|| Context { common_tables: &tables, ..self }.relation(body))
    }

    /// The common tables in sight, and then these.
    pub(super) fn define(self, definitions: &[(Name, Relation)]) -> Result<Vec<CommonTable>> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        // What is under a `Shared` is never renumbered, so it must not hold a view's own ids.
        self.progress.ids_taken.set(true);
        let mut tables = self.common_tables.to_vec();
        for (name, query) in definitions {
            let query = recurse(|| Context { common_tables: &tables, ..self }.relation(query))?;
            let correlated = self.outer.is_some() && !outer_columns(&query.plan).is_empty();
            let shared = (!correlated).then(|| NEXT_ID.fetch_add(1, Ordering::Relaxed));
            tables.push(CommonTable { name: name.clone(), query: Some(query), shared });
        }
        Ok(tables)
    }

    pub(super) fn table(self, name: &[Name]) -> Result<Analyzed> {
        let is_named =
            |table: &&CommonTable| matches!(name, [name] if self.same_name(&table.name, name));
        let table = match self.common_tables.iter().rfind(is_named) {
            Some(table) => Arc::new(table.instance()?),
            None => {
                let view = self.catalog_table(name)?;
                let table = self.adopt(&view.ok_or_else(|| self.table_not_found(name))?)?;
                let database = self.analyzer.catalog.database_of(name);
                let own = name.last().map(|own| Name::from(self.name_key(own)));
                return Ok(in_database(table, database, own.as_ref()));
            }
        };
        Ok(qualified(table, name.last()))
    }

    fn table_not_found(self, name: &[Name]) -> Error {
        let views = self.analyzer.catalog.table_names();
        let common = self.common_tables.iter().map(|table| &*table.name);
        let suggestion =
            did_you_mean(&name.join("."), views.iter().map(String::as_str).chain(common));
        let name = quote(name);
        TABLE_OR_VIEW_NOT_FOUND
            .error(format!("The table or view {name} cannot be found.{suggestion}"))
            .with("relationName", name)
            .with("searchPath", SEARCH_PATH)
    }

    pub(super) fn table_function(self, name: &str, arguments: &[Expression]) -> Result<Analyzed> {
        if let Some(function) = self.analyzer.catalog.table_function(name) {
            return self.python_table_function(&function, arguments);
        }
        let name = name.to_lowercase();
        if name == "range" {
            let arguments = &super::named_arguments::positional(&name, arguments)?;
            let source = Source::Range(self.range(arguments)?);
            return Ok(Analyzed::new(LogicalPlan::scan(Arc::new(source))));
        }
        if name == "collations" && arguments.is_empty() {
            return Ok(super::collations::table());
        }
        if name == "sql_keywords" && arguments.is_empty() {
            return Ok(keywords());
        }
        if build::generators::is_generator(&name) {
            return self.generator_table(&name, arguments);
        }
        if let Some(function) = self.routine(&name)? {
            return self.sql_table_function(&function, arguments);
        }
        let quoted = quote(name.split('.'));
        if firesteel_functions::lookup(&name).is_some() {
            let error = NOT_A_TABLE_FUNCTION.error(format!("{quoted} gives a value, not a table."));
            return Err(error.with("functionName", quoted));
        }
        if is_spark_function(&name) {
            return Err(Error::not_implemented(format!("The table-valued function {quoted}")));
        }
        Err(UNRESOLVABLE_TABLE_VALUED_FUNCTION
            .error(format!("Could not resolve {quoted} to a table-valued function."))
            .with("name", quoted))
    }

    fn range(self, arguments: &[Expression]) -> Result<RangeSource> {
        let invalid = |problem: &str| {
            FAILED_FUNCTION_CALL
                .error(format!("`range` needs {problem}."))
                .with("funcName", "`range`")
        };
        let number = |argument: &Expression| {
            let argument =
                build::cast(self.standalone(argument)?, &DataType::Long, self.semantics())?;
            if !build::is_constant(&argument) {
                let error =
                    NON_FOLDABLE_ARGUMENT.error("The arguments of `range` must be constants.");
                return Err(error.with("funcName", "`range`").with("paramType", "\"BIGINT\""));
            }
            build::evaluate(&argument)?.as_integer().ok_or_else(|| invalid("numbers, not nulls"))
        };
        let parallelism = self.analyzer.settings.parallelism as i64;
        let (start, end, step, partitions) =
            match arguments.iter().map(number).collect::<Result<Vec<_>>>()?[..] {
                [end] => (0, end, 1, parallelism),
                [start, end] => (start, end, 1, parallelism),
                [start, end, step] => (start, end, step, parallelism),
                [start, end, step, partitions] => (start, end, step, partitions),
                _ => {
                    return Err(WRONG_NUM_ARGS
                        .error("`range` takes an end, or a start, an end, a step and partitions.")
                        .with("functionName", "`range`")
                        .with("expectedNum", "[1, 2, 3, 4]")
                        .with("actualNum", arguments.len()));
                }
            };
        match i32::try_from(partitions) {
            _ if step == 0 => Err(invalid("a step other than zero")),
            Ok(partitions @ 1..) => {
                let partitions = crate::build::limits::checked_partitions(partitions as usize)?;
                Ok(RangeSource { start, end, step, partitions })
            }
            _ => Err(invalid("a positive \"INT\" as its number of partitions")),
        }
    }

    pub(super) fn values(self, written: &[Vec<Expression>]) -> Result<Analyzed> {
        let (nothing, width) = (one_row(), written.first().map_or(0, Vec::len));
        let scope = Scope::new(self, &nothing, Clause::Select);
        let row = |(index, row): (usize, &Vec<Expression>)| {
            if row.len() == width {
                return row.iter().map(|cell| inline_value(&scope, cell)).collect();
            }
            Err(RAGGED_INLINE_TABLE
                .error(format!("Row {index} of VALUES has {} columns, not {width}.", row.len()))
                .with("expectedNumCols", width)
                .with("actualNumCols", row.len())
                .with("rowIndex", index))
        };
        let mut rows = written.iter().enumerate().map(row).collect::<Result<Vec<Vec<_>>>>()?;
        let output = (0..width).map(|column| self.unify_column(&mut rows, column));
        let output = output.collect::<Result<Vec<_>>>()?;
        Ok(Analyzed::new(LogicalPlan::new(Operator::Values(rows), Vec::new(), output)))
    }

    fn unify_column(self, rows: &mut [Vec<Expr>], column: usize) -> Result<Attribute> {
        let name = format!("col{}", column + 1);
        let types: Vec<_> = rows.iter().map(|row| row[column].data_type.clone()).collect();
        let data_type =
            common_type_without_strings(&types, self.semantics().ansi).ok_or_else(|| {
                INCOMPATIBLE_TYPES_IN_INLINE_TABLE
                    .error(format!("The values in column `{name}` of VALUES have no common type."))
                    .with("colName", quote([&name]))
            })?;
        let nullable = rows.iter().any(|row| row[column].nullable);
        for row in rows {
            row[column] = build::cast(row[column].clone(), &data_type, self.semantics())?;
        }
        Ok(Attribute::fresh(Field::new(name, data_type, nullable)))
    }
}

fn keywords() -> Analyzed {
    let row =
        |word| vec![Expr::literal(Value::string(word), DataType::String), Expr::boolean(false)];
    let rows = include_str!("spark_keywords.txt").split_whitespace().map(row).collect();
    let output = [("keyword", DataType::String), ("reserved", DataType::Boolean)]
        .map(|(name, data_type)| Attribute::fresh(Field::new(name, data_type, false)));
    Analyzed::new(LogicalPlan::new(Operator::Values(rows), Vec::new(), output))
}

fn inline_value(scope: &Scope, cell: &Expression) -> Result<Expr> {
    let expr = scope.resolve(cell)?;
    if has_subquery(&expr) {
        let error = SCALAR_SUBQUERY_IN_VALUES.error("VALUES cannot hold a subquery. Use SELECT.");
        return Err(error.at(cell.origin.as_ref()));
    }
    if !has_aggregate(&expr) && !build::is_random(&expr) && columns_read(&expr).is_empty() {
        return Ok(expr);
    }
    let spelled = format!("\"{}\"", spell(cell));
    Err(CANNOT_EVALUATE_EXPRESSION_IN_INLINE_TABLE
        .error(format!("VALUES can only hold constants, and {spelled} is not one."))
        .with("expr", spelled)
        .at(cell.origin.as_ref()))
}
