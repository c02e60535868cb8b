// HTTP and WebSocket to one loopback port. A full client library would cost more than the servers.
const { randomBytes } = require('node:crypto');
const http = require('node:http');
const net = require('node:net');

const HOST = '127.0.0.1';
const [TEXT, BINARY, CLOSE, PING, PONG] = [1, 2, 8, 9, 10];
const agent = new http.Agent({ keepAlive: true, timeout: 2000 });
const inbox = Buffer.allocUnsafe(1 << 16);

function post(port, path, body, token) {
  const headers = { 'content-type': 'application/json' };
  if (token) headers.authorization = `Bearer ${token}`;
  return new Promise((resolve, reject) => {
    const request = http.request({ host: HOST, port, path, method: 'POST', headers, agent }, async (reply) => {
      const text = Buffer.concat(await reply.toArray()).toString();
      if (reply.statusCode < 300) resolve(JSON.parse(text));
      else reject(new Error(`POST ${path} gave ${reply.statusCode}: ${text}`));
    });
    request.on('error', reject).end(JSON.stringify(body));
  });
}

class Socket {
  onOpen = () => {};
  /** Its bytes are overwritten once it returns. */
  onMessage = () => {};
  #unread = null;
  #upgraded = false;
  #leaving = false;
  #tcp;

  constructor(port, path) {
    const onread = { buffer: inbox, callback: (length) => this.#read(inbox.subarray(0, length)) };
    this.#tcp = net.connect({ host: HOST, port, noDelay: true, onread });
    const lost = (cause) => {
      if (!this.#leaving) throw new Error(`The server dropped ${path}.`, { cause });
    };
    this.#tcp.on('error', lost).on('close', lost);
    const lines = [
      `GET ${path} HTTP/1.1`,
      `Host: ${HOST}:${port}`,
      'Connection: Upgrade',
      'Upgrade: websocket',
      'Sec-WebSocket-Version: 13',
      `Sec-WebSocket-Key: ${randomBytes(16).toString('base64')}`,
    ];
    this.#tcp.write(`${lines.join('\r\n')}\r\n\r\n`);
  }

  send(data) {
    this.#write(typeof data === 'string' ? TEXT : BINARY, data);
  }

  close() {
    this.#leaving = true;
    this.#write(CLOSE, Buffer.of(1000 >> 8, 1000 & 255));
    return new Promise((resolve) => this.#tcp.once('close', resolve));
  }

  #write(opcode, data) {
    const length = Buffer.byteLength(data);
    const maskAt = length > 125 ? 4 : 2;
    const frame = Buffer.allocUnsafe(maskAt + 4 + length);
    frame[0] = 128 + opcode;
    frame[1] = 128 + Math.min(length, 126);
    if (length > 125) frame.writeUInt16BE(length, 2);
    frame.writeUInt32BE(0, maskAt); // A mask of zeros leaves the payload as it is.
    if (opcode === TEXT) frame.write(data, maskAt + 4);
    else frame.set(data, maskAt + 4);
    this.#tcp.write(frame);
  }

  #read(arrived) {
    const bytes = this.#unread ? Buffer.concat([this.#unread, arrived]) : arrived;
    let at = 0;
    while (at < bytes.length) {
      const next = this.#upgraded ? this.#takeFrame(bytes, at) : this.#takeUpgrade(bytes);
      if (next === null) break;
      at = next;
    }
    this.#unread = at < bytes.length ? Buffer.from(bytes.subarray(at)) : null;
  }

  // Each of these gives the place after what it took, or null if that has not all arrived.
  #takeUpgrade(bytes) {
    const blankLine = bytes.indexOf('\r\n\r\n');
    if (blankLine === -1) return null;
    const head = bytes.toString('ascii', 0, blankLine);
    if (!head.startsWith('HTTP/1.1 101')) throw new Error(`No upgrade: ${head}`);
    this.#upgraded = true;
    this.onOpen();
    return blankLine + 4;
  }

  #takeFrame(bytes, at) {
    const short = bytes[at + 1];
    if (bytes[at] < 128 || short > 126) throw new Error('A frame is split, masked or over 64 KiB.');
    const start = at + (short === 126 ? 4 : 2);
    if (start > bytes.length) return null;
    const end = start + (short === 126 ? bytes.readUInt16BE(at + 2) : short);
    if (end > bytes.length) return null;
    const opcode = bytes[at] - 128;
    if (opcode === CLOSE) this.#tcp.end();
    else if (this.#leaving) return end;
    else if (opcode === PING) this.#write(PONG, bytes.subarray(start, end));
    else if (opcode !== PONG) this.onMessage(bytes.subarray(start, end));
    return end;
  }
}

module.exports = { post, Socket };
