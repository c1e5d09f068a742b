//! The client's side of the xboard protocol, also called WinBoard or CECP.
//!
//! The engine has a board of its own, so it is sent only the moves that it does not know. Once it has been
//! told to `go`, it answers each move by itself, and ponders in between if that is switched on.

mod features;
#[cfg(test)]
mod tests;

use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use diarch_chess::Move;
use diarch_search::{Notation, Rules, Side};

use self::features::Features;
use super::adapter::{Adapter, Heard};
use super::process::Process;
use super::{Claim, Fault, Greeting, Launch, Limits, Score, SearchInfo, Timeouts};
use crate::record::{Chess, Outcome};

/// The time for a move that has only other limits.
const DAY: Duration = Duration::from_secs(86_400);
/// A mate in N moves is reported as this plus N.
const MATE: i32 = 100_000;

#[derive(Default)]
pub struct Xboard {
    features: Features,
    ponders: bool,
    /// The commands for a new position, until they are sent.
    set_up: Vec<String>,
    unsent_moves: Vec<String>,
    last_move_sent: String,
    /// Since the set-up, or since the White move before it.
    plies: u32,
    /// Whether the engine has a side to play, or else is in force mode.
    is_playing: bool,
    /// Whether the next move is its own, which it has already made on its board.
    has_moved: bool,
    /// The move after which it takes its clock to be refilled, or 0 for never. `None` until it is told its limits.
    control_move: Option<u32>,
    pings: u32,
}

impl Adapter<Chess> for Xboard {
    fn greet(
        &mut self,
        engine: &mut Process,
        launch: &Launch,
        sample: &Chess,
        timeouts: Timeouts,
    ) -> anyhow::Result<Greeting> {
        self.features = Features::negotiate(engine, timeouts.startup).context("no feature done=1")?;
        self.ponders = launch.ponders;
        let plays_variant = !sample.is_chess960() || self.features.lists("variants", "fischerandom");
        ensure!(plays_variant, "it has no variant fischerandom, so it cannot play Chess960");
        let mut complaints = Vec::new();
        for (name, value) in &launch.options {
            match self.features.command(name, value) {
                Ok(command) => _ = engine.send(command.as_deref().as_slice())?,
                Err(complaint) => complaints.push(complaint),
            }
        }
        self.synchronise(engine, Instant::now() + timeouts.new_game).context("no pong")?;
        let value = |names: [&str; 2]| names.iter().find_map(|name| launch.option(name)).map(str::to_owned);
        Ok(Greeting {
            complaints,
            threads: value(["cores", "Threads"]),
            hash: value(["memory", "Hash"]),
            // Without pings, its last words in one game could be taken for its first in the next.
            is_single_use: self.features.lacks("reuse") || !self.features.has("ping"),
        })
    }

    fn set_up(&mut self, start: &Chess) {
        let mut commands = vec!["new".to_owned()];
        commands.extend(start.is_chess960().then(|| "variant fischerandom".to_owned()));
        commands.extend(["force", "post", if self.ponders { "hard" } else { "easy" }].map(str::to_owned));
        if *start != Chess::start() {
            commands.extend(self.position_commands(start));
        }
        (self.set_up, self.plies) = (commands, u32::from(start.side_to_move() == Side::Second));
        (self.is_playing, self.has_moved, self.control_move) = (false, false, None);
        self.unsent_moves.clear();
    }

    fn new_game(&mut self, engine: &mut Process, deadline: Instant) -> Result<(), Fault> {
        self.get_ready(engine, deadline)
    }

    fn play(&mut self, position: &Chess, mv: Move) {
        self.plies += 1;
        if !std::mem::take(&mut self.has_moved) {
            let san = position.record_move(mv);
            let wants_san = self.features.has("san") || position.is_chess960() && san.starts_with("O-O");
            self.unsent_moves.push(if wants_san { san } else { position.protocol_move(mv) });
        }
    }

    fn get_ready(&mut self, engine: &mut Process, deadline: Instant) -> Result<(), Fault> {
        if self.set_up.is_empty() {
            return Ok(());
        }
        send(engine, &std::mem::take(&mut self.set_up))?;
        self.synchronise(engine, deadline)
    }

    fn go(&mut self, engine: &mut Process, position: &Chess, limits: &Limits) -> Result<Instant, Fault> {
        let moves = std::mem::take(&mut self.unsent_moves);
        self.last_move_sent = moves.last().cloned().unwrap_or_default();
        let answers_by_itself = std::mem::replace(&mut self.is_playing, true) && moves.len() == 1;
        let moves = moves.iter().map(|text| self.move_command(text)).collect();
        let times = self.time_commands(limits, position.side_to_move());
        let commands = match answers_by_itself {
            true => [times, moves].concat(),
            false => [vec!["force".to_owned()], moves, times, vec!["go".to_owned()]].concat(),
        };
        send(engine, &commands)
    }

    fn hear(&mut self, line: &str, info: &mut SearchInfo) -> Heard {
        let words: Vec<_> = line.split([' ', '\t', ':']).filter(|word| !word.is_empty()).collect();
        let text = match words[..] {
            ["move", text, ..] | [_, "...", text] => text,
            ["resign", ..] => return Heard::Claim(Claim::Resignation),
            // Old engines also say this of commands that they do not know.
            ["Illegal", "move", ..] if words.contains(&self.last_move_sent.as_str()) => {
                return Heard::Claim(Claim::IllegalMove);
            }
            [result @ ("1-0" | "0-1" | "1/2-1/2"), ..] => {
                return Outcome::parse(result).map_or(Heard::Other, |it| Heard::Claim(Claim::Result(it)));
            }
            _ => {
                read_thinking(&words, info);
                return Heard::Other;
            }
        };
        self.has_moved = true;
        Heard::Move(text.to_owned())
    }

