//! The loops of higher-order functions, each of which serves all the rows of a batch at once.
//!
//! Most apply their lambda once, to every live item. A fold goes position by position, and a sort
//! advances every row's merges by one comparison at a time.

use std::ops::Range;
use std::sync::Arc;

use firesteel_functions::adapters::List;
use firesteel_plan::Iteration;
use firesteel_types::ErrorClass::Runtime;
use firesteel_types::{Condition, Error, Result};
use firesteel_vector::{
    Batch, BooleanBuffer, Builder, Flat, NullBuffer, OffsetBuffer, Selection, Values, Vector,
};

use super::evaluate::{Evaluator, Frame};
use super::lambda::{Closure, Lambda};
use super::{Node, Reads};

const COMPARATOR_RETURNS_NULL: Condition =
    Condition::new(Runtime, "COMPARATOR_RETURNS_NULL", "22004");

/// How many items a loop takes on at once, unless one row has more. Rows can share a long array,
/// as they do under an outer lambda, so a batch's items need not fit in memory.
const MOST_ITEMS: usize = 1 << 18;

pub(super) struct Loop {
    pub iteration: Iteration,
    pub by_fields: bool,
    pub lambdas: Vec<Lambda>,
}

/// The items of the lists that are not null, end to end.
struct Items {
    values: Arc<Flat>,
    offsets: OffsetBuffer<i32>,
    nulls: Option<NullBuffer>,
    /// The row of each item.
    owners: Selection,
}

/// Two neighbouring sorted runs, as far as they have not been merged yet.
struct Merge {
    left: Range<usize>,
    right: Range<usize>,
    next: usize,
}

impl Evaluator<'_> {
    pub(super) fn iterate(&mut self, node: &Node, how: &Loop, frame: &mut Frame) -> Result<Vector> {
        let rows = frame.rows.count;
        if node.reads == Reads::Nothing && rows > 1 {
            let value = self.iterate(node, how, &mut frame.narrow(&vec![0].into()))?.flatten();
            return Ok(Vector::Constant { value, rows });
        }
        let inputs = node.arguments.iter().map(|&argument| self.value(argument, frame));
        let inputs = Batch::new(inputs.collect::<Result<_>>()?, rows);
        let spans = live_spans(&inputs.columns[0])?;
        let (mut results, mut start) = (Builder::new(&node.data_type), 0);
        while start < rows {
            let mut items = 0;
            let fits = |span: &&Range<u32>| {
                items += span.len();
                items <= MOST_ITEMS
            };
            let count = spans[start..].iter().take_while(fits).count().max(1);
            if count == rows {
                return how.run(&inputs.columns, &spans, frame);
            }
            let part = frame.narrow(&(start as u32..(start + count) as u32).collect());
            let spans = &spans[start..start + count];
            results.append(&how.run(&inputs.slice(start, count).columns, spans, &part)?)?;
            start += count;
        }
        Ok(results.finish().into())
    }
}

/// Where each row's items are. A null has none, whatever lies under it.
fn live_spans(lists: &Vector) -> Result<Vec<Range<u32>>> {
    let bounds = List::parts(lists.entries())?.0;
    let span = |row| match lists.entry_of(row) {
        entry if lists.entries().is_null(entry) => 0..0,
        entry => bounds[entry] as u32..bounds[entry + 1] as u32,
    };
    Ok((0..lists.len()).map(span).collect())
}

impl Loop {
    fn run(&self, inputs: &[Vector], spans: &[Range<u32>], frame: &Frame) -> Result<Vector> {
        let items = Items::of(&inputs[0], spans)?;
        let mut lambda = self.lambdas[0].close_over(frame);
        let parameters = lambda.parameters();
        let arguments = || items.arguments(self.by_fields, parameters);
        match self.iteration {
            Iteration::Transform => {
                Ok(items.lists(lambda.apply(arguments()?, &items.owners)?.flatten()))
            }
            Iteration::TransformValues => {
                let values = lambda.apply(arguments()?, &items.owners)?.flatten();
                let fields = Arc::new([items.fields()?[0].clone(), Flat::clone(&values)]);
                let entries = Flat::new(Values::Struct { fields, rows: values.len() }, None);
                Ok(items.lists(Arc::new(entries)))
            }
            Iteration::Filter => {
                Ok(items.filter(&lambda.apply(arguments()?, &items.owners)?.true_rows()?))
            }
            // Spark stops at the first match, so a later item must not raise.
            Iteration::Exists => match lambda.apply(arguments()?, &items.owners) {
                Ok(matches) => items.any(&matches),
                Err(_) => items.exists_in_order(&mut lambda),
            },
            Iteration::Fold => {
                items.fold(&inputs[1], &mut lambda, &mut self.lambdas[1].close_over(frame))
            }
            Iteration::Sort => items.sort(&mut lambda),
        }
    }
}

