//! What the player types. It is read on a thread of its own, so that a flag can fall meanwhile.

use std::io::{self, BufRead, IsTerminal, Write};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use rustyline::DefaultEditor;

use crate::files::Decoded;
use crate::stdout::notify;

const MAX_LINE_BYTES: u64 = 1000;

pub enum Typed {
    Line(String),
    /// Ctrl-C, Ctrl-D, the end of the input, or a signal to end.
    Leaving,
    OutOfTime,
}

pub struct Keyboard {
    prompts: Sender<String>,
    typed: Receiver<Typed>,
    is_editing: bool,
}

impl Keyboard {
    /// Calls `on_interrupt` when Ctrl-C comes while no line is being read.
    pub fn new(on_interrupt: impl Fn() + Send + 'static) -> anyhow::Result<Self> {
        let ((prompts, prompted), (post, typed)) = (channel::<String>(), channel());
        let is_editing = io::stdin().is_terminal() && io::stdout().is_terminal();
        let mut editor = is_editing.then(DefaultEditor::new).transpose()?;
        let interrupts = post.clone();
        crate::files::on_interrupt(move || {
            on_interrupt();
            interrupts.send(Typed::Leaving).ok();
        });
        std::thread::spawn(move || {
            let mut input = Decoded::new(io::stdin());
            for prompt in prompted {
                let line = editor
                    .as_mut()
                    .map_or_else(|| read_plain(&mut input, &prompt), |editor| edit(editor, &prompt));
                post.send(line.map_or(Typed::Leaving, Typed::Line)).ok();
            }
        });
        Ok(Self { prompts, typed, is_editing })
    }

    pub fn ask(&self, prompt: &str, timeout: Option<Duration>) -> Typed {
        if let Ok(early) = self.typed.try_recv() {
            return early;
        }
        self.prompts.send(prompt.to_owned()).ok();
        self.typed.recv_timeout(timeout.unwrap_or(Duration::MAX)).unwrap_or(Typed::OutOfTime)
    }

    /// After [`Typed::OutOfTime`]: the line editor gives the terminal back only at the end of its line.
    pub fn release(&self) {
        if self.is_editing {
            notify("Press Enter.");
            self.typed.recv().ok();
        }
    }
}

fn edit(editor: &mut DefaultEditor, prompt: &str) -> Option<String> {
    let line = editor.readline(prompt).ok()?;
    editor.add_history_entry(&line).ok();
    Some(line)
}

/// The line is echoed, so that the output reads as the dialogue did.
fn read_plain(input: impl BufRead, prompt: &str) -> Option<String> {
    let (mut bytes, mut stdout) = (Vec::new(), io::stdout());
    write!(stdout, "{prompt}").and_then(|()| stdout.flush()).ok()?;
    let count = input.take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes).ok()?;
    let line = String::from_utf8_lossy(&bytes).replace(char::is_control, "");
    writeln!(stdout, "{line}").ok()?;
    (count > 0).then_some(line)
}
