//! The options for Syzygy tablebases. A file that cannot be used is named once, and the others are used.

use std::sync::Arc;

use anyhow::Result;
use diarch_chess::Tablebases;

use super::Uci;

pub struct SyzygyOptions {
    path: String,
    probe_limit: usize,
    has_50_move_rule: bool,
}

impl Default for SyzygyOptions {
    fn default() -> Self {
        Self { path: String::new(), probe_limit: Tablebases::MOST_PIECES, has_50_move_rule: true }
    }
}

impl SyzygyOptions {
    fn open(&self, complain: impl FnMut(String)) -> Tablebases {
        Tablebases::open(self.path.as_ref(), self.probe_limit, complain)
            .with_50_move_rule(self.has_50_move_rule)
    }
}

impl Uci {
    pub(super) fn set_syzygy_path(&mut self, path: &str) -> Result<()> {
        self.syzygy.path = path.trim_matches('"').to_owned();
        let tablebases = self.syzygy.open(|cause| self.inform(cause));
        if tablebases.max_pieces() > 0 {
            self.inform(format!("using Syzygy tables of up to {} pieces", tablebases.max_pieces()));
        }
        self.use_tablebases(tablebases);
        Ok(())
    }

    pub(super) fn set_probe_limit(&mut self, pieces: usize) -> Result<()> {
        self.syzygy.probe_limit = pieces;
        self.use_tablebases(self.syzygy.open(drop));
        Ok(())
    }

    pub(super) fn set_50_move_rule(&mut self, has_50_move_rule: bool) {
        self.syzygy.has_50_move_rule = has_50_move_rule;
        self.use_tablebases(self.syzygy.open(drop));
    }

    fn use_tablebases(&mut self, tablebases: Tablebases) {
        self.engine.set_tablebases(Arc::new(tablebases));
        self.engine.clear();
    }
}
