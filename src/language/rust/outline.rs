//! What a Rust file declares, by a real parse.

use std::collections::HashSet;

use proc_macro2::{Spacing, TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::{FnArg, ImplItem, ImplItemFn, Item, ItemFn, Pat, ReturnType, Signature, Visibility};

use super::standalone;
use crate::language::{Declaration, DeclaredParam, Passing};
use crate::model::Type;

/// Deeper than any real code, and shallow enough for the parser's recursion.
const MAX_NESTING: usize = 500;

pub struct Outline {
    pub functions: Vec<Declaration>,
    /// The file's own `main`, which is not built.
    pub main: Option<Declaration>,
    /// The file without what only made sense in its home repository. Positions are unchanged.
    pub standalone_text: String,
    /// Every `name` in a `name::`, `use name` or `extern crate name`.
    pub path_roots: HashSet<String>,
    declared: HashSet<String>,
    words: HashSet<String>,
}

/// What a file is built with.
#[derive(Default)]
pub struct Surroundings<'a> {
    /// The texts of its modules and of the code that it includes.
    pub others: &'a [String],
    /// The names of the user's own.
    pub crates: &'a [&'a str],
    pub keeps_main: bool,
}

impl Outline {
    /// Fails with the parser's complaint.
    pub fn of(
        text: &str,
        &Surroundings {
            others,
            crates,
            keeps_main,
        }: &Surroundings,
    ) -> Result<Self, String> {
        let mut text = without_shebang(text);
        let mut tokens = tokens(&text)?;
        if standalone::blank_closing_docs(&mut text, tokens.clone()) {
            tokens = self::tokens(&text)?;
        }
        let file: syn::File = syn::parse2(tokens).map_err(complaint)?;
        let mut declared: HashSet<_> = crates.iter().map(|&name| name.to_owned()).collect();
        declare(&file.items, &mut declared);
        let others: Vec<_> = others
            .iter()
            .filter_map(|text| self::tokens(text).ok())
            .collect();
        for other in others
            .iter()
            .filter_map(|tokens| syn::parse2::<syn::File>(tokens.clone()).ok())
        {
            declare(&other.items, &mut declared);
        }
        let standalone_text = standalone::make(&text, &file, &declared);

        let (mut words, mut path_roots) = (HashSet::new(), HashSet::new());
        collect_words(
            standalone_text.parse().unwrap_or_default(),
            &mut words,
            &mut path_roots,
        );
        for tokens in others {
            collect_words(tokens, &mut words, &mut path_roots);
        }
        let (mut functions, mut main) = (Vec::new(), None);
        for item in &file.items {
            match item {
                Item::Fn(ItemFn {
                    vis, sig, block, ..
                }) if sig.ident == "main" => {
                    if keeps_main {
                        collect_words(
                            body_of(&text, block).parse().unwrap_or_default(),
                            &mut words,
                            &mut path_roots,
                        );
                    }
                    main = Some(declaration(&text, None, vis, sig, block))
                }
                _ if standalone::is_left_out(item, &declared) => {}
                Item::Fn(ItemFn {
                    vis, sig, block, ..
                }) => functions.push(declaration(&text, None, vis, sig, block)),
                Item::Impl(members) if !implements_standard_trait(members) => {
                    let owner =
                        last_segment(&members.self_ty).map(|segment| segment.ident.to_string());
                    for member in &members.items {
                        if let ImplItem::Fn(ImplItemFn {
                            vis, sig, block, ..
                        }) = member
                        {
                            functions.push(declaration(&text, owner.as_deref(), vis, sig, block));
                        }
                    }
                }
                _ => {}
            }
        }
        Ok(Self {
            functions,
            main,
            standalone_text,
            path_roots,
            declared,
            words,
        })
    }

    /// Whether the file has a type, a module or a crate of the user's by this name.
    pub fn declares(&self, name: &str) -> bool {
        self.declared.contains(name)
    }

    /// Whether its code, as opposed to its comments and strings, has this word.
    pub fn mentions(&self, word: &str) -> bool {
        self.words.contains(word)
    }
}

fn complaint(error: syn::Error) -> String {
    format!("line {}: {error}", error.span().start().line)
}

/// A first line of `#!/...` is a comment to rustc, but not to the tokeniser.
fn without_shebang(text: &str) -> String {
    if text.starts_with("#!/") {
        text.replacen("#!", "//", 1)
    } else {
        text.to_owned()
    }
}

/// They are shallow enough to be walked by recursion.
pub fn tokens(text: &str) -> Result<TokenStream, String> {
    let tokens = without_shebang(text)
        .parse::<TokenStream>()
        .map_err(|error| complaint(error.into()))?;
    if nests_deeper_than(tokens.clone(), MAX_NESTING) {
        return Err(format!("brackets nest more than {MAX_NESTING} deep"));
    }
    Ok(tokens)
}

