//! Java: the source is compiled alone, and one prebuilt driver calls it by reflection.

mod source;

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use self::source::SYNTAX;
use super::cache::{Build, Recipe, Site};
use super::outline::Outline;
use super::plan::Plan;
use super::toolchain::{Oldest, Tool, Wanted};
use super::{Builder, Built, Debugging, Declaration, Facts, Job, Language, Purpose, driver_files};
use crate::error::Error;
use crate::model::{ANY_NODE, NODE_TYPES, NodeType, Signature};
use crate::worker::{Program, Runtime, TEMPORARY_FOLDER, environment};

const DRIVER: &[(&str, &str)] = driver_files![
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
    "supplied/Pair.java"
];
/// `Source.java` knows the user's stack frames by this name, and a program with no class gets it as one.
const SOURCE_FILE: &str = "VerdiktSolution.java";
const ADAPTER_FILE: &str = "VerdiktAdapter.java";
const WHOLE_PROGRAM: &str = "verdikt.WholeProgram";
const ENABLE_PREVIEW: &str = "--enable-preview";
const RELEASE_FLAGS: [&str; 5] = ["--release", "--source", "-source", "--target", "-target"];
/// What lists and linked sets gained in Java 21.
const SEQUENCE_METHODS: [&str; 7] = [
    "getFirst",
    "getLast",
    "removeFirst",
    "removeLast",
    "addFirst",
    "addLast",
    "reversed",
];
// These queries start no JVM, so they answer in milliseconds.
pub const JAVAC: Wanted = Wanted {
    section: "javac",
    variable: "VERDIKT_JAVAC",
    candidates: &["javac"],
    version_query: &["-J-fullversion"],
    package: "a JDK, 17 or later",
    oldest: Some(Oldest {
        pattern: r#"version "(?<version>(?<release>\d+)[^"]*)"#,
        release: 17,
    }),
};
pub const JAVA: Wanted = Wanted {
    section: "java",
    variable: "VERDIKT_JAVA",
    candidates: &["java"],
    version_query: &["-fullversion"],
    ..JAVAC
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

pub struct Java;

impl Language for Java {
    fn facts(&self) -> &Facts {
        &Facts {
            extensions: &["java"],
            imports: &[],
            tools: &[JAVAC, JAVA],
            comment: "//",
            empty_program: "class Main { public static void main(String[] words) {} }",
            is_rust: false,
        }
    }

    fn debugging(&self) -> Option<Debugging> {
        Some(Debugging::Attaching)
    }

    fn declarations(&self, text: &str) -> Result<Vec<Declaration>, String> {
        Ok(Outline::of(text, &SYNTAX).into_declarations())
    }

    fn fits(&self, text: &str, signature: &Signature) -> Result<(), String> {
        Outline::of(text, &SYNTAX)
            .offer()
            .for_signature(signature)
            .map(drop)
    }

    fn build(&self, builder: &Builder, job: &Job) -> Built<Program> {
        let jdk = Jdk::find(builder)?;
        let driver = jdk.driver(builder)?;
        let outline = Outline::of(&job.source.text, &SYNTAX);
        let adapter = job
            .adapter()
            .map(|adapter| (adapter, Outline::of(&adapter.text, &SYNTAX)));
        let plan = outline
            .offer()
            .plan(adapter.as_ref().map(|(_, outline)| outline.offer()), job);
        let package = source::package_of(&outline).0;
        let node = plan
            .as_ref()
            .ok()
            .and_then(Plan::any_node)
            .filter(|_| outline.class(ANY_NODE).is_none());
        let node = node.map(|node| source::node_class(node, &package, ANY_NODE));
        let supplied = Vec::from_iter(node.as_ref().map(|_| ANY_NODE));
        let text = source::standalone(
            &job.source.text,
            &outline,
            job.is_whole_program(),
            &supplied,
        );
        let file = compiled_name(job, &outline);
        let mut files = vec![(&*file, &*text)];
        files.extend(node.as_deref().map(|text| ("supplied/Node.java", text)));
        let adapted = adapter
            .as_ref()
            .map(|(it, outline)| source::adapter(&it.text, outline, &package));
        files.extend(adapted.as_deref().map(|text| (ADAPTER_FILE, text)));
        let symbols = if job.purpose == Purpose::Debugging {
            "-g"
        } else {
            "-g:source,lines"
        };
        let mut flags = vec![symbols.to_owned()];
        if jdk.has_previews_for(job) {
            flags.extend([
                ENABLE_PREVIEW.to_owned(),
                "--source".to_owned(),
                jdk.javac.release.to_string(),
            ]);
        }
        let settings = &[&*flags.join(" ")];
        let recipe = Recipe {
            label: "java",
            files: &files,
            settings,
            needs: &[&driver],
        };
        let classes = builder.cache.obtain(&recipe, |site| {
            let reword = |output: String| {
                let mut output = source::without_imports(&output);
                for (compiled, shown) in users_files(job, &file) {
                    output = output.replace(&*site.path(compiled).to_string_lossy(), &shown);
                }
                jdk.hint(&outline, &output).unwrap_or_default() + &output
            };
            let mut rest: Vec<OsString> = flags.iter().map(OsString::from).collect();
            rest.extend(files.iter().map(|(name, _)| site.path(name).into()));
            jdk.compile(site, &driver.folder, rest)
                .map_err(|error| error.reworded(reword))
        })?;

        let (entry, owner, plan) = if job.is_whole_program() {
            (WHOLE_PROGRAM, main_class(&outline), Vec::new())
        } else {
            let plan = plan?;
            (
                "verdikt.Driver",
                plan.owner.or(SOURCE_FILE.strip_suffix(".java")),
                plan.words(),
            )
        };
        let owner = owner
            .ok_or_else(|| job.rejection("no top-level class has a `main(String[])`; add one"))?;
        let mut arguments = vec![(package + owner).into()];
        arguments.extend(plan.into_iter().map(OsString::from));
        let class_path = [&*classes.folder.clone(), &driver.folder];
        jdk.program(job, classes, class_path, &file, entry, arguments)
    }
}

/// A whole program that another language's compiler has made of `file`, and put in a build's `jar`.
pub fn jar_program(
    builder: &Builder,
    job: &Job,
    mut build: Build,
    jar: &str,
    file: &str,
) -> Built<Program> {
    let jdk = Jdk::find(builder)?;
    let (driver, jar) = (jdk.driver(builder)?, build.path(jar));
    build.files.extend(driver.files);
    jdk.program(
        job,
        build,
        [&jar, &driver.folder],
        file,
        WHOLE_PROGRAM,
        vec![jar.clone().into()],
    )
}

/// Each by the name under which it is compiled, and by its own.
fn users_files<'a>(job: &Job, file: &'a str) -> Vec<(&'a str, String)> {
    let adapter = job
        .adapter()
        .map(|adapter| (ADAPTER_FILE, adapter.path.display().to_string()));
    std::iter::once((file, job.shown_path()))
        .chain(adapter)
        .collect()
}

