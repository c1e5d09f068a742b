//! What a command line asks for.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{bail, ensure};

use super::console::ConsoleSettings;
use super::cutechess::ResultFormat;
use super::engines;
use super::keys::{book, draw_rule, earlier_results, game_output, log, output, resign_rule, sprt};
use super::words::{Faults, Flag, Value};
use crate::arena::{Adjudication, Finish, Plan, Settings, TournamentKind, parse_cpus};
use crate::record::GameKind;
use crate::stdout::notify;
use crate::tablebases::TablebaseFolders;

const CONCURRENCY_LIMIT: i32 = 4096;

/// The flags that apply to `-results`.
const COUNTING_FLAGS: &str = "results game sprt pgnout report json output resultformat";
/// The flags that may change when a match is resumed.
const INCIDENTAL_FLAGS: &str = "resume rounds sprt concurrency force-concurrency use-affinity wait recover report \
    json output ratinginterval scoreinterval autosaveinterval log debug startup-ms ucinewgame-ms ping-ms \
    outcomeinterval resultformat bookmode crc32 check-mate-pvs show-latency strict testEnv";

#[derive(Default)]
pub struct Request {
    pub plan: Plan,
    pub console: ConsoleSettings,
}

impl Request {
    pub fn read(flags: &[Flag], config_file: Option<&PathBuf>) -> anyhow::Result<Self> {
        let is_among = |names: &str, flag: &Flag| names.split(' ').any(|name| name == flag.name);
        let (mut request, mut faults) = (Self::default(), Faults::default());
        for flag in flags.iter().filter(|flag| !is_among("engine each", flag)) {
            faults.note(&flag.heading(), flag.check_line_breaks().and_then(|()| request.apply(flag)));
        }
        let plan = &mut request.plan;
        if !plan.results.is_empty() {
            for flag in flags.iter().filter(|flag| !is_among(COUNTING_FLAGS, flag)) {
                faults.require(
                    false,
                    &format!("-{} has no meaning with -results, which plays no games", flag.name),
                );
            }
        } else if let Some(entrants) = faults.note("", engines::read(flags)) {
            let (is_duel, is_knockout) = (entrants.len() == 2, plan.format.kind == TournamentKind::Knockout);
            faults.require(plan.sprt.is_none() || is_duel, "-sprt compares exactly two engines");
            faults.require(
                plan.earlier.is_none() || is_duel && !is_knockout,
                "-stats is for a match of two engines",
            );
            faults.require(
                plan.format.rounds.is_none() || !is_knockout,
                "-rounds: in a knockout, give -games for each tie",
            );
            (plan.settings.entrants, plan.settings.checks_pvs) = (entrants, true);
        }
        faults.conclude()?;
        if plan.format.seeds.is_some() && plan.format.kind != TournamentKind::Gauntlet {
            notify(
                "Warning: -seeds has an effect only in a gauntlet; a knockout seeds all in the order given",
            );
        }
        let mut lasting: Vec<_> = flags.iter().filter(|flag| !is_among(INCIDENTAL_FLAGS, flag)).collect();
        lasting.sort_by_key(|flag| &flag.name);
        plan.terms = lasting.iter().map(ToString::to_string).collect();
        let log = request.console.log.as_ref().map(|log| &log.output.path);
        plan.check_files(&log.into_iter().chain(config_file).collect::<Vec<_>>())?;
        Ok(request)
    }

