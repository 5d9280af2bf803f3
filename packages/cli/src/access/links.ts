import { SECOND } from '@hookline/core/duration';
import type { Link } from '@hookline/wire';
import { connect } from '../client/connect.ts';
import type { CommonOptions } from '../program/read-options.ts';
import { answer, note } from '../terminal/print.ts';
import { localTime, zoneName } from '../terminal/times.ts';

type Options = CommonOptions & { expiresIn?: number };

const lifetime = ({ expiresIn }: Options) => ({ expiresInSeconds: expiresIn && Math.ceil(expiresIn / SECOND) });

export async function signInLink(options: Options): Promise<void> {
  printLink(options, await connect(options).call('createSignInLink', { body: lifetime(options) }));
}

export async function portalLink(options: Options, tenant: string): Promise<void> {
  printLink(options, await connect(options).call('createPortalLink', { id: tenant, body: lifetime(options) }));
}

function printLink(options: Options, link: Link): void {
  answer(options, link, link.url);
  if (!options.json)
    note(`It works until ${localTime(link.expiresAt)} in ${zoneName()}, or: hookline keys revoke ${link.keyId}`);
}
