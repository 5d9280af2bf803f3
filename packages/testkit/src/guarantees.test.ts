import { brokenGuarantees, checkGuarantees, GUARANTEES } from './guarantees.ts';

const pair = { webhookId: 'wh_1', eventId: 'evt_1' };
const body = Buffer.from('{}');

/** Fails once, and is delivered by its retry. */
const soundRun = () => ({
  scheduleMs: [1000, 2000],
  events: [{ id: 'evt_1', body, webhookIds: ['wh_1'], acknowledged: true }],
  requests: [
    { ...pair, body, attempt: 1, at: 0, status: 500 },
    { ...pair, body, attempt: 2, at: 900, status: 200 },
  ],
  history: [
    {
      ...pair,
      status: 'delivered',
      attempts: [
        { number: 1, status: 500 },
        { number: 2, status: 200 },
      ],
    },
  ],
  deadLetters: [],
});
const stopsAfterOne = (run, status) => {
  run.requests.pop();
  run.history[0].attempts.pop();
  run.history[0].status = status;
};
const sentAgain = (run) => {
  run.requests.push({ ...run.requests[1], at: 5000 });
  run.history[0].attempts.push({ number: 2, status: 200 });
};

const breaches = [
  ['every acknowledged event reaches an end', (run) => run.events.push({ ...run.events[0], id: 'evt_2' })],
  ['every acknowledged event reaches an end', (run) => stopsAfterOne(run, 'retrying')],
  ...['delivered', 'undelivered', 'gone', 'cancelled'].map((end) => [
    'each end is earned',
    (run) => stopsAfterOne(run, end),
  ]),
  ['an event goes only to the webhooks that match it', (run) => run.events[0].webhookIds.pop()],
  ['the bytes are unchanged', (run) => Object.assign(run.requests[1], { body: Buffer.from('{ }') })],
  ['no retry is early', (run) => run.requests[1].at--],
  ['no retry is early', (run) => Object.assign(run.requests[0], { retryAfterMs: 1000 })],
  ['history shows each delivery once', (run) => run.history.push(run.history[0])],
  ['history agrees with the receivers', (run) => run.history[0].attempts.shift()],
  ['history agrees with the receivers', (run) => run.history[0].attempts.push({ number: 2, status: 200 })],
  ['only a crash or a rebalance repeats an attempt', sentAgain],
];

test.each(breaches)('sees a breach of "%s" (%#)', (guarantee, breach) => {
  const run = soundRun();
  breach(run);
  expect(brokenGuarantees(run).map((broken) => broken.guarantee)).toEqual([guarantee]);
  expect(() => checkGuarantees(run)).toThrow(guarantee);
});

test('every guarantee has a breach above', () => {
  expect(new Set(breaches.map(([guarantee]) => guarantee))).toEqual(new Set(Object.keys(GUARANTEES)));
});

test('passes a request that a crash cut off, and counts its repeat', () => {
  const run = { ...soundRun(), mayRepeat: () => true };
  run.requests.splice(1, 0, { ...run.requests[1], cutOff: true });
  expect(checkGuarantees(run)).toEqual({ deliveries: 1, requests: 3, repeats: 1 });
});
