//! Functions on geometries and geographies, which are an SRID and little-endian WKB.

use firesteel_codecs::wkb;
use firesteel_types::DataType::{self, Binary, Integer, String};
use firesteel_types::{Condition, Error, ErrorClass, Result, SpatialType};
use firesteel_vector::{Flat, Values};

use crate::adapters::{Call, Optional, Row};
use crate::{BoundScalar, CallSite, Function, Notation};

pub(crate) const FUNCTIONS: &[Function] = &[
    Function {
        names: &["st_geomfromwkb"],
        python: &["st_geomfromwkb(wkb: ColumnOrName, srid: ColumnOrName | int | None = None)"],
        doc: "The geometry that Well-Known Binary describes, with an SRID that is 0 by default.",
        example: ("typeof(st_geomfromwkb(X'010200000000000000'))", "geometry(0)"),
        notation: Notation::Custom(|name, arguments| Notation::call(name, arguments, &["", "0"])),
        ..Function::scalar(|site| from_wkb(site, &[Binary, Integer], false, 0))
    },
    Function {
        names: &["st_geogfromwkb"],
        python: &["st_geogfromwkb(wkb: ColumnOrName)"],
        doc: "The geography that Well-Known Binary describes in degrees.",
        example: ("typeof(st_geogfromwkb(X'010200000000000000'))", "geography(4326)"),
        ..Function::scalar(|site| from_wkb(site, &[Binary], true, SpatialType::DEGREES))
    },
    Function {
        names: &["st_asbinary"],
        python: &["st_asbinary(geo: ColumnOrName, endianness: Column | str | None = None)"],
        doc: "A spatial value as Well-Known Binary: little-endian (`NDR`) or big-endian (`XDR`).",
        example: ("length(st_asbinary(st_geomfromwkb(X'010200000000000000')))", "9"),
        notation: Notation::Custom(|name, arguments| Notation::call(name, arguments, &["", "NDR"])),
        ..Function::scalar(|site| {
            let parameters = [DataType::Spatial(spatial_argument(site, 1..=2)?), String];
            site.signature_from(1, &parameters, Binary)?.fallible_kernel(true, as_binary)
        })
    },
    Function {
        names: &["st_srid"],
        python: &["st_srid(geo: ColumnOrName)"],
        doc: "The number of a spatial value's reference system.",
        example: ("st_srid(st_geogfromwkb(X'010200000000000000'))", "4326"),
        ..Function::scalar(|site| {
            site.signature(&[DataType::Spatial(spatial_argument(site, 1..=1)?)], Integer)?
                .kernel(|call| call.result(parts(call.flat(0))?.0.values().clone()))
        })
    },
    Function {
        names: &["st_setsrid"],
        python: &["st_setsrid(geo: ColumnOrName, srid: ColumnOrName | int)"],
        doc: "A spatial value with the same coordinates in another reference system.",
        example: ("st_srid(st_setsrid(st_geomfromwkb(X'010200000000000000'), 3857))", "3857"),
        ..Function::scalar(|site| {
            let from = spatial_argument(site, 2..=2)?;
            let to = result_type(site, from.is_geography, 0)?;
            site.signature(&[DataType::Spatial(from), Integer], DataType::Spatial(to))?
                .fallible_kernel(true, move |call| {
                    assemble(call, to, parts(&call.arguments[0].flatten())?.1.clone())
                })
        })
    },
];

/// The SRIDs and the WKB of a column.
pub(crate) fn parts(flat: &Flat) -> Result<(&Flat, &Flat)> {
    match flat.values() {
        Values::Struct { fields, .. } if fields.len() == 2 => Ok((&fields[0], &fields[1])),
        _ => Err(Error::internal("A vector does not hold the spatial values that it should.")),
    }
}

fn spatial_argument(
    site: &CallSite,
    arity: std::ops::RangeInclusive<usize>,
) -> Result<SpatialType> {
    site.arity(arity)?;
    match site.data_type(0) {
        DataType::Spatial(spatial) => Ok(*spatial),
        DataType::Null => SpatialType::new(true, None),
        _ => Err(site.unexpected_type(0, "GEOGRAPHY\" or \"GEOMETRY")),
    }
}

/// The type has an SRID of its own unless the second argument varies.
fn result_type(site: &CallSite, is_geography: bool, default: i32) -> Result<SpatialType> {
    let srid = site
        .arguments
        .get(1)
        .map_or(Some(default), |srid| i32::try_from(srid.constant.as_ref()?.as_integer()?).ok());
    SpatialType::new(is_geography, srid)
}

fn from_wkb(
    site: &CallSite,
    parameters: &[DataType],
    is_geography: bool,
    default: i32,
) -> Result<BoundScalar> {
    let to = result_type(site, is_geography, default)?;
    site.signature_from(1, parameters, DataType::Spatial(to))?.fallible_kernel(true, move |call| {
        assemble(call, to, call.write(|wkb, out| wkb::rewrite(wkb, is_geography, false, out))?)
    })
}

/// Pairs each row's WKB with the SRID that the call or else the type gives it.
fn assemble(call: Call, to: SpatialType, wkb: Flat) -> Result<Flat> {
    let srids = call.map(|(_, Optional(srid)): (usize, Optional<i32>)| {
        SpatialType::new(to.is_geography, srid).map(|_| srid.or(to.srid))
    })?;
    call.result(Values::Struct { fields: [srids, wkb].into(), rows: call.rows })
}

fn as_binary(call: Call) -> Result<Flat> {
    let values = parts(call.flat(0))?.1.strings()?;
    call.write(|(Row(row), Optional(order)): (Row, Optional<&[u8]>), out| {
        let order = order.unwrap_or(b"NDR");
        let big_endian = order.eq_ignore_ascii_case(b"XDR");
        if big_endian || order.eq_ignore_ascii_case(b"NDR") {
            return wkb::rewrite(values.get(row), false, big_endian, out);
        }
        let order = std::string::String::from_utf8_lossy(order);
        Err(Condition::new(ErrorClass::IllegalArgument, "ST_INVALID_ENDIANNESS_VALUE", "22023")
            .error(format!("The byte order is 'NDR' or 'XDR', and not '{order}'."))
            .with("endianness", order))
    })
}
