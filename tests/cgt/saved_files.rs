//! Scripts as editors and systems save them give what the clean script gives.

use crate::support::Folder;

const SCRIPT: &str = "#!/usr/bin/env cgt
# Théorie des jeux
def twice(G)
  return G +
    G
end
twice(^)  # deux flèches
len(\"\"\"a
b\"\"\")
domineering(\"
  ..
  ..
\")
check twice(*) == 0
";
const OUTPUT: &str = "^^\n3\n+-1\n";

fn forms(script: &str) -> Vec<(&'static str, Vec<u8>)> {
    let wide = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let (marked, crlf) = (format!("\u{feff}{script}"), script.replace('\n', "\r\n"));
    vec![
        ("clean", script.into()),
        ("a byte-order mark", marked.clone().into()),
        ("CRLF", crlf.clone().into()),
        ("CR", script.replace('\n', "\r").into()),
        ("UTF-16 from Windows", wide(&format!("\u{feff}{crlf}"), u16::to_le_bytes)),
        ("big-endian UTF-16", wide(&marked, u16::to_be_bytes)),
        ("tabs", script.replace("  ", "\t").into()),
        ("no last newline", script.trim_end().into()),
    ]
}

#[test]
fn every_form_is_run_piped_imported_and_checked_alike() {
    const PATH: &str = "mes leçons/été 1.CGT";
    for (form, bytes) in forms(SCRIPT) {
        let folder = Folder::with(&[("main.cgt", &format!("import \"{PATH}\"\ntwice(1/2)"))]);
        folder.write(PATH, &bytes);
        assert_eq!(folder.run(&[PATH]).clean(), OUTPUT, "{form}");
        assert_eq!(folder.pipe(&[], &bytes).clean(), OUTPUT, "{form}, piped");
        assert_eq!(folder.run(&["main.cgt"]).clean().lines().last(), Some("1"), "{form}, imported");
        assert!(folder.run(&["check", "mes leçons"]).clean().ends_with("1 passed, 0 failed\n"), "{form}, checked");
    }
}

#[test]
fn an_error_has_the_same_place_in_every_form() {
    for (form, bytes) in forms("# é\n\nx = \"é\" + oops\n") {
        let folder = Folder::with(&[]);
        folder.write("a.cgt", &bytes);
        for run in [folder.run(&["a.cgt"]), folder.pipe(&[], &bytes)] {
            assert!(run.status == 2 && run.stderr.contains(":3:11]"), "{form}: {run:?}");
        }
    }
}

#[test]
fn a_document_gets_one_error_that_says_what_it_is() {
    for (bytes, kind) in [
        (&b"{\\rtf1\\ansi\\ansicpg1252\n{\\fonttbl\\f0 Helvetica;}\n\\f0\\fs24 check 1 == 1\\\n}"[..], "rich-text"),
        (b"PK\x03\x04\x14\0\x06\0[Content_Types].xml", "Word"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0\0", "Word"),
        (b"%PDF-1.4\n1 0 obj\n<< /Type /Catalog >>\n", "PDF"),
    ] {
        let folder = Folder::with(&[]);
        folder.write("hw1.cgt", bytes);
        for run in [
            folder.run(&["--keep-going", "hw1.cgt"]),
            folder.run(&["check", "--keep-going", "--hide-answers", "."]),
            folder.run(&["-e", "import \"hw1.cgt\""]),
            folder.pipe(&["--keep-going"], bytes),
        ] {
            assert_eq!((run.status, run.stderr.matches("error:").count()), (2, 1), "{run:?}");
            assert!(run.stderr.contains(kind) && run.stderr.to_lowercase().contains("plain text"), "{run:?}");
        }
    }
}

#[test]
fn another_encoding_is_refused_with_the_way_to_save_it() {
    let latin: Vec<u8> = "1\n\"été\"\n".chars().map(|character| u8::try_from(character).unwrap()).collect();
    for bytes in [latin, SCRIPT.encode_utf16().flat_map(u16::to_le_bytes).collect(), b"\xff\xfe1\0\0\xd8".into()] {
        let folder = Folder::with(&[]);
        folder.write("a.cgt", &bytes);
        for run in [folder.run(&["a.cgt"]), folder.pipe(&[], &bytes), folder.run(&["-e", "read(\"a.cgt\")"])] {
            assert!(run.status == 2 && run.stderr.contains("UTF-8") && run.stderr.contains("Save"), "{run:?}");
        }
    }
}

#[test]
fn a_file_of_graphs_is_read_however_its_lines_end() {
    for ending in ["", "\n", "\n\n", "\n \n\n"] {
        for (form, bytes) in forms(&format!("D?{{\nC~{ending}")) {
            let folder = Folder::with(&[]);
            folder.write("small.g6", &bytes);
            let code = "[len(edges(graph6(line))) for line in lines(read(\"small.g6\"))]";
            assert_eq!(folder.run(&["-e", code]).clean(), "[4, 6]\n", "{form}");
        }
    }
}