/// A debugger finds a source by this name. A program with no class is named after its file, so it keeps ours.
fn compiled_name(job: &Job, outline: &Outline) -> String {
    let is_free = job.purpose == Purpose::Debugging && !has_no_class(outline);
    let own = job.source.path.file_stem().filter(|_| is_free);
    own.map_or(SOURCE_FILE.to_owned(), |stem| {
        format!("{}.java", stem.display())
    })
}

fn run_flags(job: &Job) -> Vec<String> {
    let limits = job.limits;
    // The old generation alone has room for the limit, so that one array of that size fits.
    let young_kb = (limits.memory_bytes >> 13).clamp(4 << 10, 64 << 10);
    let heap_kb = (limits.memory_bytes >> 10) + young_kb + (4 << 10);
    let sizes = [
        format!("-Xms{heap_kb}k"),
        format!("-Xmx{heap_kb}k"),
        format!("-Xmn{young_kb}k"),
    ];
    let fixed = [
        "-DONLINE_JUDGE=true",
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
    let timing = (job.purpose == Purpose::Timing).then_some("-Dverdikt.timing=true");
    let asserts = job.sanitizes.then_some("-ea");
    FOR_EVERY_JVM
        .into_iter()
        .chain(fixed)
        .chain(timing)
        .chain(asserts)
        .map(String::from)
        .chain(sizes)
        // The JVM ignores TMPDIR, and the sandbox lets it write nowhere else.
        .chain([format!("-Djava.io.tmpdir={TEMPORARY_FOLDER}")])
        .collect()
}

fn has_no_class(outline: &Outline) -> bool {
    outline
        .functions
        .iter()
        .any(|function| function.name == "main" && function.owner.is_none())
}

fn main_class<'a>(outline: &Outline<'a>) -> Option<&'a str> {
    if has_no_class(outline) {
        return SOURCE_FILE.strip_suffix(".java");
    }
    let mains = outline
        .functions
        .iter()
        .filter(|function| function.name == "main");
    let classes = mains.filter_map(|main| outline.class(main.owner.as_deref()?));
    classes
        .min_by_key(|class| (class.public.is_none(), class.name != "Main"))
        .map(|class| class.name)
}

