//! Java: the source is compiled alone, and one prebuilt driver calls it by reflection.

use std::ffi::OsString;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::cache::{Recipe, Site};
use super::outline::Outline;
use super::plan::Plan;
use super::toolchain::{Tool, Wanted, command_of, with_variable};
use super::{Builder, Built, Job};
use crate::error::Error;
use crate::model::{Language, Limits};
use crate::worker::{Program, Runtime};

const DRIVER: [(&str, &str); 12] = [
    ("Answer.java", include_str!("drivers/java/verdikt/Answer.java")),
    ("Arguments.java", include_str!("drivers/java/verdikt/Arguments.java")),
    ("Callee.java", include_str!("drivers/java/verdikt/Callee.java")),
    ("Driver.java", include_str!("drivers/java/verdikt/Driver.java")),
    ("NodeClass.java", include_str!("drivers/java/verdikt/NodeClass.java")),
    ("Source.java", include_str!("drivers/java/verdikt/Source.java")),
    ("WholeProgram.java", include_str!("drivers/java/verdikt/WholeProgram.java")),
    ("Wire.java", include_str!("drivers/java/verdikt/Wire.java")),
    ("ListNode.java", include_str!("drivers/java/verdikt/supplied/ListNode.java")),
    ("NestedInteger.java", include_str!("drivers/java/verdikt/supplied/NestedInteger.java")),
    ("Pair.java", include_str!("drivers/java/verdikt/supplied/Pair.java")),
    ("TreeNode.java", include_str!("drivers/java/verdikt/supplied/TreeNode.java")),
];
const SUPPLIED: [&str; 4] = ["ListNode", "NestedInteger", "Pair", "TreeNode"];
/// One line, so that the user's lines keep their numbers.
const IMPORTS: &str = "import java.io.*; import java.math.*; import java.text.*; import java.time.*; \
    import java.util.*; import java.util.concurrent.*; import java.util.concurrent.atomic.*; \
    import java.util.concurrent.locks.*; import java.util.function.*; import java.util.regex.*; \
    import java.util.stream.*; import verdikt.supplied.*; ";
/// `Source.java` knows the user's stack frames by this name.
const SOURCE_FILE: &str = "VerdiktSolution.java";
/// What lists and linked sets gained in Java 21.
const SEQUENCE_METHODS: [&str; 7] =
    ["getFirst", "getLast", "removeFirst", "removeLast", "addFirst", "addLast", "reversed"];
const OLDEST_VERSION: u32 = 17;
const PACKAGE: &str = "a JDK, 17 or later";
// These queries start no JVM, so they answer in milliseconds.
const JAVAC: Wanted = Wanted {
    variable: "VERDIKT_JAVAC",
    candidates: &["javac"],
    version_query: &["-J-fullversion"],
    package: PACKAGE,
};
const JAVA: Wanted = Wanted {
    variable: "VERDIKT_JAVA",
    candidates: &["java"],
    version_query: &["-fullversion"],
    package: PACKAGE,
};
const FOR_EVERY_JVM: [&str; 7] = [
    "-XX:+UseSerialGC",
    "-XX:-UsePerfData",
    "-Dfile.encoding=UTF-8",
    "-Dstdout.encoding=UTF-8",
    "-Dstderr.encoding=UTF-8",
    "-Duser.language=en",
    "-Duser.country=US",
];

pub(super) struct Jdk<'a> {
    javac: &'a Tool,
    java: &'a Tool,
    /// What to compile for, if `java` is the older of the two.
    release: Option<u32>,
    /// The older of the two.
    version: u32,
}

pub(super) fn tools(builder: &Builder) -> Built<Jdk<'_>> {
    let find = |wanted: &Wanted, found| -> Built<_> {
        let tool = wanted.find(found, builder.root())?;
        let line = tool.version.lines().find_map(|line| line.split_once("version \""));
        let version = line.map_or("", |(_, rest)| rest.trim_end_matches('"'));
        match version.split(|c: char| !c.is_ascii_digit()).next().and_then(|major| major.parse().ok()) {
            Some(major @ OLDEST_VERSION..) => Ok((tool, major)),
            _ => Err(wanted.unsuitable(tool, version)),
        }
    };
    let ((javac, compiles), (java, runs)) = (find(&JAVAC, &builder.javac)?, find(&JAVA, &builder.java)?);
    Ok(Jdk { javac, java, release: (runs < compiles).then_some(runs), version: runs.min(compiles) })
}

