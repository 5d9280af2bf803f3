import { randomInt } from 'node:crypto';

const pick = <Item>(items: readonly Item[]) => items[randomInt(items.length)] as Item;
const money = () => `${randomInt(5, 900)}.${pick(['00', '50', '90'])}`;
const phone = () => `+2547000000${randomInt(10, 100)}`;
const person = () => pick(['Amina Wanjiru', 'ሰላም በቀለ', 'José Araújo', '佐藤 花子', 'Zoë Müller']);

/** Written as text, so that `10.50` and a 19-digit number show that bytes are kept. */
const DATA: Record<string, () => string> = {
  'sms.delivered': () => `{"to":"${phone()}","network":"Safaricom","segments":${randomInt(1, 4)},"cost":0.80}`,
  'sms.failed': () => `{"to":"${phone()}","error":{"code":"ABSENT_SUBSCRIBER","permanent":false}}`,
  'sms.received': () => `{"from":"${phone()}","text":"${pick(['Asante! 🌍', 'STOP', 'Is my order on its way?'])}"}`,
  'payment.succeeded': () =>
    `{"paymentId":9007199254740993${randomInt(100, 1000)},"amount":${money()},"currency":"${pick(['KES', 'EUR', 'USD'])}","card":{"brand":"visa","last4":"4242"}}`,
  'invoice.paid': () => `{"number":"INV-${randomInt(1000, 10_000)}","total":${money()},"customer":"${person()}"}`,
  'order.created': () =>
    `{"orderId":${randomInt(10_000, 100_000)},"gift":false,"coupon":null,"items":[{"sku":"TEA-250","quantity":${randomInt(1, 5)},"price":${money()}},{"sku":"MUG-01","quantity":1,"price":10.50}]}`,
  'customer.updated': () => `{"name":"${person()}","changed":["email","address"]}`,
};

/** Tenant, type and how often, against the others. The last matches no webhook. */
const TRAFFIC: [string, string, number][] = [
  ['acme', 'sms.delivered', 16],
  ['acme', 'payment.succeeded', 8],
  ['acme', 'sms.received', 4],
  ['acme', 'sms.failed', 2],
  ['acme', 'invoice.paid', 4],
  ['acme', 'order.created', 4],
  ['globex', 'sms.delivered', 3],
  ['globex', 'payment.succeeded', 2],
  ['globex', 'customer.updated', 1],
  ['initech', 'invoice.paid', 3],
  ['umbrella', 'order.created', 2],
  ['umbrella', 'customer.updated', 1],
  ['hooli', 'sms.received', 1],
  ['initech', 'order.created', 1],
];

const sampleEvent = (tenant: string, type: string) =>
  `{"event":"${type}","tenant":"${tenant}","data":${DATA[type]?.()}}`;

/** One event for each of the good, the flaky and the dead receiver. */
export const firstRound = (): string[] => [
  sampleEvent('acme', 'order.created'),
  sampleEvent('globex', 'sms.delivered'),
  sampleEvent('initech', 'invoice.paid'),
];

/** Each kind of traffic, as often as its weight says. */
export const fullMix = (): string[] =>
  TRAFFIC.flatMap(([tenant, type, weight]) => Array.from({ length: weight }, () => sampleEvent(tenant, type)));

export const anyEvent = (): string => pick(fullMix());