impl Items {
    fn of(lists: &Vector, spans: &[Range<u32>]) -> Result<Self> {
        let ((bounds, all), nulls) = (List::parts(lists.entries())?, lists.validity());
        let total: usize = spans.iter().map(Range::len).sum();
        let values = match lists {
            Vector::Flat(_) if total == (bounds[lists.len()] - bounds[0]) as usize => {
                all.slice(bounds[0] as usize, total)
            }
            _ => all.take(&Vec::from_iter(spans.iter().cloned().flatten())),
        };
        let offsets = OffsetBuffer::from_lengths(spans.iter().map(Range::len));
        // A running count of the lists that have ended, with no branch on their lengths.
        let (mut owners, mut ended) = (vec![0_u32; total + 1], 0);
        offsets[1..].iter().for_each(|&end: &i32| owners[end as usize] += 1);
        owners.pop();
        for owner in &mut owners {
            ended += *owner;
            *owner = ended;
        }
        Ok(Self { values: Arc::new(values), offsets, nulls, owners: owners.into() })
    }

    fn rows(&self) -> usize {
        self.offsets.len() - 1
    }

    fn span(&self, row: usize) -> Range<usize> {
        self.offsets[row] as usize..self.offsets[row + 1] as usize
    }

    fn spans(&self) -> impl Iterator<Item = Range<usize>> {
        (0..self.rows()).map(|row| self.span(row))
    }

    fn fields(&self) -> Result<&[Flat]> {
        match self.values.values() {
            Values::Struct { fields, .. } => Ok(fields),
            _ => Err(Error::internal("A lambda takes the fields of items that have none.")),
        }
    }

    /// Each item's fields, or the item and perhaps its index.
    fn arguments(&self, by_fields: bool, parameters: usize) -> Result<Vec<Vector>> {
        if by_fields {
            return Ok(self.fields()?.iter().cloned().map(Vector::from).collect());
        }
        let mut arguments = vec![Vector::Flat(self.values.clone())];
        if parameters == 2 {
            let indices = Vec::from_iter(self.spans().flat_map(|span| 0..span.len() as i32));
            arguments.push(Flat::new(indices, None).into());
        }
        Ok(arguments)
    }

    /// The item at `position` in each of `rows`.
    fn at(&self, rows: &[u32], position: usize) -> Vector {
        let item = |&row: &u32| self.offsets[row as usize] as u32 + position as u32;
        self.values.take(&Vec::from_iter(rows.iter().map(item))).into()
    }

    fn lists(&self, items: Arc<Flat>) -> Vector {
        Flat::new(Values::List { offsets: self.offsets.clone(), items }, self.nulls.clone()).into()
    }

    fn filter(&self, kept: &BooleanBuffer) -> Vector {
        let offsets = OffsetBuffer::new(List::kept_offsets(&self.offsets, kept).into());
        let items = Arc::new(self.values.take(&Selection::from_mask(kept)));
        Flat::new(Values::List { offsets, items }, self.nulls.clone()).into()
    }

    fn any(&self, matches: &Vector) -> Result<Vector> {
        let mut found = vec![Some(false); self.rows()];
        note_matches(matches, &self.owners, &mut found)?;
        Ok(self.booleans(&found))
    }

    fn exists_in_order(&self, predicate: &mut Closure) -> Result<Vector> {
        let mut found = vec![Some(false); self.rows()];
        let mut open = Vec::from_iter(0..self.rows() as u32);
        for position in 0.. {
            let is_open = |row: usize| found[row] != Some(true) && position < self.span(row).len();
            open.retain(|&row| is_open(row as usize));
            if open.is_empty() {
                break;
            }
            let matches = predicate.apply(vec![self.at(&open, position)], &open.clone().into())?;
            note_matches(&matches, &open, &mut found)?;
        }
        Ok(self.booleans(&found))
    }

