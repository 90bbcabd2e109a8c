// fetch() sets a keep-alive option that Wine 8 lacks, and so cannot connect. Only the tests' own processes load this.
import { Socket } from 'node:net';

if (process.platform === 'win32')
  Socket.prototype.setKeepAlive = function () {
    return this;
  };
