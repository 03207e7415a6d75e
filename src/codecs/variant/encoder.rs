//! Writes variants, in the bytes that Spark writes for them.

use firesteel_types::{Condition, Error, ErrorClass, Result, recurse};
use firesteel_vector::Builder;
use foldhash::HashMap;

use super::*;
use crate::text::digits::POWERS;

/// Spark's limit on the size of a value, and of its metadata.
const MOST_BYTES: usize = 128 << 20;
/// How many names are remembered from one variant to the next.
const MOST_REMEMBERED: usize = 4096;

/// Writes one variant after another. Each begins with [`Self::clear`].
#[derive(Default)]
pub struct Encoder {
    value: Vec<u8>,
    /// The members of every open container: a position in `names`, and a start in `value`.
    members: Vec<(usize, usize)>,
    names: Vec<Name>,
    positions: HashMap<Box<[u8]>, usize>,
    /// The position of the name that came last.
    latest: usize,
    /// The positions of this variant's names, by their ids.
    used: Vec<usize>,
    /// The metadata of an earlier variant, and the names that it lists.
    metadata: Vec<u8>,
    listed: Vec<usize>,
    header: Vec<u8>,
}

struct Name {
    text: Box<[u8]>,
    /// The first bytes of its sort key as a number, which settles most comparisons.
    prefix: u64,
    /// Its id in the last variant that used it.
    id: usize,
    /// The name that followed it last time. Rows are mostly alike, so this spares most hashing.
    successor: usize,
}

/// Spark sorts names as UTF-16, in which U+E000 to U+FFFF come after the higher planes.
fn sort_key(name: &[u8]) -> impl Iterator<Item = u8> {
    name.iter().map(|&byte| if matches!(byte, 0xee | 0xef) { byte + 0x10 } else { byte })
}

/// How many bytes a number needs.
fn width_of(number: usize) -> u8 {
    (number | 1).ilog2() as u8 / 8 + 1
}

#[inline(always)]
fn write_unsigned(number: usize, width: u8, out: &mut Vec<u8>) {
    match width {
        1 => out.push(number as u8),
        _ => out.extend_from_slice(&number.to_le_bytes()[..width.into()]),
    }
}

#[cold]
fn too_large() -> Error {
    Condition::new(ErrorClass::Runtime, "VARIANT_SIZE_LIMIT", "22023")
        .error("A variant cannot be larger than 128 MiB.")
        .with("sizeLimit", "128.0 MiB")
}

impl Encoder {
    pub const DUPLICATE_KEY: Condition =
        Condition::new(ErrorClass::Runtime, "VARIANT_DUPLICATE_KEY", "22023");

    pub fn clear(&mut self) {
        if self.names.len() > MOST_REMEMBERED {
            *self = Self::default();
        }
        self.value.clear();
        self.members.clear();
        self.used.clear();
    }

    /// Writes a value, with whatever is inside it.
    #[inline(always)]
    pub fn push(&mut self, node: Node) -> Result<()> {
        match node {
            Node::Null => self.primitive(NULL, &[]),
            Node::Boolean(value) => self.primitive(if value { TRUE } else { FALSE }, &[]),
            Node::Integer(value) => {
                let bytes = 9 - (value ^ value >> 63).leading_zeros().div_ceil(8) as usize;
                let width = bytes.next_power_of_two();
                self.primitive(INT8 + width.ilog2() as u8, &value.to_le_bytes());
                self.value.truncate(self.value.len() + width - 8);
            }
            Node::Decimal(unscaled, scale) => {
                let fits =
                    |digits| scale <= digits && unscaled.abs() < POWERS[usize::from(digits)].into();
                let size = u8::from(!fits(9)) + u8::from(!fits(18));
                self.primitive(DECIMAL32 + size, &[scale]);
                self.value.extend_from_slice(&unscaled.to_le_bytes());
                self.value.truncate(self.value.len() + (4 << size) - 16);
            }
            Node::Float(value) => self.primitive(FLOAT, &value.to_le_bytes()),
            Node::Double(value) => self.primitive(DOUBLE, &value.to_le_bytes()),
            Node::Date(days) => self.primitive(DATE, &days.to_le_bytes()),
            Node::Timestamp(micros) => self.primitive(TIMESTAMP, &micros.to_le_bytes()),
            Node::TimestampNtz(micros) => self.primitive(TIMESTAMP_NTZ, &micros.to_le_bytes()),
            Node::String(text) if text.len() < 64 => {
                self.value.push((text.len() as u8) << 2 | SHORT_STRING);
                self.value.extend_from_slice(text);
            }
            Node::String(text) => self.counted(LONG_STRING, text),
            Node::Binary(bytes) => self.counted(BINARY, bytes),
            Node::Uuid(bytes) => self.primitive(UUID, bytes),
            Node::Object(members) => return self.copy(members, true),
            Node::Array(members) => return self.copy(members, false),
        }
        Ok(())
    }

    #[inline(always)]
    fn primitive(&mut self, kind: u8, bytes: &[u8]) {
        self.value.push(kind << 2 | PRIMITIVE);
        self.value.extend_from_slice(bytes);
    }

    fn counted(&mut self, kind: u8, bytes: &[u8]) {
        self.primitive(kind, &(bytes.len() as u32).to_le_bytes());
        self.value.extend_from_slice(bytes);
    }

    pub fn push_variant(&mut self, variant: Variant) -> Result<()> {
        self.push(variant.node()?)
    }

    fn copy(&mut self, members: Members, is_object: bool) -> Result<()> {
        self.container(is_object, |out| {
            members.iter().try_for_each(|member| {
                let (name, value) = member?;
                out.member(is_object.then_some(name)).push_variant(value)
            })
        })
    }

