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
    fs::write(path, "").unwrap();
    std::thread::scope(|scope| {
        for _ in 0..2 {
            let appender = Appender::open(path).unwrap();
            scope.spawn(move || (0..20).for_each(|_| appender.append("appended\n").unwrap()));
            scope.spawn(|| (0..20).for_each(|_| edit(path, |text| text.extend(b"edited\n")).unwrap()));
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
