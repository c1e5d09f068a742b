//! The lines of the text protocol, as diarch and the host of a CheckerBoard library both read them.

use std::time::Duration;

use diarch_checkers::{Move, Position};
use diarch_search::{Clock, Limits, Notation, Rules};

use crate::checkerboard::player::{History, first_word};
use crate::protocol::Request;

/// For a `getmove` that names no limit.
const DEFAULT_TIME: Duration = Duration::from_secs(1);

#[derive(Debug)]
pub enum Command {
    NewGame,
    Position(History),
    GetMove(Limits<Move>),
    Help,
    Moves,
    IsLegal(String),
    Result,
    Board,
    /// Any other line, which is for CheckerBoard's `enginecommand`.
    Engine(String),
    /// A line that is wrong, for this reason.
    Invalid(String),
}

pub fn parse(line: &str) -> Request<Command> {
    let (verb, rest) = first_word(line);
    Request::Other(match verb.as_str() {
        "ping" => return Request::Ping("pong"),
        "playnow" => return Request::Stop,
        "quit" => return Request::Quit,
        "getmove" => {
            return Request::Search(parse_limits(rest).map_or_else(Command::Invalid, Command::GetMove));
        }
        "position" => parse_history(rest).map_or_else(Command::Invalid, Command::Position),
        "newgame" | "moves" | "result" | "board" if !rest.is_empty() => {
            Command::Invalid(format!("{verb} takes no arguments"))
        }
        "newgame" => Command::NewGame,
        "moves" => Command::Moves,
        "result" => Command::Result,
        "board" => Command::Board,
        "help" => Command::Help,
        "islegal" if rest.is_empty() => Command::Invalid("islegal needs a move, such as 11-15".into()),
        "islegal" => Command::IsLegal(rest.to_owned()),
        _ => Command::Engine(line.to_owned()),
    })
}

/// `start [moves M…]` or `fen FEN [moves M…]`.
fn parse_history(text: &str) -> Result<History, String> {
    let text = text.to_lowercase();
    let (set_up, moves) = text.split_once("moves").unwrap_or((&text, ""));
    let (kind, fen) = first_word(set_up);
    let start = match (kind.as_str(), fen) {
        ("start" | "startpos", "") => Position::start(),
        ("fen", fen) => Position::from_fen(fen).map_err(|error| error.to_string())?,
        _ => return Err("expected position start [moves M...] or position fen FEN [moves M...]".into()),
    };
    History::parse(start, moves).map_err(|error| error.to_string())
}

fn parse_limits(text: &str) -> Result<Limits<Move>, String> {
    let text = text.to_lowercase();
    let mut words = text.split_whitespace();
    let mut limits = Limits::default();
    let (mut left, mut increment) = (None, None);
    while let Some(name) = words.next() {
        match name {
            "time" => limits.average_time = Some(parse_seconds(name, words.next())?),
            "exact" => limits.exact_time = Some(parse_seconds(name, words.next())?),
            "clock" => left = Some(parse_seconds(name, words.next())?),
            "inc" => increment = Some(parse_seconds(name, words.next())?),
            "depth" => limits.depth = Some(parse_count(name, words.next())?.try_into().unwrap_or(u32::MAX)),
            "nodes" => limits.nodes = Some(parse_count(name, words.next())?),
            "infinite" => limits.infinite = true,
            _ => {
                return Err(format!(
                    "'{name}' is none of time, exact, clock, inc, depth, nodes and infinite"
                ));
            }
        }
    }
    if increment.is_some() && left.is_none() {
        return Err("inc needs a clock".into());
    }
    limits.clock =
        left.map(|left| Clock { left, increment: increment.unwrap_or_default(), moves_to_go: None });
    if limits == Limits::default() {
        limits.average_time = Some(DEFAULT_TIME);
    }
    Ok(limits)
}

fn parse_seconds(name: &str, word: Option<&str>) -> Result<Duration, String> {
    let word = word.unwrap_or_default();
    let seconds = word.strip_suffix('s').unwrap_or(word).parse().ok();
    let time = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.ok_or_else(|| format!("{name} needs a number of seconds from 0 up, not '{word}'"))
}

fn parse_count(name: &str, word: Option<&str>) -> Result<u64, String> {
    let word = word.unwrap_or_default();
    let count = word.parse().ok().filter(|&count| count > 0);
    count.ok_or_else(|| format!("{name} needs a whole number from 1 up, not '{word}'"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_word_sets_its_own_limit() {
        let millis = Duration::from_millis;
        let expected = Limits {
            average_time: Some(millis(500)),
            exact_time: Some(millis(2000)),
            clock: Some(Clock { left: millis(60_000), increment: millis(250), moves_to_go: None }),
            depth: Some(7),
            nodes: Some(900),
            ..Limits::default()
        };
        assert_eq!(parse_limits("inc .25 TIME 0.5 exact 2s clock 60 depth 7  nodes 900"), Ok(expected));
        assert_eq!(parse_limits("").unwrap().average_time, Some(DEFAULT_TIME));
        assert_eq!(parse_limits("infinite"), Ok(Limits { infinite: true, ..Limits::default() }));
    }
}
