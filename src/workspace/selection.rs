//! Which trials are wanted, and from that, which files need reading at all.

#[derive(Debug, Clone, Default)]
pub struct Selection {
    /// A trial's name must hold one of these. With none, every trial is wanted.
    pub filters: Vec<String>,
    pub skips: Vec<String>,
    /// Filters and skips are whole names.
    pub exact: bool,
    /// If there are any, a trial's name must also start with one: `problem::` or `problem::solution::`.
    pub within: Vec<String>,
}

/// What a filter still asks of a case's id, once the problem and the solution are known.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum IdTest<'a> {
    Any,
    Is(&'a str),
    StartsWith(&'a str),
    Contains(&'a str),
}

impl Selection {
    pub fn new(filters: &[String], skips: &[String], exact: bool) -> Self {
        Self { filters: filters.to_vec(), skips: skips.to_vec(), exact, within: Vec::new() }
    }

    pub fn selects(&self, name: &str) -> bool {
        let matches = |filter: &String| if self.exact { name == filter } else { name.contains(filter) };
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
            if self.exact {
                tests.extend(filter.strip_prefix(prefix).map(IdTest::Is));
            } else if prefix.contains(filter) {
                return vec![IdTest::Any];
            } else {
                for (head, rest) in filter.match_indices(':').map(|(at, _)| filter.split_at(at + 1)) {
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

impl IdTest<'_> {
    pub fn passes(self, id: &str) -> bool {
        match self {
            Self::Any => true,
            Self::Is(wanted) => id == wanted,
            Self::StartsWith(start) => id.starts_with(start),
            Self::Contains(piece) => id.contains(piece),
        }
    }

    /// Whether a case in the file might pass. A search of its text is far cheaper than a parse.
    pub fn may_pass_in(self, file_id: &str, text: impl FnOnce() -> Option<String>) -> bool {
        match self {
            _ if self.passes(file_id) => true,
            Self::Any => true,
            Self::Is(id) | Self::StartsWith(id) => {
                id.strip_prefix(file_id).is_some_and(|rest| rest.starts_with('/'))
            }
            Self::Contains(piece) => {
                let name = piece.rsplit('/').next().unwrap_or_default();
                let may_be_position = name.bytes().all(|byte| byte.is_ascii_digit());
                may_be_position || text().is_none_or(|text| text.contains(name) || text.contains('\\'))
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
        for (id, text) in [("edge/small", "{}"), ("edge/small/12", "[]"), ("edge/small/a:b/c", r#""a:b/c""#)]
        {
            let name = format!("{prefix}{id}");
            for (start, end) in
                (0..name.len()).flat_map(|start| (start + 1..=name.len()).map(move |end| (start, end)))
            {
                let selection =
                    Selection { filters: vec![name[start..end].to_owned()], ..Selection::default() };
                let kept =
                    |test: &IdTest| test.passes(id) && test.may_pass_in(file_id, || Some(text.to_owned()));
                assert!(selection.id_tests(prefix).iter().any(kept), "{:?} loses {name}", selection.filters);
            }
        }
    }

    #[test]
    fn a_filter_with_the_separator_rules_out_other_problems() {
        let selection = Selection { filters: vec!["two-sum::".to_owned()], ..Selection::default() };
        assert_eq!(selection.id_tests("other::map.rs::"), []);
    }
}
