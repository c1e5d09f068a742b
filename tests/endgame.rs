//! `diarch endgame`, through the binary.

use std::fs;
use std::path::Path;
use std::process::Command;

const FIRST_POSITION: &str = "W:WK23,K27:B12,K28";

/// The exit status, stdout and stderr of `diarch endgame` for a user whose home is `home`.
fn endgame(home: &Path, arguments: &[&str]) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_diarch"));
    command.current_dir(home).env("HOME", home).env_remove("XDG_DATA_HOME").env_remove("DIARCH_LOG");
    let output = command.arg("endgame").args(arguments).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

#[test]
fn four_pieces_need_no_set_up() {
    let home = tempfile::tempdir().unwrap();
    let probe = |fen| endgame(home.path(), &["probe", fen]);
    assert_eq!(probe("B:WK14:BK1,K2"), (0, "win distance 33\n".into(), String::new()));
    assert!(probe("W:WK14:BK1,K2").1.starts_with("loss distance "));
    assert_eq!(probe("B:WK32:BK1").1, "draw\n");
    assert_eq!(probe("B:W1:B").1, "loss distance 0\n");
    assert!(probe(FIRST_POSITION).1.starts_with("win "));
}

#[test]
fn every_move_is_listed_with_its_value() {
    let (_, answer, _) = endgame(tempfile::tempdir().unwrap().path(), &["probe", "B:WK23:BK14", "--moves"]);
    let lines: Vec<_> = answer.lines().collect();
    assert_eq!((lines.len(), lines[0], lines[4]), (5, "draw", "14-18 loss distance 2"));
    assert!(lines.contains(&"14-9 draw") && lines[3].starts_with("14-17 loss distance "), "{answer}");
}

#[test]
fn a_damaged_file_is_named_by_probe_and_replaced_by_build() {
    let home = tempfile::tempdir().unwrap();
    let build = || endgame(home.path(), &["build", "--pieces", "3", "--dir", "my tables"]);
    let probe = || endgame(home.path(), &["probe", "B:WK14:BK1,K2", "--dir", "my tables"]);
    let (status, summary, warnings) = build();
    assert_eq!((status, warnings.as_str()), (0, ""));
    assert!(summary.starts_with("199520 positions of up to 3 pieces are in my tables"), "{summary}");

    fs::write(home.path().join("my tables/0201.dtc"), "DIARCHDB").unwrap();
    let (status, answer, warnings) = probe();
    assert_eq!((status, answer.as_str()), (0, "win distance 33\n"));
    assert!(warnings.contains("0201.dtc: truncated"), "{warnings}");
    assert!(build().2.contains("0201.dtc: truncated"));
    assert_eq!(probe().2, "");
}

/// Windows takes the data directory from the system, not from the environment.
#[cfg(unix)]
#[test]
fn the_default_folder_is_in_the_users_data_directory() {
    let home = tempfile::tempdir().unwrap();
    let data = if cfg!(target_os = "macos") { "Library/Application Support" } else { ".local/share" };
    assert_eq!(endgame(home.path(), &["build", "--pieces", "2"]).0, 0);
    let folder = home.path().join(data).join("diarch/endgame");
    assert!(folder.join("0101.wld").is_file());

    fs::write(folder.join("db2.cpr"), "").unwrap();
    let warnings = endgame(home.path(), &["probe", FIRST_POSITION]).2;
    assert!(warnings.contains("db2.cpr") && warnings.contains("Cake"), "{warnings}");
}

#[test]
fn bad_input_gets_its_cause_and_status_2() {
    let home = tempfile::tempdir().unwrap();
    fs::write(home.path().join("a-file"), "").unwrap();
    for (arguments, cause) in [
        (&["build", "--pieces", "9"][..], "2..=8"),
        (&["build", "--pieces", "2", "--dir", "a-file"], "cannot write a-file"),
        (&["probe", "W:W33:B4"], "off the board"),
        (&["probe", "B:W21-32:B1-12"], "24 pieces"),
        (&["probe", "B:WK31,K32:BK1,K2,K3", "--dir", "."], "build --pieces 5"),
        (&["probe", "B:WK31,K32:BK1,K2,K3,K4,K5"], "stop at 4 a side"),
        (&["probe", FIRST_POSITION, "--dir", "nowhere"], "cannot read nowhere"),
    ] {
        let (status, answer, error) = endgame(home.path(), arguments);
        assert_eq!((status, answer.as_str()), (2, ""), "{arguments:?}");
        assert!(error.contains(cause), "{arguments:?}: {error}");
    }
}
