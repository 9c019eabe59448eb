//! The functions and classes that a source file declares, in a form that all languages share.

use std::collections::HashSet;
use std::ops::Range;

use crate::model::{Adapter, GENERIC_NODE_NAME, Type};
use crate::words::has_word;

/// The description of a type that a Python source does not give.
pub const NO_TYPE_HINT: &str = "no type hint";

/// A function, a method or a constructor in a source file.
pub struct Declaration {
    /// The class or type that the function belongs to, or `None` for a free function.
    pub owner: Option<String>,
    pub name: String,
    /// The byte offset of the declaration in the source text.
    pub start: usize,
    pub is_constructor: bool,
    pub is_public: bool,
    /// Whether a Rust function has a `self` parameter. This is `false` in the other languages,
    /// where verdikt does not need to know.
    pub takes_self: bool,
    pub params: Vec<DeclaredParam>,
    /// The number of parameters that have no default value.
    pub required_params: usize,
    /// Whether the function takes any number of extra arguments.
    pub is_variadic: bool,
    /// Whether the function is a C++ template, whose parameters have no fixed types.
    pub is_generic: bool,
    /// The return type. For a type that verdikt does not know, this is `Err` with a description of
    /// the type, such as `map<int, int>`.
    pub returns: Result<Type, String>,
    /// The names that occur in the function's body. They show which functions call which, and so
    /// help to find the function that solves the problem.
    pub names_used: HashSet<String>,
    /// Whether the function has a body that is empty, or that only says that the function is not
    /// written yet, as `todo!()` does.
    pub is_placeholder: bool,
}

/// A parameter of a function in a source file.
pub struct DeclaredParam {
    pub name: String,
    /// The type. For a type that verdikt does not know, this is `Err` with a description of the
    /// type, such as `map<int, int>`.
    pub ty: Result<Type, String>,
    pub passing: PassedBy,
    /// The type in the source's language, as generated code must write it.
    pub type_text: String,
}

impl DeclaredParam {
    /// Returns whether the parameter's type is one that `problem.json` can describe.
    pub(super) fn has_known_type(&self) -> bool {
        self.ty.is_ok()
    }
}

/// How a Rust function takes an argument. In the other languages this is always `Value`, because
/// their signatures do not show whether a function changes its argument.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PassedBy {
    Value,
    SharedReference,
    MutableReference,
}

/// A top-level class in a source file.
pub struct DeclaredClass<'a> {
    pub name: &'a str,
    /// Whether the class has a base class or an interface, and so may have members that the file
    /// does not show.
    pub inherits: bool,
    pub is_interface: bool,
    /// The byte range of the `public` before a Java class, or `None` if there is none.
    pub public_keyword: Option<Range<usize>>,
    /// The byte range of the whole class in the source text.
    pub range: Range<usize>,
}

impl Declaration {
    /// Creates a public function whose parameters are all required.
    pub(super) fn new(
        owner: Option<&str>,
        name: &str,
        start: usize,
        params: Vec<DeclaredParam>,
        returns: Result<Type, String>,
    ) -> Self {
        Self {
            owner: owner.map(str::to_owned),
            name: name.to_owned(),
            start,
            is_constructor: false,
            is_public: true,
            takes_self: false,
            required_params: params.len(),
            params,
            is_variadic: false,
            is_generic: false,
            returns,
            names_used: HashSet::new(),
            is_placeholder: false,
        }
    }

    /// Returns the name of the class for a constructor, and otherwise the function's own name.
    pub fn call_name(&self) -> &str {
        match &self.owner {
            Some(class) if self.is_constructor => class,
            _ => &self.name,
        }
    }

    /// Guesses whether a problem's *adapter*, which is the problem's own code around the solution,
    /// calls this function. The adapter's text must contain the function's name and, for a method,
    /// the name of its class.
    pub fn is_called_by(&self, adapter: &Adapter) -> bool {
        if !has_word(&adapter.text, self.call_name()) {
            return false;
        }
        let Some(class) = &self.owner else {
            return true;
        };
        // A method of a class such as `TreeNode` is not the solution, even if the adapter calls it.
        let is_node_class = Type::from_class_name(class).is_some() || class == GENERIC_NODE_NAME;
        has_word(&adapter.text, class) && !is_node_class
    }

    /// Returns the types of the parameters, followed by the return type.
    pub fn types(&self) -> impl Iterator<Item = &Result<Type, String>> {
        let param_types = self.params.iter().map(|param| &param.ty);
        param_types.chain([&self.returns])
    }

    /// Returns whether the function can be called with this number of arguments.
    pub(super) fn accepts_argument_count(&self, count: usize) -> bool {
        let has_too_few = count < self.required_params;
        let has_too_many = count > self.params.len() && !self.is_variadic;
        !has_too_few && !has_too_many
    }
}
