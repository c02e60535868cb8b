// node colyseus-server.js PORT
const { Room, Server } = require('@colyseus/core');
const { WebSocketTransport } = require('@colyseus/ws-transport');
const { emptyBoard, isLegal, place } = require('../endless');
const { Board } = require('./colyseus-board');

class Endless extends Room {
  seats = [];

  onCreate() {
    this.maxClients = 2;
    this.state = new Board(emptyBoard());
    // Left on its timer, it would answer each match only twenty times a second.
    this.patchRate = null;
    this.onMessage('place', ({ sessionId }, cell) => {
      if (isLegal(this.state, this.seats.indexOf(sessionId), cell)) {
        place(this.state, cell);
        this.broadcastPatch();
      }
    });
  }

  onJoin({ sessionId }) {
    this.seats.push(sessionId);
  }
}

const house = new Server({ greet: false, transport: new WebSocketTransport() });
house.define('endless', Endless);
house.listen(Number(process.argv[2]), '127.0.0.1');
