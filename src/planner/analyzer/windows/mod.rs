//! Resolves a call over a window. It becomes a new column, and the scope notes how to compute it.

mod conditions;
mod counters;
mod frames;
mod functions;
mod placement;
mod spelling;

use conditions::{
    DISTINCT_UNSUPPORTED, FRAME_FOR_AGGREGATE, FRAME_FOR_RANKING, FRAME_FOR_SHIFT,
    INSIDE_AGGREGATE, LATERAL_ALIAS, MISSING_SPECIFICATION, NOT_ALLOWED_IN_CLAUSE, NOT_ORDERABLE,
    NOT_ORDERED, UNSUPPORTED_EXPRESSION,
};
use firesteel_functions::lookup;
use firesteel_plan::python::UdfKind;
use firesteel_plan::unresolved::{Expression, Syntax};
use firesteel_plan::window::{
    Bound, Edge, Over, Ranking, Specification, Window, WindowCall, WindowFunction,
};
use firesteel_plan::{Attribute, Expr, ExprKind, SortKey};
use firesteel_types::{DataType, Error, Field, Result, Value, recurse};
use frames::default_frame;
pub use functions::without_over;
pub use spelling::spell_over;

use super::calls::{count_of_nothing, counts_rows};
use super::conditions::{
    FUNCTION_WITH_UNSUPPORTED_SYNTAX, NOT_BOOLEAN, UNSUPPORTED_EXPR_FOR_OPERATOR, quote,
};
use super::scope::{Clause, Scope};
use crate::build;
use crate::optimizer::expressions::{only_if, predicate};

/// A window of one call, whose expressions may still be anything, and the column for its result.
pub type Pending = (Window, Attribute);

/// A resolved window, without its function.
struct Framed {
    partition: Vec<Expr>,
    order: Vec<SortKey>,
    frame: [Edge; 2],
}

/// The name is empty unless `function` calls a function by its name.
fn name_and_arguments(function: &Expression) -> (&str, &[Expression]) {
    match &*function.syntax {
        Syntax::Call { name, arguments, .. } => (name, arguments),
        _ => ("", &[]),
    }
}

/// Whether `expr` reads a variable other than the innermost ones, of which there are `bound`.
fn has_free_variable(expr: &Expr, bound: usize) -> bool {
    let bound = match expr.kind {
        ExprKind::Variable(depth) => return depth >= bound,
        ExprKind::Lambda { parameters } => bound + parameters,
        _ => bound,
    };
    recurse(|| expr.arguments.iter().any(|argument| has_free_variable(argument, bound)))
}

