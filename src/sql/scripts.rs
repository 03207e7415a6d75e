//! The structure of a SQL script: blocks, handlers, choices and loops.

use firesteel_plan::scripts::{Block, Catch, Handler, Step};
use firesteel_plan::unresolved::Name;
use firesteel_types::{Condition, DataType, Error, ErrorClass, Result, Value};

use crate::parser::{Parser, parse_as_written};
use crate::substitution::{mentions, with_identifiers};
use crate::tokens::Kind;

const fn invalid(name: &'static str, state: &'static str) -> Condition {
    Condition::new(ErrorClass::Analysis, name, state)
}

const CONTINUE_HANDLER: Condition =
    invalid("UNSUPPORTED_FEATURE.CONTINUE_EXCEPTION_HANDLER", "0A000");
const CURSOR: Condition = invalid("UNSUPPORTED_FEATURE.SQL_CURSOR", "0A000");
const DROP_VARIABLE: Condition =
    invalid("UNSUPPORTED_FEATURE.SQL_SCRIPTING_DROP_TEMPORARY_VARIABLE", "0A000");
const END_LABEL_ALONE: Condition = invalid("END_LABEL_WITHOUT_BEGIN_LABEL", "42K0L");
const HANDLER_MISPLACED: Condition =
    invalid("INVALID_HANDLER_DECLARATION.WRONG_PLACE_OF_DECLARATION", "42K0Q");
const HANDLER_REPEATED: Condition = invalid("DUPLICATE_EXCEPTION_HANDLER.CONDITION", "42734");
const INVALID_STATE: Condition = invalid("INVALID_SQLSTATE", "428B3");
const ITERATE_IN_BLOCK: Condition = invalid("INVALID_LABEL_USAGE.ITERATE_IN_COMPOUND", "42K0L");
const LABEL_MISSING: Condition = invalid("INVALID_LABEL_USAGE.DOES_NOT_EXIST", "42K0L");
const LABEL_REPEATED: Condition = invalid("LABEL_OR_FOR_VARIABLE_ALREADY_EXISTS", "42K0L");
const LABELS_DIFFER: Condition = invalid("LABELS_MISMATCH", "42K0L");
const VARIABLE_LATE: Condition = invalid("INVALID_VARIABLE_DECLARATION.ONLY_AT_BEGINNING", "42K0M");
const VARIABLE_OUTSIDE_BLOCK: Condition =
    invalid("INVALID_VARIABLE_DECLARATION.NOT_ALLOWED_IN_SCOPE", "42K0M");

/// The script, if `text` is one.
pub fn parse_script(text: &str) -> Result<Option<Block>> {
    if !mentions(text, "BEGIN") {
        return Ok(None);
    }
    parse_as_written(text, |parser| {
        let block = parser.at("BEGIN").then(|| parser.block(None, &mut Labels::new()));
        let block = block.transpose()?;
        while parser.eat(";") {}
        if block.is_none() {
            parser.skip_to_end();
        }
        Ok(block)
    })
}

/// The labels around a statement, each with whether it is a loop's.
type Labels = Vec<(Name, bool)>;

/// Finds a syntax error before any statement of the script has run.
fn checked(statement: String) -> Result<String> {
    let any_name = |_: &_| Ok(Some((Value::string("name"), DataType::String)));
    crate::parse_statement(&with_identifiers(&statement, &any_name)?)?;
    Ok(statement)
}

