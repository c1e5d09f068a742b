//! The results as text. The lines that scripts read have the wording of other match runners.

use crate::arena::{PlayerResult, Results, Standings};
use crate::cli::columns::{align, headings};
use crate::stdout::tame;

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

pub fn cutechess_score(standings: &Standings) -> Option<String> {
    let [first, second] = &standings.players[..] else { return None };
    let ([losses, draws, wins], games) = (first.tally.games, standings.games);
    let score = first.tally.points() / games.max(1) as f64;
    Some(format!(
        "Score of {} vs {}: {wins} - {losses} - {draws}  [{score:.3}] {games}",
        first.name, second.name
    ))
}

pub fn final_report(standings: &Standings, is_cutechess: bool) -> String {
    let results = standings.results();
    if results.games == 0 {
        return "No game was finished.\n".to_owned();
    }
    let mut lines = Vec::new();
    if let [first, second] = &results.players[..] {
        lines.push(tame(&format!("Results of {} vs {}:", first.name, second.name)));
        lines.extend(duel(first));
        if is_cutechess {
            let elo = with_margin(first.estimate.elo, first.estimate.elo_margin, 1);
            let draws = 100.0 * first.draws as f64 / results.games as f64;
            lines.push(format!(
                "Elo difference: {elo}, LOS: {}, DrawRatio: {draws:.1} %",
                percent(first.tally.decisive_los())
            ));
        }
    }
    if let Some((state, test)) = results.sprt.zip(standings.sprt) {
        let [elo0, elo1] = test.elo;
        lines.push(format!(
            "LLR: {:.2} ({:.2}, {:.2}) [{elo0:.2}, {elo1:.2}]",
            state.llr, state.lower, state.upper
        ));
        lines.push(
            state.accepted.map_or("SPRT: undecided".to_owned(), |it| format!("SPRT: {it:?} was accepted")),
        );
    }
    let head: String = lines.iter().flat_map(|line| ["\n", line]).collect();
    let length = number(results.mean_plies, 0);
    let gap = if head.is_empty() { "" } else { "\n" };
    format!("{head}{gap}\n{}\n{}Mean length: {length} plies\n", players(&results), endings(&results))
}

fn duel(player: &PlayerResult) -> Vec<String> {
    let PlayerResult { wins, draws, losses, estimate, tally, .. } = player;
    let elo = with_margin(estimate.elo, estimate.elo_margin, 2);
    let (games, points, score) = (tally.game_count(), tally.points(), 100.0 * score(player));
    let mut lines = vec![
        format!("Elo: {elo}, nElo: {}", with_margin(estimate.nelo, estimate.nelo_margin, 2)),
        format!("LOS: {}", percent(estimate.los)),
        format!(
            "Games: {games}, Wins: {wins}, Losses: {losses}, Draws: {draws}, Points: {points:.1} ({score:.2} %)"
        ),
    ];
    lines.extend(player.pentanomial.map(|pairs| format!("Ptnml(0-2): {pairs:?}")));
    if estimate.los.is_none() || estimate.elo_margin.is_none() {
        lines.push("The results are too few, too alike or too one-sided for a full estimate.".to_owned());
    }
    lines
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

/// Two players stay in their order. More are sorted by score.
fn ranked(results: &Results) -> Vec<&PlayerResult> {
    let mut players: Vec<_> = results.players.iter().collect();
    if players.len() > 2 {
        players.sort_by(|a, b| score(b).total_cmp(&score(a)));
    }
    players
}

fn score(player: &PlayerResult) -> f64 {
    player.tally.points() / player.tally.game_count().max(1) as f64
}

fn number(value: Option<f64>, digits: usize) -> String {
    value.map_or("-".to_owned(), |value| format!("{value:.digits$}"))
}

fn percent(share: Option<f64>) -> String {
    share.map_or("unknown".to_owned(), |share| format!("{:.2} %", 100.0 * share))
}

fn with_margin(value: Option<f64>, margin: Option<f64>, digits: usize) -> String {
    match (value, margin) {
        (None, _) => "unknown".to_owned(),
        (_, None) => number(value, digits),
        _ => format!("{} +/- {}", number(value, digits), number(margin, digits)),
    }
}
