//! The syntax that only rules have: `as`, `draw`, and one body for both players.

use super::tree::{Collection, Expr, Kind, Pattern, Style};
use super::{Builder, Built, Pairs, fault};
use crate::language::diagnostic::Span;
use crate::platform::budget::with_stack;

/// Variables of a loop over both players. They have spaces in them, so that no script can name them.
pub const OWN_MOVES: &str = "this player's moves";
pub const EARLIER_MOVES: &str = "the other player's moves";

/// `moves(p)` is still the built-in function in a loop over both players.
pub(super) fn as_callee(mut callee: Expr) -> Box<Expr> {
    if matches!(&callee.kind, Kind::Name(name) if name == OWN_MOVES) {
        callee.kind = Kind::Name("moves".into());
    }
    callee.into()
}

/// The first part of `whole` that passes the test, leaving out what lies inside a part that `hides` it.
fn find(whole: &Expr, test: impl Fn(&Kind) -> bool, hides: impl Fn(&Kind) -> bool) -> Option<Span> {
    let mut found = None;
    whole.walk(&mut |part| {
        found = found.or(test(&part.kind).then_some(part.span));
        found.is_none() && !hides(&part.kind)
    });
    found
}

fn is_function(kind: &Kind) -> bool {
    matches!(kind, Kind::Function(_))
}

fn assigns(kind: &Kind, names: &[&str]) -> bool {
    let mut is_assigned = matches!(kind, Kind::Update(update) if names.contains(&&*update.name));
    if let Kind::Assign(pattern, _) = kind {
        pattern.for_each_name(&mut |name| is_assigned |= names.contains(&name));
    }
    is_assigned
}

impl<'a> Builder<'a> {
    /// The variable that a name stands for.
    pub(super) fn variable(&self, name: &str) -> String {
        if self.is_for_each_player && name == "moves" { OWN_MOVES } else { name }.into()
    }

    pub(super) fn draw(&mut self, parts: &mut Pairs<'a>) -> Built<Kind> {
        self.has_ruleset_syntax = true;
        let (figure, mut roles) = (self.required(parts, "something to draw")?, Vec::new());
        while parts.peek().is_some() {
            roles.push(self.required(parts, "a sentence")?);
        }
        match roles.get(2) {
            Some(third) => fault(
                "`draw` takes a figure and at most two sentences",
                third.span,
                "say what either player does, or else what Left does and what Right does; heaps go in a list, `[a, b]`",
            ),
            None => Ok(Kind::Draw(figure.into(), roles)),
        }
    }

    /// `for pattern in lefts | rights do body end`, as ordinary statements in which the body's `moves` is `own`:
    /// `own = []; for pattern in [lefts, rights] do earlier = own; own = []; body end; left = earlier; right = own`.
    pub(super) fn for_each_player(
        &mut self,
        pattern: Pattern,
        lefts: Expr,
        parts: &mut Pairs<'a>,
        span: Span,
        start: usize,
    ) -> Built<Expr> {
        let item = self.expect(parts, "`|`")?;
        let rights = self.required(&mut item.into_inner(), "a value for Right")?;
        let heading = Span { end: rights.span.end, ..span };
        if self.is_for_each_player {
            return fault("this is already inside a loop over both players", heading, "use one, with a list of names");
        }
        (self.has_ruleset_syntax, self.is_for_each_player) = (true, true);
        let body = self.loop_body(parts, start)?;
        self.is_for_each_player = false;
        check_body(&body, heading)?;

        let node = |kind| Expr::new(kind, heading);
        let assign = |name: &str, value| node(Kind::Assign(Pattern::Name(name.into()), node(value).into()));
        let (read, list) = (|name: &str| Kind::Name(name.into()), |items| Kind::Collection(Collection::List, items));
        let pass = vec![assign(EARLIER_MOVES, read(OWN_MOVES)), assign(OWN_MOVES, list(Vec::new())), body];
        let passes = Kind::For(pattern, node(list(vec![lefts, rights])).into(), node(Kind::Block(pass)).into());
        let statements = vec![
            assign(OWN_MOVES, list(Vec::new())),
            Expr::new(passes, span),
            assign("left", read(EARLIER_MOVES)),
            assign("right", read(OWN_MOVES)),
        ];
        Ok(Expr::new(Kind::Block(statements), span))
    }
}