    /// Writes an object or an array, whose members `fill` gives through [`Self::member`].
    #[inline]
    pub fn container(
        &mut self,
        is_object: bool,
        fill: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let (first, start) = (self.members.len(), self.value.len());
        recurse(|| fill(self))?;
        self.close(is_object, first, start)
    }

    /// Says that the next value is a member: of an object if it has a name, or else of an array.
    #[inline]
    pub fn member(&mut self, name: Option<&[u8]>) -> &mut Self {
        let position = name.map_or(0, |name| self.position_of(name));
        self.members.push((position, self.value.len()));
        self
    }

    /// Adds nulls to the open array.
    pub fn pad(&mut self, nulls: usize) -> Result<()> {
        // At this length each has an offset of four bytes.
        if nulls > MOST_BYTES / 5 {
            return Err(too_large());
        }
        (0..nulls).try_for_each(|_| self.member(None).push(Node::Null))
    }

    #[inline]
    fn position_of(&mut self, text: &[u8]) -> usize {
        let guess = self.names.get(self.latest).map(|latest| latest.successor);
        let guess = guess.filter(|guess| {
            let known = &self.names[*guess].text;
            // Names are short, so a loop is quicker than a call.
            known.len() == text.len() && known.iter().zip(text).all(|(own, other)| own == other)
        });
        self.latest = guess.unwrap_or_else(|| self.look_up(text));
        let name = &mut self.names[self.latest];
        if self.used.get(name.id) != Some(&self.latest) {
            name.id = self.used.len();
            self.used.push(self.latest);
        }
        self.latest
    }

    fn look_up(&mut self, text: &[u8]) -> usize {
        let position = self.positions.get(text).copied().unwrap_or_else(|| {
            let mut key = sort_key(text);
            let prefix = u64::from_be_bytes(std::array::from_fn(|_| key.next().unwrap_or(0)));
            self.positions.insert(text.into(), self.names.len());
            self.names.push(Name { text: text.into(), prefix, id: 0, successor: 0 });
            self.names.len() - 1
        });
        self.names[self.latest].successor = position;
        position
    }

    /// Puts a header before the members from `first` on, whose values begin at `start`.
    fn close(&mut self, is_object: bool, first: usize, start: usize) -> Result<()> {
        let Self { value, members, names, header, .. } = self;
        let (own, size) = (&mut members[first..], value.len() - start);
        if value.len() > MOST_BYTES {
            return Err(too_large());
        }
        let (is_large, offset_width) = (u8::from(own.len() > 255), width_of(size));
        header.clear();
        header.push((is_large << 2 | (offset_width - 1)) << 2 | ARRAY);
        write_unsigned(own.len(), 1 + 3 * is_large, header);
        if is_object {
            own.sort_unstable_by(|left, right| {
                let (left, right) = (&names[left.0], &names[right.0]);
                let in_full = || sort_key(&left.text).cmp(sort_key(&right.text));
                left.prefix.cmp(&right.prefix).then_with(in_full)
            });
            if let Some(pair) = own.windows(2).find(|pair| pair[0].0 == pair[1].0) {
                let key = String::from_utf8_lossy(&names[pair[0].0].text);
                let message = format!("An object of a variant cannot have the key `{key}` twice.");
                return Err(Self::DUPLICATE_KEY.error(message).with("key", key));
            }
            let ids = own.iter().map(|&(name, _)| names[name].id);
            let id_width = width_of(ids.clone().max().unwrap_or(0));
            header[0] = (is_large << 4 | (id_width - 1) << 2 | (offset_width - 1)) << 2 | OBJECT;
            ids.for_each(|id| write_unsigned(id, id_width, header));
        }
        own.iter().for_each(|(_, at)| write_unsigned(at - start, offset_width, header));
        write_unsigned(size, offset_width, header);
        value.extend_from_slice(header);
        value.copy_within(start..start + size, start + header.len());
        value[start..][..header.len()].copy_from_slice(header);
        members.truncate(first);
        Ok(())
    }

    /// The variant that was written since [`Self::clear`].
    pub fn finish(&mut self) -> Result<Variant<'_>> {
        if self.metadata.is_empty() || self.listed != self.used {
            self.list_names();
        }
        if self.value.len().max(self.metadata.len()) > MOST_BYTES {
            return Err(too_large());
        }
        Ok(Variant { value: &self.value, metadata: &self.metadata })
    }

    fn list_names(&mut self) {
        let texts = self.used.iter().map(|&name| &*self.names[name].text);
        let width = width_of(texts.clone().map(<[u8]>::len).sum::<usize>().max(texts.len()));
        let (out, mut end) = (&mut self.metadata, 0);
        out.clear();
        out.push((width - 1) << 6 | VERSION);
        write_unsigned(texts.len(), width, out);
        write_unsigned(0, width, out);
        for text in texts.clone() {
            end += text.len();
            write_unsigned(end, width, out);
        }
        texts.for_each(|text| out.extend_from_slice(text));
        self.listed.clone_from(&self.used);
    }

    /// Adds a row to a column of variants, with the value that `write` gives.
    #[inline]
    pub fn row(
        &mut self,
        column: &mut Builder,
        write: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.clear();
        write(self)?;
        self.finish()?.push_to(column)
    }
}

impl Variant<'_> {
    /// Adds these very bytes to a column of variants.
    pub fn push_to(self, column: &mut Builder) -> Result<()> {
        let mut parts = column.children().iter_mut().zip([self.value, self.metadata]);
        parts.try_for_each(|(part, bytes)| part.push_bytes(bytes))?;
        column.end_nested()
    }
}
