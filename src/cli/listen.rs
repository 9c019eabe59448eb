use std::sync::Mutex;

use clap::Args;
use serde_json::{Value as Json, json};

use super::context::{Common, Exit};
use crate::error::{Diagnostics, Result};
use crate::import::listen::{Listener, Received, receive};
use crate::report::style::safe;
use crate::words::count;
use crate::workspace::Workspace;

const EXAMPLES: &str = "\
Click Competitive Companion's button in the browser, on a problem or on a whole contest. Each problem gets
its limits and its samples, in a folder named after its title. Nothing is overwritten. Ctrl-C stops it.

With no workspace here or above, the current folder becomes one.

Examples:
  verdikt listen                the extension sends to this port as it is installed
  verdikt listen --port 12345   a port that you have added in the extension's options";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The port on 127.0.0.1; with 0, the system chooses one
    #[arg(long, value_name = "N", default_value_t = 10043)]
    port: u16,
}

pub fn run(common: &Common, arguments: &Arguments) -> Result<Exit> {
    let listener = Listener::bind(arguments.port)?;
    let (workspace, started) = match Workspace::find_root(common.root.as_deref()) {
        Ok(root) => (Workspace::at(&root)?, String::new()),
        Err(_) => common.start_workspace()?,
    };
    let address = listener.address;
    let text = format!("{started}listening on {address} for Competitive Companion; Ctrl-C stops\n");
    common.finish(
        &safe(text),
        json!({"port": address.port()}),
        false,
        Diagnostics::default(),
    )?;
    // Two requests for one name would both find it free.
    let turn = Mutex::new(());
    listener.serve(|sent| {
        let _turn = turn.lock();
        let mut diagnostics = Diagnostics::default();
        let received =
            sent.and_then(|sent| receive(&workspace, common.strict, sent, &mut diagnostics));
        let refusal = received.as_ref().err().cloned();
        let received = diagnostics.keep(received);
        let text = received.as_ref().map(as_text).unwrap_or_default();
        // The problem is stored, even if that cannot be said.
        let _ = common.finish(&safe(text), as_json(received.as_ref()), false, diagnostics);
        refusal
    });
    Ok(Exit::Fine)
}

fn as_text(
    Received {
        name,
        title,
        is_new,
        cases,
        ..
    }: &Received,
) -> String {
    match is_new {
        true => format!("made {name} with {}, from {title}\n", count(*cases, "case")),
        false => format!(
            "{name} exists already, and gained {}\n",
            count(*cases, "case")
        ),
    }
}

fn as_json(received: Option<&Received>) -> Json {
    json!({
        "problem": received.map(|it| &it.name),
        "title": received.map(|it| &it.title),
        "isNew": received.is_some_and(|it| it.is_new),
        "cases": received.map_or(0, |it| it.cases),
    })
}
