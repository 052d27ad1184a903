//! Writing a value to a file, in the form that the file's ending names.

use super::Call;
use super::arguments::blame;
use crate::language::eval::display;
use crate::language::eval::failure::{Run, fail_with_help};
use crate::language::eval::kind::{FileForm, Kind, Record};
use crate::language::eval::{Interpreter, Value};
use crate::language::files;
use crate::language::kinds::table::Table;
use crate::language::render::csv::{self, Cells};
use crate::language::render::{Notation, escape, latex};
use crate::language::script::{import, stored};
use std::path::Path;

pub fn save(call: &mut Call) -> Run<Value> {
    call.it.output.effect()?;
    if call.it.options.confined_to.is_some() {
        return fail_with_help("under `cgt check`, a script writes no files", "run it as `cgt FILE` to save");
    }
    let name = call.text(1)?;
    let for_spreadsheet = call.optional(2, Call::flag)?;
    let (it, value, path) = (&mut *call.it, &call.arguments[0], Path::new(&name));
    let content = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("csv") if for_spreadsheet == Some(false) => exported(it, value, FileForm::Csv(Cells::Exact)),
        Some("csv") => exported(it, value, FileForm::Csv(Cells::Protected)).map(csv::marked),
        _ if for_spreadsheet == Some(true) => {
            return blame(
                2,
                fail_with_help("`spreadsheet` is for CSV files", "end the name with .csv, or leave it out"),
            );
        }
        Some("png") => return blame(0, png(it, value)).and_then(|file| write(it, path, &file)),
        Some("svg") => exported(it, value, FileForm::Svg),
        Some("tex") => exported(it, value, FileForm::Tex).map(|content| {
            it.output.warn_of_unset(&content, "save it as .svg or .txt");
            latex::within_line_limit(&content).into()
        }),
        Some("json") => it.printable(value).and_then(|value| Ok(escape::json(&Record::of(&it.engine, &value)?))),
        Some("txt") => display::text(it, value, Notation::Text),
        Some("cgt") => {
            let script = blame(0, stored::script(it, value, path))?;
            // The page only offers a download.
            if !cfg!(target_family = "wasm") && files::is_users_own(&*it.limits().host, path, stored::HEADING) {
                let message = format!("`{name}` is a script, and not a value that `save` wrote");
                return blame(1, fail_with_help(message, "choose another name, or delete that file first"));
            }
            Ok(script)
        }
        _ => {
            let message = format!("cannot tell from its ending what kind of file `{name}` should be");
            return blame(1, fail_with_help(message, "end the name with .svg, .png, .tex, .txt, .csv, .json or .cgt"));
        }
    };
    let mut content = blame(0, content)?;
    if !content.is_empty() && !content.ends_with('\n') {
        content.push('\n');
    }
    write(it, path, content.as_bytes())
}

fn png(it: &mut Interpreter, value: &Value) -> Run<Vec<u8>> {
    match crate::pictures::picture_of(it, value)?.as_ref().and_then(Value::as_object::<crate::pictures::Drawing>) {
        Some(drawing) => drawing.png(&it.engine),
        None => {
            let help = "save a picture: see `show`, `tree`, `thermograph`, `plot` and `heatmap`";
            fail_with_help(format!("{} cannot be saved as PNG", value.described()), help)
        }
    }
}

fn write(it: &mut Interpreter, path: &Path, content: &[u8]) -> Run<Value> {
    blame(1, files::write_whole(&*it.limits().host, path, content).map_err(Into::into))?;
    // The file is a new one, so an `import` reads it even if it has read the old.
    import::forget(it, path);
    Ok(Value::Nothing)
}

fn exported(it: &mut Interpreter, value: &Value, form: FileForm) -> Run<String> {
    let picture = if form == FileForm::Svg { crate::pictures::picture_of(it, value)? } else { None };
    if let Some(content) = picture.as_ref().unwrap_or(value).kind().export(form, &it.engine)? {
        return Ok(content);
    }
    let content = match form {
        FileForm::Tex => Some(format!("\\ensuremath{{{}}}", display::text(it, value, Notation::Latex)?)),
        FileForm::Csv(_) if matches!(value, Value::Object(_)) => None,
        FileForm::Csv(_) => Table::of_rows(it, value)?.export(form, &it.engine)?,
        FileForm::Svg | FileForm::Html => None,
    };
    let (ending, help) = match form {
        FileForm::Svg => {
            ("SVG", "save a picture or a table: see `show`, `tree`, `thermograph`, `plot`, `heatmap` and `table`")
        }
        _ => ("CSV", "save a table, or a list of rows"),
    };
    content.map_or_else(|| fail_with_help(format!("{} cannot be saved as {ending}", value.described()), help), Ok)
}
