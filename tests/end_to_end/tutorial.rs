//! Does what `docs/tutorial.md` says, block by block, and looks for the output that it shows.

use crate::support::{Sandbox, assert_has};

/// The last thing in backticks that looks like a path.
fn named_file(prose: &str) -> &str {
    prose
        .rsplit('`')
        .find(|piece| piece.starts_with("solutions/"))
        .unwrap()
}

#[test]
fn the_tutorial_goes_as_it_says() {
    let sandbox = Sandbox::new();
    std::fs::remove_dir(sandbox.path("cases")).unwrap();
    let pieces = include_str!("../../docs/tutorial.md")
        .split("```")
        .collect::<Vec<_>>();
    let (mut pasted, mut statuses) = ("", Vec::new());
    for [prose, block] in pieces.as_chunks().0 {
        match block.split_once('\n').unwrap() {
            ("text", text) => pasted = text,
            ("rust", code) => _ = sandbox.write(named_file(prose), code),
            ("diff", change) => {
                let (old, new) = change[1..].split_once("\n+").unwrap();
                let file = named_file(prose);
                sandbox.write(file, sandbox.read(file).replace(old, new.trim_end()));
            }
            ("console", session) => {
                for exchange in session.split("$ verdikt ").skip(1) {
                    let (command, shown) = exchange.split_once('\n').unwrap();
                    let words = shlex::split(command).unwrap();
                    let mut words = words.iter().map(String::as_str).collect::<Vec<_>>();
                    if words[0] == "check" {
                        // A check that finds nothing uses all of its time.
                        words.extend(["--time", "6"]);
                    }
                    let run = sandbox.run_with_stdin(&words, std::mem::take(&mut pasted));
                    assert_has(&run.stdout, &shown.split(['\n', '…']).collect::<Vec<_>>());
                    statuses.push(run.status);
                }
            }
            (kind, _) => panic!("a block of `{kind}`, which this test cannot follow"),
        }
    }
    assert_eq!(statuses, [0, 0, 3, 0, 1, 0, 0]);
}
