//! Builds Rust solutions.
//!
//! Each solution becomes the root file of its own crate, and is compiled with plain rustc.
//! A solution to a function or class problem goes through these steps:
//!
//! 1. The paths of its modules and included files are made absolute (`file_references`).
//! 2. It is parsed (`outline`), and the items that need the rest of the user's repository are
//!    removed (`standalone`).
//! 3. The crates that it uses are built (`crates`).
//! 4. A generated `main`, called the *glue*, is appended (`glue`). The glue also imports the types
//!    that LeetCode supplies, such as `TreeNode` (`supplied`).
//! 5. It is compiled, and linked with the *driver* (`rustc`). The driver is a library that reads
//!    arguments from verdikt, and sends back the answers.
//!
//! A *whole program*, which has its own `main` and reads stdin, keeps all of its items, and gets no
//! glue. It is linked with a smaller driver, which only reports a failed allocation or a crash.
//!
//! An *adapter* is an optional source file of the problem, which supplies code to the solution or
//! calls the solution.

pub mod crates;
mod file_references;
mod functions;
mod glue;
mod outline;
mod rustc;
mod skeleton;
mod standalone;
mod supplied;
mod tokens;

use std::path::PathBuf;

pub use self::supplied::prelude;

use self::crates::BuiltCrates;
use self::outline::{CrateContext, RustOutline};
use self::rustc::{EXECUTABLE, SolutionCrate, writes_stack_trace};
use super::builder::Builder;
use super::config::CrateDependency;
use super::declaration::Declaration;
use super::error::{BuildError, BuildResult};
use super::request::{BuildPurpose, BuildRequest};
use super::skeleton::Skeletons;
use super::toolchain::ToolSpec;
use super::{DebuggerKind, Language, LanguageInfo, driver_files};
use crate::error::Error;
use crate::model::{GENERIC_NODE_NAME, Signature};
use crate::worker::{Program, Runtime};

const DRIVER_FILES: &[(&str, &str)] = driver_files![
    "driver.rs",
    "heap.rs",
    "nodes.rs",
    "program.rs",
    "trace.rs",
    "wire.rs"
];

const RUSTC: ToolSpec = ToolSpec {
    section: "rust",
    variable: "VERDIKT_RUSTC",
    names: &["rustc"],
    version_arguments: &["-vV"],
    package: "Rust",
    min_version: None,
};

/// The Rust language.
pub struct Rust;

impl Language for Rust {
    fn info(&self) -> &LanguageInfo {
        &LanguageInfo {
            extensions: &["rs"],
            import_extensions: &[],
            tools: &[RUSTC],
            line_comment: "//",
            empty_program: "fn main() {}",
            is_rust: true,
        }
    }

    fn debugger_kind(&self) -> Option<DebuggerKind> {
        Some(DebuggerKind::Native)
    }

    /// Returns the sources of the user's own crates. Every solution needs all of them, because the
    /// crates in `verdikt.toml` are built together before any solution.
    fn unlisted_files(
        &self,
        builder: &Builder,
        _request: &BuildRequest,
    ) -> BuildResult<Vec<PathBuf>> {
        match build_configured_crates(builder)? {
            Some(crates) => Ok(crates.source_files(&builder.root)),
            None => Ok(Vec::new()),
        }
    }

    fn skeletons(&self) -> Option<&dyn Skeletons> {
        Some(&skeleton::RustSkeletons)
    }

    fn declarations(&self, text: &str) -> Result<Vec<Declaration>, String> {
        let outline = parse_single_file(text)?;
        let mut functions = outline.functions;
        if let Some(main) = outline.main {
            functions.push(main);
        }
        Ok(functions)
    }

    fn check_signature(&self, text: &str, signature: &Signature) -> Result<(), String> {
        glue::matcher(&parse_single_file(text)?).match_signature(signature)?;
        Ok(())
    }