pub(super) fn build(builder: &Builder, job: &Job) -> Built<Program> {
    let jdk = tools(builder)?;
    let driver = jdk.driver(builder)?;
    let outline = Outline::of(&job.source.text, Language::Java);
    let (package, imports_at) = package_of(&outline);
    let mut text = standalone(&job.source.text, &outline, job);
    text.insert_str(imports_at, if job.is_whole_program() { "" } else { IMPORTS });
    let recipe = Recipe {
        label: "java",
        files: &[(SOURCE_FILE, &text)],
        settings: &[&jdk.identity(), &driver.file_name().unwrap_or_default().to_string_lossy()],
        product: SOURCE_FILE,
    };
    let classes = builder.cache.obtain(&recipe, |site| {
        let source = site.path(SOURCE_FILE);
        let compiled = site.compile(jdk.compiler(site, &driver, vec![source.clone().into()]));
        let reword = |output: String| {
            let output = without_imports(&output).replace(&*source.to_string_lossy(), &job.shown_path());
            jdk.hint(&output).unwrap_or_default() + &output
        };
        compiled.map(drop).map_err(|unbuilt| unbuilt.reworded(reword))
    })?;

    let (entry, owner, plan) = match Plan::of(&outline, job)? {
        Some(plan) => ("verdikt.Driver", plan.owner, plan.words()),
        None => ("verdikt.WholeProgram", main_class(&outline), Vec::new()),
    };
    let owner = owner.ok_or_else(|| job.rejection("no top-level class has a `main(String[])`; add one"))?;
    let class_path = std::env::join_paths([&classes, &driver]).map_err(|_| {
        Error::at(
            &classes,
            "Java cannot load classes from a path with a colon; set VERDIKT_CACHE_DIR to another",
        )
    })?;
    let arguments = [entry.to_owned(), job.shown_path(), package + owner].into_iter().chain(plan);
    let rest = ["-cp".into(), class_path].into_iter().chain(arguments.map(OsString::from));
    let runtime = Runtime { starts_slowly: true, compiles_while_running: true, limits_own_memory: true };
    Ok(job.program(in_utf8(jdk.java.line(&run_flags(job.limits), rest)), runtime))
}

fn run_flags(limits: Limits) -> Vec<String> {
    // The old generation alone has room for the limit, so that one array of that size fits.
    let young_kb = (limits.memory_bytes >> 13).clamp(4 << 10, 64 << 10);
    let heap_kb = (limits.memory_bytes >> 10) + young_kb + (4 << 10);
    let sizes = [format!("-Xms{heap_kb}k"), format!("-Xmx{heap_kb}k"), format!("-Xmn{young_kb}k")];
    let fixed = [
        // The JVM takes 12 ms to unwind a megabyte, so a larger stack would make its overflow a TLE.
        "-Xss64m",
        // Without this it takes five times as long again, and gigabytes.
        "-XX:StackReservedPages=0",
        // The driver's buffers are off the heap, and so off the solution's account.
        "-XX:MaxDirectMemorySize=8g",
        "-XX:-OmitStackTraceInFastThrow",
        // Otherwise the sixteenth reflective call stops to generate code, on the clock.
        "-Dsun.reflect.noInflation=true",
    ];
    FOR_EVERY_JVM.into_iter().chain(fixed).map(String::from).chain(sizes).collect()
}

