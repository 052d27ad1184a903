// Drawing graphs and Hackenbush on a lattice of dots.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Part, Point } from "../engine/protocol";
import { Options } from "../parts/Options";
import { type Colour, endsOf, isOnGround, LATTICE, type Network, numbering, placeOf } from "./drafts";
import { piece, Scene, type Spot } from "./Scene";
import { redraw } from "./state";

type Kind = "graph" | "hackenbush";
type Tool = Colour | "erase";

const DOTS = Array.from({ length: LATTICE.columns * LATTICE.rows }, (_, dot) => dot);
const GROUND = piece("line", [placeOf(DOTS.length - LATTICE.columns), placeOf(DOTS.length - 1)], "black");

/** An edge bends round any vertex that lies in its way. */
function route(from: number, to: number, { vertices, edges }: Network): Point[] {
  const [[x, y], [u, v]] = [placeOf(from), placeOf(to)];
  const isBetween = ([a, b]: Point) =>
    (a - x) * (v - y) === (b - y) * (u - x) && (a - x) * (a - u) + (b - y) * (b - v) < 0;
  const taken = [...vertices, ...endsOf(edges)];
  if (!taken.map(placeOf).some(isBetween))
    return [
      [x, y],
      [u, v],
    ];
  const bend = 80 / Math.hypot(u - x, v - y);
  return Array.from({ length: 9 }, (_, step): Point => {
    const [along, aside] = [step / 8, (bend * step * (8 - step)) / 64];
    return [x + along * (u - x) + aside * (v - y), y + along * (v - y) - aside * (u - x)];
  });
}

/** The engine's pieces where the user drew them, so that nothing jumps as moves are made. Some edges are `cut`. */
export function asDrawn(kind: Kind, network: Network, parts: Part[], cut: (number | undefined)[]): Spot[] | undefined {
  const number = numbering(kind, network);
  const ends = (dots: number[]) =>
    dots
      .map((dot) => String(number(dot)))
      .sort()
      .join();
  const unused = network.edges.filter((_, index) => !cut.includes(index));
  const placed = (spot: Spot): Spot[] | undefined => {
    const wanted = spot.vertices.toSorted().join();
    const vertex = network.vertices.find((dot) => ends([dot]) === wanted);
    if (vertex !== undefined) return [{ ...spot, points: [placeOf(vertex)] }];
    const at = unused.findIndex(
      ([from, to, colour]) => ends([from, to]) === wanted && (kind === "graph" || colour === spot.colour),
    );
    const [edge] = at < 0 ? [] : unused.splice(at, 1);
    if (!edge) return undefined;
    const joints = kind === "graph" ? [] : [edge[0], edge[1]].filter((dot) => !isOnGround(dot));
    const joint = (dot: number) => piece("ring", [placeOf(dot)], "black", { text: String(number(dot)) });
    return [
      { ...spot, points: route(edge[0], edge[1], network), drawn: network.edges.indexOf(edge) },
      ...joints.map(joint),
    ];
  };
  const named = parts.flatMap(({ pieces, summand }) =>
    pieces.filter((it) => it.name !== null).map((it) => ({ ...it, summand })),
  );
  const all = named.map(placed);
  if (all.includes(undefined)) return undefined;
  const spots = all
    .flatMap((spots) => spots ?? [])
    .sort((a, b) => Number(a.points.length === 1) - Number(b.points.length === 1));
  const frame = [...network.vertices, ...endsOf(network.edges)].map(placeOf);
  return [
    piece("heading", frame.length > 0 ? frame : [[0, 0]], "grey"),
    ...(kind === "graph" ? [] : [GROUND]),
    ...spots,
  ];
}

export function NetworkPad({ kind, network }: { kind: Kind; network: Network }): VNode {
  const [tool, setTool] = useState<Tool>(kind === "graph" ? "green" : "blue");
  const [held, setHeld] = useState<number>();
  const [{ vertices, edges }, number] = [network, numbering(kind, network)];
  const set = (changes: Partial<Network>) => redraw({ kind, drawing: { ...network, ...changes } });

  const edge = ([from, to, colour]: Network["edges"][number], index: number) =>
    piece(kind === "graph" ? "line" : "edge", route(from, to, network), kind === "graph" ? "grey" : colour, {
      name: `edge ${index}`,
      label: `${kind === "graph" ? "" : colour} edge ${number(from)}-${number(to)}`.trim(),
    });
  const dot = (at: number) => {
    const place = `row ${Math.floor(at / LATTICE.columns) + 1}, column ${(at % LATTICE.columns) + 1}`;
    const what = number(at) > 0 ? `vertex ${number(at)}` : kind === "hackenbush" && isOnGround(at) ? "ground" : "dot";
    const more = { name: `dot ${at}`, label: `${what}, ${place}`, text: number(at) > 0 ? String(number(at)) : "" };
    return piece("ring", [placeOf(at)], number(at) > 0 ? "black" : "dot", more);
  };
  const pieces = [...(kind === "graph" ? [] : [GROUND]), ...edges.map(edge), ...DOTS.map(dot)];

  const clickDot = (at: number) => {
    if (tool === "erase") {
      return set({
        vertices: vertices.filter((it) => it !== at),
        edges: edges.filter(([a, b]) => a !== at && b !== at),
      });
    }
    setHeld(held === at ? undefined : at);
    const joins = held !== undefined && held !== at && (kind === "graph" || !isOnGround(at));
    const lands = held !== undefined && kind === "hackenbush" && isOnGround(at) && !isOnGround(held);
    const others = edges.filter(([a, b]) => !((a === held && b === at) || (a === at && b === held)));
    set({
      vertices: kind === "graph" ? [...new Set([...vertices, at])] : [],
      edges: joins || lands ? [...others, [held, at, tool]] : edges,
    });
  };
  const click = ({ name }: Spot) => {
    const [what, digits] = (name ?? "").split(" ");
    const [index, clicked] = [Number(digits), edges[Number(digits)]];
    if (what === "dot") clickDot(index);
    else if (tool === "erase" || clicked?.[2] === tool) set({ edges: edges.toSpliced(index, 1) });
    else if (clicked) set({ edges: edges.with(index, [clicked[0], clicked[1], tool]) });
  };
  const pickTool = (next: Tool) => {
    setTool(next);
    if (next === "erase") setHeld(undefined);
  };
  const clear = () => {
    setHeld(undefined);
    set({ vertices: [], edges: [] });
  };
  const tools = kind === "graph" ? { green: "Join" } : { blue: "Blue", red: "Red", green: "Green" };
  return (
    <>
      <p class="hint">
        Click one dot after another to join them{kind === "graph" ? "" : ", starting on the ground"}. Click the last one
        again to lift the pen.
      </p>
      <Scene
        label="The drawing"
        pieces={pieces}
        click={click}
        emphasis={({ name }) => (name === `dot ${held}` ? "picked" : undefined)}
      />
      <div class="row">
        <Options<Tool> label="Pen" options={{ ...tools, erase: "Erase" }} value={tool} set={pickTool} />
        <button type="button" onClick={clear}>
          Clear
        </button>
      </div>
    </>
  );
}
