// How each server is spoken to. `sit(port, match, seat, onBoard)` gives `{ socket, move }` once the
// seat is connected, and calls `onBoard` with each board after a move. Seat 0 sets `match.id`.
const { post, Socket } = require('./wire');

async function parlourSocket(port, id, token, onBoard) {
  const socket = new Socket(port, `/api/matches/${id}/live`);
  socket.onOpen = () => socket.send(JSON.stringify({ type: 'hello', token }));
  await new Promise((greeted) => {
    socket.onMessage = (bytes) => {
      const { type, view } = JSON.parse(bytes.toString());
      if (type !== 'update') throw new Error(`Parlour said ${bytes}`);
      if (view?.moves) onBoard(view);
      else greeted();
    };
  });
  return socket;
}

async function parlour(port, match, seat, onBoard) {
  const { token } = await post(port, '/api/players', { name: `Seat ${seat}` });
  if (seat === 0) match.id = (await post(port, '/api/matches', { game: 'endless' }, token)).id;
  else await post(port, `/api/matches/${match.id}/join`, {}, token);
  const socket = await parlourSocket(port, match.id, token, onBoard);
  const move = (cell, number) =>
    socket.send(JSON.stringify({ type: 'move', key: `move-${number}`, move: { type: 'place', cell } }));
  return { socket, move };
}

// Engine.IO's packet types, with Socket.IO's as a second digit.
const IO = { open: '0', ping: '2', pong: '3', connect: '40/endless,', event: '42/endless,' };

async function boardgame(port, match, seat, onBoard) {
  const lobby = (path, body) => post(port, `/games/endless/${path}`, body);
  if (seat === 0) match.id = (await lobby('create', { numPlayers: 2 })).matchID;
  const playerID = String(seat);
  const joined = await lobby(`${match.id}/join`, { playerID, playerName: `Seat ${seat}` });
  const credentials = joined.playerCredentials;
  const socket = new Socket(port, '/socket.io/?transport=websocket&EIO=4');
  const emit = (event) => socket.send(IO.event + JSON.stringify(event));
  await new Promise((synced) => {
    socket.onMessage = (bytes) => {
      const packet = bytes.toString();
      if (packet.startsWith(IO.event)) {
        const event = JSON.parse(packet.slice(IO.event.length));
        if (event[0] === 'update') onBoard(event[2].G);
        else if (event[0] === 'sync') synced();
      } else if (packet.startsWith(IO.connect)) emit(['sync', match.id, playerID, credentials, 2]);
      else if (packet.startsWith(IO.open)) socket.send(IO.connect);
      else if (packet === IO.ping) socket.send(IO.pong);
    };
  });
  const move = (cell, number) => {
    const payload = { type: 'place', args: [cell], playerID, credentials };
    emit(['update', { type: 'MAKE_MOVE', payload }, number, match.id, playerID]);
  };
  return { socket, move };
}

const ROOM = { join: 10, data: 13, state: 14, patch: 15 };
// The message's type as a MessagePack string. A cell, being under 128, is its own encoding.
const PLACE = [ROOM.data, 0xa0 + 'place'.length, ...Buffer.from('place')];

async function colyseus(port, match, seat, onBoard) {
  const { Board, Decoder } = require('../peers/colyseus-board');
  const way = seat === 0 ? 'create/endless' : `joinById/${match.id}`;
  const { sessionId, room } = await post(port, `/matchmake/${way}`, {});
  match.id = room.roomId;
  const socket = new Socket(port, `/${room.processId}/${match.id}?sessionId=${sessionId}`);
  const board = new Board();
  const decoder = new Decoder(board);
  await new Promise((joined) => {
    socket.onMessage = (bytes) => {
      if (bytes[0] === ROOM.join) return socket.send(Buffer.of(ROOM.join));
      if (bytes[0] !== ROOM.state && bytes[0] !== ROOM.patch) throw new Error(`Colyseus said ${bytes}`);
      decoder.decode(bytes, { offset: 1 });
      if (board.moves) onBoard(board);
      else joined();
    };
  });
  return { socket, move: (cell) => socket.send(Buffer.from([...PLACE, cell])) };
}

module.exports = { sitAt: { parlour, boardgame, colyseus }, parlourSocket };
