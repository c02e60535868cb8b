// Draws the board: whole for the room, or close up round one's own racer.

const TRAIL = 48;
const NAMED = 24;
const CLOSE_UP = 21; // Cells across, when the whole board would be too small to steer on.
const STEERABLE = 16; // Pixels a cell.
const [FELT, RIM, STONE, BRASS, CREAM, NIGHT] = ["#1d4535", "#553722", "#7fa08c", "#e5b85c", "#fbf1dc", "#0e241b"];

export const colourOf = (id) => `hsl(${parseInt(id.slice(0, 6), 16) % 360} 90% 74%)`;

export class Course {
  #canvas;
  #pen;
  #trails = new Map();
  #scene = null;
  #frame = 0;

  constructor(canvas) {
    this.#canvas = canvas;
    this.#pen = canvas.getContext("2d");
    new ResizeObserver(() => this.#redraw()).observe(canvas);
  }

  // `racers` are in the order of the standings.
  show(dump, racers, ownId) {
    const trails = new Map();
    for (const { id, position } of racers) {
      const trail = this.#trails.get(id) ?? [];
      if (trail.at(-1)?.x !== position.x || trail.at(-1)?.y !== position.y) trail.push(position);
      trails.set(id, trail.slice(-TRAIL));
    }
    this.#trails = trails;
    this.#scene = { dump, racers, own: racers.find(({ id }) => id === ownId) };
    this.#redraw();
  }

  #redraw() {
    cancelAnimationFrame(this.#frame);
    if (this.#scene) this.#frame = requestAnimationFrame(() => this.#draw(this.#scene));
  }

  #draw({ dump, racers, own }) {
    const [pen, { clientWidth: width, clientHeight: height }] = [this.#pen, this.#canvas];
    Object.assign(this.#canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.lineCap = pen.lineJoin = "round";
    const view = viewOf(dump.board, width, height, own?.position);
    drawBoard(pen, view, dump);
    for (const racer of racers.toReversed()) drawTrail(pen, view, racer, this.#trails.get(racer.id));
    drawStar(pen, view, dump.destination.position);
    for (const racer of racers.toReversed()) drawRacer(pen, view, racer, racer === own);
    drawNames(pen, view, new Set([...(own ? [own] : []), ...racers.slice(0, NAMED)]));
  }
}

function viewOf(board, width, height, focus) {
  const margin = 12;
  let cell = Math.min((width - 2 * margin) / board.width, (height - 2 * margin) / board.height);
  if (focus && cell < STEERABLE) cell = Math.max(STEERABLE, Math.min(width, height) / CLOSE_UP);
  const offset = (room, cells, at) => {
    const spare = room - cells * cell;
    if (!focus || spare >= 0) return spare / 2;
    return clamp(room / 2 - (at + 0.5) * cell, spare - margin, margin);
  };
  const [left, top] = [offset(width, board.width, focus?.x), offset(height, board.height, focus?.y)];
  const middle = ({ x, y }) => [left + (x + 0.5) * cell, top + (y + 0.5) * cell];
  const type = Math.max(12, Math.min(width, height) / 52);
  return { cell, left, top, width, height, middle, type, radius: Math.max(cell * 0.38, type * 0.36) };
}

const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

function drawBoard(pen, { cell, left, top }, { board, layers }) {
  const [width, height] = [board.width * cell, board.height * cell];
  pen.fillStyle = RIM;
  pen.beginPath();
  pen.roundRect(left - 8, top - 8, width + 16, height + 16, 10);
  pen.fill();
  pen.fillStyle = FELT;
  pen.fillRect(left, top, width, height);
  pen.fillStyle = cell > 12 ? "#ffffff1c" : "#ffffff0b";
  for (let x = 1; x < board.width; x++) pen.fillRect(left + x * cell - 0.5, top, 1, height);
  for (let y = 1; y < board.height; y++) pen.fillRect(left, top + y * cell - 0.5, width, 1);
  pen.fillStyle = STONE;
  pen.beginPath();
  for (const { position } of layers.find(({ name }) => name === "obstacles").objects) {
    const [x, y] = [left + (position.x + 0.06) * cell, top + (position.y + 0.06) * cell];
    pen.roundRect(x, y, cell * 0.88, cell * 0.88, cell * 0.16);
  }
  pen.fill();
}

// A star that is out of sight waits at the edge, hollow, to show the way.
function drawStar(pen, { cell, width, height, middle, type }, position) {
  const size = Math.max(cell * 0.5, type * 0.8);
  const [trueX, trueY] = middle(position);
  const [x, y] = [clamp(trueX, size, width - size), clamp(trueY, size, height - size)];
  const glow = pen.createRadialGradient(x, y, 0, x, y, size * 4);
  glow.addColorStop(0, `${BRASS}66`);
  glow.addColorStop(1, `${BRASS}00`);
  pen.fillStyle = glow;
  pen.fillRect(x - size * 4, y - size * 4, size * 8, size * 8);
  pen.beginPath();
  for (let point = 0; point < 10; point++) {
    const [reach, angle] = [point % 2 ? size * 0.45 : size, (point * Math.PI) / 5];
    pen.lineTo(x + reach * Math.sin(angle), y - reach * Math.cos(angle));
  }
  pen.closePath();
  Object.assign(pen, { fillStyle: BRASS, strokeStyle: BRASS, lineWidth: 2 });
  if (x === trueX && y === trueY) pen.fill();
  else pen.stroke();
}

function drawTrail(pen, { middle, radius }, racer, trail) {
  Object.assign(pen, { strokeStyle: colourOf(racer.id), lineWidth: radius * 0.6 });
  // Overlaid strokes of falling length, so that the trail fades towards its tail.
  pen.globalAlpha = racer.active ? 0.22 : 0.07;
  for (const length of [TRAIL, TRAIL / 2, TRAIL / 4]) {
    pen.beginPath();
    for (const position of trail.slice(-length)) pen.lineTo(...middle(position));
    pen.stroke();
  }
  pen.globalAlpha = 1;
}

function drawRacer(pen, { middle, radius }, racer, isOwn) {
  pen.globalAlpha = racer.active ? 1 : 0.35;
  pen.beginPath();
  pen.arc(...middle(racer.position), radius, 0, 2 * Math.PI);
  Object.assign(pen, { fillStyle: colourOf(racer.id), strokeStyle: isOwn ? CREAM : NIGHT, lineWidth: isOwn ? 3 : 1.5 });
  pen.fill();
  pen.stroke();
  pen.globalAlpha = 1;
}

// Leaders are named first. A name that would cover another is left out.
function drawNames(pen, { middle, radius, type, width, height }, racers) {
  Object.assign(pen, { font: `600 ${type}px system-ui, sans-serif`, textAlign: "center", textBaseline: "middle", strokeStyle: NIGHT, lineWidth: 4 });
  const taken = [];
  for (const racer of racers) {
    const [atX, atY] = middle(racer.position);
    if (!racer.active || atX < 0 || atX > width || atY < 0 || atY > height) continue;
    const letters = [...racer.name];
    const name = letters.length > 16 ? `${letters.slice(0, 15).join("")}…` : racer.name;
    const half = Math.min(pen.measureText(name).width, type * 12) / 2;
    const x = clamp(atX, half + 4, width - half - 4);
    const isClear = (y) => y > type / 2 && y < height - type / 2 && taken.every((other) => Math.abs(other.y - y) > type || Math.abs(other.x - x) > other.half + half + 4);
    const y = [atY - radius - type * 0.75, atY + radius + type * 0.75].find(isClear);
    if (y === undefined) continue;
    taken.push({ x, y, half });
    pen.fillStyle = colourOf(racer.id);
    pen.strokeText(name, x, y, 2 * half);
    pen.fillText(name, x, y, 2 * half);
  }
}
