//! The grammar of match runners' command lines: a flag, then plain or `key=value` words.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, bail, ensure};

pub struct Flag<'a> {
    pub name: &'a str,
    pub words: Vec<&'a str>,
}

pub fn split(words: &[String]) -> anyhow::Result<Vec<Flag<'_>>> {
    let mut flags = Vec::<Flag>::new();
    for word in words {
        // It could otherwise end a command to an engine, and start another.
        ensure!(!word.contains(['\n', '\r']), "{word:?} has a line break in it");
        let bare = word.trim_start_matches('-');
        if bare.len() < word.len() && bare.starts_with(char::is_alphabetic) {
            let (name, value) =
                bare.split_once('=').map_or((bare, None), |(name, value)| (name, Some(value)));
            flags.push(Flag { name, words: value.into_iter().collect() });
        } else {
            let flag = flags
                .last_mut()
                .with_context(|| format!("'{word}' follows no flag; see diarch match --help"))?;
            flag.words.push(word);
        }
    }
    Ok(flags)
}

/// Something that the user typed as the value of a flag or a key.
#[derive(Clone, Copy)]
pub struct Value<'a>(pub &'a str);

impl<'a> Flag<'a> {
    /// For a flag that takes no words.
    pub fn switch(&self) -> anyhow::Result<bool> {
        ensure!(self.words.is_empty(), "it takes no value");
        Ok(true)
    }

    pub fn optional_value(&self) -> anyhow::Result<Option<Value<'a>>> {
        ensure!(self.words.len() <= 1, "it takes one value; quote one that has spaces");
        Ok(self.words.first().map(|&word| Value(word)))
    }

    pub fn value(&self) -> anyhow::Result<Value<'a>> {
        self.optional_value()?.context("it needs a value")
    }

    /// Gives each `key=value` to `set`, which returns false for a key that it does not know. A word
    /// with no `=` comes as a key with an empty value.
    pub fn each_key(
        &self,
        mut set: impl FnMut(&'a str, Value<'a>) -> anyhow::Result<bool>,
    ) -> anyhow::Result<()> {
        for &word in &self.words {
            let (key, value) = word.split_once('=').unwrap_or((word, ""));
            let is_known = set(key, Value(value)).with_context(|| word.to_owned())?;
            ensure!(is_known, "'{word}' is not supported; see diarch match --help");
        }
        Ok(())
    }

    /// Like [`Self::each_key`], but the file may also come first without `file=`. Returns the file.
    pub fn file_and_keys(
        &self,
        mut set: impl FnMut(&'a str, Value<'a>) -> anyhow::Result<bool>,
    ) -> anyhow::Result<Option<&'a str>> {
        let mut file = self.words.first().copied().filter(|word| !word.contains('='));
        let rest = Flag { name: self.name, words: self.words[usize::from(file.is_some())..].to_vec() };
        rest.each_key(|key, value| match key {
            "file" => Ok(file.replace(value.text()?).is_none()),
            _ => set(key, value),
        })?;
        Ok(file)
    }
}

impl Display for Flag<'_> {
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
