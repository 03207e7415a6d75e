//! Checking a call's arguments, and making its signature.

use std::ops::{Bound, RangeBounds};

use firesteel_types::{DataType, Error, Result, Value};

use crate::conditions::{
    DATA_DIFF_TYPES, INVALID_ORDERING_TYPE, NON_FOLDABLE_INPUT, UNEXPECTED_INPUT_TYPE,
    WRONG_NUM_ARGS,
};
use crate::{CallSite, CastMode, Signature, coercion};

impl CallSite<'_> {
    /// Checks the number of arguments. Do this before looking at any of them.
    pub fn arity(&self, allowed: impl RangeBounds<usize>) -> Result<()> {
        if allowed.contains(&self.arguments.len()) {
            return Ok(());
        }
        let least = if let Bound::Included(least) = allowed.start_bound() { *least } else { 0 };
        Err(self.wrong_arity(&match allowed.end_bound() {
            Bound::Included(most) if *most == least => least.to_string(),
            Bound::Included(most) => format!("{:?}", Vec::from_iter(least..=*most)),
            _ => format!("> {}", least.saturating_sub(1)),
        }))
    }

    pub fn wrong_arity(&self, expected: &str) -> Error {
        let (name, actual) = (self.quoted_name(), self.arguments.len());
        WRONG_NUM_ARGS
            .error(format!("{name} requires {expected} parameters, but was given {actual}."))
            .with("functionName", name)
            .with("expectedNum", expected)
            .with("actualNum", actual)
    }

    pub fn quoted_name(&self) -> String {
        format!("`{}`", self.name)
    }

    pub fn data_type(&self, index: usize) -> &DataType {
        &self.arguments[index].data_type
    }

    pub fn data_types(&self) -> Vec<DataType> {
        self.arguments.iter().map(|argument| argument.data_type.clone()).collect()
    }

    /// What an overflow does under the session's settings.
    pub fn mode(&self) -> CastMode {
        if self.semantics.ansi { CastMode::Ansi } else { CastMode::Legacy }
    }

    pub fn any_nullable(&self) -> bool {
        self.arguments.iter().any(|argument| argument.nullable)
    }

    /// The error for an argument that is not of the `required` type, such as `NUMERIC`.
    pub fn unexpected_type(&self, index: usize, required: &str) -> Error {
        let ordinal = match ["first", "second", "third"].get(index) {
            Some(word) => word.to_string(),
            None => format!("{}th", index + 1),
        };
        let (name, actual) = (self.quoted_name(), self.data_type(index).quoted());
        UNEXPECTED_INPUT_TYPE
            .error(format!(
                "The {ordinal} parameter of {name} requires the \"{required}\" type, \
                 but its argument has the type {actual}."
            ))
            .with("paramIndex", ordinal)
            .with("requiredType", format!("\"{required}\""))
            .with("inputType", actual)
    }

    pub fn can_cast(&self, index: usize, to: &DataType) -> bool {
        let from = self.data_type(index);
        from == to || coercion::can_cast_implicitly(from, to, self.semantics.ansi)
    }

    /// `to`, if the argument can be cast to it implicitly.
    pub fn implicit(&self, index: usize, to: &DataType) -> Result<DataType> {
        if self.can_cast(index, to) {
            Ok(to.clone())
        } else {
            Err(self.unexpected_type(index, &to.sql()))
        }
    }

    /// The type of an argument that must be a number. A string or a bare null counts as a double.
    pub fn numeric(&self, index: usize) -> Result<DataType> {
        match self.data_type(index) {
            DataType::String | DataType::Null => Ok(DataType::Double),
            number if number.is_numeric() => Ok(number.clone()),
            _ => Err(self.unexpected_type(index, "NUMERIC")),
        }
    }

    /// The value of an argument that must be known while planning.
    pub fn constant(&self, index: usize, parameter: &str) -> Result<&Value> {
        self.arguments[index].constant.as_ref().ok_or_else(|| {
            let name = self.quoted_name();
            NON_FOLDABLE_INPUT
                .error(format!("The input `{parameter}` of {name} must be a constant."))
                .with("inputName", format!("`{parameter}`"))
                .with("inputType", self.data_type(index).quoted())
        })
    }

    /// The type that all of `types` widen to.
    pub fn common_type(&self, types: &[DataType]) -> Result<DataType> {
        coercion::common_type(types, self.semantics.ansi).ok_or_else(|| self.different_types(types))
    }

    pub fn different_types(&self, types: &[DataType]) -> Error {
        let name = self.quoted_name();
        let types = format!("[{}]", Vec::from_iter(types.iter().map(DataType::quoted)).join(", "));
        DATA_DIFF_TYPES
            .error(format!("The inputs of {name} must have one type, but they are {types}."))
            .with("functionName", name)
            .with("dataType", types)
    }

    pub fn orderable(&self, data_type: &DataType) -> Result<()> {
        if data_type.is_orderable() {
            return Ok(());
        }
        let (name, data_type) = (self.quoted_name(), data_type.quoted());
        Err(INVALID_ORDERING_TYPE
            .error(format!("{name} cannot order values of the type {data_type}."))
            .with("functionName", name)
            .with("dataType", data_type))
    }

    /// Checks the number of arguments and that each can be cast implicitly to its parameter. The
    /// result is nullable if any argument is.
    pub fn signature(&self, parameters: &[DataType], returns: DataType) -> Result<Signature> {
        self.signature_from(parameters.len(), parameters, returns)
    }

    /// Like [`Self::signature`], where only the first `required` parameters need an argument.
    pub fn signature_from(
        &self,
        required: usize,
        parameters: &[DataType],
        returns: DataType,
    ) -> Result<Signature> {
        self.arity(required..=parameters.len())?;
        let given = parameters.iter().take(self.arguments.len()).enumerate();
        let parameters = given.map(|(index, to)| self.implicit(index, to));
        Ok(self.casting_to(parameters.collect::<Result<_>>()?, returns))
    }

    /// Checks that an argument is a bare null or has a type that is `accepted`, without any cast.
    pub(crate) fn require(
        &self,
        index: usize,
        required: &str,
        accepted: fn(&DataType) -> bool,
    ) -> Result<()> {
        match self.arguments.get(index).map(|argument| &argument.data_type) {
            Some(given) if *given != DataType::Null && !accepted(given) => {
                Err(self.unexpected_type(index, required))
            }
            _ => Ok(()),
        }
    }

    /// Like [`Self::signature_from`], for a function that casts nothing but bare nulls.
    pub(crate) fn exact_signature(
        &self,
        required: usize,
        parameters: &[DataType],
        returns: DataType,
    ) -> Result<Signature> {
        self.arity(required..=parameters.len())?;
        for (index, (argument, wanted)) in self.arguments.iter().zip(parameters).enumerate() {
            if ![wanted, &DataType::Null].contains(&&argument.data_type) {
                return Err(self.unexpected_type(index, &wanted.sql()));
            }
        }
        self.signature_from(required, parameters, returns)
    }

    /// The signature for parameters that the caller has checked.
    pub fn casting_to(&self, parameters: Vec<DataType>, returns: DataType) -> Signature {
        Signature { parameters, returns, nullable: self.any_nullable() }
    }
}
