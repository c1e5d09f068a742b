//! `solve`, `perft` and `bench`.

use diarch_nnue::Simd;

use crate::support::{diarch, refusal_of, stdout_of};

fn last_line(output: &str) -> &str {
    output.lines().last().unwrap()
}

#[test]
fn solve_finds_the_win_in_both_games() {
    let chess = stdout_of(
        diarch().args(["solve", "--depth", "9"]).args("4r2k/6pp/7N/3Q4/8/8/6PP/7K w - -".split(' ')),
    );
    assert!(
        chess.contains("best move  Qg8+") && chess.contains("wins in 2") && chess.contains("Qg8+ Rxg8 Nf7#"),
        "{chess}"
    );
    let checkers = stdout_of(diarch().args(["solve", "B:W6,7,14,15:BK2", "--nodes", "1000"]));
    assert!(checkers.contains("wins in 1"), "{checkers}");
    assert!(refusal_of(diarch().args(["solve", "8/8/8 w"])).contains("3 ranks"));
}

#[test]
fn perft_counts_the_same_with_threads_and_with_a_cache() {
    for options in ["--threads 1", "--threads 3", "--hash 8"] {
        let count =
            |arguments: &[&str]| stdout_of(diarch().arg("perft").args(arguments).args(options.split(' ')));
        assert_eq!(count(&["6", "--fen", "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -"]), "11030083\n");
        assert_eq!(count(&["8", "--game", "checkers"]), "845931\n");
        assert_eq!(count(&["7", "--fen", "W:WK3,K30:B6,7,8,14,15,16,22,23,24"]), "245520\n");
    }
}

#[test]
fn perft_divides_and_refuses_bad_input() {
    let divided = stdout_of(diarch().args(["perft", "2", "--divide"]));
    assert!(divided.contains("e2e4: 20\n") && divided.lines().count() == 21 && last_line(&divided) == "400");
    assert_eq!(stdout_of(diarch().args(["perft", "0"])), "1\n");
    assert!(
        refusal_of(diarch().args(["perft", "1", "--game", "checkers", "--fen", "W:W33:B4"])).contains("33")
    );
}

#[test]
fn every_kernel_searches_the_same_tree() {
    for position in ["r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -", "B:W21-32:B1-12"] {
        let search = |simd: Simd| {
            let mut command = diarch();
            command
                .args(["solve", position, "--depth", "9", "--threads", "1"])
                .env("DIARCH_SIMD", simd.name());
            stdout_of(&mut command).rsplit_once(',').unwrap().0.to_owned()
        };
        let searches: Vec<_> = Simd::available().into_iter().map(search).collect();
        assert!(
            searches.iter().all(|search| *search == searches[0] && search.ends_with(" nodes")),
            "{searches:#?}"
        );
    }
}

#[test]
fn a_kernel_that_the_cpu_lacks_is_an_error() {
    let foreign = if cfg!(target_arch = "aarch64") { "avx2" } else { "neon" };
    assert!(refusal_of(diarch().arg("bench").env("DIARCH_SIMD", foreign)).contains(foreign));
}

#[test]
fn bench_ends_with_its_total_and_speed() {
    let report = stdout_of(diarch().arg("bench"));
    let first_number = |line: &str| line.split_whitespace().next().unwrap().parse::<u64>().unwrap();
    let total: u64 = report.lines().rev().skip(1).map(first_number).sum();
    let speed = last_line(&report)
        .strip_prefix(&format!("{total} nodes "))
        .and_then(|rest| rest.strip_suffix(" nps"));
    assert!(speed.is_some_and(|speed| speed.parse::<u64>().is_ok()), "{report}");
}

#[test]
fn the_manual_page_and_the_completions_know_every_command() {
    let page = stdout_of(diarch().arg("man"));
    for part in [".SH \"DIARCH TRAIN FIT\"", "\\-\\-prove", "\\-sprt elo0=E"] {
        assert!(page.contains(part), "{part}");
    }
    assert!(stdout_of(diarch().args(["completions", "bash"])).contains("--prove"));
}
