//! `diarch ladder`

use std::process::ExitCode;

use serde::Serialize;

use super::columns::{align, headings};
use super::game_files::Skipped;
use super::league_flags::{LeagueFlags, point_out};
use crate::arena::{Ladder, LadderEntry};
use crate::stdout::print;

#[derive(Serialize)]
struct JsonRow<'a> {
    name: &'a str,
    points: i64,
    level: Option<i64>,
    games: u64,
    provisional: bool,
}

pub fn run(flags: LeagueFlags) -> anyhow::Result<ExitCode> {
    let mut skipped = Skipped::default();
    let ladder = Ladder::of_files(&flags.files, flags.game, flags.roster()?, &mut skipped)?;
    let ranking = ladder.ranking();
    print(&if flags.json { json_lines(&ranking)? } else { table(&ranking) })?;
    point_out(&ladder.look_alikes());
    Ok(skipped.conclude(ExitCode::SUCCESS))
}

fn json_lines(ranking: &[(String, LadderEntry)]) -> serde_json::Result<String> {
    let line = |(name, entry): &(String, LadderEntry)| {
        let (level, games, provisional) = (entry.level(), entry.games(), entry.is_provisional());
        Ok(serde_json::to_string(&JsonRow { name, points: entry.points, level, games, provisional })? + "\n")
    };
    ranking.iter().map(line).collect()
}

fn table(ranking: &[(String, LadderEntry)]) -> String {
    let mut rows =
        vec![headings(&["Player", "Points", "Level", "Games", "Won", "Drawn", "Lost", "Next level"])];
    for (name, entry) in ranking {
        let [lost, drawn, won] = entry.record;
        let level = entry.level().map_or("-".to_owned(), |level| level.to_string());
        let mut row = vec![name.clone(), entry.points.to_string(), level];
        row.extend([entry.games(), won, drawn, lost].map(|count| count.to_string()));
        row.push(
            entry
                .next_level()
                .map_or("-".to_owned(), |(level, missing)| format!("{missing} points to {level}")),
        );
        row.extend(entry.is_provisional().then(|| "provisional".to_owned()));
        rows.push(row);
    }
    align(&rows)
}
