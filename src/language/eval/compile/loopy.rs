//! Compiling games in brackets, which may lead back to themselves by `pass` or a label, and `onside & offside`.

use super::expressions::is_kept;
use super::{Compiler, add_option, as_written};
use crate::language::diagnostic::{Diagnostic, Span};
use crate::language::eval::builtin::Reading;
use crate::language::eval::bytecode::{Instruction, Register};
use crate::language::eval::variables::Lookup;
use crate::language::eval::{Code, Interpreter, Locate, Run, Value, fail_with_help};
use crate::language::syntax::tree::{Expr, Kind};
use crate::platform::budget::with_stack;
use crate::search::Provenance;
use crate::search::loopy::{Labelled, Link};
use rustc_hash::FxHashMap;

pub const PASS: &str = "pass";

/// Where a move in a written game leads.
#[derive(Clone)]
pub enum Move {
    /// The brackets of this number, counted as they open.
    Node(u32),
    Value(Value),
}

/// Left's moves and Right's from each pair of brackets. The first pair is the game.
pub type Written = Vec<[Vec<Move>; 2]>;

enum Step {
    Node(u32),
    Option(Code, Span),
}

/// A labelled game, with the brackets that stand directly inside it.
#[derive(Default)]
pub struct Loops {
    nodes: u32,
    /// The node and the side of each move, in the order of the text.
    steps: Vec<(u32, usize, Step)>,
}

impl Loops {
    pub fn run(&self, it: &mut Interpreter) -> Run<Written> {
        let mut written: Written = vec![Default::default(); self.nodes as usize];
        for &(node, side, ref step) in &self.steps {
            let moves = &mut written[node as usize][side];
            match step {
                Step::Node(target) => moves.push(Move::Node(*target)),
                Step::Option(code, span) => code.run(it).and_then(|to| add_move(it, moves, node, to).at(*span))?,
            }
        }
        Ok(written)
    }
}

/// Adds what [`Compiler::option`] gave to the moves from `node`.
pub fn add_move(it: &Interpreter, moves: &mut Vec<Move>, node: u32, option: Value) -> Run<()> {
    if matches!(option, Value::Unset) {
        moves.push(Move::Node(node));
        return Ok(());
    }
    let mut options = Vec::new();
    add_option(it, &mut options, option)?;
    moves.extend(options.into_iter().map(Move::Value));
    Ok(())
}

/// The game with these options, and a pass for each player who has one.
#[cold]
fn with_passes(options: [Vec<Value>; 2], passes: [bool; 2]) -> Written {
    let mut moves = options.map(|side| side.into_iter().map(Move::Value).collect::<Vec<_>>());
    moves.iter_mut().zip(passes).for_each(|(side, passes)| side.extend(passes.then_some(Move::Node(0))));
    vec![moves]
}

/// The game with just those moves.
fn as_position(it: &mut Interpreter, written: &Written) -> Run<Value> {
    let mut side = |moves: &[Move]| {
        let link = |to: &Move| match to {
            Move::Node(node) => Ok(Link::Node(*node)),
            Move::Value(value) => {
                it.position(value).and_then(|leaf| it.search(|_| leaf.insist_on_turns()).map(|()| Link::Leaf(leaf)))
            }
        };
        moves.iter().map(link).collect::<Run<Vec<_>>>()
    };
    let nodes = written.iter().map(|[left, right]| Ok([side(left)?, side(right)?]));
    Ok(Labelled::position(nodes.collect::<Run<_>>()?).into())
}

pub(super) fn misplaced_label<T>(label: &str, span: Span) -> Run<T> {
    fail_with_help(
        format!("the label `{label}` can stand only as a whole option, with nothing but game brackets around it"),
        format!("write it as in `{label}{{0|{{{label}|0}}}}`; if a variable or a call is meant, rename the label"),
    )
    .at(span)
}

