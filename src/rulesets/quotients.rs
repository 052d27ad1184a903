//! The misère quotient of a heap game or of some positions, and who wins by it.

use crate::platform::budget::Halt;
use crate::rulesets::heaps::periods::Cycle;
use crate::rulesets::heaps::{self, HeapGame, Sieve};
use crate::search::nim::Nim;
use crate::search::{ByTree, Nature};
use crate::search::{Move, Position, Search, Searched, Trouble};
use crate::theory::misere::{Builder, Effort, Element, Monoid, Parts, Unsolved};
use crate::theory::number::UBig;
use crate::theory::short::Player;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use std::sync::{Arc, OnceLock};

/// A period is looked for in so many heaps.
const HEAPS_TRIED: [usize; 2] = [400, 3000];
/// Nor is one looked for beyond this order, since some quotients grow with every heap.
const ORDERS_TRIED: [usize; 2] = [200, 1000];
/// With no more counters than this, looking for a quotient would take longer than answering without one.
const FEW_COUNTERS: usize = 24;
/// A heap of Nim may be the same game as one of the first few heaps.
const HEAPS_LIKE_NIM: usize = 8;

pub struct Quotient {
    pub monoid: Arc<Monoid>,
    pub pretending: Pretending,
}

/// Which element each position has.
pub enum Pretending {
    /// By size, from the empty heap; and from where they repeat, if that is proved.
    Heaps(HeapGame, Vec<Element>, Option<Cycle>),
    /// The positions that were asked about, and the element of each part of each follower.
    Positions(Vec<Position>, Followers),
}

/// A number for each part that has been met.
type Numbers = FxHashMap<ByTree, u32>;

fn numbers_of(numbers: &Numbers, sum: &Position) -> Option<Parts> {
    sum.summands().iter().map(|part| numbers.get(&ByTree(part.clone())).copied()).collect()
}

pub struct Followers(Numbers);

impl Followers {
    pub fn positions(&self) -> impl Iterator<Item = &Position> {
        self.0.keys().map(|part| &part.0)
    }
}

/// A quotient that was not found, and how far it is known.
pub struct Shortfall {
    /// What stopped it, if not its own limit.
    pub halt: Option<Halt>,
    /// The order so far, and for how many heaps or parts after the first.
    pub order: usize,
    pub last: usize,
}

impl Quotient {
    pub fn of_heap(&self, size: &UBig) -> Option<Element> {
        let Pretending::Heaps(_, elements, cycle) = &self.pretending else { return None };
        let listed = usize::try_from(size).ok().and_then(|size| elements.get(size).copied());
        listed
            .or_else(|| cycle.map(|Cycle { preperiod, period, .. }| elements[preperiod + (size - preperiod) % period]))
    }
}

fn shortfall(unsolved: Unsolved, monoid: &Monoid, known: usize) -> Shortfall {
    let halt = if let Unsolved::Halt(halt) = unsolved { Some(halt) } else { None };
    Shortfall { halt, order: monoid.elements().len(), last: known.saturating_sub(1) }
}

