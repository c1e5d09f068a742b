//! What the three exports do, once their pointers have become references.

use std::ffi::c_int;
use std::sync::atomic::{AtomicI32, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;
use std::{fs, thread};

use anyhow::Context;
use diarch_checkers::{Move, Position};
use diarch_core::checkerboard::player::{Answer, CommandError, Player, first_word};
use diarch_search::{Limits, Line, Playthrough, Rules, Signals};

use crate::{kept_settings, status, system};

/// How often the host's `playnow` flag is read.
const POLL_INTERVAL: Duration = Duration::from_millis(5);

/// All that the library holds between calls. It has no thread then.
struct PlugIn {
    player: Player,
    /// The game as it stood after our last move.
    last_game: Mutex<Option<Playthrough<Position>>>,
    /// What was wrong with the kept settings. CheckerBoard has no stderr, so About tells of it.
    complaints: Vec<String>,
}

static PLUG_IN: Mutex<Option<Arc<PlugIn>>> = Mutex::new(None);

/// There is no call to start the engine, so whichever comes first does.
fn plug_in() -> Result<Arc<PlugIn>, String> {
    let mut loaded = PLUG_IN.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(plug_in) = &*loaded {
        return Ok(plug_in.clone());
    }
    // A library has a logger of its own. Without one, nobody would hear of a skipped database.
    _ = env_logger::try_init_from_env(env_logger::Env::new().filter_or("DIARCH_LOG", "warn"));
    let player = Player::for_plug_in().map_err(|error| error.to_string())?;
    let complaints = kept_settings::restore(&player);
    complaints.iter().for_each(|complaint| log::warn!("{complaint}"));
    system::on_unload(release);
    Ok(loaded.insert(Arc::new(PlugIn { player, last_game: Mutex::default(), complaints })).clone())
}

/// When a process ends, a thread that holds the lock may be gone already, so this does not wait for it.
extern "C" fn release() {
    drop(PLUG_IN.try_lock().map(|mut loaded| loaded.take()));
}

/// The reply to a command that was obeyed, or else to one that was not.
pub fn command(line: &str) -> Result<String, String> {
    let (verb, rest) = first_word(line);
    if verb == "help" {
        return write_help().map_err(|error| format!("error {error:#}"));
    }
    let plug_in = plug_in().map_err(|cause| format!("error {cause}"))?;
    let reply = plug_in.player.command(line).map_err(|error| match error {
        CommandError::Invalid(cause) => format!("error {cause}"),
        CommandError::UnknownCommand | CommandError::UnknownKey => "?".into(),
    })?;
    let key = first_word(rest).0;
    Ok(match verb.as_str() {
        "about" => [&plug_in.complaints[..], &[reply.replace(". ", ".\n")]].concat().join("\n"),
        "set" => {
            kept_settings::keep(&plug_in.player, &key).unwrap_or_else(|error| log::warn!("{error:#}"));
            // CheckerBoard puts any reply to this one in a message box.
            if key == "dbmbytes" { String::new() } else { reply }
        }
        _ => reply,
    })
}

/// The host opens the file that it is told of, and the library is to need no file beside it.
fn write_help() -> anyhow::Result<String> {
    let folder = dirs::cache_dir().context("there is no folder for the help page")?.join("diarch");
    let page = folder.join("help.html");
    fs::create_dir_all(folder).and_then(|()| fs::write(&page, include_str!("../help.html")))?;
    Ok(page.display().to_string())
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
    let PlugIn { player, last_game, .. } = &*plug_in()?;
    let mut last_game = last_game.lock().unwrap_or_else(PoisonError::into_inner);
    let remembered = last_game.take().filter(|_| !is_reset).and_then(|game| continued(game, &position));
    let mut game = player.take_history(&position).or(remembered).unwrap_or(Playthrough::new(position));

    let book_lines = player.book_lines(&position, &limits);
    let answer = if let Some(line) = book_lines.first() {
        show_status(&status::of_book(&book_lines));
        Answer { mv: Some(line.moves[0]), claim: None }
    } else {
        let all_scores = player.scores_all_moves();
        let listener =
            |lines: &[Line<Move>], effort| show_status(&status::of_search(lines, effort, all_scores));
        obeying(play_now, signals, || player.choose_move(&game, limits, signals, &listener))
    };
    match answer.mv {
        Some(mv) => game.play(mv),
        None => show_status("no legal move"),
    }
    *last_game = Some(game);
    Ok(answer)
}

/// Runs `search`, and stops its `signals` when the host raises its flag.
fn obeying<T>(play_now: &AtomicI32, signals: &Signals, search: impl FnOnce() -> T) -> T {
    thread::scope(|scope| {
        let (searching, search_ends) = mpsc::channel::<()>();
        let watcher = scope.spawn(move || {
            while play_now.load(Ordering::Relaxed) == 0 {
                if search_ends.recv_timeout(POLL_INTERVAL) != Err(RecvTimeoutError::Timeout) {
                    return;
                }
            }
            signals.stop();
        });
        let result = search();
        drop(searching);
        // The scope alone would not wait until the system has ended the thread.
        _ = watcher.join();
        result
    })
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
