// Preloaded into server-everything, which would listen on every interface: keeps it on loopback, on a free port.
import { Server } from 'node:net';

const { listen } = Server.prototype;
Server.prototype.listen = function (_port, ready) {
  this.once('listening', () => console.error(`Listening on http://127.0.0.1:${this.address().port}`));
  return listen.call(this, 0, '127.0.0.1', ready);
};
