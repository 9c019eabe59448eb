//! Sorts a folder of solutions into problems, by the names of files and folders, and by what the files define.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::material::{Code, Material, is_code, is_document};
use super::names::{
    is_attempt_in, is_scaffolding, is_vague, letters, slug, telling_folder, without_attempt,
};
use super::{entry, kattis, other_packages};
use crate::error::{Error, Result};
use crate::files::text;
use crate::files::{self, name_of};
use crate::language::{Config, Source};
use crate::words::shorten;
use crate::workspace::Workspace;

const DERIVED_FOLDERS: [&str; 5] = ["target", "build", "node_modules", "__pycache__", "venv"];

#[derive(Default)]
pub struct Collection {
    /// By name.
    pub problems: Vec<(String, Material)>,
    pub warnings: Vec<Error>,
}

/// A file, and the file or the folder above it whose name is its problem's.
struct Member {
    path: PathBuf,
    namesake: PathBuf,
    is_program: bool,
}

impl Collection {
    /// A file, or a Kattis package, is a collection of one.
    pub fn read(root: &Path, workspace: Option<&Workspace>, config: &Config) -> Result<Self> {
        if !root.is_dir() || is_package(root) {
            let folder = root.parent().filter(|_| is_vague(root)).unwrap_or(root);
            return Ok(Self {
                problems: vec![(slug(folder), Material::read(root, config)?)],
                ..Self::default()
            });
        }
        let mut collection = Self::default();
        let found = files::walk(Path::new(""), root, usize::MAX, &mut collection.warnings);
        let (mut packages, mut paths, mut ignored) = (Vec::new(), Vec::new(), Vec::new());
        for files::Found { path, is_folder } in found {
            let inside = path.strip_prefix(root).unwrap_or(&path);
            if inside
                .iter()
                .any(|part| DERIVED_FOLDERS.iter().any(|name| part == *name))
                || packages.iter().any(|package| path.starts_with(package))
            {
                continue;
            } else if is_folder {
                if is_package(&path) {
                    packages.push(path);
                }
            } else if is_scaffolding(&path) {
                ignored.extend(is_code(&path, config).then_some(path));
            } else if (is_code(&path, config) || is_document(&path))
                && !workspace.is_some_and(|it| it.holds(&path))
            {
                paths.push(path);
            }
        }
        let by_folder = paths
            .into_iter()
            .into_group_map_by(|path| path.with_file_name(""));
        let members = by_folder
            .into_values()
            .flat_map(|paths| members_of(root, paths, config))
            .collect_vec();
        let above: HashSet<_> = members
            .iter()
            .flat_map(|member| member.namesake.ancestors().skip(1))
            .collect();
        let mut foreign = Vec::new();
        for (name, members) in by_name(root, &members) {
            let paths = members
                .iter()
                .map(|member| member.path.clone())
                .collect_vec();
            let mut code = Code::of_files(&members[0].namesake, &paths, config);
            // Such a text is an index or a note, and not about one problem.
            let is_overview = above.contains(&*code.origin)
                || (code.candidates.is_empty() && code.foreign.is_empty());
            if is_overview && paths.iter().all(|path| is_document(path)) {
                ignored.extend(paths);
            } else {
                // One warning will do for them all, unless they are the reason for an error.
                if !code.candidates.is_empty() {
                    foreign.append(&mut code.foreign);
                }
                collection.problems.push((name, Material::Code(code)));
            }
        }
        for path in packages {
            let material = Material::read(&path, config).unwrap_or_else(Material::Refused);
            collection.problems.push((slug(&path), material));
        }
        collection
            .problems
            .sort_by(|(one, _), (other, _)| natord::compare(one, other));
        if !ignored.is_empty() {
            let names = ignored
                .iter()
                .map(|path| path.strip_prefix(root).unwrap_or(path))
                .sorted()
                .map(Path::display)
                .join(", ");
            collection.warnings.push(Error::at(
                root,
                format!("passed over, as no solutions: {}", shorten(&names, 1000)),
            ));
        }
        if !foreign.is_empty() {
            let counts = foreign
                .into_iter()
                .map(|it| it.language)
                .sorted()
                .dedup_with_count();
            let counts = counts
                .map(|(number, language)| format!("{number} in {language}"))
                .join(", ");
            collection.warnings.push(Error::at(
                root,
                format!("passed over, for their languages: {counts}"),
            ));
        }
        if collection.problems.is_empty() {
            let message = format!(
                "there is no solution here that the workspace lacks; a solution is {}",
                config.choices()
            );
            return Err(Error::at(root, message));
        }
        Ok(collection)
    }
}

