// Keeps a region up to date over a socket, and connects again for as long as it takes.

import { readChanges } from "./changes.js";
import { noteRoundTrip, stopClocksAfresh } from "./clock.js";
import { parse, patch } from "./patch.js";
import { pressEnded } from "./presses.js";
import { keepConnected } from "./socket.js";
import { tellOf } from "./stops.js";
import { _, number } from "./words.js";

// Only a script that is not one of ours could want the view, which is half of what changes.
const isOurs = ({ src }) => src.startsWith(new URL(".", import.meta.url).href);

const SOCKET_PATIENCE = 500;
const senders = new Map(); // By the address that a match's forms post to.
const unanswered = new Map(); // By key.

export function goLive(region) {
  let chips;
  // What it shows goes with a guest who signs in, so the browser's next cookie may open it again.
  const followsSignIn = region.hasAttribute("data-follows-sign-in");

  const { send } = keepConnected(region.dataset.live, {
    hello: () => ({ type: "hello", html: true, chat: region.hasAttribute("data-hears-chat"), after: region.dataset.seq ? Number(region.dataset.seq) : undefined }),
    flags: [window.DecompressionStream && "parts", [...document.scripts].every(isOurs) && "viewless"],
    readChanges,
    onMessage: receive,
    onLost: () => region.removeAttribute("data-connected"),
    whileLost: _("Reconnecting… Nothing is lost."),
    patience: followsSignIn ? 4 : 0,
  });

  const action = region.dataset.live.replace(/\/api(\/matches\/\w+)\/live$/, "$1");
  senders.set(action, (message) => region.hasAttribute("data-connected") && send(message));

  async function receive(message) {
    await pressEnded();
    unanswered.get(message.key)?.(message);
    if (message.type === "chat") return region.dispatchEvent(new CustomEvent("parlour:chat", { detail: message, bubbles: true }));
    if (message.code === "bad_token" && followsSignIn) return;
    if (message.type === "error") return message.key ? undefined : tellOf(message);
    if (message.html !== undefined) patch(region, parse(message.html));
    if (message.seq !== undefined) region.dataset.seq = message.seq;
    if (message.title) document.title = message.title;
    if (message.chips && String(message.chips) !== chips) {
      if (chips !== undefined || message.chips[1]) showChips();
      chips = String(message.chips);
    }
    region.setAttribute("data-connected", "");
    for (const event of message.events ?? []) play(region, event);
    region.dispatchEvent(new CustomEvent("parlour:update", { detail: message, bubbles: true }));
  }
}

// Tries a move on the socket, which costs the server less than a request does. With no outcome, post
// it: that gives a refusal in full, and the key keeps the move from counting twice.
export async function tryOnSocket(action, fields) {
  const key = fields.get("_key");
  if (!senders.get(action)?.({ type: "form", key, fields: [...fields] })) return null;
  const began = performance.now();
  const reply = await new Promise((resolve) => {
    unanswered.set(key, resolve);
    setTimeout(resolve, SOCKET_PATIENCE, {});
  });
  unanswered.delete(key);
  noteRoundTrip(performance.now() - began);
  if (reply.type === "update") return { ok: true, answer: { message: "" } };
  return reply.code === "rules_error" ? { ok: false, answer: reply } : null; // A bug is not set off twice.
}

// Where forms get through and sockets do not, as behind some proxies, a move still shows.
export async function refreshIfOffline() {
  const region = document.querySelector("[data-live][data-seq]:not([data-connected])");
  if (!region) return;
  const options = { headers: { accept: "text/html" }, signal: AbortSignal.timeout(5000) };
  const html = await fetch(location.href, options).then((reply) => reply.text()).catch(() => "");
  await pressEnded();
  const fresh = parse(html).querySelector("[data-live]");
  if (!fresh || region.hasAttribute("data-connected")) return;
  stopClocksAfresh();
  patch(region, fresh);
  await showChips();
}

function play(region, event) {
  for (const element of region.querySelectorAll(`[data-on~="${CSS.escape(event.type)}"]`)) {
    element.removeAttribute("data-playing");
    element.getBoundingClientRect(); // Forces a layout, so that the animation starts over.
    element.setAttribute("data-playing", event.type);
  }
  region.dispatchEvent(new CustomEvent("parlour:event", { detail: event, bubbles: true }));
}

async function showChips() {
  const reply = await fetch(`${document.body.dataset.root}/api/me`).catch(() => null);
  if (!reply?.ok) return;
  const { chips } = await reply.json();
  for (const purse of document.querySelectorAll("[data-chips]")) {
    purse.dataset.chips = chips;
    purse.textContent = number(chips);
  }
}
