//! Variants as JSON.

use base64::Engine;
use firesteel_types::{Result, recurse};

use super::{Node, Variant};
use crate::json::write_string;
use crate::text::{self, Zone};

impl Variant<'_> {
    pub fn write_json(self, zone: &Zone, out: &mut Vec<u8>) -> Result<()> {
        let node = self.node()?.trimmed();
        let (Node::Object(members) | Node::Array(members)) = node else {
            let is_quoted = match node {
                Node::Float(value) => !value.is_finite(),
                Node::Double(value) => !value.is_finite(),
                Node::Date(_) | Node::Timestamp(_) | Node::TimestampNtz(_) => true,
                other => matches!(other, Node::Binary(_) | Node::Uuid(_)),
            };
            out.extend(is_quoted.then_some(b'"'));
            node.write_scalar(zone, out);
            out.extend(is_quoted.then_some(b'"'));
            return Ok(());
        };
        let is_object = matches!(node, Node::Object(_));
        out.push(if is_object { b'{' } else { b'[' });
        for (position, member) in members.iter().enumerate() {
            let (name, value) = member?;
            out.extend((position > 0).then_some(b','));
            if is_object {
                write_string(name, out);
                out.push(b':');
            }
            recurse(|| value.write_json(zone, out))?;
        }
        out.push(if is_object { b'}' } else { b']' });
        Ok(())
    }
}

impl Node<'_> {
    /// As in JSON, but with quotes only around a string.
    pub fn write_scalar(self, zone: &Zone, out: &mut Vec<u8>) {
        match self {
            Self::Null => out.extend_from_slice(b"null"),
            Self::Boolean(value) => text::write_boolean(value, out),
            Self::Integer(value) => text::write_integer(value, out),
            Self::Float(value) => text::write_float(value, out),
            Self::Double(value) => text::write_double(value, out),
            Self::Decimal(unscaled, scale) => text::write_decimal(unscaled, scale, out),
            Self::Date(days) => text::write_date(days, out),
            Self::Timestamp(instant) => {
                text::write_timestamp(instant, zone, out);
                let minutes = zone.offset_at(instant) / 60;
                let (sign, minutes) = (if minutes < 0 { '-' } else { '+' }, minutes.abs());
                out.extend(format!("{sign}{:02}:{:02}", minutes / 60, minutes % 60).bytes());
            }
            Self::TimestampNtz(clock) => text::write_timestamp_ntz(clock, out),
            Self::String(text) => write_string(text, out),
            Self::Binary(bytes) => {
                out.extend(base64::engine::general_purpose::STANDARD.encode(bytes).bytes());
            }
            Self::Uuid(bytes) => {
                for (position, byte) in bytes.iter().enumerate() {
                    out.extend(matches!(position, 4 | 6 | 8 | 10).then_some(b'-'));
                    out.extend(format!("{byte:02x}").bytes());
                }
            }
            Self::Object(_) | Self::Array(_) => {}
        }
    }
}
