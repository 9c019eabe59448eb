//! The rules on an input that constraints cannot state.

use super::Helper;
use super::checker::KATTIS_ACCEPTED;
use crate::error::{Error, Result};
use crate::language::{Builder, Unbuilt};
use crate::model::{Case, Function, Interface, Type, Value};
use crate::words::shorten;
use crate::worker::Reply;
use crate::workspace::Suite;

pub struct Validator<'a> {
    helper: Helper,
    interface: &'a Interface,
}

impl<'a> Validator<'a> {
    /// Nothing if the problem has none.
    pub fn build(builder: &Builder, suite: &'a Suite) -> Result<Option<Self>, Unbuilt> {
        let Some(source) = &suite.helpers.validator else { return Ok(None) };
        let interface = &suite.problem.interface;
        let function = Function::new("validate", Helper::input_params(interface), Type::Boolean);
        Ok(Some(Self { helper: Helper::build(builder, &suite.problem, source, function)?, interface }))
    }

    /// For each input, what it says against it (which may be nothing) if it refuses it.
    pub fn objections(&mut self, inputs: &[&[Value]]) -> Result<Vec<Option<String>>> {
        let converted: Vec<_> = match self.interface {
            Interface::Class(_) => {
                inputs.iter().map(|input| Helper::input_values(self.interface, input)).collect()
            }
            _ => Vec::new(),
        };
        let argument = |index: usize| converted.get(index).map_or(inputs[index], Vec::as_slice);
        let mut objections = Vec::with_capacity(inputs.len());
        while objections.len() < inputs.len() {
            for reply in self.helper.call_some((objections.len()..inputs.len()).map(argument))? {
                let said = reply.printed.text().trim().to_owned();
                objections.push((!self.accepts(inputs[objections.len()], reply)?).then_some(said));
            }
        }
        Ok(objections)
    }

    /// For each stored case, the error that it is, if it is refused.
    pub fn review(&mut self, cases: &[Case]) -> Result<Vec<Option<Error>>> {
        let objections = self.objections(&cases.iter().map(|case| &case.input[..]).collect::<Vec<_>>())?;
        let refusal = |case: &Case, said: String| {
            let said = Self::aside(&said);
            case.error(format!(
                "the problem's validator refuses this input{said}; correct the case, or the validator"
            ))
        };
        Ok(cases.iter().zip(objections).map(|(case, said)| said.map(|said| refusal(case, said))).collect())
    }

    /// An objection as it is added to a sentence.
    pub fn aside(said: &str) -> String {
        if said.is_empty() { String::new() } else { format!(" ({})", shorten(said, 300)) }
    }

    fn accepts(&mut self, input: &[Value], reply: Reply) -> Result<bool> {
        match (self.interface, reply.exit_code) {
            (Interface::Stdio, Some(status)) => Ok(status == KATTIS_ACCEPTED),
            (Interface::Stdio, None) => self.helper.answer(input, reply).map(|_| true),
            _ => self.helper.yes_or_no(input, reply),
        }
    }
}
