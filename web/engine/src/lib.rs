//! Answers the page's requests, one for each call of `serve`. `src/engine/protocol.ts` gives their types.

mod editing;
mod host;
mod outputs;
mod page;

use cgt_lang::{Calculator, Cause, Datum, Error, Exercise, Mover, Session, Trace};
use outputs::{Fault, Output, Shown};
use page::Message;
use serde::Deserialize;
use serde_json::{Value, json};
use std::cell::RefCell;
use std::time::Duration;

#[global_allocator]
static ALLOCATOR: cgt_lang::Allocator = cgt_lang::Allocator;

/// More than the browser's own stack could ever fill, so that it is one piece.
const STACK: usize = 8 << 20;
/// The bytes of a result in a worksheet, and of a value beside a move.
const LONGEST_RESULT: usize = 200_000;
const LONGEST_VALUE: usize = 600;

#[derive(Deserialize)]
struct Request {
    #[serde(flatten)]
    task: Task,
    /// For each statement.
    seconds: Option<f64>,
    bytes: Option<usize>,
    #[serde(default)]
    seed: u64,
}

#[derive(Clone, PartialEq, Deserialize)]
struct SheetText {
    name: String,
    text: String,
    student: Option<String>,
    /// Changes when a file that it may import does.
    files: String,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase", rename_all_fields = "camelCase")]
enum Task {
    Tokens { text: String },
    Unfinished { text: String },
    Entries { name: String },
    Decode { name: String },
    Run { text: String, lines: Vec<String> },
    Replay { text: String, lines: Vec<String> },
    Forget { names: Vec<String> },
    Reset,
    Preview { text: String },
    Complete { before: String },
    Help { word: String },
    View { code: String, most: usize },
    Pointed { code: String, summand: usize, spot: String },
    Measure { code: String, measure: String, is_misere: bool },
    Prospects { code: String, is_misere: bool },
    Best { code: String, mover: Mover, is_misere: bool },
    Likely { code: String, mover: Mover, is_misere: bool },
    Exercise { sheet: SheetText },
    Mark { sheet: SheetText, answers: Vec<String>, hides_answers: bool },
    Fill { sheet: SheetText, answers: Vec<String> },
    Answers { sheet: String, submission: String },
}

struct Engine {
    session: Session,
    runs: usize,
    /// The sheet that was last set out.
    exercise: Option<(SheetText, Exercise)>,
}

impl Engine {
    fn new() -> Engine {
        let mut session = Session::with_host(host::Browser);
        session.settings().shorten_to = Some(LONGEST_RESULT);
        host::INTERRUPTER.set(Some(session.interrupter()));
        Engine { session, runs: 0, exercise: None }
    }

    /// Gives what it bound and read, and the prompt of a game that waits for a move, if one does.
    fn run(&mut self, text: &str, lines: Vec<String>) -> Value {
        if let Some(code) = text.trim().strip_prefix(":profile").filter(|code| code.starts_with(char::is_whitespace)) {
            self.session.start_profile();
            // Blanks in place of the command keep the places of errors right.
            let ran = self.run(&(" ".repeat(text.trim_end().len() - code.len()) + code), lines);
            Output::Print { text: self.session.finish_profile().to_string() }.send();
            return ran;
        }
        if let Some(command) = text.trim().strip_prefix(':') {
            let printed = self.session.command(command);
            printed.map_or_else(|error| Output::Fault(Fault::new(&error, None)), |text| Output::Print { text }).send();
            return json!({ "prompt": null, "trace": Trace::default(), "resets": command.split_whitespace().next() == Some("reset") });
        }
        let name = self.begin_run(lines);
        let source = [name.clone(), text.into()];
        self.session.listen(move |event| {
            let waits = host::PROMPT.with_borrow(Option::is_some);
            Output::of(event, [&source[0], &source[1]]).filter(|_| !waits).into_iter().for_each(Output::send);
            Ok(())
        });
        let in_units = |mut trace: Trace| {
            [trace.bindings_end, trace.results_end] =
                [trace.bindings_end, trace.results_end].map(|at| outputs::units(text, at));
            json!(trace)
        };
        let so_far = |trace: &Trace| drop(page::send(&Message::Trace { trace: in_units(trace.clone()) }));
        let trace = in_units(self.session.run_traced(&name, text, so_far));
        json!({ "prompt": host::PROMPT.take(), "trace": trace, "resets": false })
    }

    /// Gives the run its name.
    fn begin_run(&mut self, lines: Vec<String>) -> String {
        host::LINES.set(lines.into());
        host::PROMPT.set(None);
        self.runs += 1;
        format!("input {}", self.runs)
    }

    fn about(
        &mut self,
        code: &str,
        question: impl FnOnce(&mut Calculator, Datum) -> Result<Value, Error>,
    ) -> Result<Value, Error> {
        self.session.listen(|_| Ok(()));
        self.session
            .calculate(|calculator| calculator.position(code).and_then(|position| question(calculator, position)))
    }

