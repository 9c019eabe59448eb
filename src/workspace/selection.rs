//! Decides which trials the user's filters select, and from that, which files need to be read at all.
//!
//! A trial is one solution run on one case, and is named `problem::solution::case`. As in `cargo test`, a filter
//! selects the trials whose names contain it. [`Selection::selects`] applies that rule to a whole name.
//!
//! But a case's id is known only after its file has been parsed, and parsing every file is slow. The start of the
//! name, `problem::solution::`, is known from the file names. So [`Selection::id_conditions`] works out what the
//! filters still require of the case's id. For the prefix `two-sum::map.rs::`:
//!
//! | Filter | Condition on the id |
//! |---|---|
//! | `two-sum` | Any id matches |
//! | `map.rs::edge` | The id starts with `edge` |
//! | `edge` | The id contains `edge` |
//! | `other::` | No id can match, so the list of conditions is empty |
//!
//! A case that meets a condition might still not be selected. But a selected case always meets one.

use std::collections::HashMap;

use super::path_target::PathTarget;
use super::trial_names::trial_name;
use crate::model::is_at_or_under;

/// The trials that the user asked for. The default is every trial.
#[derive(Debug, Clone, Default)]
pub struct Selection {
    /// A trial must match one of these. If there are none, every trial matches.
    pub filters: Vec<String>,
    /// The values of `--skip`. A trial must match none of these.
    pub skips: Vec<String>,
    /// If this is set, a filter or a skip must be a trial's whole name, and not just a part of it.
    pub exact: bool,
    /// If there are any, a trial's name must also start with one. Each is `problem::` or
    /// `problem::solution::`. Watch mode uses them to run only the trials that a changed file affects.
    pub required_prefixes: Vec<String>,
    /// The filters and skips that are paths or `@problem`, with what each refers to.
    pub path_targets: HashMap<String, PathTarget>,
}

impl Selection {
    pub fn new(filters: &[String], skips: &[String], exact: bool) -> Self {
        Self {
            filters: filters.to_vec(),
            skips: skips.to_vec(),
            exact,
            ..Self::default()
        }
    }

    /// Returns this selection with one of its filters in place of all of them.
    pub fn with_only_filter(&self, filter: &str) -> Self {
        Self {
            filters: vec![filter.to_owned()],
            ..self.clone()
        }
    }

    /// Returns whether the trial with this name is selected.
    pub fn selects(&self, name: &str) -> bool {
        let matches = |pattern: &String| self.pattern_matches(pattern, name);
        let passes_filters = self.filters.is_empty() || self.filters.iter().any(matches);
        passes_filters && !self.skips.iter().any(matches) && self.has_required_prefix(name)
    }

    pub fn is_everything(&self) -> bool {
        self.filters.is_empty() && self.skips.is_empty() && self.required_prefixes.is_empty()
    }

    /// Returns whether one filter or skip matches a trial's name.
    fn pattern_matches(&self, pattern: &str, name: &str) -> bool {
        if let Some(target) = self.path_targets.get(pattern) {
            let case_id = name.splitn(3, "::").last().unwrap_or_default();
            IdCondition::for_target(target, name)
                .is_some_and(|condition| condition.matches(case_id))
        } else if self.exact {
            name == pattern
        } else {
            name.contains(pattern)
        }
    }

    fn has_required_prefix(&self, name: &str) -> bool {
        self.required_prefixes.is_empty()
            || self
                .required_prefixes
                .iter()
                .any(|prefix| name.starts_with(prefix))
    }

    /// Returns the conditions on the case's id, for the trials whose names start with `prefix`. Such a trial can be
    /// selected only if the id meets one of them, so an empty list means that none is selected. Skips are ignored.
    pub(super) fn id_conditions(&self, prefix: &str) -> Vec<IdCondition<'_>> {
        if !self.has_required_prefix(prefix) {
            return Vec::new();
        }
        if self.filters.is_empty() {
            return vec![IdCondition::Any];
        }
        let mut conditions = Vec::new();
        for filter in &self.filters {
            if let Some(target) = self.path_targets.get(filter) {
                if let Some(condition) = IdCondition::for_target(target, prefix) {
                    conditions.push(condition);
                }
            } else if self.exact {
                if let Some(id) = filter.strip_prefix(prefix) {
                    conditions.push(IdCondition::Equals(id));
                }
            } else if prefix.contains(filter) {
                return vec![IdCondition::Any];
            } else {
                conditions.extend(IdCondition::for_substring(filter, prefix));
            }
        }
        conditions
    }
}

