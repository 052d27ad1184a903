//! What depends on a position's whole tree, and not only on its value: its height, and Conway's product.

use crate::search::{ByTree, Nature, Position, Search, Searched, Shape, Trouble};
use crate::theory::number::UBig;
use crate::theory::short::{Game, Options, Player};
use itertools::iproduct;
use rustc_hash::FxHashMap;

/// About what an entry in either table takes, with the position that it holds.
const BYTES_PER_ENTRY: usize = 128;

impl Search<'_> {
    /// The position in its parts, and the canonical form whose very tree that is, if there is one.
    fn as_tree(&self, position: &Position) -> Searched<(Position, Option<Game>)> {
        position.insist_on_turns()?;
        if position.nature() != Nature::Short {
            let help = "this is defined only where every line of play ends, and every position has finitely many moves";
            return Err(Trouble::Inapplicable("this depends on a game's whole tree, which must be finite", help));
        }
        let position = self.split(position)?;
        let plain = match (position.shape(), position.as_nimber(self.engine())) {
            (Shape::Plain(game), _) => Some(*game),
            (_, Some(heap)) => Some(self.engine().up_star(crate::theory::short::UpStar::new(0, heap))?),
            _ => None,
        };
        Ok((position, plain))
    }

    /// The length of the longest line of play, in which the players need not take turns.
    pub fn formal_birthday(&mut self, position: &Position) -> Searched<UBig> {
        self.height(position, &mut FxHashMap::default())
    }

    fn height(&mut self, position: &Position, known: &mut FxHashMap<ByTree, UBig>) -> Searched<UBig> {
        self.engine().budget.tick()?;
        let position = match self.as_tree(position.unsigned(Player::Left).0)? {
            (_, Some(game)) => return Ok(self.engine().birthday(game)?),
            (sum, _) if sum.summands().len() > 1 => {
                return sum.summands().iter().map(|part| self.deeper(|search| search.height(part, known))).sum();
            }
            (position, _) => ByTree(position),
        };
        if let Some(height) = known.get(&position) {
            return Ok(height.clone());
        }
        let mut height = UBig::ZERO;
        for player in Player::BOTH.into_iter().take(if position.0.is_impartial() { 1 } else { 2 }) {
            let options = self.options(&position.0, player)?;
            self.enter(&position.0)?;
            for option in options {
                height = height.max(self.deeper(|search| search.height(&option, known))? + 1u8);
            }
            self.leave();
        }
        self.engine().budget.reserve_growth(known.len(), known.capacity(), 1, BYTES_PER_ENTRY)?;
        known.insert(position, height.clone());
        Ok(height)
    }

    /// The value of Conway's product of two positions, each with the moves that it has.
    pub fn conway_product(&mut self, a: &Position, b: &Position) -> Searched<Game> {
        // This also finds rules that loop, which the product would follow for ever.
        self.formal_birthday(a).and_then(|_| self.formal_birthday(b))?;
        self.product([a, b], &mut FxHashMap::default())
    }

    fn product(&mut self, [a, b]: [&Position; 2], known: &mut FxHashMap<[ByTree; 2], Game>) -> Searched<Game> {
        self.engine().budget.tick()?;
        let factors = match [self.as_tree(a)?, self.as_tree(b)?] {
            [(_, Some(a)), (_, Some(b))] => return Ok(self.engine().conway_product(a, b)?),
            [(a, _), (b, _)] => [ByTree(a), ByTree(b)],
        };
        if let Some(&product) = known.get(&factors) {
            return Ok(product);
        }
        let [ByTree(a), ByTree(b)] = &factors;
        let mut times =
            |search: &mut Self, a: &Position, b: &Position| search.deeper(|search| search.product([a, b], known));
        let mut product = Game::ZERO;
        if a.summands().len() != 1 || b.summands().len() != 1 {
            // The distributive law holds for forms, up to equality (Conway, On Numbers and Games).
            for (x, y) in iproduct!(a.summands(), b.summands()) {
                let term = times(self, x, y)?;
                product = self.engine().add(product, term)?;
            }
        } else {
            let mut sides = [Options::new(), Options::new()];
            for (first, second) in iproduct!(Player::BOTH, Player::BOTH) {
                for (x, y) in iproduct!(&self.options(a, first)?, &self.options(b, second)?) {
                    let [p, q, r] = [times(self, x, b)?, times(self, a, y)?, times(self, x, y)?];
                    sides[usize::from(first != second)].push(self.engine().subtract(self.engine().add(p, q)?, r)?);
                }
            }
            product = self.engine().game(&mut sides)?;
        }
        self.engine().budget.reserve_growth(known.len(), known.capacity(), 1, BYTES_PER_ENTRY)?;
        known.insert(factors, product);
        Ok(product)
    }
}
