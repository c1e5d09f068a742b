//! The results as text. These are diarch's own lines and tables.

use crate::arena::{PlayerResult, Results, Standings};
use crate::cli::columns::{align, headings};

/// The first player's results, or the leader's in a tournament.
pub fn live_line(standings: &Standings) -> String {
    let results = standings.results();
    let Some(player) = ranked(&results).into_iter().next() else { return String::new() };
    let PlayerResult { name, wins, draws, losses, estimate, .. } = player;
    let mut parts = vec![
        format!("{name}: +{wins} ={draws} -{losses}"),
        format!("Elo {}", with_margin(estimate.elo, estimate.elo_margin, 1)),
    ];
    parts.extend(player.pentanomial.map(|pairs| format!("pairs {pairs:?}")));
    parts.extend(estimate.los.map(|los| format!("LOS {:.1}%", 100.0 * los)));
    parts.extend(
        results.sprt.map(|test| format!("LLR {:.2} ({:.2}, {:.2})", test.llr, test.lower, test.upper)),
    );
    let forfeits: u64 = results.players.iter().flat_map(|player| player.forfeits.values()).sum();
    parts.extend((forfeits > 0).then(|| format!("forfeits {forfeits}")));
    parts.join("  ")
}

/// What the figures do not say by themselves.
pub fn remarks(standings: &Standings, results: &Results) -> Vec<String> {
    let names: Vec<_> = standings.players.iter().map(|player| &player.name).collect();
    let mut lines = standings.ratings().map(|ratings| ratings.caveats(&names)).unwrap_or_default();
    if let [PlayerResult { estimate: first, .. }, _] = &results.players[..]
        && (first.los.is_none() || first.elo_margin.is_none())
    {
        lines.push("The results are too few, too alike or too one-sided for a full estimate.".to_owned());
    }
    let verdict =
        |accepted: Option<_>| accepted.map_or("undecided".to_owned(), |it| format!("{it:?} was accepted"));
    lines.extend(results.sprt.map(|state| format!("SPRT: {}", verdict(state.accepted))));
    lines
}

pub fn summary(results: &Results) -> String {
    format!(
        "\n{}\n{}Mean length: {} plies\n",
        players(results),
        endings(results),
        number(results.mean_plies, 0)
    )
}

fn players(results: &Results) -> String {
    let names =
        ["Player", "Games", "Won", "Drawn", "Lost", "Score", "Elo", "Depth", "Nodes/s", "s/move", "Time (s)"];
    let mut rows = vec![headings(&names)];
    for player in ranked(results) {
        let mut row = vec![player.name.clone()];
        row.extend(
            [player.tally.game_count(), player.wins, player.draws, player.losses]
                .map(|count| count.to_string()),
        );
        row.push(format!("{:.1}%", 100.0 * score(player)));
        row.push(with_margin(player.estimate.elo, player.estimate.elo_margin, 1));
        let effort = [(player.depth, 1), (player.nps, 0), (player.seconds_per_move, 4), (player.seconds, 1)];
        row.extend(effort.map(|(value, digits)| number(value, digits)));
        rows.push(row);
    }
    align(&rows)
}

fn endings(results: &Results) -> String {
    let mut rows = vec![headings(&["Ending", "Games"])];
    for (finish, count) in &results.endings {
        rows.push(vec![finish.label().to_owned(), count.to_string()]);
        let losers =
            results.players.iter().filter_map(|player| Some((&player.name, player.forfeits.get(finish)?)));
        rows.extend(losers.map(|(name, count)| vec![format!("  lost by {name}"), count.to_string()]));
    }
    align(&rows)
}

/// Two players stay in their order. More are sorted by rating, and a clean sweep, which has none, by its score.
pub fn ranked(results: &Results) -> Vec<&PlayerResult> {
    let mut players: Vec<_> = results.players.iter().collect();
    if players.len() > 2 {
        let rating = |player: &PlayerResult| player.estimate.elo.unwrap_or(1e6 * (score(player) - 0.5));
        players.sort_by(|a, b| rating(b).total_cmp(&rating(a)));
    }
    players
}

pub fn score(player: &PlayerResult) -> f64 {
    player.tally.points() / player.tally.game_count().max(1) as f64
}

pub fn number(value: Option<f64>, digits: usize) -> String {
    value.map_or("-".to_owned(), |value| format!("{value:.digits$}"))
}

pub fn percent(share: Option<f64>) -> String {
    share.map_or("unknown".to_owned(), |share| format!("{:.2} %", 100.0 * share))
}

pub fn with_margin(value: Option<f64>, margin: Option<f64>, digits: usize) -> String {
    match (value, margin) {
        (None, _) => "unknown".to_owned(),
        (_, None) => number(value, digits),
        _ => format!("{} +/- {}", number(value, digits), number(margin, digits)),
    }
}
