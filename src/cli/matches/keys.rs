//! The flags that take `key=value` words.

use anyhow::{bail, ensure};
use regex_lite::Regex;

use super::log_file::LogSettings;
use super::words::{Flag, Value};
use crate::arena::{BookChoice, Detail, DrawRule, Model, Output, Policy, ResignRule, Sprt, Style, Tally};
use crate::record::Spelling;

/// By the names in fastchess's saved state.
pub fn earlier_results(flag: &Flag) -> anyhow::Result<Tally> {
    let mut tally = Tally::default();
    flag.each_key(|key, value| {
        let count = u64::from(value.count(0)?);
        match key {
            "losses" => tally.games[0] = count,
            "draws" => tally.games[1] = count,
            "wins" => tally.games[2] = count,
            "penta_LL" => tally.pairs[0] = count,
            "penta_LD" => tally.pairs[1] = count,
            "penta_WL" | "penta_DD" => tally.pairs[2] += count,
            "penta_WD" => tally.pairs[3] = count,
            "penta_WW" => tally.pairs[4] = count,
            _ => return Ok(false),
        }
        tally.drawn_pairs += if key == "penta_DD" { count } else { 0 };
        Ok(true)
    })?;
    Ok(tally)
}

pub fn game_output(flag: &Flag, style: &mut Style) -> anyhow::Result<Output> {
    let details = [
        ("timeleft", Detail::TimeLeft),
        ("latency", Detail::Latency),
        ("nodes", Detail::Nodes),
        ("seldepth", Detail::SelectiveDepth),
        ("nps", Detail::Speed),
        ("hashfull", Detail::HashFull),
        ("tbhits", Detail::TablebaseHits),
        ("pv", Detail::Line),
    ];
    output(flag, "diarch.pgn", |key, value| {
        match (key, Value(key).one_of(&details)) {
            ("min", _) => style.is_minimal = value.boolean()?,
            // Only finished games are ever written.
            ("fi", _) => {}
            ("notation", _) => {
                let spellings =
                    [("san", Spelling::Standard), ("lan", Spelling::Long), ("uci", Spelling::Protocol)];
                style.spelling = value.one_of(&spellings)?;
            }
            ("match_line", _) => style.quoted.push(Regex::new(value.0)?),
            (_, Ok(detail)) => style.details.extend(value.boolean()?.then_some(detail)),
            _ => return Ok(false),
        }
        Ok(true)
    })
}

pub fn output<'a>(
    flag: &'a Flag,
    default_file: &str,
    mut set: impl FnMut(&'a str, Value<'a>) -> anyhow::Result<bool>,
) -> anyhow::Result<Output> {
    let mut appends = true;
    let file = flag.file_and_keys(|key, value| match key {
        "append" => value.boolean().map(|value| appends = value).map(|()| true),
        _ => set(key, value),
    })?;
    Ok(Output { path: file.unwrap_or(default_file).into(), appends })
}

pub fn log(flag: &Flag) -> anyhow::Result<LogSettings> {
    use log::Level::{Error, Info, Trace, Warn};
    let (mut level, mut has_dialogue, mut is_compressed) = (Warn, false, false);
    let output = output(flag, "diarch.log", |key, value| {
        match key {
            "level" => {
                level = value.one_of(&[
                    ("trace", Trace),
                    ("info", Info),
                    ("warn", Warn),
                    ("err", Error),
                    ("fatal", Error),
                ])?;
            }
            "engine" => has_dialogue = value.boolean()?,
            // Each line is always written at once.
            "realtime" => _ = value.boolean()?,
            "compress" => is_compressed = value.boolean()?,
            _ => return Ok(false),
        }
        Ok(true)
    })?;
    Ok(LogSettings { output, level, has_dialogue: has_dialogue || level == Trace, is_compressed })
}

pub fn book(flag: &Flag, policy: &mut Policy) -> anyhow::Result<BookChoice> {
    let mut book = BookChoice::default();
    let file = flag.file_and_keys(|key, value| {
        match key {
            // The content tells the format.
            "format" => value.one_of(&[("epd", ()), ("pgn", ()), ("pdn", ()), ("fen", ()), ("bin", ())])?,
            "policy" => {
                let policies = [
                    ("default", Policy::Repeats),
                    ("encounter", Policy::Encounter),
                    ("round", Policy::Round),
                ];
                *policy = value.one_of(&policies)?;
            }
            "deck" => {
                book.deck = Some(value.text()?.parse().map_err(anyhow::Error::msg)?);
                book.file = format!("the {} deck", value.0).into();
            }
            "order" => book.is_random = value.one_of(&[("sequential", false), ("random", true)])?,
            "plies" => book.plies = Some(value.count(0)? as usize),
            "start" => book.skipped = value.count(1)? as usize - 1,
            _ => return Ok(false),
        }
        Ok(true)
    })?;
    ensure!(file.is_some() != book.deck.is_some(), "it needs file=FILE, or else deck=NAME");
    Ok(BookChoice { file: file.map_or(book.file, Into::into), ..book })
}

pub fn sprt(flag: &Flag) -> anyhow::Result<Sprt> {
    let (mut elo, mut alpha, mut beta, mut model) = ([None; 2], 0.05, 0.05, Model::Normalized);
    let models = [
        ("normalized", Model::Normalized),
        ("logistic", Model::Logistic),
        ("bayesian", Model::Bayesian),
        ("cutechess", Model::Cutechess),
    ];
    flag.each_key(|key, value| {
        match key {
            "elo0" | "elo1" => elo[usize::from(key == "elo1")] = Some(value.within(-200.0..=200.0)?),
            "alpha" => alpha = value.within(1e-9..=1.0)?,
            "beta" => beta = value.within(1e-9..=1.0)?,
            "model" => model = value.one_of(&models)?,
            _ => return Ok(false),
        }
        Ok(true)
    })?;
    let [Some(elo0), Some(elo1)] = elo else { bail!("it needs elo0 and elo1") };
    ensure!(elo0 < elo1, "elo0 must be less than elo1");
    ensure!(alpha + beta < 1.0, "alpha and beta must add up to less than 1");
    Ok(Sprt { elo: [elo0, elo1], alpha, beta, model })
}

pub fn draw_rule(flag: &Flag) -> anyhow::Result<DrawRule> {
    let mut rule = DrawRule { move_number: 0, moves: 1, score: 0 };
    flag.each_key(|key, value| {
        match key {
            "movenumber" => rule.move_number = value.count(0)?,
            "movecount" => rule.moves = value.count(1)?,
            "score" => rule.score = value.count(0)?,
            _ => return Ok(false),
        }
        Ok(true)
    })?;
    Ok(rule)
}

pub fn resign_rule(flag: &Flag) -> anyhow::Result<ResignRule> {
    let mut rule = ResignRule { moves: 1, score: 0, two_sided: false };
    flag.each_key(|key, value| {
        match key {
            "movecount" => rule.moves = value.count(1)?,
            "score" => rule.score = value.count(0)?,
            "twosided" => rule.two_sided = value.boolean()?,
            _ => return Ok(false),
        }
        Ok(true)
    })?;
    Ok(rule)
}
