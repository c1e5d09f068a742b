//! The client's side of UCI.

use std::time::Instant;

use anyhow::{Context, ensure};
use diarch_chess::Move;
use diarch_search::{Notation, Playthrough, Rules};

use super::adapter::{Adapter, Heard, PositionCommand};
use super::process::Process;
use super::xboard::Xboard;
use super::{ClientProtocol, Fault, Greeting, Launch, Limits, SearchInfo, Timeouts};
use crate::record::{Chess, Outcome};

impl ClientProtocol for Chess {
    fn adapter(launch: &Launch) -> anyhow::Result<Box<dyn Adapter<Self>>> {
        Ok(if launch.is_xboard { Box::<Xboard>::default() } else { Box::<Uci>::default() })
    }
}

#[derive(Default)]
struct Uci {
    position: PositionCommand,
    ponders: bool,
    /// The reply that the engine named with its last move.
    expected: Option<String>,
    /// The position that it is pondering on.
    pondered: Option<PositionCommand>,
}

/// An option that the engine has.
struct UciOption {
    name: String,
    /// Its type, default and range.
    details: Vec<String>,
}

impl UciOption {
    fn parse(line: &str) -> Option<Self> {
        let words: Vec<_> = line.split_whitespace().collect();
        let words = words.strip_prefix(&["option", "name"])?;
        let (name, details) = words.split_at(words.iter().position(|&word| word == "type")?);
        Some(Self { name: name.join(" "), details: details.iter().map(|&word| word.to_owned()).collect() })
    }

    fn detail(&self, key: &str) -> Option<&str> {
        self.details.windows(2).find(|pair| pair[0] == key).map(|pair| pair[1].as_str())
    }

    /// The command that sets it to `value`, if one is needed.
    fn command(&self, value: &str) -> Result<Option<String>, String> {
        let name = &self.name;
        let bound = |key, default| self.detail(key).and_then(|text| text.parse().ok()).unwrap_or(default);
        let (min, max) = (bound("min", f64::MIN), bound("max", f64::MAX));
        let lowercase = value.to_ascii_lowercase();
        match self.detail("type") {
            Some("button") => Ok((lowercase != "false").then(|| format!("setoption name {name}"))),
            Some("spin") if !value.parse().is_ok_and(|number: f64| (min..=max).contains(&number)) => {
                Err(format!("takes {name} from {min} to {max}, so '{value}' is not set"))
            }
            Some("check") if !["true", "false"].contains(&lowercase.as_str()) => {
                Err(format!("takes {name} as true or false, so '{value}' is not set"))
            }
            Some("check") => Ok(Some(format!("setoption name {name} value {lowercase}"))),
            _ => Ok(Some(format!("setoption name {name} value {value}"))),
        }
    }
}

fn read_options(engine: &mut Process, deadline: Instant) -> Result<Vec<UciOption>, Fault> {
    engine.send(&["uci"])?;
    let mut offers = Vec::new();
    loop {
        match engine.receive(deadline)?.1 {
            "uciok" => return Ok(offers),
            line => offers.extend(UciOption::parse(line)),
        }
    }
}

impl Adapter<Chess> for Uci {
    fn greet(
        &mut self,
        engine: &mut Process,
        launch: &Launch,
        sample: &Chess,
        timeouts: Timeouts,
    ) -> anyhow::Result<Greeting> {
        let offers = read_options(engine, Instant::now() + timeouts.startup).context("no uciok")?;
        let offer = |name: &str| offers.iter().find(|offer| offer.name.eq_ignore_ascii_case(name));
        let mut options = launch.options.clone();
        // Engines clear a new hash table with all their threads.
        options.sort_by_key(|(name, _)| !name.eq_ignore_ascii_case("Threads"));
        if sample.is_chess960() {
            ensure!(
                offer("UCI_Chess960").is_some(),
                "it has no UCI_Chess960 option, so it cannot play Chess960"
            );
            options.push(("UCI_Chess960".to_owned(), "true".to_owned()));
        }
        if launch.ponders {
            self.ponders = offer("Ponder").is_some();
            options.push(("Ponder".to_owned(), "true".to_owned()));
        }
        engine.send(launch.is_debugged.then_some("debug on").as_slice())?;
        let mut complaints = Vec::new();
        for (name, value) in &options {
            let missing = || format!("has no option '{name}'");
            match offer(name).ok_or_else(missing).and_then(|offer| offer.command(value)) {
                Ok(Some(command)) => _ = engine.send(&[&command])?,
                Ok(None) => {}
                Err(complaint) => complaints.push(complaint),
            }
        }
        engine.send(&["isready"])?;
        engine.expect("readyok", Instant::now() + timeouts.new_game).context("no readyok")?;
        let value = |name| Some(launch.option(name).or(offer(name)?.detail("default"))?.to_owned());
        Ok(Greeting { complaints, threads: value("Threads"), hash: value("Hash"), is_single_use: false })
    }

    fn set_up(&mut self, start: &Chess) {
        self.position = PositionCommand::new(match *start == Chess::start() {
            true => "position startpos".to_owned(),
            false => format!("position fen {}", start.fen()),
        });
    }

