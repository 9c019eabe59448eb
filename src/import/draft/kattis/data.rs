//! Imports the test cases under a Kattis package's `data/`, and looks up their settings.
//!
//! A case or a folder is identified by its path under `data/`, without an extension: the file
//! `data/secret/group1/03.in` is the case `secret/group1/03`. A case may have settings in
//! `03.yaml`, and a folder in `test_group.yaml` or `testdata.yaml`. Most settings are inherited
//! from the nearest folder above that has them.
//!
//! A draft is a problem that is built in memory and not written yet.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;
use yaml_rust2::Yaml;

use super::package::{Package, output_validator_flags, words};
use crate::error::{Error, Result};
use crate::files::{self, file_name_of, has_extension};
use crate::import::draft::{Draft, FileContents};
use crate::words::{count, quoted_list};

const GROUP_SETTINGS_FILES: [&str; 2] = ["test_group.yaml", "testdata.yaml"];

/// The imported cases and their settings.
#[derive(Default)]
pub struct TestData {
    pub case_ids: Vec<String>,
    /// The contents of each YAML file, by its path under `data/`.
    settings_files: HashMap<PathBuf, Yaml>,
}

impl TestData {
    /// Returns the settings files that belong to the case or the folder itself.
    fn own_settings(&self, id: &Path) -> Vec<&Yaml> {
        let paths = [
            id.join(GROUP_SETTINGS_FILES[0]),
            id.join(GROUP_SETTINGS_FILES[1]),
            id.with_added_extension("yaml"),
        ];
        paths
            .iter()
            .filter_map(|path| self.settings_files.get(path))
            .collect()
    }

    /// Returns all the settings files that apply to a case or a folder, with the nearest first.
    fn inherited_settings(&self, id: &Path) -> Vec<&Yaml> {
        id.ancestors()
            .flat_map(|ancestor| self.own_settings(ancestor))
            .collect()
    }

    /// Returns whether the folder has a settings file of its own.
    pub fn has_settings(&self, folder: &str) -> bool {
        !self.own_settings(folder.as_ref()).is_empty()
    }

    /// Returns the value that the folder itself gives `key`, or `Yaml::BadValue` if it gives none.
    pub fn own_value(&self, folder: &str, key: &str) -> &Yaml {
        first_value(&self.own_settings(folder.as_ref()), key)
    }

    /// Returns the value of `key` that applies to a case or a folder, or `Yaml::BadValue` if there
    /// is none.
    pub fn inherited_value(&self, id: &str, key: &str) -> &Yaml {
        first_value(&self.inherited_settings(id.as_ref()), key)
    }

    /// Returns the output validator's flags for a case or a folder. They are used in addition to
    /// the flags in `problem.yaml`.
    pub fn output_flags(&self, id: &str) -> Vec<String> {
        for settings in self.inherited_settings(id.as_ref()) {
            // An error cannot occur here, because the flags were checked when they were loaded.
            if let Ok(Some(flags)) = output_validator_flags(settings) {
                return flags;
            }
        }
        Vec::new()
    }

    /// Evaluates `setting` for every case, and returns a short list of ids and values. The cases
    /// that have the same value as their folder share one entry, under the folder's id.
    ///
    /// For example, if only `secret/03` differs from its folder, the ids in the result are
    /// `sample`, `secret` and `secret/03`.
    pub fn values_by_folder(
        &self,
        setting: &dyn Fn(&str) -> Vec<String>,
    ) -> Vec<(&str, Vec<String>)> {
        let mut entries = Vec::new();
        let mut seen = HashSet::new();
        for case_id in &self.case_ids {
            let value = setting(case_id);
            let entry = match case_id.rsplit_once('/') {
                Some((folder, _)) if setting(folder) == value => (folder, value),
                _ => (case_id.as_str(), value),
            };
            if seen.insert(entry.clone()) {
                entries.push(entry);
            }
        }
        entries
    }
}

/// Returns the value of `key` in the first file that sets it, or `Yaml::BadValue` if none does.
fn first_value<'y>(settings_files: &[&'y Yaml], key: &str) -> &'y Yaml {
    for &settings in settings_files {
        if !settings[key].is_badvalue() {
            return &settings[key];
        }
    }
    &Yaml::BadValue
}

