// Makes part of the page equal to fresh HTML, and keeps focus, typed text and what is unfolded.

import { drawClocks } from "./clock.js";
import { announce, sayings } from "./speech.js";

// The browser or our script sets these, so the server's HTML has no say in them.
const OURS = new Set(["style", "open", "data-playing"]);

export function patch(region, fresh) {
  const said = sayings(region);
  const hadFocus = region.contains(document.activeElement);
  const oldLanding = region.querySelector("[data-focus]");
  document.dispatchEvent(new CustomEvent("parlour:before-update", { detail: { region } }));
  patchChildren(region, fresh, new Map([...region.querySelectorAll("[id]")].reverse().map((each) => [identity(each), each])));
  drawClocks();
  const landing = region.querySelector("[data-focus]");
  const isLost = hadFocus && !region.contains(document.activeElement);
  // Or, when a game ends, "Play again" would lie behind a board's worth of dead buttons.
  const isIdle = landing && landing !== oldLanding && document.activeElement.matches('body, #main, .board [aria-disabled="true"]');
  if (isLost || isIdle) (landing ?? document.getElementById("main")).focus({ preventScroll: true });
  const news = sayings(region).filter((text) => !said.includes(text));
  if (news.length) announce(news.join(" "));
}

export function parse(html) {
  return Object.assign(document.createElement("template"), { innerHTML: html }).content;
}

// Not `.id`, which in a form may be a field of that name.
const identity = (node) => `${node.nodeName} ${node.getAttribute?.("id") ?? ""}`;

// `named` has the old elements with an id that are yet to be used. They may come from anywhere.
function patchChildren(parent, fresh, named) {
  const spare = new Map();
  for (const node of parent.childNodes) {
    if (!spare.has(identity(node))) spare.set(identity(node), []);
    spare.get(identity(node)).push(node);
  }
  const wanted = [...fresh.childNodes].map((node) => {
    const key = identity(node);
    let old = spare.get(key)?.shift();
    if (old?.parentNode !== parent) old = named.get(key);
    named.delete(key);
    if (!old && node.querySelector?.("[id]") && !node.hasAttribute("data-keep")) old = document.importNode(node);
    if (!old) return node;
    if (old.parentNode !== parent) old.remove(); // Or its last parent might use it too.
    patchNode(old, node, named);
    return old;
  });
  for (const nodes of spare.values()) for (const node of nodes) if (node.parentNode === parent) node.remove();
  // Moving a node takes its focus away, so the others move round the one that has it.
  let next = null;
  for (const node of wanted.reverse()) {
    const stays = node.parentNode === parent && (node.nextSibling === next || node.contains(document.activeElement));
    if (!stays) parent.insertBefore(node, next);
    next = node;
  }
}

function patchNode(node, fresh, named) {
  if (node.nodeType !== Node.ELEMENT_NODE) {
    if (node.nodeValue !== fresh.nodeValue) node.nodeValue = fresh.nodeValue;
    return;
  }
  if (node.hasAttribute("data-keep") && fresh.hasAttribute("data-keep")) return;
  const field = node instanceof HTMLInputElement && [node.name, node.type, node.getAttribute("value")].join();
  for (const { name } of [...node.attributes]) {
    if (!fresh.hasAttribute(name) && !OURS.has(name)) node.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (node.getAttribute(name) !== value && !OURS.has(name)) node.setAttribute(name, value);
  }
  // An input that now asks something else must not keep the answer to what it asked before.
  if (field && field !== [node.name, node.type, node.getAttribute("value")].join()) {
    node.checked = node.defaultChecked;
    if (!["checkbox", "radio", "file"].includes(node.type)) node.value = node.defaultValue;
  }
  patchChildren(node, fresh, named);
}
