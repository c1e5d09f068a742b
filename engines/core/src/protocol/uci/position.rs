//! The `position` command.

use anyhow::{Context, Result, bail};
use diarch_chess::Position;
use diarch_search::{Notation, Playthrough, Rules};

pub fn parse(arguments: &str, chess960: bool) -> Result<Playthrough<Position>> {
    let mut words = arguments.split_whitespace();
    let setup: Vec<_> = words.by_ref().take_while(|&word| word != "moves").collect();
    let start = match setup[..] {
        ["startpos"] => Position::start().with_chess960(chess960),
        ["fen", ref fields @ ..] => {
            let fen = fields.join(" ");
            Position::from_fen_of_variant(fen.trim_matches('"'), Some(chess960)).context("bad FEN")?
        }
        _ => bail!("position needs 'startpos' or 'fen FEN', and then perhaps 'moves ...'"),
    };
    let mut game = Playthrough::new(start);
    for (number, text) in (1..).zip(words) {
        game.play(game.position().parse_move(text).with_context(|| format!("bad move {number}"))?);
    }
    Ok(game)
}