struct Jdk {
    javac: Arc<Tool>,
    java: Arc<Tool>,
    /// What to compile for, if `java` is the older of the two.
    release: Option<String>,
}

impl Jdk {
    fn find(builder: &Builder) -> Built<Self> {
        let (javac, java) = (builder.tool(&JAVAC)?, builder.tool(&JAVA)?);
        let release = (java.release < javac.release).then(|| format!("--release={}", java.release));
        Ok(Self {
            javac,
            java,
            release,
        })
    }

    /// `file` is the name under which the source was compiled.
    /// `entry` is a class of the driver's. It gets the `arguments`.
    fn program(
        &self,
        job: &Job,
        build: Build,
        class_path: [&Path; 2],
        file: &str,
        entry: &str,
        arguments: Vec<OsString>,
    ) -> Built<Program> {
        let colon =
            "Java cannot load classes from a path with a colon; set VERDIKT_CACHE_DIR to another";
        let class_path =
            std::env::join_paths(class_path).map_err(|_| Error::at(&build.folder, colon))?;
        let files = users_files(job, file)
            .into_iter()
            .map(|(name, shown)| format!("-Dverdikt.shown.{name}={shown}"));
        let rest = files
            .map(OsString::from)
            .chain(["-cp".into(), class_path, entry.into()])
            .chain(arguments);
        let runtime = Runtime {
            is_interpreter: true,
            compiles_while_running: true,
            limits_own_memory: true,
            ..Runtime::NATIVE
        };
        let mut flags = run_flags(job);
        if self.has_previews_for(job) {
            flags.push(ENABLE_PREVIEW.to_owned());
        }
        Ok(job.program(build, self.java.line(&flags, rest), runtime))
    }

    /// LeetCode turns on Java's preview features, and contests' judges do not. A JDK allows them only if the
    /// code is compiled for the compiler's own release, and then runs on that release.
    fn has_previews_for(&self, job: &Job) -> bool {
        let chooses_release =
            |flag: &String| RELEASE_FLAGS.iter().any(|name| flag.starts_with(name));
        !job.is_whole_program()
            && self.javac.release == self.java.release
            && !self
                .javac
                .words
                .iter()
                .chain(&self.javac.flags)
                .any(chooses_release)
    }

    fn hint(&self, outline: &Outline, output: &str) -> Option<String> {
        let missed = SEQUENCE_METHODS
            .iter()
            .find(|name| output.contains(&format!("method {name}(")));
        let (feature, since) = match missed {
            Some(missed) => (format!("a list has `{missed}`"), 21),
            None if has_no_class(outline) => ("a program needs no class".to_owned(), 25),
            None => return None,
        };
        let version = self.javac.release.min(self.java.release);
        let hint = format!(
            "hint: {feature} from Java {since}, and this is {version}; install a newer JDK\n"
        );
        (version < since).then_some(hint)
    }

    fn driver(&self, builder: &Builder) -> Built<Build> {
        let node_file = |node: &NodeType| {
            (
                format!("supplied/{}.java", node.name),
                source::node_class(node, "verdikt.supplied.", node.name),
            )
        };
        let nodes: Vec<_> = NODE_TYPES.iter().map(node_file).collect();
        let files = &mut DRIVER.to_vec();
        files.extend(
            nodes
                .iter()
                .map(|(name, text)| (name.as_str(), text.as_str())),
        );
        let settings = &[
            &self.javac.identity,
            self.release.as_deref().unwrap_or_default(),
        ];
        builder.cache.obtain_shared(
            &Recipe {
                label: "java-driver",
                files,
                settings,
                needs: &[],
            },
            |site| {
                // The usual way of joining strings costs 30 ms of start-up.
                let mut rest = vec!["-XDstringConcat=inline".into()];
                rest.extend(files.iter().map(|(name, _)| site.path(name).into()));
                self.compile(site, site.folder, rest)
            },
        )
    }

    fn compile(&self, site: &Site, class_path: &Path, rest: Vec<OsString>) -> Built<()> {
        let mut flags = FOR_EVERY_JVM.map(|flag| format!("-J{flag}")).to_vec();
        let fixed = [
            "-J-XX:TieredStopAtLevel=1",
            "-J-Xss64m",
            "-encoding",
            "UTF-8",
            "-proc:none",
            "-nowarn",
        ];
        flags.extend(
            fixed
                .map(String::from)
                .into_iter()
                .chain(self.release.clone()),
        );
        let mut command = environment::command(&self.javac.line(&flags, []));
        command
            .arg("-cp")
            .arg(class_path)
            .args(["-sourcepath", "", "-d"])
            .arg(site.folder)
            .args(rest);
        site.compile(command).map(drop)
    }
}
