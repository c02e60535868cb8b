// The game in endless.py, for the peers' servers and for the generator's own copy of each match.
const ROWS = ['012', '345', '678', '036', '147', '258', '048', '246'].map((row) => [...row].map(Number));

const emptyBoard = () => ({ cells: new Array(9).fill(0), moves: 0 });

function isFinished(cells, mark) {
  return !cells.includes(0) || ROWS.some((row) => row.every((cell) => cells[cell] === mark));
}

const isLegal = (board, seat, cell) => seat === board.moves % 2 && board.cells[cell] === 0;

function place(board, cell) {
  const mark = 1 + (board.moves++ % 2);
  board.cells[cell] = mark;
  if (!isFinished(board.cells, mark)) return;
  // One at a time, as Colyseus tracks changes by index.
  for (let each = 0; each < 9; each++) board.cells[each] = 0;
}

function anyFreeCell(cells) {
  let cell;
  do cell = (Math.random() * 9) | 0;
  while (cells[cell] !== 0);
  return cell;
}

module.exports = { emptyBoard, isFinished, isLegal, place, anyFreeCell };
