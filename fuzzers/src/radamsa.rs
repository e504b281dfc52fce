//! Radamsa, started once for each file: batches save nothing, and would tie cases together.

use crate::program::Program;
use crate::{Failure, Mutator, Request};

pub(crate) struct Radamsa(pub(crate) Program);

impl Mutator for Radamsa {
    fn mutate(&self, requests: &[Request<'_>]) -> Vec<Result<Vec<u8>, Failure>> {
        let mutate = |request: &Request<'_>| {
            let seed = request.seed.to_string();
            self.0.filter(&["-s", &seed], request.original)
        };
        requests.iter().map(mutate).collect()
    }
}
