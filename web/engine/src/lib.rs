//! Answers the page's requests, one for each call of `serve`. `protocol.rs` gives their types.

mod editing;
mod host;
mod outputs;
mod page;
mod protocol;
mod subjects;

use cgt_lang::{Calculator, Cause, Error, Exercise, Session, Trace, Value};
use page::Message;
use protocol::{Done, Fault, Output, SheetText, Task};
use serde::Deserialize;
use serde_json::json;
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

    fn run(&mut self, text: &str, lines: Vec<String>) -> Done {
        if let Some(code) = text.trim().strip_prefix(":profile").filter(|code| code.starts_with(char::is_whitespace)) {
            self.session.start_profile();
            // Blanks in place of the command keep the places of errors right.
            let ran = self.run(&(" ".repeat(text.trim_end().len() - code.len()) + code), lines);
            Output::Print { text: self.session.finish_profile().to_string() }.send();
            return ran;
        }
        if let Some(command) = text.trim().strip_prefix(':') {
            let printed = self.session.command(command);
            let resets = printed.is_ok() && command.split_whitespace().next() == Some("reset");
            printed.map_or_else(|error| Output::Fault(Fault::new(&error, None)), |text| Output::Print { text }).send();
            return Done::Run { prompt: None, trace: Trace::default(), resets };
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
            trace
        };
        let so_far = |trace: &Trace| drop(page::send(&Message::Trace { trace: in_units(trace.clone()) }));
        let trace = in_units(self.session.run_traced(&name, text, so_far));
        Done::Run { prompt: host::PROMPT.take(), trace, resets: false }
    }

    /// Gives the run its name.
    fn begin_run(&mut self, lines: Vec<String>) -> String {
        host::LINES.set(lines.into());
        host::PROMPT.set(None);
        self.runs += 1;
        format!("input {}", self.runs)
    }

    fn about<T>(
        &mut self,
        code: &str,
        question: impl FnOnce(&mut Calculator, Value) -> Result<T, Error>,
    ) -> Result<T, Error> {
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

    fn answer(&mut self, task: Task) -> Result<Done, Error> {
        Ok(match task {
            Task::Tokens { text } => Done::Tokens(editing::tokens(&text)),
            Task::Unfinished { text } => Done::Unfinished(cgt_lang::is_unfinished(&text)),
            Task::Entries { name } => Done::Entries(editing::entries(&self.session.read_script(name.as_ref())?)),
            Task::Decode { name } => Done::Decode(self.session.read_script(name.as_ref())?),
            Task::Run { text, lines } => self.run(&text, lines),
            Task::Replay { text, lines } => {
                let name = self.begin_run(lines);
                self.session.listen(|_| Ok(()));
                self.session.replay(&name, &text).map(Done::Replay)?
            }
            Task::Forget { names } => {
                names.iter().for_each(|name| self.session.forget(name));
                Done::Forget(())
            }
            Task::Reset => {
                self.session.reset();
                Done::Reset(())
            }
            Task::Preview { text } => Done::Preview(self.session.preview(&text)),
            Task::Complete { before } => {
                let found = self.session.complete(&before);
                let candidates = found.candidates.into_iter().map(|it| (it.text, it.label)).collect();
                Done::Complete { from: outputs::units(&before, found.start), candidates }
            }
            Task::Help { word } => Done::Help(self.session.help(&word)),
            Task::View { subject, most } => {
                self.session.listen(|_| Ok(()));
                Done::View(self.session.calculate(|it| {
                    subjects::position(it, subject).and_then(|position| it.view_with_moves(&position, most))
                })?)
            }
            Task::Pointed { code, summand, spot } => {
                Done::Pointed(self.about(&code, |it, position| it.moves_at(&position, summand, &spot))?)
            }
            Task::Measure { code, measure, is_misere } => self.about(&code, |calculator, position| {
                let names = Vec::from_iter(is_misere.then(|| "misere".into()));
                let measured = calculator.apply(&measure, &[position, Value::Truth(true)][..=names.len()], &names)?;
                Ok(Done::Measure(calculator.show(&measured, None, Some(LONGEST_VALUE))?.into()))
            })?,
            Task::Prospects { code, is_misere } => {
                Done::Prospects(self.about(&code, |it, position| it.prospects(&position, is_misere))?)
            }
            Task::Best { code, mover, is_misere } => {
                Done::Best(self.about(&code, |it, position| it.best_move(&position, mover, is_misere))?)
            }
            Task::Likely { code, mover, is_misere } => {
                Done::Likely(self.about(&code, |it, position| it.likely_move(&position, mover, is_misere))?)
            }
            Task::Exercise { sheet } => Done::Exercise(self.set_out(sheet)?),
            Task::Mark { sheet, answers, hides_answers } => {
                let exercise = self.set_out(sheet)?;
                self.session.settings().hide_answers = hides_answers;
                let marked = self.session.mark(&exercise, &answers);
                self.session.settings().hide_answers = false;
                Done::Mark(marked?)
            }
            Task::Fill { sheet, answers } => {
                Done::Fill(self.set_out(sheet).and_then(|exercise| self.session.fill(&exercise, &answers))?)
            }
            Task::Answers { sheet, submission } => Done::Answers(self.session.answers_in(&sheet, &submission)?),
        })
    }

    fn serve(&mut self, request: &[u8]) -> Result<Done, Error> {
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
            Ok(done) => json!(done),
            Err(error) => json!({ "fault": Fault::new(&error, None) }),
        };
        page::send(&Message::Reply { reply });
    });
}
