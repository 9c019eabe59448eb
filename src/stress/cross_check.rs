//! Several solutions as each other's oracle.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use itertools::Itertools;

use super::participants::Member;
use super::unanswerable::{Unanswerable, all_lack_answers};
use crate::error::{Error, Result};
use crate::judge::{Referee, locate_crashes};
use crate::language::{Builder, Job};
use crate::model::{Mismatch, Value, Verdict};
use crate::parallel;
use crate::problem::{Interface, Problem};
use crate::worker::{Policy, Reply, Runner};
use crate::workspace::{PROBLEM_FILE, Solution, Suite};

/// A runner sends about a thousand calls at once, as long as each takes under a millisecond. If one of them hangs
/// and uses up the search's time, its `TLE` comes only after the replies to the quick calls before it. So past the
/// end of a search, replies are still taken until their calls have had this long.
const MAX_TIME_PAST_END: Duration = Duration::from_millis(1100);

/// What is wrong on one input, by the members' positions. Shrinking must keep it the same.
#[derive(Debug, Clone, PartialEq)]
pub enum Trouble {
    /// With the `file:line` that its message names, if any.
    Fault {
        who: usize,
        verdict: Verdict,
        place: Option<String>,
    },
    /// The answer is of the wrong type, or the checker rejects it outright.
    Invalid {
        who: usize,
    },
    Disagreement {
        one: usize,
        other: usize,
    },
    /// No member has an answer, which an unread rule may explain. A search passes over a few such inputs.
    NoAnswer,
}

impl Trouble {
    pub fn is_about_limits(&self) -> bool {
        matches!(
            self,
            Self::Fault {
                verdict: Verdict::TimeLimit | Verdict::MemoryLimit,
                ..
            }
        )
    }
}

/// The members' replies to one input.
pub struct Attempt {
    pub input: Vec<Value>,
    /// The positions of the members that replied.
    pub members: Vec<usize>,
    pub replies: Vec<Reply>,
    pub trouble: Option<Trouble>,
    pub mismatch: Option<Mismatch>,
}

impl Attempt {
    pub fn by_member(&self) -> impl Iterator<Item = (usize, &Reply)> {
        self.members.iter().copied().zip(&self.replies)
    }

    /// One sentence on what is wrong.
    pub fn headline(&self, members: &[&Solution]) -> String {
        let why = self
            .mismatch
            .as_ref()
            .map(|mismatch| &*mismatch.headline)
            .unwrap_or_default();
        let name = |who: usize| &members[who].id;
        match self.trouble {
            Some(Trouble::Fault { who, verdict, .. }) => format!("{} gets {verdict}", name(who)),
            Some(Trouble::Invalid { who }) => {
                format!("{} gives an answer that cannot be right: {why}", name(who))
            }
            Some(Trouble::Disagreement { one, other }) => {
                format!("{} and {} disagree", name(one), name(other))
            }
            Some(Trouble::NoAnswer) => {
                "no solution has an answer for most inputs, such as this one".to_owned()
            }
            None => "the slowest input found".to_owned(),
        }
    }
}

pub struct CrossCheck<'a> {
    pub members: Vec<&'a Solution>,
    pub unanswerable: Unanswerable,
    interface: &'a Interface,
    runners: Vec<Runner>,
    referee: Referee<'a>,
}

impl<'a> CrossCheck<'a> {
    pub fn new(members: Vec<Member<'a>>, interface: &'a Interface, referee: Referee<'a>) -> Self {
        let start = |(solution, program)| (solution, Runner::new(program, Policy::SEARCH));
        let (members, runners) = members.into_iter().map(start).unzip();
        Self {
            members,
            unanswerable: Unanswerable::default(),
            interface,
            runners,
            referee,
        }
    }

