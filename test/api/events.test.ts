import { eventually } from '@hookline/testkit/eventually';
import { FRAGILE, NDJSON, sharedHookline } from './fixture.ts';

const world = sharedHookline();
const MB = 1024 * 1024;
const sound = '{"event":"a","tenant":"nobody","data":1}';

describe('publishing', () => {
  test.each([FRAGILE, '{"t":"ሰላም 🌍"}', '{"s":"\\ud83d"}'])('%s keeps its bytes in every answer', async (data) => {
    const { api } = world;
    const { tenant, settled, received, answer } = await world.customer(500);
    const event = `{"id":"${tenant}/%?"\t, "event":"a.b","tenant":"${tenant}","data":${data}}\n`;
    const { id } = await api.post('events', event);
    const [delivery] = await settled('undelivered');
    answer(200);
    await api.post(`deliveries/${delivery.id}/replay`);
    await settled('delivered');

    expect((await received(3)).map(({ body }) => body.toString())).toEqual([event, event, event]);
    const { body, attempts } = await api.get(`deliveries/${delivery.id}`);
    expect([body, ...attempts.map(({ request }) => request.body)]).toEqual([event, event, event, event]);
    expect(await api.get(`events/${encodeURIComponent(id)}`)).toMatchObject({ body: event, idReused: false });
  });

  test('NDJSON with a BOM, CRLF and blank lines gives the events alone, and their ids in order', async () => {
    const { tenant, received } = await world.customer();
    const lines = ['"one"', '9007199254740993'].map((id) => `{"id":${id},"event":"a","tenant":"${tenant}","data":1}`);
    const body = `\ufeff${lines[0]}\r\n\r\n \n${lines[1]}\r\n${sound}`;
    const { ids } = await world.api.post('events', body, { 'content-type': 'application/x-ndjson; charset=utf-8' });
    expect(ids).toEqual(['one', '9007199254740993', expect.stringMatching(/^evt_/)]);
    expect((await received(2)).map(({ body }) => body.toString()).sort()).toEqual(lines);
  });

  test('a bad line is named with its field, and no line of its request is stored', async () => {
    const { tenant, publish, settled } = await world.customer();
    const body = `{"id":"early","event":"a","tenant":"${tenant}","data":1}\n\n{"event":"a"}`;
    expect(await world.api.problem('POST', 'events', body, NDJSON)).toMatchObject({
      status: 400,
      line: 3,
      field: 'data',
      detail: 'line 3: "data" is required',
    });
    const [id] = await publish();
    expect(await settled('delivered')).toMatchObject([{ eventId: id }]);
  });

  test.each([
    ['no body', undefined, {}, 400],
    ['an array', `[${sound}]`, {}, 400],
    ['no lines', '\n\n', NDJSON, 400],
    ['bytes that are not UTF-8', Buffer.from('{"event":"a","data":"\xff"}', 'latin1'), {}, 400],
    ['a compressed body', sound, { 'content-encoding': 'gzip' }, 415],
    ['an event past the limit in bytes', `{"event":"a","data":"${'🌍'.repeat(MB / 4)}"}`, {}, 413],
    ['10,001 events', `${sound}\n`.repeat(10_001), NDJSON, 413],
    ['more than 16 MB', ' '.repeat(16 * MB + 1), NDJSON, 413],
  ])('%s is refused', async (_, body, headers, status) => {
    expect(await world.api.problem('POST', 'events', body, headers)).toMatchObject({ status });
  });

  test('one event published 20 times at once is one delivery', async () => {
    const { tenant, settled } = await world.customer();
    const event = { id: 'twenty', event: 'a', tenant, data: 1 };
    await Promise.all(Array.from({ length: 20 }, () => world.api.post('events', event)));
    await settled('delivered');
    expect((await world.api.get('events/twenty')).deliveries).toHaveLength(1);
  });
});

describe('finding an event', () => {
  test('one that matched no webhook says so, and can be found by its text', async () => {
    const { id } = await world.api.post('events', { event: 'lost.cause', tenant: 'nobody', data: 'a Needle' });
    const found = await eventually(() => world.api.get(`events/${id}`));
    expect(found).toMatchObject({ state: 'unmatched', reason: expect.stringMatching(/no webhook/), deliveries: [] });
    expect((await world.api.get('events?q=needle&state=unmatched&event=lost.*')).data).toMatchObject([{ id }]);
    expect((await world.api.problem('GET', 'events/never')).detail).toMatch(/expired/);
  });

  test('an id that was used for other bytes shows both, with a delivery each', async () => {
    const { publish, settled } = await world.customer();
    await publish(2, { id: 'reused' });
    await settled('delivered', 2);
    const { idReused, others, deliveries } = await world.api.get('events/reused');
    expect([idReused, others.length, deliveries.length]).toEqual([true, 1, 2]);
  });
});