fn is_package(folder: &Path) -> bool {
    kattis::is_package(folder) || other_packages::refusal(folder).is_some()
}

/// The files that are directly in one folder.
fn members_of(root: &Path, paths: Vec<PathBuf>, config: &Config) -> Vec<Member> {
    let entry_of = |path: &PathBuf| {
        let language = config.language_of(path)?;
        entry::name_in(&Source {
            path: path.clone(),
            language,
            text: text::read(path, path).ok()?.text,
        })
    };
    let entries = paths
        .iter()
        .map(|path| entry_of(path).map(|name| letters(&name)))
        .collect_vec();
    let parent = paths[0].parent().unwrap_or(root);
    let folder = telling_folder(root, parent);
    let distinct = entries
        .iter()
        .flatten()
        .filter(|name| *name != "main")
        .unique()
        .collect_vec();
    // As in solution1.py to solution99.py.
    let is_flat = distinct.len() > 2 && 2 * distinct.len() > entries.iter().flatten().count();
    let stems = paths
        .iter()
        .zip(&entries)
        .filter(|(_, entry)| entry.as_ref().is_some_and(|name| name != "main"))
        .unique_by(|(path, _)| path.file_stem());
    let is_described =
        parent != root && paths.iter().any(|path| is_document(path) && is_vague(path));
    let is_one_problem = matches!(distinct[..], [only]
        if stems.count() > 1 || is_described || letters(&slug(folder)).contains(only));
    let member = |(path, entry): (&PathBuf, &Option<String>)| {
        let is_program = entry.as_deref() == Some("main");
        let is_numbered = name_of(path).starts_with(|c: char| c.is_ascii_digit());
        let is_of_folder = (is_vague(path) && !is_flat)
            || if is_program {
                is_attempt_in(folder, path)
            } else {
                is_one_problem && !is_numbered
            };
        Member {
            path: path.clone(),
            namesake: if is_of_folder { folder } else { path }.to_owned(),
            is_program,
        }
    };
    paths.iter().zip(&entries).map(member).collect()
}

/// Functions of one name are one problem wherever they are. Programs have no signature to show a mistake, and
/// every contest has an `a`, so those get as many of their folders' names as it takes to tell them apart.
fn by_name<'a>(root: &Path, members: &'a [Member]) -> Vec<(String, Vec<&'a Member>)> {
    let is_letter = |name: &String| name.len() <= 2 && name.starts_with(char::is_alphabetic);
    let shortest = |trail: &[String]| 1 + usize::from(trail.last().is_some_and(is_letter));
    let in_order = members
        .iter()
        .sorted_by_key(|member| (is_document(&member.path), member.path.with_extension("")));
    let trails = in_order
        .map(|member| (trail(root, member), member))
        .collect_vec();
    let doubtful = trails
        .iter()
        .filter(|(trail, member)| member.is_program || shortest(trail) > 1);
    let doubtful: HashSet<_> = doubtful.map(|(trail, _)| trail).collect();
    let uses = doubtful
        .iter()
        .flat_map(|trail| (0..trail.len()).map(|start| &trail[start..]))
        .counts();
    let name = |trail: &Vec<String>| {
        let mut endings =
            (shortest(trail)..trail.len()).map(|length| &trail[trail.len() - length..]);
        endings
            .find(|ending| !doubtful.contains(trail) || uses[ending] == 1)
            .unwrap_or(trail)
            .join("-")
    };
    let named = trails.iter().map(|(trail, member)| (name(trail), *member));
    let groups = named.into_group_map_by(|(name, _)| letters(name.trim_start_matches('0')));
    let problem =
        |group: Vec<(String, _)>| (group[0].0.clone(), group.iter().map(|it| it.1).collect());
    groups.into_values().map(problem).collect()
}

/// The names of the root, of the folders that say something, and of the member's namesake.
fn trail(root: &Path, member: &Member) -> Vec<String> {
    let inside = member.namesake.ancestors().take_while(|path| *path != root);
    let telling = inside.filter(|path| *path == member.namesake || !is_vague(path));
    let mut names = Vec::from_iter(telling.chain([root]).map(slug));
    if member.is_program {
        names[0] = without_attempt(&names[0]).to_owned();
    }
    names.reverse();
    names
}
