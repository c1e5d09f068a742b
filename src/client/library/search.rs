//! Turns `getmove` lines into calls of a library, and its boards and status lines into replies.

use std::sync::Arc;
use std::sync::atomic::{AtomicI32, Ordering};
use std::time::Duration;

use anyhow::Context;
use diarch_checkers::Move;
use diarch_core::checkerboard::player::{Answer, History};
use diarch_core::checkerboard::{board, claimed_verdict, clock};
use diarch_core::protocol::checkers::replies;
use diarch_search::{Clock, Limits, Notation, Rules, Side, Verdict};

use super::ffi::{Call, Library};
use super::status::Status;
use crate::record::Checkers;

const WARM_UP_TIME: Duration = Duration::from_millis(10);
/// By side: that side is to move, and four men up.
const LOPSIDED: [&str; 2] = ["B:W29,30,31,32:B5,6,7,8,9,10,11,12", "W:W21,22,23,24,25,26,27,28:B1,2,3,4"];
/// A library that gives the mover less than this there is scoring for the other side.
const LOST: i64 = -50;
/// Cake copies the whole of `set gamehist` into 256 bytes.
const CAKE_HISTORY_BYTES: usize = 240;

pub struct Searcher {
    pub history: History,
    library: Library,
    play_now: Arc<AtomicI32>,
    /// Cake gives the clock's bits meanings of its own.
    is_cake: bool,
    /// By the side to move, what makes a score the mover's: some libraries always score for Black.
    signs: Option<[i64; 2]>,
    is_new_game: bool,
}

impl Searcher {
    pub fn new(mut library: Library, play_now: Arc<AtomicI32>) -> Self {
        let is_cake = library.command("name").1.starts_with("Cake");
        let history = History::new(Checkers::start());
        Self { history, library, play_now, is_cake, signs: None, is_new_game: true }
    }

    /// Some engines obey a command, say so, and still return "not handled".
    pub fn command(&mut self, command: &str) -> String {
        match self.library.command(command) {
            (_, reply) if !reply.is_empty() => reply,
            (handled, _) => if handled { "ok" } else { "?" }.to_owned(),
        }
    }

    pub fn new_game(&mut self) {
        // Engines also load their tables in their first search, which must not be on the clock.
        if self.signs.is_none() {
            self.signs = Some(LOPSIDED.map(|fen| if self.score_of(fen) < LOST { -1 } else { 1 }));
        }
        self.history = History::new(Checkers::start());
        self.is_new_game = true;
    }

    fn score_of(&mut self, fen: &str) -> i64 {
        let position = Checkers::from_fen(fen).expect("the position is legal");
        let (colour, seconds) = (board::colour(position.side_to_move()), WARM_UP_TIME.as_secs_f64());
        let call = Call { colour, seconds, info: clock::EXACT_BIT | clock::RESET_BIT, more_info: 0 };
        let (_, status) = self.library.get_move(&mut board::write(&position), &call, &self.play_now);
        Status::read(&status).score.unwrap_or(0)
    }

    pub fn search(&mut self, limits: &Limits<Move>) -> anyhow::Result<String> {
        let position = *self.history.playthrough().position();
        let mut call = call(limits, position.side_to_move(), !self.is_cake)?;
        let legal = position.legal_moves();
        if legal.is_empty() {
            return Ok(replies::answer(Answer { mv: None, claim: Some(Verdict::Loss) }));
        }
        call.info |= if std::mem::take(&mut self.is_new_game) { clock::RESET_BIT } else { 0 };
        let room = if self.is_cake { CAKE_HISTORY_BYTES } else { usize::MAX };
        self.library.command(&format!("set gamehist {}", recent_history(&self.history, room)));
        let mut cells = board::write(&position);
        let (claim, status) = self.library.get_move(&mut cells, &call, &self.play_now);
        self.play_now.store(0, Ordering::Relaxed);
        let mv = legal.iter().find(|&&mv| board::write(&position.after(mv)) == cells);
        let mv = mv.with_context(|| format!("no legal move gives the board that it returned ({status})"))?;
        let answer = replies::answer(Answer { mv: Some(*mv), claim: claimed_verdict(claim) });
        let sign = self.signs.map_or(1, |signs| signs[position.side_to_move().index()]);
        Ok(format!("status{}\n{answer}", Status::read(&status).fields(sign)))
    }
}

/// The moves since the last capture or man move, or as many of them as fit in `room` bytes.
fn recent_history(history: &History, room: usize) -> String {
    let reversible = history.playthrough().position().reversible_plies() as usize;
    let mut texts = (0..=reversible).rev().map(|plies| history.last(plies).to_string());
    texts.find(|text| text.len() <= room).unwrap_or_default()
}

fn call(limits: &Limits<Move>, mover: Side, takes_clock: bool) -> anyhow::Result<Call> {
    // An engine may take two and a half times what it is asked to aim at.
    let share = |Clock { left, increment, .. }| {
        limits.average_time.unwrap_or((left / 20).saturating_add(increment)).min(left / 4)
    };
    let time = limits.exact_time.or(limits.clock.map(share)).or(limits.average_time);
    let seconds = time.context("a library has no node or depth limit, so give a time")?.as_secs_f64();
    let (unit_bits, more_info) = limits.clock.filter(|_| takes_clock).map_or((0, 0), clock::pack);
    let info = unit_bits | if limits.exact_time.is_some() { clock::EXACT_BIT } else { 0 };
    Ok(Call { colour: board::colour(mover), seconds, info, more_info })
}

#[cfg(test)]
mod tests {
    use diarch_checkers::BLACK;

    use super::*;

    #[test]
    fn a_library_is_given_a_time_and_the_clock_if_it_takes_one() {
        let (left, increment) = (Duration::from_secs(300), Duration::from_secs(1));
        let clocked =
            Limits { clock: Some(Clock { left, increment, moves_to_go: None }), ..Limits::default() };
        let exact = Limits { exact_time: Some(increment), ..Limits::default() };
        for (limits, takes_clock, seconds, info, more_info) in
            [(&clocked, true, 16.0, 8, 0x7530_0064), (&clocked, false, 16.0, 0, 0), (&exact, true, 1.0, 2, 0)]
        {
            assert_eq!(
                call(limits, BLACK, takes_clock).unwrap(),
                Call { colour: 2, seconds, info, more_info }
            );
        }
        assert!(call(&Limits { nodes: Some(100), ..Limits::default() }, BLACK, true).is_err());
    }

    #[test]
    fn the_history_starts_at_the_last_man_move_or_where_it_fits() {
        let history =
            History::parse(Checkers::from_fen("W:WK32,24:BK1,K2").unwrap(), "24-20 1-5 32-28").unwrap();
        assert_eq!(recent_history(&history, 99), "B:W20,K32:BK1,K2 1-5 32-28");
        assert_eq!(recent_history(&history, 25), "W:W20,K32:BK2,K5 32-28");
    }
}