impl Scope<'_> {
    pub fn over(&self, whole: &Expression, function: &Expression, window: &Over) -> Result<Expr> {
        if self.in_aggregate.get() {
            return Err(INSIDE_AGGREGATE.error(
                "A window function cannot be inside an aggregate. Compute it in a subquery.",
            ));
        }
        if !self.takes_windows.get() {
            return Err(self.misplaced_window(whole));
        }
        let aliases_before = self.notes.borrow().used_aliases.len();
        let windows_before = self.notes.borrow().windows.len();
        let result = self.windowed(whole, function, self.specification(window)?)?;
        let reads_variable = |(window, _): &Pending| {
            window.expressions().into_iter().any(|expr| has_free_variable(expr, 0))
        };
        if self.notes.borrow().windows[windows_before..].iter().any(reads_variable) {
            return Err(Error::not_implemented("A lambda's variable in a window function"));
        }
        let alias = self.notes.borrow().used_aliases.get(aliases_before).cloned();
        let Some(alias) = alias else { return Ok(result) };
        let (alias, spelled) = (quote([alias.name()]), self.quoted(whole));
        Err(LATERAL_ALIAS
            .error(format!("The window expression {spelled} cannot use the lateral alias {alias}."))
            .with("lca", alias)
            .with("windowExpr", spelled))
    }

    fn misplaced_window(&self, whole: &Expression) -> Error {
        let spelled = self.quoted(whole);
        let operator = match self.clause {
            Clause::Filter | Clause::Having => {
                let clause = if self.clause == Clause::Filter { "WHERE" } else { "HAVING" };
                let message = format!("{clause} cannot hold the window function {spelled}.");
                return NOT_ALLOWED_IN_CLAUSE.error(message).with("clauseName", clause);
            }
            Clause::Sort => "Sort",
            Clause::Join => "Join",
            _ => "Aggregate",
        };
        UNSUPPORTED_EXPR_FOR_OPERATOR
            .error(format!("Only a select list or QUALIFY can hold the window function {spelled}."))
            .with("operator", operator)
            .with("invalidExprSqls", spelled)
    }

    fn specification<'w>(&'w self, window: &'w Over) -> Result<&'w Specification> {
        let name = match window {
            Over::Inline(specification) => return Ok(specification),
            Over::Named(name) => name,
        };
        let found = self.context.windows.iter().rfind(|(own, _)| own == name);
        found.map(|(_, specification)| &**specification).ok_or_else(|| {
            let error = MISSING_SPECIFICATION.error(format!("No WINDOW clause defines {name}."));
            error.with("windowName", name)
        })
    }

    fn windowed(
        &self,
        whole: &Expression,
        function: &Expression,
        window: &Specification,
    ) -> Result<Expr> {
        let (name, written) = name_and_arguments(function);
        let framed = self.framed(name, window)?;
        let (distinct, filter) = match &*function.syntax {
            Syntax::Call { distinct, filter, .. } => (*distinct, filter.as_ref()),
            _ => (false, None),
        };
        let is_built_in = self.context.analyzer.catalog.udf(name).is_none();
        if is_built_in && functions::arity(name).is_some() {
            if distinct || filter.is_some() {
                let syntax = if distinct { "DISTINCT" } else { "FILTER CLAUSE" };
                return Err(FUNCTION_WITH_UNSUPPORTED_SYNTAX
                    .error(format!("`{name}` takes no {syntax}."))
                    .with("prettyName", quote([name]))
                    .with("syntax", syntax));
            }
            return self.window_function(function, window, &framed);
        }
        if !is_built_in || lookup(name).is_none() {
            return self.udf_over(function, &framed);
        }
        if distinct {
            let spelled = self.quoted(whole);
            let message = format!("DISTINCT is not supported over a window, as in {spelled}.");
            return Err(DISTINCT_UNSUPPORTED.error(message).with("windowExpr", spelled));
        }
        if name == "count" && written.is_empty() {
            return Err(count_of_nothing());
        }
        if matches!(name, "median" | "percentile_cont" | "percentile_disc" | "listagg ordered")
            && (!window.order.is_empty()
                || !matches!(framed.frame, [Edge::Partition, Edge::Partition]))
        {
            let spelled = self.quoted(function);
            let message = format!("The window of {spelled} can have no ORDER BY and no frame.");
            return Err(FRAME_FOR_AGGREGATE.error(message).with("aggFunc", spelled));
        }
        let arguments =
            if counts_rows(name, written, false) { Vec::new() } else { self.arguments(written)? };
        let condition = filter.map(|filter| self.window_filter(filter)).transpose()?;
        let call = build::call(name, arguments.clone(), self.context.semantics());
        let call = call.map_err(|error| self.locate(error, function))?;
        let result = self.aggregates_over(&call, &arguments, condition.as_ref(), &framed)?;
        if result.is(&call) { Err(self.not_for_windows(function)) } else { Ok(result) }
    }

    fn framed(&self, function: &str, window: &Specification) -> Result<Framed> {
        let key = |written: &Expression| {
            let key = self.resolve(written)?;
            if key.data_type.is_orderable() {
                return Ok(key);
            }
            let (spelled, data_type) = (self.quoted(written), key.data_type.quoted());
            let message = format!("A window cannot sort by {spelled}, which is a {data_type}.");
            Err(NOT_ORDERABLE.error(message).with("expr", spelled).with("exprType", data_type))
        };
        let partition = window.partition.iter().map(key).collect::<Result<_>>()?;
        let order = window.order.iter();
        let order =
            order.map(|item| Ok(SortKey { expr: key(&item.expression)?, order: item.order }));
        let order = order.collect::<Result<Vec<_>>>()?;
        let default = default_frame(function, !order.is_empty());
        let frame = self.frame(window.frame.as_ref().unwrap_or(&default), &order)?;
        Ok(Framed { partition, order, frame })
    }

    fn window_function(
        &self,
        function: &Expression,
        window: &Specification,
        framed: &Framed,
    ) -> Result<Expr> {
        let (name, written) = name_and_arguments(function);
        let (arguments, semantics) = (self.arguments(written)?, self.context.semantics());
        let bound = functions::Call { name, arguments, semantics }.bind();
        let (kind, arguments, result) = bound.map_err(|error| self.locate(error, function))?;
        if framed.order.is_empty() {
            let message = format!("The window function {name} needs an ORDER BY in its window.");
            let error = NOT_ORDERED.error(message).with("wf_name", name);
            return Err(error.with("wf_expr", self.spell(function)));
        }
        match (&kind, &window.frame) {
            (WindowFunction::Shift { offset, .. }, Some(_)) if !matches!(framed.frame, [Edge::Row(start), Edge::Row(end)] if [start, end] == [*offset; 2]) =>
            {
                let message = format!("Cannot specify window frame for {name} function.");
                Err(FRAME_FOR_SHIFT.error(message).with("prettyName", name))
            }
            (WindowFunction::Ranking(_), Some(frame))
                if frame.range != default_frame(name, true).range
                    || !matches!(frame.bounds, [Bound::UnboundedPreceding, Bound::CurrentRow]) =>
            {
                Err(FRAME_FOR_RANKING.error(format!("The window of {name} takes no other frame.")))
            }
            _ if name == "counter_diff" => {
                let step = counters::counter_step(&written[0], written.get(1), window);
                self.resolve(&Expression { origin: function.origin.clone(), ..step })
            }
            _ => Ok(self.note_window(framed, (kind, arguments, None), result)),
        }
    }

    fn window_filter(&self, filter: &Expression) -> Result<Expr> {
        let condition = self.resolve(filter)?;
        if condition.data_type == DataType::Boolean {
            return Ok(condition);
        }
        let spelled = self.quoted(filter);
        Err(NOT_BOOLEAN.error(format!("{spelled} is no boolean.")).with("filterExpr", spelled))
    }

    /// `call` with its aggregates taken over the window. Those in its `arguments` are over groups.
    fn aggregates_over(
        &self,
        call: &Expr,
        arguments: &[Expr],
        filter: Option<&Expr>,
        framed: &Framed,
    ) -> Result<Expr> {
        if arguments.contains(call) {
            return Ok(call.clone());
        }
        let Some(aggregate) = build::as_aggregate(call) else {
            return call.map_arguments(|own| self.aggregates_over(own, arguments, filter, framed));
        };
        let result = Field::new(&*aggregate.function, call.data_type.clone(), call.nullable);
        let (mut inputs, filter) = (aggregate.arguments, filter.cloned().or(aggregate.filter));
        let function = match &*aggregate.function {
            end @ ("first" | "last") => {
                let flag = inputs.split_off(1);
                let ignore_nulls = flag.iter().any(|flag| *flag == Expr::boolean(true));
                WindowFunction::Nth { position: if end == "first" { 1 } else { -1 }, ignore_nulls }
            }
            _ => WindowFunction::Aggregate {
                function: aggregate.function,
                semantics: aggregate.semantics,
            },
        };
        Ok(self.note_window(framed, (function, inputs, filter), result))
    }

    /// An aggregate UDF is called with each frame's rows. Where that is the whole partition, only
    /// its first row has them, and the others take their result from it.
    fn udf_over(&self, function: &Expression, framed: &Framed) -> Result<Expr> {
        let aggregate_before = self.notes.borrow().aggregate.clone();
        let call = self.resolve(function)?;
        self.notes.borrow_mut().aggregate = aggregate_before;
        if call.as_python().is_none_or(|call| call.udf.kind != UdfKind::Aggregate) {
            return Err(self.not_for_windows(function));
        }
        let call = self.aggregates_over(&call, &[], None, framed)?;
        if !matches!(framed.frame, [Edge::Partition, Edge::Partition]) {
            return Ok(call);
        }
        let numbering = (WindowFunction::Ranking(Ranking::RowNumber), Vec::new(), None);
        let number = Field::new("row_number", DataType::Integer, false);
        let number = self.note_window(framed, numbering, number);
        let is_first =
            predicate("=", [number, Expr::literal(Value::Integer(1), DataType::Integer)]);
        let call = call.map_arguments(|rows| Ok(only_if(is_first.clone(), rows.clone())))?;
        let result = Field::new("first", call.data_type.clone(), true);
        let first = WindowFunction::Nth { position: 1, ignore_nulls: false };
        Ok(self.note_window(framed, (first, vec![call], None), result))
    }

    fn not_for_windows(&self, function: &Expression) -> Error {
        let spelled = self.quoted(function);
        UNSUPPORTED_EXPRESSION
            .error(format!("{spelled} is neither an aggregate nor a window function."))
            .with("sqlExpr", spelled)
    }

    fn note_window(
        &self,
        Framed { partition, order, frame }: &Framed,
        (function, arguments, filter): (WindowFunction, Vec<Expr>, Option<Expr>),
        result: Field,
    ) -> Expr {
        let calls = vec![WindowCall { function, arguments, filter, frame: frame.clone() }];
        let window = Window { partition: partition.clone(), order: order.clone(), calls };
        let result = Attribute::fresh(result);
        let read = Expr::column(&result);
        self.notes.borrow_mut().windows.push((window, result));
        read
    }
}