    fn set_out(&mut self, sheet: SheetText) -> Result<Exercise, Error> {
        if let Some((_, exercise)) = self.exercise.as_ref().filter(|(last, _)| *last == sheet) {
            return Ok(exercise.clone());
        }
        // The time limit is for the answers.
        let timeout = self.session.settings().timeout.take();
        let exercise = self.session.exercise(&sheet.name, &sheet.text, sheet.student.as_deref());
        self.session.settings().timeout = timeout;
        Ok(self.exercise.insert((sheet, exercise?)).1.clone())
    }

    fn answer(&mut self, task: Task) -> Result<Value, Error> {
        Ok(match task {
            Task::Tokens { text } => editing::tokens(&text),
            Task::Unfinished { text } => cgt_lang::is_unfinished(&text).into(),
            Task::Entries { name } => editing::entries(&self.session.read_script(name.as_ref())?).into(),
            Task::Decode { name } => self.session.read_script(name.as_ref())?.into(),
            Task::Run { text, lines } => self.run(&text, lines),
            Task::Replay { text, lines } => {
                let name = self.begin_run(lines);
                self.session.listen(|_| Ok(()));
                self.session.replay(&name, &text).map(|()| Value::Null)?
            }
            Task::Forget { names } => {
                names.iter().for_each(|name| self.session.forget(name));
                Value::Null
            }
            Task::Reset => {
                self.session.reset();
                Value::Null
            }
            Task::Preview { text } => self.session.preview(&text).into(),
            Task::Complete { before } => {
                let found = self.session.complete(&before);
                let candidates: Value = found.candidates.iter().map(|it| json!([it.text, it.label])).collect();
                json!({ "from": outputs::units(&before, found.start), "candidates": candidates })
            }
            Task::Help { word } => self.session.help(&word).into(),
            Task::View { code, most } => {
                self.about(&code, |calculator, position| Ok(json!(calculator.view_with_moves(&position, most)?)))?
            }
            Task::Pointed { code, summand, spot } => {
                self.about(&code, |calculator, position| Ok(json!(calculator.moves_at(&position, summand, &spot)?)))?
            }
            Task::Likely { code, mover, is_misere } => self
                .about(&code, |calculator, position| Ok(json!(calculator.likely_move(&position, mover, is_misere)?)))?,
            Task::Fill { sheet, answers } => {
                self.set_out(sheet).and_then(|exercise| self.session.fill(&exercise, &answers))?.into()
            }
            Task::Answers { sheet, submission } => json!(self.session.answers_in(&sheet, &submission)?),
            Task::Measure { code, measure, is_misere } => self.about(&code, |calculator, position| {
                let names = Vec::from_iter(is_misere.then(|| "misere".into()));
                let measured = calculator.apply(&measure, &[position, Datum::Truth(true)][..=names.len()], &names)?;
                Ok(json!(Shown::from(calculator.show(&measured, None, Some(LONGEST_VALUE))?)))
            })?,
            Task::Prospects { code, is_misere } => {
                self.about(&code, |calculator, position| Ok(json!(calculator.prospects(&position, is_misere)?)))?
            }
            Task::Best { code, mover, is_misere } => {
                self.about(&code, |calculator, position| Ok(json!(calculator.best_move(&position, mover, is_misere)?)))?
            }
            Task::Exercise { sheet } => json!(self.set_out(sheet)?),
            Task::Mark { sheet, answers, hides_answers } => {
                let exercise = self.set_out(sheet)?;
                self.session.settings().hide_answers = hides_answers;
                let marked = self.session.mark(&exercise, &answers);
                self.session.settings().hide_answers = false;
                json!(marked?)
            }
        })
    }

    fn serve(&mut self, request: &[u8]) -> Result<Value, Error> {
        let Request { task, seconds, bytes, seed } = serde_json::from_slice(request)
            .map_err(|error| Error::new(Cause::Input, &format!("the page's request cannot be read: {error}"), None))?;
        let settings = self.session.settings();
        (settings.timeout, settings.max_memory) = (seconds.map(Duration::from_secs_f64), bytes);
        host::SEED.set(seed);
        self.answer(task)
    }
}

thread_local! {
    static ENGINE: RefCell<Engine> = RefCell::new(Engine::new());
}

// SAFETY: nothing else in the module has this name.
#[unsafe(no_mangle)]
extern "C" fn serve() {
    stacker::grow(STACK, || {
        host::begin_request();
        let request = page::send(&Message::Request).unwrap_or_default();
        let reply = match ENGINE.with_borrow_mut(|engine| engine.serve(&request)) {
            Ok(value) => json!({ "value": value }),
            Err(error) => json!({ "fault": Fault::new(&error, None) }),
        };
        page::send(&Message::Reply { reply });
    });
}
