use serde_json::json;

use super::context::{Common, Exit};
use crate::error::{Diagnostics, Result};
use crate::report::status;
use crate::report::style::safe;
use crate::report::table::table;
use crate::workspace::Solution;

pub fn run(common: &Common) -> Result<Exit> {
    let workspace = common.workspace()?;
    let mut diagnostics = Diagnostics::default();
    let (mut rows, mut problems) = (Vec::new(), Vec::new());
    for name in workspace.problem_names(&mut diagnostics.errors) {
        let opened = status::narrate(|say| workspace.open(&name, say, &mut diagnostics));
        let Some(suite) = diagnostics.keep(opened) else {
            continue;
        };
        let labelled = |solution: &Solution| match &solution.expects {
            Some(expected) => format!("{} ({expected})", solution.id),
            None => solution.id.clone(),
        };
        let (cases, unanswered) = (suite.cases.len(), suite.unanswered.len());
        let stubs = suite.stubs.iter().map(|stub| format!("{} (stub)", stub.id));
        let mut labels = suite.solutions().map(labelled).chain(stubs).map(safe);
        let counted = if unanswered == 0 {
            cases.to_string()
        } else {
            format!("{cases}, and {unanswered} to bless")
        };
        rows.push(vec![
            safe(&name),
            counted,
            labels.next().unwrap_or_else(|| "none".to_owned()),
        ]);
        rows.extend(labels.map(|label| vec![String::new(), String::new(), label]));
        problems.push(json!({
            "problem": name,
            "title": suite.problem.title,
            "cases": cases,
            "casesToBless": unanswered,
            "solutions": Vec::from_iter(suite.solutions().map(|solution| &solution.id)),
            "stubs": Vec::from_iter(suite.stubs.iter().map(|stub| &stub.id)),
        }));
    }
    let text = table(&["problem", "cases", "solutions"], "<><", rows);
    common.finish(&text, json!({"problems": problems}), false, diagnostics)
}
