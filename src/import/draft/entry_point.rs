//! Finds the entry point of a solution: the function, class or `main` that verdikt should judge.
//!
//! A source file usually declares helpers as well. In this example the entry point is
//! `numIslands`, because `dfs` is called by another function and `numIslands` is not:
//!
//! ```python
//! class Solution:
//!     def dfs(self, grid, row, column): ...
//!     def numIslands(self, grid): ... self.dfs(grid, 0, 0) ...
//! ```
//!
//! [`choose`] first decides whether the file is a whole program. If it is not, every function and
//! class is a candidate, and [`narrow_down`] applies a series of heuristics to them. No heuristic
//! removes the last candidate. If several candidates remain, the user must choose with `--entry`.

use std::collections::HashSet;

use crate::language::{Declaration, Source};
use crate::model::{GENERIC_NODE_NAME, Type};
use crate::words::{quoted_list, same_identifier, suggest};

/// The class in which LeetCode's stubs declare the function to write.
const SOLUTION_CLASS: &str = "Solution";
const MAIN: &str = "main";

/// Code that contains one of these strings is assumed to read standard input.
const STDIN_MARKERS: &[&str] = &[
    "stdin",
    "System.in",
    "cin >>",
    "cin>>",
    "(cin",
    "::cin",
    "cin.tie",
    "getchar(",
    "getchar_unlocked(",
    "scanf(",
    "input()",
    "input!",
    "open(0)",
    "os.Stdin",
    "fmt.Scan",
    "readln(",
    "readlnOrNull(",
    "readline()",
    "readLine(",
    "System.`in`",
    "readFileSync(0",
    "read(0",
    "input_interactive!",
];

/// The part of a source file that verdikt calls.
pub enum EntryPoint<'a> {
    Function(&'a Declaration),
    /// A class whose methods are called one after another, as in LeetCode's "LRU Cache".
    Class {
        name: &'a str,
        /// The constructors and the methods.
        members: Vec<&'a Declaration>,
    },
    /// A whole program that reads stdin and writes stdout.
    Program,
}

impl EntryPoint<'_> {
    fn name(&self) -> &str {
        match self {
            Self::Function(function) => &function.name,
            Self::Class { name, .. } => name,
            Self::Program => MAIN,
        }
    }

    /// Returns the function, or the members of the class. The list is empty for a program.
    pub fn declarations(&self) -> &[&Declaration] {
        match self {
            Self::Function(function) => std::slice::from_ref(function),
            Self::Class { members, .. } => members,
            Self::Program => &[],
        }
    }

    fn is_function(&self) -> bool {
        matches!(self, Self::Function(_))
    }

    fn is_public(&self) -> bool {
        self.declarations()
            .iter()
            .any(|declaration| declaration.is_public)
    }

    fn is_in_solution_class(&self) -> bool {
        self.declarations()
            .iter()
            .any(|declaration| is_member_of(declaration, SOLUTION_CLASS))
    }

    fn has_input_or_output(&self) -> bool {
        self.declarations()
            .iter()
            .any(|declaration| has_input_or_output(declaration))
    }

    /// Returns whether this is a function that has no parameters and belongs to no class.
    fn is_free_function_without_params(&self) -> bool {
        match self {
            Self::Function(function) => function.params.is_empty() && function.owner.is_none(),
            _ => false,
        }
    }

    /// Returns whether one of `callers` uses this entry point's name. A caller that is itself a
    /// part of this entry point does not count.
    fn is_used_by(&self, callers: &[&Declaration]) -> bool {
        callers.iter().any(|caller| {
            let is_part_of_self = match self {
                // Overloads and wrappers share a name, so a call between them proves nothing.
                Self::Function(function) => caller.name == function.name,
                _ => is_member_of(caller, self.name()),
            };
            !is_part_of_self && caller.names_used.contains(self.name())
        })
    }

    /// Returns whether this is a class whose methods are all called elsewhere in the file. That is the
    /// sign of a helper class, such as the type of a field in another class. Calls from `main` do not
    /// count, because `main` may be there to try out the real entry point.
    fn is_helper_class(&self, declarations: &[Declaration]) -> bool {
        let Self::Class { name, members } = self else {
            return false;
        };
        for method in members {
            if method.is_constructor || is_called_by_another(method, members) {
                continue;
            }
            let is_called_from_outside = declarations
                .iter()
                .filter(|other| !is_member_of(other, name) && other.name != MAIN)
                .any(|other| other.names_used.contains(&method.name));
            if !is_called_from_outside {
                return false;
            }
        }
        true
    }
}

