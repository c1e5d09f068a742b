use std::fs;
use std::path::Path;

use super::*;

fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn the_old_file_stays_until_the_new_one_is_committed() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games");
    fs::write(&path, "old").unwrap();
    for (commits, expected) in [(false, "old"), (true, "new")] {
        let mut file = Replacement::create(&path).unwrap();
        file.write("new").unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        if commits {
            file.commit().unwrap()
        } else {
            drop(file)
        }
        assert_eq!(fs::read_to_string(&path).unwrap(), expected);
        assert_eq!(names_in(folder.path()), ["games"]);
    }
    assert!(check_writable(folder.path()).is_err() && check_writable(&folder.path().join("no/x")).is_err());
}

#[cfg(unix)]
#[test]
fn a_replaced_file_keeps_its_permissions_and_the_links_to_it() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let [path, link] = ["games", "link"].map(|name| folder.path().join(name));
    symlink("games", &link).unwrap();
    assert!(check_apart([], [&path, &link]).is_err());
    replace(&link, &[b"old"]).unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
    replace(&link, &[b"ne", b"w"]).unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), "new");
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert!(link.is_symlink() && check_apart([&path], [&link]).is_err());
}

#[test]
fn appending_and_editing_at_once_loses_no_line() {
    let folder = tempfile::tempdir().unwrap();
    let path = &folder.path().join("games");
    std::thread::scope(|scope| {
        for _ in 0..2 {
            let [first, second] = [(); 2].map(|()| Appender::open(path).unwrap());
            scope.spawn(move || (0..20).for_each(|_| _ = first.append("appended\n").unwrap()));
            scope.spawn(move || (0..20).for_each(|_| second.edit(|text| text.extend(b"edited\n")).unwrap()));
        }
    });
    let text = fs::read_to_string(path).unwrap();
    assert_eq!(["appended\n", "edited\n"].map(|line| text.matches(line).count()), [40, 40]);
}

#[test]
fn what_is_set_aside_replaces_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("state");
    for text in ["first", "second"] {
        fs::write(&path, text).unwrap();
        assert_eq!(fs::read_to_string(set_aside(&path, "it is a test").unwrap()).unwrap(), text);
    }
    assert_eq!(names_in(folder.path()), ["state.old", "state.old2"]);
}

fn lines_of(bytes: impl Into<Vec<u8>>) -> Vec<String> {
    let lines = read_text("f", std::io::Cursor::new(bytes.into())).unwrap();
    lines.map(|line| line.unwrap().1).collect()
}

#[test]
fn names_are_read_in_the_encoding_that_they_were_saved_in() {
    use encoding_rs::{UTF_8, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};
    for (encoding, names) in [
        (WINDOWS_1251, ["Карпов", "Каспаров"]),
        (WINDOWS_1250, ["Dvořák", "Wałęsa"]),
        (WINDOWS_1252, ["Hübner", "José"]),
        (WINDOWS_1252, ["Muñoz", "Ståhlberg"]),
        (UTF_8, ["高文龙", "é"]),
    ] {
        let lines = [format!("[White \"{}\"]", names[0]), names[1].to_owned()];
        let text = lines.join("\r\n");
        assert_eq!(lines_of(encoding.encode(&text).0), lines);
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            let bytes: Vec<_> = format!("\u{feff}{text}").encode_utf16().flat_map(order).collect();
            assert_eq!(lines_of(bytes), lines);
        }
    }
}

#[test]
fn a_first_accent_far_into_a_file_is_read() {
    let bytes = [&b"1. e4 e5 2. Nf3 Nc6 *\n".repeat(100_000)[..], b"[White \"M\xfcller\"]\n"].concat();
    assert_eq!(lines_of(bytes).last().unwrap(), "[White \"Müller\"]");
}

#[test]
fn a_line_is_passed_on_without_waiting_for_more() {
    use std::io::{BufRead, Write};
    for bytes in [&b"d\n"[..], b"\xff\xfed\0\n\0"] {
        let ((reader, mut writer), mut line) = (std::io::pipe().unwrap(), String::new());
        writer.write_all(bytes).unwrap();
        Decoded::new(reader).read_line(&mut line).unwrap();
        assert_eq!(line, "d\n");
    }
}
