//! The messages of the board, with no server and no page.

use std::sync::{Arc, Mutex};

use anyhow::{Result, anyhow};
use diarch_checkers::endgame::Databases;
use diarch_chess::Tablebases;
use diarch_core::board::{Host, Job, Session};
use diarch_core::record::{Chess, Lines};
use serde_json::{Value, json};

struct Bare;

impl Host for Bare {
    fn threads(&self) -> usize {
        1
    }

    fn file_names(&self) -> Vec<String> {
        Vec::new()
    }

    fn open(&self, name: &str) -> Result<Lines> {
        Err(anyhow!("there is no {name}"))
    }

    fn decode(&self, name: &str, bytes: Vec<u8>) -> Result<Lines> {
        Ok(Lines::of_text(name, String::from_utf8(bytes)?))
    }

    fn tablebases(&self) -> Arc<Tablebases> {
        Arc::default()
    }

    fn databases(&self) -> Arc<Databases> {
        Arc::default()
    }

    fn book_moves(&self, _: &Chess) -> Result<Vec<(diarch_chess::Move, u16)>> {
        Ok(Vec::new())
    }
}

/// `on_reply` is called after each.
fn run(job: Option<Job>, on_reply: impl Fn() + Sync) -> Vec<Value> {
    let replies = Mutex::new(Vec::new());
    let receive = |reply: String| {
        replies.lock().unwrap().push(serde_json::from_str(&reply).unwrap());
        on_reply();
    };
    let thread = std::thread::Builder::new().stack_size(diarch_search::STACK_BYTES);
    std::thread::scope(|scope| drop(thread.spawn_scoped(scope, || job.unwrap().run(receive)).unwrap()));
    replies.into_inner().unwrap()
}

fn replies(message: String) -> Vec<Value> {
    run(Session::new(Arc::new(Bare)).receive(message.into()), || ())
}

fn reply(game: &str, question: Value) -> Value {
    replies(json!({ "type": game, "question": question }).to_string()).pop().unwrap()
}

fn ask(game: &str, question: Value) -> Value {
    let mut reply = reply(game, question);
    assert!(reply["error"].is_null(), "{reply}");
    reply["result"].take()
}

fn open(text: &str, puzzles: bool) -> Vec<Value> {
    replies(format!("{}\n{text}", json!({ "type": "open", "name": "file", "puzzles": puzzles })))
}

#[test]
fn a_tree_keeps_every_annotation() {
    for (game, moves) in [
        ("chess", "{Start} 1. e4 $1 {Best} ({Or} 1. d4 d5 (1... Nf6 $5) 2. c4) (1. c4) 1... -- 2. f4 *"),
        ("checkers", "{Start} 1. 11-15 $1 {Best} ({Or} 1. 9-14 22-18 (1... 22-17)) 23-19 *"),
    ] {
        let tree = ask(game, json!({ "type": "read", "text": format!("[Coach \"A\"]\n{moves}") }));
        let text =
            ask(game, json!({ "type": "write", "tree": tree }))["text"].as_str().unwrap().replace('\n', " ");
        assert!(text.contains(moves) && text.contains("[Coach \"A\"]"), "{text}");
    }
}

#[test]
fn a_broken_game_is_named_and_costs_no_other() {
    let replies = open("1. e4 e5 *\n\n1. e4 e4 *\n\n1. 11-15 *\n", false);
    let all = |field: &str| -> Vec<_> {
        replies.iter().filter_map(|reply| reply["progress"][field].as_array()).flatten().collect()
    };
    assert_eq!(all("items").iter().map(|item| &item["game"]).collect::<Vec<_>>(), ["chess", "checkers"]);
    assert!(all("complaints")[0].as_str().unwrap().starts_with("file:3: 'e4' is illegal"));
    assert_eq!(replies.last().unwrap()["result"]["unreadable"], 1);
}

