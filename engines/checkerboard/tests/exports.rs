//! The three exports, called as a host calls them.

#![allow(unsafe_code)]

use std::ffi::{CStr, CString, OsStr, c_int};
use std::ptr::{null, null_mut};
use std::sync::atomic::{AtomicI32, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use diarch_checkerboard::{enginecommand, getmove, islegal};
use diarch_checkers::book::{Book, Mode};
use diarch_checkers::{BLACK, Position, Squares};
use diarch_core::checkerboard::board::{Board, Coordinate, MoveRecord};
use diarch_search::{Notation, Rules};

const START: &str = "B:W21-32:B1-12";

const DRAW: c_int = 0;
const WIN: c_int = 1;
const LOSS: c_int = 2;
const NO_CLAIM: c_int = 3;

const RESET: c_int = 1;
const EXACT: c_int = 2;

/// A library has one engine, so tests take turns with it.
fn take_turn() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    keep_settings_in("");
    for setting in ["allscores 0", "book 0", "enable_wld 1", "dbpath"] {
        assert_eq!(command(&format!("set {setting}")).0, 1);
    }
    turn
}

fn keep_settings_in(path: impl AsRef<OsStr>) {
    // SAFETY: only Rust's own functions read the environment here, and they take its lock.
    unsafe { std::env::set_var("DIARCH_SETTINGS", path) };
}

fn text(bytes: &[u8]) -> String {
    CStr::from_bytes_until_nul(bytes).unwrap().to_str().unwrap().into()
}

fn command(line: &str) -> (c_int, String) {
    let (line, mut reply) = (CString::new(line).unwrap(), [b'#'; 256]);
    // SAFETY: both buffers are as the API asks.
    let handled = unsafe { enginecommand(line.as_ptr(), reply.as_mut_ptr().cast()) };
    (handled, text(&reply))
}

/// By the formula in CheckerBoard's reference.
fn at(number: u32) -> Coordinate {
    let (y, place) = ((number as c_int - 1) / 4, (number as c_int - 1) % 4);
    Coordinate { x: 6 - 2 * place + y % 2, y }
}

fn board(fen: &str) -> (Board, c_int) {
    let position = Position::from_fen(fen).unwrap();
    let mut board = Board::default();
    for square in Squares(position.occupied()) {
        let Coordinate { x, y } = at(square.number());
        let colour = if position.pieces(BLACK) & square.bit() != 0 { 2 } else { 1 };
        board[x as usize][y as usize] = colour + if position.kings() & square.bit() != 0 { 8 } else { 4 };
    }
    (board, if position.side_to_move() == BLACK { 2 } else { 1 })
}

struct Reply {
    claim: c_int,
    board: Board,
    record: MoveRecord,
    status: String,
}

fn search((mut board, colour): (Board, c_int), seconds: f64, info: c_int, play_now: &AtomicI32) -> Reply {
    let (mut status, mut record) = ([b'#'; 1024], MoveRecord::default());
    let (text_out, flag) = (status.as_mut_ptr().cast(), play_now.as_ptr());
    // SAFETY: every pointer is to a live value of the right size.
    let claim = unsafe { getmove(&mut board, colour, seconds, text_out, flag, info, 0, &mut record) };
    Reply { claim, board, record, status: text(&status) }
}

fn quick_search(fen: &str, info: c_int) -> Reply {
    search(board(fen), 0.01, EXACT | info, &AtomicI32::new(0))
}

/// The position that the reply's board shows, which must follow from `fen` by a legal move.
fn position_after(fen: &str, reply: &Reply) -> Position {
    let position = Position::from_fen(fen).unwrap();
    let mut successors = position.legal_moves().into_iter().map(|mv| position.after(mv));
    successors.find(|next| board(&next.fen()).0 == reply.board).expect("a legal move")
}

fn legal_record(fen: &str, from: c_int, to: c_int) -> Option<MoveRecord> {
    let ((board, colour), mut record) = (board(fen), MoveRecord::default());
    // SAFETY: both pointers are to live values.
    (unsafe { islegal(&board, colour, from, to, &mut record) } == 1).then_some(record)
}

