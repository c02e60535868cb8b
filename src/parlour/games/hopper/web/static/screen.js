// The big screen. It reads the same feed as any other FairHopper screen.

import { parse } from "../patch.js";
import { keepConnected } from "../socket.js";
import { announce } from "../speech.js";
import { _, ngettext } from "../words.js";
import { Course, colourOf } from "./course.js";
import { leave, leaveIfGone, ownId, pick, productsOnOffer, startHand } from "./hand.js";

const LISTED = 8;
const WINNERS = 3;
const VERDICT_MS = 3500;
const FEED_MS = 400;

const byId = (id) => document.getElementById(id);
const course = new Course(byId("course"));
const prize = byId("prize");

let dump;
let hiding;

function make(tag, ...children) {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

function showField() {
  if (!dump) return;
  const goal = dump.destination.position;
  const toGo = ({ position }) => Math.abs(goal.x - position.x) + Math.abs(goal.y - position.y);
  const racers = dump.players.toSorted((a, b) => b.active - a.active || toGo(a) - toGo(b) || a.move_count - b.move_count);
  course.show(dump, racers, ownId());

  const racing = racers.filter(({ active }) => active);
  const own = racers.find(({ id }) => id === ownId());
  const listed = racing.slice(0, LISTED);
  if (own?.active && !listed.includes(own)) listed[LISTED - 1] = own;
  byId("field-size").textContent = racing.length ? ngettext("{n} racing", "{n} racing", racing.length) : "";
  byId("nobody").hidden = racing.length > 0;
  byId("standings").hidden = racing.length === 0;
  byId("standings").tBodies[0].replaceChildren(
    ...listed.map((racer) => {
      const name = Object.assign(make("th", make("bdi", racer.name)), { scope: "row" });
      const row = make("tr", name, make("td", toGo(racer)), make("td", racer.move_count));
      row.style.setProperty("--colour", colourOf(racer.id));
      row.toggleAttribute("data-own", racer === own);
      return row;
    }),
  );
  if (own && !own.active) leave(_("You stood still too long, and are out."));
  else if (!own && ownId()) leaveIfGone();
}

function showPrize(clock, title, note, items = []) {
  clearTimeout(hiding);
  byId("prize-clock").textContent = clock;
  byId("prize-title").textContent = title;
  byId("prize-note").textContent = note;
  byId("prize-list").replaceChildren(...items.map((item) => make("li", item)));
  prize.hidden = false;
  announce(`${title}. ${note}`);
}

function pickButton(product, place) {
  const key = place < 9 ? [Object.assign(make("kbd", place + 1), { ariaHidden: "true" })] : [];
  const button = make("button", ...key, product.name);
  return Object.assign(button, { className: "button brass", title: product.description ?? "", onclick: () => pick(product) });
}

const isChoosing = () => !prize.hidden && prize.querySelector("button") !== null;

function offerPrizes(clock, name, products) {
  if (isChoosing()) return void (byId("prize-clock").textContent = clock);
  showPrize(clock, _("{name}, you made it", { name }), _("Pick a prize, quickly."), products.map(pickButton));
  prize.focus();
}

const handlers = {
  game_dump(data) {
    dump = data;
    showField();
  },

  product_purchase_start({ player, products, timeout }) {
    if (player.id === ownId()) return offerPrizes(Math.ceil(timeout), player.name, products);
    const items = products.map(({ name }) => make("span", name));
    showPrize(Math.ceil(timeout), _("{name} has arrived", { name: player.name }), _("The race stands still while they pick a prize."), items);
  },

  product_purchase_timer_tick({ time_left }) {
    byId("prize-clock").textContent = time_left;
  },

  product_purchase_done({ player, product }) {
    if (player.id === ownId()) leave(product ? _("You won: {prize}.", { prize: product.name }) : _("Too slow to pick, so you are out."));
    if (product) {
      leave(_("{name} won that round.", { name: player.name }));
      showPrize("★", _("{name} wins: {prize}", { name: player.name, prize: product.name }), _("The next racer to join opens a new round."));
      const winners = byId("winners").querySelector("ul");
      winners.prepend(make("li", make("bdi", player.name), make("span", product.name)));
      winners.children[WINNERS]?.remove();
      byId("winners").hidden = false;
    } else {
      showPrize("", _("{name} picked nothing", { name: player.name }), _("The race is on again!"));
    }
    hiding = setTimeout(() => (prize.hidden = true), product ? VERDICT_MS : VERDICT_MS / 3);
  },
};

const { connectAfresh } = keepConnected(`${document.body.dataset.root}/hopper/feed`, {
  onMessage: ({ message, data }) => handlers[message]?.(data),
  onLost: () => (prize.hidden ||= !isChoosing()), // A countdown that is still running is announced again.
  onAgain: showMissedWinners,
  whileLost: _("Reconnecting… The race is kept."),
});

// The feed tells of a winner only as they win.
async function showMissedWinners() {
  const html = await fetch(location.href).then((reply) => reply.text()).catch(() => "");
  const fresh = parse(html).getElementById("winners");
  if (fresh) byId("winners").replaceWith(fresh);
}

// The winner has only seconds, so a feed that says nothing of their arrival is not waited for.
async function makeSureOfPrizes({ detail: { name } }) {
  await new Promise((resolve) => setTimeout(resolve, FEED_MS));
  if (isChoosing() || !ownId()) return;
  connectAfresh();
  const products = await productsOnOffer();
  if (products && !isChoosing() && ownId()) offerPrizes("", name, products);
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.altKey || event.metaKey || prize.hidden) return;
  prize.querySelectorAll("button")[event.key - 1]?.click();
});
byId("main").addEventListener("race:entered", () => {
  prize.hidden = true;
  showField();
});
byId("main").addEventListener("race:arrived", makeSureOfPrizes);
byId("main").addEventListener("race:left", () => (prize.hidden ||= isChoosing()));
startHand(byId("course"));
