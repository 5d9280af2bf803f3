import { createRequire } from 'node:module';
import { seededRandom } from '@hookline/testkit/fake-clock';

const random = seededRandom(1);
const pick = (items) => items[Math.floor(random() * items.length)];
const hex = (digits) =>
  Array.from({ length: digits / 8 }, () =>
    Math.floor(random() * 2 ** 32)
      .toString(16)
      .padStart(8, '0'),
  ).join('');
const WORDS = Array.from({ length: 5000 }, () => Math.floor(random() * 36 ** pick([3, 5, 7])).toString(36));
const words = (count) => Array.from({ length: count }, () => pick(WORDS)).join(' ');

/** An order of about `bytes`, with ids, numbers and text that differ from one event to the next. */
export function order(bytes) {
  const head = `{"order":"ord_${hex(24)}","customer":{"id":"cus_${hex(16)}","name":"${words(2)}"},"paid":true,"items":[`;
  const items = [];
  for (let size = head.length + 170; size < bytes; size += items.at(-1).length + 1) {
    items.push(
      `{"sku":"${hex(8)}","title":"${words(9)}","quantity":${pick([1, 2, 3])},"price":${(100 * random()).toFixed(2)}}`,
    );
  }
  return `${head}${items.join(',')}]}`;
}

/** Orders in turn. One comes again only after 30 MB of others, which is beyond the reach of any compression. */
export function orders(bytes) {
  const made = [];
  return (number) => (made[number % Math.ceil(30e6 / bytes)] ??= order(bytes));
}
const usualOrders = orders(1024);

/** GitHub's sample payloads, in turn. */
export function githubPayloads() {
  const payloads = createRequire(import.meta.url)('@octokit/webhooks-examples').flatMap(({ examples }) =>
    examples.map((example) => JSON.stringify(example)),
  );
  return (number) => payloads[number % payloads.length];
}

/** `count` tenants, each with `fanOut` webhooks. The other fields say how their receiver behaves, or are settings. */
export const tenants = (name, count, { fanOut = 1, ...rest } = {}) =>
  Array.from({ length: count }, (_, index) => ({ tenant: `${name}${index}`, fanOut, ...rest }));

/** The webhooks of those tenants, as the API takes them. */
export const webhooksOf = (all, receiver) =>
  all.flatMap(({ tenant, fanOut, behaviour, https, ...settings }) =>
    Array.from({ length: fanOut }, (_, place) => ({
      id: `wh_${tenant}_${place}`,
      tenant,
      url: receiver.url({ behaviour, place, https }),
      ...settings,
    })),
  );

/** Events are made before the clock starts. `tenantOf` and `dataOf` take the event's number. */
export function makeEvents(run, count, tenantOf, dataOf = usualOrders) {
  return Array.from({ length: count }, (_, number) => {
    const id = `r${run}-${number}`;
    const { tenant } = tenantOf(number);
    return {
      id,
      tenant,
      body: Buffer.from(`{"id":"${id}","event":"order.paid","tenant":"${tenant}","data":${dataOf(number)}}`),
    };
  });
}

export const inTurn = (all) => (number) => all[number % all.length];
