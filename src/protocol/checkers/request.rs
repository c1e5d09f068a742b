//! Reading the arguments of `position` and `getmove`.

use std::time::Duration;

use diarch_checkers::player::{first_word, replay};
use diarch_checkers::{Move, Position};
use diarch_search::{Clock, Limits, Notation, Playthrough, Rules};

/// For a `getmove` that names no limit.
const DEFAULT_TIME: Duration = Duration::from_secs(1);

/// `start [moves M…]` or `fen FEN [moves M…]`.
pub fn parse_game(text: &str) -> Result<Playthrough<Position>, String> {
    let text = text.to_lowercase();
    let (set_up, moves) = text.split_once("moves").unwrap_or((&text, ""));
    let (kind, fen) = first_word(set_up);
    let start = match (kind.as_str(), fen) {
        ("start" | "startpos", "") => Ok(Position::start()),
        ("fen", fen) => Position::from_fen(fen),
        _ => return Err("expected position start [moves M...] or position fen FEN [moves M...]".into()),
    };
    start.and_then(|start| replay(start, moves)).map_err(|error| error.to_string())
}

pub fn parse_limits(text: &str) -> Result<Limits<Move>, String> {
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
