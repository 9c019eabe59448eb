//! What a language must provide so that `verdikt scaffold` can write files in it.
//!
//! A *skeleton* is the code of a file that the user will fill in. It compiles as it is, and has a
//! *placeholder*, such as `todo!()`, wherever code is missing. Each language writes its skeletons in
//! the `skeleton` module of its own folder. The comment that says what the file must do is the same
//! in every language, and is added by `crate::scaffold`.
//!
//! A *whole program* has its own `main`, and reads its input as text. A *helper* is a checker, a
//! validator or a generator.

use crate::format::Format;
use crate::model::{CheckerStyle, FileRole, Function, GENERIC_NODE_NAME, Signature, Type};
use crate::worker::checker_protocol::{KATTIS_ACCEPTED, KATTIS_REJECTED};

/// The skeletons of one language.
pub trait Skeletons: Sync {
    /// Returns the skeleton of a whole program. The error says why the language cannot write it.
    fn program(&self, request: &ProgramRequest) -> Result<String, String>;

    /// Returns the skeleton of a function or a class, or `None` if the language can only be used
    /// for whole programs.
    fn functions(&self, _request: &FunctionRequest) -> Option<String> {
        None
    }

    /// Returns whether [`Self::program`] writes the code that reads an input with this format.
    fn can_read(&self, _format: &Format) -> bool {
        false
    }

    /// Returns the name that a parameter or a field of `problem.json` has in this language.
    fn identifier(&self, name: &str) -> String {
        name.to_owned()
    }

    /// Says why a user's template cannot be in one file with a solution's `class`, or returns
    /// `None` if it can.
    fn template_conflict(&self, template: &str, class: &str) -> Option<String> {
        class_conflict(template, class)
    }
}

/// Describes the whole program that a skeleton is for.
pub struct ProgramRequest<'a> {
    pub role: FileRole,
    /// The extension that the file will have.
    pub extension: &'a str,
    /// The format of the input, if the skeleton is to read the input.
    pub format: Option<&'a Format>,
    pub is_interactive: bool,
    /// The file that a solution reads in place of standard input. Its name needs no escapes in a
    /// string literal.
    pub input_file: Option<&'a str>,
    /// The same for standard output.
    pub output_file: Option<&'a str>,
    /// The convention for a helper's arguments and exit status.
    pub style: CheckerStyle,
}

/// Describes the function or the class that a skeleton is for.
pub struct FunctionRequest<'a> {
    pub role: FileRole,
    pub signature: &'a Signature,
}

impl FunctionRequest<'_> {
    /// Returns the name of the class that has the functions, in a language that needs a class.
    pub fn class_name(&self) -> &str {
        match (self.signature, self.role) {
            (Signature::Class(class), _) => &class.constructor.name,
            (_, FileRole::Solution | FileRole::Reference) => "Solution",
            (_, FileRole::Checker) => "Checker",
            (_, FileRole::Validator) => "Validator",
            (_, FileRole::Generator) => "Generator",
        }
    }

    /// Returns the constructor, if the skeleton is for a class problem's solution.
    pub fn constructor(&self) -> Option<&Function> {
        match self.signature {
            Signature::Class(class) => Some(&class.constructor),
            Signature::Function(_) => None,
        }
    }

    /// Returns the one function, or the methods of the class.
    pub fn functions(&self) -> &[Function] {
        match self.signature {
            Signature::Class(class) => &class.methods,
            Signature::Function(function) => std::slice::from_ref(function),
        }
    }

    /// Returns the types such as `TreeNode` that the functions use.
    pub fn class_types(&self) -> Vec<Type> {
        let functions = || self.constructor().into_iter().chain(self.functions());
        Type::classes()
            .map(|(_, ty)| ty)
            .filter(|ty| functions().any(|function| function.uses_type(ty)))
            .collect()
    }

    /// Returns the name in the skeleton of a type such as `TreeNode`.
    ///
    /// LeetCode says `Node` for every node type that is not `TreeNode` or `ListNode`. A solution does
    /// the same, so that it can be submitted, unless the problem has two such types.
    pub fn name_of(&self, ty: &Type) -> String {
        let mut special_types = self.class_types();
        special_types.retain(|ty| ty.node().is_some_and(|node| !node.is_standard()));
        if self.role.is_solution() && special_types == std::slice::from_ref(ty) {
            GENERIC_NODE_NAME.to_owned()
        } else {
            ty.to_string()
        }
    }
}

