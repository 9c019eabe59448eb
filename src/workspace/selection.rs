//! Which trials are wanted, and from that, which files need reading at all.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::{Case, Place, Solution, Suite, Workspace, trial_name};
use crate::error::Diagnostics;
use crate::model::is_under;
use crate::parallel;
use crate::words::QUIET;

#[derive(Debug, Clone, Default)]
pub struct Selection {
    /// A trial's name must hold one of these. With none, every trial is wanted.
    pub filters: Vec<String>,
    pub skips: Vec<String>,
    /// Filters and skips are whole names.
    pub exact: bool,
    /// If there are any, a trial's name must also start with one: `problem::` or `problem::solution::`.
    pub within: Vec<String>,
    /// What the filters and skips that are no names stand for.
    pub places: HashMap<String, Place>,
}

/// The value of `--solution` or `--case`: a piece of an id or, if no id holds it, a path.
pub struct IdFilter<'a> {
    pub typed: &'a str,
    path: Option<PathBuf>,
}

/// What a filter still asks of a case's id, once the problem and the solution are known.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum IdTest<'a> {
    Any,
    Is(&'a str),
    StartsWith(&'a str),
    Contains(&'a str),
    /// It is this, or starts with this and a slash.
    Under(&'a str),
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

    /// Reads each filter and skip that matches no trial's name as `@problem`, or as a path from `here`.
    pub fn with_places(mut self, workspace: &Workspace, here: &Path) -> Self {
        for filter in self.filters.iter().chain(&self.skips) {
            let Some(place) = workspace.place_named(filter, here) else {
                continue;
            };
            let as_name = Self::new(std::slice::from_ref(filter), &[], self.exact);
            if workspace
                .discover(
                    &as_name,
                    parallel::cores(),
                    QUIET,
                    &mut Diagnostics::default(),
                )
                .is_empty()
            {
                self.places.insert(filter.clone(), place);
            }
        }
        self
    }

    pub fn selects(&self, name: &str) -> bool {
        let matches = |filter: &String| match self.places.get(filter) {
            Some(place) => {
                let id = name.splitn(3, "::").last().unwrap_or_default();
                IdTest::for_place(place, name).is_some_and(|test| test.passes(id))
            }
            None if self.exact => name == filter,
            None => name.contains(filter),
        };
        (self.filters.is_empty() || self.filters.iter().any(matches))
            && !self.skips.iter().any(matches)
            && self.reaches(name)
    }

    pub fn is_everything(&self) -> bool {
        self.filters.is_empty() && self.skips.is_empty() && self.within.is_empty()
    }

    fn reaches(&self, name: &str) -> bool {
        self.within.is_empty() || self.within.iter().any(|start| name.starts_with(start))
    }

    /// A name that starts with `prefix` can be selected only if the rest passes one of these.
    pub(super) fn id_tests(&self, prefix: &str) -> Vec<IdTest<'_>> {
        if !self.reaches(prefix) {
            return Vec::new();
        }
        if self.filters.is_empty() {
            return vec![IdTest::Any];
        }
        let mut tests = Vec::new();
        for filter in &self.filters {
            if let Some(place) = self.places.get(filter) {
                tests.extend(IdTest::for_place(place, prefix));
            } else if self.exact {
                tests.extend(filter.strip_prefix(prefix).map(IdTest::Is));
            } else if prefix.contains(filter) {
                return vec![IdTest::Any];
            } else {
                for (head, rest) in filter
                    .match_indices(':')
                    .map(|(at, _)| filter.split_at(at + 1))
                {
                    if prefix.ends_with(head) {
                        tests.push(IdTest::StartsWith(rest));
                    }
                }
                // No id holds the separator.
                if !filter.contains("::") {
                    tests.push(IdTest::Contains(filter));
                }
            }
        }
        tests
    }
}

impl<'a> IdFilter<'a> {
    pub fn of_solutions(typed: &'a str, suites: &[Suite]) -> Self {
        let is_name = suites
            .iter()
            .flat_map(Suite::solutions)
            .any(|solution| solution.id.contains(typed));
        Self::new(typed, is_name, suites)
    }

    pub fn of_cases(typed: &'a str, suites: &[Suite]) -> Self {
        let is_name = suites
            .iter()
            .flat_map(|suite| &suite.cases)
            .any(|case| case.id.contains(typed));
        Self::new(typed, is_name, suites)
    }

    fn new(typed: &'a str, is_name: bool, suites: &[Suite]) -> Self {
        let workspace = suites
            .first()
            .map(|suite| &suite.workspace)
            .filter(|_| !is_name);
        Self {
            typed,
            path: workspace.and_then(|workspace| workspace.path_inside(typed.as_ref())),
        }
    }

    pub fn takes_solution(&self, Solution { id, source, .. }: &Solution) -> bool {
        self.path.as_ref().map_or_else(
            || id.contains(self.typed),
            |path| source.path.starts_with(path),
        )
    }

    pub fn takes_case(&self, case: &Case) -> bool {
        self.path.as_ref().map_or_else(
            || case.id.contains(self.typed),
            |path| case.file.is_at(path),
        )
    }
}

impl<'a> IdTest<'a> {
    /// Nothing if no trial that starts with `prefix` is in the place.
    fn for_place(place: &'a Place, prefix: &str) -> Option<Self> {
        let (start, test) = match place {
            Place::Everything => (String::new(), Self::Any),
            Place::Problem(problem) => (format!("{problem}::"), Self::Any),
            Place::Solution { problem, id } => (trial_name(problem, id, ""), Self::Any),
            Place::Cases { problem, id } => (format!("{problem}::"), Self::Under(id)),
        };
        prefix.starts_with(&start).then_some(test)
    }

    pub fn passes(self, id: &str) -> bool {
        match self {
            Self::Any => true,
            Self::Is(wanted) => id == wanted,
            Self::StartsWith(start) => id.starts_with(start),
            Self::Contains(piece) => id.contains(piece),
            Self::Under(top) => is_under(id, top),
        }
    }

    /// Whether a case in the file might pass. A search of its text is far cheaper than a parse.
    pub fn may_pass_in(self, file_id: &str, text: impl FnOnce() -> Option<String>) -> bool {
        match self {
            _ if self.passes(file_id) => true,
            Self::Any => true,
            Self::Is(id) | Self::StartsWith(id) | Self::Under(id) => id
                .strip_prefix(file_id)
                .is_some_and(|rest| rest.starts_with('/')),
            Self::Contains(piece) => {
                let name = piece.rsplit('/').next().unwrap_or_default();
                let may_be_position = name.bytes().all(|byte| byte.is_ascii_digit());
                may_be_position
                    || text().is_none_or(|text| text.contains(name) || text.contains('\\'))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pruning_never_drops_a_selected_trial() {
        let (prefix, file_id) = ("two-sum::map.rs::", "edge/small");
        for (id, text) in [
            ("edge/small", "{}"),
            ("edge/small/12", "[]"),
            ("edge/small/a:b/c", r#""a:b/c""#),
        ] {
            let name = format!("{prefix}{id}");
            for (start, end) in (0..name.len())
                .flat_map(|start| (start + 1..=name.len()).map(move |end| (start, end)))
            {
                let selection = Selection {
                    filters: vec![name[start..end].to_owned()],
                    ..Selection::default()
                };
                let kept = |test: &IdTest| {
                    test.passes(id) && test.may_pass_in(file_id, || Some(text.to_owned()))
                };
                assert!(
                    selection.id_tests(prefix).iter().any(kept),
                    "{:?} loses {name}",
                    selection.filters
                );
            }
        }
    }

    #[test]
    fn a_filter_with_the_separator_rules_out_other_problems() {
        let selection = Selection {
            filters: vec!["two-sum::".to_owned()],
            ..Selection::default()
        };
        assert_eq!(selection.id_tests("other::map.rs::"), []);
    }
}
