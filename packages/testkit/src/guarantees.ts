import type { DeliveryStatus } from '@hookline/core';

interface Pair {
  webhookId: string;
  eventId: string;
}

/** One request, as its receiver saw it. */
export interface SeenRequest extends Pair {
  attempt: number;
  at: number;
  body: Buffer;
  /** Missing when the receiver gave no answer. */
  status?: number;
  retryAfterMs?: number;
  /** A crash came before its outcome could be stored, so history may lack it. */
  cutOff?: boolean;
}

export interface HistoryRow extends Pair {
  status: DeliveryStatus;
  /** `status` is that of the answer. */
  attempts: { number: number; status?: number }[];
}

/** What was seen from outside, once everything has come to rest. No replay was asked for. */
export interface Run {
  scheduleMs: readonly number[];
  /** One that was not acknowledged may be stored or not. `webhookIds` are those that it matches. */
  events: { id: string; body: Buffer; webhookIds: string[]; acknowledged: boolean }[];
  requests: SeenRequest[];
  history: HistoryRow[];
  deadLetters: (Pair & { body: Buffer })[];
  /** Whether an operator cancelled the delivery or deleted its webhook; or disabled that. */
  wasCancelled?(delivery: Pair): boolean;
  wasDisabled?(delivery: Pair): boolean;
  /** Whether a crash, a rebalance or a repeated record accounts for this second copy of an attempt. By default none does. */
  mayRepeat?(request: SeenRequest, row: HistoryRow | undefined): boolean;
}

/** Everything that is known of one event on its way to one webhook. */
interface Story extends Pair {
  /** Missing when the webhook does not match such an event. */
  event?: Run['events'][number];
  requests: SeenRequest[];
  rows: HistoryRow[];
  letters: Run['deadLetters'];
}

const JITTER = 0.1;
const FINAL = ['delivered', 'undelivered', 'gone', 'cancelled'];
const isSuccess = (status?: number) => status >= 200 && status < 300;
const repeatsIn = (requests: SeenRequest[]) =>
  requests.filter((request, index) => requests.findIndex(({ attempt }) => attempt === request.attempt) < index);

/** Each gives what is wrong with one delivery, or nothing. */
export const GUARANTEES: Record<string, (story: Story, run: Run) => string | false | undefined> = {
  'every acknowledged event reaches an end': ({ event, rows: [row] }) =>
    (event?.acknowledged || row) && !FINAL.includes(row?.status) && `it is ${row?.status ?? 'not in history'}`,

  'each end is earned': (story, { scheduleMs, wasCancelled, wasDisabled }) => {
    const { rows, requests, letters } = story;
    const exhausted = new Set(requests.map(({ attempt }) => attempt)).size === scheduleMs.length + 1;
    const earned = {
      delivered: requests.some(({ status }) => isSuccess(status)),
      gone: requests.some(({ status }) => status === 410),
      undelivered: letters.length > 0 && (exhausted || Boolean(wasDisabled?.(story))),
      cancelled: Boolean(wasCancelled?.(story)),
    };
    return earned[rows[0]?.status] === false && `it is ${rows[0].status}, with ${letters.length} dead letters`;
  },

  'an event goes only to the webhooks that match it': ({ event }) => !event && 'it should not exist',

  'the bytes are unchanged': ({ event, requests, letters }) =>
    event && [...requests, ...letters].some(({ body }) => !body.equals(event.body)) && 'a copy has other bytes',

  'no retry is early': ({ requests }, { scheduleMs }) => {
    const dueAfter = ({ attempt, at, retryAfterMs = 0 }: SeenRequest) =>
      at + Math.max((1 - JITTER) * scheduleMs[attempt - 1], retryAfterMs);
    const early = requests.find(
      ({ attempt, at }) => attempt > 1 && !requests.some((one) => one.attempt === attempt - 1 && dueAfter(one) <= at),
    );
    return early && `attempt ${early.attempt} came before it was due`;
  },

  'history shows each delivery once': ({ rows }) => rows.length > 1 && `it has ${rows.length} rows`,

  'history agrees with the receivers': ({ requests, rows: [row] }) => {
    // A request that a crash may have cut off is matched last, and so is an attempt that got no answer.
    const unmatched = requests.toSorted((a, b) => Number(a.cutOff ?? false) - Number(b.cutOff ?? false));
    for (const { number, status } of (row?.attempts ?? []).toSorted((a, b) => (b.status ?? 0) - (a.status ?? 0))) {
      const index = unmatched.findIndex((one) => one.attempt === number && (!status || one.status === status));
      if (index < 0) return `history has an attempt ${number} that no receiver saw`;
      unmatched.splice(index, 1);
    }
    const missing = unmatched.find(({ cutOff }) => !cutOff);
    if (missing) return `history lacks an attempt ${missing.attempt}`;
    return row?.attempts.some(({ status }) => isSuccess(status)) && row.status !== 'delivered' && `it is ${row.status}`;
  },

  'only a crash or a rebalance repeats an attempt': ({ requests, rows }, { mayRepeat }) => {
    const repeat = repeatsIn(requests).find((request) => !mayRepeat?.(request, rows[0]));
    return repeat && `attempt ${repeat.attempt} was made again`;
  },
};

function storiesOf(run: Run): Story[] {
  const stories = new Map<string, Story>();
  const of = ({ webhookId, eventId }: Pair) => {
    const key = `${webhookId} ${eventId}`;
    if (!stories.has(key)) stories.set(key, { webhookId, eventId, requests: [], rows: [], letters: [] });
    return stories.get(key);
  };
  for (const event of run.events)
    for (const webhookId of event.webhookIds) of({ webhookId, eventId: event.id }).event = event;
  for (const request of run.requests) of(request).requests.push(request);
  for (const row of run.history) of(row).rows.push(row);
  for (const letter of run.deadLetters) of(letter).letters.push(letter);
  return [...stories.values()];
}

export function brokenGuarantees(run: Run): { guarantee: string; detail: string }[] {
  return storiesOf(run).flatMap((story) =>
    Object.entries(GUARANTEES).flatMap(([guarantee, check]) => {
      const wrong = check(story, run);
      if (!wrong) return [];
      const seen = story.requests.map(({ attempt, at, status }) => `#${attempt} ${status ?? 'unanswered'} at ${at}`);
      return {
        guarantee,
        detail: `${story.eventId} to ${story.webhookId}: ${wrong} (${seen.join(', ') || 'no request'})`,
      };
    }),
  );
}

/** Throws, naming each guarantee that is broken and the first deliveries that break it. Otherwise gives the counts. */
export function checkGuarantees(run: Run) {
  const broken = brokenGuarantees(run);
  const lines = Object.keys(GUARANTEES).flatMap((name) => {
    const details = broken.filter(({ guarantee }) => guarantee === name).map(({ detail }) => `  ${detail}`);
    return details.length > 0 ? [`broken ${details.length} times: ${name}`, ...details.slice(0, 5)] : [];
  });
  if (lines.length > 0) throw new Error(lines.join('\n'));
  const repeats = storiesOf(run).reduce((sum, { requests }) => sum + repeatsIn(requests).length, 0);
  return { deliveries: run.history.length, requests: run.requests.length, repeats };
}
