//! Builds C++ solutions.
//!
//! If the problem asks for a function or a class, as on LeetCode, one file is compiled. It has
//! these parts, in order:
//!
//! 1. the standard library, from a precompiled header (`compiler`);
//! 2. the classes that LeetCode supplies, such as `TreeNode` (`node_classes`);
//! 3. the user's text;
//! 4. the *glue*, which lists the solution's functions (`glue`).
//!
//! The result is linked with the *driver*, which has `main`, reads the arguments from verdikt, and
//! calls the solution through the glue. The precompiled header and the driver are built only once,
//! so an edit costs little more than compiling the user's own code.
//!
//! A *whole program* has its own `main`, and gets neither the supplied classes nor glue.
//!
//! An *outline* holds a file's tokens, classes and functions. An *adapter* is an optional source
//! file of the problem, which supplies code to the solution or calls the solution.

mod compiler;
pub(super) mod debug_flags;
mod executable;
mod glue;
mod includes;
mod linker;
mod node_classes;
mod recursive_lambdas;
mod skeleton;
pub(super) mod syntax;
mod variable_arrays;

use std::path::PathBuf;

use regex_lite::Regex;

pub(super) use self::glue::with_line_directives;

use self::compiler::CppCompiler;
use self::executable::{CppExecutable, EXECUTABLE};
use self::node_classes::NodeClass;
use self::syntax::SYNTAX;
use super::builder::Builder;
use super::cache::Build;
use super::call_plan::CallPlan;
use super::declaration::Declaration;
use super::error::{BuildError, BuildResult};
use super::outline::Outline;
use super::request::{BuildPurpose, BuildRequest};
use super::skeleton::Skeletons;
use super::toolchain::ToolSpec;
use super::{DebuggerKind, Language, LanguageInfo, driver_files};
use crate::model::{GENERIC_NODE_NAME, NODE_TYPES, Signature, Type};
use crate::worker::{Program, Runtime};

const DRIVER_FILES: &[(&str, &str)] = driver_files![
    "prelude.hpp",
    "checked_bits.hpp",
    "driver.cpp",
    "driver.hpp",
    "heap.hpp",
    "nodes.hpp",
    "program.cpp",
    "recursive.hpp",
    "supplied.hpp",
    "testlib.hpp",
    "trace.c",
    "trace.hpp",
    "values.hpp",
    "view.hpp",
    "wire.cpp",
    "wire.hpp",
    "fallback/bits/stdc++.h"
];

const CXX: ToolSpec = ToolSpec {
    section: "cpp",
    variable: "VERDIKT_CXX",
    names: &["g++", "clang++"],
    version_arguments: &["--version"],
    package: "g++ or clang++",
    min_version: None,
};

/// The C++ language.
pub struct Cpp;

impl Language for Cpp {
    fn info(&self) -> &LanguageInfo {
        &LanguageInfo {
            extensions: &["cpp", "cc", "cxx", "c++"],
            import_extensions: &["h", "hh", "hpp", "hxx", "inc", "ipp"],
            tools: &[CXX],
            line_comment: "//",
            empty_program: "int main() {}",
            is_rust: false,
        }
    }

    fn debugger_kind(&self) -> Option<DebuggerKind> {
        Some(DebuggerKind::Native)
    }

    /// Returns no files, because the compiler and the linker list all that they read.
    fn unlisted_files(
        &self,
        _builder: &Builder,
        _request: &BuildRequest,
    ) -> BuildResult<Vec<PathBuf>> {
        Ok(Vec::new())
    }

    fn skeletons(&self) -> Option<&dyn Skeletons> {
        Some(&skeleton::CppSkeletons)
    }

    fn declarations(&self, text: &str) -> Result<Vec<Declaration>, String> {
        Ok(Outline::parse(text, &SYNTAX).into_declarations())
    }

    fn check_signature(&self, text: &str, signature: &Signature) -> Result<(), String> {
        Outline::parse(text, &SYNTAX)
            .matcher()
            .match_signature(signature)?;
        Ok(())
    }

    fn build(&self, builder: &Builder, request: &BuildRequest) -> BuildResult<Program> {
        let compiler = CppCompiler::new(builder, request)?;
        let outline = Outline::parse(&request.source.text, &SYNTAX);
        let build = if request.is_whole_program() {
            build_whole_program(&compiler, request, &outline)?
        } else {
            build_with_glue(&compiler, request, &outline)?
        };
        let command = vec![build.path(EXECUTABLE).into()];
        let mut program = request.program(build, command, Runtime::default());
        debug_flags::record_missing_features(&mut program, request);
        Ok(program)
    }
}

fn build_whole_program(
    compiler: &CppCompiler,
    request: &BuildRequest,
    outline: &Outline,
) -> BuildResult<Build> {
    let text = match request.purpose {
        BuildPurpose::Helper => hide_extra_arguments_from_testlib(&request.source.text),
        _ => request.source.text.clone(),
    };
    let mut precompiled_header = None;
    if includes::starts_with_bits_header(outline) {
        precompiled_header = Some(compiler.precompiled_header()?);
    }
    let executable = CppExecutable {
        compiler,
        request,
        text: &with_line_directives(&request.display_path(), &text),
        precompiled_header: precompiled_header.as_ref(),
        driver: &compiler.driver_object("program.cpp", "-DVERDIKT_PROGRAM")?,
        // Variable-length arrays are rewritten for g++ only in a function or a class.
        may_rewrite_arrays: false,
    };
    executable.build()
}

