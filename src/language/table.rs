//! Languages that serve only whole programs. Each is one row.

use std::path::Path;

use super::cache::{READ_LIST, Recipe};
use super::toolchain::Wanted;
use super::{Builder, Built, Declaration, Facts, Job, Language};
use crate::worker::{Program, Runtime};

/// Commands are split into words before `{...}` is filled in, so no file name can break one.
pub struct Row {
    facts: Facts,
    /// Its one tool's arguments. `{inputs}` is where it may list what it read, as a rule for make.
    build: &'static str,
    run: &'static str,
}

pub static ROWS: &[Row] = &[Row {
    facts: Facts {
        extensions: &["c"],
        imports: &["h"],
        comment: "//",
        empty_program: "int main(void) { return 0; }",
        is_rust: false,
        tools: &[Wanted {
            variable: "VERDIKT_CC",
            candidates: &["gcc", "clang"],
            version_query: &["--version"],
            package: "gcc or clang",
            oldest: None,
        }],
    },
    build: "-O2 -w -pthread -DONLINE_JUDGE -iquote {folder} -MD -MF {inputs} -o {exe} {source} -lm",
    run: "{exe}",
}];

impl Language for Row {
    fn facts(&self) -> &Facts {
        &self.facts
    }

    fn has_driver(&self) -> bool {
        false
    }

    fn declarations(&self, _text: &str) -> Result<Vec<Declaration>, String> {
        Ok(Vec::new())
    }

    fn build(&self, builder: &Builder, job: &Job) -> Built<Program> {
        let tool = builder.tool(&self.facts.tools[0])?;
        let file = format!("solution.{}", self.facts.extensions[0]);
        let words = |command: &str, folder: &Path| -> Vec<_> {
            let fill = |word: &str| match word {
                "{folder}" => job.folder().into(),
                "{source}" => folder.join(&file).into(),
                "{inputs}" => folder.join(READ_LIST).into(),
                "{exe}" => folder.join("solution").into(),
                _ => word.into(),
            };
            command.split(' ').map(fill).collect()
        };
        let settings = &[&tool.identity, self.build, &job.folder().to_string_lossy()];
        let recipe = Recipe { label: "program", files: &[(&file, &job.source.text)], settings, needs: &[] };
        let build = builder.cache.obtain(&recipe, |site| {
            let mut command = tool.command();
            command.args(words(self.build, site.folder)).args(&tool.flags);
            let reword =
                |output: String| output.replace(&*site.path(&file).to_string_lossy(), &job.shown_path());
            site.compile(command).map(drop).map_err(|error| error.reworded(reword))
        })?;
        let command = words(self.run, &build.folder);
        Ok(job.program(build, command, Runtime::default()))
    }
}