/// Adds the cases under `data/sample/` and `data/secret/` to `draft`.
///
/// A case that verdikt cannot run is an error, because skipping it could let a wrong solution pass.
pub fn import(draft: &mut Draft, package: &Package, is_interactive: bool) -> Result<TestData> {
    let data_folder = package.folder.join("data");
    let paths = files::all_files_under(&data_folder)?;
    let mut data = TestData::default();
    for path in with_extension(package, &paths, "yaml") {
        let settings = package.read_yaml(path)?;
        // The flags are only checked here. `TestData::output_flags` reads them later.
        output_validator_flags(&settings).map_err(|message| Error::at(path, message))?;
        let relative_path = relative_to(&data_folder, path).to_owned();
        data.settings_files.insert(relative_path, settings);
    }
    let answer_files: HashMap<PathBuf, &Path> = with_extension(package, &paths, "ans")
        .into_iter()
        .map(|path| (path.with_extension(""), path))
        .collect();

    let mut imported = HashSet::new();
    for input_file in with_extension(package, &paths, "in") {
        let relative_path = relative_to(&data_folder, input_file);
        let is_sample = relative_path.starts_with("sample");
        if !is_sample && !relative_path.starts_with("secret") {
            continue;
        }
        let id = relative_path.with_extension("");
        check_needs_only_stdin(input_file, &id, &data)?;

        let mut case_files = vec![input_file];
        if let Some(answer_file) = answer_files.get(&input_file.with_extension("")) {
            case_files.push(answer_file);
        } else if !is_interactive {
            let message =
                "this case has no .ans file; add one, or let `verdikt bless` fill in the answer";
            draft.warn(input_file, message);
        } else if is_sample {
            // An interactive sample without an answer only illustrates the statement, so it is
            // not a case.
            continue;
        }
        for path in case_files {
            let contents = FileContents::CopyOf(path.to_owned());
            draft.add_to_cases(relative_to(&data_folder, path), contents);
            imported.insert(path);
        }
        data.case_ids.push(id.display().to_string());
    }
    if data.case_ids.is_empty() {
        let message = "there is no case to import; add a .in file under sample/ or secret/";
        return Err(Error::at(data_folder, message));
    }
    warn_about_skipped_files(draft, &data_folder, &paths, &imported);
    Ok(data)
}

/// Returns the paths that have this extension and that Kattis does not ignore.
fn with_extension<'p>(package: &Package, paths: &'p [PathBuf], extension: &str) -> Vec<&'p Path> {
    paths
        .iter()
        .filter(|path| has_extension(path, &[extension]) && !package.ignores(path))
        .map(PathBuf::as_path)
        .collect()
}

fn relative_to<'p>(folder: &Path, path: &'p Path) -> &'p Path {
    path.strip_prefix(folder).unwrap_or(path)
}

/// Fails if the case gives a solution anything besides standard input.
fn check_needs_only_stdin(input_file: &Path, id: &Path, data: &TestData) -> Result<()> {
    let arguments = first_value(&data.inherited_settings(id), "args");
    let extra_input = if !words(arguments).is_empty() {
        "command-line arguments (`args`)"
    } else if input_file.with_extension("files").is_dir() {
        "extra files (its .files folder)"
    } else {
        return Ok(());
    };
    let message = format!(
        "this case gives a solution {extra_input}, which verdikt cannot do, so nothing was \
         imported; to judge without the case, remove it from a copy of the package"
    );
    Err(Error::at(input_file, message))
}

fn warn_about_skipped_files(
    draft: &mut Draft,
    data_folder: &Path,
    paths: &[PathBuf],
    imported: &HashSet<&Path>,
) {
    let hidden_inputs = find_hidden_inputs(data_folder);
    let mut names = Vec::new();
    for path in paths.iter().chain(&hidden_inputs) {
        if !imported.contains(path.as_path()) && !GROUP_SETTINGS_FILES.contains(&file_name_of(path))
        {
            names.push(relative_to(data_folder, path).display().to_string());
        }
    }
    if !names.is_empty() {
        let file_count = count(names.len(), "file");
        let message = format!("did not import {file_count}: {}", quoted_list(names));
        draft.warn(data_folder, message);
    }
}

/// Returns the `.in` files whose names start with a dot. Kattis ignores them too, but the package's
/// author might not know that, so they are listed in a warning.
fn find_hidden_inputs(data_folder: &Path) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    let walk = WalkDir::new(data_folder).sort_by_file_name();
    for entry in walk.into_iter().flatten() {
        let path = entry.into_path();
        let name = file_name_of(&path);
        // macOS puts a `._NAME` file next to each file of an archive.
        if name.starts_with('.') && !name.starts_with("._") && has_extension(&path, &["in"]) {
            paths.push(path);
        }
    }
    paths
}