    fn build(&self, builder: &Builder, request: &BuildRequest) -> BuildResult<Program> {
        let folder = builder.root.join(request.source_folder());
        let source = file_references::resolve(&request.source.text, &folder);
        let mut solution = SolutionCrate::new(builder, request, source.text)?;
        complete_crate(&mut solution, builder, request, source.other_texts)?;

        let hints = missing_module_hints(&source.missing_modules, request);
        let build = solution
            .build()
            .map_err(|error| error.map_output(|output| hints + &output))?;
        let command = vec![build.path(EXECUTABLE).into()];
        let mut program = request.program(build, command, Runtime::default());
        program.lacks_symbols = request.purpose != BuildPurpose::Debugging;
        Ok(program)
    }
}

/// Parses a file without its modules or crates. The error is a message for the user.
fn parse_single_file(text: &str) -> Result<RustOutline, String> {
    RustOutline::parse(text, &CrateContext::default())
        .map_err(|message| format!("{message}; correct the syntax"))
}

/// Builds the crates in `verdikt.toml`. Returns `None` if that file lists none.
fn build_configured_crates(builder: &Builder) -> BuildResult<Option<BuiltCrates>> {
    if builder.config.crates.is_empty() {
        return Ok(None);
    }
    let rustc = builder.tool(&RUSTC)?;
    crates::build(builder, &rustc, &builder.config.crates).map(Some)
}

/// Adds all that a solution needs besides its own text: crates, the glue and the driver.
/// `other_texts` are the texts of the solution's modules.
fn complete_crate(
    solution: &mut SolutionCrate,
    builder: &Builder,
    request: &BuildRequest,
    mut other_texts: Vec<String>,
) -> BuildResult<()> {
    // The name by which code refers to a crate is known only after the crate is built. So these
    // crates must be built even to find out whether this solution uses them.
    let configured_crates = build_configured_crates(builder)?;
    let mut crate_names = Vec::new();
    if let Some(crates) = &configured_crates {
        crate_names.extend(crates.libraries.iter().map(|(name, _)| name.clone()));
    }
    if let Some(adapter) = request.adapter() {
        other_texts.push(adapter.text.clone());
    }
    // This looks for an attribute such as `#[link(name = "m")]`.
    solution.may_link_native_library = solution.root_text.contains("[link")
        || other_texts.iter().any(|text| text.contains("[link"));

    let context = CrateContext {
        other_texts: &other_texts,
        crate_names: &crate_names,
        keeps_main: request.is_whole_program(),
    };
    let outline = match RustOutline::parse(&solution.root_text, &context) {
        Ok(outline) => outline,
        // verdikt's parser has failed. But a whole program needs no glue, so it is compiled as it
        // is, and rustc decides whether it is valid.
        Err(_) if request.is_whole_program() => {
            if let Some(crates) = configured_crates {
                solution.link(crates);
            }
            return Ok(());
        }
        Err(message) => return Err(explain_syntax_error(solution, request, &message)),
    };

    if let Some(crates) = configured_crates
        && crate_names.iter().any(|name| outline.mentions(name))
    {
        solution.link(crates);
    }
    link_supplied_crates(solution, builder, &outline)?;
    if !request.is_whole_program() {
        add_glue(solution, request, &outline)?;
    }
    link_driver(solution, request, &outline)
}

/// Returns the error for a solution that verdikt cannot parse. rustc explains a syntax error best,
/// so the parser's own message is used only if rustc accepts the file.
fn explain_syntax_error(
    solution: &mut SolutionCrate,
    request: &BuildRequest,
    parser_message: &str,
) -> BuildError {
    // Without the glue there is no `main`, so the file is compiled as a library.
    solution.flags.push("--crate-type=lib".to_owned());
    match solution.build() {
        Ok(_) => request.compile_error(parser_message),
        Err(error) => error.map_output(keep_only_syntax_errors),
    }
}

/// Cuts rustc's output at the first error that has a code, such as `error[E0412]`.
///
/// Syntax errors have no code, and come first. The later errors would only be about the names that
/// the missing glue supplies.
fn keep_only_syntax_errors(mut output: String) -> String {
    if let Some(offset) = output.find("\nerror[E") {
        output.truncate(offset);
    }
    output
}

