//! The checkers text protocol: CheckerBoard's API, a line at a time.

mod command;
pub mod replies;

use diarch_checkers::{Move, Position};
use diarch_search::{Effort, Limits, Line, Playthrough, Rules, Signals};

pub use self::command::Command;
use super::{Protocol, Request, Sink, Task, one_line};
use crate::checkerboard::player::{Answer, CommandError, Player, first_word};

pub struct TextProtocol {
    player: Player,
    game: Playthrough<Position>,
    sink: Sink,
}

impl Protocol for TextProtocol {
    type Command = Command;

    fn parse(line: &str) -> Request<Command> {
        command::parse(line)
    }

    fn obey(&mut self, command: Command) -> Option<Task<Self>> {
        let position = self.game.position();
        let reply = match command {
            Command::GetMove(limits) => {
                let endless = limits.infinite;
                return Some(Task::new(Signals::start(), endless, |this: &mut Self, signals| {
                    this.search(limits, signals)
                }));
            }
            Command::NewGame => {
                self.player.new_game();
                self.set_up(Playthrough::new(Position::start()))
            }
            Command::Position(history) => self.set_up(history.playthrough()),
            Command::Help => replies::HELP.into(),
            Command::Moves => replies::moves(position),
            Command::IsLegal(text) => replies::legality(position, &text),
            Command::Result => replies::result(&self.game),
            Command::Board => replies::board(position),
            Command::Engine(line) => self.engine_command(&line),
            Command::Invalid(cause) => Self::error_line(&cause),
        };
        self.sink.send(reply);
        None
    }

    fn error_line(cause: &str) -> String {
        one_line("error", cause)
    }

    fn sink(&self) -> &Sink {
        &self.sink
    }
}

impl TextProtocol {
    pub fn new(sink: Sink) -> anyhow::Result<Self> {
        Ok(Self { player: Player::new()?, game: Playthrough::new(Position::start()), sink })
    }

    fn set_up(&mut self, game: Playthrough<Position>) -> String {
        self.game = game;
        "ok".into()
    }

    fn engine_command(&self, line: &str) -> String {
        self.player.command(line).unwrap_or_else(|error| match error {
            CommandError::UnknownKey => "?".into(),
            CommandError::UnknownCommand => {
                Self::error_line(&format!("unknown command '{}'; try help", first_word(line).0))
            }
            CommandError::Invalid(cause) => Self::error_line(&cause),
        })
    }

    /// Searches, and gives the `move` line.
    fn search(&self, limits: Limits<Move>, signals: &Signals) -> String {
        let report = |lines: &[Line<Move>], effort| {
            for (rank, line) in (1..).zip(lines) {
                self.sink.send(replies::status(line, effort, (lines.len() > 1).then_some(rank)));
            }
        };
        let history = self.player.take_history(self.game.position());
        if let Some(line) = self.player.book_lines(self.game.position(), &limits).first() {
            self.sink.send(replies::status(line, Effort::default(), None));
            return replies::answer(Answer { mv: Some(line.moves[0]), claim: None });
        }
        replies::answer(self.player.choose_move(
            history.as_ref().unwrap_or(&self.game),
            limits,
            signals,
            &report,
        ))
    }
}
