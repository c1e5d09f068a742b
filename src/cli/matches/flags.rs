//! What a command line asks for.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, bail, ensure};

use super::console::{ConsoleSettings, LogSettings};
use super::engines;
use super::words::{Flag, Value};
use crate::arena::{
    BookChoice, Detail, DrawRule, Model, Output, Plan, ResignRule, Settings, Sprt, Style, parse_cpus,
};
use crate::record::{GameKind, Spelling};
use crate::tablebases::TablebaseFolders;

const CONCURRENCY_LIMIT: i32 = 4096;

/// The flags that apply to `-results`.
const COUNTING_FLAGS: &str = "results game sprt pgnout report json output";
/// The flags that may change when a match is resumed.
const INCIDENTAL_FLAGS: &str = "resume rounds sprt concurrency force-concurrency use-affinity wait recover report \
    json output ratinginterval scoreinterval autosaveinterval log debug startup-ms ucinewgame-ms ping-ms";

#[derive(Default)]
pub struct Request {
    pub plan: Plan,
    pub console: ConsoleSettings,
}

impl Request {
    pub fn read(flags: &[Flag]) -> anyhow::Result<Self> {
        let is_among = |names: &str, flag: &Flag| names.split(' ').any(|name| name == flag.name);
        let mut request = Self::default();
        for flag in flags {
            request.apply(flag).with_context(|| format!("-{}", flag.name))?;
        }
        let plan = &mut request.plan;
        if plan.results.is_empty() {
            plan.settings.entrants = engines::read(flags)?;
            ensure!(
                plan.sprt.is_none() || plan.settings.entrants.len() == 2,
                "-sprt compares exactly two engines"
            );
            ensure!(
                plan.format.seeds.is_none() || plan.format.is_gauntlet,
                "-seeds needs -tournament gauntlet"
            );
        } else if let Some(flag) = flags.iter().find(|flag| !is_among(COUNTING_FLAGS, flag)) {
            bail!("-{} has no meaning with -results, which plays no games", flag.name);
        }
        let mut lasting: Vec<_> = flags.iter().filter(|flag| !is_among(INCIDENTAL_FLAGS, flag)).collect();
        lasting.sort_by_key(|flag| flag.name);
        plan.terms = lasting.iter().map(ToString::to_string).collect();
        plan.check_files(request.console.log.as_ref().map(|log| &log.output.path))?;
        Ok(request)
    }

    fn apply(&mut self, flag: &Flag) -> anyhow::Result<()> {
        let plan = &mut self.plan;
        let Settings { adjudication, style, wait, .. } = &mut plan.settings;
        match flag.name {
            "engine" | "each" => {}
            "game" => {
                plan.kind = Some(
                    flag.value()?.one_of(&[("chess", GameKind::Chess), ("checkers", GameKind::Checkers)])?,
                )
            }
            "variant" => {
                plan.chess960 = flag.value()?.one_of(&[
                    ("standard", false),
                    ("fischerandom", true),
                    ("chess960", true),
                ])?;
            }
            "rounds" => plan.format.rounds = Some(flag.value()?.count(1)?),
            "games" => plan.format.games = Some(flag.value()?.count(1)?),
            "repeat" => plan.format.repeats = Some(flag.optional_value()?.unwrap_or(Value("2")).count(1)?),
            "tournament" => {
                let kinds = [("roundrobin", false), ("round-robin", false), ("gauntlet", true)];
                plan.format.is_gauntlet = flag.value()?.one_of(&kinds)?;
            }
            "seeds" => plan.format.seeds = Some(flag.value()?.count(1)?),
            "noswap" => plan.format.keeps_colours = flag.switch()?,
            "reverse" => plan.format.is_reversed = flag.switch()?,
            "wait" => *wait = flag.value()?.milliseconds()?,
            "openings" => plan.book = Some(book(flag)?),
            "srand" => plan.seed = Some(flag.value()?.within(0..=u64::MAX)?),
            "concurrency" => {
                plan.concurrency = Some(flag.value()?.within(-CONCURRENCY_LIMIT..=CONCURRENCY_LIMIT)?)
            }
            "force-concurrency" => plan.is_concurrency_forced = flag.switch()?,
            "use-affinity" => {
                plan.cpus = Some(flag.optional_value()?.map_or(Ok(Vec::new()), |list| parse_cpus(list.0))?)
            }
            "sprt" => plan.sprt = Some(sprt(flag)?),
            "draw" => adjudication.draw = Some(draw_rule(flag)?),
            "resign" => adjudication.resign = Some(resign_rule(flag)?),
            "maxmoves" => adjudication.max_moves = Some(flag.value()?.count(0)?).filter(|&moves| moves > 0),
            "tb" => {
                adjudication.tables =
                    Some(Arc::new(TablebaseFolders::new(Some(flag.value()?.text()?.into()))))
            }
            "tbpieces" => {
                adjudication.tablebase_pieces = Some(flag.value()?.count(0)?).filter(|&pieces| pieces > 0)
            }
            "startup-ms" => plan.timeouts.startup = flag.value()?.milliseconds()?,
            "ucinewgame-ms" => plan.timeouts.new_game = flag.value()?.milliseconds()?,
            "ping-ms" => plan.timeouts.ping = flag.value()?.milliseconds()?,
            "event" => style.event = Some(flag.value()?.0.to_owned()),
            "site" => style.site = Some(flag.value()?.0.to_owned()),
            "resume" => plan.resumes = flag.switch()?,
            // Both are always so: engines are restarted, and every game is saved.
            "recover" => _ = flag.switch()?,
            "autosaveinterval" => _ = flag.value()?.count(0)?,
            "config" => bail!("it is not supported; to continue a match, repeat its command with -resume"),
            _ => self.apply_output(flag)?,
        }
        Ok(())
    }