impl Jdk<'_> {
    fn identity(&self) -> String {
        format!("{} {:?}", self.javac.identity(), self.release)
    }

    fn hint(&self, output: &str) -> Option<String> {
        let missed = SEQUENCE_METHODS.iter().find(|name| output.contains(&format!("method {name}(")))?;
        let version = Some(self.version).filter(|&version| version < 21)?;
        Some(format!(
            "hint: a list has `{missed}` from Java 21, and this is {version}; install a newer JDK\n"
        ))
    }

    fn driver(&self, builder: &Builder) -> Built<PathBuf> {
        let product = "verdikt/Driver.class";
        let recipe = Recipe { label: "java-driver", files: &DRIVER, settings: &[&self.identity()], product };
        builder.cache.obtain(&recipe, |site| {
            // The usual way of joining strings costs 30 ms of start-up.
            let mut rest = vec!["-XDstringConcat=inline".into()];
            rest.extend(DRIVER.map(|(name, _)| site.path(name).into()));
            site.compile_support(self.compiler(site, site.folder(), rest)).map(drop)
        })
    }

    fn compiler(&self, site: &Site, class_path: &Path, rest: Vec<OsString>) -> Command {
        let mut flags = FOR_EVERY_JVM.map(|flag| format!("-J{flag}")).to_vec();
        let fixed = ["-J-XX:TieredStopAtLevel=1", "-J-Xss64m", "-encoding", "UTF-8", "-proc:none", "-nowarn"];
        flags.extend(fixed.map(String::from));
        flags.extend(self.release.map(|release| format!("--release={release}")));
        let places =
            ["-cp".as_ref(), class_path, "-sourcepath".as_ref(), "".as_ref(), "-d".as_ref(), site.folder()];
        command_of(&in_utf8(self.javac.line(&flags, places.map(OsString::from).into_iter().chain(rest))))
    }
}

/// The JVM reads arguments and file names by the locale, which may know only ASCII.
fn in_utf8(line: Vec<OsString>) -> Vec<OsString> {
    if line.iter().all(|word| word.is_ascii()) { line } else { with_variable("LC_ALL=C.UTF-8", line) }
}

/// What goes before a class's name, and where the `package` line ends.
fn package_of(outline: &Outline) -> (String, usize) {
    match outline.tokens.split_inclusive(|token| token.text == ";").next() {
        Some([keyword, name @ .., semicolon]) if keyword.text == "package" => {
            (name.iter().map(|token| token.text).chain(["."]).collect(), semicolon.end())
        }
        _ => (String::new(), 0),
    }
}

/// Blanks out what only made sense in the file's home. Positions are unchanged.
fn standalone(text: &str, outline: &Outline, job: &Job) -> String {
    // A public class would have to be named as its file is.
    let mut blanks: Vec<Range<usize>> =
        outline.classes.iter().filter_map(|class| class.public.clone()).collect();
    if !job.is_whole_program() {
        // LeetCode shows `NestedInteger` as an interface, of which there could be no arguments.
        let interface = outline.class("NestedInteger").filter(|class| class.is_interface);
        blanks.extend(interface.map(|class| class.span.clone()));
        for statement in outline.tokens.split_inclusive(|token| token.text == ";") {
            if let [keyword, .., name, semicolon] = statement
                && keyword.text == "import"
                && SUPPLIED.contains(&name.text)
                && !statement.iter().any(|token| outline.class(token.text).is_some())
            {
                blanks.push(keyword.start..semicolon.end());
            }
        }
    }
    let mut bytes = text.as_bytes().to_vec();
    for blank in blanks {
        bytes[blank].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

/// Takes our imports out of a line that the compiler quotes, and moves the caret under it to suit.
fn without_imports(output: &str) -> String {
    let mut was_ours = false;
    let tidy = |line: &str| match std::mem::replace(&mut was_ours, line.contains(IMPORTS)) {
        true => line.replacen(&" ".repeat(IMPORTS.len()), "", 1),
        false => line.replacen(IMPORTS, "", 1),
    };
    output.split_inclusive('\n').map(tidy).collect()
}

fn main_class<'a>(outline: &Outline<'a>) -> Option<&'a str> {
    let mains = outline.functions.iter().map(|callable| &callable.declaration);
    let owners = mains.filter(|found| found.name == "main").filter_map(|found| found.owner.as_deref());
    let classes = owners.filter_map(|owner| outline.class(owner));
    classes.min_by_key(|class| (class.public.is_none(), class.name != "Main")).map(|class| class.name)
}
