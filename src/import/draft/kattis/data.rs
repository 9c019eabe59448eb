//! A package's cases, and the settings that their groups give them.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use walkdir::WalkDir;
use yaml_rust2::Yaml;

use super::package::{Package, flags_in, words};
use crate::error::{Error, Result};
use crate::files::{self, has_extension, name_of};
use crate::import::draft::{Contents, Draft};
use crate::words::{count, quoted_list};

const GROUP_SETTINGS: [&str; 2] = ["test_group.yaml", "testdata.yaml"];

pub struct Data {
    /// Of the cases imported, in order.
    pub ids: Vec<String>,
    settings: Settings,
}

/// By path under `data/`.
struct Settings(HashMap<PathBuf, Yaml>);

impl Settings {
    fn of(&self, id: &Path) -> impl Iterator<Item = &Yaml> {
        let places = GROUP_SETTINGS
            .map(|name| id.join(name))
            .into_iter()
            .chain([id.with_added_extension("yaml")]);
        places.filter_map(|path| self.0.get(&path))
    }

    fn nearest_first(&self, id: &Path) -> impl Iterator<Item = &Yaml> {
        id.ancestors().flat_map(|id| self.of(id))
    }
}

impl Data {
    /// The output validator's flags for a case or a folder, beside those of `problem.yaml`.
    pub fn flags(&self, id: &str) -> Vec<String> {
        // Flags that cannot be read were refused when the settings were loaded.
        let own_flags = |settings| flags_in(settings).ok().flatten();
        self.settings
            .nearest_first(id.as_ref())
            .find_map(own_flags)
            .unwrap_or_default()
    }

    /// Whether a folder has a file of settings.
    pub fn has_settings(&self, folder: &str) -> bool {
        self.settings.of(folder.as_ref()).next().is_some()
    }

    /// Each case's value of a setting, listed under the case's folder where the folder has the same value.
    pub fn by_folder(&self, setting: impl Fn(&str) -> Vec<String>) -> Vec<(&str, Vec<String>)> {
        let mut values = Vec::new();
        for id in &self.ids {
            let value = setting(id);
            match id.rsplit_once('/') {
                Some((folder, _)) if setting(folder) == value => values.push((folder, value)),
                _ => values.push((id.as_str(), value)),
            }
        }
        values.into_iter().unique().collect()
    }

    /// A folder's own value for a key.
    pub fn own(&self, folder: &str, key: &str) -> &Yaml {
        first_value(self.settings.of(folder.as_ref()), key)
    }

    /// A case's or a folder's own value for a key, or else that of the nearest folder around it.
    pub fn inherited(&self, id: &str, key: &str) -> &Yaml {
        first_value(self.settings.nearest_first(id.as_ref()), key)
    }
}

fn first_value<'y>(settings: impl Iterator<Item = &'y Yaml>, key: &str) -> &'y Yaml {
    settings
        .map(|settings| &settings[key])
        .find(|value| !value.is_badvalue())
        .unwrap_or(&Yaml::BadValue)
}

/// A case that is left out could let a wrong solution pass, so one that cannot be run is an error.
pub fn import(draft: &mut Draft, package: &Package, is_interactive: bool) -> Result<Data> {
    let data = package.folder.join("data");
    let paths = files::all_under(&data)?;
    let relative = |path: &Path| path.strip_prefix(&data).unwrap_or(path).to_owned();
    let with_extension = |extension| {
        paths
            .iter()
            .filter(move |path| has_extension(path, &[extension]) && package.has(path))
    };
    let answers: HashMap<_, _> = with_extension("ans")
        .map(|path| (path.with_extension(""), path))
        .collect();
    let mut settings = Settings(HashMap::new());
    for path in with_extension("yaml") {
        let yaml = package.yaml(path)?;
        flags_in(&yaml).map_err(|message| Error::at(path, message))?;
        settings.0.insert(relative(path), yaml);
    }

    let (mut ids, mut imported) = (Vec::new(), HashSet::new());
    let is_judged = |path: &&PathBuf| {
        ["sample", "secret"]
            .iter()
            .any(|top| relative(path).starts_with(top))
    };
    for input in with_extension("in").filter(is_judged) {
        let id = relative(input).with_extension("");
        require_only_standard_input(input, &id, &settings)?;
        let answer = answers.get(&input.with_extension("")).copied();
        if answer.is_none() && is_interactive && id.starts_with("sample") {
            // Such a sample is only shown in the statement.
            continue;
        }
        if answer.is_none() && !is_interactive {
            draft.warn(
                input,
                "this case has no .ans file; add one, or let `verdikt bless` fill in the answer",
            );
        }
        for path in [input].into_iter().chain(answer) {
            draft.add_to_cases(relative(path), Contents::CopyOf(path.clone()));
            imported.insert(path);
        }
        ids.push(id.display().to_string());
    }
    if ids.is_empty() {
        return Err(Error::at(
            data,
            "there is no case to import under sample/ or secret/; add one",
        ));
    }
    let is_left_out =
        |path: &&PathBuf| !imported.contains(path) && !GROUP_SETTINGS.contains(&name_of(path));
    let left_out = paths
        .iter()
        .filter(is_left_out)
        .cloned()
        .chain(hidden_inputs(&data));
    let left_out = left_out
        .map(|path| relative(&path).display().to_string())
        .collect_vec();
    if !left_out.is_empty() {
        draft.warn(
            &data,
            format!(
                "left out {}: {}",
                count(left_out.len(), "file"),
                quoted_list(left_out)
            ),
        );
    }
    Ok(Data { ids, settings })
}

fn require_only_standard_input(input: &Path, id: &Path, settings: &Settings) -> Result<()> {
    let needs = if !words(first_value(settings.nearest_first(id), "args")).is_empty() {
        "command-line arguments (`args`)"
    } else if input.with_extension("files").is_dir() {
        "further files (its .files folder)"
    } else {
        return Ok(());
    };
    let message = format!(
        "this case gives a solution {needs}, which verdikt cannot do, so nothing was imported; \
         to judge without the case, remove it from a copy of the package"
    );
    Err(Error::at(input, message))
}

/// Kattis passes over these too, but their author may not know that.
fn hidden_inputs(data: &Path) -> impl Iterator<Item = PathBuf> {
    let paths = WalkDir::new(data)
        .sort_by_file_name()
        .into_iter()
        .flatten()
        .map(|entry| entry.into_path());
    // macOS puts a `._NAME` file beside each file of an archive.
    paths.filter(|path| {
        name_of(path).starts_with('.')
            && !name_of(path).starts_with("._")
            && has_extension(path, &["in"])
    })
}
