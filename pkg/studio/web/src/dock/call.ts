// The live call. It lives outside the Run panel, so that it goes on under any tab.
import { create } from "zustand";
import { openSocket } from "../api/client";
import type { CallEvent } from "../api/types";
import { marksOf, setMarks } from "../canvas/marks";
import { useAnalysis } from "../document/analysis";
import { editor } from "../document/store";
import { compact, parse, type Json } from "../json/value";

interface Call {
  socket?: WebSocket;
  events: CallEvent[];
  ready?: CallEvent;
  status?: CallEvent;
  /** False once the document differs from the running one in more than postures and grounds. */
  current: boolean;
}

export const useCall = create<Call>(() => ({ events: [], current: true }));

function post(message: object): void {
  const { socket } = useCall.getState();
  if (socket?.readyState === WebSocket.OPEN) socket.send(compact(message));
}

export const send = (event: Json): void => post({ event });

export function startCall(): void {
  hangUp();
  const socket = openSocket("run");
  useCall.setState({ socket, events: [], current: true }, true);
  socket.onopen = () => void editor.finishedText().then((text) => post({ text }));
  socket.onmessage = ({ data }: MessageEvent<string>) => receive(parse(data) as unknown as CallEvent);
  socket.onclose = () => receive({ type: "end", reason: "the connection closed" });
}

export function hangUp(): void {
  const { socket } = useCall.getState();
  if (socket) Object.assign(socket, { onmessage: null, onclose: null }).close();
  useCall.setState({ socket: undefined });
  setMarks("Run", undefined);
}

function receive(event: CallEvent): void {
  if (event.type === "status") {
    useCall.setState({ status: event });
    setMarks("Run", marksOf(event));
  } else if (event.type === "revision") {
    useCall.setState({ current: event.current });
  } else {
    useCall.setState(({ events, ready }) => ({ events: [...events, event], ready: event.type === "ready" ? event : ready }));
    if (event.type === "end") hangUp();
  }
}

useAnalysis.subscribe(({ text }, old) => text !== old.text && post({ text }));
