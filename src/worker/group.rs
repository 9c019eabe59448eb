//! Runs a compiler or another tool in a process group of its own, which is killed however verdikt ends.

use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{LazyLock, Mutex, PoisonError};

use super::os;

/// How the names of this run's scratch folders start.
static SCRATCH: LazyLock<String> = LazyLock::new(|| format!("verdikt-{:016x}-", fastrand::u64(..)));

pub struct Group {
    leader: Child,
    status: Option<ExitStatus>,
}

impl Group {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        // A container's first process may reap nothing, so what we kill must not pass to it.
        os::adopt_orphans();
        let group = Self {
            leader: command.process_group(0).spawn()?,
            status: None,
        };
        Guardian::update(|groups| groups.push(group.id()))?;
        Ok(group)
    }

    pub fn id(&self) -> u32 {
        self.leader.id()
    }

    /// The leader is left unreaped, so that its id cannot pass to a stranger before we kill by it.
    pub fn has_ended(&self) -> bool {
        self.status.is_some() || os::has_ended(self.id())
    }

    /// The status is the leader's own if it had already ended.
    pub fn kill(&mut self) -> Option<ExitStatus> {
        if self.status.is_none() {
            let family = os::kill_family(self.id());
            // With no guardian there is nothing to take back.
            let _ = Guardian::update(|groups| groups.retain(|&id| id != self.id()));
            self.status = self.leader.wait().ok();
            os::reap_family(&family);
        }
        self.status
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.kill();
    }
}

/// A shell that is told our live groups. When its pipe closes, it kills them and removes our scratch folders.
/// Unlike a signal handler or a destructor, that also covers SIGKILL, an abort and `exit`.
pub struct Guardian {
    shell: Child,
    groups: Vec<u32>,
}

static GUARDIAN: Mutex<Option<Guardian>> = Mutex::new(None);

impl Guardian {
    /// A removal can fail because a program has made a folder read-only, or because its supervisor has not
    /// killed it yet and it has added a file. So that removal is tried twice more.
    const SCRIPT: &str = r#"live=; while read -r line; do live=$line; done
        for id in $live; do kill -s KILL -- "-$id"; done
        remove() { command -p rm -rf -- "$folder" || { command -p chmod -R u+rwx "$folder"; false; }; }
        for folder in "$0"*; do
            [ -d "$folder" ] || continue
            remove || remove || { command -p sleep 1; remove; }
        done"#;

    /// How the name of a temporary folder must start for the guardian to remove it.
    pub fn scratch_prefix() -> io::Result<&'static str> {
        let mut slot = GUARDIAN.lock().unwrap_or_else(PoisonError::into_inner);
        Self::running_in(&mut slot)?;
        Ok(&SCRATCH)
    }

    fn running_in(slot: &mut Option<Self>) -> io::Result<&mut Self> {
        match slot {
            Some(guardian) => Ok(guardian),
            None => Ok(slot.insert(Self::start()?)),
        }
    }

    fn update(change: impl FnOnce(&mut Vec<u32>)) -> io::Result<()> {
        let mut slot = GUARDIAN.lock().unwrap_or_else(PoisonError::into_inner);
        let guardian = Self::running_in(&mut slot)?;
        change(&mut guardian.groups);
        let line = guardian
            .groups
            .iter()
            .map(|id| format!("{id} "))
            .collect::<String>()
            + "\n";
        guardian
            .shell
            .stdin
            .as_mut()
            .map_or(Ok(()), |pipe| pipe.write_all(line.as_bytes()))
    }

    fn start() -> io::Result<Self> {
        let mut command = Command::new("/bin/sh");
        command
            .args(["-c", Self::SCRIPT])
            .arg(std::env::temp_dir().join(&*SCRATCH));
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        // A group of its own keeps Ctrl-C from reaching it.
        let shell = command.process_group(0).spawn()?;
        os::at_exit(Self::dismiss);
        Ok(Self {
            shell,
            groups: Vec::new(),
        })
    }

    /// Left to end after us, the shell would pass to a container's first process, which may reap nothing.
    extern "C" fn dismiss() {
        let guardian = GUARDIAN
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .take();
        if let Some(mut guardian) = guardian {
            // `wait` closes its pipe first.
            let _ = guardian.shell.wait();
        }
    }
}
