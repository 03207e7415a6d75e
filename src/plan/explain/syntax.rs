//! Describes a query as it was written, before any name is looked up.

use firesteel_types::recurse;

use super::spelling::literal;
use super::{Node, aggregate, call, case, commas, direction, list};
use crate::python_tables::PythonRelation;
use crate::reshaping::Reshaping;
use crate::unresolved::{Expression, Grouping, JoinCriteria, Name, Relation, Syntax};

pub fn relation(relation: &Relation) -> String {
    node(relation).to_string()
}

fn node(relation: &Relation) -> Node {
    let mut subqueries = Subqueries::default();
    let (label, inputs) = subqueries.describe(relation);
    let children = recurse(|| inputs.into_iter().chain(subqueries.0).map(node).collect());
    Node { label, children }
}

/// The subqueries met while spelling an operator, which are shown after its inputs.
#[derive(Default)]
struct Subqueries<'a>(Vec<&'a Relation>);

impl<'a> Subqueries<'a> {
    fn describe(&mut self, relation: &'a Relation) -> (String, Vec<&'a Relation>) {
        let (label, input) = match relation {
            Relation::Analyzed(analyzed) => {
                let columns = analyzed.plan.output.iter().map(|column| column.name());
                return (format!("DataFrame {}", names(columns)), Vec::new());
            }
            Relation::Table { name, .. } => return (format!("Table {}", name.join(".")), vec![]),
            Relation::TableFunction { name, arguments, .. } => {
                return (format!("TableFunction {}", call(name, &self.all(arguments))), vec![]);
            }
            Relation::Python(PythonRelation::Call { function, arguments }) => {
                let call = call(&function.name, &self.all(arguments));
                return (format!("TableFunction {call}"), Vec::new());
            }
            Relation::Python(PythonRelation::Groups { inputs, function, .. }) => {
                let keys = commas(inputs.iter().map(|(_, keys)| list(self.all(keys))));
                let label = format!("MapGroupsInPython {} by {keys}", function.name);
                return (label, inputs.iter().map(|(input, _)| input).collect());
            }
            Relation::Python(PythonRelation::Partitions { input, function, .. }) => {
                (format!("MapPartitionsInPython {}", function.name), input)
            }
            Relation::OneRow => return ("OneRow".into(), Vec::new()),
            Relation::Values(rows) => {
                let rows = list(rows.iter().map(|row| list(self.all(row))));
                return (format!("Values {rows}"), Vec::new());
            }
            Relation::With { definitions, body } => {
                let label = format!("With {}", names(definitions.iter().map(|(name, _)| name)));
                return (
                    label,
                    definitions.iter().map(|(_, plan)| plan).chain([&**body]).collect(),
                );
            }
            Relation::Join { left, right, kind, criteria } => {
                let criteria = match criteria {
                    JoinCriteria::None => String::new(),
                    JoinCriteria::On(condition) => format!(" on {}", self.spell(condition)),
                    JoinCriteria::Using(columns) => format!(" using {}", names(columns)),
                    JoinCriteria::Natural => " natural".into(),
                };
                return (format!("Join {kind:?}{criteria}"), vec![left, right]);
            }
            Relation::LateralJoin { left, right, kind, condition } => {
                let condition = self.clause("on", condition);
                return (format!("LateralJoin {kind:?}{condition}"), vec![left, right]);
            }
            Relation::NearestJoin { left, right, kind, nearest } => {
                let ranking = self.spell(&nearest.ranking);
                let label = format!("Join {kind:?} nearest {} by {ranking}", nearest.results);
                return (label, vec![left, right]);
            }
            Relation::Zip { left, right } => return ("Zip".into(), vec![left, right]),
            Relation::LateralView { input, function, arguments, .. } => {
                (format!("LateralView {}", call(function, &self.all(arguments))), input)
            }
            Relation::SetOperation { left, right, operator, all } => {
                let all = if *all { " all" } else { "" };
                return (format!("{operator:?}{all}"), vec![left, right]);
            }
            Relation::UnionByName { left, right, .. } => {
                return ("UnionByName".into(), vec![left, right]);
            }
            Relation::Alias { input, name, columns } => {
                (format!("Alias {} {}", name.as_deref().unwrap_or("_"), names(columns)), input)
            }
            Relation::Project { input, items } => {
                (format!("Project {}", list(self.all(items))), input)
            }
            Relation::Filter { input, condition } => {
                (format!("Filter {}", self.spell(condition)), input)
            }
            Relation::Aggregate { input, grouping, items, having } => {
                let keys = match grouping {
                    Grouping::Keys(keys) => list(self.all(keys)),
                    Grouping::Sets { keys, sets } => {
                        format!("{} in sets {:?}", list(self.all(keys)), sets.0)
                    }
                    Grouping::All => "all".into(),
                };
                let having = self.clause("having", having);
                (format!("Aggregate {} by {keys}{having}", list(self.all(items))), input)
            }
            Relation::Sort { input, keys, .. } => {
                let keys =
                    keys.iter().map(|key| self.spell(&key.expression) + direction(key.order));
                (format!("Sort {}", list(keys)), input)
            }
            Relation::Limit { input, offset, count } => {
                let (count, offset) = (self.clause("count", count), self.clause("offset", offset));
                (format!("Limit{count}{offset}"), input)
            }
            Relation::Distinct { input, columns: None } => ("Distinct".into(), input),
            Relation::Distinct { input, columns: Some(columns) } => {
                (format!("Distinct {}", names(columns)), input)
            }
            Relation::WithColumns { input, columns } => {
                let items = columns.iter().map(|(name, value)| self.spell(value) + " AS " + name);
                (format!("WithColumns {}", list(items)), input)
            }
            Relation::RenameColumns { input, renames } => {
                let items = renames.iter().map(|(old, new)| format!("{old} AS {new}"));
                (format!("RenameColumns {}", list(items)), input)
            }
            Relation::DropColumns { input, names, columns } => {
                let items = names.iter().map(Name::to_string).chain(self.all(columns));
                (format!("DropColumns {}", list(items)), input)
            }
            Relation::Repartition { input, keys, .. } => {
                (format!("Repartition {}", list(self.all(keys))), input)
            }
            Relation::Recursive { name, query, .. } => (format!("Recursive {name}"), query),
            Relation::Pipe { input, .. } => ("Pipe".into(), input),
            Relation::Reshape { input, reshaping } => match &**reshaping {
                Reshaping::Pivot(pivot) => (format!("Pivot {}", self.spell(&pivot.column)), input),
                Reshaping::Unpivot(unpivot) => (format!("Unpivot {}", unpivot.name_column), input),
            },
            Relation::RepartitionById { input, id, .. } => {
                (format!("RepartitionById {}", self.spell(id)), input)
            }
            Relation::Coalesce { input, partitions } => (format!("Coalesce {partitions}"), input),
            Relation::Windows { input, definitions, qualify } => {
                let qualify = qualify.iter().map(|own| format!(" qualify {}", self.spell(own)));
                let defined = names(definitions.iter().map(|(name, _)| name));
                (format!("Windows {defined}{}", qualify.collect::<String>()), input)
            }
            Relation::Sample { input, method, .. } => (format!("Sample {method:?}"), input),
            Relation::Summary { input, statistics, .. } => {
                (format!("Summary {}", names(statistics)), input)
            }
        };
        (label, vec![input])
    }

