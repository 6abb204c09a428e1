import { getViewportForBounds, useReactFlow, useStore, type Rect, type Viewport } from "@xyflow/react";
import { useEffect, useEffectEvent, useRef } from "react";
import { editor } from "../document/store";
import { useView } from "../shell/view";
import type { StageNode } from "./StageCard";

/** Below this, cards cannot be read, so a large graph is shown from its top and not whole. */
const READABLE = 0.6;
const MARGIN = 24;

function boundsOf(nodes: StageNode[]): Rect {
  const x = Math.min(...nodes.map((node) => node.position.x));
  const y = Math.min(...nodes.map((node) => node.position.y));
  const right = Math.max(...nodes.map((node) => node.position.x + (node.width ?? 0)));
  const bottom = Math.max(...nodes.map((node) => node.position.y + (node.height ?? 0)));
  return { x, y, width: right - x, height: bottom - y };
}

/** Fits the graph when it is laid out afresh, and brings what is selected or active into sight. */
export function useCamera(nodes: StageNode[], subject: string, structure: string): void {
  const flow = useReactFlow();
  const width = useStore((state) => state.width);
  const height = useStore((state) => state.height);
  const fits = useView((view) => view.fits);
  const ready = useStore((state) => state.panZoom !== null);
  const fitted = useRef<Viewport>(undefined);

  const fit = useEffectEvent(() => {
    const [first] = nodes;
    if (!first || width === 0) return;
    const bounds = boundsOf(nodes);
    const whole = getViewportForBounds(bounds, width, height, READABLE, 1, `${MARGIN}px`);
    const x = bounds.width * whole.zoom > width ? width / 2 - (first.position.x + (first.width ?? 0) / 2) * whole.zoom : whole.x;
    fitted.current = { x, y: Math.max(whole.y, MARGIN - bounds.y * whole.zoom), zoom: whole.zoom };
    void flow.setViewport(fitted.current);
  });
  // A camera that was moved, like nodes that were, is left alone.
  const refit = useEffectEvent(() => {
    const { x, y } = flow.getViewport();
    if (!fitted.current || Math.hypot(x - fitted.current.x, y - fitted.current.y) < 1) fit();
  });
  const reveal = useEffectEvent((id: string | undefined) => {
    const node = nodes.find((candidate) => candidate.id === id);
    if (!node || width === 0) return;
    const [box, { x, y, zoom }] = [boundsOf([node]), flow.getViewport()];
    const [left, top] = [box.x * zoom + x, box.y * zoom + y];
    const inSight = left > 0 && top > 0 && left + box.width * zoom < width && top + box.height * zoom < height;
    if (!inSight && !node.dragging) void flow.setCenter(box.x + box.width / 2, box.y + box.height / 2, { zoom, duration: 200 });
  });

  const selected = nodes.find((node) => node.selected)?.id;
  const active = nodes.findLast((node) => node.data.mark === "active")?.id;
  useEffect(() => fit(), [subject, fits, ready]);
  useEffect(() => refit(), [width, height]);
  useEffect(() => {
    if (Object.keys(editor.draft.positions).length === 0) refit();
  }, [structure]);
  useEffect(() => reveal(selected), [selected, structure, width]);
  useEffect(() => reveal(active), [active, subject, width, height]);
}
