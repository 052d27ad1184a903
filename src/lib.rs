mod budget;
mod diagnostic;
mod game;
mod number;
mod syntax;