#[test]
fn commands_say_whether_they_were_obeyed() {
    let _turn = take_turn();
    assert_eq!(command("name"), (1, format!("diarch {}", env!("CARGO_PKG_VERSION"))));
    assert_eq!(command("get protocolversion"), (1, "2".into()));
    assert_eq!(command("get gametype"), (1, "21".into()));
    assert_eq!(command("set book 2").0, 1);
    assert_eq!(command("get book"), (1, "2".into()));
    assert_eq!(command("set dbmbytes 128"), (1, String::new()));
    assert_eq!(command("set hashsize 3").0, 1);
    assert!(matches!(command("set hashsize lots"), (0, reply) if reply.starts_with("error hashsize")));
    assert_eq!(command("get hashsize"), (1, "3".into()));
    for unknown in ["get movelist B:W1:B", "get mtcpath", "1-5 32-28 5-1", ""] {
        assert_eq!(command(unknown), (0, "?".into()));
    }
}

#[test]
fn the_first_move_is_on_the_board_and_in_the_record() {
    let _turn = take_turn();
    let reply = quick_search(START, RESET);
    position_after(START, &reply);
    let MoveRecord { jumps, old_piece, new_piece, from, to, .. } = reply.record;
    assert_eq!((reply.claim, jumps, old_piece, new_piece), (NO_CLAIM, 0, 6, 6));
    assert_eq!([from, to].map(|cell| reply.board[cell.x as usize][cell.y as usize]), [0, 6]);
    let (mv, rest) = reply.status.split_once("  value=").unwrap();
    assert!(rest.contains(" depth ") && rest.contains(&format!(" pv {mv}")), "{}", reply.status);
}

#[test]
fn the_book_is_played_unless_there_is_time_to_see_further() {
    let _turn = take_turn();
    command("set book 1");
    let book = Book::shipped();
    let open = book.entries().find(|entry| book.playable(&entry.position, Mode::Varied).len() > 1).unwrap();
    let replies: Vec<_> = (0..40).map(|_| quick_search(&open.position.fen(), RESET)).collect();
    assert!(replies.iter().all(|reply| reply.status.starts_with("book ") && reply.claim == NO_CLAIM));
    assert!(replies.iter().any(|reply| reply.board != replies[0].board));
    assert!(command("about").1.contains("Databases: up to 4 pieces.\nBook: "));
    assert!(search(board(START), 1e6, EXACT, &AtomicI32::new(1)).status.contains("value="));
}

#[test]
fn settings_are_kept_one_to_a_line() {
    let (_turn, folder) = (take_turn(), tempfile::tempdir().unwrap());
    let file = folder.path().join("new/settings.txt");
    keep_settings_in(&file);
    for line in ["set hashsize 2", "set level 20", "SET hashsize 5", "set hashsize lots", "set gametype 21"] {
        command(line);
    }
    keep_settings_in("");
    assert_eq!(std::fs::read_to_string(file).unwrap(), "version 1\nlevel 20\nhashsize 5\n");
}

#[test]
fn a_record_holds_the_path_and_the_victims() {
    let record = legal_record("B:W6,K14:B2", 2, 18).unwrap();
    assert_eq!((record.jumps, record.old_piece, record.new_piece), (2, 6, 6));
    assert_eq!([record.from, record.to], [Coordinate { x: 4, y: 0 }, Coordinate { x: 4, y: 4 }]);
    assert_eq!(record.path[..3], [at(2), at(9), at(18)]);
    assert_eq!(record.captured[..2], [at(6), at(14)]);
    assert_eq!(record.captured_pieces[..3], [5, 9, 0]);
    assert_eq!(legal_record("B:W26,27:B22", 22, 31).unwrap().new_piece, 10);
}

#[test]
fn islegal_refuses_what_the_rules_do() {
    assert!(legal_record(START, 11, 15).is_some());
    for (fen, from, to) in [(START, 22, 18), (START, 0, 99), (START, -1, 5), ("B:W14,16,22:B9,12", 9, 18)] {
        assert_eq!(legal_record(fen, from, to), None, "{fen} {from} {to}");
    }
}

#[test]
fn a_kings_round_trip_stays_on_its_square() {
    let _turn = take_turn();
    let reply = quick_search("B:W6,7,14,15:BK2", RESET);
    assert_eq!((reply.claim, reply.board), (WIN, board("W:W:BK2").0));
    assert_eq!((reply.record.jumps, reply.record.from, reply.record.path[2]), (4, at(2), at(18)));
}

#[test]
fn claims_come_from_the_rules_and_the_databases() {
    let _turn = take_turn();
    let blocked = quick_search("B:W9,14:B5", RESET);
    assert_eq!((blocked.claim, blocked.board), (LOSS, board("B:W9,14:B5").0));
    assert_eq!(quick_search("B:WK14:BK1,K2", RESET).claim, WIN);
    assert_eq!(quick_search("W:WK32:BK1,K2", RESET).claim, LOSS);
    assert_eq!(quick_search("B:WK32:BK1", RESET).claim, DRAW);
    command("set enable_wld 0");
    assert_eq!(quick_search("B:WK32:BK1", RESET).claim, NO_CLAIM);
}

