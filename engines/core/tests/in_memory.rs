//! What a front end can do with the core alone: no file, process or terminal.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use diarch_core::analysis::{BuiltIn, Cancellation, Limits, Resources};
use diarch_core::play::{Finish, GameInPlay, Opponent, Seat};
use diarch_core::protocol::{Conversation, Protocol, Sink, TextProtocol, Uci};
use diarch_core::record::{Chess, GameKind, Lines, Outcome, Reader, Record, Spelling};
use diarch_core::review::{Mark, Review};
use diarch_search::{Level, Notation, Rules, STACK_BYTES, Side, Signals};

/// A conversation whose replies are kept.
struct Dialogue<P: Protocol> {
    conversation: Conversation<P>,
    replies: Arc<Mutex<Vec<String>>>,
}

impl<P: Protocol> Dialogue<P> {
    fn new(protocol: fn(Sink) -> anyhow::Result<P>) -> Self {
        let replies = Arc::new(Mutex::new(Vec::new()));
        let kept = replies.clone();
        let sink = Sink::new(move |text| kept.lock().unwrap().push(text.to_owned()));
        Self { conversation: Conversation::new(protocol(sink).unwrap()), replies }
    }

    fn take_replies(&self) -> String {
        std::mem::take(&mut *self.replies.lock().unwrap()).join("\n")
    }

    fn ask(&mut self, line: &str) -> String {
        self.conversation.obey(line);
        self.take_replies()
    }
}

fn play(game: &mut GameInPlay<Chess>, text: &str) {
    game.play(game.position().parse_move(text).unwrap());
}

fn saved_and_read(game: &GameInPlay<Chess>) -> Record<Chess> {
    let lines = Lines::of_text("saved", game.to_save().write(Spelling::Standard));
    Reader::new(lines, Some(GameKind::Chess)).next().unwrap().unwrap().replay().unwrap()
}

fn review(record: Record<Chess>) -> Review<Chess> {
    let work = || {
        let resources = Resources { hash_mb: 2, threads: 1 };
        let mut engine = BuiltIn::new(resources, Arc::default(), Cancellation::default()).unwrap();
        Review::of(record, &mut engine, &Limits { nodes: Some(2000), ..Limits::default() }, |_, _| ())
            .unwrap()
    };
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(work).unwrap().join().unwrap()
}

#[test]
fn a_game_is_played_reviewed_and_searched_over_uci() {
    let start = Chess::from_fen("3r2k1/5ppp/8/8/8/8/5PPP/R5K1 w - - 0 30").unwrap();
    let seats = [Seat::Person("Ann".into()), Seat::Engine(Level::FULL)];
    let mut game = GameInPlay::new(start, seats, None, "2026.01.31");
    let mut opponent = Opponent::new(Arc::default()).unwrap();
    play(&mut game, "Ra7");
    let reply = opponent.choose_move(&game, game.level(game.mover()).unwrap(), &Signals::start());
    game.play(reply.unwrap());
    assert_eq!(game.finish(game.ending().unwrap(), game.mover()), "Black mates: 0-1");

    let review = review(saved_and_read(&game));
    assert_eq!([review.mark(0), review.mark(1)], [Some(Mark::Blunder), None]);

    let mut uci = Dialogue::new(Uci::new);
    assert!(uci.ask("uci").ends_with("uciok"));
    assert_eq!(uci.ask(&format!("position fen {} moves a1a7", start.fen())), "");
    let search = uci.ask("go depth 4");
    assert!(search.contains(" score mate 1 ") && search.ends_with("bestmove d8d1"), "{search}");
    assert!(uci.ask("go infinite").contains("bestmove "));
    assert!(uci.ask("quit").is_empty() && uci.conversation.is_over());
}

#[test]
fn during_a_search_a_ping_is_answered_and_other_lines_wait() {
    let mut text = Dialogue::new(TextProtocol::new);
    assert_eq!(text.ask("position start moves 11-15 22-18"), "ok");
    let job = text.conversation.hear("getmove infinite").unwrap();
    for line in ["moves", "ping", "playnow"] {
        assert!(text.conversation.hear(line).is_none());
    }
    assert_eq!(text.take_replies(), "pong");
    assert!(text.conversation.finish(job.run()).is_none());
    assert!(text.take_replies().ends_with("move 15x22 result unknown\nmoves 15x22"));
}

#[test]
fn clocks_survive_a_save_and_go_back_with_an_undo() {
    let seats = ["Ann", "Bo"].map(|name| Seat::Person(name.into()));
    let mut game = GameInPlay::new(Chess::start(), seats, "60+2".parse().ok(), "2026.01.31");
    let seconds_left = |game: &GameInPlay<Chess>| game.time_left().unwrap().as_secs();
    for (seconds, mv) in [(10, "e4"), (20, "e5")] {
        game.spend(Duration::from_secs(seconds));
        play(&mut game, mv);
    }
    game.spend(Duration::from_secs(4));
    let mut game = GameInPlay::resume(saved_and_read(&game)).unwrap();
    assert_eq!((game.mover(), seconds_left(&game)), (Side::First, 62 - 10 + 2 - 4));
    assert!(game.undo());
    assert_eq!((game.mover(), seconds_left(&game), game.ending()), (Side::Second, 62, None));
    game.spend(Duration::from_secs(62));
    assert_eq!(game.ending(), Some(Finish::Time));
    game.finish(Finish::Time, Side::Second);
    assert_eq!(game.record().outcome, Some(Outcome::FirstWins));
}
