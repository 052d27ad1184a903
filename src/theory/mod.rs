//! The mathematics. Each theory owns its values and its caches, and knows nothing of the language.

pub mod kos;
pub mod laws;
pub mod loopy;
pub mod maintenance;
pub mod misere;
pub mod number;
pub mod ordinal;
pub mod scoring;
pub mod short;

/// What the theories keep for one thread of a session. Short games have their [`short::Engine`], which all the others use.
#[derive(Default)]
pub struct Caches {
    pub loopy: loopy::Store,
    pub misere: misere::Shelf<misere::Store>,
    pub universes: [misere::Shelf<misere::partizan::Store>; 3],
}

impl Caches {
    /// Those of a thread that helps this one.
    pub fn sibling(&self) -> Caches {
        Caches { misere: self.misere.clone(), universes: self.universes.clone(), ..Caches::default() }
    }

    /// Before a garbage collection: drops what can be found again, and gives the short games in the rest.
    pub fn tidy(&mut self) -> impl Iterator<Item = short::Game> {
        self.misere.tidy();
        self.universes.iter().for_each(misere::Shelf::tidy);
        self.loopy.tidy();
        self.loopy.models.iter().flat_map(|(_, model)| model.leaves())
    }
}
