import { type AuditFact, newId, SECOND, within } from '@hookline/core';
import { factRecords, keepTrying } from '@hookline/log';
import type { ApiDeps } from '../deps.ts';

const ANSWER_WAIT_MS = 2 * SECOND;

export interface AuditedAct {
  action: string;
  subject: string;
  tenant?: string | null;
  /** Never a secret. */
  detail?: object;
}

/** Writes who changed what to the attempts topic, from which it reaches history like any other fact. */
export class AuditTrail {
  private readonly stopping = new AbortController();
  private readonly writing = new Set<Promise<unknown>>();

  constructor(private readonly deps: Pick<ApiDeps, 'log' | 'topics' | 'clock' | 'logger'>) {}

  /**
   * The change has been made by now, so a log that has just gone down must not turn its answer into a failure: the write
   * is then tried again behind the answer.
   */
  async record(key: { id: string }, acts: AuditedAct | AuditedAct[]): Promise<void> {
    const { log, topics, clock, logger } = this.deps;
    const at = clock.now();
    const facts = [acts].flat().map(
      ({ action, subject, tenant, detail = {} }): AuditFact => ({
        kind: 'audit',
        id: newId('aud', at),
        at,
        keyId: key.id,
        action,
        subject,
        tenant: tenant ?? '',
        detail: JSON.stringify(detail),
      }),
    );
    if (facts.length === 0) return;
    const trying = { clock, logger, what: 'write the audit trail', signal: this.stopping.signal };
    const write = keepTrying(trying, () => log.append(factRecords(log, topics, facts, at))).then((written) => {
      if (!written) logger.error({ facts }, 'stopping before these entries reached the audit trail');
      this.writing.delete(write);
    });
    this.writing.add(write);
    await within(clock, ANSWER_WAIT_MS, write);
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await Promise.all(this.writing);
  }
}
