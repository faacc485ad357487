// Calls to the back end.

import { stored, whenShown } from "./page.js";

const PATIENCE_MS = 10_000;
const GATEWAY_TROUBLE = [502, 504];
const SEND_AGAIN = [409, 429, 503];

/** With no `status` there was no answer, and the server may or may not have acted on the request. */
class Failure extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
    this.isTemporary = !status || SEND_AGAIN.includes(status);
  }
}

async function call(path, options, patience = PATIENCE_MS, request = new AbortController()) {
  const timer = setTimeout(() => request.abort(), patience);
  let response, reply;
  try {
    response = await fetch(`/api${path}`, { ...options, signal: request.signal });
    reply = await response.json();
  } catch {
    if (request.signal.aborted) throw new Failure("The server is slow to answer.");
  } finally {
    clearTimeout(timer);
  }
  if (!reply || GATEWAY_TROUBLE.includes(response.status)) throw new Failure("Connection lost.");
  if (!response.ok) throw new Failure(reply.detail, response.status);
  return reply;
}

export const get = (path, patience) => call(path, {}, patience);

/** `request` is an AbortController, to give up with. */
export function post(path, body = {}, request) {
  const headers = { "Content-Type": "application/json" };
  return call(path, { method: "POST", headers, body: JSON.stringify(body) }, PATIENCE_MS, request);
}

export const newKey = () => [...crypto.getRandomValues(new Uint32Array(3))].map((n) => n.toString(36).padStart(7, "0")).join("");

// One key for each visit to a page, so that asking twice for a game gives the same one.
let startKey;
whenShown(() => (startKey = newKey()));

/** Ask `path` for a new game, and go to its page, which points out `cell` (an index, or start-index) if there is one. */
export async function openGame(path, body, cell) {
  const game = await post(path, { ...body, key: startKey });
  location.assign(`/games/${game.id}${cell === undefined ? "" : `#${cell}`}`);
}

export const playerName = stored("name");
export const named = (body) => ({ ...body, name: playerName.get() || undefined });
