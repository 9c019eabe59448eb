//! Builds Java solutions.
//!
//! The JVM always starts in verdikt's *driver*, which is compiled once and cached. The driver loads
//! the solution's classes, and calls them by reflection, so no code has to be generated for the
//! calls. Its command-line arguments give the class and the methods to call.
//!
//! A *whole program* has its own `main` and reads its input as text, unlike a function or a class
//! on LeetCode. An *adapter* is an optional source file of the problem, which supplies code to the
//! solution or calls the solution. An *outline* holds a file's tokens, classes and functions.
//!
//! A search runs a whole program on very many inputs, and a new JVM for each input would take most
//! of the time. So such a program also gets a *warm command*, which starts one JVM for many runs.
//! `driver/warm/WarmWorker.java` explains how those runs are kept apart.

mod jdk;
mod rewrite;
mod skeleton;
mod syntax;
#[cfg(test)]
mod tests;

use std::ffi::OsString;
use std::path::PathBuf;

pub use self::jdk::{JAVA, JAVAC};

use self::jdk::{Jdk, WARM_JVM_FLAGS};
use self::rewrite::JavaPackage;
use self::syntax::SYNTAX;
use super::builder::Builder;
use super::cache::{Build, Recipe, StagingFolder};
use super::call_plan::CallPlan;
use super::declaration::Declaration;
use super::error::BuildResult;
use super::outline::Outline;
use super::request::{BuildPurpose, BuildRequest};
use super::skeleton::Skeletons;
use super::{DebuggerKind, Language, LanguageInfo, driver_files};
use crate::error::Error;
use crate::model::{GENERIC_NODE_NAME, NODE_TYPES, Signature};
use crate::worker::{Program, Runtime};

const DRIVER_FILES: &[(&str, &str)] = driver_files![
    "Answer.java",
    "Arguments.java",
    "Callee.java",
    "Driver.java",
    "FreshLoader.java",
    "NodeClass.java",
    "Source.java",
    "Watch.java",
    "WholeProgram.java",
    "Wire.java",
    "supplied/NestedInteger.java",
    "supplied/Pair.java",
    "warm/AllowedApi.java",
    "warm/ClassPatcher.java",
    "warm/StandardStreams.java",
    "warm/Substitutes.java",
    "warm/WarmLoader.java",
    "warm/WarmRun.java",
    "warm/WarmWorker.java"
];

/// The usual name of the solution's copy, without `.java`. A source that declares no class, as
/// Java 25 allows, gets a class with this name.
const DEFAULT_FILE_STEM: &str = "VerdiktSolution";

/// The name of the copy of the problem's adapter.
const ADAPTER_FILE: &str = "VerdiktAdapter.java";

/// The driver's main class for a problem that asks for a function or a class.
const FUNCTION_DRIVER: &str = "verdikt.Driver";

/// The driver's main class for a whole program.
const WHOLE_PROGRAM_DRIVER: &str = "verdikt.WholeProgram";

/// The driver's main class for running a whole program many times in one JVM.
const WARM_DRIVER: &str = "verdikt.WarmWorker";

/// The methods that lists and linked sets gained in Java 21.
const JAVA_21_LIST_METHODS: [&str; 7] = [
    "getFirst",
    "getLast",
    "removeFirst",
    "removeLast",
    "addFirst",
    "addLast",
    "reversed",
];

/// The Java language.
pub struct Java;

impl Language for Java {
    fn info(&self) -> &LanguageInfo {
        &LanguageInfo {
            extensions: &["java"],
            import_extensions: &[],
            tools: &[JAVAC, JAVA],
            line_comment: "//",
            empty_program: "class Main { public static void main(String[] words) {} }",
            is_rust: false,
        }
    }

    fn debugger_kind(&self) -> Option<DebuggerKind> {
        Some(DebuggerKind::Jvm)
    }

