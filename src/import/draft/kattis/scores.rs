//! Translates the scoring of a Kattis package into verdikt's test groups.
//!
//! In verdikt, a group is a folder of cases that gives all its points if every case passes, and no
//! points otherwise. The score is the sum over the groups. Kattis is more general: each folder has
//! an aggregation (such as `sum`, `min` or `pass-fail`) that combines the scores of its contents.
//!
//! A package can be translated if its cases are in folders that use `min` or `pass-fail`, and the
//! folders above those use `sum`. For example, if `secret` sums `secret/small` (30 points, `min`)
//! and `secret/large` (70 points, `min`), then those two folders become the groups.
//!
//! A folder is identified by its path under `data/`, and the empty path is `data/` itself. Each error in
//! this file completes the sentence "the scores were not imported, because ...".
//!
//! Kattis has two package formats: the legacy format and the 2023-07 format. They use different
//! keys for scoring.

use std::collections::HashSet;

use super::data::TestData;
use super::package::words;
use crate::model::{Points, is_at_or_under};

/// The keys that only the legacy format defines. If a 2023-07 package uses one of them, its
/// scoring is read as legacy too.
const LEGACY_KEYS: [&str; 3] = ["accept_score", "grader_flags", "grading"];

/// Returns the folder and the points of each group.
pub fn find_groups(data: &TestData, is_legacy: bool) -> Result<Vec<(&str, Points)>, String> {
    let folders = folders_with_cases(data);
    let uses_legacy_keys = folders.iter().any(|folder| has_legacy_key(data, folder));
    let grading = Grading {
        data,
        is_legacy: is_legacy || uses_legacy_keys,
    };

    let mut groups: Vec<(&str, Points)> = Vec::new();
    for folder in folders {
        if is_at_or_under(folder, "sample") && !grading.are_samples_scored() {
            continue;
        }
        let kattis_group = grading.innermost_group(folder);
        let group = grading.outermost_min_group(kattis_group)?;
        grading.check_summed_above(group)?;
        let points = grading.points(kattis_group)?;
        // Several of Kattis's groups under one `min` are worth the smallest of their points.
        match groups.iter_mut().find(|(name, _)| *name == group) {
            Some((_, group_points)) => *group_points = points.min(*group_points),
            None => groups.push((group, points)),
        }
    }

    for &(group, _) in &groups {
        let contains_another = groups
            .iter()
            .any(|&(other, _)| other != group && is_at_or_under(other, group));
        if contains_another {
            return Err(format!("`{group}` holds both cases and groups"));
        }
    }
    Ok(groups)
}

/// Returns the folders that directly contain a case, in the order of the cases.
fn folders_with_cases(data: &TestData) -> Vec<&str> {
    let mut folders = Vec::new();
    let mut seen = HashSet::new();
    for id in &data.case_ids {
        if let Some(folder) = parent(id)
            && seen.insert(folder)
        {
            folders.push(folder);
        }
    }
    folders
}

fn has_legacy_key(data: &TestData, folder: &str) -> bool {
    LEGACY_KEYS
        .iter()
        .any(|key| !data.inherited_value(folder, key).is_badvalue())
}

/// Returns the folder that contains a case or a folder, or `None` if that is `data/` itself.
fn parent(id: &str) -> Option<&str> {
    id.rsplit_once('/').map(|(folder, _)| folder)
}

fn is_zero(points: &str) -> bool {
    Points::parse(points) == Some(Points::default())
}

/// Answers questions about a package's scoring, in the legacy or the 2023-07 format.
struct Grading<'a> {
    data: &'a TestData,
    is_legacy: bool,
}

