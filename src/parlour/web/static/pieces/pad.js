// A pad takes a drawing from a finger, a mouse, a pen or the keyboard. Only a game that asks for one loads it.

import { announce } from "../speech.js";
import { _ } from "../words.js";
import { withStroke } from "./strokes.js";

const LAST = 999;
const [STEP, SMALL_STEP] = [50, 10];
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const FULL = _("The drawing is full. Undo something to make room.");

const onPaper = (number) => Math.min(Math.max(Math.round(number), 0), LAST);
const pads = new WeakMap();

// The form's input holds the drawing at every moment, so a stroke that is under way is handed in too.
class Pad {
  history = [];
  followed = null;
  shown = null;
  stroke = null; // While the pen is down: its points so far, what lay there before, and its pointer.
  pen = [500, 500];
  heldArrows = new Set();

  constructor(desk) {
    this.desk = desk;
    this.sheet = desk.querySelector(".parlour-sheet");
    const on = (type, act) => this.sheet.addEventListener(type, (event) => desk.closest("[data-frozen]") || act.call(this, event));
    on("pointerdown", this.onPointerDown);
    on("keydown", this.onKey);
    on("keyup", ({ key }) => this.heldArrows.delete(key));
    on("blur", () => this.stroke?.pointer === undefined && this.lift());
    on("blur", () => this.heldArrows.clear());
    desk.querySelector('[data-parlour-tool="undo"]').addEventListener("click", () => this.undo());
    desk.querySelector('[data-parlour-tool="clear"]').addEventListener("click", () => this.clear());
  }

  get input() {
    return this.desk.parentElement.querySelector("[data-parlour-points]");
  }

  get strokes() {
    return JSON.parse(this.input.value).strokes;
  }

  write(strokes) {
    this.input.value = JSON.stringify({ strokes });
    this.draw();
    this.input.dispatchEvent(new Event("input", { bubbles: true }));
  }

  // The page may have cleared or replaced the form, or put back what was drawn before a reload.
  followInput() {
    if (this.input === this.followed && this.input.value === this.shown) return;
    this.followed = this.input;
    this.lift();
    this.history = [];
    this.draw();
  }

  draw() {
    const paper = this.sheet.querySelector("svg");
    const { strokes } = this;
    while (paper.childElementCount > strokes.length) paper.lastElementChild.remove();
    strokes.forEach(({ points, colour, width }, at) => {
      const path = paper.children[at] ?? paper.appendChild(document.createElementNS(paper.namespaceURI, "path"));
      const wanted = { d: `M${points.join(" ")}h0`, "data-parlour-ink": `${colour}`, "data-parlour-nib": `${width}` };
      for (const [name, value] of Object.entries(wanted)) if (path.getAttribute(name) !== value) path.setAttribute(name, value);
    });
    this.shown = this.input.value;
    this.sayFull("");
  }

  sayFull(words) {
    this.sheet.querySelector(".parlour-pad-full").textContent = words;
  }

  putDown(point, pointer) {
    const chosen = (group) => Number(this.desk.querySelector(`${group} :checked`).value);
    this.stroke = { points: [], colour: chosen(".parlour-inks"), width: chosen(".parlour-nibs"), before: this.strokes, pointer };
    this.sheet.toggleAttribute("data-parlour-down", true);
    this.lead([point]);
  }

  lead(through) {
    const { points, colour, width, before } = this.stroke;
    const isNew = !points.length;
    points.push(...through.flat());
    const { parlourStrokes, parlourPoints } = this.input.dataset;
    const strokes = withStroke(before, { points, colour, width }, { mostStrokes: Number(parlourStrokes), mostPoints: Number(parlourPoints) });
    if (!strokes) {
      this.lift();
      return this.sayFull(FULL);
    }
    if (isNew) this.history.push(before);
    return this.write(strokes);
  }

  lift() {
    this.stroke = null;
    this.following?.abort();
    this.sheet.removeAttribute("data-parlour-down");
  }

  // What was drawn before a reload has no history, and goes a stroke at a time.
  undo() {
    this.lift();
    announce(this.history.length || this.strokes.length ? _("Undone.") : _("There is nothing to undo."));
    this.write(this.history.pop() ?? this.strokes.slice(0, -1));
  }

  clear() {
    this.lift();
    if (this.strokes.length) this.history.push(this.strokes);
    this.write([]);
    announce(_("The drawing is cleared. Undo brings it back."));
  }

  onPointerDown(event) {
    // A second finger draws nothing, but a pen takes over from the palm that came down before it.
    const isBusy = this.stroke?.pointer !== undefined && event.pointerType !== "pen";
    if (event.button !== 0 || isBusy) return;
    this.lift();
    // A redraw may move the pad, which would end a capture, so the pointer is followed everywhere.
    const { signal } = (this.following = new AbortController());
    const follow = (type, act) => addEventListener(type, (next) => next.pointerId === event.pointerId && act(next), { signal });
    follow("pointermove", (next) => {
      const passed = next.getCoalescedEvents?.() ?? [];
      if (this.desk.isConnected) this.lead((passed.length ? passed : [next]).map((each) => this.pointAt(each)));
    });
    for (const type of ["pointerup", "pointercancel"]) follow(type, () => this.lift());
    this.putDown(this.pointAt(event), event.pointerId);
  }

  pointAt({ clientX, clientY }) {
    const { left, top, width, height } = this.sheet.getBoundingClientRect();
    return [onPaper(((clientX - left) / width) * LAST), onPaper(((clientY - top) / height) * LAST)];
  }

  onKey(event) {
    const { key, ctrlKey, metaKey, altKey, shiftKey, repeat } = event;
    if ((ctrlKey || metaKey) && key === "z") this.undo();
    else if (ctrlKey || metaKey || altKey) return;
    else if (ARROWS[key]) this.movePen(key, shiftKey ? SMALL_STEP : STEP);
    else if (key !== " " && key !== "Enter") return;
    else if (!repeat) this.togglePen();
    // Or the key would also scroll the page, or press the button that has it as its `data-key`.
    event.preventDefault();
    event.stopPropagation();
  }

  // Two arrows that are held together go diagonally.
  movePen(key, step) {
    this.heldArrows.add(key);
    this.pen = this.pen.map((at, axis) => onPaper([...this.heldArrows].reduce((sum, held) => sum + ARROWS[held][axis] * step, at)));
    const [left, top] = this.pen.map((at) => `${Math.round(at / 10)}%`);
    Object.assign(this.sheet.querySelector(".parlour-pen").style, { left, top });
    if (this.stroke) this.lead([this.pen]);
    clearTimeout(this.telling);
    this.telling = setTimeout(announce, 400, _("The pen is {left} across and {top} down.", { left, top }));
  }

  togglePen() {
    if (this.stroke) this.lift();
    else this.putDown(this.pen);
    announce(this.stroke ? _("The pen is down.") : _("The pen is up."));
  }
}

function followInputs() {
  for (const desk of document.querySelectorAll(".parlour-pad-desk")) {
    if (!pads.has(desk)) pads.set(desk, new Pad(desk));
    pads.get(desk).followInput();
  }
}

followInputs();
for (const type of ["input", "parlour:update", "parlour:answer"]) document.addEventListener(type, followInputs);
// The event comes before the form is cleared.
document.addEventListener("reset", () => setTimeout(followInputs));
