//! Checks a geometry in Well-Known Binary, and rewrites it in either byte order.

use firesteel_types::{Condition, Error, ErrorClass, Result, recurse};

const POINT: u32 = 1;
const LINE: u32 = 2;
const POLYGON: u32 = 3;
const COLLECTION: u32 = 7;

/// Appends the geometry that `wkb` begins with. A geography's coordinates must be degrees.
pub fn rewrite(wkb: &[u8], is_geography: bool, big_endian: bool, out: &mut Vec<u8>) -> Result<()> {
    Rewriter { wkb, at: 0, is_geography, reads_big: false, writes_big: big_endian, out }
        .geometry(None)
}

struct Rewriter<'a> {
    wkb: &'a [u8],
    at: usize,
    is_geography: bool,
    reads_big: bool,
    writes_big: bool,
    out: &'a mut Vec<u8>,
}

fn invalid(problem: &str, position: usize) -> Error {
    Condition::new(ErrorClass::IllegalArgument, "WKB_PARSE_ERROR", "22023")
        .error(format!("The WKB is invalid at byte {position}: {problem}."))
        .with("parseError", problem)
        .with("pos", position)
}

impl Rewriter<'_> {
    /// Copies a number, and gives its bytes with the lowest first.
    fn number<const N: usize>(&mut self) -> Result<[u8; N]> {
        let next = self.wkb[self.at..].first_chunk();
        let mut bytes = *next.ok_or_else(|| invalid("it ends too soon", self.at))?;
        self.at += N;
        if self.reads_big {
            bytes.reverse();
        }
        match self.writes_big {
            true => self.out.extend(bytes.iter().rev()),
            false => self.out.extend(bytes),
        }
        Ok(bytes)
    }

    fn count(&mut self) -> Result<u32> {
        self.number().map(u32::from_le_bytes)
    }

    /// `parent` is the code of the collection that this is a member of.
    fn geometry(&mut self, parent: Option<u32>) -> Result<()> {
        let start = self.at;
        let order = self.wkb.get(start).filter(|order| **order <= 1);
        self.reads_big = *order.ok_or_else(|| invalid("there is no byte order", start))? == 0;
        self.out.push(u8::from(!self.writes_big));
        self.at += 1;
        // The thousands of a code say whether points have a Z, an M or both.
        let code = self.count()?;
        let (kind, extras) = (code % 1000, code / 1000);
        let suits = |parent: u32| {
            parent / 1000 == extras && (parent % 1000 == COLLECTION || parent == code + POLYGON)
        };
        if extras > 3 || !(POINT..=COLLECTION).contains(&kind) || !parent.is_none_or(suits) {
            return Err(invalid(&format!("the type {code} is not allowed here"), start + 1));
        }
        let width = 2 + extras.count_ones();
        match kind {
            POINT => self.point(width, true).map(drop),
            LINE => self.line(width, false),
            POLYGON => (0..self.count()?).try_for_each(|_| self.line(width, true)),
            _ => (0..self.count()?).try_for_each(|_| recurse(|| self.geometry(Some(code)))),
        }
    }

    /// Gives the X and the Y. An empty point has NaN for its coordinates.
    fn point(&mut self, width: u32, may_be_empty: bool) -> Result<[f64; 2]> {
        let (start, mut coordinates) = (self.at, [0.0; 4]);
        for coordinate in &mut coordinates[..width as usize] {
            *coordinate = f64::from_le_bytes(self.number()?);
        }
        let [x, y, ..] = coordinates;
        let is_number = |value: &f64| value.is_finite() || (may_be_empty && value.is_nan());
        let is_off_globe = self.is_geography && (x.abs() > 180.0 || y.abs() > 90.0);
        if is_off_globe || !coordinates.iter().all(is_number) {
            return Err(invalid("a coordinate is out of range", start));
        }
        Ok([x, y])
    }

    fn line(&mut self, width: u32, is_ring: bool) -> Result<()> {
        let (start, count) = (self.at, self.count()?);
        if count == 0 && !is_ring {
            return Ok(());
        }
        if count < if is_ring { 4 } else { 2 } {
            return Err(invalid("there are too few points", start));
        }
        let first = self.point(width, false)?;
        let last = (1..count).try_fold(first, |_, _| self.point(width, false))?;
        if is_ring && first != last { Err(invalid("a ring is not closed", start)) } else { Ok(()) }
    }
}
