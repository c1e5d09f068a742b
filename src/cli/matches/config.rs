//! Flags that stand for other flags: `-quick`, and `-config`, which saves and loads a command line.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::words::{Flag, split};
use crate::files::{read_to_string, replace};
use crate::stdout::notify;

const VERSION: u32 = 1;
const QUICK: &str =
    "-rounds 25000 -concurrency -2 -draw movenumber=30 movecount=8 score=8 -output format=cutechess";

/// What `-config outname=FILE` writes.
#[derive(Serialize, Deserialize)]
struct Saved {
    diarch_match_version: u32,
    flags: Vec<Flag>,
}

/// The plain flags, and the file in which they are to be saved.
pub fn expand(flags: Vec<Flag>) -> Result<(Vec<Flag>, Option<PathBuf>)> {
    let (mut plain, mut saved_as) = (Vec::new(), None);
    for flag in flags {
        match flag.name.as_str() {
            "quick" => plain.extend(quick(&flag).context("-quick")?),
            "config" => plain.extend(config(&flag, &mut saved_as).context("-config")?),
            _ => plain.push(flag),
        }
    }
    Ok((plain, saved_as))
}

pub fn save(path: &Path, flags: &[Flag]) -> Result<()> {
    let flags = flags.iter().filter(|flag| flag.name != "resume").cloned().collect();
    replace(path, &[&serde_json::to_vec_pretty(&Saved { diarch_match_version: VERSION, flags })?])
}

fn quick(flag: &Flag) -> Result<Vec<Flag>> {
    let mut flags = Vec::new();
    flag.each_key(|key, value| {
        flags.push(match key {
            "cmd" => Flag::new("engine", [format!("cmd={}", value.0), "tc=10+0.1".to_owned()]),
            "book" => Flag::new("openings", [format!("file={}", value.0), "order=random".to_owned()]),
            _ => return Ok(false),
        });
        Ok(true)
    })?;
    Ok([flags, split(&QUICK.split(' ').map(str::to_owned).collect::<Vec<_>>())?].concat())
}

fn config(flag: &Flag, saved_as: &mut Option<PathBuf>) -> Result<Vec<Flag>> {
    let (mut file, mut discards, mut continues) = (None, false, true);
    flag.each_key(|key, value| {
        match key {
            "file" => file = Some(Path::new(value.text()?)),
            "outname" => *saved_as = Some(value.text()?.into()),
            "discard" => discards = value.boolean()?,
            "stats" => continues = value.boolean()?,
            _ => return Ok(false),
        }
        Ok(true)
    })?;
    let Some(file) = file.filter(|_| !discards) else { return Ok(Vec::new()) };
    let hint = "a match that saved no such file is continued by repeating its command with -resume";
    ensure!(file.exists(), "there is no {}; {hint}", file.display());
    let mut flags = load(&read_to_string(file)?).with_context(|| file.display().to_string())?;
    if continues {
        flags.push(Flag::new("resume", []));
    } else {
        flags.retain(|flag| flag.name != "stats");
    }
    Ok(flags)
}

fn load(text: &str) -> Result<Vec<Flag>> {
    let json: Json = serde_json::from_str(text)?;
    let Some(version) = json.get("diarch_match_version") else { return of_fastchess(&json) };
    ensure!(*version == VERSION, "it has version {version}, and this diarch reads {VERSION}");
    Ok(serde_json::from_str::<Saved>(text)?.flags)
}

/// For each flag: the field that switches it on, and its words, with a field in place of each `{…}`.
const FASTCHESS_FLAGS: [(&str, &str, &str); 26] = [
    (
        "resign",
        "resign/enabled",
        "movecount={resign/move_count} score={resign/score} twosided={resign/twosided}",
    ),
    ("draw", "draw/enabled", "movenumber={draw/move_number} movecount={draw/move_count} score={draw/score}"),
    ("maxmoves", "maxmoves/enabled", "{maxmoves/move_count}"),
    ("tb", "tb_adjudication/enabled", "{tb_adjudication/syzygy_dirs}"),
    ("tbpieces", "tb_adjudication/max_pieces", "{tb_adjudication/max_pieces}"),
    ("tbignore50", "tb_adjudication/ignore_50_move_rule", ""),
    (
        "openings",
        "opening/file",
        "file={opening/file} order={opening/order:random,sequential} plies={opening/plies} start={opening/start}",
    ),
    (
        "pgnout",
        "pgn/file",
        "file={pgn/file} notation={pgn/notation:san,lan,uci} min={pgn/min} nodes={pgn/track_nodes} \
        seldepth={pgn/track_seldepth} nps={pgn/track_nps} hashfull={pgn/track_hashfull} tbhits={pgn/track_tbhits} \
        timeleft={pgn/track_timeleft} latency={pgn/track_latency} pv={pgn/track_pv} match_line={pgn/additional_lines_rgx}",
    ),
    ("event", "pgn/event_name", "{pgn/event_name}"),
    ("site", "pgn/site", "{pgn/site}"),
    ("crc32", "pgn/crc", "pgn=true"),
    ("epdout", "epd/file", "file={epd/file}"),
    (
        "sprt",
        "sprt/enabled",
        "elo0={sprt/elo0} elo1={sprt/elo1} alpha={sprt/alpha} beta={sprt/beta} model={sprt/model}",
    ),
    (
        "log",
        "log/file",
        "file={log/file} level={log/level:trace,trace,info,warn,err,fatal} engine={log/engine_coms} \
        compress={log/compress}",
    ),
    ("output", "output", "format={output:fastchess,cutechess}"),
    ("variant", "variant", "fischerandom"),
    ("tournament", "type", "gauntlet"),
    ("seeds", "type", "{gauntlet_seeds}"),
    ("wait", "wait", "{wait}"),
    ("force-concurrency", "force_concurrency", ""),
    ("noswap", "noswap", ""),
    ("reverse", "reverse", ""),
    ("report", "games", "penta={report_penta}"),
    ("use-affinity", "affinity", ""),
    ("check-mate-pvs", "check_mate_pvs", ""),
    ("show-latency", "show_latency", ""),
];
const FASTCHESS_NUMBERS: [(&str, &str); 4] =
    [("srand", "seed"), ("games", "games"), ("rounds", "rounds"), ("concurrency", "concurrency")];

