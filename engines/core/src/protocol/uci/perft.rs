//! `go perft`. A short count is made at once, so that a script may follow it with `isready` or `quit`.
//! A long one runs like a search, and can be stopped.

use diarch_chess::Position;
use diarch_nnue::Simd;
use diarch_search::{Notation, Rules, Signals, perft_by_move};

use super::{Uci, info};
use crate::protocol::Task;

/// A count of more lines than this is a long one. Depth 6 from the start is not.
const SHORT_COUNT: u64 = 120_000_000;
/// A subtree this deep is counted without a break, in a fraction of a second.
const UNBROKEN_DEPTH: u32 = 4;

impl Uci {
    /// With no position or no depth, nothing is counted, and the client still gets the line that it waits for.
    pub(super) fn perft(&self, request: Option<(Position, u32)>) -> Option<Task<Self>> {
        let (Some((position, depth)), Ok(simd)) = (request, Simd::chosen()) else {
            self.sink.send(total_line(0));
            return None;
        };
        let is_long = |lines| lines > SHORT_COUNT && depth > UNBROKEN_DEPTH + 1;
        if let Some(reply) = Count::reply(simd, &position, depth, &is_long) {
            self.sink.send(reply);
            return None;
        }
        Some(Task::new(Signals::start(), false, move |_, signals| {
            let reply = Count::reply(simd, &position, depth, &|_| signals.is_stopped());
            reply.unwrap_or_else(|| info::string("perft was stopped before it had a count"))
        }))
    }
}

fn total_line(lines: u64) -> String {
    format!("\nNodes searched: {lines}\n")
}

struct Count<'a> {
    simd: Simd,
    lines: u64,
    /// Is asked with the lines so far.
    gives_up: &'a dyn Fn(u64) -> bool,
}

impl<'a> Count<'a> {
    /// The count after each move, and the total.
    fn reply(
        simd: Simd,
        position: &Position,
        depth: u32,
        gives_up: &'a dyn Fn(u64) -> bool,
    ) -> Option<String> {
        let (mut count, mut reply) = (Self { simd, lines: 0, gives_up }, String::new());
        for mv in position.legal_moves() {
            let before = count.lines;
            count.add(&position.after(mv), depth - 1)?;
            reply += &format!("{}: {}\n", position.protocol_move(mv), count.lines - before);
        }
        Some(reply + &total_line(count.lines))
    }

    fn add(&mut self, position: &Position, depth: u32) -> Option<()> {
        self.lines += match depth {
            _ if (self.gives_up)(self.lines) => return None,
            0 => 1,
            1..=UNBROKEN_DEPTH => {
                perft_by_move(self.simd, position, depth, 0).iter().map(|(_, lines)| lines).sum()
            }
            _ => {
                return position
                    .legal_moves()
                    .iter()
                    .try_for_each(|&mv| self.add(&position.after(mv), depth - 1));
            }
        };
        Some(())
    }
}