impl Compiler<'_> {
    /// A whole option of a game. It is `Unset` for a `pass` that is no variable.
    fn option(&mut self, option: &Expr, to: Register) -> Run<()> {
        if !matches!(&option.kind, Kind::Name(name) if name == PASS) {
            return self.compute(option, to);
        }
        let lookup = Lookup { builtin: Some(Value::Unset), ..self.resolve(PASS, option.span) }.into();
        self.emit(Instruction::Load { to, lookup }, option.span);
        Ok(())
    }

    pub(super) fn game(&mut self, sides: &[Vec<Expr>; 2], to: Register, span: Span) -> Run<()> {
        let (site, on_left, spans) =
            (self.it.site(span), sides[0].len(), Vec::from_iter(sides.iter().flatten().map(|option| option.span)));
        let mut operands = Vec::new();
        for option in sides.iter().flatten() {
            operands.push(self.temporary());
            self.option(option, operands[operands.len() - 1])?;
        }
        operands.extend(self.keeps_form);
        let reading = self.reading;
        self.native((to, span), (operands, false), move |it, given| {
            if reading == Reading::Scores && is_kept(&given[spans.len()..]) {
                let sides = [0..on_left, on_left..spans.len()].map(|side| (&given[side.clone()], &spans[side]));
                return Ok((it.scoring_brackets(sides)?, Provenance::WRITTEN));
            }
            let (mut options, mut joint, mut passes) = ([Vec::new(), Vec::new()], Provenance::WRITTEN, [false; 2]);
            for (index, ((option, provenance), span)) in given.iter().zip(&spans).enumerate() {
                joint = joint.and(*provenance);
                match (option, usize::from(index >= on_left)) {
                    (Value::Unset, side) => passes[side] = true,
                    (_, side) => add_option(it, &mut options[side], option.clone()).at(*span)?,
                }
            }
            let has_loopy = || {
                options
                    .iter()
                    .flatten()
                    .any(|option| matches!(option, Value::Position(position) if position.is_loopy()))
            };
            let is_kept =
                is_kept(&given[spans.len()..]) && (reading != Reading::Kos && passes == [false; 2] || has_loopy());
            if passes != [false; 2] {
                let written = with_passes(options, passes);
                return Ok((
                    if is_kept { as_position(it, &written) } else { (it.language.loops)(it, &written) }?,
                    site,
                ));
            }
            if is_kept {
                return Ok((it.with_operands(joint, |it| as_written::form_of(it, &options))?, joint));
            }
            let value = (it.language.brackets)(it, &options)?;
            let provenance = it.of_brackets(&options, joint, &value, site);
            Ok((value, provenance))
        });
        Ok(())
    }

    pub fn loops(&mut self, labelled: &Expr) -> Run<Loops> {
        let mut loops = Loops::default();
        self.step(labelled, &mut loops, &mut FxHashMap::default())?;
        Ok(loops)
    }

    /// `labels` has the nodes of the labels whose braces are open, innermost last.
    fn step<'e>(
        &mut self,
        option: &'e Expr,
        loops: &mut Loops,
        labels: &mut FxHashMap<&'e str, Vec<u32>>,
    ) -> Run<Step> {
        self.it.engine.budget.tick()?;
        match &option.kind {
            Kind::Label(label) if let Some(&node) = labels.get(&**label).and_then(|open| open.last()) => {
                Ok(Step::Node(node))
            }
            Kind::Labelled(label, game) => {
                labels.entry(label).or_default().push(loops.nodes);
                let step = self.step(game, loops, labels);
                labels.entry(label).or_default().pop();
                step
            }
            Kind::Game(sides) => {
                let node = loops.nodes;
                loops.nodes += 1;
                for (side, options) in sides.iter().enumerate() {
                    for option in options {
                        let step = with_stack(|| self.step(option, loops, labels))?;
                        loops.steps.push((node, side, step));
                    }
                }
                Ok(Step::Node(node))
            }
            _ => Ok(Step::Option(self.section(option.span, |this, to| this.option(option, to))?, option.span)),
        }
    }

    pub(super) fn labelled(&mut self, labelled: &Expr, to: Register) -> Run<()> {
        let (span, site, [reduced, end]) = (labelled.span, self.it.site(labelled.span), [(); 2].map(|()| self.label()));
        let compile = |this: &mut Self, make: fn(&mut Interpreter, &Written) -> Run<Value>| {
            this.feature(to, span, |this| {
                let loops = this.loops(labelled)?;
                Ok(Code::new(move |it| {
                    let game = loops.run(it).and_then(|written| make(it, &written).at(span))?;
                    Ok(it.give((game, site)))
                }))
            })
        };
        if let Some(truth) = self.keeps_form.take() {
            self.emit(Instruction::Branch { when: false, truth, target: reduced }, span);
            self.perhaps(|this| compile(this, as_position))?;
            self.jump(end, span);
        }
        self.place(reduced);
        self.perhaps(|this| compile(this, |it, written| (it.language.loops)(it, written)))?;
        self.place(end);
        Ok(())
    }

    pub(super) fn sides(&mut self, onside: &Expr, offside: &Expr, to: Register, span: Span) -> Run<()> {
        let are_numerals = [onside, offside].iter().all(|side| matches!(side.kind, Kind::Number(_)));
        let (operands, site) = (self.operands([onside, offside])?, self.it.site(span));
        self.native((to, span), (operands, false), move |it, given| {
            let sides = [&given[0].0, &given[1].0];
            if let Some(other) = sides.iter().find(|side| !side.compares_with_games()) {
                let help = match other {
                    Value::Truth(_) => "between truths, write `and`",
                    Value::Set(_) => "for the members that two sets share, write `intersection(a, b)`",
                    _ => "it makes a loopy game from its onside and its offside, as in `1 & 0`",
                };
                return fail_with_help(format!("`&` joins two games, not {}", other.described()), help).at(span);
            }
            let game = (it.language.sides)(it, sides[0], sides[1]).at(span)?;
            if !are_numerals && sides.iter().all(|side| side.as_natural().is_some()) {
                let warning = Diagnostic::new("`&` makes a loopy game from its onside and its offside").at(span);
                let help = "for the bits that two naturals share, write `bit_and(a, b)`";
                it.output.warn("sides", warning.help(help));
            }
            Ok((game, site))
        });
        Ok(())
    }
}