impl Parser<'_> {
    fn script_error(&self, condition: Condition, message: &str) -> Error {
        self.error(condition, self.start(), message)
    }

    /// The text up to the next `end` outside parentheses and CASE expressions.
    fn text_until(&mut self, ends: &[&str]) -> Result<String> {
        let (start, mut cases) = (self.start(), 0_usize);
        while cases > 0 && !self.at(";") || !ends.contains(&self.key(0)) {
            match self.key(0) {
                "" | ";" => return Err(self.unexpected()),
                "CASE" => cases += 1,
                "END" => cases = cases.saturating_sub(1),
                _ => {}
            }
            self.advance(self.past_parentheses(0));
        }
        match &self.text[start..self.origin(start).end] {
            "" => Err(self.unexpected()),
            text => Ok(text.to_owned()),
        }
    }

    fn condition_until(&mut self, end: &str) -> Result<String> {
        let condition = self.text_until(&[end])?;
        checked(format!("SELECT ({condition})"))?;
        self.expect(end).map(|()| condition)
    }

    fn label(&mut self) -> Result<Name> {
        Ok(self.identifier()?.to_lowercase().into())
    }

    fn block(&mut self, label: Option<Name>, around: &mut Labels) -> Result<Block> {
        self.expect("BEGIN")?;
        self.eat("NOT ATOMIC");
        let (mut handlers, mut steps) = (Vec::<Handler>::new(), Vec::new());
        while self.at("DECLARE") {
            if self.key(2) == "HANDLER" {
                let handler = self.handler()?;
                let mut earlier = handlers.iter().flat_map(|own| &own.catches);
                if earlier.any(|catch| handler.catches.contains(catch)) {
                    return Err(
                        self.script_error(HANDLER_REPEATED, "Two handlers catch one error.")
                    );
                }
                handlers.push(handler);
            } else if self.key(2) == "CONDITION" {
                // As in Spark, a handler goes by the condition's name, and nothing raises that.
                self.advance(3);
                self.eat("FOR").then(|| self.sql_state()).transpose()?;
            } else if matches!(self.key(2), "CURSOR" | "ASENSITIVE" | "INSENSITIVE") {
                return Err(self.script_error(CURSOR, "A script cannot have cursors. Use FOR."));
            } else if handlers.is_empty() {
                steps.push(Step::Statement(checked(self.text_until(&[";"])?)?));
            } else {
                return Err(self.script_error(VARIABLE_LATE, "Declare variables before handlers."));
            }
            self.expect(";")?;
        }
        steps.extend(self.steps(around, VARIABLE_LATE)?);
        self.expect("END")?;
        Ok(Block { label, handlers, steps })
    }

    fn sql_state(&mut self) -> Result<String> {
        self.expect("SQLSTATE")?;
        self.eat("VALUE");
        let state = self.string()?.to_ascii_uppercase();
        let is_valid = state.len() == 5
            && state.bytes().all(|byte| byte.is_ascii_alphanumeric())
            && !matches!(&state[..2], "00" | "01" | "XX");
        if !is_valid {
            let message =
                "A SQLSTATE is five letters or digits that start with none of 00, 01 and XX.";
            return Err(self.script_error(INVALID_STATE, message).with("sqlState", state));
        }
        Ok(state)
    }

    fn handler(&mut self) -> Result<Handler> {
        if self.at("DECLARE CONTINUE") {
            return Err(
                self.script_error(CONTINUE_HANDLER, "A handler can only be an EXIT handler.")
            );
        }
        self.expect("DECLARE EXIT HANDLER FOR")?;
        let catches = self.list(|parser| {
            Ok(match parser.eat_any(&["SQLEXCEPTION", "NOT FOUND"]) {
                Some("SQLEXCEPTION") => Catch::Any,
                Some(_) => Catch::NotFound,
                None if parser.at("SQLSTATE") => Catch::State(parser.sql_state()?),
                None => Catch::Condition(parser.qualified_name()?.join(".").to_ascii_uppercase()),
            })
        })?;
        // A handler cannot leave what is around it.
        Ok(Handler { catches, step: self.step(&mut Labels::new(), VARIABLE_OUTSIDE_BLOCK)? })
    }

    /// `declaration` is the error for a variable that is declared among them.
    fn steps(&mut self, around: &mut Labels, declaration: Condition) -> Result<Vec<Step>> {
        let mut steps = Vec::new();
        while !matches!(self.key(0), "END" | "ELSE" | "ELSEIF" | "WHEN" | "UNTIL") {
            steps.push(self.step(around, declaration)?);
            self.expect(";")?;
        }
        Ok(steps)
    }

    fn body(&mut self, around: &mut Labels) -> Result<Vec<Step>> {
        self.steps(around, VARIABLE_OUTSIDE_BLOCK)
    }

    fn step(&mut self, around: &mut Labels, declaration: Condition) -> Result<Step> {
        self.nested(|parser| match parser.key(0) {
            _ if parser.key(1) == ":" => parser.labelled(around),
            "BEGIN" | "WHILE" | "REPEAT" | "LOOP" | "FOR" => parser.labelled(around),
            "IF" | "CASE" => parser.choice(around),
            "LEAVE" | "ITERATE" => parser.jump(around),
            "DECLARE" if parser.key(2) == "HANDLER" => {
                Err(parser.script_error(HANDLER_MISPLACED, "Declare handlers before statements."))
            }
            "DECLARE" => {
                Err(parser.script_error(declaration, "Declare variables right after BEGIN."))
            }
            "DROP" if parser.key(2) == "VARIABLE" => {
                Err(parser.script_error(DROP_VARIABLE, "A script cannot drop a variable."))
            }
            "SET" if !parser.at("SET TIME ZONE") => {
                parser.advance(1);
                checked(format!("SET VAR {}", parser.text_until(&[";"])?)).map(Step::Statement)
            }
            _ => checked(parser.text_until(&[";"])?).map(Step::Statement),
        })
    }

    fn jump(&mut self, around: &Labels) -> Result<Step> {
        let leaves = self.eat_any(&["LEAVE", "ITERATE"]) == Some("LEAVE");
        let label = self.label()?;
        let (condition, problem) = match around.iter().find(|(own, _)| *own == label) {
            Some(_) if leaves => return Ok(Step::Leave(label)),
            Some((_, true)) => return Ok(Step::Iterate(label)),
            Some(_) => (ITERATE_IN_BLOCK, "is a block's, not a loop's"),
            None => (LABEL_MISSING, "is not of anything around this statement"),
        };
        let message = format!("The label {label} {problem}.");
        Err(self.script_error(condition, &message).with("labelName", label.to_uppercase()))
    }

    fn choice(&mut self, around: &mut Labels) -> Result<Step> {
        let (word, mut branches) = (self.key(0), Vec::new());
        let has_subject = word == "CASE" && self.eat("CASE") && !self.at("WHEN");
        let subject = has_subject.then(|| self.text_until(&["WHEN"])).transpose()?;
        let [first, next] = if word == "IF" { ["IF", "ELSEIF"] } else { ["WHEN"; 2] };
        self.expect(first)?;
        while branches.is_empty() || self.eat(next) {
            let mut condition = self.condition_until("THEN")?;
            if let Some(subject) = &subject {
                condition = format!("({subject}) = ({condition})");
            }
            branches.push((condition, self.body(around)?));
        }
        let otherwise = if self.eat("ELSE") { self.body(around)? } else { Vec::new() };
        self.expect("END")?;
        self.expect(word).map(|()| Step::Choice { branches, otherwise })
    }

    /// A block or a loop, with its labels.
    fn labelled(&mut self, around: &mut Labels) -> Result<Step> {
        let label = (self.key(1) == ":").then(|| self.label()).transpose()?;
        let outer_labels = around.len();
        if let Some(label) = &label {
            self.expect(":")?;
            if around.iter().any(|(own, _)| own == label) {
                let message = format!("The label {label} is already in use.");
                return Err(self.script_error(LABEL_REPEATED, &message).with("label", label));
            }
            around.push((label.clone(), !self.at("BEGIN")));
        }
        let step = match self.at("BEGIN") {
            true => Step::Block(self.block(label.clone(), around)?.into()),
            false => self.repetition(label.clone(), around)?,
        };
        around.truncate(outer_labels);
        let closing = self.is_name(0).then(|| self.label()).transpose()?;
        if closing.is_some() && closing != label {
            let condition = if label.is_some() { LABELS_DIFFER } else { END_LABEL_ALONE };
            return Err(self.script_error(condition, "The label after END must repeat the first."));
        }
        Ok(step)
    }

    fn repetition(&mut self, label: Option<Name>, around: &mut Labels) -> Result<Step> {
        let word =
            self.eat_any(&["WHILE", "REPEAT", "LOOP", "FOR"]).ok_or_else(|| self.unexpected())?;
        let step = if word == "FOR" {
            let is_named = self.key(1) == "AS" && self.kind(0) != Kind::Symbol;
            let row = is_named.then(|| self.label()).transpose()?;
            self.advance(usize::from(is_named));
            let query = checked(self.text_until(&["DO"])?)?;
            self.expect("DO")?;
            Step::For { label, row, query, body: self.body(around)? }
        } else {
            let as_long_as = (word == "WHILE").then(|| self.condition_until("DO")).transpose()?;
            let body = self.body(around)?;
            let until = (word == "REPEAT")
                .then(|| self.expect("UNTIL").and_then(|()| self.text_until(&["END"])));
            Step::Loop { label, as_long_as, body, until: until.transpose()? }
        };
        self.expect("END")?;
        self.expect(word).map(|()| step)
    }
}
