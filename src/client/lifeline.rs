//! Ties an engine, and whatever it starts, to this process: they end when it does, even by `kill -9`.
//!
//! The engine is also kept out of reach of the terminal's Ctrl-C, which would look like its crash.

pub use platform::Lifeline;

#[cfg(unix)]
mod platform {
    use std::io;
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command, Stdio};

    /// A shell that leads the engine's process group, and kills it when the pipe from us closes.
    pub struct Lifeline(Option<Child>);

    impl Lifeline {
        pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
            let guard = Command::new("/bin/sh")
                .args(["-c", "read line; kill -s KILL 0"])
                .stdin(Stdio::piped())
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .process_group(0)
                .spawn();
            // On a system with no shell, an engine still sees the end of its input.
            let lifeline = Self(guard.ok());
            let group = lifeline.0.as_ref().and_then(|guard| guard.id().try_into().ok());
            Ok((command.process_group(group.unwrap_or(0)).spawn()?, lifeline))
        }
    }

    impl Drop for Lifeline {
        fn drop(&mut self) {
            // Waiting closes the pipe first.
            let _ = self.0.as_mut().map(Child::wait);
        }
    }
}

#[cfg(windows)]
mod platform {
    use std::io;
    use std::os::windows::io::AsRawHandle;
    use std::os::windows::process::CommandExt;
    use std::process::{Child, Command};

    use win32job::{ExtendedLimitInfo, Job};

    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;

    pub struct Lifeline {
        _job: Job,
    }

    impl Lifeline {
        pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
            let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
            let child = command.creation_flags(CREATE_NEW_PROCESS_GROUP).spawn()?;
            // This fails if the engine has already exited, which the first read reports better.
            let _ = job.assign_process(child.as_raw_handle() as isize);
            Ok((child, Self { _job: job }))
        }
    }
}
