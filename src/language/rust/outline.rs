//! What a Rust file declares, by a real parse.

use std::collections::HashSet;

use proc_macro2::{Spacing, TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::{FnArg, ImplItem, Item, Pat, ReturnType, Signature, Visibility};

use super::standalone;
use crate::model::{Declaration, DeclaredParam, Type};

/// Deeper than any real code, and shallow enough for the parser's recursion.
const MOST_NESTING: usize = 500;

pub struct Outline {
    pub functions: Vec<Callable>,
    /// The file's own `main`, which is not built.
    pub main: Option<Callable>,
    /// The file without what only made sense in its home repository. Positions are unchanged.
    pub standalone_text: String,
    /// Every `name` in a `name::`, `use name` or `extern crate name`.
    pub path_roots: HashSet<String>,
    declared: HashSet<String>,
    words: HashSet<String>,
}

pub struct Callable {
    /// The type whose `impl` it is in.
    pub owner: Option<String>,
    /// As code must write it, so perhaps `r#move`.
    pub ident: String,
    pub is_public: bool,
    pub takes_self: bool,
    pub params: Vec<Parameter>,
    /// If it is no type of ours, what it is.
    pub returns: Result<Type, String>,
    /// The names that its body uses.
    pub uses: HashSet<String>,
}

pub struct Parameter {
    pub name: String,
    pub ty: Result<Type, String>,
    pub passing: Passing,
    /// What owns a borrowed `str` or slice, where the compiler cannot infer it.
    pub owner: Option<&'static str>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Passing {
    Value,
    Shared,
    Mutable,
}

impl Callable {
    pub fn name(&self) -> &str {
        self.ident.trim_start_matches("r#")
    }
}

impl From<Callable> for Declaration {
    fn from(callable: Callable) -> Self {
        let param = |Parameter { name, ty, passing, .. }| DeclaredParam {
            name,
            ty,
            is_changed: passing == Passing::Mutable,
        };
        Self {
            name: callable.name().to_owned(),
            is_constructor: callable.owner.is_some() && callable.ident == "new",
            owner: callable.owner,
            is_public: callable.is_public,
            params: callable.params.into_iter().map(param).collect(),
            returns: callable.returns,
            uses: callable.uses,
        }
    }
}

impl Outline {
    /// Fails with the parser's complaint.
    pub fn of(text: &str) -> Result<Self, String> {
        let complaint = |error: syn::Error| format!("line {}: {error}", error.span().start().line);
        // A first line of `#!/...` is a comment to rustc, but not to the tokeniser.
        let mut text = if text.starts_with("#!/") { text.replacen("#!", "//", 1) } else { text.to_owned() };
        let lex = |text: &str| text.parse().map_err(|error: proc_macro2::LexError| complaint(error.into()));
        let mut tokens: TokenStream = lex(&text)?;
        if standalone::blank_closing_docs(&mut text, tokens.clone()) {
            tokens = lex(&text)?;
        }
        if nests_deeper_than(tokens.clone(), MOST_NESTING) {
            return Err(format!("brackets nest more than {MOST_NESTING} deep"));
        }
        let file: syn::File = syn::parse2(tokens).map_err(complaint)?;
        let mut declared = HashSet::new();
        declare(&file.items, &mut declared);
        let standalone_text = standalone::make(&text, &file, &declared);

        let (mut words, mut path_roots) = (HashSet::new(), HashSet::new());
        collect_words(standalone_text.parse().unwrap_or_default(), &mut words, &mut path_roots);
        let mut functions = Vec::new();
        for item in file.items.iter().filter(|item| !standalone::is_left_out(item, &declared)) {
            match item {
                Item::Fn(function) => {
                    functions.push(callable(&text, None, &function.vis, &function.sig, &function.block))
                }
                Item::Impl(block) if !implements_standard_trait(block) => {
                    let owner = last_segment(&block.self_ty).map(|segment| segment.ident.to_string());
                    for member in &block.items {
                        if let ImplItem::Fn(method) = member {
                            functions.push(callable(
                                &text,
                                owner.clone(),
                                &method.vis,
                                &method.sig,
                                &method.block,
                            ));
                        }
                    }
                }
                _ => {}
            }
        }
        let main = file.items.iter().find_map(|item| match item {
            Item::Fn(main) if main.sig.ident == "main" => {
                Some(callable(&text, None, &main.vis, &main.sig, &main.block))
            }
            _ => None,
        });
        Ok(Self { functions, main, standalone_text, path_roots, declared, words })
    }

    /// Whether the file has a type or a module of this name.
    pub fn declares(&self, name: &str) -> bool {
        self.declared.contains(name)
    }

    /// Whether its code, as opposed to its comments and strings, has this word.
    pub fn mentions(&self, word: &str) -> bool {
        self.words.contains(word)
    }
}

/// Such methods are for the language to call, and are never a problem's operations.
fn implements_standard_trait(block: &syn::ItemImpl) -> bool {
    const TRAITS: [&str; 10] =
        ["Clone", "Debug", "Default", "Display", "Drop", "From", "Hash", "Ord", "PartialEq", "PartialOrd"];
    let name = block.trait_.as_ref().and_then(|(path, _)| path.segments.last());
    name.is_some_and(|name| TRAITS.iter().any(|standard| name.ident == standard))
}

fn nests_deeper_than(tokens: TokenStream, levels: usize) -> bool {
    tokens.into_iter().any(|token| matches!(token, TokenTree::Group(group) if levels == 0 || nests_deeper_than(group.stream(), levels - 1)))
}

fn declare(items: &[Item], declared: &mut HashSet<String>) {
    for item in items.iter().filter(|item| !standalone::is_for_tests(item)) {
        let name = match item {
            Item::Struct(item) => &item.ident,
            Item::Enum(item) => &item.ident,
            Item::Type(item) => &item.ident,
            Item::Trait(item) => &item.ident,
            Item::Mod(syn::ItemMod { ident, content: Some((_, items)), .. }) => {
                declare(items, declared);
                ident
            }
            _ => continue,
        };
        declared.insert(name.to_string());
    }
}

fn collect_words(tokens: TokenStream, words: &mut HashSet<String>, path_roots: &mut HashSet<String>) {
    let mut previous: Option<String> = None;
    for token in tokens {
        let before = previous.take();
        match token {
            TokenTree::Group(group) => collect_words(group.stream(), words, path_roots),
            TokenTree::Ident(ident) => {
                let word = ident.unraw().to_string();
                if matches!(before.as_deref(), Some("use" | "crate")) {
                    path_roots.insert(word.clone());
                }
                words.insert(word.clone());
                previous = Some(word);
            }
            TokenTree::Punct(punct) if punct.as_char() == ':' && punct.spacing() == Spacing::Joint => {
                path_roots.extend(before)
            }
            _ => {}
        }
    }
}

fn callable(
    text: &str,
    owner: Option<String>,
    visibility: &Visibility,
    signature: &Signature,
    body: &syn::Block,
) -> Callable {
    let mut uses = HashSet::new();
    let has_statements = !body.stmts.is_empty();
    let body = text.get(body.brace_token.span.join().byte_range()).unwrap_or_default();
    collect_words(body.parse().unwrap_or_default(), &mut uses, &mut HashSet::new());
    // A body such as `{ 0 }` has no names, and yet is no stub.
    if uses.is_empty() && has_statements {
        uses.insert(body.to_owned());
    }
    let typed = signature
        .inputs
        .iter()
        .filter_map(|input| if let FnArg::Typed(typed) = input { Some(typed) } else { None });
    Callable {
        owner,
        ident: signature.ident.to_string(),
        is_public: !matches!(visibility, Visibility::Inherited),
        takes_self: signature.receiver().is_some(),
        params: typed.enumerate().map(|(index, typed)| parameter(index, typed)).collect(),
        returns: match &signature.output {
            ReturnType::Default => Ok(Type::Void),
            ReturnType::Type(_, ty) => our_type(ty),
        },
        uses,
    }
}

fn parameter(index: usize, typed: &syn::PatType) -> Parameter {
    let name = match &*typed.pat {
        Pat::Ident(pattern) => pattern.ident.unraw().to_string(),
        _ => format!("arg{index}"),
    };
    let (passing, owner) = match &*typed.ty {
        syn::Type::Reference(reference) => (
            if reference.mutability.is_some() { Passing::Mutable } else { Passing::Shared },
            match &*reference.elem {
                syn::Type::Slice(_) => Some("::std::vec::Vec<_>"),
                ty => {
                    last_segment(ty).filter(|segment| segment.ident == "str").map(|_| "::std::string::String")
                }
            },
        ),
        _ => (Passing::Value, None),
    };
    Parameter { name, ty: our_type(&typed.ty), passing, owner }
}

fn last_segment(ty: &syn::Type) -> Option<&syn::PathSegment> {
    if let syn::Type::Path(path) = ty { path.path.segments.last() } else { None }
}

fn our_type(ty: &syn::Type) -> Result<Type, String> {
    let segment = match ty {
        syn::Type::Reference(reference) => return our_type(&reference.elem),
        syn::Type::Slice(slice) => return our_type(&slice.elem).map(Type::list_of),
        syn::Type::Tuple(tuple) if tuple.elems.is_empty() => return Ok(Type::Void),
        _ => last_segment(ty).ok_or("a tuple, an array or the like")?,
    };
    let name = segment.ident.to_string();
    let inner = || match &segment.arguments {
        syn::PathArguments::AngleBracketed(arguments) => match arguments.args.first() {
            Some(syn::GenericArgument::Type(inner)) => our_type(inner),
            _ => Err(name.clone()),
        },
        _ => Err(name.clone()),
    };
    Ok(match &*name {
        "i8" | "i16" | "i32" | "u8" | "u16" => Type::Integer,
        "i64" | "u32" | "u64" | "isize" | "usize" | "i128" | "u128" => Type::Long,
        "f32" | "f64" => Type::Double,
        "bool" => Type::Boolean,
        "char" => Type::Character,
        "String" | "str" => Type::String,
        "TreeNode" | "TreeLink" => Type::Tree,
        "ListNode" | "ListLink" => Type::LinkedList,
        "NestedInteger" => Type::Nested,
        "Vec" => inner()?.list_of(),
        "Option" | "Rc" | "RefCell" | "Box" => match inner()? {
            node @ (Type::Tree | Type::LinkedList) => node,
            _ => return Err(name),
        },
        _ => return Err(name),
    })
}