describe('the delivery log', () => {
  test('pages show each of 150 deliveries of one instant once, while new ones arrive', async () => {
    const { webhook, publish, settled } = await world.customer();
    const ids = await publish(150);
    await settled('delivered', 150);
    const path = `webhooks/${webhook.id}/deliveries?limit=50`;
    let page = await world.api.get(path);
    const seen = [...page.data];
    await publish(10);
    await settled('delivered', 160);
    while (page.nextCursor) {
      page = await world.api.get(`${path}&cursor=${encodeURIComponent(page.nextCursor)}`);
      seen.push(...page.data);
    }
    expect(seen.map(({ eventId }) => eventId).sort()).toEqual(ids.sort());
  });

  test('filters take several statuses, either code, and times as people write them', async () => {
    const { tenant, publish, settled, answer } = await world.customer(410);
    await publish(1, { event: 'sms.failed' });
    const [gone] = await settled('gone');
    answer(500);
    await publish();
    const [dead] = await settled('undelivered');
    const found = async (query) => (await world.api.get(`deliveries?tenant=${tenant}&${query}`)).data;
    const inNairobi = new Date(Date.parse(dead.createdAt) + 3 * 3600_000).toISOString().replace('Z', '+03:00');

    expect(await found('status=gone,UNDELIVERED')).toEqual([dead, gone]);
    expect(await found('status=gone&status=pending')).toEqual([gone]);
    expect(await found('code=WEBHOOK_REJECTED')).toEqual([dead, gone]);
    expect(await found('code=webhook_exhausted')).toEqual([dead]);
    expect(await found('event=sms.*')).toEqual([gone]);
    expect(await found(`eventId=${dead.eventId}`)).toEqual([dead]);
    expect(await found(`from=${inNairobi}`)).toEqual([dead]);
    expect(await found('from=0001-01-01&to=9999-12-31')).toEqual([dead, gone]);
    expect(await found(`to=${dead.createdAt}`)).toEqual([gone]);
    expect(await found(`from=${gone.createdAt.slice(0, 10)}`)).toEqual([dead, gone]);
  });

  test.each([
    ['from=2026-02-30', 'from'],
    ['from=2026-01-05T10:00', 'from'],
    ['from=2026-01-06&to=2026-01-05', 'to'],
    ['status=failed', 'status'],
    ['state=gone', 'state'],
    ['tenant=', 'tenant'],
    ['limit=0', 'limit'],
    ['limit=1001', 'limit'],
    ['limit=ten', 'limit'],
    ['cursor=nonsense', 'cursor'],
  ])('%s is refused, not ignored', async (query, field) => {
    expect(await world.api.problem('GET', `deliveries?${query}`)).toMatchObject({ status: 400, field });
  });

  test('an export gives every match, and keeps a cell that starts like a formula as text', async () => {
    const { tenant, publish, settled } = await world.customer();
    await publish(3, { event: '=SUM(1,"2")' });
    const rows = await settled('delivered', 3);
    const ndjson = await world.api.get(`deliveries/export?tenant=${tenant}`);
    expect(ndjson.trim().split('\n').map(JSON.parse).reverse()).toEqual(rows);

    const [header, ...lines] = (await world.api.get(`deliveries/export?tenant=${tenant}&format=csv`))
      .trim()
      .split('\n');
    expect(header).toBe(Object.keys(rows[0]).join(','));
    expect(lines).toEqual(Array(3).fill(expect.stringContaining(`,"'=SUM(1,""2"")",`)));
    expect(await world.api.get('deliveries/export?tenant=none&format=csv')).toBe(`${header}\n`);
    expect(await world.api.get('deliveries/export?tenant=none')).toBe('');
  });
});

describe('outside the API', () => {
  test('an unknown call is a problem document, and needs a key like any other', async () => {
    expect(await world.api.problem('GET', 'nothing')).toMatchObject({ status: 404 });
    expect(await world.api.problem('GET', 'events/%zz')).toMatchObject({ status: 400 });
    expect(await world.as(undefined).problem('GET', 'nothing')).toMatchObject({ status: 401 });
  });

  test.each(['/', '/webhooks/wh_1?tab=log'])('%s is the dashboard, under a strict policy', async (path) => {
    const { status, headers, text } = await world.as(undefined).request('GET', path);
    expect([status, headers.get('cache-control')]).toEqual([200, 'no-cache']);
    expect(headers.get('content-security-policy')).toMatch(/^default-src 'none'; script-src 'self';/);
    const script = await world.as(undefined).request('GET', /src="(\/assets\/[^"]+)"/.exec(text)[1]);
    expect(script.headers.get('cache-control')).toMatch(/immutable/);
    expect(await world.api.problem('GET', '/assets/missing.js')).toMatchObject({ status: 404 });
  });
});
