//! Groups and joins the pairs of one partition.
//!
//! Keys are numbered as they first appear, input after input, which is the order that PySpark
//! gives. A counting sort then puts each input's values in runs by key. The lists and tuples of the
//! result are made one at a time as it is read, so the cycle collector never sees many.

use std::ops::Range;
use std::vec;

use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};

use super::codec::group_class;
use super::keys::{Key, KeyTable};
use super::records::{Object, Record, Records, Source, Split, Stream, call};

/// One input's values. Those of key `n` are between `starts[n]` and `starts[n + 1]`.
struct Runs {
    starts: Vec<usize>,
    values: Vec<Option<Py<PyAny>>>,
}

impl Runs {
    /// Reads the pairs whose keys `number` gives a number.
    fn read<'py>(
        records: &Object<'py>,
        split: Split,
        mut number: impl FnMut(Key<'py>) -> PyResult<Option<usize>>,
    ) -> PyResult<Self> {
        let source = Source::of(records)?;
        let _paused = source.pause_collector();
        let mut numbered = Vec::new();
        source.for_each(|record| {
            let (key, value) = record.split(records.py(), split)?;
            numbered.extend(number(Key::new(key))?.map(|number| (number, value.unbind())));
            Ok(())
        })?;
        let count = numbered.iter().map(|(number, _)| number + 1).max().unwrap_or(0);
        let mut starts = vec![0; count + 1];
        numbered.iter().for_each(|(number, _)| starts[*number] += 1);
        (1..=count).for_each(|number| starts[number] += starts[number - 1]);
        let mut values: Vec<_> = numbered.iter().map(|_| None).collect();
        for (number, value) in numbered.into_iter().rev() {
            starts[number] -= 1;
            values[starts[number]] = Some(value);
        }
        Ok(Self { starts, values })
    }

    fn run(&self, number: usize) -> Range<usize> {
        match self.starts.get(number..number + 2) {
            Some(&[start, end]) => start..end,
            _ => 0..0,
        }
    }

    /// The value at a position, given up if this is its last use, and `None` past the end.
    #[inline]
    fn value(&mut self, py: Python<'_>, position: usize, is_last_use: bool) -> Py<PyAny> {
        let value = self.values.get_mut(position).and_then(|slot| {
            if is_last_use { slot.take() } else { Some(slot.as_ref()?.clone_ref(py)) }
        });
        value.unwrap_or_else(|| py.None())
    }

    fn group<'py>(&mut self, py: Python<'py>, number: usize) -> PyResult<Object<'py>> {
        let values = PyList::new(py, self.run(number).map(|at| self.value(py, at, true)))?;
        call(group_class(py)?, &values, None)
    }
}

struct Groups {
    keys: std::iter::Enumerate<vec::IntoIter<Py<PyAny>>>,
    inputs: Vec<Runs>,
}

impl Stream for Groups {
    fn next(&mut self, py: Python<'_>) -> PyResult<Option<Record>> {
        let Some((number, key)) = Iterator::next(&mut self.keys) else { return Ok(None) };
        let value = if let [only] = &mut self.inputs[..] {
            only.group(py, number)?
        } else {
            let groups = self.inputs.iter_mut().map(|input| input.group(py, number));
            PyTuple::new(py, groups.collect::<PyResult<Vec<_>>>()?)?.into_any()
        };
        Ok(Some(Record::Pair(key, value.unbind())))
    }
}

/// Pairs each key with the group of its values or, given several inputs, with a tuple of groups.
#[pyfunction]
#[pyo3(signature = (*inputs))]
pub fn group_by_key(inputs: Vec<Object<'_>>) -> PyResult<Records> {
    let split = if inputs.len() == 1 { Split::Unpack } else { Split::Index };
    let mut keys = KeyTable::default();
    let runs =
        inputs.iter().map(|input| Runs::read(input, split, |key| keys.number(key).map(Some)));
    let inputs = runs.collect::<PyResult<_>>()?;
    Ok(Records::new(Groups { keys: keys.into_keys().into_iter().enumerate(), inputs }))
}

struct Join {
    keys: std::iter::Enumerate<vec::IntoIter<Py<PyAny>>>,
    sides: [Runs; 2],
    keeps_left: bool,
    /// The current key, what is left of its left run, its right run and the position in that.
    key: Option<Py<PyAny>>,
    left: Range<usize>,
    right: Range<usize>,
    position: usize,
}

impl Stream for Join {
    fn next(&mut self, py: Python<'_>) -> PyResult<Option<Record>> {
        /// A run of one value that is past every end, and so `None`.
        const ABSENT: Range<usize> = usize::MAX - 1..usize::MAX;
        while self.left.is_empty() {
            let Some((number, key)) = Iterator::next(&mut self.keys) else { return Ok(None) };
            let runs = self.sides.each_ref().map(|side| side.run(number));
            if self.keeps_left || !runs[1].is_empty() {
                [self.left, self.right] = runs.map(|run| if run.is_empty() { ABSENT } else { run });
                (self.key, self.position) = (Some(key), self.right.start);
            }
        }
        let (ends_right, ends_left) = (self.position + 1 == self.right.end, self.left.len() == 1);
        let left = self.sides[0].value(py, self.left.start, ends_right);
        let right = self.sides[1].value(py, self.position, ends_left);
        self.position += 1;
        if ends_right {
            (self.left.start, self.position) = (self.left.start + 1, self.right.start);
        }
        let values = (left, right).into_pyobject(py)?.into_any().unbind();
        Ok(self.key.as_ref().map(|key| Record::Pair(key.clone_ref(py), values)))
    }
}

/// `(key, (left value, right value))` for each match, and for a kept side's unmatched pairs.
#[pyfunction]
pub fn join_by_key<'py>(
    keeps_left: bool,
    keeps_right: bool,
    left: &Object<'py>,
    right: &Object<'py>,
) -> PyResult<Records> {
    let mut keys = KeyTable::default();
    let left = Runs::read(left, Split::Index, |key| keys.number(key).map(Some))?;
    let right = Runs::read(right, Split::Index, |key| {
        if keeps_right { keys.number(key).map(Some) } else { keys.find(&key) }
    })?;
    let (keys, sides) = (keys.into_keys().into_iter().enumerate(), [left, right]);
    let (key, left, right, position) = Default::default();
    Ok(Records::new(Join { keys, sides, keeps_left, key, left, right, position }))
}
