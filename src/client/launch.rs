//! How an engine is started.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, ensure};

use crate::record::GameKind;

#[derive(Clone, Debug, Default)]
pub struct Launch {
    pub name: String,
    /// A program or a CheckerBoard library. `None` is diarch itself.
    pub program: Option<PathBuf>,
    pub arguments: Vec<String>,
    pub directory: Option<PathBuf>,
    /// Lines to send before anything else.
    pub first_lines: Vec<String>,
    pub options: Vec<(String, String)>,
    /// Where its standard error is added.
    pub stderr_file: Option<PathBuf>,
    pub is_xboard: bool,
    pub ponders: bool,
    /// Whether it is sent UCI's `debug on`.
    pub is_debugged: bool,
    /// Whether its scores are White's, and not the mover's.
    pub scores_for_white: bool,
    pub timeout_factor: Option<f64>,
}

impl Launch {
    pub fn option(&self, name: &str) -> Option<&str> {
        self.options.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    pub fn is_library(&self) -> bool {
        let extension = self.program.as_deref().and_then(Path::extension).unwrap_or_default();
        ["so", "dll", "dylib"].iter().any(|known| extension.eq_ignore_ascii_case(known))
    }

    /// What to call an engine that was given no name.
    pub fn default_name(&self) -> String {
        let file = self.program.as_deref().map(|program| {
            let has_suffix = self.is_library() || program.extension().is_some_and(|suffix| suffix == "exe");
            if has_suffix { program.file_stem() } else { program.file_name() }.unwrap_or(program.as_os_str())
        });
        file.map_or("diarch".into(), |file| file.to_string_lossy().into_owned())
    }

    /// Takes a program that is no file, such as `python3 engine.py`, for one with its arguments.
    pub fn split_command(&mut self) {
        let Some(whole) = self.program.as_deref().filter(|whole| !self.locate(whole).is_file()) else {
            return;
        };
        let mut words = split_words(&whole.to_string_lossy()).into_iter();
        let Some(first) = words.next().map(PathBuf::from) else { return };
        // Otherwise it is a mistyped path with spaces, which the error should show whole.
        if first.components().count() == 1 || self.locate(&first).is_file() {
            self.program = Some(first);
            self.arguments.splice(..0, words);
        }
    }

    pub(super) fn command(&self, kind: GameKind) -> anyhow::Result<Command> {
        let diarch = || std::env::current_exe().context("cannot find diarch's own program");
        let mut command = match &self.program {
            Some(library) if self.is_library() => {
                let mut host = Command::new(diarch()?);
                host.arg("host-library").arg(self.locate(library));
                // A match has its own options, and must neither use nor change a player's.
                host.env(diarch_core::checkerboard::SETTINGS_VARIABLE, "");
                host
            }
            Some(program) => Command::new(self.locate(program)),
            None => Command::new(diarch()?),
        };
        let is_diarch = !self.is_library() && self.default_name().starts_with("diarch");
        if kind == GameKind::Checkers && is_diarch && self.arguments.is_empty() {
            command.arg("checkers");
        }
        command.args(&self.arguments);
        if let Some(directory) = &self.directory {
            ensure!(directory.is_dir(), "there is no folder {}", directory.display());
            command.current_dir(directory);
        }
        Ok(command)
    }

    /// Looks in the engine's folder, then in the current one. What is in neither is left to `PATH`.
    fn locate(&self, program: &Path) -> PathBuf {
        let places = self.directory.iter().map(|directory| directory.join(program)).chain([program.into()]);
        let found = places.filter(|path| path.is_file()).find_map(|path| std::path::absolute(path).ok());
        found.unwrap_or_else(|| program.to_owned())
    }
}

/// Splits at spaces outside quotes. A backslash is an ordinary character, as it is in Windows paths.
pub fn split_words(text: &str) -> Vec<String> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    for c in text.chars() {
        match quote {
            Some(open) if c == open => quote = None,
            None if c == '"' || c == '\'' => (quote, _) = (Some(c), word.get_or_insert_default()),
            None if c.is_whitespace() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(c),
        }
    }
    words.extend(word);
    words
}

/// One word as a POSIX shell would need it typed.
pub fn shell_word(word: &str) -> String {
    let is_plain = !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "/._-+:,".contains(c));
    if is_plain { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

/// The command as a POSIX shell would need it typed.
pub(super) fn shell_line(command: &Command) -> String {
    let quote = |word: &std::ffi::OsStr| shell_word(&word.to_string_lossy());
    let words: Vec<_> = [command.get_program()].into_iter().chain(command.get_args()).map(quote).collect();
    match command.get_current_dir() {
        Some(directory) => format!("(cd {} && {})", quote(directory.as_os_str()), words.join(" ")),
        None => words.join(" "),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_split_outside_quotes() {
        assert_eq!(split_words(r#" a  "b c" C:\d '' --e='f g' "#), ["a", "b c", r"C:\d", "", "--e=f g"]);
    }

    #[test]
    fn a_shell_line_keeps_text_as_text() {
        let mut command = Command::new("./engine");
        command.args(["a b", "$(x)", "it's"]).current_dir("my engines");
        assert_eq!(shell_line(&command), r"(cd 'my engines' && ./engine 'a b' '$(x)' 'it'\''s')");
    }
}
