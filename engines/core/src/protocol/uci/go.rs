//! The `go` command. Every `go` is owed a move, so a faulty part is reported and the rest obeyed.

use std::time::Duration;

use diarch_chess::{Move, Position};
use diarch_search::{Clock, Limits, MAX_PERFT_DEPTH, Notation, Rules, Side};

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

/// How long to think when no limit that was given can be used, so that the answer still comes.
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
    let (mut words, mut given) = (arguments.split_whitespace().peekable(), Arguments::default());
    while let Some(keyword) = words.next() {
        let mut operands = std::iter::from_fn(|| words.next_if(|word| !KEYWORDS.contains(word)));
        match keyword {
            "infinite" => given.limits.infinite = true,
            "ponder" => given.ponder = true,
            "searchmoves" => {
                given.limits.root_moves =
                    position.and_then(|position| root_moves(position, operands, complain))
            }
            "perft" => return Go::Perft(perft_depth(operands.next(), complain)),
            _ => {
                given.expects_an_answer = true;
                if !KEYWORDS.contains(&keyword) {
                    complain(format!("go: unknown word '{keyword}'"));
                } else if let Some(number) = operands.next().and_then(count) {
                    given.set(keyword, number);
                } else {
                    complain(format!("go: {keyword} needs a number"));
                }
            }
        }
    }
    let ponder = given.ponder;
    Go::Search { limits: given.limits_for(position.map_or(Side::First, Position::side_to_move)), ponder }
}

#[derive(Default)]
struct Arguments {
    limits: Limits<Move>,
    ponder: bool,
    /// By side.
    times: [Option<Duration>; 2],
    increments: [Duration; 2],
    moves_to_go: Option<u32>,
    /// Whether the client named a limit, usable or not, and so will not send `stop`.
    expects_an_answer: bool,
}

impl Arguments {
    /// Some clients send every keyword, with zero for each limit that they do not set.
    fn set(&mut self, keyword: &str, number: u64) {
        let (time, limit) = (Duration::from_millis(number), Some(number).filter(|&number| number > 0));
        let small_limit = limit.map(|limit| u32::try_from(limit).unwrap_or(u32::MAX));
        match keyword {
            "wtime" | "btime" => self.times[usize::from(keyword == "btime")] = Some(time),
            "winc" | "binc" => self.increments[usize::from(keyword == "binc")] = time,
            "movestogo" => self.moves_to_go = small_limit,
            "depth" => self.limits.depth = small_limit,
            "nodes" => self.limits.nodes = limit,
            "mate" => self.limits.win_in = small_limit,
            _ => self.limits.exact_time = limit.map(Duration::from_millis),
        }
    }

    fn limits_for(self, mover: Side) -> Limits<Move> {
        let Self { mut limits, times, increments, moves_to_go, .. } = self;
        if limits.infinite {
            return Limits { exact_time: None, ..limits };
        }
        let has_limit =
            limits.is_timed() || limits.depth.or(limits.win_in).is_some() || limits.nodes.is_some();
        // One empty clock means that time is up. Two, beside another limit, mean that there are no clocks.
        if has_limit && times == [Some(Duration::ZERO); 2] && increments == [Duration::ZERO; 2] {
            return limits;
        }
        let increment = increments[mover.index()];
        limits.clock = times[mover.index()].map(|left| Clock { left, increment, moves_to_go });
        if !has_limit && limits.clock.is_none() {
            limits.exact_time = self.expects_an_answer.then_some(FALLBACK_TIME);
            limits.infinite = !self.expects_an_answer && !self.ponder;
        }
        limits
    }
}

fn perft_depth(text: Option<&str>, complain: &mut dyn FnMut(String)) -> Option<u32> {
    let depth = text.and_then(count).filter(|depth| (1..=MAX_PERFT_DEPTH.into()).contains(depth));
    if depth.is_none() {
        complain(format!("go: perft needs a depth from 1 to {MAX_PERFT_DEPTH}"));
    }
    depth.map(|depth| depth as u32)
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
    fn zero_is_no_limit() {
        for limit in ["wtime 10000 btime 10000", "depth 7", "nodes 9", "movetime 50", "mate 2", "infinite"] {
            let zeros = "wtime 0 btime 0 winc 0 binc 0 movestogo 0 depth 0 nodes 0 mate 0 movetime 0";
            assert_eq!(parsed(&format!("{zeros} {limit}")), parsed(limit), "{limit}");
        }
    }

    #[test]
    fn only_a_bare_go_runs_until_it_is_stopped() {
        assert!(parsed("").0.infinite);
        for faulty in
            ["depth", "depth x", "movetime nan", "dept 5", "btime 100", "depth 0", "nodes 0 movetime 0"]
        {
            assert_eq!(parsed(faulty).0.exact_time, Some(FALLBACK_TIME), "{faulty}");
        }
        assert_eq!(parsed("depth nodes 5").1, ["go: depth needs a number"]);
    }
}
