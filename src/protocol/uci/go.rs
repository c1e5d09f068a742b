//! The `go` command. Every `go` is owed a move, so a faulty part is reported and the rest obeyed.

use std::time::Duration;

use diarch_chess::{Move, Position};
use diarch_search::{Clock, Limits, MAX_PERFT_DEPTH, Notation, Rules};

const KEYWORDS: [&str; 13] = [
    "searchmoves",
    "ponder",
    "wtime",
    "btime",
    "winc",
    "binc",
    "movestogo",
    "depth",
    "nodes",
    "mate",
    "movetime",
    "infinite",
    "perft",
];

/// How long to think when the only limit could not be used, so that the answer still comes.
const FALLBACK_TIME: Duration = Duration::from_secs(1);

#[derive(Debug)]
pub enum Go {
    Search {
        limits: Limits<Move>,
        ponder: bool,
    },
    /// None if the depth was faulty.
    Perft(Option<u32>),
}

pub fn parse(arguments: &str, position: Option<&Position>, complain: &mut dyn FnMut(String)) -> Go {
    let mut words = arguments.split_whitespace().peekable();
    let (mut limits, mut ponder, mut lost_a_limit) = (Limits::default(), false, false);
    let (mut times, mut increments, mut moves_to_go) = ([None; 2], [Duration::ZERO; 2], None);
    while let Some(keyword) = words.next() {
        let mut operands = std::iter::from_fn(|| words.next_if(|word| !KEYWORDS.contains(word)));
        match keyword {
            "infinite" => limits.infinite = true,
            "ponder" => ponder = true,
            "searchmoves" => {
                limits.root_moves = position.and_then(|position| root_moves(position, operands, complain))
            }
            _ if !KEYWORDS.contains(&keyword) => {
                complain(format!("go: unknown word '{keyword}'"));
                lost_a_limit = true;
            }
            _ => {
                let number = operands.next().and_then(count);
                if keyword == "perft" {
                    let depth = number.filter(|depth| (1..=MAX_PERFT_DEPTH.into()).contains(depth));
                    if depth.is_none() {
                        complain(format!("go: perft needs a depth from 1 to {MAX_PERFT_DEPTH}"));
                    }
                    return Go::Perft(depth.map(|depth| depth as u32));
                }
                let Some(number) = number else {
                    complain(format!("go: {keyword} needs a number"));
                    lost_a_limit = true;
                    continue;
                };
                let (time, small) =
                    (Duration::from_millis(number), u32::try_from(number).unwrap_or(u32::MAX));
                match keyword {
                    "wtime" | "btime" => times[usize::from(keyword == "btime")] = Some(time),
                    "winc" | "binc" => increments[usize::from(keyword == "binc")] = time,
                    "movestogo" => moves_to_go = Some(small).filter(|&moves| moves > 0),
                    "depth" => limits.depth = Some(small),
                    "nodes" => limits.nodes = Some(number),
                    "mate" => limits.win_in = Some(small),
                    _ => limits.exact_time = Some(time),
                }
            }
        }
    }

    let mover = position.map_or(0, |position| position.side_to_move().index());
    limits.clock = times[mover].map(|left| Clock { left, increment: increments[mover], moves_to_go });
    if limits.infinite {
        (limits.clock, limits.exact_time) = (None, None);
    } else if !limits.is_timed()
        && limits.depth.is_none()
        && limits.nodes.is_none()
        && limits.win_in.is_none()
    {
        // A client that sends the wrong side's clock, or a garbled limit, is still waiting for a move.
        if lost_a_limit || times[1 - mover].is_some() {
            limits.exact_time = Some(FALLBACK_TIME);
        } else {
            limits.infinite = !ponder;
        }
    }
    Go::Search { limits, ponder }
}

/// Clocks come negative after an overrun, and from some clients with a fraction.
fn count(text: &str) -> Option<u64> {
    text.parse()
        .ok()
        .or_else(|| text.parse::<f64>().ok().filter(|number| number.is_finite()).map(|number| number as u64))
}

/// An empty list restricts nothing, but a list of illegal moves leaves none.
fn root_moves<'a>(
    position: &Position,
    texts: impl Iterator<Item = &'a str>,
    complain: &mut dyn FnMut(String),
) -> Option<Vec<Move>> {
    let mut moves = None;
    for text in texts {
        let moves = moves.get_or_insert_with(Vec::new);
        match position.parse_move(text) {
            Ok(mv) => moves.push(mv),
            Err(error) => complain(format!("searchmoves: {error}")),
        }
    }
    moves
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The limits for White at the start, and the complaints.
    fn parsed(arguments: &str) -> (Limits<Move>, Vec<String>) {
        let mut complaints = Vec::new();
        match parse(arguments, Some(&Position::start()), &mut |cause| complaints.push(cause)) {
            Go::Search { limits, .. } => (limits, complaints),
            perft => panic!("{perft:?}"),
        }
    }

    #[test]
    fn limits_combine_in_any_order() {
        let (limits, complaints) =
            parsed("binc 7 nodes 9000000000 searchmoves e2e4 d2d4 winc 20 wtime 300 movestogo 0 depth 4");
        let clock = Clock {
            left: Duration::from_millis(300),
            increment: Duration::from_millis(20),
            moves_to_go: None,
        };
        assert_eq!((limits.clock, limits.nodes, limits.depth), (Some(clock), Some(9_000_000_000), Some(4)));
        assert_eq!(limits.root_moves.map(|moves| moves.len()), Some(2));
        assert!(complaints.is_empty());
    }

    #[test]
    fn a_negative_clock_is_an_empty_one() {
        assert_eq!(
            parsed("wtime -37 btime 5000 winc 80").0.clock.map(|clock| clock.left),
            Some(Duration::ZERO)
        );
    }

    #[test]
    fn only_a_bare_go_runs_until_it_is_stopped() {
        assert!(parsed("").0.infinite);
        for faulty in ["depth", "depth x", "movetime nan", "dept 5", "btime 100"] {
            assert_eq!(parsed(faulty).0.exact_time, Some(FALLBACK_TIME), "{faulty}");
        }
        assert_eq!(parsed("depth nodes 5").1, ["go: depth needs a number"]);
    }
}
