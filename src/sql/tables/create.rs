//! CREATE TABLE, in Spark's syntax and in Hive's, and CREATE TEMPORARY VIEW ... USING.

use firesteel_plan::tables::{Bucketing, TableCommand, TableDefinition, TableModel};
use firesteel_plan::unresolved::{Name, Syntax};
use firesteel_types::{Condition, ErrorClass, Field, Result};

use super::clauses::{NONE, OF_TABLES};
use super::condition;
use crate::parser::Parser;

const EXTERNAL_WITHOUT_LOCATION: Condition =
    Condition::new(ErrorClass::Analysis, "CREATE_EXTERNAL_TABLE_WITHOUT_LOCATION", "42601");
const TEMPORARY_WITHOUT_PROVIDER: Condition = condition("_LEGACY_ERROR_TEMP_0046", "42601");
const TWO_PATHS: Condition = condition("_LEGACY_ERROR_TEMP_0032", "42601");

const CLAUSES: &[&str] = &[
    "USING",
    "OPTIONS",
    "PARTITIONED BY",
    "CLUSTERED BY",
    "CLUSTER BY",
    "ROW FORMAT",
    "STORED AS",
    "LOCATION",
    "COMMENT",
    "TBLPROPERTIES",
];

/// Hive's words for the delimiters of text, with its properties for them.
const DELIMITERS: [(&str, &str); 6] = [
    ("FIELDS TERMINATED BY", "field.delim"),
    ("ESCAPED BY", "escape.delim"),
    ("COLLECTION ITEMS TERMINATED BY", "colelction.delim"),
    ("MAP KEYS TERMINATED BY", "mapkey.delim"),
    ("LINES TERMINATED BY", "line.delim"),
    ("NULL DEFINED AS", "serialization.null.format"),
];

