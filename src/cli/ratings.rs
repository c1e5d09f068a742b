//! `diarch ratings`

use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use super::columns::{align, headings};
use super::game_files::Skipped;
use super::league_flags::{LeagueFlags, point_out};
use crate::arena::{League, Rating, Ratings, Roster};
use crate::stdout::{notify, print};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    league: LeagueFlags,
    /// Hold a player at this rating; it may be given several times [default: the mean is 0]
    #[arg(long = "anchor", value_name = "NAME=ELO", value_parser = anchor)]
    anchors: Vec<(String, f64)>,
}

#[derive(Serialize)]
struct JsonRow<'a> {
    name: &'a str,
    elo: f64,
    margin: Option<f64>,
    games: u64,
    points: f64,
    los: Option<f64>,
    group: usize,
}

fn anchor(text: &str) -> Result<(String, f64), &'static str> {
    let (name, elo) = text.rsplit_once('=').ok_or("it must be NAME=ELO")?;
    let elo = elo.trim().parse().ok().filter(|elo: &f64| elo.abs() <= 10_000.0);
    Ok((name.to_owned(), elo.ok_or("the rating must be a number from -10000 to 10000")?))
}

pub fn run(Arguments { league: flags, anchors }: Arguments) -> Result<ExitCode> {
    let (mut roster, mut skipped) = (flags.roster()?, Skipped::default());
    let league = League::of_files(&flags.files, flags.game, &mut roster, &mut skipped)?;
    let ratings = Ratings::fit(&league, &find_anchors(&anchors, &roster)?);
    print(&if flags.json { json_lines(&ratings, &roster.names)? } else { table(&ratings, &roster.names) })?;
    ratings.caveats(&roster.names).iter().for_each(|caveat| notify(caveat));
    point_out(&roster.look_alikes(|one, other| league.have_met(one, other)));
    Ok(skipped.conclude(ExitCode::SUCCESS))
}

fn find_anchors(anchors: &[(String, f64)], roster: &Roster) -> Result<Vec<(usize, f64)>> {
    let mut found = Vec::new();
    for (name, elo) in anchors {
        let player =
            roster.find(name).with_context(|| format!("--anchor: '{name}' has no game that counts"))?;
        ensure!(found.iter().all(|&(other, _)| other != player), "--anchor: '{name}' is given twice");
        found.push((player, *elo));
    }
    Ok(found)
}

fn json_lines(ratings: &Ratings, names: &[String]) -> serde_json::Result<String> {
    let line = |&Rating { player, elo, margin, los, group, games, points }: &Rating| {
        let round = |value: f64| (100.0 * value).round() / 100.0 + 0.0;
        let (name, elo, margin) = (&names[player], round(elo), margin.map(round));
        Ok(serde_json::to_string(&JsonRow { name, elo, margin, games, points, los, group })? + "\n")
    };
    ratings.list.iter().map(line).collect()
}

fn table(ratings: &Ratings, names: &[String]) -> String {
    let has_groups = ratings.group_count() > 1;
    let mut rows = vec![headings(&["Player", "Elo", "+/-", "Games", "Points", "Score", "Above next"])];
    rows[0].extend(has_groups.then(|| "Group".to_owned()));
    for &Rating { player, elo, margin, los, group, games, points } in &ratings.list {
        let percent = |share: f64| format!("{:.1}%", 100.0 * share);
        let row = rows.push_mut(vec![
            names[player].clone(),
            (elo.round() as i64).to_string(),
            margin.map_or("-".to_owned(), |margin| format!("{margin:.0}")),
            games.to_string(),
            format!("{points:.1}"),
            percent(points / games as f64),
            los.map_or("-".to_owned(), percent),
        ]);
        row.extend(has_groups.then(|| group.to_string()));
    }
    let advantage = match ratings.advantage {
        Some((elo, margin)) => format!("{elo:.1} +/- {margin:.1} Elo"),
        None => "these games cannot tell it, so it is taken to be 0".to_owned(),
    };
    format!("{}\nThe first mover's advantage: {advantage}\n", align(&rows))
}
