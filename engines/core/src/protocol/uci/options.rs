//! The engine's options: each is declared once, with what setting it does.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use diarch_chess::{Position, Tablebases};
use diarch_search::{Engine, Game, Level, MAX_HASH_MB, MAX_THREADS, Playthrough, Rules, Tunable, Tuning};

use super::strength::{DEFAULT_RATING, RATINGS, Strength, TOP_RATING};
use super::{Uci, split_command};

const DEFAULT_OVERHEAD_MS: u64 = 10;
const EMPTY: &str = "<empty>";

/// The options that the engine itself does not hold.
pub struct Settings {
    pub multi_pv: usize,
    pub overhead: Duration,
    pub chess960: bool,
    pub shows_wdl: bool,
    pub strength: Strength,
    /// Empty for the shipped network.
    network_path: String,
}

impl Default for Settings {
    fn default() -> Self {
        let overhead = Duration::from_millis(DEFAULT_OVERHEAD_MS);
        Self {
            multi_pv: 1,
            overhead,
            chess960: false,
            shows_wdl: false,
            strength: Strength::default(),
            network_path: String::new(),
        }
    }
}

enum Control {
    Spin {
        default: usize,
        range: RangeInclusive<usize>,
        set: fn(&mut Uci, usize) -> Result<()>,
    },
    Check {
        default: bool,
        set: fn(&mut Uci, bool),
    },
    /// Empty by default.
    Text(fn(&mut Uci, &str) -> Result<()>),
    Button(fn(&mut Uci)),
}

const OPTIONS: [(&str, Control); 17] = [
    (
        "Hash",
        Control::Spin {
            default: Engine::<Position>::DEFAULT_HASH_MB,
            range: 1..=MAX_HASH_MB,
            set: |uci, megabytes| Ok(uci.engine.set_hash(megabytes)?),
        },
    ),
    (
        "Threads",
        Control::Spin {
            default: 1,
            range: 1..=MAX_THREADS,
            set: |uci, threads| Ok(uci.engine.set_threads(threads)?),
        },
    ),
    ("Clear Hash", Control::Button(|uci| uci.engine.clear())),
    ("MultiPV", Control::Spin { default: 1, range: 1..=512, set: Uci::set_multi_pv }),
    (
        "Move Overhead",
        Control::Spin { default: DEFAULT_OVERHEAD_MS as usize, range: 0..=5000, set: Uci::set_overhead },
    ),
    // It only tells clients that `go ponder` works.
    ("Ponder", Control::Check { default: false, set: |_, _| {} }),
    ("UCI_Chess960", Control::Check { default: false, set: Uci::set_chess960 }),
    ("EvalFile", Control::Text(Uci::set_network)),
    ("SyzygyPath", Control::Text(Uci::set_syzygy_path)),
    (
        "SyzygyProbeLimit",
        Control::Spin {
            default: Tablebases::MOST_PIECES,
            range: 0..=Tablebases::MOST_PIECES,
            set: Uci::set_probe_limit,
        },
    ),
    ("Syzygy50MoveRule", Control::Check { default: true, set: Uci::set_50_move_rule }),
    ("OwnBook", Control::Check { default: false, set: |uci, on| uci.book.is_on = on }),
    ("BookFile", Control::Text(Uci::set_book)),
    ("UCI_ShowWDL", Control::Check { default: false, set: |uci, on| uci.settings.shows_wdl = on }),
    (
        "Skill Level",
        Control::Spin { default: Level::FULL.number(), range: 0..=Level::FULL.number(), set: Uci::set_skill },
    ),
    (
        "UCI_LimitStrength",
        Control::Check { default: false, set: |uci, on| uci.settings.strength.is_limited = on },
    ),
    (
        "UCI_Elo",
        Control::Spin { default: DEFAULT_RATING, range: RATINGS[0]..=TOP_RATING, set: Uci::set_rating },
    ),
];

