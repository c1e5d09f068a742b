//! The grammar of match runners' command lines: a flag, then plain or `key=value` words.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, anyhow, bail, ensure};
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
pub struct Flag {
    pub name: String,
    pub words: Vec<String>,
}

pub fn split(words: &[String]) -> anyhow::Result<Vec<Flag>> {
    let mut flags = Vec::<Flag>::new();
    for word in words {
        let bare = word.trim_start_matches('-');
        if bare.len() < word.len() && bare.starts_with(char::is_alphabetic) {
            let (name, value) =
                bare.split_once('=').map_or((bare, None), |(name, value)| (name, Some(value)));
            flags.push(Flag::new(name, value.map(str::to_owned)));
        } else {
            let flag = flags
                .last_mut()
                .with_context(|| format!("'{word}' follows no flag; see diarch match --help"))?;
            flag.words.push(word.clone());
        }
    }
    Ok(flags)
}

/// Collects all that is wrong with a command line, so that one run tells of it all.
#[derive(Default)]
pub struct Faults(Vec<String>);

impl Faults {
    /// An error has a line for each of its faults, and each is told under `heading`.
    pub fn note<T>(&mut self, heading: &str, result: anyhow::Result<T>) -> Option<T> {
        let heading = if heading.is_empty() { String::new() } else { format!("{heading}: ") };
        let note =
            |error: anyhow::Error| self.0.extend(format!("{error:#}").lines().map(|it| heading.clone() + it));
        result.map_err(note).ok()
    }

    pub fn require(&mut self, holds: bool, fault: &str) {
        self.0.extend((!holds).then(|| fault.to_owned()));
    }

    pub fn conclude(self) -> anyhow::Result<()> {
        if self.0.is_empty() { Ok(()) } else { Err(anyhow!(self.0.join("\n"))) }
    }
}

/// Something that the user typed as the value of a flag or a key.
#[derive(Clone, Copy)]
pub struct Value<'a>(pub &'a str);

impl Flag {
    pub fn new(name: &str, words: impl IntoIterator<Item = String>) -> Self {
        Self { name: name.to_owned(), words: words.into_iter().collect() }
    }

    pub fn heading(&self) -> String {
        format!("-{}", self.name)
    }

    /// A line break could end a command to an engine, and start another.
    pub fn check_line_breaks(&self) -> anyhow::Result<()> {
        self.words.iter().try_for_each(|word| {
            ensure!(!word.contains(['\n', '\r']), "{word:?} has a line break in it");
            Ok(())
        })
    }

    /// For a flag that takes no words.
    pub fn switch(&self) -> anyhow::Result<bool> {
        ensure!(self.words.is_empty(), "it takes no value");
        Ok(true)
    }

    pub fn optional_value(&self) -> anyhow::Result<Option<Value<'_>>> {
        ensure!(self.words.len() <= 1, "it takes one value; quote one that has spaces");
        Ok(self.words.first().map(|word| Value(word)))
    }

    pub fn value(&self) -> anyhow::Result<Value<'_>> {
        self.optional_value()?.context("it needs a value")
    }

    /// Words that need no quotes around them.
    pub fn phrase(&self) -> anyhow::Result<String> {
        ensure!(!self.words.is_empty(), "it needs a value");
        Ok(self.words.join(" "))
    }

    /// Gives each `key=value` to `set`, which returns false for a key that it does not know. A word
    /// with no `=` comes as a key with an empty value.
    pub fn each_key<'a>(
        &'a self,
        set: impl FnMut(&'a str, Value<'a>) -> anyhow::Result<bool>,
    ) -> anyhow::Result<()> {
        each_key(&self.words, set)
    }

    /// Like [`Self::each_key`], but the file may also come first without `file=`. Returns the file.
    pub fn file_and_keys<'a>(
        &'a self,
        mut set: impl FnMut(&'a str, Value<'a>) -> anyhow::Result<bool>,
    ) -> anyhow::Result<Option<&'a str>> {
        let mut file = self.words.first().map(String::as_str).filter(|word| !word.contains('='));
        each_key(&self.words[usize::from(file.is_some())..], |key, value| match key {
            "file" => Ok(file.replace(value.text()?).is_none()),
            _ => set(key, value),
        })?;
        Ok(file)
    }
}

fn each_key<'a>(
    words: &'a [String],
    mut set: impl FnMut(&'a str, Value<'a>) -> anyhow::Result<bool>,
) -> anyhow::Result<()> {
    let mut faults = Faults::default();
    for word in words {
        let (key, value) = word.split_once('=').unwrap_or((word, ""));
        let is_known = faults.note(word, set(key, Value(value))).unwrap_or(true);
        faults.require(is_known, &format!("'{word}' is not supported; see diarch match --help"));
    }
    faults.conclude()
}

impl Display for Flag {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "-{}", self.name)?;
        self.words.iter().try_for_each(|word| write!(formatter, " {word}"))
    }
}

impl<'a> Value<'a> {
    pub fn text(self) -> anyhow::Result<&'a str> {
        ensure!(!self.0.trim().is_empty(), "the value is empty");
        Ok(self.0)
    }

    pub fn within<T: FromStr + PartialOrd + Display>(self, range: RangeInclusive<T>) -> anyhow::Result<T> {
        let number = self.0.parse().ok().filter(|number| range.contains(number));
        number.with_context(|| format!("expected a number from {} to {}", range.start(), range.end()))
    }

    /// A whole number of at least `least`.
    pub fn count(self, least: u32) -> anyhow::Result<u32> {
        self.within(least..=1_000_000_000)
    }

    pub fn milliseconds(self) -> anyhow::Result<Duration> {
        Ok(Duration::from_millis(self.count(0)?.into()))
    }

    /// A key with no value is switched on.
    pub fn boolean(self) -> anyhow::Result<bool> {
        match self.0.to_ascii_lowercase().as_str() {
            "" | "true" | "on" => Ok(true),
            "false" | "off" => Ok(false),
            _ => bail!("expected true or false"),
        }
    }

    pub fn one_of<T: Copy>(self, choices: &[(&str, T)]) -> anyhow::Result<T> {
        let chosen = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(self.0));
        chosen.map(|&(_, value)| value).with_context(|| {
            let names: Vec<_> = choices.iter().map(|&(name, _)| name).collect();
            format!("'{}' is not supported; the choices are {}", self.0, names.join(", "))
        })
    }
}
