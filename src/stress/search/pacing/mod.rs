//! Decides which members get an input, so that most of a search's time goes into small inputs on
//! which answers are compared.
//!
//! The *members* are the solutions that take part. A *slow* member may exceed the limits, and an
//! *ordinary* member may not. Most calls of a slow member get a *short limit* on their time.
//!
//! # Method
//!
//! An input that is cheap for every member is always run. Any other input is paid for from an
//! [`Account`], and each account earns a fixed share of the time that the search has taken. While an
//! account is in debt, the inputs that it would pay for are left out.
//!
//! For example, `Account::Long` earns 30%. If each of the largest inputs takes 0.9 s, one of them is
//! run about every 3 s.
//!
//! # Invariants
//!
//! - A slow member never gets an input that the ordinary members do not get, because its answer
//!   would not be compared.
//! - An input is left out only for time that was really spent, and never for time that is only
//!   predicted. So a search among quick solutions leaves out nothing.

use std::time::Duration;

/// The accounts start with what they earn in this time, so that a short search runs every input.
const HEAD_START: Duration = Duration::from_secs(2);
/// If this many inputs in a row were left out, the search has nothing better to do, and the ordinary
/// members get the next input.
const MAX_SKIPPED_IN_A_ROW: u32 = 100;
/// If this many inputs in a row were left out, only slow members are left, and they can finish
/// almost nothing.
const SKIPPED_IN_A_ROW_TO_GIVE_UP: u32 = 10_000;

/// A kind of work whose share of the time is limited.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Account {
    /// Inputs that are not cheap, but fit the short limit.
    Medium,
    /// Inputs that need more than the short limit.
    Long,
    /// Cheap inputs that only one ordinary member runs. They can show a crash, but no wrong answer.
    UncomparedSmall,
    /// Other inputs that only one ordinary member runs.
    UncomparedLarge,
    /// The timeouts of slow members under the short limit. Trying an input that seems too expensive
    /// is the only way to find out that it is not.
    ShortTimeouts,
    /// The timeouts of slow members under the real limit.
    RealTimeouts,
}

impl Account {
    const COUNT: usize = 6;

    fn share(self) -> f64 {
        match self {
            Self::Medium => 0.2,
            Self::Long => 0.3,
            Self::UncomparedSmall | Self::ShortTimeouts => 0.05,
            Self::UncomparedLarge => 0.15,
            Self::RealTimeouts => 0.1,
        }
    }
}

/// How expensive an input probably is for one member.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Expense {
    Cheap,
    Medium,
    Long,
}

/// What is expected of one member on one input.
#[derive(Debug, Clone, Copy)]
pub struct Forecast {
    pub member: usize,
    pub time: Duration,
    pub expense: Expense,
    pub is_slow: bool,
    /// Whether the member should get the real time limit, if it gets the input at all.
    pub needs_real_limit: bool,
    /// Whether the member has failed to finish an input that was not huge (see `Features::is_huge`).
    pub is_brute_force: bool,
}

/// An input, and the circumstances in which it would run.
#[derive(Clone, Copy)]
pub struct Offer<'f> {
    /// One forecast for each member that is not retired.
    pub forecasts: &'f [Forecast],
    pub is_huge: bool,
    /// Whether the ordinary members get the input even if its account is in debt.
    pub is_required: bool,
    /// Whether the answers of the ordinary members can be checked without a slow member.
    pub is_checked_without_slow: bool,
    /// Whether less than one time limit is left before the search's deadline.
    pub is_near_deadline: bool,
}

#[derive(Debug, PartialEq)]
pub enum Decision {
    Run(Plan),
    Skip,
    /// The decision depends on how long the inputs that are already planned will take.
    Wait,
}

/// Which members run an input, and which account pays for it. A free input has no account.
#[derive(Debug, Default, PartialEq)]
pub struct Plan {
    pub calls: Vec<PlannedCall>,
    pub account: Option<Account>,
}