impl Grading<'_> {
    /// Returns the words of a setting in the legacy format, where settings are inherited.
    fn legacy_setting(&self, folder: &str, key: &str) -> Vec<String> {
        words(self.data.inherited_value(folder, key))
    }

    /// Returns a setting in the 2023-07 format, where settings are not inherited. The format has two
    /// spellings of each setting: `KEY` and `scoring.NESTED_KEY`, as in `max_score` and
    /// `scoring.score`.
    fn setting_2023(&self, folder: &str, key: &str, nested_key: &str) -> Option<String> {
        let values = [
            self.data.own_value(folder, key),
            &self.data.own_value(folder, "scoring")[nested_key],
        ];
        values.into_iter().flat_map(words).next()
    }

    fn are_samples_scored(&self) -> bool {
        if !self.is_legacy {
            return false;
        }
        // The empty path is `data/` itself.
        let top_flags = self.legacy_setting("", "grader_flags");
        let are_ignored = top_flags.iter().any(|flag| flag == "ignore_sample");
        let sample_points = self.legacy_setting("sample", "accept_score").concat();
        !are_ignored && !is_zero(&sample_points)
    }

    /// Returns the folder that Kattis treats as the group of the cases in `folder`. In the legacy
    /// format every folder is a group. In the 2023-07 format a folder without settings is not.
    fn innermost_group<'f>(&self, mut folder: &'f str) -> &'f str {
        if self.is_legacy {
            return folder;
        }
        while !self.data.has_settings(folder)
            && let Some(outer) = parent(folder)
        {
            folder = outer;
        }
        folder
    }

    /// Moves up from `group` for as long as the folder above uses `min`. Such a folder also gives
    /// all its points or none, so it becomes one group, instead of the groups inside it.
    fn outermost_min_group<'f>(&self, mut group: &'f str) -> Result<&'f str, String> {
        while let Some(outer) = parent(group)
            && self.aggregation(outer)? == "min"
        {
            group = outer;
        }
        Ok(group)
    }

    /// Returns how a folder combines the scores of its contents, such as `sum` or `min`.
    fn aggregation(&self, folder: &str) -> Result<String, String> {
        if !words(self.data.own_value(folder, "require_pass")).is_empty() {
            return Err(format!("`{folder}` depends on other groups"));
        }
        if !self.is_legacy {
            let default = match folder {
                "" | "secret" => "sum",
                _ => "pass-fail",
            };
            let setting = self.setting_2023(folder, "score_aggregation", "aggregation");
            return Ok(setting.unwrap_or(default.to_owned()));
        }
        if self.legacy_setting(folder, "grading") == ["custom"] {
            return Err("they come from a custom grader".to_owned());
        }
        let last_flag = self
            .legacy_setting(folder, "grader_flags")
            .into_iter()
            .rfind(|flag| matches!(flag.as_str(), "sum" | "avg" | "min" | "max"));
        Ok(last_flag.unwrap_or("sum".to_owned()))
    }

    /// Checks that every folder above `group`, up to `data/`, adds up the scores of all its groups.
    fn check_summed_above(&self, group: &str) -> Result<(), String> {
        let mut folder = group;
        while !folder.is_empty() {
            folder = parent(folder).unwrap_or("");
            let name = if folder.is_empty() { "data" } else { folder };
            if self.aggregation(folder)? != "sum" {
                return Err(format!("`{name}` does not add up the scores of its groups"));
            }
            if self.is_legacy && self.legacy_setting(folder, "on_reject") != ["continue"] {
                return Err(format!("`{name}` stops at the first group that fails"));
            }
        }
        Ok(())
    }

    /// Returns the points of a folder. Fails unless the folder gives either all of them or none.
    fn points(&self, folder: &str) -> Result<Points, String> {
        let reject_scores = self.legacy_setting(folder, "reject_score");
        let failed_cases_get_points = reject_scores.iter().any(|points| !is_zero(points));
        if failed_cases_get_points || !matches!(&*self.aggregation(folder)?, "min" | "pass-fail") {
            return Err(format!("`{folder}` can give a part of its points"));
        }

        // `default` is the number of points that Kattis uses if the folder has no setting.
        let (setting, default) = if self.is_legacy {
            (self.legacy_setting(folder, "accept_score").pop(), Some("1"))
        } else if folder == "secret" {
            (self.setting_2023(folder, "max_score", "score"), Some("100"))
        } else {
            (self.setting_2023(folder, "max_score", "score"), None)
        };
        if let Some(text) = setting.as_deref().or(default)
            && let Some(points) = Points::parse(text)
        {
            return Ok(points);
        }
        Err(format!("`{folder}` has no fixed points"))
    }
}
