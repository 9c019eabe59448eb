use std::collections::HashSet;

use super::Type;

/// In the place of a type that Python's source leaves out.
pub const UNHINTED: &str = "no type hint";

/// A function as a source file declares it, in any language.
#[derive(Debug, Clone)]
pub struct Declaration {
    /// The class or type that it belongs to.
    pub owner: Option<String>,
    pub name: String,
    pub is_constructor: bool,
    pub is_public: bool,
    pub params: Vec<DeclaredParam>,
    /// If it is no type of ours, what it is.
    pub returns: Result<Type, String>,
    /// The names that its body uses, which tell an entry point from its helpers.
    pub uses: HashSet<String>,
}

#[derive(Debug, Clone)]
pub struct DeclaredParam {
    pub name: String,
    pub ty: Result<Type, String>,
    /// The signature itself says that the call changes it, as Rust's `&mut` does.
    pub is_changed: bool,
}
