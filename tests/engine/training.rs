//! `diarch train`, from no network to one that the engine loads.

use std::path::Path;
use std::process::Command;

use crate::support::{Session, diarch, refusal_of, stdout_of, text};

fn train(folder: &Path, arguments: &str) -> Command {
    let mut command = diarch();
    command.current_dir(folder).arg("train").args(arguments.split(' '));
    command
}

/// Runs a fit, and gives its last held-out loss.
fn held_out_loss(command: &mut Command) -> f64 {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", text(&output.stderr));
    text(&output.stderr).split_whitespace().last().unwrap().parse().unwrap()
}

#[test]
fn both_games_learn_from_material_and_then_from_self_play() {
    let folder = tempfile::tempdir().unwrap();
    for game in ["checkers", "chess"] {
        let run = |arguments: &str| train(folder.path(), &arguments.replace("GAME", game));
        stdout_of(&mut run("data --game GAME --out GAME --random --chunks 2 --chunk-size 20000"));
        let fit = "fit GAME --out GAME.nnue --width 128 --heads 1 --batch 256 --rate 0.01 --samples";
        let untrained = held_out_loss(&mut run(&format!("{fit} 1")));
        assert!(held_out_loss(&mut run(&format!("{fit} 100000"))) < untrained / 3.0);
        stdout_of(&mut run(
            "data --game GAME --out next-GAME --network GAME.nnue --chunks 1 --chunk-size 500 --nodes 30",
        ));
        held_out_loss(&mut run(
            "fit next-GAME --out next.nnue --width 128 --heads 1 --batch 64 --from GAME.nnue.checkpoint",
        ));
    }
    let line_with = |path: &Path| {
        let script = folder.path().join("script");
        std::fs::write(&script, format!("set evalfile {}\ngetmove depth 6\n", path.display())).unwrap();
        let replies = stdout_of(diarch().arg("checkers").stdin(std::fs::File::open(script).unwrap()));
        assert!(replies.starts_with("ok\n"), "{replies}");
        replies.lines().filter_map(|line| Some(line.split_once(" nps")?.0.to_owned())).collect::<Vec<_>>()
    };
    assert_ne!(line_with(&folder.path().join("checkers.nnue")), line_with(Path::new("")));

    let mut session = Session::start();
    let shipped = session.ask("position fen 4k3/8/8/8/8/8/8/R3K3 w\neval");
    let ours = session
        .ask(format!("setoption name EvalFile value {}\neval", folder.path().join("chess.nnue").display()));
    assert!(ours != shipped && ours.starts_with("info string evaluation +"), "{ours}");
    assert_eq!(session.ask("setoption name EvalFile value <empty>\neval"), shipped);
    assert!(refusal_of(&mut train(folder.path(), "fit chess checkers --out x")).contains("another game"));
}

#[test]
fn a_chunk_follows_from_its_seed_and_is_made_only_once() {
    let folder = tempfile::tempdir().unwrap();
    let make = |options| {
        let arguments = format!("data --game checkers --chunk-size 200 --nodes 20 {options}");
        let output = train(folder.path(), &arguments).output().unwrap();
        assert!(output.status.success());
        text(&output.stderr)
    };
    let chunk = |name| folder.path().join(name).join("checkers-000002.samples");
    make("--out all --chunks 3");
    make("--out last --chunks 1 --seed 2 --threads 1");
    assert_eq!(std::fs::read(chunk("all")).unwrap(), std::fs::read(chunk("last")).unwrap());

    let mut damaged = std::fs::read(chunk("all")).unwrap();
    damaged[100] ^= 1;
    std::fs::write(chunk("all"), &damaged).unwrap();
    assert!(
        refusal_of(&mut train(folder.path(), "fit all --out x"))
            .contains("checkers-000002.samples: it is damaged")
    );
    let warnings = make("--out all --chunks 3");
    assert!(warnings.contains("damaged") && !warnings.contains("other options"), "{warnings}");
    assert_eq!(std::fs::read(chunk("all")).unwrap(), std::fs::read(chunk("last")).unwrap());
    assert_eq!(std::fs::read(chunk("all").with_added_extension("old")).unwrap(), damaged);

    let warnings = make("--out all --chunks 1 --seed 2 --random");
    assert!(warnings.contains("000002.samples is kept, but other options"), "{warnings}");
    assert_eq!(std::fs::read(chunk("all")).unwrap(), std::fs::read(chunk("last")).unwrap());
}

#[test]
fn a_fit_overwrites_neither_its_data_nor_an_earlier_fit() {
    let folder = tempfile::tempdir().unwrap();
    let data = include_bytes!("../samples/version-1.samples");
    std::fs::write(folder.path().join("data"), data).unwrap();
    let fit =
        |options| train(folder.path(), &format!("fit data --width 128 --batch 64 --samples 64 {options}"));
    let read = |name| std::fs::read(folder.path().join(name)).unwrap();
    assert!(refusal_of(&mut fit("--out ./data")).contains("data"));
    assert_eq!(read("data"), data);

    held_out_loss(&mut fit("--out first"));
    let earlier = read("first.checkpoint");
    assert!(text(&fit("--out first --seed 1").output().unwrap().stderr).contains("--resume"));
    assert!(read("first.checkpoint.old") == earlier && read("first.checkpoint") != earlier);
}

#[test]
fn a_resumed_fit_equals_an_unbroken_one() {
    let folder = tempfile::tempdir().unwrap();
    let data = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/version-1.samples");
    let fit = |options: &str| {
        held_out_loss(
            train(folder.path(), &format!("fit --width 128 --batch 64 --threads 2 {options}")).arg(data),
        );
    };
    fit("--out whole --samples 6400");
    fit("--out parts --samples 6400 --stop-at 3200");
    let read = |name| std::fs::read(folder.path().join(name)).unwrap();
    assert!(read("whole") != read("parts"));
    fit("--out parts --samples 6400 --resume");
    assert!(read("whole") == read("parts") && read("whole.checkpoint") == read("parts.checkpoint"));
    let again =
        train(folder.path(), "fit --out parts --width 128 --samples 6400 --resume").arg(data).output();
    assert!(text(&again.unwrap().stderr).contains("nothing left to train, held-out loss 0."));
    assert!(read("whole.checkpoint") == read("parts.checkpoint"));
    let other_shape = refusal_of(train(folder.path(), "fit --out parts --width 256 --resume").arg(data));
    assert!(other_shape.contains("--width 128"));
    let too_late = refusal_of(train(folder.path(), "fit --out late --samples 64 --stop-at 65").arg(data));
    assert!(too_late.contains("--stop-at 65 is past"), "{too_late}");
}

#[test]
fn a_file_that_is_no_teacher_is_named() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("notes.txt"), "not a network at all").unwrap();
    assert!(
        refusal_of(&mut train(folder.path(), "data --out x --teacher notes.txt"))
            .contains("notes.txt is not")
    );
}