#[test]
fn a_request_that_makes_no_sense_gets_an_error() {
    let read = ask("chess", json!({ "type": "read", "text": "1. e4" }));
    let mut looped = read.clone();
    looped["nodes"][1]["parent"] = json!(1);
    for (question, cause) in [
        (json!({ "type": "dance" }), "unknown variant"),
        (json!({ "type": "write", "tree": looped }), "comes before"),
        (json!({ "type": "moves", "place": { "start": read["start"], "moves": ["e2e5"] } }), "illegal"),
        (json!({ "type": "setUp", "cells": "é".repeat(32), "whiteToMove": true, "castling": "" }), "64"),
    ] {
        let reply = reply("chess", question);
        assert!(reply["error"].as_str().unwrap().contains(cause), "{reply}");
    }
    assert!(replies("\u{0}".into())[0]["error"].is_string());
}

#[test]
fn closing_a_session_stops_its_search() {
    let session = Session::new(Arc::new(Bare));
    let place = json!({ "start": { "fen": "" }, "moves": [] });
    let question = json!({ "type": "analyse", "place": place, "lines": 1, "milliseconds": u32::MAX });
    let job = session.receive(json!({ "type": "checkers", "question": question }).to_string().into());
    assert_eq!(run(job, || session.close()).pop().unwrap()["error"], "the analysis was cancelled");
}

#[test]
fn a_ballot_cannot_be_taken_back_and_a_flag_falls() {
    let terms = json!({ "type": "newGame", "seats": ["A", "B"], "clock": "60", "random": true, "date": "?" });
    let state = ask("checkers", terms);
    assert_eq!(state["tree"]["nodes"].as_array().unwrap().len(), 4);
    let play = |spent, action| json!({ "type": "play", "text": state["entry"]["text"], "spent": spent, "action": action });
    assert_eq!(reply("checkers", play(0, "undo"))["error"], "there is no move to take back");
    assert_eq!(ask("checkers", play(1000, "wait"))["clocks"], json!([60_000, 59_000]));
    assert_eq!(ask("checkers", play(60_000, "wait"))["entry"]["result"], "1-0");
}

#[test]
fn the_checkers_book_follows_the_ballots_and_gives_whites_scores() {
    let notes = |moves: &[&str]| -> Vec<(String, String)> {
        let place = json!({ "start": { "fen": "B:W21-32:B1-12" }, "moves": moves });
        serde_json::from_value(ask("checkers", json!({ "type": "moves", "place": place }))["notes"].take())
            .unwrap()
    };
    let line = ["11-15", "23-19", "8-11", "22-17"];
    assert!(notes(&line[..2]).iter().all(|(_, note)| !note.starts_with("book")));
    // Each side's worst move gives away a man.
    for (plies, blunder, score) in [(3, "19-16", "book, −1."), (4, "12-16", "book, +1.")] {
        let (worst, note) = notes(&line[..plies]).pop().unwrap();
        assert!(worst == blunder && note.starts_with(score), "{worst} {note}");
    }
}

#[test]
fn any_move_as_good_as_the_answer_is_right() {
    let replies = open("7k/8/8/8/8/8/R7/1R4K1 w - - bm Ra7; dm 2;", true);
    let exercise = &replies[0]["progress"]["items"][0];
    let verdict = |played: &[&str], attempt| {
        let question =
            json!({ "type": "practise", "exercise": exercise, "played": played, "attempt": attempt });
        ask("chess", question)["verdict"].clone()
    };
    assert_eq!(["a2a7", "b1b7", "a2a3"].map(|attempt| verdict(&[], attempt)), ["right", "right", "wrong"]);
    assert_eq!(["a2a8", "a2a7"].map(|attempt| verdict(&["b1b7", "h8g8"], attempt)), ["solved", "wrong"]);
}

#[test]
fn a_helpmate_is_not_taken_for_a_puzzle() {
    let problem =
        |stipulation| format!("[Stipulation \"{stipulation}\"]\n[FEN \"7k/8/8/8/8/8/R7/1R4K1 w\"]\n*\n");
    assert_eq!(open(&problem("#2"), true)[0]["progress"]["items"][0]["mate"], 2);
    let complaint = &open(&problem("h#2.5"), true)[0]["progress"]["complaints"][0];
    assert!(complaint.as_str().unwrap().contains("only direct mates"), "{complaint}");
}
