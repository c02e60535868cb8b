// node boardgame-reducer.js SECONDS: prints the moves made in a second of CPU time.
const { INVALID_MOVE } = require('boardgame.io/core');
const internal = require('boardgame.io/internal');
const { anyFreeCell, emptyBoard, isFinished } = require('../endless');

const game = internal.ProcessGameConfig({
  setup: () => ({ cells: emptyBoard().cells }),
  disableUndo: true,
  turn: { maxMoves: 1 },
  moves: {
    place({ G, playerID }, cell) {
      if (G.cells[cell] !== 0) return INVALID_MOVE;
      G.cells[cell] = 1 + Number(playerID);
    },
  },
  endIf: ({ G, ctx }) => isFinished(G.cells, 1 + Number(ctx.currentPlayer)) || undefined,
});
const reduce = internal.CreateGameReducer({ game });
const dealt = internal.InitializeGame({ game, numPlayers: 2 });

function playGame() {
  let state = dealt;
  while (!state.ctx.gameover) {
    const payload = { type: 'place', args: [anyFreeCell(state.G.cells)], playerID: state.ctx.currentPlayer };
    const next = reduce(state, { type: 'MAKE_MOVE', payload });
    if (next._stateID !== state._stateID + 1) throw new Error('A legal move was refused.');
    state = next;
  }
  return state._stateID;
}

function cpuSeconds() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

function rate(seconds) {
  const began = cpuSeconds();
  let moves = 0;
  do for (let games = 0; games < 10; games++) moves += playGame();
  while (cpuSeconds() - began < seconds);
  return moves / (cpuSeconds() - began);
}

const seconds = Number(process.argv[2]);
rate(seconds); // For the compiler to warm up.
console.log(rate(seconds));
