//! A package's cases, and the validator flags that their groups give them.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::{flags_in, name_of, read_yaml};
use crate::error::{Error, Result};
use crate::import::draft::{Contents, Draft};
use crate::import::pairs::{files_under, has_extension};
use crate::words::{count, quoted_list};
use crate::workspace::name_fault;

const GROUP_SETTINGS: [&str; 2] = ["test_group.yaml", "testdata.yaml"];

/// Returns the flags of the cases imported. A problem has one comparison, so where groups differ,
/// those of the commonest flags are kept.
pub fn import(draft: &mut Draft, package: &Path) -> Result<Vec<String>> {
    let data = package.join("data");
    let files = if data.is_dir() { files_under(&data)? } else { Vec::new() };
    let relative = |path: &Path| path.strip_prefix(&data).unwrap_or(path).to_owned();
    let is_judged = |path: &Path| ["sample", "secret"].iter().any(|top| relative(path).starts_with(top));

    let mut flags_by_file = HashMap::new();
    for path in files.iter().filter(|path| has_extension(path, &["yaml"])) {
        flags_by_file.extend(flags_in(&read_yaml(path)?).map(|flags| (path, flags)));
    }
    let mut by_flags: BTreeMap<Vec<String>, Vec<&PathBuf>> = BTreeMap::new();
    for input in files.iter().filter(|path| has_extension(path, &["in"]) && is_judged(path)) {
        let groups =
            input.ancestors().skip(1).flat_map(|folder| GROUP_SETTINGS.map(|name| folder.join(name)));
        let mut nearest_first = std::iter::once(input.with_extension("yaml")).chain(groups);
        let flags = nearest_first.find_map(|path| flags_by_file.get(&path).cloned());
        by_flags.entry(flags.unwrap_or_default()).or_default().push(input);
    }
    let mut groups: Vec<_> = by_flags.into_iter().collect();
    groups.sort_by_key(|(_, inputs)| inputs.len());
    let Some((flags, inputs)) = groups.pop() else {
        return Err(Error::at(
            data,
            "there is no .in file under sample/ or secret/; add the package's cases",
        ));
    };

    let answers = files.iter().filter(|path| has_extension(path, &["ans"]));
    let answers: HashMap<_, _> = answers.map(|answer| (answer.with_extension(""), answer)).collect();
    let answer_of = |input: &Path| answers.get(&input.with_extension("")).map(|&answer| answer.clone());
    let mut accounted = HashSet::new();
    for input in inputs {
        let answer = answer_of(input);
        if answer.is_none() {
            draft.warn(input, "this input has no .ans file; `verdikt bless` can give it an answer");
        }
        for path in std::iter::once(input.clone()).chain(answer) {
            if relative(&path).to_str().is_none_or(|name| name_fault(name).is_some()) {
                return Err(Error::at(path, "a case cannot have this name; rename it"));
            }
            draft.add_to_cases(relative(&path), Contents::CopyOf(path.clone()));
            accounted.insert(path);
        }
    }
    for input in groups.into_iter().flat_map(|(_, inputs)| inputs) {
        draft.warn(input, "left out: its validator flags differ from those of most cases");
        accounted.extend(std::iter::once(input.clone()).chain(answer_of(input)));
    }
    let is_left_out =
        |path: &&PathBuf| !accounted.contains(*path) && !GROUP_SETTINGS.contains(&&*name_of(path));
    let others: Vec<_> =
        files.iter().filter(is_left_out).map(|path| relative(path).display().to_string()).collect();
    if !others.is_empty() {
        draft.warn(&data, format!("left out {}: {}", count(others.len(), "file"), quoted_list(others)));
    }
    Ok(flags)
}
