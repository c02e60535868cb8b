// A tap or a key chooses a place on a map. That opens its question, and only a button there makes a move.

import { toast } from "../speech.js";
import { VIEW, watchPanning, zoomStep } from "./panning.js";

const REACH = 44; // How many pixels a tap may be from the middle of its place.
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const ZOOMS = { "+": 1, "=": 1, "-": -1, 0: -99 };

const asksOf = (view) => [...view.parentElement.querySelectorAll(".parlour-ask")];
const placeOf = (ask) => document.getElementById(ask.dataset.parlourPlace);
const viewOf = (element) => element.closest(".parlour-map")?.querySelector(VIEW);

export function watchMaps() {
  watchPanning();
  document.addEventListener("click", onClick);
  // In the capturing phase, so that a key does not also press a `data-key`.
  document.addEventListener("keydown", onKey, true);
  document.addEventListener("parlour:before-update", ({ detail: { region } }) => {
    const answering = document.activeElement.closest(".parlour-ask");
    const view = answering && viewOf(answering);
    queueMicrotask(() => {
      // Patching keeps `open`, and no other attribute that we set.
      for (const ask of region.querySelectorAll(".parlour-ask[open]")) placeOf(ask).setAttribute("aria-expanded", "true");
      if (answering && !answering.isConnected) (placeOf(answering) ?? view).focus({ preventScroll: true });
    });
  });
}

function choose(view, place) {
  for (const ask of asksOf(view)) {
    const isChosen = ask.toggleAttribute("open", placeOf(ask) === place);
    placeOf(ask).setAttribute("aria-expanded", isChosen);
    if (!isChosen) continue;
    ask.querySelector("button").focus({ preventScroll: true });
    ask.scrollIntoView({ block: "nearest" });
  }
}

function cancel(view) {
  const place = view.querySelector('[aria-expanded="true"]');
  choose(view, null);
  place?.focus({ preventScroll: true });
}

function onClick({ target, detail, clientX: x, clientY: y }) {
  if (target.closest("[data-parlour-cancel]")) return cancel(viewOf(target));
  const view = target.closest(VIEW);
  if (!view || view.closest("[data-frozen]")) return;
  const hit = target.closest(`${VIEW} [role="button"]`);
  // A cell is large, so a corner or an edge that is nearer than its middle comes first.
  const isExact = hit && (!detail || !hit.matches(".parlour-cell"));
  const place = isExact ? hit : (least(asksOf(view).map(placeOf), (each) => distance(each, x, y), REACH) ?? hit);
  const wasAsking = view.querySelector('[aria-expanded="true"]');
  choose(view, place);
  if (!place && !wasAsking && view.dataset.parlourWhy) toast(view.dataset.parlourWhy);
}

function onKey(event) {
  const { target, key } = event;
  const view = viewOf(target);
  if (!view || event.altKey || event.ctrlKey || event.metaKey || view.closest("[data-frozen]")) return;
  const place = target.closest(`${VIEW} g[tabindex]`);
  if (key === "Escape") cancel(view);
  else if (event.repeat && key === "Enter"); // The key that chose a place must not answer its question too.
  else if (!view.contains(target)) return;
  else if (key in ZOOMS) zoomStep(view, ZOOMS[key]);
  else if (key in ARROWS && event.shiftKey) view.scrollBy(...ARROWS[key].map((way) => way * 60));
  else if (key in ARROWS && asksOf(view).length) goOn(view, place, ...ARROWS[key]);
  else if (["Enter", " "].includes(key) && place) choose(view, place);
  else return;
  event.preventDefault();
  event.stopPropagation();
}

// Left and right go in reading order, which reaches every place. Up and down go to the nearest that way.
function goOn(view, from, across, down) {
  const places = asksOf(view).map(placeOf);
  const { x, y } = from ? middleOf(from) : {};
  let next;
  if (!from) next = places[0];
  else if (!places.includes(from)) next = least(places, (each) => distance(each, x, y));
  else if (across) next = places.at((places.indexOf(from) + across) % places.length);
  else next = least(places.filter((each) => (middleOf(each).y - y) * down > 1), (each) => distance(each, x, y) + Math.abs(middleOf(each).x - x));
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

// Each place is drawn about its own origin. Not `getScreenCTM`, which in some browsers ignores the zoom.
function middleOf(place) {
  const [box, { x, y, width, height }] = [place.ownerSVGElement.getBoundingClientRect(), place.ownerSVGElement.viewBox.baseVal];
  const scale = Math.min(box.width / width, box.height / height);
  const { e, f } = place.transform.baseVal[0].matrix;
  return { x: box.x + box.width / 2 + (e - x - width / 2) * scale, y: box.y + box.height / 2 + (f - y - height / 2) * scale };
}

const distance = (place, x, y) => Math.hypot(middleOf(place).x - x, middleOf(place).y - y);

function least(places, costOf, limit = Infinity) {
  const costs = places.map(costOf);
  return places[costs.indexOf(Math.min(limit, ...costs))];
}