/// Returns whether the code seems to read standard input.
pub fn reads_stdin(code: &str) -> bool {
    regex!(GETS_CALL = r"\bgets\(");
    for marker in STDIN_MARKERS {
        for (offset, _) in code.match_indices(marker) {
            // The name of the header `stdint.h` happens to start with `stdin`.
            if !code[offset..].starts_with("stdint") {
                return true;
            }
        }
    }
    GETS_CALL.is_match(code)
}

/// Returns the name of the file's entry point, which is `main` for a whole program.
/// Returns `None` if the file has no clear entry point.
pub fn find_name(source: &Source) -> Option<String> {
    if source.language.has_driver() {
        let declarations = source.language.declarations(&source.text).ok()?;
        let entry = choose(source, &declarations, None).ok()?;
        Some(entry.name().to_owned())
    } else if reads_stdin(&source.text) {
        // A driver is the code that calls a solution's function. A language without one is
        // supported for whole programs only.
        Some(MAIN.to_owned())
    } else {
        None
    }
}

/// Chooses the entry point among a file's declarations. `requested_name` is the value of `--entry`.
/// The error is a message for the user.
pub fn choose<'a>(
    source: &Source,
    declarations: &'a [Declaration],
    requested_name: Option<&str>,
) -> Result<EntryPoint<'a>, String> {
    let mut candidates = list_candidates(declarations);
    if let Some(name) = requested_name {
        return choose_by_name(candidates, name);
    }

    let main = declarations.iter().find(|function| function.name == MAIN);
    // A `Solution` class that contains `main` is a whole program, not a LeetCode solution.
    let is_leetcode_solution = candidates.iter().any(EntryPoint::is_in_solution_class)
        && !main.is_some_and(|main| is_member_of(main, SOLUTION_CLASS));
    // In a scripting language, even an empty file is a valid program, so no `main` is needed.
    let is_script = source.language.info().empty_program.is_empty();
    let can_run_alone = main.is_some() || is_script;
    if !is_leetcode_solution && can_run_alone && reads_stdin(&source.text) {
        return Ok(EntryPoint::Program);
    }

    if main.is_some() {
        // In a file with `main`, a function without parameters is a test or a part of the program.
        candidates.retain(|entry| !entry.is_free_function_without_params());
    }
    narrow_down(&mut candidates, declarations);
    if candidates.len() > 1 {
        let names = quoted_list(candidates.iter().map(EntryPoint::name));
        return Err(format!(
            "the function or class to judge could be any of {names}; pick one with `--entry NAME`"
        ));
    }
    if let Some(entry) = candidates.pop() {
        return Ok(entry);
    }
    if main.is_some() || (is_script && source.text.contains("print(")) {
        return Ok(EntryPoint::Program);
    }
    let message = "this code has no function, class or `main`; give a solution, or the stub from \
                   the problem's page";
    Err(message.to_owned())
}

fn choose_by_name<'a>(
    mut candidates: Vec<EntryPoint<'a>>,
    name: &str,
) -> Result<EntryPoint<'a>, String> {
    candidates.push(EntryPoint::Program);
    let suggestion = suggest(name, candidates.iter().map(EntryPoint::name));
    candidates
        .into_iter()
        .filter(|entry| same_identifier(entry.name(), name))
        .max_by_key(|entry| (entry.is_in_solution_class(), entry.is_public()))
        .ok_or_else(|| format!("there is no function or class `{name}`; {suggestion}"))
}

/// Returns the functions, and then the classes, that could be the entry point.
fn list_candidates(declarations: &[Declaration]) -> Vec<EntryPoint<'_>> {
    let without_main: Vec<&Declaration> = declarations
        .iter()
        .filter(|declaration| declaration.name != MAIN)
        .collect();
    let class_names = candidate_class_names(&without_main);

    let mut candidates = Vec::new();
    for &declaration in &without_main {
        let is_standalone = match declaration.owner.as_deref() {
            None => true,
            Some(owner) => owner == SOLUTION_CLASS && !class_names.contains(&owner),
        };
        if is_standalone && !declaration.is_constructor {
            candidates.push(EntryPoint::Function(declaration));
        }
    }
    for name in class_names {
        let mut members = without_main.clone();
        members.retain(|declaration| is_member_of(declaration, name));
        if members.iter().any(|member| !member.is_constructor) {
            candidates.push(EntryPoint::Class { name, members });
        }
    }
    candidates
}