/// The parts of a statement that [`Builder::for_each_player`] made: the pattern, each player's value, and the body.
pub fn as_loop_over_players(statement: &Expr) -> Option<(&Pattern, &[Expr], &Expr)> {
    if let Kind::Block(statements) = &statement.kind
        && let [first, passes, _, _] = &statements[..]
        && assigns(&first.kind, &[OWN_MOVES])
        && let Kind::For(pattern, values, pass) = &passes.kind
        && let (Kind::Collection(_, values), Kind::Block(pass)) = (&values.kind, &pass.kind)
        && let [earlier, _, body] = &pass[..]
        && assigns(&earlier.kind, &[EARLIER_MOVES])
    {
        return Some((pattern, values, body));
    }
    None
}

fn check_body(body: &Expr, heading: Span) -> Built<()> {
    let help = "in a ruleset, `for stone in \"x\" | \"o\" do moves = [...] end` gives Left's moves and then Right's";
    let is_loop = |kind: &Kind| matches!(kind, Kind::For(..) | Kind::While(..) | Kind::Function(_));
    if let Some(span) = find(body, |kind| assigns(kind, &["left", "right"]), is_function) {
        return fault("a loop over both players binds `moves`, not `left` or `right`", span, help);
    }
    if find(body, |kind| assigns(kind, &[OWN_MOVES]), is_function).is_none() {
        return fault("this loop over both players never binds `moves`", heading, help);
    }
    match find(body, |kind| matches!(kind, Kind::Break), is_loop) {
        Some(span) => fault("`break` would leave a player out", span, "`continue` ends one player's pass"),
        None => Ok(()),
    }
}

/// A search skips names and drawings, so they must not be able to change what the rules go on to do.
fn check_aside(aside: &Expr) -> Built<()> {
    let steers = |kind: &Kind| {
        matches!(kind, Kind::Assign(..) | Kind::Update(_) | Kind::For(..) | Kind::Import(_) | Kind::Draw(..))
            || matches!(kind, Kind::Return(_) | Kind::Break | Kind::Continue)
    };
    let message = "a search skips names and drawings, so this statement cannot stand in one";
    find(aside, steers, is_function).map_or(Ok(()), |span| fault(message, span, "move it to a function, and call that"))
}

/// Checks that each of these constructs stands where it has a meaning.
pub(super) fn check_places(statement: &Expr) -> Built<()> {
    check_within(statement, None)
}

/// `owner` is the style of the innermost function around `whole`.
fn check_within(whole: &Expr, owner: Option<Style>) -> Built<()> {
    let check = |part: &Expr| match &part.kind {
        Kind::Function(definition) => {
            let defaults = definition.parameters.iter().filter_map(|parameter| parameter.default.as_ref());
            with_stack(|| {
                defaults.into_iter().try_for_each(|default| check_within(default, Some(Style::Def)))?;
                check_within(&definition.body, Some(definition.style))
            })
        }
        Kind::Named(..) if owner.is_none() => fault(
            "`as` names a move, so it belongs in a ruleset or in a function that one calls",
            part.span,
            "to give a value a name, write `name = value`",
        ),
        Kind::Named(_, name) => check_aside(name),
        Kind::Draw(..) if owner != Some(Style::Ruleset) => {
            fault("`draw` belongs in the body of a ruleset", part.span, "to see a picture, write `show(p)`")
        }
        Kind::Draw(figure, roles) => [&**figure].into_iter().chain(roles).try_for_each(check_aside),
        kind if owner != Some(Style::Ruleset) && assigns(kind, &[EARLIER_MOVES]) => fault(
            "a loop over both players belongs in the body of a ruleset",
            part.span,
            "elsewhere, put the two in a list, as in `for stone in [\"x\", \"o\"] do`",
        ),
        _ => Ok(()),
    };
    let mut checked = Ok(());
    whole.walk(&mut |part| {
        if checked.is_ok() {
            checked = check(part);
        }
        checked.is_ok() && !is_function(&part.kind)
    });
    checked
}
