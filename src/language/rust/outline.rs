//! Parses a Rust file into its *outline*: the functions and types that it declares, and the names
//! that it uses.

use std::collections::HashSet;

use syn::{ImplItem, Item};

use super::functions::{last_path_segment, to_declaration};
use super::standalone;
use super::tokens::{CodeWords, block_text, comment_out_shebang, describe_syntax_error, tokenize};
use crate::language::declaration::Declaration;

/// The methods of these traits are left out of the outline, because a problem never asks for them.
const STANDARD_TRAITS: [&str; 10] = [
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

pub struct RustOutline {
    /// The top-level functions, and the functions in `impl` blocks. `main` is not among them.
    pub functions: Vec<Declaration>,
    /// The file's own `main`, if it has one.
    pub main: Option<Declaration>,
    /// The file's text without its tests, its `main`, and the other items that the `standalone`
    /// module removes. The remaining code is at the same byte offsets as before.
    pub standalone_text: String,
    /// The names of the user's types, traits, modules and crates.
    declared_names: HashSet<String>,
    /// The names and keywords in all the code that is compiled, including the other files.
    words: CodeWords,
}

/// Describes the code that a file is compiled with. The default is a file that stands alone.
#[derive(Default)]
pub struct CrateContext<'a> {
    /// The texts of the other files in the crate, such as the file's modules.
    pub other_texts: &'a [String],
    /// The names of the crates in `verdikt.toml`.
    pub crate_names: &'a [String],
    /// Whether the file's own `main` is compiled, as it is in a program that reads stdin.
    pub keeps_main: bool,
}

impl RustOutline {
    /// Parses a file. The error describes the first syntax error.
    pub fn parse(text: &str, context: &CrateContext) -> Result<Self, String> {
        let mut text = comment_out_shebang(text);
        let mut tokens = tokenize(&text)?;
        if standalone::remove_trailing_doc_comments(&mut text, tokens.clone()) {
            tokens = tokenize(&text)?;
        }
        let file: syn::File = syn::parse2(tokens).map_err(describe_syntax_error)?;

        let mut declared_names: HashSet<String> = context.crate_names.iter().cloned().collect();
        collect_declared_names(&file.items, &mut declared_names);
        let mut words = CodeWords::default();
        for other_text in context.other_texts {
            // A syntax error in another file is left for the compiler to report.
            let Ok(other_tokens) = tokenize(other_text) else {
                continue;
            };
            if let Ok(other_file) = syn::parse2::<syn::File>(other_tokens.clone()) {
                collect_declared_names(&other_file.items, &mut declared_names);
            }
            words.add_tokens(other_tokens);
        }
        let standalone_text = standalone::make_standalone(&text, &file, &declared_names);
        words.add_text(&standalone_text);

        let mut outline = Self {
            functions: Vec::new(),
            main: None,
            standalone_text,
            declared_names,
            words,
        };
        for item in &file.items {
            outline.add_functions(&text, item, context);
        }
        Ok(outline)
    }

    /// Adds the functions of one top-level item. `text` is the source that the item was parsed
    /// from.
    fn add_functions(&mut self, text: &str, item: &Item, context: &CrateContext) {
        match item {
            Item::Fn(main) if main.sig.ident == "main" => {
                if context.keeps_main {
                    self.words.add_text(block_text(text, &main.block));
                }
                self.main = Some(to_declaration(
                    text,
                    None,
                    &main.vis,
                    &main.sig,
                    &main.block,
                ));
            }
            _ if standalone::should_remove(item, &self.declared_names) => {}
            Item::Fn(function) => {
                let declaration =
                    to_declaration(text, None, &function.vis, &function.sig, &function.block);
                self.functions.push(declaration);
            }
            Item::Impl(block) if !implements_standard_trait(block) => self.add_methods(text, block),
            _ => {}
        }
    }

    fn add_methods(&mut self, text: &str, block: &syn::ItemImpl) {
        let owner = last_path_segment(&block.self_ty).map(|segment| segment.ident.to_string());
        let owner = owner.as_deref();
        for member in &block.items {
            if let ImplItem::Fn(method) = member {
                let declaration =
                    to_declaration(text, owner, &method.vis, &method.sig, &method.block);
                self.functions.push(declaration);
            }
        }
    }

    /// Returns whether the user has a type, a trait, a module or a crate with this name.
    pub fn declares(&self, name: &str) -> bool {
        self.declared_names.contains(name)
    }

    /// Returns whether the code has this word, outside its comments and strings.
    pub fn mentions(&self, word: &str) -> bool {
        self.words.all.contains(word)
    }

    /// Returns whether the code uses this name in the way that it would use a crate's name.
    pub fn may_use_crate(&self, name: &str) -> bool {
        self.words.possible_crates.contains(name)
    }
}

fn implements_standard_trait(block: &syn::ItemImpl) -> bool {
    if let Some((trait_path, _)) = &block.trait_
        && let Some(segment) = trait_path.segments.last()
    {
        return STANDARD_TRAITS.iter().any(|name| segment.ident == name);
    }
    false
}

/// Adds the names of the types, traits and modules among `items`, also from inside inline modules.
fn collect_declared_names(items: &[Item], names: &mut HashSet<String>) {
    for item in items {
        if standalone::is_test_code(item) {
            continue;
        }
        let name = match item {
            Item::Struct(item) => &item.ident,
            Item::Enum(item) => &item.ident,
            Item::Type(item) => &item.ident,
            Item::Trait(item) => &item.ident,
            Item::Mod(module) => {
                if let Some((_, inner_items)) = &module.content {
                    collect_declared_names(inner_items, names);
                } else if !standalone::module_file_exists(module) {
                    continue;
                }
                &module.ident
            }
            _ => continue,
        };
        names.insert(name.to_string());
    }
}
