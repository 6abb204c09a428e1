import { compact, parse } from "../json/value";

const ROOT = "/studio/api/";

async function send(name: string, body?: object, signal?: AbortSignal): Promise<Response> {
  const request = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: compact(body) };
  const response = await fetch(name.startsWith("/") ? name : ROOT + name, { ...request, signal }).catch((cause: unknown) => {
    throw new Error("The Studio's server does not answer. Is adk-run studio still running?", { cause });
  });
  if (response.ok) return response;
  throw new Error(((await response.json()) as { error: string }).error);
}

/** Asks the server: a POST if there is a body, and otherwise a GET. */
export async function ask<T>(name: string, body?: object, signal?: AbortSignal): Promise<T> {
  return parse(await (await send(name, body, signal)).text()) as T;
}

export const askForFile = async (name: string, body: object): Promise<Blob> => (await send(name, body)).blob();

export const openSocket = (name: string): WebSocket => new WebSocket(`ws://${location.host}${ROOT}${name}`);

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
