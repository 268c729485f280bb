//! A run of choices to make a program from. A shorter or smaller one gives a simpler program, which
//! is how a failing case shrinks.

pub struct Tape<'a>(std::slice::Iter<'a, u8>);

impl<'a> Tape<'a> {
    pub fn new(choices: &'a [u8]) -> Self {
        Self(choices.iter())
    }

    pub fn choose(&mut self, choices: usize) -> usize {
        self.0.next().map_or(0, |&byte| usize::from(byte) % choices)
    }

    pub fn pick(&mut self, choices: &[impl AsRef<str>]) -> String {
        choices[self.choose(choices.len())].as_ref().to_owned()
    }
}
