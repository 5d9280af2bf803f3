import { type Clock, SECOND, within } from '@hookline/core';
import type { History, ReplayOutcomes } from '@hookline/history';
import type { Replay } from '@hookline/registry';
import type * as wire from '@hookline/wire';
import type { Access } from '../access/access.ts';
import { shownFilter, timeOrNull, timeText } from '../http/shown.ts';

const OUTCOMES_WAIT_MS = 3 * SECOND;

export const NO_OUTCOMES: ReplayOutcomes = { retrying: 0, delivered: 0, undelivered: 0, gone: 0, cancelled: 0 };

/** A replay of dead letters runs without history, so its progress must show without it too. */
export function outcomesOf({ history, clock }: { history: History; clock: Clock }, replays: Replay[]) {
  return within(clock, OUTCOMES_WAIT_MS, history.replayOutcomes(replays.map(({ id }) => id))).catch(() => undefined);
}

export function shownReplay(access: Access, replay: Replay, outcomes: ReplayOutcomes | undefined): wire.Replay {
  const { id, state, total, replayed, skipped, excluded, expired } = replay;
  const attempted = Object.values(outcomes ?? {}).reduce((sum: number, count) => sum + Number(count), 0);
  return {
    id,
    state,
    tenant: replay.tenant ?? null,
    filter: replay.filter ? shownFilter(replay.filter) : null,
    dlq: replay.dlq ? shownFilter(replay.dlq) : null,
    ids: replay.deliveryIds ? [...replay.deliveryIds] : null,
    rateLimit: replay.rateLimit ?? null,
    total,
    replayed,
    skipped,
    excluded,
    expired,
    outcomes: outcomes ? { pending: Math.max(0, replayed - attempted), ...outcomes } : null,
    error: replay.reason && (access.seesTroubles ? replay.reason : 'Hookline is in trouble; its operator can see why'),
    createdAt: timeText(replay.createdAt),
    finishedAt: timeOrNull(replay.finishedAt),
  };
}
