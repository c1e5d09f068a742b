//! The strongly connected components of a directed graph, by Kosaraju's algorithm.

pub struct Partition {
    /// The part that each node is in.
    pub of: Vec<usize>,
    /// The nodes of each part, in order.
    pub members: Vec<Vec<usize>>,
}

impl Partition {
    pub fn strongly_connected(nodes: usize, edges: impl Iterator<Item = [usize; 2]>) -> Self {
        let (mut forward, mut backward) = (vec![Vec::new(); nodes], vec![Vec::new(); nodes]);
        for [from, to] in edges {
            forward[from].push(to);
            backward[to].push(from);
        }
        let mut seen = vec![false; nodes];
        let finished: Vec<_> = (0..nodes).flat_map(|node| postorder(node, &mut forward, &mut seen)).collect();
        seen.fill(false);
        let parts = finished.into_iter().rev().map(|node| postorder(node, &mut backward, &mut seen));
        let mut members: Vec<_> = parts.filter(|part| !part.is_empty()).collect();
        let mut of = vec![0; nodes];
        for (index, part) in members.iter_mut().enumerate() {
            part.sort_unstable();
            part.iter().for_each(|&node| of[node] = index);
        }
        Self { of, members }
    }
}

/// The unseen nodes that `root` leads to, each after its descendants. The edges are used up.
fn postorder(root: usize, edges: &mut [Vec<usize>], seen: &mut [bool]) -> Vec<usize> {
    let mut is_new = |node: usize| !std::mem::replace(&mut seen[node], true);
    let (mut path, mut finished) = (Vec::from_iter(is_new(root).then_some(root)), Vec::new());
    while let Some(&node) = path.last() {
        match edges[node].pop() {
            Some(next) => path.extend(is_new(next).then_some(next)),
            None => finished.extend(path.pop()),
        }
    }
    finished
}
