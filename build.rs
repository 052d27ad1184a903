//! Makes a row of the table of built-in functions from the header of each file in `library/`, so that the program
//! reads no file before its game is called. `docs/rulesets.md` describes the header. Also names the build, for the cache on disk.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{env, fs, io};

const FIELDS: [&str; 6] = ["Example", "Takes", "Theorem", "Also called", "Search words", "Order"];

fn main() -> io::Result<()> {
    let mut build = DefaultHasher::new();
    env::var_os("TARGET").hash(&mut build);
    for part in ["src", "grammar", "library", "Cargo.toml"] {
        println!("cargo::rerun-if-changed={part}");
        hash_files(Path::new(part), &mut build)?;
    }
    println!("cargo::rustc-env=CGT_BUILD={:016x}", build.finish());
    let mut rows = Vec::new();
    for entry in fs::read_dir("library")? {
        let file = entry?.file_name().to_string_lossy().into_owned();
        let Some(name) = file.strip_suffix(".cgt").filter(|name| !name.starts_with('.')) else { continue };
        let text = fs::read_to_string(Path::new("library").join(&file)).map_err(|error| error.to_string());
        match text.and_then(|text| row(name, &text)) {
            Ok((order, row)) => rows.push((order, name.to_owned(), row)),
            Err(fault) => println!("cargo::error=library/{file}: {fault}; see docs/rulesets.md"),
        }
    }
    rows.sort();
    let rows: String = rows.into_iter().map(|(_, _, row)| row).collect();
    fs::write(Path::new(&env::var_os("OUT_DIR").expect("cargo sets it")).join("library.rs"), format!("[{rows}]"))
}

/// Any change to the source may change what a cached answer means.
fn hash_files(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if path.is_dir() {
        let mut inside = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
        inside.sort();
        return inside.iter().try_for_each(|path| hash_files(path, hasher));
    }
    fs::read(path).ok().hash(hasher);
    Ok(())
}

fn listed(text: &str) -> Vec<&str> {
    text.split(',').map(str::trim).filter(|item| !item.is_empty()).collect()
}

/// The type of a kind of argument in a `Takes:` line.
fn type_of(kind: &str) -> &'static str {
    match kind.split(' ').next() {
        Some("natural") => "Type::Natural",
        Some("naturals") => "Type::Collection",
        Some("heaps") => "Type::Either(&[Type::Natural, Type::Collection])",
        Some("board" | "coins" | "grid") => "Type::Either(&[Type::Natural, Type::Board])",
        _ => "Type::Anything",
    }
}

/// A game's place in the reference, and its row as Rust for `src/builtins/library_files.rs`.
fn row(name: &str, text: &str) -> Result<(u32, String), String> {
    let mut header = text.lines().map_while(|line| line.strip_prefix('#')).map(str::trim);
    let parameters = header.next().and_then(|line| line.strip_prefix(name)?.strip_prefix('(')?.strip_suffix(')'));
    let parameters = listed(parameters.ok_or(format!("the first line must be like `# {name}(a, b)`"))?);
    let summary = header.by_ref().take_while(|line| !line.is_empty()).collect::<Vec<_>>().join(" ");
    let mut fields: [Vec<&str>; FIELDS.len()] = Default::default();
    for line in header {
        let field = |(key, value)| Some((FIELDS.iter().position(|known| *known == key)?, value));
        let unknown = || format!("`{line}` must start with one of `{}:`", FIELDS.join(":`, `"));
        let (index, value) = line.split_once(':').and_then(field).ok_or_else(unknown)?;
        fields[index].push(value.trim());
    }
    let [examples, takes, theorem, aliases, words, order] = fields;
    if summary.is_empty() || examples.is_empty() || takes.is_empty() {
        return Err("the header needs a description, a line with only `#`, and then `Example:` and `Takes:`".into());
    }
    let examples = examples.iter().map(|line| line.split_once("# =>").map(|(code, is)| (code.trim(), is.trim())));
    let examples: Vec<_> = examples.collect::<Option<_>>().ok_or("an example must end in `# => what it prints`")?;
    let forms = takes.iter().map(|line| line.rsplit_once("->").unwrap_or((line, name)));
    let type_of = |place: usize| {
        let mut types: Vec<_> =
            forms.clone().filter_map(|(kinds, _)| listed(kinds).get(place).map(|kind| type_of(kind))).collect();
        types.dedup();
        if let [only] = types[..] { only.into() } else { format!("Type::Either(&[{}])", types.join(", ")) }
    };
    let parameters: String =
        parameters.iter().enumerate().map(|(place, name)| format!("({name:?}, {}),", type_of(place))).collect();
    let forms: String = forms.map(|(kinds, to)| format!("(&{:?}, {:?}),", listed(kinds), to.trim())).collect();
    let (theorem, aliases, words) = (theorem.first(), aliases.join(","), words.join(" "));
    let order = order.first().map_or(Ok(u32::MAX), |order| order.parse()).or(Err("`Order:` must be a number"))?;
    let row = format!(
        "function({name:?}, &[{parameters}], Type::Position).says({summary:?}).runs(position).also(&{:?})
         .words({words:?}).examples(&{examples:?}).tagged(&File {{ text: {text:?}, forms: &[{forms}], theorem: {theorem:?} }}),\n",
        listed(&aliases)
    );
    Ok((order, row))
}
