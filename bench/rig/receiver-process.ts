// The receiver of every benchmark. It reads just enough HTTP to note when each delivery arrives, so that it takes little
// of the machine. A path is `/<behaviour>/<place in the fan-out>`, and an event's id is `r<run>-<number>`.
import { once } from 'node:events';
import net from 'node:net';
import tls from 'node:tls';
import { now } from './machine.ts';

const OK = Buffer.from('HTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\nok');
const FAIL = Buffer.from('HTTP/1.1 500 Internal Server Error\r\ncontent-length: 0\r\n\r\n');
const HEAD = /^POST \/(\w+)\/(\d+) .*\r\nwebhook-id: r(\d+)-(\d+)\r/s;
const LENGTH = /\r\ncontent-length: (\d+)/i;

let run = { number: -1 };

const behaviours = {
  ok: (socket) => socket.write(OK),
  slow: (socket) => setTimeout(() => socket.write(OK), 100),
  hang: () => {},
  flaky: (socket, event, isFirst) => socket.write(isFirst && event % 5 === 0 ? FAIL : OK),
  second: (socket, _, isFirst) => socket.write(isFirst ? FAIL : OK),
};

function answer(socket, head) {
  const [, behaviour, place, number, event] = HEAD.exec(head);
  if (Number(number) !== run.number || behaviour === 'hang') return behaviours[behaviour](socket, 1, false);
  const slot = Number(event) * run.fanOut + Number(place);
  const isFirst = run.firstAt[slot] === 0;
  run.lastAt = now();
  if (isFirst) {
    run.firstAt[slot] = run.lastAt;
    run.lastFirstAt = run.lastAt;
    run.firsts++;
  } else {
    run.againAt[slot] = run.lastAt;
    run.agains++;
  }
  behaviours[behaviour](socket, Number(event), isFirst);
}

function serve(socket) {
  let partial;
  let head;
  let missing = 0;
  socket.setNoDelay(true).on('error', () => {});
  socket.on('data', (chunk) => {
    if (head === undefined) {
      const bytes = partial ? Buffer.concat([partial, chunk]) : chunk;
      const end = bytes.indexOf('\r\n\r\n');
      partial = end < 0 ? bytes : undefined;
      if (partial) return;
      head = bytes.toString('latin1', 0, end + 2);
      missing = Number(LENGTH.exec(head)[1]) - (bytes.length - end - 4);
    } else missing -= chunk.length;
    if (missing > 0) return;
    answer(socket, head);
    head = undefined;
  });
}

const calls = {
  async listen({ cert, key }) {
    const servers = [net.createServer(serve), tls.createServer({ cert, key }, serve)];
    for (const server of servers) await once(server.listen({ host: '127.0.0.1', port: 0, backlog: 8192 }), 'listening');
    return servers.map((server) => server.address().port);
  },
  begin({ events, fanOut }) {
    const times = () => new Float64Array(events * fanOut);
    run = { number: run.number + 1, fanOut, firstAt: times(), againAt: times(), firsts: 0, agains: 0 };
    return run.number;
  },
  progress: () => ({ firsts: run.firsts, agains: run.agains, lastFirstAt: run.lastFirstAt }),
  arrivals: () => ({ firstAt: run.firstAt, againAt: run.againAt }),
};

process.on('message', async ({ call, argument }) => process.send({ result: await calls[call](argument) }));
process.on('disconnect', () => process.exit());
