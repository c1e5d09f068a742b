//! The tags and move comments of a match game, in the form that other match runners use.

use std::time::{Duration, SystemTime};

use diarch_search::Side;
use regex_lite::Regex;

use super::referee::{Played, Turn};
use super::summary::Effort;
use super::{Entrant, parse_seconds};
use crate::client::Score;
use crate::record::{Line, Ply, Record, Recordable, Spelling, Tags};

pub const BOOK: &str = "book";
/// Not [`BOOK`], which marks the moves that the two games of a pair share.
const OWN_BOOK: &str = "own book";

/// Something that a move's comment may give besides score, depth and time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    TimeLeft,
    Latency,
    Nodes,
    SelectiveDepth,
    Speed,
    HashFull,
    TablebaseHits,
    Line,
}

#[derive(Clone, Debug, Default)]
pub struct Style {
    pub event: Option<String>,
    pub site: Option<String>,
    pub spelling: Spelling,
    /// No comments, and only the tags that a game cannot do without.
    pub is_minimal: bool,
    pub details: Vec<Detail>,
    /// Of what an engine says in a search, the last line that each of these matches is quoted.
    pub quoted: Vec<Regex>,
}

impl Style {
    pub fn record<G: Recordable>(&self, game: &Played<G>, players: [&Entrant; 2], round: u64) -> Record<G> {
        let mut line = Line::default();
        let book = game.opening.moves.iter().map(|&mv| (mv, BOOK.to_owned()));
        for (mv, comment) in book.chain(game.turns.iter().map(|turn| (turn.mv, self.comment(turn)))) {
            let comments = if self.is_minimal { Vec::new() } else { vec![comment] };
            line.plies.push(Ply { comments, ..Ply::new(Some(mv)) });
        }
        if !self.is_minimal {
            let comments = line.plies.last_mut().map_or(&mut line.comments, |ply| &mut ply.comments);
            comments.push(game.reason.clone());
            *comments = vec![comments.join(", ")];
        }
        let tags = self.tags(game, players, round);
        Record { tags, start: game.opening.start, line, outcome: Some(game.outcome) }
    }

    fn tags<G: Recordable>(&self, game: &Played<G>, players: [&Entrant; 2], round: u64) -> Tags {
        let stamp = |time: SystemTime| humantime::format_rfc3339_seconds(time).to_string();
        let mut tags = Tags::default();
        tags.push("Event", self.event.as_deref().unwrap_or("diarch match"));
        tags.push("Site", self.site.as_deref().unwrap_or("?"));
        tags.push("Date", stamp(game.started)[..10].replace('-', "."));
        tags.push("Round", round);
        for side in Side::BOTH {
            tags.push(G::PLAYER_TAGS[side.index()], &players[side.index()].launch.name);
        }
        if self.is_minimal {
            return tags;
        }
        let controls = players.map(|player| player.time.map_or("-".to_owned(), |time| time.to_string()));
        if controls[0] == controls[1] {
            tags.push("TimeControl", &controls[0]);
        } else {
            for (colour, control) in G::PLAYER_TAGS.iter().zip(controls) {
                tags.push(&format!("{colour}TimeControl"), control);
            }
        }
        let seconds = game.duration.as_secs();
        tags.push("GameStartTime", stamp(game.started));
        tags.push("GameEndTime", stamp(game.started + game.duration));
        tags.push(
            "GameDuration",
            format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60),
        );
        tags.push("PlyCount", game.opening.moves.len() + game.turns.len());
        tags.push("Termination", game.finish.termination());
        tags
    }

    /// `+0.31/14 0.212s`, and the details asked for.
    fn comment<M>(&self, turn: &Turn<M>) -> String {
        if turn.is_book {
            return OWN_BOOK.to_owned();
        }
        let (info, seconds) = (&turn.info, turn.elapsed.as_secs_f64());
        let mut text = match info.score {
            Some(score) => format!("{}/{} {seconds:.3}s", write_score(score), info.depth.unwrap_or(0)),
            None => format!("{seconds:.3}s"),
        };
        for detail in &self.details {
            text.extend(match detail {
                Detail::TimeLeft => turn.time_left.map(|left| format!(", tl={:.3}s", left.as_secs_f64())),
                Detail::Latency => turn.latency().map(|late| format!(", latency={late:.3}s")),
                Detail::Nodes => info.nodes.map(|nodes| format!(", n={nodes}")),
                Detail::SelectiveDepth => info.selective_depth.map(|depth| format!(", sd={depth}")),
                Detail::Speed => turn.effort().nodes_per_second().map(|speed| format!(", nps={speed:.0}")),
                Detail::HashFull => info.hash_full.map(|share| format!(", hashfull={share}")),
                Detail::TablebaseHits => info.tablebase_hits.map(|hits| format!(", tbhits={hits}")),
                Detail::Line => Some(format!(", pv=\"{:.2000}\"", info.line)),
            });
        }
        text.extend(turn.quotes.iter().map(|line| format!(", line=\"{line:.2000}\"")));
        text
    }
}

/// In pawns or men for the mover. Mates are counted in plies.
fn write_score(score: Score) -> String {
    match score {
        Score::Cp(0) => "0.00".to_owned(),
        Score::Cp(value) => format!("{:+.2}", f64::from(value) / 100.0),
        Score::Mate(moves @ 1..) => format!("+M{}", 2 * i64::from(moves) - 1),
        Score::Mate(moves) => format!("-M{}", -2 * i64::from(moves)),
    }
}

/// The search that a match runner's comment describes, if it is one.
pub fn read_comment(comment: &str) -> Option<Effort> {
    let mut words = comment.split([' ', ',']);
    let first = words.next()?;
    let (depth, time) = match first.split_once('/') {
        Some((_, depth)) => (Some(depth.parse().ok()?), words.next()?),
        None => (None, first),
    };
    let time: Duration = parse_seconds(time.strip_suffix('s')?).ok()?;
    Some(Effort::of_move(time, depth, words.find_map(|word| word.strip_prefix("n=")?.parse().ok())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mates_are_written_in_plies() {
        let scores = [Score::Cp(31), Score::Cp(-5), Score::Cp(0), Score::Mate(3), Score::Mate(-3)];
        assert_eq!(scores.map(write_score), ["+0.31", "-0.05", "0.00", "+M5", "-M6"]);
    }

    #[test]
    fn only_a_runners_comment_counts_as_a_search() {
        let ms = Duration::from_millis;
        assert_eq!(
            read_comment("+M5/14 0.212s, n=9, White mates"),
            Some(Effort::of_move(ms(212), Some(14), Some(9)))
        );
        assert_eq!(read_comment("48s"), Some(Effort::of_move(ms(48_000), None, None)));
        assert_eq!(["book", "1/2 a chance", "threats"].map(read_comment), [None; 3]);
    }
}
