//! The rules on an input that constraints cannot state.

use super::Helper;
use crate::error::{Error, Result};
use crate::language::{Builder, Built};
use crate::model::{Function, Type, Value, is_under};
use crate::problem::Problem;
use crate::words::shorten;
use crate::worker::Reply;
use crate::worker::convention::KATTIS_ACCEPTED;
use crate::workspace::{Case, Suite};

pub struct Validator<'a> {
    helper: Helper,
    problem: &'a Problem,
}

impl<'a> Validator<'a> {
    /// Nothing if the problem has none.
    pub fn build(builder: &Builder, suite: &'a Suite) -> Built<Option<Self>> {
        let Some(source) = &suite.helpers.validator else {
            return Ok(None);
        };
        let interface = &suite.problem.interface;
        let function = Function::new("validate", Helper::input_params(interface), Type::Boolean);
        Ok(Some(Self {
            helper: Helper::build(builder, &suite.problem, source, function)?,
            problem: &suite.problem,
        }))
    }

    /// For each stored case, the error that it is, if the problem's validator refuses it.
    pub fn review(
        builder: &Builder,
        suite: &'a Suite,
        cases: &[Case],
    ) -> Built<Vec<Option<Error>>> {
        let Some(mut validator) = Self::build(builder, suite)? else {
            return Ok(vec![None; cases.len()]);
        };
        let mut refusals = Vec::new();
        for page in Suite::pages(&Vec::from_iter(cases)) {
            // A case that cannot be read is reported when it is judged.
            let Ok(loaded) = suite.load_all(page) else {
                refusals.push(None);
                continue;
            };
            let objections = validator.objections_to(
                page.iter()
                    .zip(&loaded)
                    .map(|(case, data)| (&*case.id, &data.input[..])),
            )?;
            let refusal = |case: &Case, said: String| {
                let (said, remedy) = (Self::aside(&said), "correct the case, or the validator");
                case.error(format!(
                    "the problem's validator refuses this input{said}; {remedy}"
                ))
            };
            for (case, said) in page.iter().zip(objections) {
                refusals.push(said.map(|said| refusal(case, said)));
            }
        }
        Ok(refusals)
    }

    /// For each input, what it says against it (which may be nothing) if it refuses it.
    pub fn objections(&mut self, inputs: &[impl AsRef<[Value]>]) -> Result<Vec<Option<String>>> {
        self.objections_to(inputs.iter().map(|input| ("", input.as_ref())))
    }

    /// Each input comes after its case's id, which may have arguments of its own.
    fn objections_to<'i>(
        &mut self,
        cases: impl Iterator<Item = (&'i str, &'i [Value])>,
    ) -> Result<Vec<Option<String>>> {
        let Problem {
            interface,
            validator_arguments: by_folder,
            ..
        } = self.problem;
        let given = |(id, input)| {
            let own = by_folder
                .iter()
                .filter(|(folder, _)| is_under(id, folder))
                .max_by_key(|(folder, _)| folder.len());
            let mut given = Helper::input_values(interface, input);
            if let Some((_, arguments)) = own.or(by_folder.last()) {
                given
                    .to_mut()
                    .extend(arguments.iter().map(|argument| Value::text(&**argument)));
            }
            given
        };
        let inputs: Vec<_> = cases.map(given).collect();
        let replies = self.helper.replies(&inputs)?;
        inputs
            .iter()
            .zip(replies)
            .map(|(input, reply)| self.objection(input, reply))
            .collect()
    }

    /// An objection as it is added to a sentence.
    pub fn aside(said: &str) -> String {
        if said.is_empty() {
            String::new()
        } else {
            format!(" ({})", shorten(said, 300))
        }
    }

    fn objection(&mut self, input: &[Value], reply: Reply) -> Result<Option<String>> {
        match reply.exit_code {
            Some(status) => {
                Ok((status != KATTIS_ACCEPTED).then(|| reply.printed.text().trim().to_owned()))
            }
            None if self.helper.is_program() => {
                self.helper.answer(input, reply)?;
                if self.problem.follows_kattis {
                    return Ok(Some(
                        "it exited with 0, and under \"judge\": \"kattis\" only 42 accepts"
                            .to_owned(),
                    ));
                }
                Ok(None)
            }
            None => self.helper.objection(input, reply),
        }
    }
}