    /// `ping` is answered only after the move.
    fn ping(&self) -> Option<&'static str> {
        None
    }

    fn stop(&self) -> &'static str {
        "?"
    }

    fn end_game(
        &mut self,
        engine: &mut Process,
        outcome: Outcome,
        reason: &str,
        _: Instant,
    ) -> Result<(), Fault> {
        engine.send(&["force", &format!("result {outcome} {{{reason}}}")]).map(drop)
    }
}

impl Xboard {
    /// Skips all that the engine says before it has caught up.
    fn synchronise(&mut self, engine: &mut Process, deadline: Instant) -> Result<(), Fault> {
        if !self.features.has("ping") {
            return Ok(());
        }
        self.pings += 1;
        engine.send(&[&format!("ping {}", self.pings)])?;
        engine.expect(&format!("pong {}", self.pings), deadline)
    }

    fn move_command(&self, text: &str) -> String {
        if self.features.has("usermove") { format!("usermove {text}") } else { text.to_owned() }
    }

    fn position_commands(&self, start: &Chess) -> Vec<String> {
        let fen = start.fen_without_counters();
        if self.features.has("setboard") {
            // Some engines count the moves to the time control from the FEN's number.
            return vec![format!("setboard {fen} {} 1", start.reversible_plies())];
        }
        // `edit` keeps the side to move, so a move has to hand it over.
        let mut commands =
            Vec::from_iter((start.side_to_move() == Side::Second).then(|| self.move_command("a2a3")));
        let [white, black] = placements(&fen, self.features.has("xedit"));
        commands.extend(
            [vec!["edit".into(), "#".into()], white, vec!["c".into()], black, vec![".".into()]].concat(),
        );
        commands
    }

    fn time_commands(&mut self, limits: &Limits, mover: Side) -> Vec<String> {
        let clocks = limits.clocks.unwrap_or_default();
        let left = clocks.left[mover.index()];
        // `nps` makes a second of the engine's time last so many nodes.
        let nodes =
            limits.nodes.filter(|_| left.or(limits.move_time).is_none() && !self.features.lacks("nps"));
        let time =
            left.or(limits.move_time).unwrap_or(if nodes.is_some() { Duration::from_secs(1) } else { DAY });
        // The engine counts the moves of the opening too, which our clock does not.
        let control_move = clocks.moves_to_go.map_or(0, |moves| moves.saturating_add(self.plies / 2));
        let mut commands = Vec::new();
        if self.control_move.replace(control_move) != Some(control_move) {
            let (seconds, increment) = (time.as_secs().max(1), clocks.increment[mover.index()].as_secs_f64());
            commands.push(match left {
                Some(_) => format!("level {control_move} {}:{:02} {increment}", seconds / 60, seconds % 60),
                None => format!("st {}", time.as_secs_f64()),
            });
            commands.extend(limits.depth.map(|depth| format!("sd {depth}")));
            commands.extend(nodes.map(|nodes| format!("nps {nodes}")));
        }
        if !self.features.lacks("time") {
            let other = clocks.left[(!mover).index()].unwrap_or(time);
            commands.extend(
                [("time", time), ("otim", other)].map(|(name, it)| format!("{name} {}", it.as_millis() / 10)),
            );
        }
        commands
    }
}

fn send(engine: &mut Process, commands: &[String]) -> Result<Instant, Fault> {
    engine.send(&commands.iter().map(String::as_str).collect::<Vec<_>>())
}

/// Each side's pieces as `edit` takes them. With `marks_moved`, a `-` takes a rook's right to castle away.
fn placements(fen: &str, marks_moved: bool) -> [Vec<String>; 2] {
    let fields: Vec<_> = fen.split(' ').collect();
    let mut pieces = [Vec::new(), Vec::new()];
    for (row, rank) in fields[0].split('/').zip((1..=8).rev()) {
        let cells = row.chars().flat_map(|c| std::iter::repeat_n(c, c.to_digit(10).unwrap_or(1) as usize));
        for (letter, file) in cells.zip('a'..='h').filter(|(letter, _)| letter.is_ascii_alphabetic()) {
            let text = format!("{}{file}{rank}", letter.to_ascii_uppercase());
            let right =
                ["Rh1", "Ra1", "Rh8", "Ra8"].into_iter().zip("KQkq".chars()).find(|&(rook, _)| rook == text);
            let has_moved = marks_moved && right.is_some_and(|(_, right)| !fields[2].contains(right));
            pieces[usize::from(letter.is_ascii_lowercase())].push(text + if has_moved { "-" } else { "" });
        }
    }
    pieces
}

/// Reads `DEPTH SCORE CENTISECONDS NODES LINE`, where the line is free text.
fn read_thinking(words: &[&str], info: &mut SearchInfo) -> Option<()> {
    let [depth, score, time, nodes, line @ ..] = words else { return None };
    let depth = depth.trim_end_matches(|c: char| !c.is_ascii_digit()).parse().ok()?;
    let (score, time, nodes) = (score.parse::<i32>().ok()?, time.parse::<u32>().ok()?, nodes.parse().ok()?);
    info.score = Some(match score.unsigned_abs().saturating_sub(MATE as u32) {
        0 => Score::Cp(score),
        moves => Score::Mate(score.signum() * moves as i32),
    });
    (info.depth, info.nodes, info.time) = (Some(depth), Some(nodes), Some(Duration::from_millis(10) * time));
    let moves = line.iter().map(|word| word.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.'));
    info.take_line(moves.filter(|word| word.starts_with(char::is_alphabetic)));
    Some(())
}