    fn skeletons(&self) -> Option<&dyn Skeletons> {
        Some(&skeleton::JavaSkeletons)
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
        let jdk = Jdk::find(builder)?;
        let driver = build_driver(builder, &jdk)?;
        let solution = JavaSolution::parse(request);
        let adapter_matcher = solution.adapter_outline.as_ref().map(Outline::matcher);
        let plan = solution.outline.matcher().plan(adapter_matcher, request);
        // `plan` is an error if a function is missing. That error is returned only after the file
        // has compiled, because a syntax error can hide a function from the outline.
        let classes = solution.compile(builder, &jdk, &driver, plan.as_ref().ok())?;

        let driver_arguments = if request.is_whole_program() {
            vec![solution.main_class()?]
        } else {
            solution.function_driver_arguments(&plan?)
        };
        let launch = JvmLaunch {
            class_path: [classes.folder.clone(), driver.folder],
            compiled_file: &solution.file_name,
            driver_arguments,
        };
        launch.into_program(&jdk, request, classes)
    }
}

/// Returns the `Program` for a jar that another compiler, such as Kotlin's, has made from a whole
/// program. `jar_name` is a file in `build`, and `compiled_file` is the name of the source's copy.
pub fn jar_program(
    builder: &Builder,
    request: &BuildRequest,
    mut build: Build,
    jar_name: &str,
    compiled_file: &str,
) -> BuildResult<Program> {
    let jdk = Jdk::find(builder)?;
    let driver = build_driver(builder, &jdk)?;
    let jar = build.path(jar_name);
    build.files.extend(driver.files);
    let launch = JvmLaunch {
        class_path: [jar.clone(), driver.folder],
        compiled_file,
        driver_arguments: vec![jar.into()],
    };
    launch.into_program(&jdk, request, build)
}

/// Compiles the driver together with the classes that it supplies, such as `TreeNode`.
fn build_driver(builder: &Builder, jdk: &Jdk) -> BuildResult<Build> {
    let mut node_files = Vec::new();
    for node in NODE_TYPES {
        let text = rewrite::node_class(node, "verdikt.supplied.", node.name);
        node_files.push((format!("supplied/{}.java", node.name), text));
    }
    let mut files = DRIVER_FILES.to_vec();
    files.extend(borrow_files(&node_files));
    let recipe = Recipe {
        label: "java-driver",
        files: &files,
        settings: &[
            &jdk.javac.cache_key,
            jdk.release_flag.as_deref().unwrap_or_default(),
        ],
        needs: &[],
    };
    builder.cache.get_or_build_shared(&recipe, &|staging| {
        // Without this flag, the code that joins strings would add 30 ms to every start of the JVM.
        let flags = ["-XDstringConcat=inline".to_owned()];
        jdk.compile(staging, &files, staging.folder, &flags)
    })
}

fn borrow_files(files: &[(String, String)]) -> Vec<(&str, &str)> {
    files
        .iter()
        .map(|(name, text)| (name.as_str(), text.as_str()))
        .collect()
}

/// A Java solution whose declarations have been read.
struct JavaSolution<'a> {
    request: &'a BuildRequest<'a>,
    outline: Outline<'a>,
    /// The outline of the problem's adapter, if the problem has one for Java.
    adapter_outline: Option<Outline<'a>>,
    package: JavaPackage,
    /// The name under which the solution's copy is compiled.
    file_name: String,
}

impl<'a> JavaSolution<'a> {
    fn parse(request: &'a BuildRequest<'a>) -> Self {
        let outline = Outline::parse(&request.source.text, &SYNTAX);
        // A debugger finds the source by the name of the compiled file, so a build for debugging
        // keeps the user's file name. The exception is a source without a class. Its class is named
        // after the file, and must have the default name.
        let keeps_own_name =
            request.purpose == BuildPurpose::Debugging && !has_top_level_main(&outline);
        let file_name = match request.source.path.file_stem() {
            Some(stem) if keeps_own_name => format!("{}.java", stem.display()),
            _ => format!("{DEFAULT_FILE_STEM}.java"),
        };
        Self {
            request,
            adapter_outline: request
                .adapter()
                .map(|adapter| Outline::parse(&adapter.text, &SYNTAX)),
            package: JavaPackage::find(&outline),
            outline,
            file_name,
        }
    }

