// Racing by hand, through the routes that a bot uses.

import { _ } from "../words.js";

const KEYS = { ArrowLeft: "left", ArrowRight: "right", ArrowUp: "up", ArrowDown: "down" };
const AHEAD = 4; // Presses that may wait for an answer. More would carry a racer past its turning.
const SWIPE = 24; // Pixels a step.
const KEPT = "parlour-racer";

const [room, form, name, pad, status] = ["main", "enter", "racer-name", "pad", "hand-status"].map((id) => document.getElementById(id));

let racer = null; // { id, feedId, goal, name }
let presses = [];

export const ownId = () => racer?.feedId;

// The protocol answers in English, so the page has its own words for what a person can meet.
function wordsFor({ code, detail }) {
  const words = {
    bad_name: _("A name has 1 to 40 visible characters."),
    busy: _("The server is busy. Try again in a moment."),
    locked: _("A racer has arrived, and the race is locked while they pick a prize."),
    rate_limited: _("Too many requests. Try again in a moment."),
    table_full: _("The race is full."),
  };
  return words[code] ?? detail;
}

async function post(path, body) {
  try {
    const reply = await fetch(document.body.dataset.root + path, { method: "POST", body: JSON.stringify(body) });
    const answer = await reply.json();
    return { ...answer, detail: reply.ok ? "" : wordsFor(answer), code: reply.status, headers: reply.headers };
  } catch {
    return { code: 0, detail: _("The server is away. Try again in a moment.") };
  }
}

function become(next, message) {
  const hadFocus = document.activeElement.closest(".race-hand, .race-prize");
  racer = next;
  sessionStorage.setItem(KEPT, JSON.stringify(next));
  room.toggleAttribute("data-racing", Boolean(next));
  form.hidden = Boolean(next);
  pad.hidden = !next;
  status.textContent = message;
  if (next) name.value = next.name;
  if (hadFocus) (next ? pad : form.querySelector("button")).focus({ preventScroll: true });
}

export function leave(message) {
  if (!racer) return;
  become(null, message);
  room.dispatchEvent(new Event("race:left"));
}

function wayFrom(position) {
  const [right, down] = [racer.goal.x - position.x, racer.goal.y - position.y];
  const steps = { x: Math.abs(right), y: Math.abs(down) };
  if (!right && !down) return _("You are there. Pick a prize!");
  if (!down) return right < 0 ? _("The star is {x} left.", steps) : _("The star is {x} right.", steps);
  if (!right) return down < 0 ? _("The star is {y} up.", steps) : _("The star is {y} down.", steps);
  if (right < 0) return down < 0 ? _("The star is {x} left and {y} up.", steps) : _("The star is {x} left and {y} down.", steps);
  return down < 0 ? _("The star is {x} right and {y} up.", steps) : _("The star is {x} right and {y} down.", steps);
}

async function enter(event) {
  event.preventDefault();
  if (form.ariaBusy === "true") return;
  form.ariaBusy = "true";
  const reply = await post("/game", { player_name: name.value });
  form.ariaBusy = "false";
  if (reply.code !== 200) return void (status.textContent = reply.detail);
  become({ id: reply.player.id, feedId: reply.headers.get("feed-id"), goal: reply.destination.position, name: reply.player.name }, "");
  status.textContent = wayFrom(reply.player.position);
  scrollTo(0, 0);
  room.dispatchEvent(new Event("race:entered"));
}

async function move(direction) {
  if (!racer || presses.length >= AHEAD || presses.push(direction) > 1) return;
  for (const moving = racer; presses.length; presses.shift()) {
    const { code, player, detail } = await post(`/player/${moving.id}/move/${presses[0]}`);
    if (racer !== moving) break;
    if (code === 403) leave(_("You are out of this race."));
    else if (code !== 423) status.textContent = player ? wayFrom(player.position) : code === 409 ? _("Bump! Go round it.") : detail;
    if (code === 200) room.dispatchEvent(new CustomEvent("race:arrived", { detail: racer }));
    if (code !== 201 && code !== 409) break;
  }
  presses = [];
}

export async function productsOnOffer() {
  const reply = await fetch(`${document.body.dataset.root}/products`).catch(() => null);
  return reply?.ok && (await reply.json()).products;
}

export async function pick(product) {
  const reply = await post(`/player/${racer.id}/product/purchase`, { product_id: product.id });
  if (reply.code === 200) leave(_("You won: {prize}.", { prize: product.name }));
  else if (reply.code === 403) leave(_("Too slow to pick, so you are out."));
  else if (racer) status.textContent = reply.detail;
}

function watchKeys() {
  document.addEventListener("keydown", (event) => {
    if (!racer || !KEYS[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    if (!event.repeat || !presses.length) move(KEYS[event.key]);
  });
}

function watchPad() {
  let held;
  const repeat = (direction, wait) => {
    held = setTimeout(() => {
      if (!presses.length) move(direction);
      if (racer) repeat(direction, 90);
    }, wait);
  };
  for (const button of pad.children) {
    const { direction } = button.dataset;
    button.onpointerdown = () => {
      clearTimeout(held);
      move(direction);
      repeat(direction, 350);
    };
    button.onclick = ({ detail }) => detail || move(direction); // With no pointer: a key, or a screen reader.
    button.oncontextmenu = (event) => event.preventDefault();
  }
  for (const end of ["pointerup", "pointercancel", "blur"]) addEventListener(end, () => clearTimeout(held));
}

function watchSwipes(canvas) {
  let from;
  canvas.onpointerdown = (event) => (from = event);
  canvas.onpointermove = (event) => {
    if (!from || !event.buttons) return;
    const [across, down] = [event.clientX - from.clientX, event.clientY - from.clientY];
    if (Math.hypot(across, down) < SWIPE) return;
    from = event;
    if (Math.abs(across) > Math.abs(down)) move(across < 0 ? "left" : "right");
    else move(down < 0 ? "up" : "down");
  };
}

export function startHand(canvas) {
  form.addEventListener("submit", enter);
  watchKeys();
  watchPad();
  watchSwipes(canvas);
  const kept = JSON.parse(sessionStorage.getItem(KEPT));
  if (kept) become(kept, _("Carry on."));
}

// For a racer whom the feed no longer shows: its dump may simply be older than the join.
export async function leaveIfGone() {
  const asked = racer;
  const reply = await fetch(`${document.body.dataset.root}/player/${asked.id}`).catch(() => null);
  if (reply?.status === 403 && racer === asked) leave(_("That race is over."));
}
