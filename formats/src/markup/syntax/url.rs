//! Addresses (RFC 3986) that lead nowhere: each host, and each path's first name, ends in `.invalid`.

use std::fmt;

use quickfuzz_generate::Generate;

use super::Joined;
use crate::parts::{Word, words};

#[derive(Clone, Generate)]
pub(crate) struct Url {
    start: Start,
    name: Word,
    #[generate(mean = 1)]
    path: Vec<Segment>,
    tail: Tail,
    #[generate(lie)]
    flaw: Option<Flaw>,
}

#[derive(Clone, Generate)]
enum Start {
    #[generate(weight = 0.5)]
    Local(Local),
    #[generate(weight = 0.5)]
    Remote { scheme: Scheme, user: User, port: Port },
}

words! {
    Local = "|||./|../|urn:|file:|mailto:a@|x-y.z+1:" by '|';
    Scheme = "http https ftp HTTP";
    User = "||||u@|u:p@|%41-._~!$@" by '|';
    Port = "||||:80|:65535" by '|';
    Segment = "q q.dtd q.png . .. %41%c3%a9 q;v=1 ~q_- q:q@q q+q,$!* Q9";
    Tail = "||||?q|?q=1&r=%20/?|?|/" by '|';
    Flaw = "%|%g1|%0|%00| q|\\q|é|[q]|{q}|#q#q|#q|^|\t|\n|`" by '|';
}

impl fmt::Display for Url {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = &self.name;
        match &self.start {
            Start::Local(start) => write!(f, "{start}{name}.invalid/")?,
            Start::Remote { scheme, user, port } => {
                write!(f, "{scheme}://{user}{name}.invalid{port}/")?;
            }
        }
        let flaw = self.flaw.map_or("", |flaw| flaw.0);
        write!(f, "{}{flaw}{}", Joined(&self.path, "/"), self.tail)
    }
}
