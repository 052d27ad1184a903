//! What each blank of a sheet is for, and where each check has its blanks.

use super::template::{Names, free_names};
use crate::language::diagnostic::Source;
use crate::language::syntax::tree::{Collection, Comparison, Expr, Kind};
use crate::platform::budget::with_stack;
use crate::teaching::check::blanks::{Blank, Holding, Layout, Wanted};

/// The checks in a statement, in order, with their claims.
pub fn checks(statement: &Expr) -> Vec<(&Expr, &Expr)> {
    let mut checks = Vec::new();
    statement.walk(&mut |expr| {
        if let Kind::Check(claim, ..) = &expr.kind {
            checks.push((expr, &**claim));
        }
        true
    });
    checks
}

/// The whole sides of a statement's claims, and the items of those that are lists or sets.
fn bare_parts(statement: &Expr) -> Vec<&Expr> {
    let mut bare = Vec::new();
    for (_, claim) in checks(statement) {
        claim.walk(&mut |part| {
            bare.push(part);
            matches!(part.kind, Kind::Compare(..) | Kind::Logic(..) | Kind::Collection(..))
        });
    }
    bare
}

/// What each blank or name among a statement's operands and members would have to be, as an answer.
pub fn roles<'a>(source: &Source, statement: &'a Expr) -> Vec<(&'a Expr, Blank)> {
    let may_be_blank = |part: &Expr| matches!(part.kind, Kind::Unanswered | Kind::Name(_));
    let (mut roles, mut bare) = (Vec::new(), bare_parts(statement));
    bare.retain(|part| may_be_blank(part));
    let addresses: rustc_hash::FxHashSet<_> = bare.iter().map(|&part| std::ptr::from_ref(part)).collect();
    let value = |part: &'a Expr, question: Option<&Expr>, takes_positions| {
        may_be_blank(part).then(|| {
            let question = question.map(|question| source.slice(question.span).into());
            let is_bare = addresses.contains(&std::ptr::from_ref(part));
            (part, Blank::Value(Wanted { question, takes_positions, is_bare }))
        })
    };
    statement.walk(&mut |expr| {
        match &expr.kind {
            Kind::Compare(first, links) => match &links[..] {
                [link] if link.operator == Comparison::Equal => roles.extend(
                    [value(first, Some(&link.operand), false), value(&link.operand, Some(first), false)]
                        .into_iter()
                        .flatten(),
                ),
                [link] if link.operator == Comparison::In => roles.extend(value(first, None, true)),
                _ => roles.extend(
                    links.iter().filter(|link| link.is_blank_relation()).map(|link| (&link.operand, Blank::Relation)),
                ),
            },
            Kind::Collection(Collection::Set, members) => {
                roles.extend(members.iter().filter_map(|member| value(member, None, true)))
            }
            _ => {}
        }
        true
    });
    // The first role of a part is the one that holds.
    roles.extend(bare.into_iter().filter_map(|part| value(part, None, false)));
    roles
}

/// The names of a sheet whose values come from its blanks.
#[derive(Default)]
pub struct Carriers {
    /// Those that were given just a blank.
    pub whole: Names,
    pub all: Names,
}

impl Carriers {
    pub fn are_in(&self, expr: &Expr) -> bool {
        expr.contains(|kind| matches!(kind, Kind::Unanswered)) || !free_names(expr).is_disjoint(&self.all)
    }

    fn is_blank(&self, expr: &Expr) -> bool {
        matches!(&expr.kind, Kind::Name(name) if self.whole.contains(name)) || matches!(expr.kind, Kind::Unanswered)
    }

    /// The indices that lead to each blank, if all are items of lists.
    fn paths(&self, expr: &Expr) -> Option<Vec<Vec<usize>>> {
        match &expr.kind {
            _ if self.is_blank(expr) => Some(vec![Vec::new()]),
            Kind::Collection(Collection::List, items) => {
                let mut paths = Vec::new();
                for (index, item) in items.iter().enumerate() {
                    paths.extend(with_stack(|| self.paths(item))?.iter().map(|rest| [&[index], &rest[..]].concat()));
                }
                Some(paths)
            }
            _ => (!self.are_in(expr)).then(Vec::new),
        }
    }

    /// `None` unless it is one comparison, with blanks on just one side.
    pub fn layout(&self, claim: &Expr) -> Option<Layout> {
        let [left, right] = claim.parts().try_into().ok().filter(|_| matches!(claim.kind, Kind::Compare(..)))?;
        let (side, answer) = match [left, right].map(|side| self.are_in(side)) {
            [true, false] => (0, left),
            [false, true] => (1, right),
            _ => return None,
        };
        let holding = match &answer.kind {
            _ if self.is_blank(answer) => Holding::Whole,
            Kind::Collection(Collection::Set, members) if members.iter().all(|member| self.is_blank(member)) => {
                Holding::Members
            }
            _ => self.paths(answer).map_or(Holding::Inside, Holding::Items),
        };
        Some(Layout { side, holding })
    }
}
