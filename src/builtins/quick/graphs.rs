use super::Forms;
use super::collections::only;
use crate::eval::pure::graphs::{Subgraph, Vertices, each};
use crate::eval::pure::light::{Heap, Light};

pub const FORMS: Forms = &[
    ("vertices", |heap, given| {
        let graph = heap.as_graph(only(given)?)?;
        heap.names_of(graph, graph.vertices).map(Light::List)
    }),
    ("edges", edges),
    ("degree", |heap, given| {
        let &[graph, name] = given else { return None };
        near(heap, heap.as_graph(graph)?, name).map(|near| Light::Integer(near.count_ones().into()))
    }),
    ("delete_vertex", |heap, given| {
        let &[graph, name] = given else { return None };
        let graph = heap.as_graph(graph)?;
        Some(heap.new_graph(Subgraph { vertices: graph.vertices ^ 1 << vertex(heap, graph, name)?, ..graph }))
    }),
    ("delete_vertices", |heap, given| {
        let &[graph, names] = given else { return None };
        let (graph, gone) = listed(heap, graph, names)?;
        Some(heap.new_graph(Subgraph { vertices: graph.vertices ^ gone, ..graph }))
    }),
];

#[inline]
fn vertex(heap: &Heap, graph: Subgraph, name: Light) -> Option<usize> {
    heap.whole(graph).find(heap, name).filter(|vertex| graph.vertices >> vertex & 1 != 0)
}

fn near(heap: &Heap, graph: Subgraph, name: Light) -> Option<Vertices> {
    Some(heap.whole(graph).neighbors[vertex(heap, graph, name)?] & graph.vertices)
}

/// A graph, and some of its vertices.
#[inline]
fn listed(heap: &mut Heap, graph: Light, names: Light) -> Option<(Subgraph, Vertices)> {
    let (graph, names) = (heap.as_graph(graph)?, heap.members(names)?);
    let whole = heap.whole(graph);
    let set = heap.get(names).iter().try_fold(0, |set: Vertices, &name| Some(set | 1 << whole.find(heap, name)?))?;
    (set & !graph.vertices == 0).then_some((graph, set))
}

fn edges(heap: &mut Heap, given: &[Light]) -> Option<Light> {
    let (graph, mut edges) = (heap.as_graph(only(given)?)?, Vec::new());
    for a in each(graph.vertices) {
        for b in each(heap.whole(graph).neighbors[a] & graph.vertices).filter(|&b| a < b) {
            let ends = heap.names_of(graph, 1 << a | 1 << b)?;
            let ends: [Light; 2] = heap.get(ends).try_into().ok()?;
            edges.push(heap.list(&ends)?);
        }
    }
    heap.slice_of(edges).map(Light::List)
}

pub fn neighbors(heap: &mut Heap, graph: Light, name: Light) -> Option<Light> {
    let graph = heap.as_graph(graph)?;
    heap.names_of(graph, near(heap, graph, name)?).map(Light::List)
}

pub fn components(heap: &mut Heap, graph: Light, names: Light) -> Option<Light> {
    let ((graph, mut rest), mut groups) = (listed(heap, graph, names)?, smallvec::SmallVec::<[Light; 8]>::new());
    while rest != 0 {
        let (neighbors, before, mut front) = (&heap.whole(graph).neighbors, rest, rest & rest.wrapping_neg());
        while front != 0 {
            rest ^= front;
            front = each(front).fold(0, |near, vertex| near | neighbors[vertex]) & rest;
        }
        groups.push(Light::List(heap.names_of(graph, before ^ rest)?));
    }
    heap.slice_of(groups).map(Light::List)
}

pub fn restrict(heap: &mut Heap, graph: Light, names: Light) -> Option<Light> {
    let (graph, vertices) = listed(heap, graph, names)?;
    Some(heap.new_graph(Subgraph { vertices, ..graph }))
}