impl Parser<'_> {
    pub(super) fn create_table(&mut self) -> Result<Option<TableCommand>> {
        const OPENINGS: &[&str] = &[
            "CREATE TABLE",
            "CREATE EXTERNAL TABLE",
            "CREATE TEMPORARY TABLE",
            "CREATE TEMP TABLE",
            "CREATE OR REPLACE TABLE",
            "REPLACE TABLE",
        ];
        let start = self.start();
        let Some(opening) = self.eat_any(OPENINGS) else { return self.file_view() };
        let (if_not_exists, name) = (self.eat("IF NOT EXISTS"), self.qualified_name()?);
        let mut definition = TableDefinition { name, ..TableDefinition::default() };
        let mut model = TableModel::Columns;
        let mut unsupported = opening.contains("REPLACE").then_some("REPLACE TABLE");
        if self.eat("LIKE") {
            model = TableModel::Like(self.qualified_name()?);
        } else if unsupported.is_none() && self.at("(") && !self.at_subquery() {
            unsupported = self.table_columns(&mut definition.columns)?;
        }
        if let Some(operation) = unsupported {
            self.skip_to_end();
            let (table, operation) = (definition.name, operation.into());
            return Ok(Some(TableCommand::Unsupported { table, operation }));
        }
        self.table_clauses(&mut definition)?;
        if matches!(model, TableModel::Columns) && (self.eat("AS") || !self.ends_item(0)) {
            model = TableModel::Query(self.query()?);
            if !definition.columns.is_empty() {
                let message = "Schema may not be specified in a Create Table As Select statement";
                return Err(self.not_allowed(start, message));
            }
        }
        if opening.contains("TEMP") {
            if if_not_exists || !matches!(model, TableModel::Columns) {
                return Err(self.invalid_clause(start, "This CREATE TEMPORARY TABLE"));
            }
            if definition.provider.is_none() {
                let message = "CREATE TEMPORARY TABLE needs USING. Or create a temporary view.";
                return Err(self.error(TEMPORARY_WITHOUT_PROVIDER, start, message));
            }
            return Ok(Some(TableCommand::CreateFileView { definition, replace: false }));
        }
        if opening.contains("EXTERNAL") && definition.location.is_none() {
            return Err(EXTERNAL_WITHOUT_LOCATION.error("An EXTERNAL table needs a LOCATION."));
        }
        Ok(Some(TableCommand::CreateTable { definition, if_not_exists, model }))
    }

    /// Stops at a feature that no table of files has, and names it.
    fn table_columns(&mut self, columns: &mut Vec<Field>) -> Result<Option<&'static str>> {
        self.expect("(")?;
        while self.unsupported_descriptor().is_none() {
            let name = self.whole_identifier()?;
            columns.push(self.described_column(name)?);
            if self.at("UNIQUE") || self.at("REFERENCES") {
                return Ok(Some("CONSTRAINT"));
            }
            if self.unsupported_descriptor().is_none() && !self.eat(",") {
                return self.expect(")").map(|()| None);
            }
        }
        Ok(self.unsupported_descriptor())
    }

    fn file_view(&mut self) -> Result<Option<TableCommand>> {
        let opens =
            |word| matches!(word, "CREATE" | "OR" | "REPLACE" | "GLOBAL" | "TEMP" | "TEMPORARY");
        let words: Vec<_> =
            (0..).map(|ahead| self.key(ahead)).take_while(|it| opens(*it)).collect();
        let mut after = words.len() + 2;
        if self.key(after) == "(" {
            after = self.past_parentheses(after);
        }
        let is_temporary = words.last().is_some_and(|word| word.starts_with("TEMP"));
        if !(is_temporary && self.key(words.len()) == "VIEW" && self.key(after) == "USING") {
            return Ok(None);
        }
        self.advance(words.len() + 1);
        let database = words.contains(&"GLOBAL").then(|| "global_temp".into());
        let name = database.into_iter().chain([self.whole_identifier()?]).collect();
        let mut definition = TableDefinition { name, ..TableDefinition::default() };
        if self.at("(") && self.table_columns(&mut definition.columns)?.is_some() {
            return Err(self.unexpected());
        }
        self.chosen_clauses(&["USING", "OPTIONS"], &mut definition)?;
        Ok(Some(TableCommand::CreateFileView { definition, replace: words.contains(&"REPLACE") }))
    }

    fn table_clauses(&mut self, definition: &mut TableDefinition) -> Result<()> {
        self.chosen_clauses(CLAUSES, definition)?;
        self.refuse(&["DEFAULT COLLATION"])?;
        match ["SKEWED BY", "STORED BY"].into_iter().find(|clause| self.at(clause)) {
            Some(clause) => Err(self.invalid_clause(self.start(), clause)),
            None => Ok(()),
        }
    }

    /// Any of `clauses`, in any order. The option `path` becomes the location.
    pub(super) fn chosen_clauses(
        &mut self,
        clauses: &[&'static str],
        table: &mut TableDefinition,
    ) -> Result<()> {
        let (start, mut seen) = (self.start(), Vec::new());
        while let Some(clause) = self.clause_among(clauses, &mut seen)? {
            match clause {
                "USING" => table.provider = Some(self.qualified_name()?.join(".")),
                "OPTIONS" => table.options.extend(self.key_values(&NONE)?),
                "PARTITIONED BY" => self.partitioned_by(table)?,
                "CLUSTERED BY" => table.buckets = Some(self.bucketing()?),
                "CLUSTER BY" => table.clustering = self.clustering_columns()?,
                "ROW FORMAT" => self.row_format(table)?,
                "STORED AS" => {
                    self.refuse(&["INPUTFORMAT"])?;
                    table.stored_as = Some(self.identifier()?.to_lowercase());
                }
                "LOCATION" => table.location = Some(self.string()?),
                "COMMENT" => table.comment = Some(self.string()?),
                _ => table.properties = self.key_values(&OF_TABLES)?,
            }
        }
        if table.provider.is_some() && table.stored_as.is_some() {
            return Err(self.invalid_clause(start, "USING with STORED AS or ROW FORMAT"));
        }
        for (_, path) in table.options.extract_if(.., |key, _| key.eq_ignore_ascii_case("path")) {
            if table.location.replace(path).is_some() {
                let message = "Give the location or the option 'path', not both.";
                return Err(self.error(TWO_PATHS, start, message));
            }
        }
        Ok(())
    }

    /// Hive's syntax defines the columns here.
    fn partitioned_by(&mut self, table: &mut TableDefinition) -> Result<()> {
        let (start, defined_before) = (self.start(), table.columns.len());
        let key = |parser: &mut Self| {
            if parser.key(1) == "(" && parser.eat("IDENTITY") {
                return parser.parenthesized(Self::expression);
            }
            if !parser.is_name(1) {
                return parser.expression();
            }
            let (start, name) = (parser.start(), parser.whole_identifier()?);
            table.columns.push(parser.described_column(name.clone())?);
            Ok(parser.node(start, Syntax::Name(vec![name])))
        };
        table.partitioning = self.parenthesized(|parser| parser.list(key))?;
        if ![0, table.partitioning.len()].contains(&(table.columns.len() - defined_before)) {
            let message = "PARTITION BY: Cannot mix partition expressions and partition columns";
            return Err(self.not_allowed(start, message));
        }
        Ok(())
    }

    pub(super) fn clustering_columns(&mut self) -> Result<Vec<Vec<Name>>> {
        self.parenthesized(|parser| parser.list(Self::qualified_name))
    }

    fn bucketing(&mut self) -> Result<Bucketing> {
        let (columns, mut sort_columns) = (self.identifier_list()?, Vec::new());
        let ascending = |parser: &mut Self| {
            let name = parser.whole_identifier()?;
            match parser.eat_any(&["ASC", "DESC"]) {
                Some("DESC") => {
                    Err(parser.not_allowed(parser.start(), "Column ordering must be ASC"))
                }
                _ => Ok(name),
            }
        };
        if self.eat("SORTED BY") {
            sort_columns = self.parenthesized(|parser| parser.list(ascending))?;
        }
        self.expect("INTO")?;
        let count = self.unsigned()?;
        self.expect("BUCKETS")?;
        Ok(Bucketing { count, columns, sort_columns })
    }

    fn row_format(&mut self, table: &mut TableDefinition) -> Result<()> {
        table.stored_as.get_or_insert_with(|| "textfile".into());
        if self.eat("SERDE") {
            table.options.insert("serde".into(), self.string()?);
            if self.eat("WITH SERDEPROPERTIES") {
                table.options.extend(self.key_values(&NONE)?);
            }
            return Ok(());
        }
        self.expect("DELIMITED")?;
        for (words, key) in DELIMITERS {
            if self.eat(words) {
                table.options.insert(key.into(), self.string()?);
            }
        }
        Ok(())
    }
}
