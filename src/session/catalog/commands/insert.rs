//! INSERT: matches a query's columns with a table's.

use std::sync::Arc;

use firesteel_plan::tables::{ColumnMatching, InsertTarget, Insertion};
use firesteel_plan::unresolved::{Expression, Name, Relation, Syntax};
use firesteel_types::{Condition, Error, Field, Result, Settings, Value};

use super::conditions::{analysis, listed, no_such_column};
use super::defaults::{default_of, expand_defaults};
use super::write::TableWrite;
use crate::catalog::assignment::{Assignment, Policy, columns_of};
use crate::catalog::model::Table;
use crate::catalog::{Bindings, Lookup};
use crate::conditions::illegal_argument;
use crate::{Frame, Session};

const DEFAULT_PLACEMENT_INVALID: Condition = analysis("DEFAULT_PLACEMENT_INVALID", "42608");
const FIXED_AFTER_DYNAMIC: Condition = analysis("_LEGACY_ERROR_TEMP_1147", "42000");
const PARTITIONING_MISMATCH: Condition = analysis("_LEGACY_ERROR_TEMP_1169", "42000");

impl Session {
    /// Every query is checked before any runs.
    pub(super) fn insert_all(
        self: &Arc<Self>,
        inserts: Vec<(InsertTarget, Relation)>,
        bindings: &Bindings,
    ) -> Result<()> {
        type Step<'a> = Box<dyn FnOnce() -> Result<()> + 'a>;
        let prepare = |(target, query)| -> Result<Step> {
            Ok(match target {
                InsertTarget::Directory(directory) => {
                    let rows = self.analyze(query, bindings)?;
                    Box::new(move || rows.write_directory(&directory))
                }
                InsertTarget::Table(insertion) => match self.file_view(&insertion.table)? {
                    Some((view, files)) => {
                        let write = self.plan_insert(view, &insertion, query, bindings)?;
                        Box::new(move || self.write_view(&insertion.table, &write, &files))
                    }
                    None => {
                        let table = self.table_to_change(&insertion.table)?;
                        let write = self.plan_insert(table, &insertion, query, bindings)?;
                        Box::new(move || write.run())
                    }
                },
            })
        };
        let steps = inserts.into_iter().map(prepare).collect::<Result<Vec<_>>>()?;
        steps.into_iter().try_for_each(|step| step())
    }

    pub(super) fn plan_insert(
        self: &Arc<Self>,
        table: Table,
        insertion: &Insertion,
        query: Relation,
        bindings: &Bindings,
    ) -> Result<TableWrite> {
        let fixed = self.fixed_values(&table, insertion)?;
        let first_key = table.data_columns().len();
        let fixed_columns = first_key..first_key + fixed.len();
        let targets: Vec<usize> = match &insertion.columns {
            ColumnMatching::Listed(names) => {
                self.check_distinct(names.iter())?;
                let find = |name: &Name| {
                    let found = self.position_named(&table.schema, name);
                    found.ok_or_else(|| no_such_column(&listed([name]), &table.schema))
                };
                names.iter().map(find).collect::<Result<_>>()?
            }
            _ => (0..table.schema.len()).filter(|it| !fixed_columns.contains(it)).collect(),
        };
        let columns: Vec<&Field> = targets.iter().map(|&target| &table.schema[target]).collect();
        let data = self.analyze_with_defaults(query, &columns, bindings)?.resolved()?.analyzed();
        let (name, given) = (table.name.to_string(), data.plan.schema());
        let by_name = matches!(insertion.columns, ColumnMatching::Name);
        if given.len() > columns.len() || given.len() < columns.len() && !by_name {
            return Err(wrong_count(&name, &columns, &given, !fixed.is_empty() && !by_name));
        }

        let policy = self.assignment_policy()?;
        let mut settings = Settings::clone(&self.settings());
        settings.semantics.ansi = policy != Policy::Legacy;
        let assignment =
            Assignment { table: &name, settings: &settings, policy, by_name, limits_length: true };
        let mut sources = vec![None; table.schema.len()];
        for (position, &target) in
            targets.iter().enumerate().filter(|(_, it)| !fixed_columns.contains(it))
        {
            let path = std::slice::from_ref(&table.schema[target].name);
            sources[target] = if by_name { assignment.find(&given, path)? } else { Some(position) };
        }
        if let Some(extra) = (0..given.len()).find(|it| !sources.contains(&Some(*it))) {
            let extra = listed([if by_name { &given[extra].name } else { &columns[extra].name }]);
            let problem = format!("it has no place for the column {extra}");
            let error =
                assignment.incompatible("INCOMPATIBLE_DATA_FOR_TABLE.EXTRA_COLUMNS", problem);
            return Err(error.with("extraColumns", extra));
        }
        check_names_every_key(&table, insertion)?;
        let values: Vec<_> = columns_of(&data).collect();
        let item = |(position, column): (usize, &Field)| {
            let own_type = &column.data_type;
            let input = match sources[position] {
                Some(source) => {
                    assignment.column(values[source].clone(), &given[source].data_type, column)?
                }
                None if fixed_columns.contains(&position) => {
                    Expression::literal(fixed[position - first_key].clone(), own_type.clone())
                }
                None => assignment.column(default_of(column)?, own_type, column)?,
            };
            Ok(Syntax::Alias { input, name: column.name.clone(), metadata: None }.into())
        };
        let items = table.schema.iter().enumerate().map(item).collect::<Result<_>>()?;
        let rows = Relation::Project { input: Relation::Analyzed(data.clone()).into(), items };
        let lookup = Lookup { settings: Arc::new(settings.clone()), ..Lookup::new(self, bindings) };
        let rows = self.frame_of(lookup.analyze(&rows)?.plan.clone());
        let options =
            insertion.options.iter().map(|(key, value)| (key.to_lowercase(), value.clone()));
        let Insertion { overwrite, if_not_exists, .. } = *insertion;
        Ok(TableWrite { table, rows, fixed, overwrite, if_not_exists, options: options.collect() })
    }

