//! Reads the pieces of a diagram, and the changes that make a twin of it.

use diarch_chess::{Kind, Piece, Square};

use super::diagram::{Diagram, squares};
use super::words::{CHANGES, COLOURS, COMMANDS, Change};
use super::{Reader, Version};

impl Reader {
    /// Colours, each with words such as `Ke1` or `Pa2b2`.
    pub(super) fn read_pieces(&mut self, diagram: &mut Diagram) -> Result<(), String> {
        let language = self.language;
        let mut colour = self.words.take_if(|word| language.find(COLOURS, word));
        colour.ok_or("the pieces' colour is missing")?;
        while let Some(side) = colour {
            let side =
                side.ok_or("a neutral piece is a fairy piece, and only orthodox problems are solved")?;
            while let Some((letters, places)) = self.words.take_if(split_piece) {
                let piece = Piece::new(side, language.kind(&letters)?);
                places.into_iter().for_each(|square| diagram.put(square, piece));
            }
            colour = self.words.take_if(|word| language.find(COLOURS, word));
        }
        let is_keyword =
            |word: &str| language.find(COMMANDS, word).is_some() || language.find(CHANGES, word).is_some();
        match self.words.take_if(|word| (!is_keyword(word)).then(|| word.to_owned())) {
            Some(word) => Err(format!("'{word}' is no orthodox piece with its squares, such as Ke1")),
            None => Ok(()),
        }
    }

    /// A twin of the `original`, or if it is continued, of the `latest` version.
    pub(super) fn read_twin(&mut self, original: Version, latest: Version) -> Result<Version, String> {
        let (language, mut twin) = (self.language, None);
        while let Some(change) = self.words.take_if(|word| language.find(CHANGES, word)) {
            let version = twin.get_or_insert(if change == Change::Continued { latest } else { original });
            match change {
                Change::Stipulation => version.stipulation = Some(self.read_stipulation()?),
                _ => self.read_change(change, &mut version.diagram)?,
            }
        }
        twin.ok_or_else(|| {
            format!("'{}' is no change that makes a twin", self.words.peek().unwrap_or_default())
        })
    }

    fn read_change(&mut self, change: Change, diagram: &mut Diagram) -> Result<(), String> {
        match change {
            Change::Continued | Change::Stipulation => {}
            Change::Condition => return Err(self.refuse_condition()),
            Change::Add => self.read_pieces(diagram)?,
            Change::Remove => {
                self.read_squares(1)?.into_iter().try_for_each(|at| diagram.lift(at).map(drop))?
            }
            Change::SwapColours => diagram.replace(|piece| Piece::new(!piece.side(), piece.kind())),
            Change::Move => {
                let [from, to] = self.read_pair()?;
                let piece = diagram.lift(from)?;
                diagram.put(to, piece);
            }
            Change::Exchange => {
                let [one, other] = self.read_pair()?;
                for (piece, to) in [(diagram.lift(one)?, other), (diagram.lift(other)?, one)] {
                    diagram.put(to, piece);
                }
            }
            Change::Substitute => {
                let (old, new) = (self.read_kind()?, self.read_kind()?);
                diagram
                    .replace(|piece| if piece.kind() == old { Piece::new(piece.side(), new) } else { piece });
            }
            Change::Shift => {
                let [from, to] = self.read_pair()?.map(|at| (i32::from(at.file()), i32::from(at.rank())));
                diagram.transform(|file, rank| (file + to.0 - from.0, rank + to.1 - from.1))?;
            }
            Change::Rotate | Change::Mirror => {
                diagram.transform(symmetry(&self.words.take().unwrap_or_default())?)?
            }
        }
        Ok(())
    }

    fn read_kind(&mut self) -> Result<Kind, String> {
        self.language.kind(&self.words.take().unwrap_or_default())
    }

    fn read_pair(&mut self) -> Result<[Square; 2], String> {
        self.read_squares(2)?.try_into().map_err(|_| "two squares are needed".to_owned())
    }

    /// They may be written together or apart.
    pub(super) fn read_squares(&mut self, least: usize) -> Result<Vec<Square>, String> {
        let all: Vec<_> = std::iter::from_fn(|| self.words.take_if(squares)).flatten().collect();
        if all.len() < least { Err("a square is missing".to_owned()) } else { Ok(all) }
    }
}

/// The one or two characters that name a piece, and its squares.
fn split_piece(word: &str) -> Option<(String, Vec<Square>)> {
    let (letters, places) = word.split_at_checked(2 - word.len() % 2)?;
    Some((letters.to_owned(), squares(places)?))
}

type Symmetry = fn(i32, i32) -> (i32, i32);

/// A rotation is to the left. A mirroring names two corners that change places.
fn symmetry(word: &str) -> Result<Symmetry, String> {
    Ok(match word.to_lowercase().as_str() {
        "90" => |file, rank| (7 - rank, file),
        "180" => |file, rank| (7 - file, 7 - rank),
        "270" => |file, rank| (rank, 7 - file),
        "a1<-->h1" => |file, rank| (7 - file, rank),
        "a1<-->a8" => |file, rank| (file, 7 - rank),
        "a1<-->h8" => |file, rank| (7 - rank, 7 - file),
        "a8<-->h1" => |file, rank| (rank, file),
        _ => {
            return Err(format!(
                "'{word}' is none of 90, 180, 270, a1<-->h1, a1<-->a8, a1<-->h8 and a8<-->h1"
            ));
        }
    })
}
