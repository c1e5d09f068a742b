//! The client's side of the checkers text protocol.

use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use diarch_checkers::Move;
use diarch_search::{Notation, Rules, Side};

use super::adapter::{Adapter, Heard, PositionCommand};
use super::process::Process;
use super::{ClientProtocol, Fault, Greeting, Launch, Limits, SearchInfo, Timeouts};
use crate::record::Checkers;

impl ClientProtocol for Checkers {
    fn adapter(launch: &Launch) -> anyhow::Result<Box<dyn Adapter<Self>>> {
        ensure!(!launch.is_xboard, "xboard is a protocol for chess");
        Ok(Box::<Text>::default())
    }
}

#[derive(Default)]
struct Text {
    position: PositionCommand,
}

fn ask(engine: &mut Process, command: &str, timeout: Duration) -> Result<String, Fault> {
    engine.send(&[command])?;
    Ok(engine.receive(Instant::now() + timeout)?.1.to_owned())
}

impl Adapter<Checkers> for Text {
    fn greet(
        &mut self,
        engine: &mut Process,
        launch: &Launch,
        _: &Checkers,
        timeouts: Timeouts,
    ) -> anyhow::Result<Greeting> {
        // This also skips a banner, after which each command gets one line.
        engine.send(&["ping"])?;
        engine.expect("pong", Instant::now() + timeouts.startup).context("no pong")?;
        let game_type = ask(engine, "get gametype", timeouts.new_game)?;
        let is_english = game_type.parse().unwrap_or(21) == 21;
        ensure!(is_english, "it plays game type {game_type}, not English checkers (21)");
        let mut complaints = Vec::from_iter(launch.ponders.then(|| "cannot ponder in checkers".to_owned()));
        for (name, value) in &launch.options {
            let reply = ask(engine, &format!("set {name} {value}"), timeouts.new_game)?;
            if reply == "?" {
                complaints.push(format!("has no option '{name}'"));
            } else if let Some(reason) = reply.strip_prefix("error ") {
                complaints.push(format!("did not set {name} to '{value}': {reason}"));
            }
        }
        let [threads, hash] =
            ["searchthreads", "hashsize"].map(|name| launch.option(name).map(str::to_owned));
        Ok(Greeting { complaints, threads, hash, is_single_use: false })
    }

    fn set_up(&mut self, start: &Checkers) {
        self.position = PositionCommand::new(format!("position fen {}", start.fen()));
    }

    fn new_game(&mut self, engine: &mut Process, deadline: Instant) -> Result<(), Fault> {
        engine.send(&["newgame"])?;
        engine.expect("ok", deadline)
    }

    fn play(&mut self, position: &Checkers, mv: Move) {
        self.position.push(&position.protocol_move(mv));
    }

    fn go(&mut self, engine: &mut Process, position: &Checkers, limits: &Limits) -> Result<Instant, Fault> {
        engine.send(&[&self.position.text, &go_command(limits, position.side_to_move())])
    }

    fn hear(&mut self, line: &str, info: &mut SearchInfo) -> Heard {
        let mut words = line.split_ascii_whitespace();
        match words.next() {
            Some("move") => return Heard::Move(words.next().unwrap_or_default().to_owned()),
            // No move will follow, and this is no legal one.
            Some("error") => return Heard::Move(line.to_owned()),
            Some("pong") => return Heard::Pong,
            Some("status") => info.update(words),
            _ => {}
        }
        Heard::Other
    }

    fn ping(&self) -> Option<&'static str> {
        Some("ping")
    }

    fn stop(&self) -> &'static str {
        "playnow"
    }
}

fn go_command(limits: &Limits, mover: Side) -> String {
    let clocks = limits.clocks.unwrap_or_default();
    let left = clocks.left[mover.index()];
    let seconds = |time: Duration| format!("{:.3}", time.as_secs_f64());
    let fields = [
        ("nodes", limits.nodes.map(|nodes| nodes.to_string())),
        ("depth", limits.depth.map(|depth| depth.to_string())),
        ("exact", limits.move_time.map(seconds)),
        // The protocol has no count of moves to go, so the engine is told its share instead.
        ("time", left.zip(clocks.moves_to_go).map(|(left, moves)| seconds(left / moves.saturating_add(2)))),
        ("clock", left.map(seconds)),
        ("inc", left.map(|_| seconds(clocks.increment[mover.index()]))),
    ];
    let given = fields.into_iter().filter_map(|(name, value)| Some(format!(" {name} {}", value?)));
    ["getmove".to_owned()].into_iter().chain(given).collect()
}
