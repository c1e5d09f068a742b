//! What `ladder` and `ratings` share: the game files, and who is who in them.

use std::path::PathBuf;

use crate::arena::Roster;
use crate::record::GameKind;
use crate::stdout::notify;

const LOOK_ALIKES_SHOWN: usize = 20;

#[derive(clap::Args)]
pub struct LeagueFlags {
    /// PGN or PDN files, oldest games first; - is standard input
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// The game of records that have no moves to tell it by [default: by the file's extension]
    #[arg(long, value_parser = crate::cli::game_names())]
    pub game: Option<GameKind>,
    /// A file with a line for each player who has several names: NAME = ALIAS = ALIAS
    #[arg(long, value_name = "FILE")]
    aliases: Option<PathBuf>,
    /// Print one JSON object a line
    #[arg(long)]
    pub json: bool,
}

impl LeagueFlags {
    pub fn roster(&self) -> anyhow::Result<Roster> {
        crate::files::check_apart(self.files.iter().chain(&self.aliases), [])?;
        Roster::with_aliases(self.aliases.as_deref())
    }
}

pub fn point_out(look_alikes: &[[&str; 2]]) {
    if !look_alikes.is_empty() {
        notify("These names look alike. If a line is one player, put it in the file of --aliases:");
    }
    look_alikes.iter().take(LOOK_ALIKES_SHOWN).for_each(|[one, other]| notify(&format!("  {one} = {other}")));
    if look_alikes.len() > LOOK_ALIKES_SHOWN {
        notify(&format!("  and {} more", look_alikes.len() - LOOK_ALIKES_SHOWN));
    }
}