#[test]
fn a_history_counts_once_and_only_for_its_own_position() {
    let _turn = take_turn();
    let (history, now) = ("set gamehist B:WK32:BK1,K2 1-5 32-28 5-1 28-32 1-5 32-28 5-1 ", "W:WK28:BK1,K2");
    assert_eq!(command(history).0, 1);
    let reply = quick_search(now, RESET);
    assert_eq!((reply.claim, reply.record.to), (DRAW, at(32)));
    assert_eq!(quick_search(now, RESET).claim, LOSS);
    command(history);
    assert_eq!(quick_search("W:WK32:BK1,K2", RESET).claim, LOSS);
}

#[test]
fn a_long_history_is_read_to_its_end() {
    let _turn = take_turn();
    let shuffle = |rounds| format!("set gamehist B:WK14:BK1,K2 {}", "2-7 14-17 7-2 17-14 ".repeat(rounds));
    assert!(shuffle(19).len() > 256);
    command(&shuffle(19));
    assert_eq!(quick_search("B:WK14:BK1,K2", RESET).claim, DRAW);
}

#[test]
fn without_a_history_the_engine_keeps_its_own() {
    let _turn = take_turn();
    command("set enable_wld 0");
    for (info, is_remembered) in [(0, true), (RESET, false)] {
        // Whatever the two kings play, this game's counter runs out in two plies.
        let shuffle = "1-5 32-28 5-1 28-32 ".repeat(19);
        command(&format!("set gamehist B:WK32:BK1 {shuffle} 1-6 32-27"));
        let next = position_after("B:WK27:BK6", &quick_search("B:WK27:BK6", RESET));
        assert_eq!(quick_search(&next.fen(), info).claim == DRAW, is_remembered);
    }
}

#[test]
fn allscores_lists_every_move_and_still_plays_by_the_databases() {
    let _turn = take_turn();
    command("set allscores 1");
    let status = quick_search(START, RESET).status;
    for mv in Position::start().legal_moves() {
        assert!(status.contains(&format!("{mv} ")), "{status}");
    }
    let mut position = Position::from_fen("B:WK14:BK1,K2").unwrap();
    while position.piece_count() == 3 {
        assert!(position.reversible_plies() < 33, "the distance is 33");
        position = position_after(&position.fen(), &quick_search(&position.fen(), RESET));
    }
    assert_eq!(position.pieces(BLACK).count_ones(), 2);
}

#[test]
fn playnow_ends_a_search_and_commands_work_meanwhile() {
    let _turn = take_turn();
    position_after(START, &search(board(START), 1e6, EXACT, &AtomicI32::new(1)));

    let play_now = AtomicI32::new(0);
    thread::scope(|scope| {
        let searcher = scope.spawn(|| search(board(START), 1e6, EXACT, &play_now));
        thread::sleep(Duration::from_millis(50));
        let replies = [command("set searchthreads 2"), command("get searchthreads")];
        play_now.store(1, Ordering::Relaxed);
        position_after(START, &searcher.join().unwrap());
        assert_eq!(replies, [(1, "ok".into()), (1, "2".into())]);
    });
    position_after(START, &quick_search(START, RESET));
    command("set searchthreads 1");
}

#[test]
fn bad_arguments_change_nothing_and_claim_nothing() {
    let _turn = take_turn();
    let (start, _) = board(START);
    let mut strange = start;
    strange[0][0] = 7;
    for (cells, colour, cause) in
        [(start, 0, "colour"), (strange, 2, "square 4"), (Board::default(), 2, "empty")]
    {
        let reply = search((cells, colour), 0.01, EXACT, &AtomicI32::new(0));
        assert_eq!((reply.claim, reply.board), (NO_CLAIM, cells));
        assert!(reply.status.starts_with("error") && reply.status.contains(cause), "{}", reply.status);
    }
    let mut cells = start;
    // SAFETY: each export allows null pointers.
    unsafe {
        assert_eq!(getmove(null_mut(), 2, 0.01, null_mut(), null_mut(), EXACT, 0, null_mut()), NO_CLAIM);
        assert_eq!(getmove(&mut cells, 2, 0.01, null_mut(), null_mut(), EXACT, 0, null_mut()), NO_CLAIM);
        assert_eq!(islegal(null(), 2, 11, 15, null_mut()), 0);
        assert_eq!(enginecommand(null(), null_mut()), 0);
    }
    assert_ne!(cells, start);
}
