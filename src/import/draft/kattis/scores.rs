//! A scored package's groups, where each gives all of its points or none.

use std::path::Path;

use itertools::Itertools;

use super::data::Data;
use super::package::words;
use crate::model::{Points, is_under};

/// The keys that only the legacy format has, though a later package may still use them.
const LEGACY_KEYS: [&str; 3] = ["accept_score", "grader_flags", "grading"];

/// Each folder with its points. Fails with why a score cannot be had that way.
pub fn groups(data: &Data, is_legacy: bool) -> Result<Vec<(&str, Points)>, String> {
    let folders = data
        .ids
        .iter()
        .filter_map(|id| parent(id))
        .unique()
        .collect_vec();
    let has_legacy_key = |folder| {
        LEGACY_KEYS
            .iter()
            .any(|key| !data.inherited(folder, key).is_badvalue())
    };
    let grading = Grading {
        data,
        is_legacy: is_legacy || folders.iter().copied().any(has_legacy_key),
    };
    let mut groups = Vec::<(&str, Points)>::new();
    for folder in folders {
        if is_under(folder, "sample") && !grading.scores_samples() {
            continue;
        }
        let innermost = grading.innermost_group(folder);
        let group = grading.outermost_with_least_score(innermost)?;
        for outer in Path::new(group)
            .ancestors()
            .skip(1)
            .filter_map(Path::to_str)
        {
            grading.require_sum(outer)?;
        }
        let points = grading.points(innermost)?;
        match groups.iter_mut().find(|(name, _)| *name == group) {
            Some((_, least)) => *least = points.min(*least),
            None => groups.push((group, points)),
        }
    }
    for &(group, _) in &groups {
        if groups
            .iter()
            .any(|&(other, _)| other != group && is_under(other, group))
        {
            return Err(format!("`{group}` holds both cases and groups"));
        }
    }
    Ok(groups)
}

fn parent(id: &str) -> Option<&str> {
    id.rsplit_once('/').map(|(folder, _)| folder)
}

struct Grading<'a> {
    data: &'a Data,
    is_legacy: bool,
}

impl Grading<'_> {
    /// In the legacy format every folder is a group. In a later one, a folder without settings only sorts cases.
    fn innermost_group<'f>(&self, mut folder: &'f str) -> &'f str {
        while !self.is_legacy
            && !self.data.has_settings(folder)
            && let Some(outer) = parent(folder)
        {
            folder = outer;
        }
        folder
    }

    /// A folder that takes the least score of its groups gives all or nothing too, so it stands for them.
    fn outermost_with_least_score<'f>(&self, mut group: &'f str) -> Result<&'f str, String> {
        while let Some(outer) = parent(group)
            && self.aggregation(outer)? == "min"
        {
            group = outer;
        }
        Ok(group)
    }

    fn legacy(&self, folder: &str, key: &str) -> Vec<String> {
        words(self.data.inherited(folder, key))
    }

    /// A draft of the later format had these under `scoring`, by other names.
    fn later(&self, folder: &str, key: &str, draft_key: &str) -> Option<String> {
        let values = [
            self.data.own(folder, key),
            &self.data.own(folder, "scoring")[draft_key],
        ];
        values.into_iter().flat_map(words).next()
    }

    fn scores_samples(&self) -> bool {
        self.is_legacy
            && !self
                .legacy("", "grader_flags")
                .iter()
                .any(|flag| flag == "ignore_sample")
            && Points::parse(&self.legacy("sample", "accept_score").concat())
                != Some(Points::default())
    }

    /// How a folder's score comes from those of what it holds.
    fn aggregation(&self, folder: &str) -> Result<String, String> {
        if !words(self.data.own(folder, "require_pass")).is_empty() {
            return Err(format!("`{folder}` depends on other groups"));
        } else if !self.is_legacy {
            let usual = if matches!(folder, "" | "secret") {
                "sum"
            } else {
                "pass-fail"
            };
            return Ok(self
                .later(folder, "score_aggregation", "aggregation")
                .unwrap_or(usual.to_owned()));
        } else if self.legacy(folder, "grading") == ["custom"] {
            return Err("they come from a custom grader".to_owned());
        }
        let is_aggregation = |flag: &String| matches!(&**flag, "sum" | "avg" | "min" | "max");
        Ok(self
            .legacy(folder, "grader_flags")
            .into_iter()
            .rfind(is_aggregation)
            .unwrap_or("sum".to_owned()))
    }

    fn require_sum(&self, folder: &str) -> Result<(), String> {
        let shown = if folder.is_empty() { "data" } else { folder };
        if self.aggregation(folder)? != "sum" {
            return Err(format!(
                "`{shown}` does not add up the scores of its groups"
            ));
        } else if self.is_legacy && self.legacy(folder, "on_reject") != ["continue"] {
            return Err(format!("`{shown}` stops at the first group that fails"));
        }
        Ok(())
    }

    fn points(&self, folder: &str) -> Result<Points, String> {
        let forgives = self
            .legacy(folder, "reject_score")
            .iter()
            .any(|it| Points::parse(it) != Some(Points::default()));
        if forgives || !matches!(&*self.aggregation(folder)?, "min" | "pass-fail") {
            return Err(format!("`{folder}` can give a part of its points"));
        }
        let points = match self.is_legacy {
            true => Some(
                self.legacy(folder, "accept_score")
                    .pop()
                    .unwrap_or("1".to_owned()),
            ),
            false => self
                .later(folder, "max_score", "score")
                .or((folder == "secret").then(|| "100".to_owned())),
        };
        points
            .as_deref()
            .and_then(Points::parse)
            .ok_or_else(|| format!("`{folder}` has no fixed points"))
    }
}
