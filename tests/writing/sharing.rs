//! Several commands write to one file at once.

use crate::{Folder, MATCH, PLAY, wait_for};

#[test]
fn a_match_and_two_players_lose_none_of_each_others_games() {
    let folder =
        Folder::with(&[("typed", b"a3\na6\nb3\nb6\nc3\nc6\nd3\nd6\ne3\ne6\nf3\nf6\ng3\ng6\nh3\nh6\n")]);
    let runner = folder.command(&format!("{MATCH} -wait 50 -pgnout x.pgn")).spawn().unwrap();
    wait_for(|| folder.count_games("x.pgn") > 0);
    let players = [(); 2].map(|()| folder.command(&format!("{PLAY} --save x.pgn")).spawn().unwrap());
    for mut child in players.into_iter().chain([runner]) {
        assert!(child.wait().unwrap().success());
    }
    assert_eq!((folder.count_games("x.pgn"), folder.read("x.pgn").matches("8. h3 h6").count()), (6 + 2, 2));
}