/// The `config.json` that fastchess saves as it plays.
fn of_fastchess(json: &Json) -> Result<Vec<Flag>> {
    let engines = json["engines"].as_array().context("it is not the saved state of fastchess or diarch")?;
    let mut flags: Vec<_> = engines.iter().map(engine).chain([Flag::new("startpos", [])]).collect();
    for (name, switch, words) in FASTCHESS_FLAGS {
        if json.pointer(&format!("/{switch}")).is_some_and(is_on) {
            flags.push(Flag::new(name, fill(words, json)));
        }
    }
    let numbers = FASTCHESS_NUMBERS.into_iter().filter(|(_, field)| !json[field].is_null());
    flags.extend(numbers.map(|(name, field)| Flag::new(name, [text(&json[field])])));
    if let [first, second] = &engines[..] {
        let scores = &json["stats"][format!("{} vs {}", text(&first["name"]), text(&second["name"]))];
        let word = |(key, count): (&String, &Json)| format!("{key}={count}");
        flags.extend(scores.as_object().map(|scores| Flag::new("stats", scores.iter().map(word))));
    } else {
        notify(
            "Warning: fastchess's state does not say which games of a tournament were played, so it starts afresh",
        );
    }
    Ok(flags)
}

fn engine(json: &Json) -> Flag {
    let given =
        [("name", "/name"), ("cmd", "/cmd"), ("dir", "/dir"), ("args", "/args"), ("nodes", "/limit/nodes")];
    let given = given.into_iter().chain([("depth", "/limit/plies"), ("timemargin", "/limit/tc/timemargin")]);
    let word = |(key, field)| Some(format!("{key}={}", text(json.pointer(field).filter(|it| is_on(it))?)));
    let mut words: Vec<_> = given.filter_map(word).collect();
    let clock = &json["limit"]["tc"];
    let [time, increment, fixed] =
        ["time", "increment", "fixed_time"].map(|it| clock[it].as_f64().unwrap_or(0.0) / 1e3);
    words.extend((time + increment > 0.0).then(|| format!("tc={}/{time}+{increment}", clock["moves"])));
    words.extend((fixed > 0.0).then(|| format!("st={fixed}")));
    words.extend(is_on(&json["restart"]).then(|| "restart=on".to_owned()));
    let options = json["options"].as_array().into_iter().flatten();
    words.extend(options.map(|pair| format!("option.{}={}", text(&pair[0]), text(&pair[1]))));
    Flag::new("engine", words)
}

/// A field that is missing or −1 gives no word, and a list gives one for each item. `{field:a,b}` is a
/// number that chooses a name.
fn fill(template: &str, json: &Json) -> Vec<String> {
    let words = |word: &str| -> Vec<String> {
        let Some((key, field)) = word.trim_end_matches('}').split_once('{') else {
            return vec![word.to_owned()];
        };
        let (field, names) = field.split_once(':').unwrap_or((field, ""));
        let Some(value) = json.pointer(&format!("/{field}")).filter(|value| **value != -1) else {
            return Vec::new();
        };
        let name = value.as_u64().and_then(|index| names.split_terminator(',').nth(index as usize));
        let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        items.iter().map(|item| format!("{key}{}", name.map_or_else(|| text(item), str::to_owned))).collect()
    };
    template.split_whitespace().flat_map(words).collect()
}

fn is_on(value: &Json) -> bool {
    !value.is_null() && *value != false && *value != 0 && *value != ""
}

/// A string without its quotes.
pub fn text(value: &Json) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
