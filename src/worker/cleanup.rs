//! Kills compilers and removes temporary folders when verdikt ends, however it ends.
//!
//! A destructor or a signal handler does not run after `SIGKILL`, an abort or `exit`. So verdikt
//! starts a small shell script, the *cleanup shell*, and keeps a pipe to it. Each line on the pipe
//! lists the process groups that are running now. The kernel closes the pipe when verdikt ends.
//! The shell then kills the groups in the last line, and removes this run's temporary folders.
//!
//! The shell does not kill users' programs. Their [supervisors](super::supervisor) do that.

use std::env;
use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use super::os;

/// The script of the cleanup shell. `$0` is the prefix of the path of every temporary folder, such
/// as `/tmp/verdikt-0123456789abcdef-`.
///
/// Removing a folder can fail because a program has made it read-only, or because the program is
/// not dead yet and has added a file. So the script tries up to three times.
const SCRIPT: &str = r#"
    groups=
    while read -r line; do groups=$line; done

    for id in $groups; do kill -s KILL -- "-$id"; done

    remove() {
        command -p rm -rf -- "$folder" || { command -p chmod -R u+rwx "$folder"; false; }
    }
    for folder in "$0"*; do
        [ -d "$folder" ] || continue
        remove || remove || { command -p sleep 1; remove; }
    done
"#;

/// The prefix is random, so that the shell removes no folder of another run of verdikt.
static FOLDER_PREFIX: LazyLock<String> =
    LazyLock::new(|| format!("verdikt-{:016x}-", fastrand::u64(..)));

/// The cleanup shell, which is started when it is first needed.
static SHELL: Mutex<Option<CleanupShell>> = Mutex::new(None);

/// Starts the cleanup shell, unless it is running already.
pub fn start() -> io::Result<()> {
    get_or_start(&mut lock_shell())?;
    Ok(())
}

/// Returns the prefix that the name of a temporary folder must have for the shell to remove it.
pub fn folder_prefix() -> io::Result<&'static str> {
    start()?;
    Ok(&FOLDER_PREFIX)
}

/// Tells the shell to kill this process group when verdikt ends.
pub fn register_group(group_id: u32) -> io::Result<()> {
    let mut shell_if_started = lock_shell();
    let shell = get_or_start(&mut shell_if_started)?;
    shell.group_ids.push(group_id);
    shell.send_group_ids()
}

/// Tells the shell not to kill this process group any more.
pub fn unregister_group(group_id: u32) -> io::Result<()> {
    let mut shell_if_started = lock_shell();
    let shell = get_or_start(&mut shell_if_started)?;
    shell.group_ids.retain(|&id| id != group_id);
    shell.send_group_ids()
}

struct CleanupShell {
    process: Child,
    group_ids: Vec<u32>,
}

impl CleanupShell {
    fn spawn() -> io::Result<Self> {
        let process = Command::new("/bin/sh")
            .args(["-c", SCRIPT])
            .arg(env::temp_dir().join(&*FOLDER_PREFIX))
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            // The shell gets its own process group, so that Ctrl-C does not reach it.
            .process_group(0)
            .spawn()?;
        os::at_exit(wait_for_shell);
        Ok(Self {
            process,
            group_ids: Vec::new(),
        })
    }

    fn send_group_ids(&mut self) -> io::Result<()> {
        let ids: Vec<String> = self.group_ids.iter().map(u32::to_string).collect();
        let line = ids.join(" ") + "\n";
        if let Some(pipe) = &mut self.process.stdin {
            pipe.write_all(line.as_bytes())?;
        }
        Ok(())
    }
}

fn lock_shell() -> MutexGuard<'static, Option<CleanupShell>> {
    SHELL.lock().unwrap_or_else(PoisonError::into_inner)
}

fn get_or_start(shell_if_started: &mut Option<CleanupShell>) -> io::Result<&mut CleanupShell> {
    match shell_if_started {
        Some(shell) => Ok(shell),
        None => Ok(shell_if_started.insert(CleanupShell::spawn()?)),
    }
}

/// Lets the shell clean up, and reaps it, when verdikt exits normally.
///
/// A shell that ended after verdikt would be adopted by process 1. In a container, process 1 may
/// never reap its children, and the shell would remain as a zombie.
extern "C" fn wait_for_shell() {
    let shell = lock_shell().take();
    if let Some(mut shell) = shell {
        // `wait` first closes the shell's pipe, which starts the cleanup.
        let _ = shell.process.wait();
    }
}
