//! A package's cases, and the validator flags that their groups give them.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::package::{Package, flags_in, words};
use crate::error::{Error, Result};
use crate::import::draft::{Contents, Draft};
use crate::words::{count, quoted_list};
use crate::workspace::files::{self, has_extension, name_of};

const GROUP_SETTINGS: [&str; 2] = ["test_group.yaml", "testdata.yaml"];

/// Returns the flags of the cases imported. A problem has one comparison, so where groups differ,
/// those of the commonest flags are kept.
pub fn import(draft: &mut Draft, package: &Package) -> Result<Vec<String>> {
    let data = package.folder.join("data");
    let paths = files::all_under(&data)?;
    let relative = |path: &Path| path.strip_prefix(&data).unwrap_or(path).to_owned();
    let with_extension =
        |extension| paths.iter().filter(move |path| has_extension(path, &[extension]) && package.has(path));
    let answers: HashMap<_, _> = with_extension("ans").map(|path| (path.with_extension(""), path)).collect();
    let settings = with_extension("yaml").map(|path| Ok((path, package.yaml(path)?)));
    let settings = settings.collect::<Result<HashMap<_, _>>>()?;

    let (mut by_flags, mut accounted) = (BTreeMap::<_, Vec<[&PathBuf; 2]>>::new(), HashSet::new());
    let is_judged = |path: &&PathBuf| ["sample", "secret"].iter().any(|top| relative(path).starts_with(top));
    let is_attachment = |path: &Path| relative(path).ancestors().any(|part| has_extension(part, &["files"]));
    for input in with_extension("in").filter(is_judged).filter(|path| !is_attachment(path)) {
        let groups =
            input.ancestors().skip(1).flat_map(|folder| GROUP_SETTINGS.map(|name| folder.join(name)));
        let places = std::iter::once(input.with_extension("yaml")).chain(groups);
        let nearest_first: Vec<_> = places.filter_map(|path| settings.get(&path)).collect();
        let arguments =
            nearest_first.iter().map(|settings| &settings["args"]).find(|value| !value.is_badvalue());
        let answer = answers.get(&input.with_extension("")).copied();
        accounted.extend(answer.into_iter().chain([input]));
        match answer {
            None => draft.warn(input, "left out: it has no .ans file, so it is no case"),
            _ if arguments.is_some_and(|arguments| !words(arguments).is_empty()) => {
                draft.warn(input, "left out: its `args` cannot be given to a solution")
            }
            _ if input.with_extension("files").is_dir() => {
                draft.warn(input, "left out: its .files cannot be given to a solution")
            }
            Some(answer) => {
                let flags = nearest_first.into_iter().find_map(flags_in).unwrap_or_default();
                by_flags.entry(flags).or_default().push([input, answer]);
            }
        }
    }
    let mut groups = Vec::from_iter(by_flags);
    groups.sort_by_key(|(_, cases)| cases.len());
    let Some((flags, cases)) = groups.pop() else {
        let reasons: String = draft.warnings.iter().map(|warning| format!("\n{warning}")).collect();
        let message = format!("there is no case to import under sample/ or secret/; add one{reasons}");
        return Err(Error::at(data, message));
    };
    for path in cases.into_iter().flatten() {
        draft.add_to_cases(relative(path), Contents::CopyOf(path.clone()));
    }
    for [input, _] in groups.into_iter().flat_map(|(_, cases)| cases) {
        draft.warn(input, "left out: its validator flags differ from those of most cases");
    }
    let is_left_out = |path: &&PathBuf| !accounted.contains(path) && !GROUP_SETTINGS.contains(&name_of(path));
    let others: Vec<_> =
        paths.iter().filter(is_left_out).map(|path| relative(path).display().to_string()).collect();
    if !others.is_empty() {
        draft.warn(&data, format!("left out {}: {}", count(others.len(), "file"), quoted_list(others)));
    }
    Ok(flags)
}