/// Such methods are for the language to call, and are never a problem's operations.
fn implements_standard_trait(block: &syn::ItemImpl) -> bool {
    const TRAITS: [&str; 10] = [
        "Clone",
        "Debug",
        "Default",
        "Display",
        "Drop",
        "From",
        "Hash",
        "Ord",
        "PartialEq",
        "PartialOrd",
    ];
    let name = block
        .trait_
        .as_ref()
        .and_then(|(path, _)| path.segments.last());
    name.is_some_and(|name| TRAITS.iter().any(|standard| name.ident == standard))
}

fn nests_deeper_than(tokens: TokenStream, levels: usize) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Group(group) => levels == 0 || nests_deeper_than(group.stream(), levels - 1),
        _ => false,
    })
}

fn declare(items: &[Item], declared: &mut HashSet<String>) {
    for item in items.iter().filter(|item| !standalone::is_for_tests(item)) {
        let name = match item {
            Item::Struct(item) => &item.ident,
            Item::Enum(item) => &item.ident,
            Item::Type(item) => &item.ident,
            Item::Trait(item) => &item.ident,
            Item::Mod(syn::ItemMod {
                ident,
                content: Some((_, items)),
                ..
            }) => {
                declare(items, declared);
                ident
            }
            Item::Mod(module) if standalone::has_file(module) => &module.ident,
            _ => continue,
        };
        declared.insert(name.to_string());
    }
}

fn collect_words(
    tokens: TokenStream,
    words: &mut HashSet<String>,
    path_roots: &mut HashSet<String>,
) {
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
            TokenTree::Punct(punct)
                if punct.as_char() == ':' && punct.spacing() == Spacing::Joint =>
            {
                path_roots.extend(before)
            }
            _ => {}
        }
    }
}

fn declaration(
    text: &str,
    owner: Option<&str>,
    visibility: &Visibility,
    signature: &Signature,
    body: &syn::Block,
) -> Declaration {
    let mut uses = HashSet::new();
    collect_words(
        body_of(text, body).parse().unwrap_or_default(),
        &mut uses,
        &mut HashSet::new(),
    );
    let mut params = Vec::new();
    for input in &signature.inputs {
        if let FnArg::Typed(typed) = input {
            params.push(parameter(params.len(), typed));
        }
    }
    let returns = if let ReturnType::Type(_, ty) = &signature.output {
        our_type(ty)
    } else {
        Ok(Type::Void)
    };
    let (name, start) = (
        signature.ident.unraw().to_string(),
        signature.ident.span().byte_range().start,
    );
    Declaration {
        is_constructor: owner.is_some() && signature.ident == "new",
        is_public: !matches!(visibility, Visibility::Inherited),
        takes_self: signature.receiver().is_some(),
        uses,
        is_placeholder: body.stmts.iter().all(is_to_do),
        ..Declaration::new(owner, &name, start, params, returns)
    }
}

fn body_of<'a>(text: &'a str, block: &syn::Block) -> &'a str {
    text.get(block.brace_token.span.join().byte_range())
        .unwrap_or_default()
}

fn is_to_do(statement: &syn::Stmt) -> bool {
    let (syn::Stmt::Macro(syn::StmtMacro { mac, .. })
    | syn::Stmt::Expr(syn::Expr::Macro(syn::ExprMacro { mac, .. }), _)) = statement
    else {
        return false;
    };
    mac.path.is_ident("todo") || mac.path.is_ident("unimplemented")
}

fn parameter(index: usize, typed: &syn::PatType) -> DeclaredParam {
    let name = match &*typed.pat {
        Pat::Ident(pattern) => pattern.ident.unraw().to_string(),
        _ => format!("arg{index}"),
    };
    let (passing, borrowed) = match &*typed.ty {
        syn::Type::Reference(to) if to.mutability.is_some() => (Passing::Mutable, Some(&*to.elem)),
        syn::Type::Reference(to) => (Passing::Shared, Some(&*to.elem)),
        _ => (Passing::Value, None),
    };
    // The compiler cannot infer what owns a borrowed slice or `str`.
    let spelling = match borrowed {
        Some(syn::Type::Slice(_)) => "::std::vec::Vec<_>",
        Some(ty) if last_segment(ty).is_some_and(|segment| segment.ident == "str") => {
            "::std::string::String"
        }
        _ => "_",
    };
    DeclaredParam {
        name,
        ty: our_type(&typed.ty),
        passing,
        spelling: spelling.to_owned(),
    }
}

fn last_segment(ty: &syn::Type) -> Option<&syn::PathSegment> {
    if let syn::Type::Path(path) = ty {
        path.path.segments.last()
    } else {
        None
    }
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
        "Vec" => inner()?.list_of(),
        "Option" | "Rc" | "RefCell" | "Box" => match inner()? {
            node @ Type::Node(_) => node,
            _ => return Err(name),
        },
        // `TreeLink` is the usual alias for a link to a `TreeNode`.
        class => Type::of_class(&class.replace("Link", "Node")).ok_or(name.clone())?,
    })
}
