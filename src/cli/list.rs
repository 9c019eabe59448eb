use serde_json::json;

use super::context::{Common, Exit};
use crate::error::Result;
use crate::model::Solution;
use crate::report::style::safe;
use crate::report::table::table;

pub fn run(common: &Common) -> Result<Exit> {
    let workspace = common.workspace()?;
    let (mut errors, mut rows, mut problems) = (Vec::new(), Vec::new(), Vec::new());
    for name in workspace.problem_names(&mut errors) {
        let (suite, faults) = match workspace.read_whole(&name) {
            Ok(opened) => opened,
            Err(error) => {
                errors.push(error);
                continue;
            }
        };
        errors.extend(faults);
        let solutions = || suite.entries.iter().map(|entry| &entry.solution);
        let labelled = |solution: &Solution| match solution.expects {
            Some(verdict) => format!("{} ({verdict})", solution.id),
            None => solution.id.clone(),
        };
        let (cases, unanswered) = (suite.cases.len(), suite.unanswered.len());
        let mut labels = solutions().map(labelled).map(safe);
        let counted =
            if unanswered == 0 { cases.to_string() } else { format!("{cases}, and {unanswered} to bless") };
        rows.push(vec![safe(&name), counted, labels.next().unwrap_or_else(|| "none".to_owned())]);
        rows.extend(labels.map(|label| vec![String::new(), String::new(), label]));
        problems.push(json!({
            "problem": name,
            "title": suite.problem.title,
            "cases": cases,
            "casesToBless": unanswered,
            "solutions": solutions().map(|solution| &solution.id).collect::<Vec<_>>(),
        }));
    }
    common.finish(
        &table(&["problem", "cases", "solutions"], "<><", rows),
        json!({"problems": problems}),
        false,
        &errors,
    )
}
