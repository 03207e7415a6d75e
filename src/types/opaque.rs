//! Types that are stored as another: variants, spatial values and user-defined types.
//!
//! Vectors and operators see only the [storage](DataType::storage), so they need no cases for them.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Serialize};

use crate::{Condition, DataType, Error, ErrorClass, Field, Result};

/// The type of a geometry or a geography.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SpatialType {
    /// Whether coordinates are degrees on the globe, and not positions on a plane.
    pub is_geography: bool,
    /// The reference system of every value, or `None` if each has its own.
    pub srid: Option<i32>,
}

/// A type that a Python class defines. The engine never loads or runs the class.
#[derive(Clone, Debug, Eq, Serialize, Deserialize)]
pub struct UserType {
    pub storage: DataType,
    /// The class's module and name.
    pub python_class: String,
    /// The class that stands for it on the JVM, if there is one.
    pub scala_class: Option<String>,
    /// The pickled class, which Spark expects to find in a file's schema.
    pub serialized_class: Option<String>,
}

/// A class pickles differently from one process to the next, and files make every part nullable.
impl PartialEq for UserType {
    fn eq(&self, other: &Self) -> bool {
        self.python_class == other.python_class
            && self.storage.as_nullable() == other.storage.as_nullable()
    }
}

impl Hash for UserType {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.python_class.hash(state);
    }
}

impl SpatialType {
    /// The reference systems that PySpark knows, by number and by name.
    pub const SYSTEMS: [(i32, &str); 3] = [(0, "SRID:0"), (3857, "EPSG:3857"), (4326, "OGC:CRS84")];
    /// Longitude and latitude.
    pub const DEGREES: i32 = 4326;

    pub fn new(is_geography: bool, srid: Option<i32>) -> Result<Self> {
        match srid {
            None | Some(Self::DEGREES) => Ok(Self { is_geography, srid }),
            Some(0 | 3857) if !is_geography => Ok(Self { is_geography, srid }),
            Some(invalid @ (..2000 | 3857 | 200_000..)) => {
                Err(Condition::new(ErrorClass::IllegalArgument, "ST_INVALID_SRID_VALUE", "22023")
                    .error(format!("{invalid} is no SRID of this kind of spatial value."))
                    .with("srid", invalid))
            }
            Some(other) => Err(Error::not_implemented(format!("The spatial reference {other}"))),
        }
    }

    pub fn kind(self) -> &'static str {
        if self.is_geography { "geography" } else { "geometry" }
    }

    /// The name of its reference system.
    pub fn system(self) -> &'static str {
        let known = Self::SYSTEMS.iter().find(|(srid, _)| Some(*srid) == self.srid);
        known.map_or("SRID:ANY", |(_, name)| name)
    }

    /// The name in a schema's JSON.
    pub fn json_name(self) -> String {
        let edges = if self.is_geography { ", SPHERICAL" } else { "" };
        format!("{}({}{edges})", self.kind(), self.system())
    }
}

impl DataType {
    /// Whether this is stored as another type.
    pub fn is_opaque(&self) -> bool {
        matches!(self, Self::Variant | Self::Spatial(_) | Self::User(_))
    }

    /// The type that this is stored as, which for most types is itself.
    pub fn storage(&self) -> &DataType {
        fn pair(parts: [(&str, DataType); 2]) -> DataType {
            DataType::Struct(Arc::new(parts.map(|(name, of)| Field::new(name, of, false))))
        }
        static VARIANT: LazyLock<DataType> =
            LazyLock::new(|| pair([("value", DataType::Binary), ("metadata", DataType::Binary)]));
        static SPATIAL: LazyLock<DataType> =
            LazyLock::new(|| pair([("srid", DataType::Integer), ("wkb", DataType::Binary)]));
        match self {
            Self::Variant => &VARIANT,
            Self::Spatial(_) => &SPATIAL,
            Self::User(user) => user.storage.storage(),
            Self::Collated(_) => &Self::String,
            plain => plain,
        }
    }

    /// Whether this, or a type at any depth inside it, passes `test`.
    pub fn contains(&self, test: &impl Fn(&DataType) -> bool) -> bool {
        test(self)
            || crate::recurse(|| match self {
                Self::Array { element, .. } => element.contains(test),
                Self::Map { key, value, .. } => key.contains(test) || value.contains(test),
                Self::Struct(fields) => fields.iter().any(|field| field.data_type.contains(test)),
                Self::User(user) => user.storage.contains(test),
                _ => false,
            })
    }

    pub fn has_variant(&self) -> bool {
        self.contains(&|part| *part == Self::Variant)
    }
}