    /// A column that is called `default` hides the keyword.
    fn analyze_with_defaults(
        self: &Arc<Self>,
        mut query: Relation,
        columns: &[&Field],
        bindings: &Bindings,
    ) -> Result<Frame> {
        let misses_default = |error: &Error| {
            let is_default = |(key, name): &(&str, String)| {
                *key == "objectName" && name.eq_ignore_ascii_case("`default`")
            };
            error.parameters().iter().any(is_default)
        };
        let analyze = |query: &Relation| Lookup::new(self, bindings).analyze(query);
        let analyzed = match analyze(&query) {
            Err(error) if misses_default(&error) && expand_defaults(&mut query, columns)? => {
                analyze(&query)
            }
            analyzed => analyzed,
        };
        match analyzed {
            Err(error) if misses_default(&error) => Err(DEFAULT_PLACEMENT_INVALID
                .error("DEFAULT can only be a whole item of an INSERT's VALUES or SELECT.")),
            analyzed => Ok(Frame::new(self.clone(), query, analyzed?)),
        }
    }

    /// What the PARTITION clause gives the first partition columns.
    fn fixed_values(self: &Arc<Self>, table: &Table, insertion: &Insertion) -> Result<Vec<Value>> {
        let mut given = self.spec_values(table, &insertion.partition)?;
        given.sort_by_key(|(position, _)| *position);
        if given.last().is_some_and(|(position, _)| *position >= given.len()) {
            check_names_every_key(table, insertion)?;
            let message = "Partition columns with a value must come before the others.";
            return Err(FIXED_AFTER_DYNAMIC.error(message));
        }
        Ok(given.into_iter().map(|(_, value)| value).collect())
    }

    fn assignment_policy(&self) -> Result<Policy> {
        const KEY: &str = "spark.sql.storeAssignmentPolicy";
        match &*self.configuration().get(KEY)?.to_uppercase() {
            "ANSI" => Ok(Policy::Ansi),
            "LEGACY" => Ok(Policy::Legacy),
            "STRICT" => Ok(Policy::Strict),
            other => {
                Err(illegal_argument(format!("{KEY} is ANSI, LEGACY or STRICT, not {other}.")))
            }
        }
    }
}

fn check_names_every_key(table: &Table, insertion: &Insertion) -> Result<()> {
    if [0, table.partition_columns().len()].contains(&insertion.partition.len()) {
        return Ok(());
    }
    let (name, keys) = (&table.name, listed(table.partition_columns().iter().map(|key| &key.name)));
    Err(PARTITIONING_MISMATCH.error(format!("PARTITION must name all that {name} has: {keys}.")))
}

fn wrong_count(table: &str, columns: &[&Field], given: &[Field], has_fixed: bool) -> Error {
    let condition = match (has_fixed, given.len() < columns.len()) {
        (true, _) => "INSERT_PARTITION_COLUMN_ARITY_MISMATCH",
        (false, true) => "INSERT_COLUMN_ARITY_MISMATCH.NOT_ENOUGH_DATA_COLUMNS",
        (false, false) => "INSERT_COLUMN_ARITY_MISMATCH.TOO_MANY_DATA_COLUMNS",
    };
    let columns = listed(columns.iter().map(|column| &column.name));
    let given = listed(given.iter().map(|column| &column.name));
    analysis(condition, "21S01")
        .error(format!("Cannot write to {table}: it takes {columns}, and the data has {given}."))
        .with("tableName", table)
        .with("tableColumns", columns)
        .with("dataColumns", given)
}
