//! Orders and cycles of a directed graph, given as each node's successors.

/// The nodes that `roots` reach, each after those that it leads to (but for cycles).
pub(super) fn postorder(
    edges: &[Vec<usize>],
    roots: impl IntoIterator<Item = usize>,
) -> Vec<usize> {
    let mut seen = vec![false; edges.len()];
    roots.into_iter().flat_map(|root| visit(edges, root, &mut seen)).collect()
}

/// For each node, a number that it shares with the nodes that it is on a cycle with (Kosaraju).
pub(super) fn components(edges: &[Vec<usize>]) -> Vec<usize> {
    let mut reversed = vec![Vec::new(); edges.len()];
    for (from, successors) in edges.iter().enumerate() {
        successors.iter().for_each(|&to| reversed[to].push(from));
    }
    let mut seen = vec![false; edges.len()];
    let mut components = vec![0; edges.len()];
    for root in postorder(edges, 0..edges.len()).into_iter().rev() {
        visit(&reversed, root, &mut seen).into_iter().for_each(|node| components[node] = root);
    }
    components
}

/// The nodes that are first seen from `root`, in postorder.
fn visit(edges: &[Vec<usize>], root: usize, seen: &mut [bool]) -> Vec<usize> {
    let (mut order, mut path) = (Vec::new(), Vec::new());
    if !std::mem::replace(&mut seen[root], true) {
        path.push((root, edges[root].iter()));
    }
    while let Some((node, successors)) = path.last_mut() {
        if let Some(&next) = successors.find(|&&next| !seen[next]) {
            seen[next] = true;
            path.push((next, edges[next].iter()));
        } else {
            order.push(*node);
            path.pop();
        }
    }
    order
}
