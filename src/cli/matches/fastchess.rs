//! The results in fastchess's words, which scripts read.

use super::table::{number, percent, ranked, score, with_margin};
use crate::arena::{Finish, Player, PlayerResult, Results, Standings};

pub fn report(standings: &Standings, conditions: &str) -> Vec<String> {
    let (results, rule) = (standings.results(), "-".repeat(50));
    let mut lines = vec![rule.clone()];
    if let [first, second] = &results.players[..] {
        let conditions = if conditions.is_empty() { String::new() } else { format!(" ({conditions})") };
        lines.push(format!("Results of {} vs {}{conditions}:", first.name, second.name));
        lines.extend(duel(first));
    } else {
        lines.extend(ranking(&results));
    }
    if let Some((state, bounds)) = results.sprt.zip(bounds(standings)) {
        let progress = 100.0 * state.llr / if state.llr < 0.0 { -state.lower } else { state.upper };
        lines.push(format!(
            "LLR: {:.2} ({progress:.1}%) ({:.2}, {:.2}) {bounds}",
            state.llr, state.lower, state.upper
        ));
    }
    lines.push(rule);
    lines
}

pub fn verdict(standings: &Standings) -> Option<String> {
    let accepted = standings.sprt_state()?.accepted?;
    Some(format!("SPRT ({}) completed - {accepted:?} was accepted", bounds(standings)?))
}

/// For the players who had any.
pub fn forfeits(standings: &Standings) -> Vec<String> {
    let lines = |player: &Player| {
        let count =
            |finishes: &[Finish]| player.count(|it| it.half_points == 0 && finishes.contains(&it.finish));
        let (late, gone) = (count(&[Finish::Time]), count(&[Finish::Crash, Finish::Stall, Finish::Flood]));
        let lines =
            [format!("Player: {}", player.name), format!("  Timeouts: {late}"), format!("  Crashed: {gone}")];
        (late + gone > 0).then_some(lines)
    };
    standings.players.iter().filter_map(lines).flatten().collect()
}

pub fn total_time(seconds: u64) -> String {
    format!(
        "Total Time: {:02}:{:02}:{:02} (hours:minutes:seconds)",
        seconds / 3600,
        seconds / 60 % 60,
        seconds % 60
    )
}

fn bounds(standings: &Standings) -> Option<String> {
    standings.sprt.map(|test| format!("[{:.2}, {:.2}]", test.elo[0], test.elo[1]))
}

fn duel(player: &PlayerResult) -> Vec<String> {
    let PlayerResult { wins, draws, losses, estimate, tally, .. } = player;
    let elo = with_margin(estimate.elo, estimate.elo_margin, 2);
    let (games, points, score) = (tally.game_count(), tally.points(), 100.0 * score(player));
    let mut lines = vec![
        format!("Elo: {elo}, nElo: {}", with_margin(estimate.nelo, estimate.nelo_margin, 2)),
        format!("LOS: {}, DrawRatio: {:.2} %", percent(estimate.los), draw_percentage(player)),
        format!(
            "Games: {games}, Wins: {wins}, Losses: {losses}, Draws: {draws}, Points: {points:.1} ({score:.2} %)"
        ),
    ];
    if let Some(pairs) = player.pentanomial {
        let ratio = |part: u64, other: u64| format!("{:.2}", part as f64 / other as f64).to_lowercase();
        lines[1] += &format!(", PairsRatio: {}", ratio(pairs[3] + pairs[4], pairs[0] + pairs[1]));
        let decisive = ratio(pairs[2] - tally.drawn_pairs, tally.drawn_pairs);
        lines.push(format!("Ptnml(0-2): {pairs:?}, WL/DD Ratio: {decisive}"));
    }
    lines
}

/// Of level pairs, if pairs are counted.
fn draw_percentage(player: &PlayerResult) -> f64 {
    let counts = player.pentanomial.as_ref().map_or(&player.tally.games[..], |pairs| &pairs[..]);
    100.0 * counts[counts.len() / 2] as f64 / counts.iter().sum::<u64>().max(1) as f64
}

fn ranking(results: &Results) -> Vec<String> {
    let width = results.players.iter().map(|player| player.name.chars().count()).fold(25, usize::max);
    let line = |rank: &str, name: &str, cells: [&str; 7], pairs: &str| {
        format!("{rank:>4} {name:<width$} {} {pairs:>20}", cells.map(|cell| format!("{cell:>10}")).join(" "))
    };
    let mut lines =
        vec![line("Rank", "Name", ["Elo", "+/-", "nElo", "+/-", "Games", "Score", "Draw"], "Ptnml(0-2)")];
    for (rank, player) in (1..).zip(ranked(results)) {
        let estimate = player.estimate;
        let [elo, margin, nelo, nelo_margin] =
            [estimate.elo, estimate.elo_margin, estimate.nelo, estimate.nelo_margin].map(|it| number(it, 2));
        let [score, draws] = [100.0 * score(player), draw_percentage(player)].map(|it| format!("{it:.1}%"));
        let (games, pairs) =
            (player.tally.game_count().to_string(), player.pentanomial.map(|it| format!("{it:?}")));
        let cells = [&elo, &margin, &nelo, &nelo_margin, &games, &score, &draws].map(String::as_str);
        lines.push(line(&format!("{rank}"), &player.name, cells, &pairs.unwrap_or_default()));
    }
    lines
}