    fn apply(&mut self, flag: &Flag) -> anyhow::Result<()> {
        let plan = &mut self.plan;
        let Settings { style, wait, .. } = &mut plan.settings;
        match flag.name.as_str() {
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
                use TournamentKind::{Gauntlet, Knockout, Pyramid, RoundRobin};
                plan.format.kind = flag.value()?.one_of(&[
                    ("roundrobin", RoundRobin),
                    ("round-robin", RoundRobin),
                    ("gauntlet", Gauntlet),
                    ("pyramid", Pyramid),
                    ("knockout", Knockout),
                ])?;
            }
            "seeds" => plan.format.seeds = Some(flag.value()?.count(0)?.max(1)),
            "noswap" => plan.format.keeps_colours = flag.switch()?,
            "reverse" => plan.format.is_reversed = flag.switch()?,
            "wait" => *wait = flag.value()?.milliseconds()?,
            "openings" => plan.book = Some(book(flag, &mut plan.format.policy)?),
            "startpos" => plan.has_no_openings = flag.switch()?,
            "srand" => plan.seed = Some(flag.value()?.within(0..=u64::MAX)?),
            "concurrency" => {
                plan.concurrency = Some(flag.value()?.within(-CONCURRENCY_LIMIT..=CONCURRENCY_LIMIT)?)
            }
            "force-concurrency" => plan.is_concurrency_forced = flag.switch()?,
            "use-affinity" => {
                plan.cpus = Some(flag.optional_value()?.map_or(Ok(Vec::new()), |list| parse_cpus(list.0))?)
            }
            "sprt" => plan.sprt = Some(sprt(flag)?),
            "stats" => plan.earlier = Some(earlier_results(flag)?),
            "draw" | "resign" | "maxmoves" | "tb" | "tbpieces" | "tbignore50" | "tbadjudicate" => {
                adjudicate(flag, &mut plan.settings.adjudication)?
            }
            "check-mate-pvs" => plan.settings.checks_mate_pvs = flag.switch()?,
            "show-latency" => plan.settings.shows_latency = flag.switch()?,
            "startup-ms" => plan.timeouts.startup = flag.value()?.milliseconds()?,
            "ucinewgame-ms" => plan.timeouts.new_game = flag.value()?.milliseconds()?,
            "ping-ms" => plan.timeouts.ping = flag.value()?.milliseconds()?,
            "event" => style.event = Some(flag.phrase()?),
            "site" => style.site = Some(flag.phrase()?),
            "resume" => plan.resumes = flag.switch()?,
            // These are always so: engines are restarted, a seed is drawn, and every game is saved.
            "recover" | "randomseed" => _ = flag.switch()?,
            "autosaveinterval" => _ = flag.value()?.count(0)?,
            // A book is always searched where it lies, which is as fast.
            "bookmode" => flag.value()?.one_of(&[("ram", ()), ("disk", ())])?,
            _ => self.apply_output(flag)?,
        }
        Ok(())
    }

    fn apply_output(&mut self, flag: &Flag) -> anyhow::Result<()> {
        let Self { plan, console } = self;
        match flag.name.as_str() {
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
            "outcomeinterval" => console.outcome_interval = Some(flag.value()?.count(0)?.into()),
            "resultformat" => {
                (console.result_format, console.is_cutechess) = (ResultFormat::parse(flag.value()?.0)?, true)
            }
            "crc32" => flag.each_key(|key, value| {
                console.shows_checksum = value.boolean()?;
                Ok(key == "pgn")
            })?,
            "testEnv" => console.joins_warnings = flag.switch()?,
            "strict" => console.is_strict = flag.switch()?,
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

fn adjudicate(flag: &Flag, rules: &mut Adjudication) -> anyhow::Result<()> {
    match flag.name.as_str() {
        "draw" => rules.draw = Some(draw_rule(flag)?),
        "resign" => rules.resign = Some(resign_rule(flag)?),
        "maxmoves" => rules.max_moves = Some(flag.value()?.count(0)?).filter(|&moves| moves > 0),
        "tb" => {
            // cutechess-cli parts folders by semicolons on every system.
            let folders = flag.value()?.text()?.replace(';', if cfg!(windows) { ";" } else { ":" });
            rules.tables = Some(Arc::new(TablebaseFolders::new(Some(folders.into()))));
        }
        "tbpieces" => rules.tablebase_pieces = Some(flag.value()?.count(0)?).filter(|&pieces| pieces > 0),
        "tbignore50" => rules.ignores_move_counter = flag.switch()?,
        _ => {
            let choices =
                [("BOTH", None), ("WIN_LOSS", Some(Finish::TableDraw)), ("DRAW", Some(Finish::TableLoss))];
            rules.played_out = flag.value()?.one_of(&choices)?;
        }
    }
    Ok(())
}
