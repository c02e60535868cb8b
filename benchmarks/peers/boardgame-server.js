// node boardgame-server.js PORT [POSTGRES_URL]
const { INVALID_MOVE } = require('boardgame.io/core');
const { Origins, Server } = require('boardgame.io/server');
const { emptyBoard, isLegal, place } = require('../endless');

const [port, url] = process.argv.slice(2);

const endless = {
  name: 'endless',
  setup: emptyBoard,
  disableUndo: true, // Its faster setting, and neither of the others keeps an undo stack.
  turn: { maxMoves: 1 },
  moves: {
    place({ G, playerID }, cell) {
      if (!isLegal(G, Number(playerID), cell)) return INVALID_MOVE;
      place(G, cell);
    },
  },
};

const options = { games: [endless], origins: [Origins.LOCALHOST] };
if (url) {
  const { PostgresStore } = require('bgio-postgres');
  options.db = new PostgresStore(url, { logging: false });
}
// Its `port` goes to Node's listen() untouched, which is the only way to keep it on loopback.
Server(options).run({ port: { host: '127.0.0.1', port: Number(port) } });
