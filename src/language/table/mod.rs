//! Languages that serve only whole programs. Each is one row: of ours, or of `verdikt.toml`.

mod imports;
mod rows;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use regex_lite::{NoExpand, Regex};
pub use rows::ROWS;

use self::imports::Imports;
use super::cache::{Build, READ_LIST, Recipe, Site};
use super::cpp::{self, inspection};
use super::fingerprint::fingerprint;
use super::inputs::{Input, libraries};
use super::template::{self, Template};
use super::toolchain::{self, Tool};
use super::{
    BuildError, Builder, Built, CONFIG_FILE, Debugging, Declaration, Facts, Job, Language, java,
};
use crate::error::Error;
use crate::files::has_extension;
use crate::worker::{Program, Runtime, environment, os};

const EXECUTABLE: &str = "solution";

/// Its commands are [templates](Template). One that starts with a tool's first candidate stands for that tool,
/// and has the user's flags at the word `{flags}`.
pub struct Row {
    facts: Facts,
    /// Written beside the source, by name.
    files: &'static [(&'static str, &'static str)],
    build: Option<&'static str>,
    imports: Imports,
    run: Run,
    /// Marks a text with its file's path, for a runtime that would name the copy in a crash.
    under_the_name: Option<fn(&str, &str) -> String>,
    /// Its compiler is gcc or clang, so it gets C++'s sanitizers, crash lines and debugger.
    is_c: bool,
    /// Where `verdikt.toml` has it.
    line: Option<usize>,
}

enum Run {
    Command(&'static str, Runtime),
    /// This file of the build, as a Java program is run.
    Jar(&'static str),
}

/// A command, with the program that it starts.
struct Step {
    template: Template,
    /// Nothing if the build makes the program.
    tool: Option<Arc<Tool>>,
}

impl Row {
    /// A user's own, from checked commands. It is never freed, so that sources refer to it as to any language.
    pub fn leak(
        extensions: Vec<String>,
        comment: &str,
        build: Option<&str>,
        run: &str,
        line: usize,
    ) -> &'static Self {
        let leak = |text: &str| &*text.to_owned().leak();
        let facts = Facts {
            extensions: Vec::from_iter(extensions.iter().map(|extension| leak(extension))).leak(),
            imports: &[],
            tools: &[],
            comment: leak(comment),
            empty_program: "",
            is_rust: false,
        };
        let run = Run::Command(leak(run), Runtime::NATIVE);
        let imports = match build {
            Some(command) if command.contains("{inputs}") => Imports::Listed,
            Some(_) => Imports::Unlisted,
            None => Imports::AtRunTime,
        };
        Box::leak(Box::new(Self {
            facts,
            files: &[],
            build: build.map(leak),
            imports,
            run,
            under_the_name: None,
            is_c: false,
            line: Some(line),
        }))
    }

    fn step(&self, builder: &Builder, command: &str) -> Built<Step> {
        let template = Template::parse(command).map_err(Error::new)?;
        let program = &template.program;
        let tool = match self
            .facts
            .tools
            .iter()
            .find(|wanted| wanted.candidates[0] == program)
        {
            Some(wanted) => Some(builder.tool(wanted)?),
            None if template::has_placeholder(program) => None,
            None => {
                let place = self.error("").place().unwrap_or_default();
                let reason =
                    format!("there is no program `{program}`; install it, or correct {place}");
                let tool = Tool::find(vec![program.clone()], &[], &[], &builder.root);
                Some(Arc::new(tool.ok_or(BuildError::Unavailable(reason))?))
            }
        };
        Ok(Step { template, tool })
    }

    fn error(&self, message: &str) -> Error {
        self.line.map_or(Error::new(message), |line| {
            Error::at(CONFIG_FILE, message).on_line(line)
        })
    }

    fn source_file(&self) -> String {
        format!("solution.{}", self.facts.extensions[0])
    }

    /// What both commands can refer to. `home` is the solution's own folder.
    fn places(&self, job: &Job, build: &Path, home: &Path) -> Vec<(&'static str, OsString)> {
        vec![
            ("source", build.join(self.source_file()).into()),
            ("exe", build.join(EXECUTABLE).into()),
            ("build", build.into()),
            ("folder", home.into()),
            (
                "name",
                job.source.path.file_name().unwrap_or_default().into(),
            ),
        ]
    }

    fn obtain(&self, builder: &Builder, job: &Job) -> Built<Build> {
        let step = self
            .build
            .map(|command| self.step(builder, command))
            .transpose()?;
        let guessed = match &step {
            Some(step) => imports::guessed(self.imports, &builder.root, job, step),
            None => Vec::new(),
        };
        let identity = step
            .as_ref()
            .map(|step| step.identity(&builder.root, job, &guessed))
            .unwrap_or_default();
        let source_file = self.source_file();
        let is_inspected = self.is_c && job.has_symbols();
        let mark = if is_inspected {
            Some(cpp::under_the_name as _)
        } else {
            self.under_the_name
        };
        let marked = mark.map(|mark| mark(&job.shown_path(), &job.source.text));
        let text = marked.as_ref().unwrap_or(&job.source.text);
        let tracer = Vec::from_iter(is_inspected.then_some(inspection::TRACER));
        let flags = self.inspection_flags(step.as_ref(), job).join(" ");
        let home = if is_inspected {
            builder.home_of(job)
        } else {
            String::new()
        };
        let recipe = Recipe {
            label: "program",
            files: &[self.files, &tracer, &[(&source_file, text)]].concat(),
            settings: &[
                &identity,
                self.build.unwrap_or_default(),
                &job.shown_path(),
                &flags,
                &home,
            ],
            needs: &[],
        };
        builder.cache.obtain(&recipe, |site| {
            let Some(step) = &step else { return Ok(()) };
            // The key has their contents as well. This makes the build start over if one is edited meanwhile.
            let guessed_code = guessed
                .iter()
                .filter(|file| has_extension(file, self.facts.extensions));
            site.note(guessed_code.cloned().map(Input::Read));
            self.compile_and_note(step, job, site)
        })
    }

    /// Compiles, and makes the build depend on what the tools say that they read.
    fn compile_and_note(&self, step: &Step, job: &Job, site: &Site) -> Built<()> {
        let (arguments, source) = (step.arguments(job), site.path(&self.source_file()));
        match (self.imports, &step.tool) {
            (Imports::C, Some(gcc)) => {
                let compile =
                    |linker_flags: &[OsString]| self.compile(step, job, site, linker_flags);
                if libraries::may_be_linked(&gcc.own_arguments()) {
                    libraries::link_and_note(site, &gcc.own_arguments(), compile)?;
                } else {
                    compile(&[])?;
                }
                imports::note_c_headers(
                    site,
                    gcc,
                    job,
                    &source,
                    &self.inspection_flags(Some(step), job),
                )
            }
            (Imports::Go, Some(go)) => {
                self.compile(step, job, site, &[])?;
                imports::note_go_packages(site, go, &source)
            }
            _ => {
                self.compile(step, job, site, &[])?;
                libraries::note_search(site, &arguments, &[]);
                Ok(())
            }
        }
    }

    fn inspection_flags(&self, step: Option<&Step>, job: &Job) -> Vec<&'static str> {
        let compiler = step
            .and_then(|step| step.tool.as_ref())
            .filter(|_| self.is_c);
        compiler
            .map(|compiler| inspection::flags(job, compiler))
            .unwrap_or_default()
    }

