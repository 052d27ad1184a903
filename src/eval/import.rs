//! The statement `import`.

use super::Interpreter;
use super::failure::{Run, fail_with_help};
use crate::diagnostic::Span;
use crate::files;
use std::path::Path;

impl Interpreter {
    /// Notes that a file has run, so that importing it does nothing. False if that was known.
    pub fn mark_imported(&mut self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|real| self.imported.insert(real))
    }

    pub(super) fn import(&mut self, name: &str, span: Span) -> Run<()> {
        self.effect()?;
        let path = self.sources[span.source as usize].beside(name);
        self.settings.import_listener.iter().for_each(|listener| drop(listener.send(path.clone())));
        let real = path.canonicalize();
        // The answer is the same whether or not an outside file exists, so that a script cannot probe for one.
        if let Some(folders) = &self.settings.confined_to
            && !real.as_ref().is_ok_and(|real| real.is_file() && folders.iter().any(|folder| real.starts_with(folder)))
        {
            return fail_with_help(
                format!("cannot import `{name}`: there is no such file in the folders being checked"),
                "under `cgt check`, a script imports only from the folders given, and those of the files given",
            );
        }
        if real.as_ref().is_ok_and(|real| self.imported.contains(real)) {
            return Ok(());
        }
        let (source, id) = self.add_source(files::read_script(&path)?);
        self.imported.extend(real.as_ref().cloned());
        self.run_imported(&source.text, id).map_err(|mut failure| {
            // Once mended, the file can be imported again.
            real.iter().for_each(|real| _ = self.imported.remove(real));
            failure.0.iter_mut().for_each(|error| error.add_call(|| format!("the import of `{name}`"), span, false));
            failure
        })
    }
}