impl Plan {
    pub fn has_short_limit(&self, member: usize) -> bool {
        let mut calls = self.calls.iter();
        calls.any(|call| call.member == member && call.has_short_limit)
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PlannedCall {
    pub member: usize,
    pub has_short_limit: bool,
    pub predicted_time: Duration,
}

impl PlannedCall {
    pub fn with_real_limit(forecast: &Forecast) -> Self {
        Self {
            member: forecast.member,
            has_short_limit: false,
            predicted_time: forecast.time,
        }
    }
}

/// How a slow member gets an input.
#[derive(Clone, Copy, PartialEq)]
enum SlowChoice {
    /// The member is expected to answer.
    Run,
    /// The member is expected to time out, and gets the short limit in case that is wrong.
    Probe,
    Skip,
}

pub struct Pacer {
    time_limit: Duration,
    /// The time that the search has taken so far.
    elapsed: Duration,
    spent: [Duration; Account::COUNT],
    /// The predicted time of the inputs that are planned, but have not run yet.
    reserved: [Duration; Account::COUNT],
    skipped_in_a_row: u32,
}

impl Pacer {
    /// `time_limit` is the real limit on the time of one call.
    pub fn new(time_limit: Duration) -> Self {
        Self {
            time_limit,
            elapsed: Duration::ZERO,
            spent: Default::default(),
            reserved: Default::default(),
            skipped_in_a_row: 0,
        }
    }

    pub fn charge(&mut self, account: Account, time: Duration) {
        self.spent[account as usize] += time;
    }

    /// Ends a batch that took `time`. Its inputs have been charged, so nothing stays reserved.
    pub fn end_batch(&mut self, time: Duration) {
        self.elapsed += time;
        self.reserved = Default::default();
    }

    /// Returns whether so many inputs are left out that going on is useless.
    pub fn should_give_up(&self) -> bool {
        self.skipped_in_a_row >= SKIPPED_IN_A_ROW_TO_GIVE_UP
    }

    pub fn decide(&mut self, offer: Offer) -> Decision {
        let mut plan = Plan::default();
        let mut expense = Expense::Cheap;
        let mut longest_time = Duration::ZERO;
        let mut has_slow_answer = false;
        let mut has_ordinary = false;
        for forecast in offer.forecasts {
            let mut call = PlannedCall::with_real_limit(forecast);
            if forecast.is_slow {
                let choice = self.choose_for_slow(forecast, offer);
                if choice == SlowChoice::Skip {
                    continue;
                }
                call.has_short_limit = choice == SlowChoice::Probe || !forecast.needs_real_limit;
                plan.calls.push(call);
                if choice == SlowChoice::Probe {
                    continue;
                }
                has_slow_answer = true;
            } else {
                plan.calls.push(call);
                has_ordinary = true;
            }
            expense = expense.max(forecast.expense);
            longest_time = longest_time.max(forecast.time);
        }

        let is_compared = has_slow_answer || offer.is_checked_without_slow || !has_ordinary;
        plan.account = account_for(expense, is_compared, offer.is_huge);
        let is_forced = offer.is_required || self.skipped_in_a_row >= MAX_SKIPPED_IN_A_ROW;
        if let Some(account) = plan.account
            && !is_forced
        {
            if !self.is_open(account) {
                plan.calls.clear();
            } else if self.is_used_up_by_plans(account) {
                return Decision::Wait;
            }
        }
        if plan.calls.is_empty() {
            self.skipped_in_a_row += 1;
            return Decision::Skip;
        }
        self.skipped_in_a_row = 0;
        if let Some(account) = plan.account {
            self.reserved[account as usize] += longest_time;
        }
        Decision::Run(plan)
    }

    /// Decides whether a slow member gets an input. No time is reserved in the two accounts for
    /// timeouts, because the first timeout ends its batch.
    fn choose_for_slow(&self, forecast: &Forecast, offer: Offer) -> SlowChoice {
        let is_open = |account| offer.is_required || self.is_open(account);
        let can_run = match forecast.expense {
            Expense::Cheap => true,
            Expense::Medium => is_open(Account::Medium),
            Expense::Long => is_open(Account::Long) && self.may_risk_real_timeout(forecast, offer),
        };
        if can_run {
            SlowChoice::Run
        } else if forecast.expense == Expense::Long && self.is_open(Account::ShortTimeouts) {
            SlowChoice::Probe
        } else {
            SlowChoice::Skip
        }
    }

    /// Returns whether the search can afford to lose a whole time limit on a slow member.
    fn may_risk_real_timeout(&self, forecast: &Forecast, offer: Offer) -> bool {
        // A brute force will probably time out. That must not delay the first small inputs, which
        // find most bugs, and must not make the search end late.
        let is_bad_moment = self.elapsed < self.time_limit || offer.is_near_deadline;
        self.is_open(Account::RealTimeouts) && !(forecast.is_brute_force && is_bad_moment)
    }

    fn earned(&self, account: Account) -> Duration {
        (HEAD_START + self.elapsed).mul_f64(account.share())
    }

    /// Returns whether an account has earned more than it has spent.
    fn is_open(&self, account: Account) -> bool {
        self.spent[account as usize] < self.earned(account)
    }

    fn is_used_up_by_plans(&self, account: Account) -> bool {
        self.spent[account as usize] + self.reserved[account as usize] >= self.earned(account)
    }
}

/// Returns the account that pays for an input, or `None` if the input is free.
fn account_for(expense: Expense, is_compared: bool, is_huge: bool) -> Option<Account> {
    if is_compared {
        return match expense {
            Expense::Cheap => None,
            Expense::Medium => Some(Account::Medium),
            Expense::Long => Some(Account::Long),
        };
    }
    // Huge inputs are rare, so they must not compete with the many small ones.
    if expense == Expense::Cheap && !is_huge {
        Some(Account::UncomparedSmall)
    } else {
        Some(Account::UncomparedLarge)
    }
}

#[cfg(test)]
mod tests;