    /// Compiles the solution, or takes its classes from the cache. `plan` is `None` if the
    /// problem's functions were not found.
    fn compile(
        &self,
        builder: &Builder,
        jdk: &Jdk,
        driver: &Build,
        plan: Option<&CallPlan>,
    ) -> BuildResult<Build> {
        let files = self.files_to_compile(plan);
        let files = borrow_files(&files);
        let flags = jdk.compile_flags(self.request);
        let recipe = Recipe {
            label: "java",
            files: &files,
            settings: &[&flags.join(" ")],
            needs: &[driver],
        };
        builder.cache.get_or_build(&recipe, &|staging| {
            jdk.compile(staging, &files, &driver.folder, &flags)
                .map_err(|error| {
                    error.map_output(|output| self.rewrite_errors(&output, staging, jdk))
                })
        })
    }

    /// Returns the name and the text of each file to compile. These are the solution's copy, a
    /// class `Node` if the solution needs one, and the adapter if the problem has one.
    fn files_to_compile(&self, plan: Option<&CallPlan>) -> Vec<(String, String)> {
        let mut files = Vec::new();
        let mut extra_class = None;
        if self.outline.class(GENERIC_NODE_NAME).is_none()
            && let Some(node) = plan.and_then(CallPlan::type_called_node)
        {
            let text = rewrite::node_class(node, &self.package.prefix, GENERIC_NODE_NAME);
            files.push(("supplied/Node.java".to_owned(), text));
            extra_class = Some(GENERIC_NODE_NAME);
        }
        if let Some(adapter) = self.request.adapter()
            && let Some(outline) = &self.adapter_outline
        {
            let text = rewrite::prepare_adapter(&adapter.text, outline, &self.package);
            files.push((ADAPTER_FILE.to_owned(), text));
        }
        let original = &self.request.source.text;
        let text = if self.request.is_whole_program() {
            rewrite::prepare_whole_program(original, &self.outline)
        } else {
            rewrite::prepare_solution(original, &self.outline, extra_class)
        };
        files.insert(0, (self.file_name.clone(), text));
        files
    }

    /// Rewrites the compiler's output, so that it shows the user's own files and not their copies.
    fn rewrite_errors(&self, output: &str, staging: &StagingFolder, jdk: &Jdk) -> String {
        let mut output = rewrite::hide_added_imports(output);
        for (copy_name, user_path) in user_files(self.request, &self.file_name) {
            output = output.replace(&*staging.path(copy_name).to_string_lossy(), &user_path);
        }
        match self.newer_jdk_hint(&output, jdk.release()) {
            Some(hint) => format!("{hint}\n{output}"),
            None => output,
        }
    }

    /// Returns a hint if the compile errors in `output` seem to come from a JDK that is too old.
    fn newer_jdk_hint(&self, output: &str, installed_release: u32) -> Option<String> {
        let missing_method = JAVA_21_LIST_METHODS
            .iter()
            .find(|name| output.contains(&format!("method {name}(")));
        let (feature, needed_release) = if let Some(name) = missing_method {
            (format!("the list method `{name}`"), 21)
        } else if has_top_level_main(&self.outline) {
            ("a program without a class".to_owned(), 25)
        } else {
            return None;
        };
        if installed_release >= needed_release {
            return None;
        }
        Some(format!(
            "hint: {feature} needs Java {needed_release}, but Java {installed_release} is in use; \
             install a newer JDK"
        ))
    }

    /// Returns the name of the class that starts a whole program.
    fn main_class(&self) -> BuildResult<OsString> {
        let Some(class) = find_main_class(&self.outline) else {
            let message = "no top-level class has a `main(String[])` method; add that method";
            return Err(self.request.compile_error(message));
        };
        Ok(self.qualified_name(class))
    }

