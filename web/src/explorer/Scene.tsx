// Pieces drawn as SVG. Each that has a name is a button, and the arrow keys go from one to another.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Piece, Point } from "../engine/protocol";

export interface Spot extends Piece {
  /** What a screen reader says of it, if more than its name. */
  label?: string;
  summand?: number;
  /** Which edge of the user's drawing it is. */
  drawn?: number;
}

export type Emphasis = "picked" | "possible" | "hinted" | "last" | undefined;

interface Props {
  label: string;
  pieces: Spot[];
  emphasis?(spot: Spot): Emphasis;
  click(spot: Spot): void;
}

const HALF_SQUARE = 14;
const RADIUS = 10;
const LETTER = 7.2;
/** How much larger than its own pixels a picture is drawn, if there is room. */
const ZOOM = { board: 2, other: 1.5 };
const ARROWS: Record<string, Point> = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export function piece(shape: Piece["shape"], points: Point[], colour: string, more: Partial<Spot> = {}): Spot {
  return { shape, points, colour, text: "", name: null, vertices: [], ...more };
}

function middle({ points }: Piece): Point {
  const mean = (axis: 0 | 1) => points.reduce((sum, point) => sum + point[axis], 0) / points.length;
  return [mean(0), mean(1)];
}

function halfWidth({ text }: Piece): number {
  return Math.max(RADIUS, (text.length * LETTER) / 2 + 3);
}

function bounds(pieces: Piece[]): [x: number, y: number, width: number, height: number] {
  const low: Point = [Infinity, Infinity];
  const high: Point = [-Infinity, -Infinity];
  for (const piece of pieces) {
    const reach: Point = [Math.max(HALF_SQUARE, halfWidth(piece)) + 3, HALF_SQUARE + 3];
    for (const point of piece.points) {
      for (const axis of [0, 1] as const) {
        low[axis] = Math.min(low[axis], point[axis] - reach[axis]);
        high[axis] = Math.max(high[axis], point[axis] + reach[axis]);
      }
    }
  }
  return [low[0], low[1], high[0] - low[0], high[1] - low[1]];
}

function outline(piece: Piece, kind: string, margin = 0): VNode | undefined {
  const [[x, y] = [0, 0], [right, bottom] = [0, 0]] = piece.points;
  const box = (across: number, down: number, rx: number) => (
    <rect class={kind} x={x - across} y={y - down} width={2 * across} height={2 * down} rx={rx} />
  );
  switch (piece.shape) {
    case "square":
      return box(HALF_SQUARE - margin / 2, HALF_SQUARE - margin / 2, 0);
    case "disc":
    case "ring":
      return box(halfWidth(piece) + margin, RADIUS + margin, RADIUS + margin);
    case "bar":
      return <rect class={kind} x={x} y={y} width={right - x} height={bottom - y} rx={2} />;
    case "line":
    case "edge":
      return <polyline class={kind} points={piece.points.join(" ")} />;
    default:
      return undefined;
  }
}

function Shape({ piece }: { piece: Piece }): VNode {
  const [x, y] = piece.points[0] ?? [0, 0];
  const ink = /^#[0-9a-f]{6}$/.test(piece.colour) ? { color: piece.colour } : undefined;
  return (
    <g class={`${piece.shape} ink-${ink ? "own" : piece.colour}`} style={ink}>
      {outline(piece, "body")}
      {piece.text && (
        <text x={x} y={y + 4.5}>
          {piece.text}
        </text>
      )}
    </g>
  );
}

/** The nearest spot in that direction, with a strong preference for one straight ahead. */
function towards(spots: Spot[], from: Spot, [across, down]: Point): number {
  const [x, y] = middle(from);
  const distances = spots.map(middle).map(([u, v]) => {
    const [ahead, aside] = [(u - x) * across + (v - y) * down, Math.abs((u - x) * down) + Math.abs((v - y) * across)];
    return ahead > 1 ? ahead + 2.5 * aside : Infinity;
  });
  const least = Math.min(...distances);
  return least === Infinity ? -1 : distances.indexOf(least);
}

function describe(spot: Spot, pieces: Spot[]): string {
  const next = pieces[pieces.indexOf(spot) + 1];
  const content = next && next.name === null && String(middle(next)) === String(middle(spot)) ? next : spot;
  const colour = ["blue", "red", "green"].includes(content.colour) ? content.colour : "";
  const states: Record<string, string> = { "square grey": "blocked", "line pale": "empty" };
  const blocked = states[`${content.shape} ${content.colour}`] ?? "";
  return (
    spot.label ?? [spot.name, colour, blocked, content.text === spot.name ? "" : content.text].filter(Boolean).join(" ")
  );
}

export function Scene({ label, pieces, emphasis, click }: Props): VNode | null {
  const [focused, setFocused] = useState(0);
  if (pieces.length === 0) return null;
  const spots = pieces.filter((piece) => piece.name !== null);
  const box = bounds(pieces);
  const zoom = pieces.some(({ shape }) => shape === "square") ? ZOOM.board : ZOOM.other;
  const press = (event: KeyboardEvent, spot: Spot) => {
    const direction = ARROWS[event.key];
    if (!direction && event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    if (!direction) return click(spot);
    const buttons = (event.currentTarget as Element).parentElement?.children;
    (buttons?.[towards(spots, spot, direction)] as SVGElement | undefined)?.focus();
  };
  return (
    // biome-ignore lint/a11y/useSemanticElements: SVG has no element for a group of buttons.
    <svg class="scene" role="group" aria-label={label} viewBox={box.join(" ")} width={box[2] * zoom}>
      <g class="drawn">
        {pieces.map((piece, index) => (
          <Shape key={index} piece={piece} />
        ))}
      </g>
      <g>
        {spots.map((spot, index) => (
          // biome-ignore lint/a11y/useSemanticElements: SVG has no button.
          <g
            key={`${spot.name} ${spots.findIndex(({ name }) => name === spot.name) - index}`}
            role="button"
            tabindex={index === Math.min(focused, spots.length - 1) ? 0 : -1}
            aria-label={describe(spot, pieces)}
            aria-pressed={emphasis?.(spot) === "picked" || undefined}
            class={`spot ${spot.shape} ${emphasis?.(spot) ?? ""}`}
            onFocusIn={() => setFocused(index)}
            onClick={() => click(spot)}
            onKeyDown={(event) => press(event, spot)}
          >
            {outline(spot, "target", 2)}
            {/* An upright line has no width of its own, and would count as hidden. */}
            <circle cx={middle(spot)[0]} cy={middle(spot)[1]} r={RADIUS} fill="none" />
          </g>
        ))}
      </g>
    </svg>
  );
}