impl Search<'_> {
    /// The quotient for the heaps up to `last`, or else for all of them; as far as it was found, with any shortfall.
    pub fn heap_quotient(
        &mut self,
        game: &HeapGame,
        last: Option<usize>,
        effort: Effort,
    ) -> Searched<(Quotient, Option<Shortfall>)> {
        let mut builder = Builder::new(effort);
        let (mut monoid, mut elements, mut cycle) = (builder.monoid.clone(), Vec::new(), None);
        let mut unsolved = last.is_none().then_some(Unsolved::OutOfReach);
        for size in 0..=last.unwrap_or(HEAPS_TRIED[effort as usize]) {
            let budget = &self.engine().budget;
            let options = game.options(size, budget).map_err(Unsolved::from);
            if let Err(failure) = options.and_then(|options| builder.add(budget, options)) {
                unsolved = Some(failure);
                break;
            }
            elements.clone_from(&builder.elements);
            monoid = builder.monoid.clone();
            cycle = game.proved_cycle(&elements, budget)?;
            if cycle.is_some() {
                unsolved = None;
                break;
            }
            if last.is_none() && monoid.elements().len() > ORDERS_TRIED[effort as usize] {
                break;
            }
        }
        let shortfall = unsolved.map(|unsolved| shortfall(unsolved, &monoid, elements.len()));
        Ok((Quotient { monoid, pretending: Pretending::Heaps(game.clone(), elements, cycle) }, shortfall))
    }

    /// The quotient for all sums of the positions' followers.
    pub fn quotient_of(&mut self, roots: Vec<Position>) -> Searched<Result<Quotient, Shortfall>> {
        let (mut builder, mut numbers) = (Builder::new(Effort::Full), Numbers::default());
        for (index, root) in roots.iter().enumerate() {
            self.insist_on_form(root)?;
            let (monoid, root) = (builder.monoid.clone(), self.split(root)?);
            if let Err(unsolved) = self.add_parts(&root, &mut builder, &mut numbers)? {
                return Ok(Err(shortfall(unsolved, &monoid, index)));
            }
        }
        numbers.values_mut().for_each(|number| *number = builder.elements[*number as usize]);
        Ok(Ok(Quotient { monoid: builder.monoid, pretending: Pretending::Positions(roots, Followers(numbers)) }))
    }

    /// Gives the builder each new part of a sum that has been split, after its options. The order names the generators.
    fn add_parts(
        &mut self,
        sum: &Position,
        builder: &mut Builder,
        numbers: &mut Numbers,
    ) -> Searched<Result<(), Unsolved>> {
        for part in sum.summands() {
            self.engine().budget.tick()?;
            if numbers.contains_key(&ByTree(part.clone())) {
                continue;
            } else if part.nature() != Nature::Short || !self.has_same_moves(part)? {
                return Err(Trouble::Partizan);
            }
            let options = self
                .options(part, Player::Left)?
                .iter()
                .map(|option| self.split(option))
                .collect::<Searched<Vec<_>>>()?;
            self.enter(part)?;
            let added = options.iter().map(|option| self.deeper(|search| search.add_parts(option, builder, numbers)));
            let stop = added.into_iter().find(|added| !matches!(added, Ok(Ok(())))).transpose()?.unwrap_or(Ok(()));
            self.leave();
            let options = options.iter().filter_map(|option| numbers_of(numbers, option)).collect();
            self.engine().budget.reserve_growth(numbers.len(), numbers.capacity(), 1, 32)?;
            match stop.and_then(|()| builder.add(&self.engine().budget, options)) {
                Ok(number) => numbers.insert(ByTree(part.clone()), number),
                Err(unsolved) => return Ok(Err(unsolved)),
            };
        }
        Ok(Ok(()))
    }

    /// The element of each summand, if the quotient covers them all.
    pub fn elements_in(&mut self, quotient: &Quotient, position: &Position) -> Searched<Option<Vec<Element>>> {
        self.insist_on_form(position)?;
        let mut elements = Vec::new();
        for summand in position.summands() {
            let element = match (&quotient.pretending, heaps::as_heap(summand)) {
                (Pretending::Positions(_, Followers(known)), _) => {
                    numbers_of(known, &self.split(summand)?).map(|parts| quotient.monoid.product(parts))
                }
                (Pretending::Heaps(game, ..), Some((its, size))) => quotient.of_heap(size).filter(|_| its == game),
                (Pretending::Heaps(game, ..), None) => {
                    self.heap_like(game, summand)?.and_then(|size| quotient.of_heap(&size))
                }
            };
            let Some(element) = element else { return Ok(None) };
            elements.push(element);
        }
        Ok(Some(elements))
    }

    /// The small heap of a game that equals a small heap of Nim.
    fn heap_like(&mut self, game: &HeapGame, summand: &Position) -> Searched<Option<UBig>> {
        let Some(size) = summand.as_nimber(self.engine()).filter(|size| *size <= HEAPS_LIKE_NIM.into()) else {
            return Ok(None);
        };
        let wanted = self.misere_form(&Position::new(Nim(size)))?;
        for size in (0..=HEAPS_LIKE_NIM).map(UBig::from) {
            if self.misere_form(&game.heap(size.clone()))? == wanted {
                return Ok(Some(size));
            }
        }
        Ok(None)
    }

    /// For heaps of one game, as much of its quotient as is quickly found, and their elements, if it covers them.
    fn quick_quotient(&mut self, position: &Position) -> Searched<Option<(Arc<Quotient>, Vec<Element>)>> {
        let Some((game, _)) = position.summands().iter().find_map(heaps::as_heap) else { return Ok(None) };
        let place = self.solver().lasting_workspace(game, OnceLock::<Arc<Quotient>>::new);
        let quotient = match place.get() {
            Some(known) => known.clone(),
            None => match self.heap_quotient(game, None, Effort::Quick)? {
                (_, Some(Shortfall { halt: Some(halt), .. })) => return Err(Trouble::Halt(halt)),
                (quotient, _) => place.get_or_init(|| quotient.into()).clone(),
            },
        };
        Ok(self.elements_in(&quotient, position)?.map(|elements| (quotient, elements)))
    }

    pub fn worthwhile_quotient(&mut self, position: &Position) -> Searched<Option<(Arc<Quotient>, Vec<Element>)>> {
        let counters: UBig = position.summands().iter().filter_map(heaps::as_heap).map(|(_, size)| size).sum();
        if counters > FEW_COUNTERS.into() { self.quick_quotient(position) } else { Ok(None) }
    }

    /// The moves to elements of the P-portion.
    pub(crate) fn winning_moves_by_quotient(
        &mut self,
        position: &Position,
        in_words: bool,
    ) -> Searched<Option<Vec<Move>>> {
        let Some((quotient, elements)) = self.worthwhile_quotient(position)? else { return Ok(None) };
        let (Quotient { monoid, pretending: Pretending::Heaps(_, _, cycle) }, mut winning) = (&*quotient, Vec::new())
        else {
            return Ok(None);
        };
        for (index, summand) in position.summands().iter().enumerate() {
            self.engine().budget.spend(elements.len() / 8)?;
            let rest = monoid.product(elements[..index].iter().chain(&elements[index + 1..]).copied());
            let wins = |left: Vec<Element>| monoid.is_p(monoid.times(rest, monoid.product(left)));
            let is_wanted = |left: &[UBig]| wins(left.iter().filter_map(|size| quotient.of_heap(size)).collect());
            let mut found = Vec::new();
            match self.sifted_moves(summand, &Sieve { is_wanted: &is_wanted, cycle: *cycle }, in_words)? {
                Some(moves) => found.extend(moves.into_iter().map(|one| Move { summand: index, ..one })),
                None => {
                    for one in self.moves_in(position, index, Player::Left, None, in_words)? {
                        let Some(left) = self.elements_in(&quotient, &one.to)? else { return Ok(None) };
                        found.extend(wins(left).then_some(one));
                    }
                }
            }
            winning.extend(found.into_iter().unique_by(Move::identity));
        }
        Ok(Some(winning))
    }
}
