import { eventually } from '@hookline/testkit/eventually';
import { sendingKit } from '@hookline/testkit/sending';
import { Opening } from './opening.ts';
import { inDialOrder, race } from './race.ts';

const { sender, receiver } = sendingKit();

test('a name whose first address is closed is delivered in the same attempt, whichever family that is', async () => {
  const { post } = sender({ resolver: async () => ['::1', '127.0.0.1'] });
  for (const host of ['127.0.0.1', '::1']) {
    const server = await receiver(200, { host });
    expect((await post(`http://both.test:${server.port}/`)).response.status).toBe(200);
    expect((await post(server.url())).response.status).toBe(200);
  }
});

test('when every address fails, the reason names each', async () => {
  const server = await receiver();
  await server.close();
  const { kind, reason } = await sender({ resolver: async () => ['::1', '127.0.0.1'] }).post(
    `http://both.test:${server.port}/`,
  );
  expect(kind).toBe('unreachable');
  expect(reason).toContain(`127.0.0.1:${server.port} refused the connection`);
  expect(reason).toContain(`[::1]:${server.port} refused the connection`);
});

test('of a name with several addresses, only the allowed ones are dialled', async () => {
  const allowed = await receiver(200, { host: '::1' });
  const forbidden = await receiver(200, { port: allowed.port });
  const { post } = sender({ allow: '::1', resolver: async () => ['127.0.0.1', '::1'] });
  expect((await post(`http://both.test:${allowed.port}/`)).response.status).toBe(200);
  expect(forbidden.sockets.opened).toBe(0);
});

test('a slow first address stays in the race, and at most two are tried at once', async () => {
  const tries = [];
  const dial = (_address, _port, lane) => new Promise((resolve) => tries.push({ lane, resolve }));
  const racing = race(['a', 'b', 'c'], 1, new Opening(), dial);
  await eventually(() => tries.length === 3);
  expect(tries.map(({ lane }) => lane.cancelled)).toEqual([false, true, false]);
  tries[0].resolve('socket');
  expect(await racing).toEqual({ socket: 'socket', address: 'a' });
  expect(tries.map(({ lane }) => lane.cancelled)).toEqual([false, true, true]);
});

test('no local port is a shortage, but a machine without IPv6 is not', async () => {
  const failing = (address) => race([address], 1, new Opening(), () => Promise.reject({ code: 'EADDRNOTAVAIL' }));
  await expect(failing('127.0.0.1')).rejects.toMatchObject({ kind: 'shortage' });
  await expect(failing('::1')).rejects.toMatchObject({ kind: 'unreachable' });
});

test('the address that worked last goes first, while the name still has it', () => {
  const addresses = ['::1', '127.0.0.1', '127.0.0.2'];
  expect(inDialOrder(addresses, '127.0.0.2')).toEqual(['127.0.0.2', '127.0.0.1', '::1']);
  expect(inDialOrder(addresses, '127.0.0.9')).toEqual(['127.0.0.1', '::1', '127.0.0.2']);
});
