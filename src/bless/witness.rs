//! What one solution answers, and whether that is fit to be stored.

use crate::error::Result;
use crate::json::{Node, decode_answer};
use crate::judge::{MOST_TIMEOUTS, Referee, Rules};
use crate::language::{Builder, Job, Unbuilt};
use crate::model::{Case, Fault, Interface, Solution, Value, Verdict};
use crate::worker::{Reply, Runner};
use crate::workspace::Suite;

/// An answer that can be stored, or what the solution did instead.
pub type Said = Result<Value, String>;

pub struct Testimony {
    /// One for each case; nothing if the solution's toolchain is missing.
    pub said: Option<Vec<Said>>,
    pub warning: Option<String>,
}

pub fn hear(
    builder: &Builder,
    suite: &Suite,
    rules: &Rules,
    solution: &Solution,
    cases: &[&Case],
) -> Result<Testimony> {
    let program = match builder.build(&Job::answering(&solution.source, &suite.problem)) {
        Ok(program) => program,
        Err(Unbuilt::Error(error)) => return Err(error),
        Err(Unbuilt::Unavailable(reason)) => {
            return Ok(Testimony { said: None, warning: Some(format!("not asked: {reason}")) });
        }
        Err(Unbuilt::Rejected(output)) => {
            let said = vec![Err("CE: it does not compile".to_owned()); cases.len()];
            let warning =
                format!("this does not compile\n{}", crate::words::shorten(output.trim_end(), 2000));
            return Ok(Testimony { said: Some(said), warning: Some(warning) });
        }
    };
    let mut witness = Witness {
        runner: Runner::new(&program),
        referee: rules.referee(&suite.problem),
        interface: &suite.problem.interface,
        timeouts: 0,
    };
    let warning = witness.first_failure(&suite.cases)?;
    let said = cases.iter().map(|case| witness.ask(case)).collect::<Result<_>>()?;
    Ok(Testimony { said: Some(said), warning })
}

struct Witness<'a> {
    /// Serves case after case, as it does under `verdikt test`.
    runner: Runner,
    referee: Referee<'a>,
    interface: &'a Interface,
    timeouts: usize,
}

impl Witness<'_> {
    /// The stored answer may be the wrong one, so a failure is no more than a warning.
    fn first_failure(&mut self, answered: &[Case]) -> Result<Option<String>> {
        for case in answered {
            let verdict = self.referee.outcome(case, self.runner.call(&case.input)?)?.verdict();
            if verdict.is_failure() {
                return Ok(Some(format!("this gets {verdict} on `{}`, so check what it answers", case.id)));
            }
        }
        Ok(None)
    }

    fn ask(&mut self, case: &Case) -> Result<Said> {
        if self.timeouts >= MOST_TIMEOUTS {
            return Ok(Err(format!("not asked, after {MOST_TIMEOUTS} TLEs")));
        }
        let reply = self.runner.call(&case.input)?;
        let ran_alone = reply.ran_alone;
        let answer = match self.storable(case, reply) {
            Ok(answer) if !ran_alone => answer,
            said => return Ok(said),
        };
        let reply = Runner::new(self.runner.program()).call(&case.input)?;
        let alone = match self.storable(case, reply) {
            Ok(alone) if alone == answer || self.referee.compare(&case.input, &alone, &answer)?.is_none() => {
                return Ok(Ok(alone));
            }
            Ok(alone) => alone.brief(60),
            Err(instead) => instead,
        };
        let answer = answer.brief(60);
        Ok(Err(format!(
            "{answer} after other cases, but {alone} alone: it keeps state between calls, or is random"
        )))
    }

    /// The answer as a case file would give it back.
    fn storable(&mut self, case: &Case, reply: Reply) -> Said {
        let sent = reply.into_answer().map_err(|Fault { verdict, reason }| {
            self.timeouts += usize::from(verdict == Verdict::TimeLimit);
            format!("{verdict}: {reason}")
        })?;
        let (answer, ty) = (self.interface.answer_from(sent), self.interface.answer_type(&case.input));
        let json = answer.to_string();
        let read_back = Node::parse(&json).and_then(|node| decode_answer(node, self.interface, &case.input));
        let read_back = read_back.ok().filter(|_| ty.admits(&answer));
        read_back.ok_or_else(|| format!("{}, which a case file cannot hold as `{ty}`", answer.brief(60)))
    }
}
