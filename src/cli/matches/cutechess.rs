//! The results in cutechess-cli's words, which scripts read.

use std::collections::BTreeMap;

use anyhow::ensure;

use super::table::{number, percent, ranked, with_margin};
use crate::arena::{Estimate, Fate, Finish, Player, Standings, Tally};

/// A name that `-resultformat` takes for a list of fields.
const FORMATS: [(&str, &str); 16] = [
    ("minimal", "Rank,Name"),
    ("small", "Rank,Name,Games,Points"),
    ("short", "Rank,Name,Elo,Games"),
    ("concise", "Rank,Name,Elo,Error,Games"),
    ("default", "concise,Score,DScore"),
    ("with-points", "concise,Points,Score,DScore"),
    ("wide", "concise,W,L,D,Points,Score,DScore"),
    ("wide2", "wide,wScore,bScore"),
    ("wide3", "Rank,Name,TC,Elo,Error,Games,WLDStats,DrawStats,Terminations"),
    ("per-color", "concise,W,L,D,Points,wW,wL,wD,wPoints,bW,bL,bD,bPoints"),
    ("ordo", "Rank,Name,Elo,Points,Games,Score"),
    ("term", "concise,Score,Terminations"),
    ("draws", "concise,W,L,D,Points,Score,DrawStats"),
    ("WLDStats", "W,L,D,Points,Score,wW,wL,wD,wPoints,wScore,bW,bL,bD,bPoints,bScore"),
    ("DrawStats", "DScore,DStale,DMater,DRepet,DMoves,DAdj,DAgree,OtherD"),
    ("Terminations", "Time,Illegal,Discon,Stall,WrClaim"),
];

pub fn formats() -> String {
    FORMATS.map(|(name, fields)| format!("{name:14}{fields}\n")).concat()
}

/// The columns of a tournament's ranking.
pub struct ResultFormat(Vec<String>);

impl Default for ResultFormat {
    fn default() -> Self {
        Self(fields("default"))
    }
}

impl ResultFormat {
    pub fn parse(text: &str) -> anyhow::Result<Self> {
        let (fields, player) = (fields(text), Player::default());
        let row = Row { rank: 1, player: &player, estimate: Estimate::default(), clock: "" };
        for field in &fields {
            ensure!(row.cell(field).is_some(), "there is no field '{field}'; see -resultformat help");
        }
        Ok(Self(fields))
    }

    fn line(&self, cell: impl Fn(&str) -> String) -> String {
        let padded = |field: &String| match (field.as_str(), cell(field)) {
            ("Rank", text) => format!("{text:>4} "),
            ("Name", text) => format!("{text:<25} "),
            ("TC", text) => format!("{text:>14} "),
            ("Points", text) => format!("{text:>8} "),
            (_, text) => format!("{text:>7} "),
        };
        self.0.iter().map(padded).collect()
    }
}

fn fields(list: &str) -> Vec<String> {
    let expand = |word: &str| match FORMATS.iter().find(|(name, _)| *name == word) {
        Some((_, list)) => fields(list),
        None => vec![word.to_owned()],
    };
    list.split(',').map(str::trim).flat_map(expand).collect()
}

struct Row<'a> {
    rank: usize,
    player: &'a Player,
    estimate: Estimate,
    clock: &'a str,
}

impl Row<'_> {
    fn cell(&self, field: &str) -> Option<String> {
        let (tally, estimate, field) = match field.split_at_checked(1)? {
            (side @ ("w" | "b"), field) => {
                let tally = tally_as(self.player, side == "w");
                (tally, tally.sample(false).estimate(), field)
            }
            _ => (self.player.tally, self.estimate, field),
        };
        let share = |part: f64| format!("{:.1}%", 100.0 * part / tally.game_count().max(1) as f64);
        let ending = |half_points, finishes: &[Finish]| {
            self.player.count(|it| it.half_points == half_points && finishes.contains(&it.finish)).to_string()
        };
        use Finish::*;
        Some(match field {
            "Rank" => self.rank.to_string(),
            "Name" => self.player.name.clone(),
            "TC" => self.clock.to_owned(),
            "Games" => tally.game_count().to_string(),
            "L" | "D" | "W" => tally.games["LDW".find(field)?].to_string(),
            "Points" => format!("{:.1}", tally.points()),
            "Score" => share(tally.points()),
            "DScore" => share(tally.games[1] as f64),
            "Elo" => number(estimate.elo, 0),
            "Error" => number(estimate.elo_margin, 0),
            "LOS" => number(tally.decisive_los().map(|los| 100.0 * los), 1),
            "Time" => ending(0, &[Time]),
            "Illegal" => ending(0, &[IllegalMove]),
            "Discon" => ending(0, &[Crash, Flood]),
            "Stall" => ending(0, &[Stall]),
            "WrClaim" => ending(0, &[FalseClaim]),
            "RegulL" => ending(0, &[Checkmate, NoMoves, Resignation, TableLoss]),
            "RegulW" => ending(2, &[Checkmate, NoMoves, Resignation, TableLoss]),
            "OtherW" => ending(2, &[Time, IllegalMove, Crash, Flood, Stall, FalseClaim, Unknown]),
            "DStale" => ending(1, &[Stalemate]),
            "DMater" => ending(1, &[DeadMaterial]),
            "DRepet" => ending(1, &[Repetition]),
            "DMoves" => ending(1, &[NoProgress]),
            "DAdj" => ending(1, &[Agreement, MoveLimit, TableDraw]),
            // Engines offer no draws here, and neither game has Makruk's counting rules.
            "DAgree" | "DCount" => ending(1, &[]),
            "OtherD" => ending(1, &[Time, Unknown]),
            _ => return None,
        })
    }
}

