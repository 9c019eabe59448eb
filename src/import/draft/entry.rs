//! Tells what a source file is an answer to from what it only needs on the way.

use std::collections::HashSet;

use crate::language::{Declaration, Source};
use crate::model::{ANY_NODE, Type};
use crate::words::{quoted_list, same_identifier, suggest};

const SOLUTION: &str = "Solution";
const READS_OF_STDIN: &str = "stdin|System.in|cin >>|cin>>|(cin|::cin|cin.tie|getchar(|getchar_unlocked(|scanf(|input()\
    |input!|open(0)|os.Stdin|fmt.Scan|readln(|readlnOrNull(|readline()|readLine(|System.`in`|readFileSync(0|read(0|input_interactive!";

pub enum Entry<'a> {
    Function(&'a Declaration),
    Class {
        name: &'a str,
        members: Vec<&'a Declaration>,
    },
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

    fn is_used_by(&self, callers: &[&Declaration]) -> bool {
        let is_outside = |other: &&Declaration| match self {
            // Overloads and wrappers share a name, and say nothing about each other.
            Self::Function(function) => other.name != function.name,
            _ => other.owner.as_deref() != Some(self.name()),
        };
        callers
            .iter()
            .copied()
            .filter(is_outside)
            .any(|other| other.uses.contains(self.name()))
    }

    /// Whether another class calls all its methods, as when it is the type of a field there.
    fn is_part_of_another(&self, all: &[Declaration]) -> bool {
        let Self::Class { name, members } = self else {
            return false;
        };
        let outside = || {
            all.iter()
                .filter(|other| other.owner.as_deref() != Some(name) && other.name != "main")
        };
        let is_inner = |method: &Declaration| {
            members
                .iter()
                .any(|other| other.name != method.name && other.uses.contains(&method.name))
        };
        let mut offered = members
            .iter()
            .filter(|method| !method.is_constructor && !is_inner(method));
        offered.all(|method| outside().any(|other| other.uses.contains(&method.name)))
    }

    fn is_public(&self) -> bool {
        self.declarations()
            .iter()
            .any(|declaration| declaration.is_public)
    }
}

pub fn reads_stdin(text: &str) -> bool {
    regex!(GETS = r"\bgets\(");
    let mut reads = READS_OF_STDIN
        .split('|')
        .flat_map(|read| text.match_indices(read));
    reads.any(|(at, _)| !text[at..].starts_with("stdint")) || GETS.is_match(text)
}

/// The name of a file's entry, if it is clear: `main` for a program.
pub fn name_in(source: &Source) -> Option<String> {
    if !source.language.has_driver() {
        return reads_stdin(&source.text).then(|| Entry::Program.name().to_owned());
    }
    let all = source.language.declarations(&source.text).ok()?;
    choose(source, &all, None)
        .ok()
        .map(|entry| entry.name().to_owned())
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
        let best = candidates
            .into_iter()
            .max_by_key(|entry| (is_in_solution(entry), entry.is_public()));
        return best.ok_or_else(|| format!("there is no function or class `{wanted}`; {remedy}"));
    }

    let main = all.iter().find(|declaration| declaration.name == "main");
    let has_solution = candidates.iter().any(is_in_solution)
        && main.is_none_or(|main| main.owner.as_deref() != Some(SOLUTION));
    let is_script = source.language.facts().empty_program.is_empty();
    if !has_solution && (main.is_some() || is_script) && reads_stdin(&source.text) {
        return Ok(Entry::Program);
    }

    // With nothing to give it, a free function is a test or a part of a program.
    let is_bare = |found: &&Declaration| found.params.is_empty() && found.owner.is_none();
    candidates.retain(|entry| main.is_none() || !entry.declarations().iter().all(is_bare));
    narrow(&mut candidates, all);
    let names = quoted_list(candidates.iter().map(Entry::name));
    match candidates.len() {
        0 if main.is_some() || (is_script && source.text.contains("print(")) => Ok(Entry::Program),
        0 => {
            Err("there is no function, class or `main` here; give a solution, or the stub from its page"
                .into())
        }
        1 => Ok(candidates.remove(0)),
        _ => Err(format!("the entry could be any of {names}; pick one with `--entry NAME`")),
    }
}

