import type { IncomingHttpHeaders } from 'node:http';
import type { Api } from '../client/api.ts';
import { signatureFault } from './verify.ts';

const MOST_WEBHOOKS = 100;

/** The secrets of the webhooks that point to a local port, asked for again whenever none of them fits. */
export class KnownSecrets {
  #secrets: string[] = [];
  #asking: Promise<void> | undefined;

  /** The server may start, or move, after the listener has. */
  constructor(
    private readonly connect: () => Api,
    private readonly port: string,
  ) {}

  async faultOf(headers: IncomingHttpHeaders, body: Buffer): Promise<string | undefined> {
    if (!signatureFault(headers, body, this.#secrets)) return undefined;
    // Without the API the request is still shown, as unverified.
    this.#asking ??= this.#ask()
      .catch(() => {})
      .finally(() => {
        this.#asking = undefined;
      });
    await this.#asking;
    return signatureFault(headers, body, this.#secrets);
  }

  async #ask(): Promise<void> {
    const api = this.connect();
    const { data } = await api.call('listWebhooks', { query: { q: `:${this.port}`, limit: MOST_WEBHOOKS } });
    this.#secrets = await Promise.all(data.map(async ({ id }) => (await api.call('getWebhookSecret', { id })).secret));
  }
}
