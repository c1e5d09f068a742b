//! The checkers text protocol: CheckerBoard's API, a line at a time.

pub mod replies;
pub mod request;

use std::sync::Arc;

use diarch_checkers::player::{CommandError, Player, first_word};
use diarch_checkers::{Move, Position};
use diarch_search::{Effort, Line, Playthrough, Rules, Signals};

use super::conversation::{Protocol, Task, Urgency, refusal, send};

pub struct Checkers {
    player: Player,
    game: Playthrough<Position>,
}

impl Protocol for Checkers {
    fn urgency(line: &str) -> Urgency {
        match first_word(line).0.as_str() {
            "ping" => Urgency::Ping("pong"),
            "playnow" => Urgency::Stop,
            "quit" => Urgency::Quit,
            "getmove" => Urgency::Search,
            _ => Urgency::Patient,
        }
    }

    fn obey(&mut self, line: &str) -> Option<Task<Self>> {
        let (verb, rest) = first_word(line);
        let outcome = match verb.as_str() {
            "getmove" => search_task(rest).map(Some),
            _ => self.reply(&verb, rest).map(send).map(|()| None),
        };
        outcome.inspect_err(|cause| send(Self::complaint(cause))).ok()?
    }

    fn complaint(cause: &str) -> String {
        refusal("error", cause)
    }
}

impl Checkers {
    pub fn new() -> anyhow::Result<Self> {
        Ok(Self { player: Player::new()?, game: Playthrough::new(Position::start()) })
    }

    fn reply(&mut self, verb: &str, rest: &str) -> Result<String, String> {
        let position = self.game.position();
        Ok(match verb {
            "newgame" | "moves" | "result" | "board" if !rest.is_empty() => {
                return Err(format!("{verb} takes no arguments"));
            }
            "help" => replies::HELP.into(),
            "moves" => replies::moves(position),
            "islegal" if rest.is_empty() => return Err("islegal needs a move, such as 11-15".into()),
            "islegal" => replies::legality(position, rest),
            "result" => replies::result(&self.game),
            "board" => replies::board(position),
            "newgame" => {
                self.player.new_game();
                self.game = Playthrough::new(Position::start());
                "ok".into()
            }
            "position" => {
                self.game = request::parse_game(rest)?;
                "ok".into()
            }
            _ => match self.player.command(&format!("{verb} {rest}")) {
                Ok(reply) => reply,
                Err(CommandError::UnknownKey) => "?".into(),
                Err(CommandError::UnknownCommand) => {
                    return Err(format!("unknown command '{verb}'; try help"));
                }
                Err(CommandError::Invalid(cause)) => return Err(cause),
            },
        })
    }
}

fn search_task(arguments: &str) -> Result<Task<Checkers>, String> {
    let signals = Arc::new(Signals::start());
    let limits = request::parse_limits(arguments)?;
    Ok(Task {
        signals: signals.clone(),
        endless: limits.infinite,
        work: Box::new(move |Checkers { player, game }| {
            let history = player.take_history(game.position());
            replies::answer(player.choose_move(history.as_ref().unwrap_or(game), limits, &signals, &report))
        }),
    })
}

fn report(lines: &[Line<Move>], effort: Effort) {
    for (rank, line) in (1..).zip(lines) {
        send(replies::status(line, effort, (lines.len() > 1).then_some(rank)));
    }
}