/// Returns the names of the classes that could be judged as a whole, in order of appearance.
fn candidate_class_names<'a>(declarations: &[&'a Declaration]) -> Vec<&'a str> {
    let mut names = Vec::new();
    for member in declarations {
        let Some(owner) = member.owner.as_deref() else {
            continue;
        };
        // `Solution` is only a container for functions, unless its constructor takes arguments.
        let is_constructor_with_params = member.is_constructor && !member.params.is_empty();
        if owner == SOLUTION_CLASS && !is_constructor_with_params {
            continue;
        }
        // A class such as `ListNode` is the type of an argument.
        let is_argument_type = Type::from_class_name(owner).is_some() || owner == GENERIC_NODE_NAME;
        if !is_argument_type && !names.contains(&owner) {
            names.push(owner);
        }
    }
    names
}

/// Removes the candidates that look like helpers. The most reliable heuristics come first.
fn narrow_down(candidates: &mut Vec<EntryPoint>, declarations: &[Declaration]) {
    prefer(candidates, &|entry| entry.is_in_solution_class());
    prefer(candidates, &|entry| entry.has_input_or_output());

    let helper_names = private_helper_names(declarations);
    prefer(candidates, &|entry| match entry {
        EntryPoint::Function(function) => !is_private_helper(function, &helper_names),
        _ => true,
    });

    let callers: Vec<&Declaration> = declarations
        .iter()
        .filter(|function| counts_as_caller(function, &helper_names))
        .collect();
    prefer(candidates, &|entry| !entry.is_used_by(&callers));
    prefer(candidates, &|entry| !entry.is_helper_class(declarations));
    if candidates.iter().all(EntryPoint::is_function) {
        prefer(candidates, &|entry| entry.is_public());
    }

    // Among overloads, those with more parameters are usually recursive helpers, so the overload
    // with the fewest parameters is kept.
    let are_overloads = candidates
        .iter()
        .all(|entry| entry.name() == candidates[0].name());
    if are_overloads {
        candidates.sort_by_key(|entry| entry.declarations()[0].params.len());
        candidates.truncate(1);
    }
}

/// Keeps only the candidates for which `is_preferred` is true. If there are none, keeps them all.
fn prefer(candidates: &mut Vec<EntryPoint>, is_preferred: &dyn Fn(&EntryPoint) -> bool) {
    if candidates.iter().any(is_preferred) {
        candidates.retain(is_preferred);
    }
}

/// Returns whether a call from `function` is a sign that the called function is a helper.
///
/// It is not if `function` is itself a private helper. Calls are found by name alone, so a variable
/// there that is named like the entry point would look like a call. Nor is it if `function` is `main`,
/// which calls the entry point.
fn counts_as_caller(function: &Declaration, helper_names: &HashSet<&str>) -> bool {
    if function.name == MAIN {
        return false;
    }
    let is_in_other_class = function.owner.is_some() && !is_member_of(function, SOLUTION_CLASS);
    let may_be_entry = has_input_or_output(function) && !is_private_helper(function, helper_names);
    function.is_public || is_in_other_class || may_be_entry
}

/// Returns the names of the private functions that a public function calls, directly or not.
fn private_helper_names(declarations: &[Declaration]) -> HashSet<&str> {
    let (mut to_visit, mut unreached): (Vec<_>, Vec<_>) = declarations
        .iter()
        .partition(|function| function.is_public && function.name != MAIN);
    let mut names = HashSet::new();
    while let Some(caller) = to_visit.pop() {
        for helper in
            unreached.extract_if(.., |function| caller.names_used.contains(&function.name))
        {
            names.insert(helper.name.as_str());
            to_visit.push(helper);
        }
    }
    names
}

fn is_private_helper(function: &Declaration, helper_names: &HashSet<&str>) -> bool {
    !function.is_public && helper_names.contains(function.name.as_str())
}

/// Returns whether one of `members` calls `method`. The method and its overloads do not count.
pub fn is_called_by_another(method: &Declaration, members: &[&Declaration]) -> bool {
    members
        .iter()
        .any(|other| other.name != method.name && other.names_used.contains(&method.name))
}

fn is_member_of(declaration: &Declaration, class: &str) -> bool {
    declaration.owner.as_deref() == Some(class)
}

/// Returns whether the function has a parameter or returns a value.
fn has_input_or_output(function: &Declaration) -> bool {
    !function.params.is_empty() || function.returns != Ok(Type::Void)
}
