//! A red-black tree that is generated through its API alone, and so is always balanced.

use quickfuzz_generate::{Error, Generate, Generator, check};

use crate::set::Set;

mod set {
    use std::cmp::Ordering;

    use quickfuzz_generate::{Generate, interface};

    /// A left-leaning red-black tree. Its fields are private, and have no generators.
    #[derive(Generate)]
    #[generate(from(Api<T>), bound(T: Generate + Ord))]
    pub struct Set<T>(Link<T>);

    type Link<T> = Option<Box<Node<T>>>;

    struct Node<T> {
        key: T,
        is_red: bool,
        children: [Link<T>; 2],
    }

    const LEFT: usize = 0;
    const RIGHT: usize = 1;

    #[interface(Api)]
    impl<T: Ord> Set<T> {
        pub fn new() -> Self {
            Self(None)
        }

        pub fn insert(&mut self, key: T) {
            let mut root = insert(self.0.take(), key);
            root.is_red = false;
            self.0 = Some(root);
        }

        pub fn union(mut self, other: Self) -> Self {
            let mut rest = vec![other.0];
            while let Some(link) = rest.pop() {
                if let Some(node) = link {
                    self.insert(node.key);
                    rest.extend(node.children);
                }
            }
            self
        }

        /// The black nodes on each path, if all paths agree and no red node has a red child.
        pub fn black_height(&self) -> Option<usize> {
            black_height(&self.0)
        }
    }

    fn insert<T: Ord>(link: Link<T>, key: T) -> Box<Node<T>> {
        let Some(mut node) = link else {
            return Box::new(Node { key, is_red: true, children: [None, None] });
        };
        let side = match key.cmp(&node.key) {
            Ordering::Less => LEFT,
            Ordering::Greater => RIGHT,
            Ordering::Equal => return node,
        };
        node.children[side] = Some(insert(node.children[side].take(), key));
        if is_red(&node.children[RIGHT]) && !is_red(&node.children[LEFT]) {
            node = lift(node, RIGHT);
        }
        if node.children[LEFT]
            .as_ref()
            .is_some_and(|left| left.is_red && is_red(&left.children[LEFT]))
        {
            node = lift(node, LEFT);
        }
        if node.children.iter().all(is_red) {
            node.is_red = true;
            node.children.iter_mut().flatten().for_each(|child| child.is_red = false);
        }
        node
    }

    /// Rotates the child on `side` into its parent's place.
    fn lift<T>(mut parent: Box<Node<T>>, side: usize) -> Box<Node<T>> {
        let Some(mut child) = parent.children[side].take() else { return parent };
        parent.children[side] = child.children[1 - side].take();
        (child.is_red, parent.is_red) = (parent.is_red, true);
        child.children[1 - side] = Some(parent);
        child
    }

    fn is_red<T>(link: &Link<T>) -> bool {
        link.as_ref().is_some_and(|node| node.is_red)
    }

    fn black_height<T>(link: &Link<T>) -> Option<usize> {
        let Some(node) = link else { return Some(0) };
        let [left, right] = node.children.each_ref().map(black_height);
        let is_sound = left == right && !(node.is_red && node.children.iter().any(is_red));
        Some(left? + usize::from(!node.is_red)).filter(|_| is_sound)
    }
}

fn sets<T: Generate + Ord>() -> Result<Generator<Set<T>>, Error> {
    Generator::builder().size(100).depth(16).build()
}

fn main() -> Result<(), Error> {
    let sets = sets::<u16>()?;
    check(&sets, |set| set.black_height().is_some());
    println!("Every generated tree is balanced.");

    // A false property, to show that values shrink and print as calls.
    if let Some(counterexample) = sets.falsify(0..100, |set| set.black_height() < Some(2)) {
        println!("\"No tree has a black height of two\": {counterexample}");
    }
    Ok(())
}

#[test]
fn every_tree_is_balanced_and_some_are_tall() {
    let sets = sets::<u16>().unwrap();
    let heights: Vec<_> =
        (0..2000).map(|seed| sets.generate(seed).black_height().unwrap()).collect();
    assert!(heights.iter().filter(|&&height| height >= 4).count() > 200);
}

#[test]
fn a_counterexample_is_a_few_calls() {
    let failure =
        sets::<u16>().unwrap().falsify(0..100, |set| set.black_height() < Some(2)).unwrap();
    assert_eq!(failure.description.matches("insert(").count(), 3, "{failure}");
}