    fn apply_output(&mut self, flag: &Flag) -> anyhow::Result<()> {
        let Self { plan, console } = self;
        match flag.name {
            "pgnout" => plan.outputs[0] = Some(game_output(flag, &mut plan.settings.style)?),
            "epdout" => plan.outputs[1] = Some(output(flag, "diarch.epd", |_, _| Ok(false))?),
            "report" => match flag.value()?.text()?.strip_prefix("penta=") {
                Some(penta) => plan.counts_single_games = !Value(penta).boolean()?,
                None => plan.report = Some(flag.value()?.0.into()),
            },
            "json" => console.is_json = flag.switch()?,
            "output" => flag.each_key(|key, value| {
                console.is_cutechess = value.one_of(&[("fastchess", false), ("cutechess", true)])?;
                Ok(key == "format")
            })?,
            "ratinginterval" => console.rating_interval = Some(flag.value()?.count(0)?.into()),
            "scoreinterval" => console.score_interval = Some(flag.value()?.count(0)?.into()),
            "log" => console.log = Some(log(flag)?),
            "debug" => {
                console.shows_dialogue =
                    flag.optional_value()?.map_or(Ok(true), |it| it.one_of(&[("all", true)]))?
            }
            "results" => {
                ensure!(!flag.words.is_empty(), "it needs a game file");
                plan.results.extend(flag.words.iter().map(PathBuf::from));
            }
            _ => bail!("this flag is not supported; see diarch match --help"),
        }
        Ok(())
    }
}

fn game_output(flag: &Flag, style: &mut Style) -> anyhow::Result<Output> {
    let details = [
        ("timeleft", Detail::TimeLeft),
        ("nodes", Detail::Nodes),
        ("seldepth", Detail::SelectiveDepth),
        ("nps", Detail::Speed),
        ("hashfull", Detail::HashFull),
        ("tbhits", Detail::TablebaseHits),
        ("pv", Detail::Line),
    ];
    output(flag, "diarch.pgn", |key, value| {
        match (key, Value(key).one_of(&details)) {
            ("min", _) => style.is_minimal = value.boolean()?,
            // Only finished games are ever written.
            ("fi", _) => {}
            ("notation", _) => {
                style.spelling = value.one_of(&[("san", Spelling::Standard), ("uci", Spelling::Protocol)])?
            }
            (_, Ok(detail)) => style.details.extend(value.boolean()?.then_some(detail)),
            _ => return Ok(key == "latency" && !value.boolean()?),
        }
        Ok(true)
    })
}

