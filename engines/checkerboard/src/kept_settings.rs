//! CheckerBoard stores no engine's options, so the plug-in keeps its own: `KEY VALUE` on each line of a file.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use diarch_core::checkerboard::SETTINGS_VARIABLE;
use diarch_core::checkerboard::player::{Player, first_word};
use diarch_core::decoding::decode;

const VERSION: u32 = 1;
const PATH_KEYS: [&str; 3] = ["bookfile", "dbpath", "evalfile"];
const NUMBER_KEYS: [&str; 8] =
    ["allscores", "book", "dbmbytes", "enable_wld", "hashsize", "level", "max_dbpieces", "searchthreads"];

fn file_path() -> Option<PathBuf> {
    match std::env::var_os(SETTINGS_VARIABLE) {
        Some(path) => Some(path).filter(|path| !path.is_empty()).map(PathBuf::from),
        None => Some(dirs::config_dir()?.join("diarch").join("checkerboard.txt")),
    }
}

/// The lines, with their numbers. A missing file has only its version.
fn read(path: &Path) -> Result<Vec<(usize, String)>> {
    let file = match File::open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            return Ok(vec![(1, format!("version {VERSION}"))]);
        }
        file => file?,
    };
    let lines: Vec<_> = decode(&path.display().to_string(), file)?.collect::<Result<_, _>>()?;
    for (key, value) in lines.iter().map(|(_, line)| first_word(line)) {
        if key == "version" && value.parse() != Ok(VERSION) {
            bail!("version {value} needs a newer diarch");
        }
    }
    Ok(lines)
}

/// Gives `player` the kept settings, and returns what was wrong with them. A bad one stays in the file, since its
/// disk may be back next time.
pub fn restore(player: &Player) -> Vec<String> {
    let Some(path) = file_path() else { return Vec::new() };
    let obey = |(number, line): &(usize, String)| {
        let is_a_setting = !["", "version"].contains(&first_word(line).0.as_str());
        let error = is_a_setting.then(|| player.command(&format!("set {line}")))?.err()?;
        Some(format!("{}, line {number}: {error}", path.display()))
    };
    match read(&path) {
        Ok(lines) => lines.iter().filter_map(obey).collect(),
        Err(error) => vec![format!("cannot read {}: {error:#}", path.display())],
    }
}

/// Keeps the value that `key` now has, if it is a setting.
pub fn keep(player: &Player, key: &str) -> Result<()> {
    let is_path = PATH_KEYS.contains(&key);
    let Some(path) = file_path().filter(|_| is_path || NUMBER_KEYS.contains(&key)) else { return Ok(()) };
    let mut value = player.command(&format!("get {key}"))?;
    if is_path && !value.is_empty() {
        value = std::path::absolute(value)?.display().to_string();
    }
    write(&path, key, &value).with_context(|| format!("cannot keep the setting in {}", path.display()))
}

/// The file is read again first, since another host may have changed it.
fn write(path: &Path, key: &str, value: &str) -> Result<()> {
    let others = read(path)?.into_iter().map(|(_, line)| line).filter(|line| first_word(line).0 != key);
    let text: String = others.chain([format!("{key} {value}")]).map(|line| line + "\n").collect();
    fs::create_dir_all(path.with_file_name(""))?;
    let temporary = path.with_added_extension(format!("{}.partial", std::process::id()));
    let written = fs::write(&temporary, text).and_then(|()| fs::rename(&temporary, path));
    Ok(written.inspect_err(|_| _ = fs::remove_file(&temporary))?)
}
