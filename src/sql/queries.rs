//! Queries: WITH, set operations, SELECT and its clauses, ORDER BY and LIMIT.

use std::collections::HashSet;

use firesteel_plan::SortOrder;
use firesteel_plan::unresolved::{
    Expression, Grouping, Name, Relation, SetOperator, SortItem, Syntax,
};
use firesteel_types::{DataType, Result, Value};

use crate::conditions::{
    COMBINATION_QUERY_RESULT_CLAUSES, DUPLICATED_CTE_NAMES, TRAILING_COMMA_IN_SELECT,
};
use crate::hints::Hint;
use crate::parser::{MAX_NESTING, Parser};

/// What stands between SELECT and the next clause.
struct SelectList {
    hints: Vec<Hint>,
    distinct: bool,
    items: Vec<Expression>,
}

impl Parser<'_> {
    /// Whether the next token opens parentheses that hold a query and nothing else.
    ///
    /// `((SELECT 1) UNION (SELECT 2))` does, and `((SELECT 1) + 1)` does not.
    pub fn at_subquery(&self) -> bool {
        let depth = (0..=MAX_NESTING).take_while(|ahead| self.key(*ahead) == "(").count();
        let continues_query = |inner: usize| {
            let after = self.past_parentheses(inner);
            matches!(self.key(after), ")" | "|>") || self.opens_clause(after)
        };
        depth > 0 && self.opens_query(depth) && (1..depth).rev().all(continues_query)
    }

    pub fn opens_query(&self, ahead: usize) -> bool {
        match self.key(ahead) {
            "SELECT" => !self.ends_item(ahead + 1),
            _ if self.ends_item(ahead + 1) || self.is_operator(ahead + 1) => false,
            "VALUES" => !self.is_joined(ahead),
            "WITH" | "FROM" | "TABLE" => self.is_name(ahead + 1) || self.key(ahead + 1) == "(",
            _ => false,
        }
    }

    /// Whether a JOIN follows the VALUES at `ahead`, which makes it a relation and not a query.
    fn is_joined(&self, mut ahead: usize) -> bool {
        while !matches!(self.key(ahead), "" | ")" | "JOIN") && !self.opens_clause(ahead) {
            ahead = self.past_parentheses(ahead);
        }
        self.key(ahead) == "JOIN" && !self.ends_item(ahead + 1)
    }

    pub fn subquery(&mut self) -> Result<Relation> {
        self.parenthesized(Self::query)
    }

    pub fn query(&mut self) -> Result<Relation> {
        self.nested(|parser| {
            let definitions = if parser.eat("WITH") { parser.definitions()? } else { Vec::new() };
            let body = parser.set_operations(&["UNION", "EXCEPT", "MINUS"], |parser| {
                parser.branch(|parser| parser.set_operations(&["INTERSECT"], Self::simple_query))
            })?;
            let body = parser.ordering(body)?;
            let body = if parser.at("WINDOW") { parser.window_clauses(body)? } else { body };
            let body = parser.limit(body)?;
            let body = parser.pipes(body)?;
            if definitions.is_empty() {
                return Ok(body);
            }
            Ok(Relation::With { definitions, body: body.into() })
        })
    }

    pub fn definitions(&mut self) -> Result<Vec<(Name, Relation)>> {
        let recursive = self.is_name(1) && self.key(1) != "AS" && self.eat("RECURSIVE");
        let mut seen = HashSet::new();
        self.list(|parser| {
            let start = parser.start();
            let name = parser.whole_identifier()?;
            if !seen.insert(name.to_lowercase()) {
                let message = format!("WITH defines `{name}` more than once.");
                let error = parser.error(DUPLICATED_CTE_NAMES, start, message);
                return Err(error.with("duplicateNames", format!("`{name}`")));
            }
            let has_columns = parser.at("(") && !parser.at_subquery();
            let columns = if has_columns { Some(parser.identifier_list()?) } else { None };
            let is_limited = recursive && parser.eat("MAX RECURSION LEVEL");
            let levels = is_limited.then(|| parser.unsigned()).transpose()?;
            parser.eat("AS");
            let mut query = parser.subquery()?;
            if recursive {
                let (name, columns) = (name.clone(), columns.unwrap_or_default());
                query = Relation::Recursive { name, columns, query: query.into(), levels };
            } else if let Some(columns) = columns {
                query = Relation::Alias { input: query.into(), name: Some(name.clone()), columns };
            }
            Ok((name, query))
        })
    }

    /// Operands joined, from the left, by set operators of one precedence.
    fn set_operations(
        &mut self,
        operators: &[&'static str],
        operand: fn(&mut Self) -> Result<Relation>,
    ) -> Result<Relation> {
        let first = operand(self)?;
        self.further_operands(first, operators, operand)
    }

    pub fn piped_set_operation(&mut self, input: Relation) -> Result<Relation> {
        self.further_operands(input, &["UNION", "EXCEPT", "MINUS", "INTERSECT"], Self::simple_query)
    }

    pub fn piped_select(&mut self, input: Relation) -> Result<Relation> {
        let list = self.select_list()?;
        if self.at("WHERE") || self.at("HAVING") {
            return Err(self.unexpected());
        }
        self.select_clauses(list, input)
    }

    /// The rest of a query whose FROM clause stood before an INSERT.
    pub fn select_from(&mut self, input: Relation) -> Result<Relation> {
        let list = self.select_list()?;
        let query = self.select_clauses(list, input)?;
        let query = self.ordering(query)?;
        self.limit(query)
    }

    fn further_operands(
        &mut self,
        mut left: Relation,
        operators: &[&'static str],
        operand: fn(&mut Self) -> Result<Relation>,
    ) -> Result<Relation> {
        while let Some(word) = self.eat_any(operators) {
            let operator = match word {
                "UNION" => SetOperator::Union,
                "INTERSECT" => SetOperator::Intersect,
                _ => SetOperator::Except,
            };
            let all = self.eat_any(&["ALL", "DISTINCT"]) == Some("ALL");
            let right = operand(self)?.into();
            self.lengthen_chain()?;
            left = Relation::SetOperation { left: left.into(), right, operator, all };
        }
        Ok(left)
    }

    fn simple_query(&mut self) -> Result<Relation> {
        if self.at("SELECT") {
            let list = self.select_list()?;
            let input = if self.eat("FROM") { self.relations()? } else { Relation::OneRow };
            self.select_clauses(list, input)
        } else if self.eat("FROM") {
            let input = self.relations()?;
            self.refuse_command()?;
            if !self.at("SELECT") {
                return Ok(input);
            }
            self.selects_from(&input)
        } else if self.eat("TABLE") {
            let start = self.start();
            Ok(Relation::Table { name: self.qualified_name()?, origin: Some(self.origin(start)) })
        } else if self.at("VALUES") {
            self.inline_table()
        } else if self.at("(") {
            self.subquery()
        } else {
            self.refuse_command()?;
            Err(self.unexpected())
        }
    }

    /// The SELECTs after a leading FROM. Several are a UNION ALL.
    fn selects_from(&mut self, input: &Relation) -> Result<Relation> {
        let select = |parser: &mut Self| {
            let (list, mut input) = (parser.select_list()?, input.clone());
            while parser.at("LATERAL VIEW") {
                input = parser.lateral_view(input)?;
            }
            let query = parser.select_clauses(list, input)?;
            let query = parser.ordering(query)?;
            parser.limit(query)
        };
        let mut query = select(self)?;
        while self.at("SELECT") {
            let (left, right) = (query.into(), select(self)?.into());
            self.lengthen_chain()?;
            query = Relation::SetOperation { left, right, operator: SetOperator::Union, all: true };
        }
        Ok(query)
    }

    fn select_list(&mut self) -> Result<SelectList> {
        self.expect("SELECT")?;
        let hints = self.hints()?;
        let distinct = self.distinct();
        if self.at("TRANSFORM (") && self.key(self.past_parentheses(1)) == "USING" {
            return Err(self.lacks("SELECT TRANSFORM"));
        }
        let items = self.list(Self::named_expression)?;
        // In `SELECT a, FROM t`, the grammar sees a column `FROM` with the alias `t`.
        if let [_, .., last] = &items[..]
            && let Syntax::Alias { input, .. } = &*last.syntax
            && matches!(&*input.syntax, Syntax::Name(name) if name[0].eq_ignore_ascii_case("from"))
            && !self.at("FROM")
        {
            let message = "Remove the comma between the select list and FROM.";
            return Err(TRAILING_COMMA_IN_SELECT.error(message).at(last.origin.as_ref()));
        }
        Ok(SelectList { hints, distinct, items })
    }

    /// Takes DISTINCT or ALL before a list, unless the word is the list's first column.
    pub fn distinct(&mut self) -> bool {
        let is_column = match self.key(1) {
            "FROM" => self.ends_operand(1),
            following => self.ends_item(1) || matches!(following, "AS" | "."),
        };
        !is_column && self.eat_any(&["DISTINCT", "ALL"]) == Some("DISTINCT")
    }

    fn select_clauses(&mut self, list: SelectList, mut input: Relation) -> Result<Relation> {
        let SelectList { hints, distinct, items } = list;
        if self.eat("WHERE") {
            input = Relation::Filter { input: input.into(), condition: self.expression()? };
        }
        let grouping = if self.eat("GROUP BY") { Some(self.grouping()?) } else { None };
        let having = if self.eat("HAVING") { Some(self.expression()?) } else { None };
        let mut query = if grouping.is_some() || having.is_some() {
            let grouping = grouping.unwrap_or(Grouping::Keys(Vec::new()));
            Relation::Aggregate { input: input.into(), grouping, items, having }
        } else {
            Relation::Project { input: input.into(), items }
        };
        query = self.window_clauses(query)?;
        if distinct {
            query = Relation::Distinct { input: query.into(), columns: None };
        }
        Ok(hints.into_iter().rev().fold(query, |query, hint| hint.apply(query)))
    }

    fn grouping(&mut self) -> Result<Grouping> {
        if self.at("ALL") && self.key(1) != "," && self.ends_operand(1) {
            self.advance(1);
            return Ok(Grouping::All);
        }
        self.grouping_keys()
    }

    pub fn ordering(&mut self, mut query: Relation) -> Result<Relation> {
        let distribute = |input: Relation, keys| Relation::Repartition {
            input: input.into(),
            partitions: None,
            keys,
        };
        let sort =
            |input: Relation, keys, global| Relation::Sort { input: input.into(), keys, global };
        if self.eat("ORDER BY") {
            query = sort(query, self.list(Self::sort_item)?, true);
        } else if self.eat("CLUSTER BY") {
            let keys = self.list(Self::expression)?;
            let ascending = |expression| SortItem { expression, order: SortOrder::ASCENDING };
            let sort_keys = keys.iter().cloned().map(ordinal_or_key).map(ascending).collect();
            query = sort(distribute(query, keys), sort_keys, false);
        } else {
            if self.eat("DISTRIBUTE BY") {
                query = distribute(query, self.list(Self::expression)?);
            }
            if self.eat("SORT BY") {
                query = sort(query, self.list(Self::sort_item)?, false);
            }
        }
        if self.at("CLUSTER BY") || self.at("DISTRIBUTE BY") || self.at("SORT BY") {
            let message = "Of ORDER BY, CLUSTER BY, DISTRIBUTE BY and SORT BY, \
                           only the last two can be combined.";
            return Err(self.error(COMBINATION_QUERY_RESULT_CLAUSES, self.start(), message));
        }
        Ok(query)
    }

    pub fn sort_item(&mut self) -> Result<SortItem> {
        let SortItem { expression, order } = self.plain_sort_item()?;
        Ok(SortItem { expression: ordinal_or_key(expression), order })
    }

    /// A sort key in which a number is a number, and not a column's position.
    pub fn plain_sort_item(&mut self) -> Result<SortItem> {
        let expression = self.expression()?;
        let descending = self.eat_any(&["ASC", "DESC"]) == Some("DESC");
        let nulls = self.eat_any(&["NULLS FIRST", "NULLS LAST"]);
        let nulls_first = nulls.map_or(!descending, |nulls| nulls == "NULLS FIRST");
        Ok(SortItem { expression, order: SortOrder { descending, nulls_first } })
    }

    pub fn limit(&mut self, query: Relation) -> Result<Relation> {
        let limited = !self.eat("LIMIT ALL") && self.eat("LIMIT");
        let count = if limited { Some(self.expression()?) } else { None };
        let offset = if self.eat("OFFSET") { Some(self.expression()?) } else { None };
        if count.is_none() && offset.is_none() {
            return Ok(query);
        }
        Ok(Relation::Limit { input: query.into(), offset, count })
    }
}

/// An INT literal that is a whole key of GROUP BY or ORDER BY is a position in the select list.
pub fn ordinal_or_key(key: Expression) -> Expression {
    match *key.syntax {
        Syntax::Literal(Value::Integer(position), DataType::Integer) => {
            Expression { syntax: Syntax::Ordinal(position).into(), origin: key.origin }
        }
        _ => key,
    }
}