    fn clause(&mut self, keyword: &str, value: &'a Option<Expression>) -> String {
        value.iter().map(|value| format!(" {keyword} {}", self.spell(value))).collect()
    }

    fn all(&mut self, expressions: impl IntoIterator<Item = &'a Expression>) -> Vec<String> {
        expressions.into_iter().map(|expression| self.spell(expression)).collect()
    }

    fn spell(&mut self, expression: &'a Expression) -> String {
        recurse(|| match &*expression.syntax {
            Syntax::Literal(value, data_type) => literal(value, data_type),
            Syntax::ZonedLiteral(text, data_type) => format!("{data_type} '{text}'"),
            Syntax::Name(parts) => parts.join("."),
            Syntax::Attribute { attribute, .. } => attribute.name().to_string(),
            Syntax::Star { qualifier, .. } => {
                qualifier.iter().map(|part| format!("{part}.")).collect::<String>() + "*"
            }
            Syntax::Over { function, .. } => format!("{} OVER window", self.spell(function)),
            Syntax::FrameStar(_) => "*".into(),
            Syntax::Ordinal(position) => position.to_string(),
            Syntax::Parameter(name) => format!(":{name}"),
            Syntax::Call { name, arguments, distinct: false, filter: None } => {
                call(name, &self.all(arguments))
            }
            Syntax::Call { name, arguments, distinct, filter } => {
                aggregate(name, &self.all(arguments), *distinct, self.all(filter).pop())
            }
            Syntax::Python { udf, arguments } => {
                format!("{}({})", udf.function.name, commas(self.all(arguments)))
            }
            Syntax::Lambda { parameters, body } => {
                format!("({}) -> {}", parameters.join(", "), self.spell(body))
            }
            Syntax::Named { name, value } => format!("{name} => {}", self.spell(value)),
            Syntax::Cast { input, target, try_cast } => {
                let name = if *try_cast { "try_cast" } else { "cast" };
                format!("{name}({} AS {target})", self.spell(input))
            }
            Syntax::And(left, right) => format!("({})", self.all([left, right]).join(" AND ")),
            Syntax::Or(left, right) => format!("({})", self.all([left, right]).join(" OR ")),
            Syntax::Case { branches, otherwise } => {
                let parts = branches.iter().flat_map(|(condition, result)| [condition, result]);
                case(&self.all(parts.chain(otherwise)))
            }
            Syntax::Extract { base, key } => format!("{}[{}]", self.spell(base), self.spell(key)),
            Syntax::Alias { input, name, .. } => self.spell(input) + " AS " + name,
            Syntax::Aliases { input, names } => {
                format!("{} AS ({})", self.spell(input), names.join(", "))
            }
            Syntax::Table(table) => self.subquery("Table", &table.rows, &table.arrangement.keys),
            Syntax::Outer(column) => format!("outer({})", self.spell(column)),
            Syntax::ScalarSubquery(query) => self.subquery("Scalar", query, &[]),
            Syntax::Exists(query) => self.subquery("Exists", query, &[]),
            Syntax::InSubquery { values, query } => self.subquery("In", query, values),
        })
    }

    fn subquery(&mut self, kind: &str, query: &'a Relation, values: &'a [Expression]) -> String {
        self.0.push(query);
        format!("{kind}Subquery({})", commas(self.all(values)))
    }
}

fn names<'a>(names: impl IntoIterator<Item = &'a Name>) -> String {
    list(names.into_iter().map(Name::to_string))
}
