//! Where a text came from, and what is said about it.

use std::fmt;
use std::sync::Arc;

/// What is wrong in a file, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file}:{line}: {cause}")]
pub struct ParseError {
    pub file: String,
    pub line: usize,
    pub cause: String,
}

/// The name of a text, and who hears of the doubts about it. An error costs a game or a puzzle, and a
/// warning does not.
#[derive(Clone)]
pub struct Source {
    pub name: Arc<str>,
    pub(super) listener: Arc<dyn Fn(ParseError) + Send + Sync>,
}

impl Source {
    pub(super) fn new(name: &str) -> Self {
        Self { name: name.into(), listener: Arc::new(|warning| log::warn!("{warning}")) }
    }

    pub fn error(&self, line: usize, cause: impl ToString) -> ParseError {
        ParseError { file: self.name.to_string(), line, cause: cause.to_string() }
    }

    pub fn warn(&self, line: usize, cause: impl ToString) {
        (self.listener)(self.error(line, cause));
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.name)
    }
}