/// The texts of a language's whole programs. Each word between two `@` signs is replaced:
///
/// | Word | In | Is replaced by |
/// |---|---|---|
/// | `@INPUT@`, `@OUTPUT@` | A solution | The code that opens a standard stream or a named file |
/// | `@INPUT_PATH@`, `@OUTPUT_PATH@`, `@ANSWER_PATH@` | A checker | An expression for the path of that file |
/// | `@ACCEPTED@`, `@REJECTED@` | A checker or a validator | An exit status |
pub struct ProgramTexts {
    pub solution: &'static str,
    pub checker: &'static str,
    pub validator: &'static str,
    pub generator: &'static str,
    pub input: StreamTexts,
    pub output: StreamTexts,
    /// Returns an expression for a command-line argument. The first argument has the number 1.
    pub argument: fn(usize) -> String,
}

/// The code that opens a solution's input or its output.
pub struct StreamTexts {
    pub standard: &'static str,
    /// In this text, `@NAME@` is replaced by the name of the file.
    pub file: &'static str,
}

impl ProgramTexts {
    /// Returns the text for the request's role, with its words replaced.
    pub fn fill(&self, request: &ProgramRequest) -> String {
        let text = match request.role {
            FileRole::Solution | FileRole::Reference => self.solution,
            FileRole::Checker => self.checker,
            FileRole::Validator => self.validator,
            FileRole::Generator => self.generator,
        };
        let argument = self.argument;
        let text = match request.style {
            CheckerStyle::Testlib => text
                .replace("@OUTPUT_PATH@", &argument(2))
                .replace("@ANSWER_PATH@", &argument(3))
                .replace("@ACCEPTED@", "0")
                .replace("@REJECTED@", "1"),
            CheckerStyle::Kattis => text
                .replace("@OUTPUT_PATH@", "\"/dev/stdin\"")
                .replace("@ANSWER_PATH@", &argument(2))
                .replace("@ACCEPTED@", &KATTIS_ACCEPTED.to_string())
                .replace("@REJECTED@", &KATTIS_REJECTED.to_string()),
        };
        text.replace("@INPUT_PATH@", &argument(1))
            .replace("@INPUT@", &self.input.code(request.input_file))
            .replace("@OUTPUT@", &self.output.code(request.output_file))
    }
}

impl Skeletons for ProgramTexts {
    fn program(&self, request: &ProgramRequest) -> Result<String, String> {
        Ok(self.fill(request))
    }
}

impl StreamTexts {
    fn code(&self, file_name: Option<&str>) -> String {
        match file_name {
            Some(name) => self.file.replace("@NAME@", name),
            None => self.standard.to_owned(),
        }
    }
}

/// Returns `name`, with as many `_` after it as it takes to make a name that is not `is_taken`.
/// verdikt ignores underscores when it looks for a function, so `delete_` implements `delete`.
pub fn free_name(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut name = name.to_owned();
    while is_taken(&name) {
        name.push('_');
    }
    name
}

/// Returns `name`, or `name_` if `name` is one of the words in `reserved_words`.
pub fn unreserved(name: &str, reserved_words: &str) -> String {
    free_name(name, |name| {
        reserved_words.split_whitespace().any(|word| word == name)
    })
}

/// Returns a different name for each parameter of a function. Two parameters may have the same name
/// in `function`, because a checker adds `expected` and `actual` to the problem's own parameters.
pub fn param_names(function: &Function, skeletons: &dyn Skeletons) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    // The last parameters are named first, so that `expected` and `actual` keep their names.
    for param in function.params.iter().rev() {
        let is_taken = |name: &str| names.iter().any(|other| other == name);
        names.push(free_name(&skeletons.identifier(&param.name), is_taken));
    }
    names.reverse();
    names
}

/// Returns a message if the user's template defines `class`, which a skeleton would define again.
pub fn class_conflict(template: &str, class: &str) -> Option<String> {
    let words: Vec<&str> = template
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty())
        .collect();
    let defines_class = words
        .windows(2)
        .any(|pair| matches!(pair[0], "class" | "struct") && pair[1] == class);
    if defines_class {
        Some(format!("the template has its own `{class}`"))
    } else {
        None
    }
}