    fn booleans(&self, values: &[Option<bool>]) -> Vector {
        let known = BooleanBuffer::collect_bool(values.len(), |row| values[row].is_some());
        let bits = BooleanBuffer::collect_bool(values.len(), |row| values[row] == Some(true));
        Flat::new(bits, Some(known.into())).with_more_nulls(self.nulls.as_ref()).into()
    }

    fn fold(&self, start: &Vector, merge: &mut Closure, finish: &mut Closure) -> Result<Vector> {
        let mut open = match &self.nulls {
            Some(nulls) => Selection::from_mask(nulls.inner()),
            None => (0..self.rows() as u32).collect(),
        };
        let mut states = start.select(&open);
        let (mut last_states, mut ended) = (Builder::new(merge.returns()), Vec::new());
        for position in 0.. {
            let ends = |at: usize| self.span(open[at] as usize).len() == position;
            let ending = BooleanBuffer::collect_bool(open.len(), ends);
            if ending.count_set_bits() > 0 {
                let (done, going) =
                    (Selection::from_mask(&ending), Selection::from_mask(&!&ending));
                last_states.append(&states.select(&done))?;
                ended.extend_from_slice(&open.take(&done));
                (open, states) = (open.take(&going), states.select(&going));
            }
            if open.is_empty() {
                break;
            }
            states = merge.apply(vec![states, self.at(&open, position)], &open)?;
        }
        let mut indices = vec![ended.len() as u32; self.rows()];
        ended.iter().zip(0..).for_each(|(&row, result)| indices[row as usize] = result);
        let mut results = Builder::new(finish.returns());
        results.append(&finish.apply(vec![last_states.finish().into()], &ended.into())?)?;
        results.push_null();
        Ok(results.finish().take(&indices).into())
    }

    /// A stable merge sort, which ends whatever the comparator answers.
    fn sort(&self, comparator: &mut Closure) -> Result<Vector> {
        let mut order = Vec::from_iter(0..self.values.len() as u32);
        let mut unsorted = Vec::from_iter(self.spans());
        for width in (0..).map(|level| 1_usize << level) {
            unsorted.retain(|span| span.len() > width);
            if unsorted.is_empty() {
                break;
            }
            let pairs = unsorted.iter().flat_map(|span| {
                (span.start..span.end - width).step_by(2 * width).map(|start| Merge {
                    left: start..start + width,
                    right: start + width..span.end.min(start + 2 * width),
                    next: start,
                })
            });
            order = self.merge_runs(&order, pairs.collect(), comparator)?;
        }
        Ok(self.lists(Arc::new(self.values.take(&order))))
    }

    fn merge_runs(
        &self,
        order: &[u32],
        mut merges: Vec<Merge>,
        comparator: &mut Closure,
    ) -> Result<Vec<u32>> {
        let mut merged = order.to_vec();
        while !merges.is_empty() {
            let earlier = Vec::from_iter(merges.iter().map(|merge| order[merge.left.start]));
            let later = Vec::from_iter(merges.iter().map(|merge| order[merge.right.start]));
            // Java also passes the later item first, which shows if a comparator never gives 0.
            let pair = vec![self.values.take(&later).into(), self.values.take(&earlier).into()];
            let signs = comparator.apply(pair, &self.owners.take(&later))?.flatten();
            if signs.nulls().is_some() {
                return Err(COMPARATOR_RETURNS_NULL
                    .error("The comparator gave NULL. It must give a negative, 0 or a positive."));
            }
            for (merge, &sign) in merges.iter_mut().zip(signs.numbers::<i32>()?) {
                let run = if sign < 0 { &mut merge.right } else { &mut merge.left };
                merged[merge.next] = order[run.start];
                run.start += 1;
                merge.next += 1;
                // What remains of a right run is in place already.
                if merge.right.is_empty() {
                    merged[merge.next..merge.right.end].copy_from_slice(&order[merge.left.clone()]);
                }
            }
            merges.retain(|merge| !merge.left.is_empty() && !merge.right.is_empty());
        }
        Ok(merged)
    }
}

/// Combines `matches` into their `owners`' results by the logic of OR.
fn note_matches(matches: &Vector, owners: &[u32], found: &mut [Option<bool>]) -> Result<()> {
    if let Some(valid) = matches.validity() {
        (!valid.inner()).set_indices().for_each(|item| found[owners[item] as usize] = None);
    }
    matches.true_rows()?.set_indices().for_each(|item| found[owners[item] as usize] = Some(true));
    Ok(())
}