fn output<'a>(
    flag: &Flag<'a>,
    default_file: &str,
    mut set: impl FnMut(&'a str, Value<'a>) -> anyhow::Result<bool>,
) -> anyhow::Result<Output> {
    let mut appends = true;
    let file = flag.file_and_keys(|key, value| match key {
        "append" => value.boolean().map(|value| appends = value).map(|()| true),
        _ => set(key, value),
    })?;
    Ok(Output { path: file.unwrap_or(default_file).into(), appends })
}

fn log(flag: &Flag) -> anyhow::Result<LogSettings> {
    use log::Level::{Error, Info, Trace, Warn};
    let (mut level, mut has_dialogue) = (Warn, false);
    let output = output(flag, "diarch.log", |key, value| {
        match key {
            "level" => {
                level = value.one_of(&[
                    ("trace", Trace),
                    ("info", Info),
                    ("warn", Warn),
                    ("err", Error),
                    ("fatal", Error),
                ])?;
            }
            "engine" => has_dialogue = value.boolean()?,
            // Each line is always written at once.
            "realtime" => _ = value.boolean()?,
            _ => return Ok(key == "compress" && !value.boolean()?),
        }
        Ok(true)
    })?;
    Ok(LogSettings { output, level, has_dialogue: has_dialogue || level == Trace })
}

fn book(flag: &Flag) -> anyhow::Result<BookChoice> {
    let mut book = BookChoice::default();
    let file = flag.file_and_keys(|key, value| {
        match key {
            // The content tells the format.
            "format" => value.one_of(&[("epd", ()), ("pgn", ()), ("pdn", ()), ("fen", ()), ("bin", ())])?,
            "policy" => value.one_of(&[("default", ())])?,
            "order" => book.is_random = value.one_of(&[("sequential", false), ("random", true)])?,
            "plies" => book.plies = Some(value.count(0)? as usize),
            "start" => book.skipped = value.count(1)? as usize - 1,
            _ => return Ok(false),
        }
        Ok(true)
    })?;
    Ok(BookChoice { file: file.context("it needs file=FILE")?.into(), ..book })
}

fn sprt(flag: &Flag) -> anyhow::Result<Sprt> {
    let (mut elo, mut alpha, mut beta, mut model) = ([None; 2], 0.05, 0.05, Model::Normalized);
    let models = [
        ("normalized", Model::Normalized),
        ("logistic", Model::Logistic),
        ("bayesian", Model::Bayesian),
        ("cutechess", Model::Cutechess),
    ];
    flag.each_key(|key, value| {
        match key {
            "elo0" | "elo1" => elo[usize::from(key == "elo1")] = Some(value.within(-200.0..=200.0)?),
            "alpha" => alpha = value.within(1e-9..=1.0)?,
            "beta" => beta = value.within(1e-9..=1.0)?,
            "model" => model = value.one_of(&models)?,
            _ => return Ok(false),
        }
        Ok(true)
    })?;
    let [Some(elo0), Some(elo1)] = elo else { bail!("it needs elo0 and elo1") };
    ensure!(elo0 < elo1, "elo0 must be less than elo1");
    ensure!(alpha + beta < 1.0, "alpha and beta must add up to less than 1");
    Ok(Sprt { elo: [elo0, elo1], alpha, beta, model })
}

fn draw_rule(flag: &Flag) -> anyhow::Result<DrawRule> {
    let mut rule = DrawRule { move_number: 0, moves: 1, score: 0 };
    flag.each_key(|key, value| {
        match key {
            "movenumber" => rule.move_number = value.count(0)?,
            "movecount" => rule.moves = value.count(1)?,
            "score" => rule.score = value.count(0)?,
            _ => return Ok(false),
        }
        Ok(true)
    })?;
    Ok(rule)
}

fn resign_rule(flag: &Flag) -> anyhow::Result<ResignRule> {
    let mut rule = ResignRule { moves: 1, score: 0, two_sided: false };
    flag.each_key(|key, value| {
        match key {
            "movecount" => rule.moves = value.count(1)?,
            "score" => rule.score = value.count(0)?,
            "twosided" => rule.two_sided = value.boolean()?,
            _ => return Ok(false),
        }
        Ok(true)
    })?;
    Ok(rule)
}