/// Each sign of an entry is heeded only if some candidate shows it, the surest first.
fn narrow(candidates: &mut Vec<Entry>, all: &[Declaration]) {
    prefer(candidates, is_in_solution);
    prefer(candidates, |entry| {
        entry.declarations().iter().any(|found| is_judgeable(found))
    });
    let inner = private_helpers(all);
    let is_inner = |found: &Declaration| !found.is_public && inner.contains(&*found.name);
    prefer(
        candidates,
        |entry| !matches!(entry, Entry::Function(found) if is_inner(found)),
    );
    // A private helper may well have a variable that is named as the entry is.
    let is_caller = |found: &&Declaration| {
        let is_of_a_class = found
            .owner
            .as_deref()
            .is_some_and(|owner| owner != SOLUTION);
        found.name != "main"
            && (found.is_public || is_of_a_class || (is_judgeable(found) && !is_inner(found)))
    };
    let callers: Vec<_> = all.iter().filter(is_caller).collect();
    prefer(candidates, |entry| !entry.is_used_by(&callers));
    prefer(candidates, |entry| !entry.is_part_of_another(all));
    if candidates
        .iter()
        .all(|entry| matches!(entry, Entry::Function(_)))
    {
        prefer(candidates, Entry::is_public);
    }
    // Of overloads, the others add parameters for their recursion.
    if candidates
        .iter()
        .all(|entry| entry.name() == candidates[0].name())
    {
        candidates.sort_by_key(|entry| entry.declarations()[0].params.len());
        candidates.truncate(1);
    }
}

fn is_judgeable(function: &Declaration) -> bool {
    !function.params.is_empty() || function.returns != Ok(Type::Void)
}

/// The names of the private functions that public ones call, directly or not.
fn private_helpers(all: &[Declaration]) -> HashSet<&str> {
    let (mut callers, mut rest): (Vec<_>, Vec<_>) = all
        .iter()
        .partition(|found| found.is_public && found.name != "main");
    let mut reached = HashSet::new();
    while let Some(caller) = callers.pop() {
        for helper in rest.extract_if(.., |found| caller.uses.contains(&found.name)) {
            reached.insert(&*helper.name);
            callers.push(helper);
        }
    }
    reached
}

fn candidates(all: &[Declaration]) -> Vec<Entry<'_>> {
    let mut classes: Vec<&str> = Vec::new();
    for member in all.iter().filter(|found| found.name != "main") {
        let Some(owner) = member.owner.as_deref() else {
            continue;
        };
        // A `Solution` that is made from nothing only holds its functions.
        let is_class = owner != SOLUTION || (member.is_constructor && !member.params.is_empty());
        if is_class
            && Type::of_class(owner).is_none()
            && owner != ANY_NODE
            && !classes.contains(&owner)
        {
            classes.push(owner);
        }
    }
    let is_function = |found: &&Declaration| {
        let is_free = found
            .owner
            .as_deref()
            .is_none_or(|owner| owner == SOLUTION && !classes.contains(&owner));
        is_free && !found.is_constructor && found.name != "main"
    };
    let mut entries: Vec<_> = all
        .iter()
        .filter(is_function)
        .map(Entry::Function)
        .collect();
    for &name in &classes {
        let is_member =
            |found: &&Declaration| found.owner.as_deref() == Some(name) && found.name != "main";
        let members: Vec<_> = all.iter().filter(is_member).collect();
        if members.iter().any(|member| !member.is_constructor) {
            entries.push(Entry::Class { name, members });
        }
    }
    entries
}

fn is_in_solution(entry: &Entry) -> bool {
    entry
        .declarations()
        .iter()
        .any(|declaration| declaration.owner.as_deref() == Some(SOLUTION))
}

/// Keeps the candidates that pass, unless none does.
fn prefer<'a>(candidates: &mut Vec<Entry<'a>>, passes: impl Fn(&Entry<'a>) -> bool) {
    if candidates.iter().any(&passes) {
        candidates.retain(passes);
    }
}
