//! Reads XML records into vector builders, by Spark's rules for structs, arrays and maps.
//!
//! As in Spark, a row keeps the columns that came before the first value that does not fit.

use std::borrow::Cow;

use firesteel_types::{Condition, DataType, Error, ErrorClass, Field, Result, recurse};
use firesteel_vector::{Builder, Flat, Values};
use foldhash::HashMap;

use super::Records;
use super::dialect::{Dialect, trim};
use super::scalars::Scalars;
use super::tree::{Kind, NodeId, Tree};
use super::variants::Source;
use crate::options::{OptionReader, ParseMode, malformed_record};
use crate::variant::Encoder;

const INVALID_MAP_KEY: Condition =
    Condition::new(ErrorClass::Analysis, "DATATYPE_MISMATCH.INVALID_XML_MAP_KEY_TYPE", "42K09");

/// Reads records as the columns that it was made for, and skips their other elements.
pub struct Parser {
    row_type: DataType,
    root: Members,
    corrupt_record_column: Option<usize>,
    /// The column that takes each whole record as a variant.
    record_column: Option<usize>,
    mode: ParseMode,
    case_sensitive: bool,
    dialect: Dialect,
    scalars: Scalars,
}

/// Rows under construction.
pub struct RowsBuilder<'a> {
    walk: Walk<'a>,
    tree: Tree,
    rows: Builder,
    corrupt_records: Builder,
}

struct Walk<'a> {
    parser: &'a Parser,
    name: String,
    /// For each field of the structs that are being read, whether it is an array that has begun.
    begun: Vec<bool>,
    variants: Encoder,
}

enum Shape {
    Scalar(DataType),
    Array(Box<Shape>),
    Map(Box<Shape>),
    Struct(Members),
    Variant,
}

struct Members {
    shapes: Vec<Shape>,
    /// Each name as it is and, unless case matters, in lower case.
    positions: HashMap<String, usize>,
    /// The field that takes the elements which no other does.
    wildcard: Option<usize>,
}

/// What the shapes of a schema depend on.
#[derive(Clone, Copy)]
struct Naming<'a> {
    wildcard: &'a str,
    case_sensitive: bool,
}

impl Parser {
    /// `unread` are the other columns of the schema, whose elements no wildcard takes.
    pub fn new(
        (columns, unread): (&[Field], &[Field]),
        options: OptionReader,
        time_zone: &str,
        case_sensitive: bool,
    ) -> Result<Self> {
        options.refuse(&["rowValidationXSDPath"])?;
        let wildcard = options.text("wildcardColName").unwrap_or("xs_any");
        let mut root =
            Members::new(&[columns, unread].concat(), Naming { wildcard, case_sensitive })?;
        let corrupt = columns.iter().position(|it| &*it.name == options.corrupt_record_column());
        root.positions.retain(|_, position| Some(*position) != corrupt);
        root.shapes.truncate(columns.len());
        Ok(Self {
            row_type: DataType::Struct(columns.into()),
            root,
            corrupt_record_column: corrupt,
            record_column: columns
                .iter()
                .position(|it| Some(&*it.name) == options.text("singleVariantColumn")),
            mode: options.mode(),
            case_sensitive,
            dialect: Dialect::new(options)?,
            scalars: Scalars::new(options, time_zone)?,
        })
    }

    pub fn builder(&self) -> RowsBuilder<'_> {
        RowsBuilder {
            walk: Walk {
                parser: self,
                name: String::new(),
                begun: Vec::new(),
                variants: Encoder::default(),
            },
            tree: Tree::default(),
            rows: Builder::new(&self.row_type),
            corrupt_records: Builder::new(&DataType::String),
        }
    }

    /// The columns of a column of documents.
    pub fn parse(&self, documents: &Flat) -> Result<Vec<Flat>> {
        let mut rows = self.builder();
        for (row, document) in documents.strings()?.iter().enumerate() {
            if documents.is_null(row) {
                rows.rows.push_null();
                rows.corrupt_records.push_null();
            } else {
                rows.push(document)?;
            }
        }
        Ok(rows.take())
    }
}

impl Members {
    fn new(fields: &[Field], naming: Naming) -> Result<Self> {
        let names = fields.iter().map(|field| field.name.to_string()).zip(0..);
        let folded = names.clone().filter(|_| !naming.case_sensitive);
        let is_wildcard = |field: &Field| &*field.name == naming.wildcard;
        let shapes = fields.iter().map(|field| Shape::new(&field.data_type, naming));
        Ok(Self {
            shapes: shapes.collect::<Result<_>>()?,
            positions: folded.map(|(name, at)| (name.to_lowercase(), at)).chain(names).collect(),
            wildcard: fields.iter().position(is_wildcard),
        })
    }
}