    fn compile(&self, step: &Step, job: &Job, site: &Site, linker_flags: &[OsString]) -> Built<()> {
        let mut values = self.places(job, site.folder, job.folder());
        values.push(("inputs", site.path(READ_LIST).into()));
        let mut command = environment::command(&step.words(&values));
        command
            .envs(step.variables(&values))
            .args(self.inspection_flags(Some(step), job));
        if self.is_c {
            command.args(os::STACK_LINK_FLAG).args(linker_flags);
        }
        if self.is_c && job.has_symbols() {
            command.arg(site.path(inspection::TRACER.0));
        }
        // Some compilers give the copy's path from the folder that they run in.
        let copy = site.path(&self.source_file());
        let end = Path::new(site.folder.file_name().unwrap_or_default()).join(self.source_file());
        let [copy, end] = [copy, end].map(|path| regex_lite::escape(&path.to_string_lossy()));
        let copy = Regex::new(&format!(r"{copy}|[^\s'\x22(]*{end}")).expect("escaped");
        let reword = |output: String| {
            copy.replace_all(&output, NoExpand(&job.shown_path()))
                .into_owned()
        };
        site.compile_with(command, |_| true)
            .map(drop)
            .map_err(|error| error.reworded(reword))
    }

    fn program(
        &self,
        builder: &Builder,
        job: &Job,
        command: &str,
        runtime: Runtime,
    ) -> Built<Program> {
        let step = self.step(builder, command)?;
        let build = self.obtain(builder, job)?;
        let mut values = self.places(job, &build.folder, &builder.root.join(job.folder()));
        let mut program = job.program(build, Vec::new(), runtime);
        let memory_mb = job.limits.memory_bytes >> 20;
        // The last two leave room for what a runtime does not count.
        let sizes = [
            ("memoryMb", memory_mb),
            ("heapMb", memory_mb - memory_mb / 8),
            ("stackKb", program.main_stack_bytes() / 1024 * 15 / 16),
        ];
        values.extend(sizes.map(|(name, size)| (name, size.to_string().into())));
        let mut command = step.words(&values);
        // It runs in a folder of its own, from which a path in the workspace would lead nowhere.
        for word in command
            .iter_mut()
            .filter(|word| word.as_encoded_bytes().contains(&b'/'))
        {
            let path = builder.root.join(&word);
            *word = if path.exists() {
                path.into()
            } else {
                word.clone()
            };
        }
        if step.tool.is_none() && !Path::new(&command[0]).is_file() {
            let message = format!(
                "the build made no `{}` to run; correct `build`",
                step.template.program
            );
            return Err(self.error(&message).into());
        }
        program.variables.extend(step.variables(&values));
        let program = Program { command, ..program };
        Ok(if self.is_c {
            inspection::marked(program, job)
        } else {
            program
        })
    }
}

