// Calls to the back end.

import { stored } from "./page.js";

const PATIENCE_MS = 10_000;
const GONE = 404;
const GATEWAY_TROUBLE = [502, 503, 504];

/** The server gave no answer. It may or may not have acted on the request. */
export class Unreachable extends Error {
  message = "The server cannot be reached. Try again in a moment.";
}

export class Refused extends Error {
  constructor(status, reason) {
    super(reason);
    this.status = status;
  }
}

async function call(path, options, patience = PATIENCE_MS) {
  let response, reply;
  try {
    response = await fetch(`/api${path}`, { ...options, signal: AbortSignal.timeout(patience) });
    reply = await response.json();
  } catch {
    throw new Unreachable();
  }
  if (GATEWAY_TROUBLE.includes(response.status)) throw new Unreachable();
  if (!response.ok) throw new Refused(response.status, reply.detail);
  return reply;
}

export const get = (path, patience) => call(path, {}, patience);

/** Null if the server no longer has it. */
export const findGame = (id) => get(`/games/${id}`).catch((error) => (error.status === GONE ? null : Promise.reject(error)));

export const post = (path, body = {}) =>
  call(path, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });

export const playerName = stored("name");

/** Ask `path` for a new game, and go to its page, which points out `cell` (an index, or start-index) if there is one. */
export async function openGame(path, body, cell) {
  const game = await post(path, body);
  location.assign(`/games/${game.id}${cell === undefined ? "" : `#${cell}`}`);
}

export const named = (body) => ({ ...body, name: playerName.get() || undefined });
