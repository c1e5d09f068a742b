//! A game in play. The page keeps its record, and sends it along with whatever happens next.

use std::time::Duration;

use anyhow::{Context as _, Result, ensure};
use diarch_search::{Level, Side};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Context;
use super::engines::Engines;
use super::files::Entry;
use super::games::BoardGame;
use super::tree::{self, Tree};
use super::view::{Start, Step};
use crate::analysis::Situation;
use crate::play::{Finish, GameInPlay, Seat};

#[derive(Deserialize)]
pub struct NewGame {
    /// By side.
    seats: [Player; 2],
    /// As in `300+3`.
    clock: Option<String>,
    start: Option<Start>,
    /// Draw a ballot, or a start of Chess960.
    random: bool,
    date: String,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Player {
    Level(usize),
    Name(String),
}

impl NewGame {
    pub fn answer<G: BoardGame>(self) -> Result<Value> {
        let opening = match &self.start {
            Some(start) => Situation::new(start.position()?),
            None if self.random => G::random_opening(),
            None => Situation::new(G::start()),
        };
        let seats = self.seats.map(|player| match player {
            Player::Level(number) => Seat::Engine(Level::new(number)),
            Player::Name(name) => Seat::Person(name),
        });
        let control = self.clock.map(|text| text.parse()).transpose().context("the clock")?;
        let mut record =
            GameInPlay::new(opening.start, seats, control, &self.date).with_ballot(&opening.moves).to_save();
        record.tags.set("Event", "diarch board");
        Ok(state(GameInPlay::resume(record)?))
    }
}

#[derive(Deserialize)]
pub struct Play {
    text: String,
    /// The milliseconds that the side to move has used since `text` was written.
    spent: u32,
    action: Action,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Action {
    /// Only the clock runs.
    Wait,
    Move(String),
    EngineMove,
    Hint,
    Undo,
    Resign,
    OfferDraw,
}

impl Play {
    pub fn answer<G: BoardGame>(&self, engines: &Engines<G>, context: &Context) -> Result<Value> {
        let mut game = GameInPlay::<G>::resume(tree::read(&self.text)?)?;
        game.spend(Duration::from_millis(self.spent.into()));
        if game.ending().is_some() {
            return Ok(state(game));
        }
        let (mut hint, mut declined) = (None, false);
        match &self.action {
            Action::Wait => {}
            Action::Move(text) => game.play(game.position().parse_move(text)?),
            Action::EngineMove => engine_move(&mut game, engines, context)?,
            Action::Hint => hint = engines.with_opponent(context, |it, signals| it.hint(&game, signals))?,
            Action::Undo => ensure!(game.undo(), "there is no move to take back"),
            Action::Resign => {
                game.finish(Finish::Resignation, game.engine_side().map_or(game.mover(), |side| !side));
            }
            Action::OfferDraw => declined = !offer_draw(&mut game, engines, context)?,
        }
        let hint = hint.map(|mv| Step::of(&game.position(), Some(mv)));
        let mut state = state(game);
        (state["hint"], state["declined"]) = (json!(hint), json!(declined));
        Ok(state)
    }
}

fn engine_move<G: BoardGame>(
    game: &mut GameInPlay<G>,
    engines: &Engines<G>,
    context: &Context,
) -> Result<()> {
    let level = game.level(game.mover()).context("it is not the engine's turn")?;
    let (mv, time) = engines.with_opponent(context, |opponent, signals| {
        (opponent.choose_move(game, level, signals), signals.elapsed())
    })?;
    game.spend(time);
    if let Some(mv) = mv.filter(|_| game.ending().is_none()) {
        game.play(mv);
    }
    Ok(())
}

/// Two people have agreed before the page asks.
fn offer_draw<G: BoardGame>(
    game: &mut GameInPlay<G>,
    engines: &Engines<G>,
    context: &Context,
) -> Result<bool> {
    ensure!(game.level(game.mover()).is_none(), "a draw can be offered only on your turn");
    let is_agreed = game.engine_side().is_none()
        || engines.with_opponent(context, |opponent, signals| opponent.accepts_draw(game, signals))?;
    if is_agreed {
        game.finish(Finish::Agreement, game.mover());
    }
    Ok(is_agreed)
}

/// Ends the game first, if the rules or the clock say so.
fn state<G: BoardGame>(mut game: GameInPlay<G>) -> Value {
    if let Some(finish) = game.ending().filter(|_| game.record().outcome.is_none()) {
        game.finish(finish, game.mover());
    }
    let time_left = |side| if side == game.mover() { game.time_left() } else { Some(game.clock(side)?.left) };
    let record = game.to_save();
    json!({
        "entry": Entry::of(&record),
        "tree": Tree::of(&record),
        "engine": game.engine_side().map(|side| G::COLOURS[side.index()]),
        "clocks": Side::BOTH.map(|side| time_left(side).map(|time| time.as_millis() as u64)),
    })
}