impl Step {
    fn words(&self, values: &[(&str, OsString)]) -> Vec<OsString> {
        let mut words = match &self.tool {
            Some(tool) => tool.words.iter().map(OsString::from).collect(),
            None => vec![template::fill(&self.template.program, values)],
        };
        for word in &self.template.arguments {
            match &self.tool {
                Some(tool) if word == "{flags}" => {
                    words.extend(tool.flags.iter().map(OsString::from))
                }
                _ => words.push(template::fill(word, values)),
            }
        }
        words
    }

    fn variables(&self, values: &[(&str, OsString)]) -> Vec<(OsString, OsString)> {
        let variables = self.template.variables.iter();
        variables
            .map(|(name, value)| (name.into(), template::fill(value, values)))
            .collect()
    }

    /// The words of its command that can name a file of the user's, with `{folder}` filled in.
    fn arguments(&self, job: &Job) -> Vec<String> {
        let values = [("folder", job.folder().into())];
        let mut arguments = self
            .tool
            .as_ref()
            .map(|tool| tool.own_arguments())
            .unwrap_or_default();
        for word in self
            .template
            .variables
            .iter()
            .map(|(_, value)| value)
            .chain(&self.template.arguments)
        {
            if !template::has_placeholder(&word.replace("{folder}", "")) {
                arguments.push(template::fill(word, &values).to_string_lossy().into_owned());
            }
        }
        arguments
    }

    /// All that is known to go into its output before it runs. `guessed` are further files that it may read.
    fn identity(&self, root: &Path, job: &Job, guessed: &[PathBuf]) -> String {
        let mut files = toolchain::named_files(&self.arguments(job), root);
        files.extend(
            guessed
                .iter()
                .map(|file| (file.clone(), fingerprint(&root.join(file)))),
        );
        format!(
            "{:?} {files:?}",
            self.tool.as_ref().map(|tool| &tool.identity)
        )
    }
}

impl Language for Row {
    fn facts(&self) -> &Facts {
        &self.facts
    }

    fn has_driver(&self) -> bool {
        false
    }

    fn debugging(&self) -> Option<Debugging> {
        self.is_c.then_some(Debugging::Native)
    }

    fn find_tools(&self, builder: &Builder) -> Built<()> {
        let run = if let Run::Command(command, _) = self.run {
            Some(command)
        } else {
            None
        };
        self.build
            .into_iter()
            .chain(run)
            .try_for_each(|command| self.step(builder, command).map(drop))?;
        builder.find_all(self.facts.tools)
    }

    fn unlisted_files(&self, builder: &Builder, job: &Job) -> Built<Vec<PathBuf>> {
        let mut steps = Vec::new();
        if let Some(command) = self.build {
            steps.push(self.step(builder, command)?);
        }
        if let Run::Command(command, _) = self.run {
            steps.push(self.step(builder, command)?);
        }
        Ok(match self.imports {
            Imports::C | Imports::Go => Vec::new(),
            Imports::Jvm => imports::guessed(self.imports, &builder.root, job, &steps[0]),
            Imports::Listed | Imports::Unlisted | Imports::AtRunTime => {
                imports::mentioned(&builder.root, job, &steps)
            }
        })
    }

    fn declarations(&self, _text: &str) -> Result<Vec<Declaration>, String> {
        Ok(Vec::new())
    }

    fn build(&self, builder: &Builder, job: &Job) -> Built<Program> {
        match self.run {
            Run::Command(command, runtime) => self.program(builder, job, command, runtime),
            Run::Jar(name) => {
                self.find_tools(builder)?;
                java::jar_program(
                    builder,
                    job,
                    self.obtain(builder, job)?,
                    name,
                    &self.source_file(),
                )
            }
        }
    }
}
