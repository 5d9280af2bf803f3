import { eventually } from '@hookline/testkit/eventually';

let scenes = 0;

/** A tenant of its own with one webhook, so that tests can share a server and run side by side. */
export async function openScene(hookline, receiver, answer = 503) {
  const tenant = `tenant-${++scenes}`;
  const path = `/${tenant}`;
  receiver.on(path, answer);
  const webhook = await hookline.api.post('webhooks', { tenant, url: receiver.url(path) });
  let published = 0;
  const deliveries = (query = '') => hookline.api.all(`deliveries?tenant=${tenant}&limit=200&${query}`);

  const scene = {
    tenant,
    webhook,
    deliveries,
    answer: (reply) => receiver.on(path, reply),
    requests: () => receiver.received(path),
    /** The ids of the events that the receiver has accepted, sorted, with any repeats. */
    accepted: () =>
      scene
        .requests()
        .filter(({ status }) => status === 200)
        .map(({ headers }) => headers['webhook-id'])
        .sort(),
    publish(count, event = 'order.paid') {
      const eventOf = () => {
        const id = `${tenant}-${String(++published).padStart(4, '0')}`;
        return `{"id":"${id}","event":"${event}","tenant":"${tenant}","data":{"n":9007199254740993,"p":10.50}}`;
      };
      return hookline.api.publish(Array.from({ length: count }, eventOf));
    },
    /** Waits until history shows this many deliveries in a status, and gives them. */
    reach: (status, count) =>
      slowly(async () => {
        const rows = await deliveries(`status=${status}`);
        expect(rows.length).toBe(count);
        return rows;
      }),
    /** Publishes to the failing receiver, waits for the dead letters, and mends the receiver. */
    async outage(count) {
      const ids = await scene.publish(count);
      await scene.reach('undelivered', count);
      scene.answer(200);
      return ids;
    },
    /** Waits until a replay, a cancellation or an erasure is no longer running, and gives it. */
    ended: (resource, { id }) =>
      slowly(async () => {
        const now = await hookline.api.get(`${resource}/${id}`);
        expect(now).not.toMatchObject({ state: 'running' });
        return now;
      }),
    replay: async (request) => scene.ended('replays', await hookline.api.post('replays', request)),
  };
  return scene;
}

/** For conditions that cost the server a query. */
export const slowly = (check) => eventually(check, { intervalMs: 200, timeoutMs: 50_000 });

/** Resolves once nothing is left on its way to a receiver, so that what has not arrived never will. */
export const drained = (hookline) =>
  slowly(async () => {
    // A record moves between topics while they are measured, so one look is not enough.
    for (let looks = 0; looks < 2; looks++) {
      const { topics } = await hookline.api.get('status');
      const onTheWay = topics.filter(({ topic }) => /\.(events|deliveries|backlog|wait|retry-.*)$/.test(topic));
      expect(onTheWay.length).toBeGreaterThan(4);
      expect(onTheWay.filter(({ waiting }) => waiting > 0)).toEqual([]);
    }
  });
