//! What the three exports do, once their pointers have become references.

use std::ffi::c_int;
use std::sync::atomic::{AtomicI32, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use diarch_checkers::{Move, Position};
use diarch_core::checkerboard::player::{Answer, CommandError, Player, shown_moves, shown_score};
use diarch_search::{Effort, Limits, Line, Playthrough, Rules, Signals};

/// How often the host's `playnow` flag is read.
const POLL_INTERVAL: Duration = Duration::from_millis(5);
/// A status bar has no room for more.
const SHOWN_PLIES: usize = 16;

/// There is no call to start the engine, so whichever comes first does.
static PLAYER: LazyLock<Result<Player, String>> = LazyLock::new(|| {
    // A library has a logger of its own. Without one, nobody would hear of a skipped database.
    _ = env_logger::try_init_from_env(env_logger::Env::new().filter_or("DIARCH_LOG", "warn"));
    Player::new().map_err(|error| error.to_string())
});

/// The game as it stood after our last move.
static LAST_GAME: Mutex<Option<Playthrough<Position>>> = Mutex::new(None);

fn player() -> Result<&'static Player, String> {
    PLAYER.as_ref().map_err(String::clone)
}

/// The reply to a command that was obeyed, or else to one that was not.
pub fn command(line: &str) -> Result<String, String> {
    player().map_err(CommandError::Invalid).and_then(|player| player.command(line)).map_err(|error| {
        match error {
            CommandError::Invalid(cause) => format!("error {cause}"),
            CommandError::UnknownCommand | CommandError::UnknownKey => "?".into(),
        }
    })
}

/// The host cannot tell apart captures with the same ends, so it gets the one that takes the most.
pub fn find_move(position: &Position, from: c_int, to: c_int) -> Option<Move> {
    let has_ends = |mv: &Move| (mv.from().number() as c_int, mv.to().number() as c_int) == (from, to);
    position.legal_moves().into_iter().filter(has_ends).max_by_key(|mv| mv.captured().count_ones())
}

/// One call of `getmove`.
pub struct Request<'a> {
    pub position: Position,
    pub limits: Limits<Move>,
    pub is_reset: bool,
    pub play_now: &'a AtomicI32,
    pub show_status: &'a (dyn Fn(&str) + Sync),
}

pub fn choose_move(request: Request) -> Result<Answer, String> {
    let Request { position, limits, is_reset, play_now, show_status } = request;
    let signals = &Signals::start();
    let player = player()?;
    let mut last_game = LAST_GAME.lock().unwrap_or_else(PoisonError::into_inner);
    let remembered = last_game.take().filter(|_| !is_reset).and_then(|game| continued(game, &position));
    let mut game = player.take_history(&position).or(remembered).unwrap_or(Playthrough::new(position));

    let all_scores = player.scores_all_moves();
    let listener = |lines: &[Line<Move>], effort| show_status(&status(lines, effort, all_scores));
    let answer = thread::scope(|scope| {
        let (_searching, search_ends) = mpsc::channel::<()>();
        scope.spawn(move || {
            while play_now.load(Ordering::Relaxed) == 0 {
                if search_ends.recv_timeout(POLL_INTERVAL) != Err(RecvTimeoutError::Timeout) {
                    return;
                }
            }
            signals.stop();
        });
        player.choose_move(&game, limits, signals, &listener)
    });
    match answer.mv {
        Some(mv) => game.play(mv),
        None => show_status("no legal move"),
    }
    *last_game = Some(game);
    Ok(answer)
}

/// `game` brought up to `position`, if at most one move lies between them. This keeps the draw rules
/// working for hosts that send no history, or stop sending it when it gets long.
fn continued(mut game: Playthrough<Position>, position: &Position) -> Option<Playthrough<Position>> {
    let last = *game.position();
    if last.key() != position.key() {
        game.play(last.legal_moves().into_iter().find(|&mv| last.after(mv).key() == position.key())?);
    }
    Some(game)
}

/// In the manner of Cake, which CheckerBoard's reference recommends.
fn status(lines: &[Line<Move>], effort: Effort, all_scores: bool) -> String {
    let best = &lines[0];
    let moves = if all_scores {
        let scored = lines.iter().map(|line| format!("{} {}", line.moves[0], shown_score(line.score)));
        scored.collect::<Vec<_>>().join(", ")
    } else {
        format!("pv {}", shown_moves(&best.moves[..best.moves.len().min(SHOWN_PLIES)]))
    };
    format!(
        "depth {}/{}  time {:.2}s  value={}  nodes {}  {}kN/s  {moves}",
        best.depth,
        best.selective_depth,
        effort.elapsed.as_secs_f64(),
        shown_score(best.score),
        effort.nodes,
        effort.nodes_per_second() / 1000,
    )
}
