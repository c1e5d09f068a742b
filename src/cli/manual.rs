//! `diarch man` and `diarch completions`, both made from the commands' own definitions.

use clap::Command;
use clap_complete::Shell;

const HEAD: &str = concat!(
    ".TH DIARCH 1 \"\" \"diarch ",
    env!("CARGO_PKG_VERSION"),
    "\"\n.SH NAME\ndiarch \\- a chess and English checkers engine\n.SH DESCRIPTION\n"
);

const TAIL: &str = "\
.SH EXIT STATUS
0 when done, 1 when a check that was asked for failed, and 2 for bad input or usage.
.SH ENVIRONMENT
.TP
.B DIARCH_SIMD
Forces avx512, avxvnni, avx2, dotprod, neon or scalar code.
.TP
.B DIARCH_LOG
How much is logged to standard error: error, warn, info or debug.
.SH SEE ALSO
The pages in the docs folder of the release.
";

pub fn completions(mut command: Command, shell: Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "diarch", &mut script);
    String::from_utf8_lossy(&script).into_owned()
}

/// Each command's section is its `--help`, since the flags of `match` are written down nowhere else.
pub fn page(command: Command) -> String {
    let (mut command, mut page) = (command.bin_name("diarch"), HEAD.to_owned());
    command.build();
    add_help(&mut command, &mut page);
    page + TAIL
}

fn add_help(command: &mut Command, page: &mut String) {
    for line in command.render_help().to_string().lines() {
        // Each line is a paragraph with a hanging indent, and cannot be taken for a request.
        let text = line.replace('\\', "\\e").replace('-', "\\-");
        *page += &if line.is_empty() { ".sp\n".to_owned() } else { format!(".in 15\n.ti 7\n\\&{text}\n") };
    }
    for inner in
        command.get_subcommands_mut().filter(|inner| !inner.is_hide_set() && inner.get_name() != "help")
    {
        *page += &format!(".SH \"{}\"\n.ad l\n", inner.get_bin_name().unwrap_or_default().to_uppercase());
        add_help(inner, page);
    }
}
