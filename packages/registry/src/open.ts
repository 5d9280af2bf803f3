import type { LogRecord } from '@hookline/log';
import { KeyTable } from './keys/keys.ts';
import type { Registry, RegistryOptions } from './port.ts';
import { ReplayTable } from './replays/replays.ts';
import { RuleTable } from './rules/rules.ts';
import { DATA_KEY, Keyring } from './secrets/keyring.ts';
import { MasterKey } from './secrets/master-key.ts';
import { SourceStarts } from './source-starts.ts';
import { Store } from './store/store.ts';
import { HEALTH, WebhookTable } from './webhooks/table.ts';
import { webhooksOf } from './webhooks/webhooks.ts';

const isDataKey = (record: LogRecord) => record.key?.toString().startsWith(`${DATA_KEY}/`);

/**
 * Reads the config topic into memory and follows it. Waits for as long as the log is down. Rejects with a
 * `HooklineError`, having changed nothing, for a wrong master key or a record of a later release.
 */
export async function openRegistry(options: RegistryOptions): Promise<Registry> {
  const keyring = new Keyring(options.masterKey, options.previousMasterKeys ?? []);
  const store = new Store(options, keyring);
  const masterKey = new MasterKey(store, keyring, options.logger);
  const webhooks = new WebhookTable(store);
  const keys = new KeyTable(store);
  const rules = new RuleTable(store);
  const replays = new ReplayTable(store);
  const sourceStarts = new SourceStarts(store);
  const stop = () => store.follower.stop();

  options.signal?.throwIfAborted();
  options.signal?.addEventListener('abort', stop);
  try {
    const records = await store.follower.load();
    // After a change of master key, a data key's record comes later than the secrets that it opens.
    for (const record of records) if (isDataKey(record)) store.apply(record);
    for (const record of records) if (!isDataKey(record)) store.apply(record);
    store.follow();
    await masterKey.settle();
  } catch (error) {
    await stop();
    throw error;
  } finally {
    options.signal?.removeEventListener('abort', stop);
  }

  return {
    caughtUp: () => store.lease.caughtUp(),
    webhook: (id) => webhooks.byId.get(id),
    subscribers: (tenant, event) => webhooks.subscribers(tenant, event),
    holds: () => rules.holds,
    cancellations: (tenant, eventId) => rules.cancellations.concerning(tenant, eventId),
    replayedAt: (id) => replays.replayedAt(id, webhooks.byId.get(id)?.tenant),
    isReplayCancelled: (id) => replays.cancelled.has(id),
    health: (id) => webhooks.health.get(id),
    setHealth: (id, health) => store.write([{ kind: HEALTH, id, data: health ?? null }]),

    webhooks: webhooksOf(store, webhooks),
    keys,
    rules,
    replays,
    sourceStart: (topic) => sourceStarts.get(topic),
    fixSourceStart: (topic, offsets) => sourceStarts.fix(topic, offsets),

    onChange(listener) {
      store.listeners.add(listener);
      return () => void store.listeners.delete(listener);
    },
    async sweep() {
      await store.refresh();
      const now = store.now();
      await store.write([...webhooks.leftovers(now), ...keys.leftovers(), ...replays.leftovers(now)]);
    },
    trouble: () => store.follower.trouble(),
    stop,
  };
}