    /// Returns the arguments that tell the driver what to call in a function or class problem.
    fn function_driver_arguments(&self, plan: &CallPlan) -> Vec<OsString> {
        let class = plan.owner.unwrap_or(DEFAULT_FILE_STEM);
        let mut arguments = vec![self.qualified_name(class)];
        arguments.extend(plan.driver_arguments().into_iter().map(OsString::from));
        arguments
    }

    fn qualified_name(&self, class: &str) -> OsString {
        format!("{}{class}", self.package.prefix).into()
    }
}

/// Returns whether `main` is outside any class, which Java 25 allows.
fn has_top_level_main(outline: &Outline) -> bool {
    outline
        .functions
        .iter()
        .any(|function| function.name == "main" && function.owner.is_none())
}

/// Returns the class whose `main` starts a whole program, or `None` if no class has a `main`.
/// If several classes have one, a public class is preferred, and then a class called `Main`.
fn find_main_class<'a>(outline: &Outline<'a>) -> Option<&'a str> {
    if has_top_level_main(outline) {
        return Some(DEFAULT_FILE_STEM);
    }
    // `false` sorts before `true`, so the smallest key below belongs to the preferred class.
    let best = outline
        .functions
        .iter()
        .filter(|function| function.name == "main")
        .filter_map(|main| outline.class(main.owner.as_deref()?))
        .min_by_key(|class| (class.public_keyword.is_none(), class.name != "Main"))?;
    Some(best.name)
}

/// Returns one pair for the solution, and one for the adapter if there is one. Each pair has the
/// name of the compiled copy and the path of the user's own file.
fn user_files<'a>(request: &BuildRequest, compiled_file: &'a str) -> Vec<(&'a str, String)> {
    let mut files = vec![(compiled_file, request.display_path())];
    if let Some(adapter) = request.adapter() {
        files.push((ADAPTER_FILE, adapter.path.display().to_string()));
    }
    files
}

/// The parts of a `java` command that depend on the solution.
struct JvmLaunch<'a> {
    /// Where the solution's classes are, and where the driver's classes are.
    class_path: [PathBuf; 2],
    /// The name under which the solution's copy was compiled.
    compiled_file: &'a str,
    /// The arguments that follow the name of the driver's main class.
    driver_arguments: Vec<OsString>,
}

impl JvmLaunch<'_> {
    fn into_program(self, jdk: &Jdk, request: &BuildRequest, build: Build) -> BuildResult<Program> {
        let Ok(class_path) = std::env::join_paths(&self.class_path) else {
            let message = "Java cannot load classes from a path that contains a colon; \
                set VERDIKT_CACHE_DIR to a path without a colon";
            return Err(Error::at(&build.folder, message).into());
        };
        let command_line = |driver_class: &str, extra_flags: &[&str]| {
            let mut command = jdk.java_command_line(request, extra_flags);
            // With these properties, the driver puts the user's own paths in stack traces.
            for (copy_name, user_path) in user_files(request, self.compiled_file) {
                command.push(format!("-Dverdikt.shown.{copy_name}={user_path}").into());
            }
            command.extend(["-cp".into(), class_path.clone(), driver_class.into()]);
            command.extend_from_slice(&self.driver_arguments);
            command
        };
        let driver_class = if request.is_whole_program() {
            WHOLE_PROGRAM_DRIVER
        } else {
            FUNCTION_DRIVER
        };
        let runtime = Runtime {
            is_interpreter: true,
            has_jit: true,
            limits_own_memory: true,
            ..Runtime::NATIVE
        };
        let mut program = request.program(build, command_line(driver_class, &[]), runtime);
        // A helper, such as a checker, always gets a new JVM. A solution's failure in a warm run is
        // confirmed in a new process, but a helper's result is not.
        if request.is_whole_program() && !program.is_helper {
            program.warm_command = Some(command_line(WARM_DRIVER, &WARM_JVM_FLAGS));
        }
        Ok(program)
    }
}