/// What a filter still requires of a case's id, once the problem and the solution are known.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum IdCondition<'a> {
    Any,
    Equals(&'a str),
    StartsWith(&'a str),
    Contains(&'a str),
    /// The id is this text, or starts with this text and a slash.
    Under(&'a str),
}

impl<'a> IdCondition<'a> {
    /// Returns the condition for a filter that is a path, or `None` if the path does not belong to the
    /// problem and the solution that `prefix` starts with. `prefix` may also be the whole name of a
    /// trial.
    fn for_target(target: &'a PathTarget, prefix: &str) -> Option<Self> {
        let (target_prefix, condition) = match target {
            PathTarget::Everything => (String::new(), Self::Any),
            PathTarget::Problem(problem) => (format!("{problem}::"), Self::Any),
            PathTarget::Solution { problem, id } => (trial_name(problem, id, ""), Self::Any),
            PathTarget::Cases { problem, id } => (format!("{problem}::"), Self::Under(id)),
        };
        if prefix.starts_with(&target_prefix) {
            Some(condition)
        } else {
            None
        }
    }

    /// Returns the conditions for a filter that is not found within `prefix` alone.
    fn for_substring(filter: &'a str, prefix: &str) -> Vec<Self> {
        let mut conditions = Vec::new();
        // The filter may start in the prefix, which ends with a colon, and continue into the id.
        for (colon_offset, _) in filter.match_indices(':') {
            let (part_in_prefix, part_in_id) = filter.split_at(colon_offset + 1);
            if prefix.ends_with(part_in_prefix) {
                conditions.push(Self::StartsWith(part_in_id));
            }
        }
        // The filter may also be wholly inside the id. An id never contains `::`.
        if !filter.contains("::") {
            conditions.push(Self::Contains(filter));
        }
        conditions
    }

    pub fn matches(self, id: &str) -> bool {
        match self {
            Self::Any => true,
            Self::Equals(required_id) => id == required_id,
            Self::StartsWith(start) => id.starts_with(start),
            Self::Contains(part) => id.contains(part),
            Self::Under(parent) => is_at_or_under(id, parent),
        }
    }

    /// Returns false if no case in a JSON file can meet the condition. Each case there has the id `file_id`, or
    /// `file_id/` followed by the case's name or position.
    ///
    /// `read_text` returns the file's text, or `None` if it is not available. It is called only if `file_id` is not
    /// enough to decide. Searching the text is much faster than parsing it.
    pub fn may_match_in_file(
        self,
        file_id: &str,
        read_text: impl FnOnce() -> Option<String>,
    ) -> bool {
        if self.matches(file_id) {
            return true;
        }
        match self {
            Self::Any => true,
            Self::Equals(id) | Self::StartsWith(id) | Self::Under(id) => id
                .strip_prefix(file_id)
                .is_some_and(|rest| rest.starts_with('/')),
            Self::Contains(part) => {
                // If `part` is in a case's id, then its text after the last slash is in the case's name
                // or position. A name can be searched for in the file's text, but a position is not
                // written there.
                let part_of_name = part.rsplit('/').next().unwrap_or_default();
                let may_be_position = part_of_name.bytes().all(|byte| byte.is_ascii_digit());
                if may_be_position {
                    return true;
                }
                // A name that is written with a backslash escape would not be found by the search, so a file
                // with any backslash might match too.
                read_text().is_none_or(|text| text.contains(part_of_name) || text.contains('\\'))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn selection_with_filter(filter: &str) -> Selection {
        Selection::new(&[filter.to_owned()], &[], false)
    }

    #[test]
    fn the_conditions_accept_every_substring_of_a_trials_name() {
        let prefix = "two-sum::map.rs::";
        let file_id = "edge/small";
        for (id, file_text) in [
            ("edge/small", "{}"),
            ("edge/small/12", "[]"),
            ("edge/small/a:b/c", r#""a:b/c""#),
        ] {
            let name = format!("{prefix}{id}");
            let accepts = |condition: &IdCondition| {
                condition.matches(id)
                    && condition.may_match_in_file(file_id, || Some(file_text.to_owned()))
            };
            for start in 0..name.len() {
                for end in start + 1..=name.len() {
                    let filter = &name[start..end];
                    let selection = selection_with_filter(filter);
                    assert!(
                        selection.id_conditions(prefix).iter().any(accepts),
                        "{filter:?} loses {name}"
                    );
                }
            }
        }
    }

    #[test]
    fn a_filter_with_the_separator_rules_out_other_problems() {
        let selection = selection_with_filter("two-sum::");
        assert_eq!(selection.id_conditions("other::map.rs::"), []);
    }
}
