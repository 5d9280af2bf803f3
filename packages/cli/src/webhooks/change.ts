import { SECOND } from '@hookline/core/duration';
import { connect } from '../client/connect.ts';
import { Failure } from '../program/failure.ts';
import type { CommonOptions } from '../program/read-options.ts';
import { confirm, willAsk } from '../terminal/confirm.ts';
import { answer } from '../terminal/print.ts';
import { printFields, time } from '../terminal/table.ts';
import { type FieldOptions, fieldsOf } from './fields.ts';
import { printWebhook } from './read.ts';

type Options = CommonOptions & FieldOptions;

export async function create(options: Options & { tenant?: string; id?: string; disabled?: true }, given?: string) {
  if (given && options.url) {
    throw new Failure(
      "Here --url is the receiver's URL, which is given twice. The API's goes first: hookline --url … webhooks",
    );
  }
  const url = given ?? options.url;
  if (!url) throw new Failure("Give the receiver's URL: hookline webhooks create https://example.com/hooks");
  const body = {
    ...fieldsOf(options),
    url,
    tenant: options.tenant,
    id: options.id,
    enabled: options.disabled && false,
  };
  printWebhook(options, await connect(options).call('createWebhook', { body }));
}

export async function update(options: Options, id: string): Promise<void> {
  const api = connect(options);
  const body = fieldsOf(options, await api.call('getWebhook', { id }));
  if (Object.values(body).every((value) => value === undefined))
    throw new Failure('Name a field to change; see --help.');
  printWebhook(options, await api.call('updateWebhook', { id, body }));
}

const switchTo = (enabled: boolean, outcome: string) => async (options: CommonOptions, id: string) =>
  answer(options, await connect(options).call('updateWebhook', { id, body: { enabled } }), `${id} is ${outcome}`);

export const enable = switchTo(true, 'on. To send what it missed: hookline webhooks recover ID --since TIME');
export const disable = switchTo(false, 'off. Its deliveries go to the dead-letter log until it is enabled.');

export async function remove(options: CommonOptions & { yes?: true }, id: string): Promise<void> {
  const api = connect(options);
  if (willAsk(options)) {
    const { url } = await api.call('getWebhook', { id });
    await confirm(`Delete ${id} (${url}), and cancel what waits for it?`);
  }
  await api.call('deleteWebhook', { id });
  answer(options, { id, deleted: true }, `Deleted ${id}.`);
}

export async function rotateSecret(options: CommonOptions & { overlap?: number; secret?: string }, id: string) {
  const body = { overlapSeconds: options.overlap && options.overlap / SECOND, secret: options.secret };
  const rotated = await connect(options).call('rotateSecret', { id, body });
  answer(options, rotated, () =>
    printFields({ Secret: rotated.secret, 'The old one signs until': time(rotated.overlapUntil) }),
  );
}
