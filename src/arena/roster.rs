//! The players of recorded games: their aliases, and the names that look alike.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use anyhow::{Result, bail};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::files::open_text;
use crate::record::normalise_name;

/// A word must be this long for a slip of one letter in it to be suspected.
const SHORTEST_MISSPELT: usize = 4;

/// Numbers the players in the order in which they first appear.
#[derive(Default)]
pub struct Roster {
    pub names: Vec<String>,
    /// By name and by alias.
    numbers: HashMap<String, usize>,
    /// The main name for each name in the file of aliases.
    main_names: HashMap<String, String>,
}

impl Roster {
    /// Each line of the file has a player's main name and then the others.
    pub fn with_aliases(path: Option<&Path>) -> Result<Self> {
        let mut roster = Self::default();
        let Some(path) = path else { return Ok(roster) };
        let lines = open_text(path)?;
        let source = lines.source().clone();
        for line in lines {
            let (number, line) = line?;
            let names = if line.trim_start().starts_with('#') { Vec::new() } else { split_names(&line) };
            if let [name] = &names[..] {
                source.warn(number, format!("'{name}' has no alias; write NAME = ALIAS"));
            }
            for name in &names {
                let main = roster.main_names.entry(name.clone()).or_insert_with(|| names[0].clone());
                if *main != names[0] {
                    bail!(source.error(number, format!("'{name}' is already a name of '{main}'")));
                }
            }
        }
        Ok(roster)
    }

    fn main_name<'a>(&'a self, name: &'a str) -> &'a str {
        self.main_names.get(name).map_or(name, String::as_str)
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.numbers.get(self.main_name(&normalise_name(name))).copied()
    }

    /// The numbers of a game's players. `None` if both names are one player's.
    pub fn enter(&mut self, names: [&str; 2]) -> Option<[usize; 2]> {
        (self.main_name(names[0]) != self.main_name(names[1])).then(|| names.map(|name| self.number(name)))
    }

    fn number(&mut self, name: &str) -> usize {
        if let Some(&number) = self.numbers.get(self.main_name(name)) {
            return number;
        }
        let main = self.main_name(name).to_owned();
        self.numbers.insert(main.clone(), self.names.len());
        self.names.push(main);
        self.names.len() - 1
    }

    /// The pairs that may be one player: they never met, and differ only in case, accents, punctuation, the
    /// order of words, an initial for a word, or one letter.
    pub fn look_alikes(&self, have_met: impl Fn(usize, usize) -> bool) -> Vec<[&str; 2]> {
        let spellings: Vec<_> = self.names.iter().map(|name| Spelling::of(name)).collect();
        let (mut pairs, mut exact, mut near) = (BTreeSet::new(), HashMap::new(), HashMap::new());
        for (number, spelling) in spellings.iter().enumerate() {
            exact.entry(spelling.clone()).or_insert(number);
            for variant in spelling.with_a_letter_less().chain([spelling.clone()]) {
                pairs.insert([*near.entry(variant).or_insert(number), number]);
            }
        }
        for (number, spelling) in spellings.iter().enumerate() {
            let shorter = spelling.with_an_initial().filter_map(|variant| exact.get(&variant));
            pairs.extend(shorter.map(|&other| [other.min(number), other.max(number)]));
        }
        let pairs = pairs.into_iter().filter(|&[one, other]| one != other && !have_met(one, other));
        pairs.map(|pair| pair.map(|number| self.names[number].as_str())).collect()
    }
}

/// Names are parted by the first of `=`, a tab, `;` and `,` that the line has outside quotes.
fn split_names(line: &str) -> Vec<String> {
    let unquoted = |separator: char| {
        let mut is_quoted = false;
        move |c: char| {
            is_quoted ^= matches!(c, '"' | '“' | '”');
            c == separator && !is_quoted
        }
    };
    let separator = ['=', '\t', ';'].into_iter().find(|&it| line.chars().any(unquoted(it))).unwrap_or(',');
    let names =
        line.split(unquoted(separator)).map(|name| normalise_name(name.trim().trim_matches(['"', '“', '”'])));
    names.filter(|name| !name.is_empty()).collect()
}

/// What is left of a name without case, accents, punctuation and the order of its words.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Spelling {
    words: Vec<String>,
    /// In their order, since they tell the versions of an engine apart.
    numbers: Vec<String>,
}

impl Spelling {
    fn of(name: &str) -> Self {
        let plain: String =
            name.nfkd().filter(|&c| !is_combining_mark(c)).flat_map(char::to_lowercase).take(100).collect();
        let runs = |is_part: fn(char) -> bool| -> Vec<_> {
            plain.split(|c| !is_part(c)).filter(|run| !run.is_empty()).map(str::to_owned).collect()
        };
        let mut words = runs(char::is_alphabetic);
        words.sort();
        Self { words, numbers: runs(char::is_numeric) }
    }

    fn with_word(&self, place: usize, word: String) -> Self {
        let mut changed = self.clone();
        changed.words[place] = word;
        changed.words.sort();
        changed
    }

    fn with_a_letter_less(&self) -> impl Iterator<Item = Self> {
        let long =
            self.words.iter().enumerate().filter(|(_, word)| word.chars().count() >= SHORTEST_MISSPELT);
        long.flat_map(move |(place, word)| {
            let without =
                move |(at, letter): (usize, char)| [&word[..at], &word[at + letter.len_utf8()..]].concat();
            word.char_indices().skip(1).map(without).map(move |word| self.with_word(place, word))
        })
    }

    fn with_an_initial(&self) -> impl Iterator<Item = Self> {
        let words = self.words.iter().enumerate().filter(|_| self.words.len() > 1);
        words.map(|(place, word)| self.with_word(place, word.chars().take(1).collect()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn look_alike(names: [&str; 2]) -> bool {
        let mut roster = Roster::default();
        roster.enter(names);
        assert!(roster.look_alikes(|_, _| true).is_empty());
        roster.look_alikes(|_, _| false) == [names]
    }

    #[test]
    fn spellings_of_one_name_look_alike_and_versions_do_not() {
        for names in [
            ["Tinsley, Marion", "marion TINSLEY"],
            ["M. Tinsley", "Tinsley, Marion"],
            ["José Capablanca", "Jose Capablanca"],
            ["Jon Smith", "John Smith"],
            ["Korchnoi", "Korchnoy"],
            ["Cake 1.89", "cake_1_89"],
        ] {
            assert!(look_alike(names), "{names:?}");
        }
        for names in [
            ["Cake 1.2", "Cake 2.1"],
            ["Cake 1.5", "Cake 15"],
            ["Ann", "Amy"],
            ["Polgar, Judit", "Polgar, Susan"],
        ] {
            assert!(!look_alike(names), "{names:?}");
        }
    }

    #[test]
    fn aliases_are_parted_by_signs_or_as_in_csv() {
        for line in
            ["Tinsley, M = Marion", "\"Tinsley, M\", \"Marion\",", "Tinsley,  M\tMarion", "Tinsley, M;Marion"]
        {
            assert_eq!(split_names(line), ["Tinsley, M", "Marion"], "{line}");
        }
    }
}