/// Rewrites the call that starts testlib, the usual library for checkers, so that testlib does not
/// see the checker's own extra arguments. testlib would treat the first of them as the path of a
/// report file, and write to that file.
fn hide_extra_arguments_from_testlib(text: &str) -> String {
    let call = Regex::new(
        r"(registerTestlibCmd|registerInteraction)[ \t]*\([ \t]*(\w+)[ \t]*,[ \t]*(\w+)[ \t]*\)",
    )
    .expect("the pattern is valid");
    call.replace_all(text, "${1}(verdikt_testlib_count($2, $3), $3)")
        .into_owned()
}

/// Builds a solution to a function or class problem.
fn build_with_glue(
    compiler: &CppCompiler,
    request: &BuildRequest,
    outline: &Outline,
) -> BuildResult<Build> {
    let user_text = recursive_lambdas::wrap_in_macros(&request.source.text, outline);
    let mut user_text = with_line_directives(&request.display_path(), &user_text);
    let mut adapter_outline = None;
    if let Some(adapter) = request.adapter() {
        let parsed = Outline::parse(&adapter.text, &SYNTAX);
        user_text = glue::insert_into_adapter(&user_text, adapter, &parsed);
        adapter_outline = Some(parsed);
    }
    let adapter_matcher = adapter_outline.as_ref().map(Outline::matcher);
    // `plan` and `glue` may be errors, which are returned only at the end of this function.
    let plan = outline.matcher().plan(adapter_matcher, request);
    let classes = needed_node_classes(request, outline, plan.as_ref().ok());
    let glue = plan.and_then(|plan| glue::generate(&plan, outline, request));

    let local_headers = read_local_headers(compiler.builder, request, outline);
    let precompiled_header = compiler.precompiled_header()?;
    let driver = compiler.driver_object("driver.cpp", driver_define(request))?;
    // `visible_names` are the supplied classes that the solution can use without a namespace.
    let compile = |visible_names: &[&str]| {
        let preamble = node_classes::preamble(&classes, visible_names);
        let glue = glue.as_deref().unwrap_or(glue::EMPTY_GLUE);
        let executable = CppExecutable {
            compiler,
            request,
            text: &[&preamble, &user_text, glue].concat(),
            precompiled_header: Some(&precompiled_header),
            driver: &driver,
            // Variable-length arrays are rewritten for g++ only if every use of them is visible. A
            // macro in one of the user's headers could hide a use.
            may_rewrite_arrays: local_headers.is_empty(),
        };
        executable.build()
    };

    let build = compile_with_missing_classes(&classes, outline, &local_headers, &compile)?;

    // This returns the error of `glue`, such as a missing function, now that the file has compiled.
    // A syntax error can hide a function from the outline, so the compiler's errors must come
    // first.
    glue?;
    Ok(build)
}

/// Calls `compile` with the names of the classes, such as `TreeNode`, that verdikt must supply
/// because the user's code does not define them.
///
/// The user's own definitions may be inside an `#ifdef` that is false here. So after a compile
/// error, a second attempt supplies all of the classes. If that fails too, the first error is
/// returned.
fn compile_with_missing_classes(
    classes: &[NodeClass],
    outline: &Outline,
    local_headers: &[String],
    compile: &dyn Fn(&[&str]) -> BuildResult<Build>,
) -> BuildResult<Build> {
    let mut all_names: Vec<&str> = classes.iter().map(|class| class.name).collect();
    all_names.push("NestedInteger");
    let mut missing_names = all_names.clone();
    missing_names.retain(|name| {
        outline.class(name).is_none() && !includes::any_defines_class(local_headers, name)
    });
    let result = compile(&missing_names);
    if matches!(result, Err(BuildError::Compile(_)))
        && missing_names != all_names
        && let Ok(build) = compile(&all_names)
    {
        return Ok(build);
    }
    result
}

/// Returns the classes for nodes of trees, lists and graphs that a solution may need. The others
/// are left out, because each class adds to the time of every build.
fn needed_node_classes(
    request: &BuildRequest,
    outline: &Outline,
    plan: Option<&CallPlan>,
) -> Vec<NodeClass> {
    let mut classes = Vec::new();
    for node in NODE_TYPES {
        if node.is_standard() || request.interface.uses_type(&Type::Node(node)) {
            classes.push(NodeClass {
                name: node.name,
                node,
            });
        }
    }
    // LeetCode calls several of these types just `Node`, so verdikt may supply that name too. But
    // the solution may define it itself, as in `using Node = X;` or `typedef X Node;`.
    let has_node_alias = outline
        .tokens
        .windows(2)
        .any(|pair| pair[0].text == GENERIC_NODE_NAME && matches!(pair[1].text, "=" | ";"));
    if !has_node_alias && let Some(node) = plan.and_then(CallPlan::type_called_node) {
        classes.push(NodeClass {
            name: GENERIC_NODE_NAME,
            node,
        });
    }
    classes
}

/// Returns the texts of the user's own headers that the solution includes.
fn read_local_headers(builder: &Builder, request: &BuildRequest, outline: &Outline) -> Vec<String> {
    let mut folders = vec![builder.root.join(request.source_folder())];
    if let Some(settings) = builder.config.tools.get(CXX.section) {
        folders.extend(
            settings
                .include
                .iter()
                .map(|folder| builder.root.join(folder)),
        );
    }
    includes::read_local_headers(outline, &folders)
}

/// Returns the `-D` flag that chooses whether the driver counts heap memory.
fn driver_define(request: &BuildRequest) -> &'static str {
    // The driver counts by replacing `new`, and `VERDIKT_TIMING` turns that off. Counting would
    // slow a benchmark down, and would conflict with the address sanitizer, which replaces `new`
    // too.
    if request.purpose == BuildPurpose::Timing || request.sanitizes {
        "-DVERDIKT_TIMING"
    } else {
        "-DVERDIKT_JUDGING"
    }
}
