//! Turns `getmove` lines into calls of a library, and its boards and status lines into replies.

use std::sync::Arc;
use std::sync::atomic::{AtomicI32, Ordering};

use anyhow::{Context, bail};
use diarch_checkers::{BLACK, Move, Squares, WHITE};
use diarch_search::{Notation, Rules, Side};

use super::ffi::{Board, Library, Request};
use crate::record::Checkers;

const RESET: i32 = 1;
const EXACT: i32 = 2;

/// A position, and the way to it from the last capture or man move.
pub struct History {
    pub position: Checkers,
    /// The argument of `set gamehist`.
    text: String,
}

impl History {
    pub fn new(position: Checkers) -> Self {
        Self { position, text: position.fen() }
    }

    pub fn play(&mut self, mv: Move) {
        self.position.apply(mv);
        match self.position.reversible_plies() {
            0 => self.text = self.position.fen(),
            _ => self.text += &format!(" {mv}"),
        }
    }
}

pub struct Searcher {
    pub history: History,
    library: Library,
    play_now: Arc<AtomicI32>,
    /// Cake gives the clock's bits meanings of its own.
    is_cake: bool,
    is_warm: bool,
    is_new_game: bool,
}

impl Searcher {
    pub fn new(mut library: Library, play_now: Arc<AtomicI32>) -> Self {
        let is_cake = library.command("name").1.starts_with("Cake");
        let history = History::new(Checkers::start());
        Self { history, library, play_now, is_cake, is_warm: false, is_new_game: true }
    }

    /// Some engines obey a command, say so, and still return "not handled".
    pub fn command(&mut self, command: &str) -> String {
        match self.library.command(command) {
            (_, reply) if !reply.is_empty() => reply,
            (handled, _) => if handled { "ok" } else { "?" }.to_owned(),
        }
    }

    pub fn new_game(&mut self) {
        self.history = History::new(Checkers::start());
        // Engines load their tables in their first search, which must not be on the clock.
        if !std::mem::replace(&mut self.is_warm, true) {
            let _ = self.search("exact 0.01");
        }
        self.is_new_game = true;
    }

    pub fn search(&mut self, limits: &str) -> anyhow::Result<String> {
        let position = self.history.position;
        let mut request = request(limits, position.side_to_move(), !self.is_cake)?;
        let legal = position.legal_moves();
        if legal.is_empty() {
            return Ok("move none result loss".to_owned());
        }
        request.info |= if std::mem::take(&mut self.is_new_game) { RESET } else { 0 };
        self.library.command(&format!("set gamehist {}", self.fitting_history()));
        let mut board = board_of(&position);
        let (claim, status) = self.library.get_move(&mut board, &request, &self.play_now);
        self.play_now.store(0, Ordering::Relaxed);
        let mv = legal.iter().find(|&&mv| board_of(&position.after(mv)) == board);
        let mv = mv.with_context(|| format!("no legal move gives the board that it returned ({status})"))?;
        let result = usize::try_from(claim).ok().and_then(|claim| ["draw", "win", "loss"].get(claim));
        Ok(format!("status{}\nmove {mv} result {}", status_fields(&status), result.unwrap_or(&"unknown")))
    }

    /// Cake copies the whole command into 256 bytes, so it gets only as many moves as fit.
    fn fitting_history(&self) -> String {
        let mut text = self.history.text.clone();
        while self.is_cake
            && text.len() > 240
            && let Some(shorter) = without_first_move(&text)
        {
            text = shorter;
        }
        text
    }
}

fn without_first_move(history: &str) -> Option<String> {
    let mut words = history.split(' ');
    let start = Checkers::from_fen(words.next()?).ok()?;
    let fen = start.after(start.parse_move(words.next()?).ok()?).fen();
    Some(words.fold(fen, |text, word| text + " " + word))
}