impl Shape {
    fn new(data_type: &DataType, naming: Naming) -> Result<Self> {
        recurse(|| match data_type.storage() {
            DataType::Array { element, .. } => Ok(Self::Array(Self::new(element, naming)?.into())),
            DataType::Map { key, value, .. } if **key == DataType::String => {
                Ok(Self::Map(Self::new(value, naming)?.into()))
            }
            DataType::Map { .. } => Err(INVALID_MAP_KEY
                .error(format!("The keys of {} must be strings in XML.", data_type.quoted()))
                .with("schema", data_type.quoted())),
            _ if *data_type == DataType::Variant => Ok(Self::Variant),
            _ if matches!(data_type, DataType::Spatial(_)) => {
                Err(Error::not_implemented(format!("Reading XML as {}", data_type.quoted())))
            }
            DataType::Struct(fields) => Members::new(fields, naming).map(Self::Struct),
            scalar => Ok(Self::Scalar(scalar.clone())),
        })
    }
}

impl RowsBuilder<'_> {
    /// Reads records until there are `rows` rows, and says how many there are.
    pub fn fill(&mut self, records: &mut Records, rows: usize) -> Result<usize> {
        while self.rows.len() < rows
            && let Some(record) = records.next()
        {
            self.push(record)?;
        }
        Ok(self.rows.len())
    }

    fn push(&mut self, record: &[u8]) -> Result<()> {
        let (parser, row) = (self.walk.parser, self.rows.len());
        let root = self.tree.parse(record).ok();
        let fits = root.and_then(|root| self.walk.row(&self.tree, root, &mut self.rows));
        match (fits, parser.mode) {
            (Some(()), _) => self.corrupt_records.push_null(),
            (None, ParseMode::FailFast) => return Err(malformed_record(record)),
            (None, ParseMode::DropMalformed) => self.rows.truncate(row),
            (None, ParseMode::Permissive) => {
                if root.is_none() {
                    self.rows.push_null();
                }
                self.corrupt_records.push_bytes(record)?;
            }
        }
        Ok(())
    }

    /// Takes the columns of the rows that were read so far.
    pub fn take(&mut self) -> Vec<Flat> {
        let parser = self.walk.parser;
        let Self { rows, corrupt_records, .. } = std::mem::replace(self, parser.builder());
        let (Values::Struct { fields, .. }, _) = rows.finish().into_parts() else {
            return Vec::new();
        };
        let mut columns = fields.to_vec();
        if let Some(column) = parser.corrupt_record_column {
            columns[column] = corrupt_records.finish();
        }
        columns
    }
}