    /// Returns how many of the inputs were tried, and the attempt that ended them by its trouble, if one did.
    /// Past `end`, a slow member leaves the rest. Every reply is examined, even if another member never got that far.
    pub fn try_all(
        &mut self,
        inputs: &[Vec<Value>],
        end: Option<Instant>,
    ) -> Result<(usize, Option<Attempt>)> {
        let runners = self.runners.iter_mut().map(Mutex::new).collect_vec();
        let by_member = parallel::map(&runners, parallel::cores(), |runner| {
            let mut runner = runner.lock().expect("each runner is locked once");
            replies_until(&mut runner, inputs, end).map(Vec::into_iter)
        });
        let mut by_member = by_member.into_iter().collect::<Result<Vec<_>>>()?;
        let mut tried_by_all = 0;
        for (index, input) in inputs.iter().enumerate() {
            let (mut members, mut replies) = (Vec::new(), Vec::new());
            for (who, own_replies) in by_member.iter_mut().enumerate() {
                if let Some(reply) = own_replies.next() {
                    members.push(who);
                    replies.push(reply);
                }
            }
            if members.is_empty() {
                break;
            }
            let has_everyone = members.len() == self.members.len();
            if has_everyone {
                tried_by_all += 1;
            }
            match self.trouble_in(input, &members, &replies)? {
                (None, _) => {}
                (Some(Trouble::NoAnswer), _) if has_everyone => {
                    self.unanswerable.add(input, &replies)
                }
                // A member that was not asked may have an answer, or not, so the input shows nothing.
                (Some(Trouble::NoAnswer), _) => {}
                (trouble, mismatch) => {
                    let attempt = Attempt {
                        input: input.clone(),
                        members,
                        replies,
                        trouble,
                        mismatch,
                    };
                    return Ok((index + 1, Some(attempt)));
                }
            }
        }
        Ok((tried_by_all, None))
    }

    /// One member at a time, so that none disturbs another's time.
    pub fn try_one(&mut self, input: Vec<Value>, is_alone: bool) -> Result<Attempt> {
        self.attempt(&Vec::from_iter(0..self.members.len()), input, is_alone)
    }

    /// As [`Self::try_one`], by some of the members. An input for which none has an answer is passed over.
    pub fn try_among(
        &mut self,
        members: &[usize],
        input: Vec<Value>,
        is_alone: bool,
    ) -> Result<Attempt> {
        let mut attempt = self.attempt(members, input, is_alone)?;
        if attempt.trouble == Some(Trouble::NoAnswer) {
            self.unanswerable.add(&attempt.input, &attempt.replies);
            attempt.trouble = None;
        }
        Ok(attempt)
    }

    /// Examines a reply that one member's runner gave outside any attempt.
    pub fn examine(&mut self, who: usize, input: Vec<Value>, reply: Reply) -> Result<Attempt> {
        let (members, replies) = (vec![who], vec![reply]);
        let (trouble, mismatch) = self.trouble_in(&input, &members, &replies)?;
        Ok(Attempt {
            input,
            members,
            replies,
            trouble,
            mismatch,
        })
    }

    /// Says which answers were not compared.
    pub fn warnings(&self, suite: &Suite) -> Vec<Error> {
        let mut warnings = Vec::from_iter(self.unanswerable.warning(suite));
        if suite.lacks_checker() {
            let message = "the answers were not compared, because `severalAnswers` is set and there is no \
                           checker; add a checker to find wrong answers";
            warnings.push(Error::at(suite.folder().join(PROBLEM_FILE), message));
        }
        warnings
    }

    /// Adds what is worth a further run only for a report: a crash's lines, and whether an answer changes.
    pub fn investigate(
        &mut self,
        builder: &Builder,
        problem: &Problem,
        attempt: &mut Attempt,
    ) -> Result<()> {
        let Attempt {
            input,
            members,
            replies,
            ..
        } = attempt;
        for (&who, reply) in members.iter().zip(replies) {
            let (runner, job) = (
                &mut self.runners[who],
                Job::judging(&self.members[who].source, problem),
            );
            match &mut reply.answers {
                Err(fault) => locate_crashes(builder, &job, runner.program(), [fault], |_| {
                    vec![input.clone()]
                }),
                Ok(answers) if runner.program().is_unchecked => {
                    reply.is_erratic = runner
                        .reply_alone(input)?
                        .answers
                        .is_ok_and(|again| again != *answers);
                }
                Ok(_) => {}
            }
        }
        Ok(())
    }

