//! Cute Chess's `engines.json`, whose entries `conf=NAME` stands for.

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::Value as Json;

use super::config::text;
use crate::files::read_to_string;

const FILE: &str = "engines.json";

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Entry {
    name: String,
    command: String,
    protocol: String,
    working_directory: String,
    stderr_file: String,
    restart: String,
    init_strings: Vec<String>,
    whitepov: bool,
    ponder: bool,
    debug: bool,
    validate_claims: Option<bool>,
    timeout_scale_factor: Option<f64>,
    options: Vec<Setting>,
}

#[derive(Deserialize)]
struct Setting {
    name: String,
    #[serde(default)]
    value: Json,
    #[serde(default)]
    default: Json,
}

/// The one in the current folder, or else the one that Cute Chess's own window keeps.
fn read() -> Result<(PathBuf, Vec<Entry>)> {
    let kept = dirs::config_dir().map(|folder| folder.join("cutechess").join(FILE));
    let path = [FILE.into()].into_iter().chain(kept).find(|path| path.exists()).unwrap_or(FILE.into());
    let entries =
        serde_json::from_str(&read_to_string(&path)?).with_context(|| path.display().to_string())?;
    Ok((path, entries))
}

pub fn names() -> Result<Vec<String>> {
    Ok(read()?.1.into_iter().map(|entry| entry.name).collect())
}

/// The words that `-engine` would need for the same engine.
pub fn words(name: &str) -> Result<Vec<String>> {
    let (path, entries) = read()?;
    let entry = entries.into_iter().find(|entry| entry.name == name);
    let entry =
        entry.with_context(|| format!("{} has no such engine; -engines lists them", path.display()))?;
    anyhow::ensure!(!entry.command.is_empty(), "it has no command in {}", path.display());
    let texts = [
        ("name", entry.name),
        ("cmd", entry.command),
        ("proto", entry.protocol),
        ("dir", entry.working_directory),
        ("stderr", entry.stderr_file),
        ("restart", entry.restart),
        ("tscale", entry.timeout_scale_factor.map(|factor| factor.to_string()).unwrap_or_default()),
    ];
    let texts = texts.into_iter().chain(entry.init_strings.into_iter().map(|line| ("initstr", line)));
    let mut words: Vec<_> =
        texts.filter(|(_, it)| !it.is_empty()).map(|(key, it)| format!("{key}={it}")).collect();
    let is_trusted = entry.validate_claims == Some(false);
    let switches = [
        ("whitepov", entry.whitepov),
        ("ponder", entry.ponder),
        ("debug", entry.debug),
        ("trust", is_trusted),
    ];
    words.extend(switches.into_iter().filter(|&(_, is_on)| is_on).map(|(key, _)| key.to_owned()));
    // The file lists every option that the engine has.
    let changed = entry.options.iter().filter(|it| !it.value.is_null() && it.value != it.default);
    words.extend(changed.map(|Setting { name, value, .. }| format!("option.{name}={}", text(value))));
    Ok(words)
}
