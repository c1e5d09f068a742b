//! What an xboard engine says that it can do, and the commands that set its options.

use std::collections::HashMap;
use std::time::Duration;

use crate::client::process::Process;
use crate::client::{Fault, split_words};

/// An engine that announces nothing for this long speaks version 1 of the protocol.
const FEATURE_WAIT: Duration = Duration::from_secs(2);
/// Those that we obey, or that ask nothing of us.
const ACCEPTED: &str = "ping setboard xedit san usermove time reuse variants memory smp egt nps option done myname \
    colors draw sigint sigterm analyze name debug playother ics pause";

#[derive(Default)]
pub struct Features {
    values: HashMap<String, String>,
    /// Each as `NAME -KIND DETAILS`.
    options: Vec<String>,
}

impl Features {
    pub fn negotiate(engine: &mut Process, timeout: Duration) -> Result<Self, Fault> {
        let (mut features, started) = (Self::default(), engine.send(&["xboard", "protover 2"])?);
        while !features.has("done") {
            let has_asked_for_time = features.lacks("done");
            let wait = if has_asked_for_time { timeout } else { timeout.min(FEATURE_WAIT) };
            let line = match engine.receive(started + wait) {
                Err(Fault::Silent) if !has_asked_for_time => break,
                received => received?.1,
            };
            for word in line.strip_prefix("feature ").map(split_words).unwrap_or_default() {
                engine.send(&[&features.take(&word)])?;
            }
        }
        Ok(features)
    }

    /// Returns the reply to `name=value`.
    pub fn take(&mut self, word: &str) -> String {
        let (name, value) = word.split_once('=').unwrap_or((word, ""));
        if !ACCEPTED.split(' ').any(|known| known == name) {
            return format!("rejected {name}");
        } else if name == "option" {
            self.options.push(value.to_owned());
        }
        self.values.insert(name.to_owned(), value.to_owned());
        format!("accepted {name}")
    }

    /// For a feature that is off by default.
    pub fn has(&self, name: &str) -> bool {
        self.lists(name, "1")
    }

    /// For a feature that is on by default.
    pub fn lacks(&self, name: &str) -> bool {
        self.lists(name, "0")
    }

    pub fn lists(&self, name: &str, item: &str) -> bool {
        self.values.get(name).is_some_and(|list| list.split(',').any(|own| own.trim() == item))
    }

    /// The command that sets an option, if one is needed. UCI's names serve for the standard options.
    pub fn command(&self, name: &str, value: &str) -> Result<Option<String>, String> {
        let lowercase = name.to_ascii_lowercase();
        let mut offers = self.options.iter().filter_map(|offer| offer.split_once(" -"));
        let Some((name, kind)) = offers.find(|(own, _)| own.eq_ignore_ascii_case(name)) else {
            let tables = lowercase.strip_prefix("egtpath ").or(lowercase.strip_suffix("path"));
            return Ok(Some(match (lowercase.as_str(), tables) {
                ("memory" | "hash", _) if self.has("memory") => format!("memory {value}"),
                ("cores" | "threads", _) if self.has("smp") => format!("cores {value}"),
                (_, Some(tables)) if self.lists("egt", tables) => format!("egtpath {tables} {value}"),
                _ => return Err(format!("has no option '{name}'")),
            }));
        };
        Ok(match (kind.split(' ').next(), value.to_ascii_lowercase().as_str()) {
            (Some("button" | "save" | "reset"), value) => {
                (value != "false").then(|| format!("option {name}"))
            }
            (Some("check"), "true") => Some(format!("option {name}=1")),
            (Some("check"), "false") => Some(format!("option {name}=0")),
            _ => Some(format!("option {name}={value}")),
        })
    }
}