impl Walk<'_> {
    fn row(&mut self, tree: &Tree, root: NodeId, out: &mut Builder) -> Option<()> {
        let Some(column) = self.parser.record_column else {
            return self.fields(tree, root, &self.parser.root, out);
        };
        let (row, fits) =
            (out.len(), self.value(tree, root, &Shape::Variant, &mut out.children()[column]));
        out.children().iter_mut().filter(|field| field.len() == row).for_each(Builder::push_null);
        out.end_nested().ok().and(fits)
    }

    /// Pushes a struct, even if a value does not fit, which `None` then says.
    fn fields(&mut self, tree: &Tree, node: NodeId, of: &Members, out: &mut Builder) -> Option<()> {
        let (row, base) = (out.len(), self.begun.len());
        self.begun.resize(base + of.shapes.len(), false);
        let fields = out.children();
        let fits = tree.members(node).try_for_each(|member| {
            let position = self.position(tree, member, of).filter(|&at| at < fields.len());
            let Some(position) = position else { return Some(()) };
            let field = &mut fields[position];
            if let Shape::Array(element) = &of.shapes[position] {
                self.value(tree, member, element, field.children().first_mut()?)?;
                self.begun[base + position] = true;
                return Some(());
            }
            // Of two elements with one name, the later counts if it fits.
            if field.len() > row {
                if let scalar @ Shape::Scalar(_) = &of.shapes[position] {
                    self.value(tree, member, scalar, field)?;
                }
                field.truncate(row);
            }
            self.value(tree, member, &of.shapes[position], field)
        });
        for (field, is_begun) in fields.iter_mut().zip(self.begun.drain(base..)) {
            if field.len() == row && !(is_begun && field.end_nested().is_ok()) {
                field.push_null();
            }
        }
        out.end_nested().ok().and(fits)
    }

    #[inline]
    fn position(&mut self, tree: &Tree, member: NodeId, of: &Members) -> Option<usize> {
        let name = self.parser.dialect.field_name(tree, member, &mut self.name)?;
        let folded = || {
            let may_differ = !self.parser.case_sensitive && name.chars().any(char::is_uppercase);
            may_differ.then(|| of.positions.get(&name.to_lowercase()))?
        };
        let known = of.positions.get(name).or_else(folded).copied();
        known.or(of.wildcard.filter(|_| tree.kind(member) == Kind::Element))
    }

    /// Pushes the value of an element, an attribute or some text, or else nothing.
    #[inline]
    fn value(&mut self, tree: &Tree, node: NodeId, shape: &Shape, out: &mut Builder) -> Option<()> {
        let data_type = match shape {
            Shape::Scalar(data_type) => data_type,
            Shape::Variant => {
                let source = Source {
                    tree,
                    dialect: &self.parser.dialect,
                    case_sensitive: self.parser.case_sensitive,
                };
                return self.variants.row(out, |variant| source.encode(node, variant)).ok();
            }
            _ if tree.kind(node) != Kind::Element => return None,
            _ => {
                let row = out.len();
                let fits = recurse(|| self.nested(tree, node, shape, out));
                if fits.is_none() {
                    out.truncate(row);
                }
                return fits;
            }
        };
        let text = match data_type {
            _ if !tree.has(node, Kind::Element) => tree.string(node),
            DataType::String => Cow::Owned(markup(tree, node)),
            DataType::Null => Cow::Borrowed(""),
            _ => return None,
        };
        let Some(text) = self.parser.dialect.content(&text) else {
            out.push_null();
            return Some(());
        };
        self.parser.scalars.push(data_type, text.as_bytes(), out)
    }

    fn nested(
        &mut self,
        tree: &Tree,
        node: NodeId,
        shape: &Shape,
        out: &mut Builder,
    ) -> Option<()> {
        let dialect = &self.parser.dialect;
        if !tree.has(node, Kind::Element) {
            let text = tree.string(node);
            let is_null = dialect.content(&text).is_none() && !tree.has(node, Kind::Attribute);
            if is_null || matches!(shape, Shape::Map(_)) && trim(&text).is_empty() {
                out.push_null();
                return Some(());
            }
            matches!(shape, Shape::Struct(_) | Shape::Array(_)).then_some(())?;
        }
        match (shape, out.children()) {
            (Shape::Struct(members), _) => return self.fields(tree, node, members, out),
            (Shape::Array(element), [items]) => {
                let mut children = tree.members(node).filter(|&it| tree.kind(it) == Kind::Element);
                children.try_for_each(|child| self.value(tree, child, element, items))?;
            }
            (Shape::Map(value), [entries]) => self.entries(tree, node, value, entries)?,
            _ => return None,
        }
        out.end_nested().ok()
    }

    /// Of two entries with one key, the later gives the value.
    fn entries(&mut self, tree: &Tree, node: NodeId, of: &Shape, out: &mut Builder) -> Option<()> {
        let (mut order, mut latest) = (Vec::new(), HashMap::default());
        for member in tree.members(node) {
            if let Some(key) = self.parser.dialect.field_name(tree, member, &mut self.name)
                && latest.insert(key.to_owned(), member).is_none()
            {
                order.push(key.to_owned());
            }
        }
        order.iter().try_for_each(|key| {
            let [keys, values] = out.children() else { return None };
            keys.push_bytes(key.as_bytes()).ok()?;
            self.value(tree, *latest.get(key)?, of, values)?;
            out.end_nested().ok()
        })
    }
}

/// What is inside an element as Spark gives it for a string: tags, and text that is not escaped.
fn markup(tree: &Tree, element: NodeId) -> String {
    fn write(tree: &Tree, element: NodeId, out: &mut String) {
        for child in tree.members(element) {
            match tree.kind(child) {
                Kind::Text => out.push_str(tree.value(child)),
                Kind::Element => {
                    out.extend(["<", tree.name(child)]);
                    for it in tree.members(child).filter(|&it| tree.kind(it) == Kind::Attribute) {
                        out.extend([" ", tree.name(it), "=\"", tree.value(it), "\""]);
                    }
                    out.push('>');
                    recurse(|| write(tree, child, out));
                    out.extend(["</", tree.name(child), ">"]);
                }
                _ => {}
            }
        }
    }
    let mut text = String::new();
    write(tree, element, &mut text);
    text
}