fn heading(field: &str) -> String {
    let names = [("Error", "+/-"), ("DScore", "Draw"), ("W", "Wins"), ("L", "Losses"), ("D", "Draws")];
    names.into_iter().find(|&(own, _)| own == field).map_or(field, |(_, name)| name).to_owned()
}

/// A player's games as the first mover, or as the second.
fn tally_as(player: &Player, moved_first: bool) -> Tally {
    let count =
        |half_points| player.count(|it| it.half_points == half_points && it.moved_first == moved_first);
    Tally { games: [0, 1, 2].map(count), ..Tally::default() }
}

fn counts(tally: Tally) -> String {
    let ([losses, draws, wins], games) = (tally.games, tally.game_count());
    format!("{wins} - {losses} - {draws}  [{:.3}] {games}", tally.points() / games.max(1) as f64)
}

pub fn score(standings: &Standings) -> Option<String> {
    let [first, second] = &standings.players[..] else { return None };
    Some(format!("Score of {} vs {}: {}", first.name, second.name, counts(first.tally)))
}

/// `clocks` go by player.
pub fn report(standings: &Standings, format: &ResultFormat, clocks: &[String]) -> Vec<String> {
    let (results, mut lines) = (standings.results(), Vec::new());
    if let [first, _] = &standings.players[..] {
        let (mut white, black) = (tally_as(first, true), tally_as(first, false));
        let colours = [("White", white), ("Black", black)].into_iter().filter(|(_, it)| it.game_count() > 0);
        lines.extend(
            colours.map(|(colour, it)| format!("...      {} playing {colour}: {}", first.name, counts(it))),
        );
        white += black.reversed();
        lines.push(format!("...      White vs Black: {}", counts(white)));
        let Estimate { elo, elo_margin, .. } = results.players[0].estimate;
        let (elo, los) = (with_margin(elo, elo_margin, 1), percent(first.tally.decisive_los()));
        let draws = 100.0 * first.tally.games[1] as f64 / results.games as f64;
        lines.push(format!("Elo difference: {elo}, LOS: {los}, DrawRatio: {draws:.1} %"));
    } else {
        lines.push(format.line(heading));
        for (rank, result) in (1..).zip(ranked(&results)) {
            let index = standings.index_of(&result.name);
            let clock = clocks.get(index).map_or("-", String::as_str);
            let row = Row { rank, player: &standings.players[index], estimate: result.estimate, clock };
            lines.push(format.line(|field| row.cell(field).unwrap_or_default()));
        }
    }
    lines.extend(results.sprt.map(|test| {
        let verdict = test.accepted.map(|it| format!(" - {it:?} was accepted")).unwrap_or_default();
        let (llr, progress) = (test.llr, 100.0 * test.llr / test.upper);
        format!(
            "SPRT: llr {llr:.2} ({progress:.1}%), lbound {:.2}, ubound {:.2}{verdict}",
            test.lower, test.upper
        )
    }));
    lines
}

/// How each player's games ended.
pub fn outcomes(standings: &Standings) -> Vec<String> {
    let mut lines = Vec::new();
    for player in &standings.players {
        let mut counts = BTreeMap::<_, u64>::new();
        for (Fate { half_points, finish, .. }, count) in &player.fates {
            *counts.entry((["Loss", "Draw", "Win"][*half_points], finish.label())).or_default() += count;
        }
        lines.push(format!("Player: {}", player.name));
        lines.extend(
            counts.iter().map(|((result, ending), count)| format!("   \"{result}: {ending}\": {count}")),
        );
    }
    lines
}
