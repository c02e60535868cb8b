// node main.js PROTOCOL PORT: the load generator. It answers each line of JSON with another.
const readline = require('node:readline');
const { setTimeout: sleep } = require('node:timers/promises');
const { anyFreeCell, emptyBoard, place } = require('../endless');
const { parlourSocket, sitAt } = require('./protocols');

const [protocol, port] = [process.argv[2], Number(process.argv[3])];
const AT_ONCE = 25;

/** Two sockets, and the board that both must be shown. */
class Match {
  board = emptyBoard();
  seats = [];
  #unseen = 0;
  #onSeen;

  async open() {
    for (const seat of [0, 1]) {
      this.seats.push(await sitAt[protocol](port, this, seat, (board) => this.#check(board)));
    }
    return this;
  }

  /** Resolves when both players have the new board. */
  move() {
    const { moves, cells } = this.board;
    const cell = anyFreeCell(cells);
    place(this.board, cell);
    this.#unseen = 2;
    this.seats[moves % 2].move(cell, moves);
    return new Promise((resolve) => (this.#onSeen = resolve));
  }

  #check({ moves, cells }) {
    const agrees = moves === this.board.moves && this.board.cells.every((mark, at) => mark === cells[at]);
    if (!agrees || !this.#unseen) throw new Error(`Match ${this.id} was shown a wrong board at move ${moves}.`);
    if (--this.#unseen === 0) this.#onSeen();
  }
}

async function makeMany(count, make) {
  const made = [];
  let begun = 0;
  const work = async () => {
    while (begun++ < count) made.push(await make());
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  return made;
}

const groups = new Map();
let spectated = 0;

const commands = {
  async seat({ group, matches }) {
    groups.set(group, await makeMany(matches, () => new Match().open()));
    return groups.get(group).map(({ id }) => id);
  },

  /** Each match makes `moves` moves, no oftener than `interval`, unless `seconds` run out first. */
  async play({ group, moves, seconds, interval }) {
    const latencies = [];
    const began = performance.now();
    const deadline = seconds ? began + seconds * 1000 : Infinity;
    const playOut = async (match, index, all) => {
      for (let made = 0; made < moves && (!made || performance.now() < deadline); made++) {
        // Spread evenly over the interval, so that the matches do not queue behind each other.
        if (interval) await sleep(Math.max(0, began + (made + index / all.length) * interval * 1000 - performance.now()));
        const sent = performance.now();
        await match.move();
        latencies.push(performance.now() - sent);
      }
    };
    await Promise.all(groups.get(group).map(playOut));
    return { seconds: (performance.now() - began) / 1000, latencies };
  },

  async leave({ group }) {
    await Promise.all(groups.get(group).flatMap(({ seats }) => seats.map(({ socket }) => socket.close())));
    return groups.delete(group);
  },

  async spectate({ id, spectators }) {
    return (await makeMany(spectators, () => parlourSocket(port, id, undefined, () => spectated++))).length;
  },

  /** Waits for the spectators to have been shown this many boards between them. */
  async spectated({ boards }) {
    while (spectated < boards) await sleep(10);
    return spectated;
  },
};

(async () => {
  for await (const line of readline.createInterface({ input: process.stdin })) {
    const { command, ...details } = JSON.parse(line);
    console.log(JSON.stringify(await commands[command](details)));
  }
  process.exit();
})();