    fn new_game(&mut self, engine: &mut Process, deadline: Instant) -> Result<(), Fault> {
        self.expected = None;
        engine.send(&["ucinewgame", "isready"])?;
        engine.expect("readyok", deadline)
    }

    fn play(&mut self, position: &Chess, mv: Move) {
        self.position.push(&position.protocol_move(mv));
    }

    fn ponder(
        &mut self,
        engine: &mut Process,
        game: &Playthrough<Chess>,
        limits: &Limits,
    ) -> Result<(), Fault> {
        let Some(text) = self.expected.take().filter(|_| self.ponders) else { return Ok(()) };
        if self.read_move(game.position(), &text).is_some_and(|mv| game.after(mv).ending().is_none()) {
            let pondered = self.pondered.insert(self.position.clone());
            pondered.push(&text);
            engine.send(&[&pondered.text, &go_command("go ponder", limits)])?;
        }
        Ok(())
    }

    fn get_ready(&mut self, engine: &mut Process, deadline: Instant) -> Result<(), Fault> {
        if self.pondered.as_ref() == Some(&self.position) {
            Ok(())
        } else {
            self.stop_pondering(engine, deadline)
        }
    }

    fn go(&mut self, engine: &mut Process, _: &Chess, limits: &Limits) -> Result<Instant, Fault> {
        match self.pondered.take() {
            Some(_) => engine.send(&["ponderhit"]),
            None => engine.send(&[&self.position.text, &go_command("go", limits)]),
        }
    }

    fn hear(&mut self, line: &str, info: &mut SearchInfo) -> Heard {
        let mut words = line.split_ascii_whitespace();
        match words.next() {
            Some("bestmove") => {
                let mv = words.next().unwrap_or_default().to_owned();
                self.expected = words.nth(1).map(str::to_owned);
                return Heard::Move(mv);
            }
            Some("readyok") => return Heard::Pong,
            Some("info") => info.update(words),
            _ => {}
        }
        Heard::Other
    }

    fn ping(&self) -> Option<&'static str> {
        Some("isready")
    }

    fn stop(&self) -> &'static str {
        "stop"
    }

    /// Only UCI's own spelling counts, because a GUI would forfeit any other.
    fn read_move(&self, position: &Chess, text: &str) -> Option<Move> {
        position.parse_move(text).ok().filter(|&mv| position.protocol_move(mv) == text)
    }

    fn end_game(
        &mut self,
        engine: &mut Process,
        _: Outcome,
        _: &str,
        deadline: Instant,
    ) -> Result<(), Fault> {
        self.stop_pondering(engine, deadline)
    }
}

impl Uci {
    fn stop_pondering(&mut self, engine: &mut Process, deadline: Instant) -> Result<(), Fault> {
        if self.pondered.take().is_some() {
            engine.send(&["stop"])?;
            while !engine.receive(deadline)?.1.starts_with("bestmove") {}
        }
        Ok(())
    }
}

fn go_command(go: &str, limits: &Limits) -> String {
    let clocks = limits.clocks.unwrap_or_default();
    let left = clocks.left.map(|left| left.map(|left| left.as_millis()));
    let increment = clocks.increment.map(|increment| Some(increment.as_millis()).filter(|&ms| ms > 0));
    let fields = [
        ("nodes", limits.nodes.map(u128::from)),
        ("depth", limits.depth.map(u128::from)),
        ("movetime", limits.move_time.map(|time| time.as_millis())),
        ("wtime", left[0]),
        ("btime", left[1]),
        ("winc", increment[0]),
        ("binc", increment[1]),
        ("movestogo", clocks.moves_to_go.map(u128::from)),
    ];
    let given = fields.into_iter().filter_map(|(name, value)| Some(format!(" {name} {}", value?)));
    [go.to_owned()].into_iter().chain(given).collect()
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::client::Clocks;

    #[test]
    fn an_option_is_checked_against_the_offer() {
        let spin = UciOption::parse("option name Move Overhead type spin default 10 min 0 max 5000").unwrap();
        assert_eq!(spin.command("30"), Ok(Some("setoption name Move Overhead value 30".into())));
        assert_eq!(
            spin.command("5001"),
            Err("takes Move Overhead from 0 to 5000, so '5001' is not set".into())
        );
        let button = UciOption::parse("option name Clear Hash type button").unwrap();
        assert_eq!(button.command("true"), Ok(Some("setoption name Clear Hash".into())));
        assert_eq!(button.command("false"), Ok(None));
    }

    #[test]
    fn go_has_only_the_limits_that_are_set() {
        let ms = Duration::from_millis;
        let clocks =
            Clocks { left: [Some(ms(8080)), None], increment: [ms(80), ms(0)], moves_to_go: Some(3) };
        let limits = Limits { clocks: Some(clocks), depth: Some(9), ..Limits::default() };
        assert_eq!(go_command("go", &limits), "go depth 9 wtime 8080 winc 80 movestogo 3");
    }

    #[test]
    fn an_answer_must_be_in_coordinates() {
        let answers = ["g1f3", "Nf3", "g1f4", "(none)", "0000", ""];
        let accepted = answers.map(|text| Uci::default().read_move(&Chess::start(), text).is_some());
        assert_eq!(accepted, [true, false, false, false, false, false]);
    }
}