/// Links the solution with those of LeetCode's crates, such as `rand`, that it uses.
fn link_supplied_crates(
    solution: &mut SolutionCrate,
    builder: &Builder,
    outline: &RustOutline,
) -> BuildResult<()> {
    for (name, version) in supplied::CRATES {
        if outline.may_use_crate(name) && !outline.declares(name) {
            let dependency = CrateDependency {
                name: name.to_owned(),
                specification: format!("\"{version}\""),
                line: None,
            };
            let crates = crates::build(builder, &solution.rustc, &[dependency])?;
            solution.link(crates);
        }
    }
    Ok(())
}

/// Adds the glue, the problem's adapter and the supplied types to a function or class solution.
fn add_glue(
    solution: &mut SolutionCrate,
    request: &BuildRequest,
    outline: &RustOutline,
) -> BuildResult<()> {
    let mut adapter_outline = None;
    if let Some(adapter) = request.adapter() {
        let parsed = parse_single_file(&adapter.text)
            .map_err(|message| Error::at(&adapter.path, message))?;
        solution.adapter_text = glue::adapter_module(&parsed);
        adapter_outline = Some(parsed);
    }
    let plan = glue::matcher(outline).plan(adapter_outline.as_ref().map(glue::matcher), request)?;

    // LeetCode calls several different types `Node`. But if the file also uses verdikt's own name
    // for the type, then `Node` is the file's own alias, and verdikt need not supply it.
    let type_called_node = match plan.type_called_node() {
        Some(node) if !outline.mentions(node.name) => Some(node),
        _ => None,
    };
    if let Some(node) = type_called_node
        && !outline.declares(GENERIC_NODE_NAME)
    {
        solution.prelude_text += &supplied::node_struct(GENERIC_NODE_NAME, node);
    }
    solution.glue_text = glue::generate(&plan, type_called_node, request)?;
    solution.root_text = format!("{}\ninclude!(\"glue.rs\");\n", outline.standalone_text);

    // The flag `without` leaves a supplied type out, if the solution does not use the type or
    // declares the type itself.
    for name in supplied::type_names() {
        let is_needed = outline.mentions(name) && !outline.declares(name);
        if !is_needed {
            solution.flags.push(format!("--cfg=without=\"{name}\""));
        }
    }
    Ok(())
}

/// Links the solution with the kind of driver that it needs. A whole program may need none.
fn link_driver(
    solution: &mut SolutionCrate,
    request: &BuildRequest,
    outline: &RustOutline,
) -> BuildResult<()> {
    // The driver watches the heap through its own global allocator. It does not do so in a
    // benchmark, because that costs time. Nor can it if the solution has a global allocator,
    // because a program can have only one.
    let watches_heap =
        request.purpose != BuildPurpose::Timing && !outline.mentions("global_allocator");
    if !request.is_whole_program() {
        let mode_flag = if watches_heap {
            "--cfg=judging"
        } else {
            "--cfg=timing"
        };
        return solution.link_driver("driver.rs", mode_flag);
    }

    let mode_flag = if watches_heap {
        "--cfg=program"
    } else if writes_stack_trace(request) {
        // This driver only writes the stack trace, and leaves the allocator alone.
        "--cfg=own_heap"
    } else {
        return Ok(());
    };
    // rustc links a crate only if the code refers to it.
    solution.root_text += "\nextern crate verdikt_driver as _;\n";
    solution.link_driver("program.rs", mode_flag)
}

/// Returns a line of text for each module file that is missing, to put above rustc's errors.
fn missing_module_hints(missing_modules: &[String], request: &BuildRequest) -> String {
    let folder = request.source_folder().display();
    let mut hints = String::new();
    for path in missing_modules {
        hints += &format!("hint: cannot find `{path}` relative to {folder}\n");
    }
    hints
}
