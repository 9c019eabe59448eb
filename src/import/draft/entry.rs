//! Tells what a source file is an answer to from what it only needs on the way.

use crate::model::{Declaration, Language, Source};
use crate::words::{quoted_list, same_identifier, suggest};

const SOLUTION: &str = "Solution";
const NODE_TYPES: [&str; 3] = ["TreeNode", "ListNode", "NestedInteger"];
const READS_OF_STDIN: [&str; 9] =
    ["stdin", "System.in", "cin >>", "cin>>", "(cin", "scanf(", "input()", "input!", "open(0)"];

pub enum Entry<'a> {
    Function(&'a Declaration),
    Class { name: &'a str, members: Vec<&'a Declaration> },
    Program,
}

impl Entry<'_> {
    fn name(&self) -> &str {
        match self {
            Self::Function(function) => &function.name,
            Self::Class { name, .. } => name,
            Self::Program => "main",
        }
    }

    pub fn declarations(&self) -> &[&Declaration] {
        match self {
            Self::Function(function) => std::slice::from_ref(function),
            Self::Class { members, .. } => members,
            Self::Program => &[],
        }
    }

    /// Whether code outside it, other than `main`, uses it.
    fn is_helper(&self, all: &[Declaration]) -> bool {
        let is_outside = |other: &&Declaration| match self {
            // Overloads and wrappers share a name, and say nothing about each other.
            Self::Function(function) => other.name != function.name,
            _ => other.owner.as_deref() != Some(self.name()),
        };
        all.iter().filter(is_outside).any(|other| other.name != "main" && other.uses.contains(self.name()))
    }

    fn is_public(&self) -> bool {
        self.declarations().iter().any(|declaration| declaration.is_public)
    }
}

/// Fails with what the user can do about it.
pub fn choose<'a>(
    source: &Source,
    all: &'a [Declaration],
    wanted: Option<&str>,
) -> Result<Entry<'a>, String> {
    let mut candidates = candidates(all);
    if let Some(wanted) = wanted {
        candidates.push(Entry::Program);
        let remedy = suggest(wanted, candidates.iter().map(Entry::name));
        candidates.retain(|entry| same_identifier(entry.name(), wanted));
        let best = candidates.into_iter().max_by_key(|entry| (is_in_solution(entry), entry.is_public()));
        return best.ok_or_else(|| format!("there is no function or class `{wanted}`; {remedy}"));
    }

    let main = all.iter().find(|declaration| declaration.name == "main");
    let has_solution = candidates.iter().any(is_in_solution)
        && main.is_none_or(|main| main.owner.as_deref() != Some(SOLUTION));
    let is_script = source.language == Language::Python;
    let reads_stdin = READS_OF_STDIN.iter().any(|read| source.text.contains(read));
    if !has_solution && (main.is_some() || is_script) && reads_stdin {
        return Ok(Entry::Program);
    }

    prefer(&mut candidates, is_in_solution);
    // A public function that calls a private one is the entry even if it is called back.
    if candidates.iter().all(|entry| matches!(entry, Entry::Function(_))) {
        prefer(&mut candidates, Entry::is_public);
    }
    prefer(&mut candidates, |entry| !entry.is_helper(all));
    // With nothing to give it or nothing to judge, a function can only be a part of a program.
    candidates.retain(|entry| {
        let is_bare = |function: &Declaration| function.params.is_empty() && function.owner.is_none();
        !matches!(entry, Entry::Function(function) if main.is_some() && is_bare(function))
    });
    match candidates.len() {
        0 if main.is_some() || (is_script && source.text.contains("print(")) => Ok(Entry::Program),
        0 => {
            Err("there is no function, class or `main` here; give a solution, or the stub from its page"
                .into())
        }
        1 => Ok(candidates.remove(0)),
        _ => Err(format!(
            "the entry could be any of {}; pick one with `--entry NAME`",
            quoted_list(candidates.iter().map(Entry::name))
        )),
    }
}

fn candidates(all: &[Declaration]) -> Vec<Entry<'_>> {
    let mut classes: Vec<&str> = Vec::new();
    for constructor in all.iter().filter(|declaration| declaration.is_constructor) {
        let Some(owner) = constructor.owner.as_deref() else { continue };
        // A `Solution` that is made from nothing only holds its functions.
        let is_holder = owner == SOLUTION && constructor.params.is_empty();
        if !is_holder && !NODE_TYPES.contains(&owner) && !classes.contains(&owner) {
            classes.push(owner);
        }
    }
    // Java, C++ and Python need no constructor.
    for owner in all.iter().filter(|found| found.name != "main").filter_map(|found| found.owner.as_deref()) {
        if owner != SOLUTION && !NODE_TYPES.contains(&owner) && !classes.contains(&owner) {
            classes.push(owner);
        }
    }
    let is_function = |found: &&Declaration| {
        let is_free =
            found.owner.as_deref().is_none_or(|owner| owner == SOLUTION && !classes.contains(&owner));
        is_free && !found.is_constructor && found.name != "main"
    };
    let mut entries: Vec<_> = all.iter().filter(is_function).map(Entry::Function).collect();
    for &name in &classes {
        let is_member = |found: &&Declaration| found.owner.as_deref() == Some(name) && found.name != "main";
        let members: Vec<_> = all.iter().filter(is_member).collect();
        if members.iter().any(|member| !member.is_constructor) {
            entries.push(Entry::Class { name, members });
        }
    }
    entries
}

fn is_in_solution(entry: &Entry) -> bool {
    entry.declarations().iter().any(|declaration| declaration.owner.as_deref() == Some(SOLUTION))
}

/// Keeps the candidates that pass, unless none does.
fn prefer<'a>(candidates: &mut Vec<Entry<'a>>, passes: impl Fn(&Entry<'a>) -> bool) {
    if candidates.iter().any(&passes) {
        candidates.retain(passes);
    }
}