fn request(limits: &str, mover: Side, takes_clock: bool) -> anyhow::Result<Request> {
    let (mut time, mut exact, mut clock, mut increment) = (None, None, None, 0.0);
    let mut words = limits.split_whitespace();
    while let Some(word) = words.next() {
        let mut number = || {
            let number = words.next().and_then(|text| text.parse::<f64>().ok());
            number.filter(|number| *number >= 0.0).with_context(|| format!("{word} needs a number"))
        };
        match word {
            "time" => time = Some(number()?),
            "exact" => exact = Some(number()?),
            "clock" => clock = Some(number()?),
            "inc" => increment = number()?,
            "nodes" | "depth" => _ = number()?,
            _ => bail!("unknown limit '{word}'"),
        }
    }
    // An engine may take two and a half times what it is asked to aim at.
    let share = clock.map(|left| time.unwrap_or(left / 20.0 + increment).min(left / 4.0));
    let seconds = exact.or(share).or(time).context("a library has no node or depth limit, so give a time")?;
    let (unit_bits, more_info) =
        clock.filter(|_| takes_clock).map_or((0, 0), |left| pack_clock(left, increment));
    let info = unit_bits | if exact.is_some() { EXACT } else { 0 };
    Ok(Request { colour: if mover == WHITE { 1 } else { 2 }, seconds, info, more_info })
}

/// The unit's bits in `info`, and both times in the finest unit that holds them in 16 bits.
fn pack_clock(left: f64, increment: f64) -> (i32, i32) {
    let fits = |&(_, per_second): &(i32, f64)| left.max(increment) * per_second <= f64::from(u16::MAX);
    let (unit, per_second) = [(1, 1000.0), (2, 100.0)].into_iter().find(fits).unwrap_or((3, 10.0));
    let ticks = |seconds: f64| u32::from((seconds * per_second).round() as u16);
    (unit << 2, (ticks(left) << 16 | ticks(increment)).cast_signed())
}

fn board_of(position: &Checkers) -> Board {
    let mut board = Board::default();
    for (side, colour) in [(WHITE, 1), (BLACK, 2)] {
        for square in Squares(position.pieces(side)) {
            let rank = if position.kings() & square.bit() == 0 { 4 } else { 8 };
            board[7 - square.column()][square.row()] = colour | rank;
        }
    }
    board
}

/// The protocol's fields for a status line in the customary form: `depth 15/46 value=2 nodes 2341970`.
fn status_fields(status: &str) -> String {
    let number_after = |label: &str| {
        let rest = status.split_once(label)?.1.trim_start_matches([' ', '=', '<', '>']);
        rest.split(|c: char| !c.is_ascii_digit() && !"+-".contains(c)).next()?.parse::<i64>().ok()
    };
    let score = number_after("value").or_else(|| number_after("score"));
    let fields = [("depth", number_after("depth")), ("score", score), ("nodes", number_after("nodes"))];
    fields.into_iter().filter_map(|(name, value)| Some(format!(" {name} {}", value?))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_board_is_column_first() {
        let (start, flat) = (Checkers::start(), |board: Board| board.concat());
        let after = flat(board_of(&start.after(start.parse_move("11-15").unwrap())));
        assert_eq!((flat(board_of(&start))[18], after[18], after[27], after[63]), (6, 0, 6, 5));
        assert_eq!(flat(board_of(&Checkers::from_fen("W:WK29:BK4").unwrap())).iter().sum::<i32>(), 19);
    }

    #[test]
    fn clocks_are_packed_as_checkerboard_packs_them() {
        let bits =
            |limits, takes_clock| request(limits, BLACK, takes_clock).map(|it| (it.info, it.more_info));
        assert_eq!(bits("clock 2 inc 0.1", true).unwrap(), (4, 0x07D0_0064));
        assert_eq!(bits("clock 300 inc 1", true).unwrap(), (8, 0x7530_0064));
        assert_eq!(bits("clock 300 inc 1", false).unwrap(), (0, 0));
        assert_eq!(bits("exact 0.05", true).unwrap(), (2, 0));
        assert!(bits("nodes 100", true).is_err());
    }

    #[test]
    fn the_history_restarts_at_a_man_move() {
        let mut history = History::new(Checkers::from_fen("W:WK32,24:BK1,K2").unwrap());
        for text in ["24-20", "1-5", "32-28"] {
            history.play(history.position.parse_move(text).unwrap());
        }
        assert_eq!(history.text, "B:W20,K32:BK1,K2 1-5 32-28");
        assert_eq!(without_first_move(&history.text).unwrap(), "W:W20,K32:BK2,K5 32-28");
    }

    #[test]
    fn status_lines_are_translated() {
        let cake = "depth 15/46/21.3 time 0.59s value>-12 nodes 2341970 3982kN/s pv 11-15";
        assert_eq!(status_fields(cake), " depth 15 score -12 nodes 2341970");
        assert_eq!(status_fields("book move"), "");
    }
}