    pub fn runner(&mut self, who: usize) -> &mut Runner {
        &mut self.runners[who]
    }

    fn attempt(&mut self, members: &[usize], input: Vec<Value>, is_alone: bool) -> Result<Attempt> {
        let ask = if is_alone {
            Runner::reply_alone
        } else {
            Runner::reply
        };
        let replies = members
            .iter()
            .map(|&who| ask(&mut self.runners[who], &input));
        let replies = replies.collect::<Result<Vec<_>>>()?;
        let (trouble, mismatch) = self.trouble_in(&input, members, &replies)?;
        Ok(Attempt {
            input,
            members: members.to_vec(),
            replies,
            trouble,
            mismatch,
        })
    }

    /// Asks only the members that the trouble involves.
    pub fn reproduces(
        &mut self,
        trouble: &Trouble,
        input: &[Value],
        is_alone: bool,
    ) -> Result<bool> {
        let everyone = Vec::from_iter(0..self.members.len());
        let involved = match *trouble {
            Trouble::Fault { who, verdict, .. } if trouble.is_about_limits() => {
                return self.runners[who].far_exceeds(verdict, input);
            }
            // Shrinking must not lead to an input for which no member has an answer, and only all can show that.
            Trouble::NoAnswer => everyone,
            Trouble::Invalid { .. } if !self.interface.constraints.unread.is_empty() => everyone,
            Trouble::Fault { who, .. } | Trouble::Invalid { who } => vec![who],
            Trouble::Disagreement { one, other } => vec![one, other],
        };
        let attempt = self.attempt(&involved, input.to_vec(), is_alone)?;
        Ok(attempt.trouble.as_ref() == Some(trouble))
    }

    fn trouble_in(
        &mut self,
        input: &[Value],
        members: &[usize],
        replies: &[Reply],
    ) -> Result<(Option<Trouble>, Option<Mismatch>)> {
        let mut answers = Vec::with_capacity(members.len());
        for (&who, reply) in members.iter().zip(replies) {
            match reply.answer() {
                Ok(answer) => answers.push((who, answer)),
                Err(fault) => {
                    let place = place_in(&fault.reason);
                    return Ok((
                        Some(Trouble::Fault {
                            who,
                            verdict: fault.verdict,
                            place,
                        }),
                        None,
                    ));
                }
            }
        }
        if self.members.len() > 1 && all_lack_answers(self.interface, input, replies) {
            return Ok((Some(Trouble::NoAnswer), None));
        }
        for &(who, answer) in &answers {
            if let Some(mismatch) = self.referee.objection(input, answer)? {
                return Ok((Some(Trouble::Invalid { who }), Some(mismatch)));
            }
        }
        if !self.referee.can_tell_wrong_answers() {
            return Ok((None, None));
        }
        let (one, first) = answers[0];
        for &(other, answer) in &answers[1..] {
            if let Some(mismatch) = self.referee.disagreement(input, first, answer)? {
                return Ok((Some(Trouble::Disagreement { one, other }), Some(mismatch)));
            }
        }
        Ok((None, None))
    }
}

/// One member's replies, up to its first fault, or until it has used up [`MAX_TIME_PAST_END`].
fn replies_until(
    runner: &mut Runner,
    inputs: &[Vec<Value>],
    end: Option<Instant>,
) -> Result<Vec<Reply>> {
    let (mut replies, mut time_past_end) = (Vec::new(), Duration::ZERO);
    for reply in runner.replies(inputs) {
        let reply = reply?;
        if end.is_some_and(|end| Instant::now() >= end) {
            time_past_end += reply.time.unwrap_or_default();
        }
        let has_failed = reply.fault().is_some();
        replies.push(reply);
        if has_failed || time_past_end > MAX_TIME_PAST_END {
            break;
        }
    }
    Ok(replies)
}

/// The first `file:line` in a message. The rest of it changes with the input.
fn place_in(reason: &str) -> Option<String> {
    let names_a_line = |word: &&str| {
        word.split(':')
            .skip(1)
            .any(|part| part.starts_with(|c: char| c.is_ascii_digit()))
    };
    reason
        .split_whitespace()
        .find(names_a_line)
        .map(str::to_owned)
}