/// The `option` lines of the handshake.
pub fn declarations() -> String {
    let declare = |(name, control): &(&str, Control)| match control {
        Control::Spin { default, range, .. } => declare_spin(name, default, range),
        Control::Check { default, .. } => format!("option name {name} type check default {default}"),
        Control::Text(_) => format!("option name {name} type string default {EMPTY}"),
        Control::Button(_) => format!("option name {name} type button"),
    };
    let declare_tunable =
        |tunable: &Tunable| declare_spin(tunable.name, &tunable.value_in(&Position::TUNING), &tunable.range);
    OPTIONS
        .iter()
        .map(declare)
        .chain(Tuning::OPTIONS.iter().map(declare_tunable))
        .collect::<Vec<_>>()
        .join("\n")
}

fn declare_spin<N: Display>(name: &str, default: &N, range: &RangeInclusive<N>) -> String {
    format!("option name {name} type spin default {default} min {} max {}", range.start(), range.end())
}

/// A `setoption` line's name, with single spaces, and its value as it was written.
pub fn name_and_value(arguments: &str) -> Result<(String, &str)> {
    let ("name", mut rest) = split_command(arguments) else {
        bail!("setoption needs 'name NAME [value VALUE]'")
    };
    let mut name = Vec::new();
    loop {
        match split_command(rest) {
            ("value" | "", value) => return Ok((name.join(" "), value)),
            (word, after) => {
                name.push(word);
                rest = after;
            }
        }
    }
}

impl Uci {
    pub(super) fn set_option(&mut self, arguments: &str) -> Result<()> {
        let (name, value) = name_and_value(arguments)?;
        if let Some(tunable) = Tuning::option(&name) {
            return Ok(tunable.set(self.engine.tuning_mut(), value)?);
        }
        let Some((name, control)) = OPTIONS.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(&name))
        else {
            bail!("there is no option '{name}'");
        };
        self.operate(control, value).with_context(|| format!("{name} is unchanged"))
    }

    fn operate(&mut self, control: Control, value: &str) -> Result<()> {
        match control {
            Control::Spin { range, set, .. } => match value.parse() {
                Ok(number) if range.contains(&number) => set(self, number)?,
                _ => bail!("'{value}' is not a whole number from {} to {}", range.start(), range.end()),
            },
            Control::Check { set, .. } => match value.to_ascii_lowercase().parse() {
                Ok(checked) => set(self, checked),
                Err(_) => bail!("'{value}' is not true or false"),
            },
            Control::Text(set) => set(self, if value == EMPTY { "" } else { value })?,
            Control::Button(press) => press(self),
        }
        Ok(())
    }

    fn set_multi_pv(&mut self, lines: usize) -> Result<()> {
        self.settings.multi_pv = lines;
        Ok(())
    }

    fn set_skill(&mut self, level: usize) -> Result<()> {
        self.settings.strength.skill = Level::new(level);
        Ok(())
    }

    fn set_rating(&mut self, rating: usize) -> Result<()> {
        self.settings.strength.rating = rating;
        Ok(())
    }

    fn set_overhead(&mut self, milliseconds: usize) -> Result<()> {
        self.settings.overhead = Duration::from_millis(milliseconds as u64);
        Ok(())
    }

    /// It applies from the next `position`, and to the start position that stands before the first.
    fn set_chess960(&mut self, chess960: bool) {
        self.settings.chess960 = chess960;
        if self.game.position().with_chess960(false) == Position::start() {
            self.game = Playthrough::new(Position::start().with_chess960(chess960));
        }
    }

    fn set_network(&mut self, path: &str) -> Result<()> {
        let path = path.trim_matches('"');
        if path == self.settings.network_path {
            return Ok(());
        }
        let network = Engine::<Position>::load_network(Path::new(path)).context(path.to_owned())?;
        self.engine.set_network(&network)?;
        self.settings.network_path = path.to_owned();
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_value_is_the_rest_of_the_line_with_its_case_and_spaces() {
        let parsed = super::name_and_value("name  Move\tOverhead value C:\\My  Tables\\value 3 4 5").unwrap();
        assert_eq!(parsed, ("Move Overhead".to_owned(), "C:\\My  Tables\\value 3 4 5"));
    }
}
