//! Functions and classes as a source file declares them, in any language.

use std::collections::HashSet;
use std::ops::Range;

use crate::model::{ANY_NODE, Adapter, Type};
use crate::words::has_word;

/// In the place of a type that Python's source leaves out.
pub const UNHINTED: &str = "no type hint";

pub struct Declaration {
    /// The class or type that it belongs to.
    pub owner: Option<String>,
    pub name: String,
    /// The offset in the text at which it is declared.
    pub start: usize,
    pub is_constructor: bool,
    pub is_public: bool,
    /// It is called on an object, in a language whose calls must show that.
    pub takes_self: bool,
    pub params: Vec<DeclaredParam>,
    /// How many parameters have no default.
    pub required: usize,
    /// It takes any number more.
    pub is_variadic: bool,
    /// It is a template, so it has no one type.
    pub is_generic: bool,
    /// If it is no type of ours, what it is.
    pub returns: Result<Type, String>,
    /// The names that its body uses, which tell an entry point from its helpers.
    pub uses: HashSet<String>,
    /// It has a body, which is empty or only says that it is still to be written.
    pub is_placeholder: bool,
}

pub struct DeclaredParam {
    pub name: String,
    pub ty: Result<Type, String>,
    pub passing: Passing,
    /// Its type as glue must write it.
    pub spelling: String,
}

/// As far as the signature says. Only Rust's does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Passing {
    Value,
    Shared,
    Mutable,
}

pub struct DeclaredClass<'a> {
    pub name: &'a str,
    /// Whether it may have members that the file does not show.
    pub inherits: bool,
    pub is_interface: bool,
    /// Where its `public` is.
    pub public: Option<Range<usize>>,
    pub span: Range<usize>,
}

impl Declaration {
    /// A public function that needs each of its parameters.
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
            required: params.len(),
            params,
            is_variadic: false,
            is_generic: false,
            returns,
            uses: HashSet::new(),
            is_placeholder: false,
        }
    }

    /// A constructor goes by the name of its class.
    pub fn known_as(&self) -> &str {
        self.owner
            .as_deref()
            .filter(|_| self.is_constructor)
            .unwrap_or(&self.name)
    }

    /// As far as the adapter's words show.
    pub fn is_called_by(&self, adapter: &Adapter) -> bool {
        let is_node_class = |owner: &str| Type::of_class(owner).is_some() || owner == ANY_NODE;
        let is_owner_used = |owner: &str| has_word(&adapter.text, owner) && !is_node_class(owner);
        has_word(&adapter.text, self.known_as()) && self.owner.as_deref().is_none_or(is_owner_used)
    }

    /// Of its parameters, and of its result.
    pub fn types(&self) -> impl Iterator<Item = &Result<Type, String>> {
        self.params
            .iter()
            .map(|param| &param.ty)
            .chain([&self.returns])
    }

    pub(super) fn takes(&self, arguments: usize) -> bool {
        self.required <= arguments && (self.is_variadic || arguments <= self.params.len())
    }
}
