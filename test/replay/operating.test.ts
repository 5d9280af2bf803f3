import { describeOperating } from './operating.ts';
import { slowly } from './scene.ts';

const { server, open } = describeOperating('embedded');

test('a replay carries on after a crash, and misses nothing', async () => {
  const scene = await open();
  const ids = await scene.outage(60);
  const replay = await server().api.post('replays', { filter: { tenant: scene.tenant }, dlq: {}, rateLimit: 25 });
  await slowly(() => scene.accepted().length >= 15);
  await server().kill();
  expect(scene.accepted().length).toBeLessThan(60);
  await server().restart();
  expect(await scene.ended('replays', replay)).toMatchObject({ state: 'done', total: 60 });
  await slowly(() => expect([...new Set(scene.accepted())]).toEqual(ids));
});
