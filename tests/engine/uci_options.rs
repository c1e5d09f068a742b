//! Books, levels, chances and tables that are not there.

use std::collections::HashSet;

use diarch_chess::Position;
use diarch_search::{Notation, Rules};

use crate::support::{Session, after, diarch, stdout_of};

/// A Polyglot book of positions, each with a move in coordinates and its weight.
fn book(entries: &[(Position, &str, u16)]) -> Vec<u8> {
    let square = |name: &[u8]| u128::from(name[0] - b'a') + 8 * u128::from(name[1] - b'1');
    let entry = |&(position, mv, weight): &(Position, &str, u16)| {
        let mv = square(&mv.as_bytes()[..2]) << 6 | square(&mv.as_bytes()[2..]);
        (u128::from(position.polyglot_key().unwrap()) << 64 | mv << 48 | u128::from(weight) << 32)
            .to_be_bytes()
    };
    let mut entries: Vec<_> = entries.iter().map(entry).collect();
    entries.sort();
    entries.concat()
}

#[test]
fn a_book_is_played_by_its_weights_and_a_damaged_one_is_named() {
    let (start, castling) = (Position::start(), "r3k3/8/8/8/8/8/8/4K2R w K - 0 1");
    let queenside = "r3k3/8/8/8/8/8/8/4K2R b q - 0 1";
    assert_eq!(start.polyglot_key(), Some(0x463b_9618_1691_fc9c));
    let entries = [(start, "a2a3", 1), (start, "h2h4", 1), (start, "e2e4", 0), (start, "a1a8", 9)];
    let bytes = book(
        &[
            &entries[..],
            &[
                (Position::from_fen(castling).unwrap(), "e1h1", 1),
                (Position::from_fen(queenside).unwrap(), "e8c8", 1),
            ],
        ]
        .concat(),
    );
    let folder = tempfile::tempdir().unwrap();
    let (whole, cut) = (folder.path().join("my book.bin"), folder.path().join("cut.bin"));
    std::fs::write(&whole, &bytes).unwrap();
    std::fs::write(&cut, &bytes[1..]).unwrap();

    let mut session = Session::start();
    assert!(session.ask(format!("setoption name BookFile value {}", cut.display())).contains("cut.bin"));
    assert_eq!(session.ask(format!("setoption name BookFile value {}", whole.display())), "");
    let book_moves = HashSet::from(["a2a3", "h2h4"].map(String::from));
    assert!(!book_moves.contains(session.search("startpos", "depth 6").best()));
    session.send("setoption name OwnBook value true");
    let played: HashSet<_> =
        (0..40).map(|_| session.search("startpos", "depth 6").best().to_owned()).collect();
    assert_eq!(played, book_moves);
    assert_eq!(session.search(&format!("fen {castling}"), "depth 6").best(), "e1g1");
    assert_eq!(session.search(&format!("fen {queenside}"), "depth 6").best(), "e8c8");

    let games = folder.path().join("games.pgn");
    let flags = "match -each depth=1 -rounds 2 -maxmoves 1 -openings".split(' ');
    stdout_of(diarch().args(flags).arg(&whole).arg("-pgnout").arg(&games));
    let games = std::fs::read_to_string(games).unwrap();
    assert_eq!(["1. a3 ", "1. h4 "].map(|opening| games.matches(opening).count()), [2, 2]);
}

/// A session that plays from a book with these bytes.
fn with_book(folder: &tempfile::TempDir, bytes: &[u8]) -> Session {
    let path = folder.path().join("book.bin");
    std::fs::write(&path, bytes).unwrap();
    let mut session = Session::start();
    session
        .send(format!("setoption name OwnBook value true\nsetoption name BookFile value {}", path.display()));
    session
}

#[test]
fn a_book_that_goes_round_in_a_circle_is_left() {
    let circle = ["g1h3", "g8h6", "h3g1", "h6g8"];
    let mut position = Position::start();
    let entries = circle.map(|mv| {
        let entry = (position, mv, 1);
        position.apply(position.parse_move(mv).unwrap());
        entry
    });
    let folder = tempfile::tempdir().unwrap();
    let mut session = with_book(&folder, &book(&entries));
    assert_eq!(session.search("startpos moves g1h3 g8h6", "depth 6").best(), "h3g1");
    let twice_round = format!("startpos moves {} g1h3 g8h6 h3g1", circle.join(" "));
    assert_eq!(session.search(&twice_round, "depth 6").number("depth"), 6, "a book move has less");
}

#[test]
fn a_book_is_found_after_a_double_step_beside_a_pinned_pawn() {
    // The key is python-chess's, and the move is a2a3.
    let entry = 0xad00_6ad2_65dc_dbb2_u128 << 64 | (8 << 6 | 16) << 48 | 1 << 32;
    let folder = tempfile::tempdir().unwrap();
    let game = "startpos moves e4 e5 Nf3 Nc6 d4 exd4 e5 Qe7 h3 d5";
    assert_eq!(with_book(&folder, &entry.to_be_bytes()).search(game, "depth 6").best(), "a2a3");
}

#[test]
fn a_missing_or_damaged_table_is_named_once_and_play_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("KQvK.rtbw"), [7; 80]).unwrap();
    let folders = std::env::join_paths([folder.path(), "no such folder".as_ref()]).unwrap();
    let mut session = Session::start();
    let said = session.ask(format!("setoption name SyzygyPath value {}", folders.display()));
    assert!(said.contains("KQvK.rtbw") && said.contains("no such folder"), "{said}");
    assert_eq!(session.ask("setoption name SyzygyProbeLimit value 5"), "");
    assert_eq!(session.search("fen 7k/8/6K1/8/8/8/8/1Q6 w - - 0 1", "depth 4").score(), "mate 1");
}

#[test]
fn chances_are_shown_only_when_asked_for() {
    let mut session = Session::start();
    assert!(!session.search("startpos", "depth 3").last_info().contains("wdl"));
    session.send("setoption name UCI_ShowWDL value true");
    let search = session.search("fen 4k3/pppp4/8/8/8/8/PPPP4/3QK3 b - - 0 1", "depth 6");
    let chances: Vec<u32> =
        after(search.last_info(), "wdl")[..3].iter().map(|it| it.parse().unwrap()).collect();
    assert!(chances.iter().sum::<u32>() == 1000 && chances[2] > 950, "{chances:?}");
}

#[test]
fn a_low_level_varies_its_moves_but_takes_a_mate() {
    let mut session = Session::start();
    for options in [
        "Skill Level value 0",
        "Skill Level value 20\nsetoption name UCI_LimitStrength value true\nsetoption name UCI_Elo value 700",
    ] {
        assert_eq!(session.ask(format!("setoption name {options}")), "");
        let moves: HashSet<_> =
            (0..30).map(|_| session.search("startpos", "depth 30").best().to_owned()).collect();
        assert!(moves.len() > 4, "{moves:?}");
        assert_eq!(session.search("fen 7k/8/6K1/8/8/8/8/R7 w - - 0 1", "depth 30").best(), "a1a8");
    }
}
