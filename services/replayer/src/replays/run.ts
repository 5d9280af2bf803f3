import { type Delivery, HooklineError, messageOf, SECOND, sleep } from '@hookline/core';
import { deliveryRecords, sharedCounter } from '@hookline/log';
import type { Replay } from '@hookline/registry';
import { type CandidateBatch, candidatesOf, fateOf } from '@hookline/replays';
import type { Shift } from '../deps.ts';
import { recorded } from '../recorded.ts';
import { Pace } from './pace.ts';
import { Successes } from './successes.ts';

/** The cursor of a replay that has handed everything over. */
export const END = 'end';

/** A crash hands over again what was sent since the last save. */
const SAVE_EVERY_MS = 250;
const RECORDER_WAIT_MS = 5 * SECOND;
/** How long history's word on what is delivered is taken for true. */
const TRUSTED_MS = SECOND;
const LEAST_LOOK_AHEAD = 200;
const HOPELESS = ['BAD_CURSOR', 'SQL_FAILED', 'SQL_REFUSED', 'RECORD_TOO_LARGE'];

/** Hands one replay's deliveries to the dispatcher, from where its stored progress stands. */
export class Run {
  /** Ahead of the stored progress by less than `SAVE_EVERY_MS`, and never ahead of the log. */
  private readonly replay: Replay;
  private stored: Replay;
  private savedAt = 0;
  private saving: Promise<unknown> = Promise.resolve();
  private readonly successes: Successes;
  private readonly counter;

  /** `shift.signal` also aborts when the replay is cancelled. */
  constructor(
    private readonly shift: Shift,
    replay: Replay,
  ) {
    this.stored = replay;
    this.replay = { ...replay };
    this.successes = new Successes(shift);
    const help = 'Deliveries that replays have come to, by what became of them.';
    this.counter = sharedCounter(shift.metrics, 'hookline_replay_deliveries_total', help, 'fate');
  }

  async toEnd(): Promise<void> {
    const { shift, replay } = this;
    // What was dead-lettered or delivered a moment ago belongs in the picture, but no replay depends on the recorder.
    if (!replay.deliveryIds && !shift.history.trouble()) await recorded(shift, RECORDER_WAIT_MS).catch(() => {});
    const onTrouble = (trouble?: string) => {
      if (trouble === undefined || trouble === replay.reason) return;
      replay.reason = trouble;
      this.save().catch(() => {});
    };
    await shift.persist(`run the replay ${replay.id}`, () => this.attempt(), onTrouble);
    // A stop or a cancellation leaves the counts as they really are.
    await this.save().catch((error) => shift.logger.warn({ replay: replay.id }, messageOf(error)));
  }

  private async attempt(): Promise<void> {
    const { shift, replay } = this;
    try {
      if (replay.cursor !== END && replay.state === 'running') await this.walk();
    } catch (error) {
      if (shift.signal.aborted) return;
      if (!(error instanceof HooklineError && HOPELESS.includes(error.code))) throw error;
      shift.logger.error({ replay: replay.id }, `the replay has failed: ${error.message}`);
      Object.assign(replay, { state: 'failed', reason: error.message, finishedAt: shift.clock.now() });
    }
    await this.save();
  }

  private async walk(): Promise<void> {
    const { shift, replay } = this;
    let pace: Pace | undefined;
    for await (const batch of candidatesOf(shift, replay, {
      cursor: replay.cursor,
      bodies: true,
      signal: shift.signal,
    })) {
      pace ??= new Pace(shift.clock.now(), replay.rateLimit);
      if (!(await this.send(batch, pace))) return;
    }
    Object.assign(replay, { cursor: END, reason: null, total: reached(replay) });
    if (replay.replayed === 0) Object.assign(replay, { state: 'done', finishedAt: shift.clock.now() });
  }

  /** False when it must not go on. */
  private async send({ candidates, removed, cursorAfter }: CandidateBatch, pace: Pace): Promise<boolean> {
    const { shift, replay } = this;
    const { clock, log, registry } = shift;
    // A scan says what is delivered, but it reads ahead, so its word is fresh only at full speed.
    const fresh = candidates[0]?.lastSuccessAt !== undefined && replay.rateLimit === undefined;
    let checkedAt = fresh ? clock.now() : Number.NEGATIVE_INFINITY;
    let checkedTo = candidates.length;
    let next = 0;
    do {
      if (pace.waitMs(clock.now()) > 0) await sleep(clock, pace.waitMs(clock.now()), shift.signal);
      if (next >= checkedTo || clock.now() - checkedAt > TRUSTED_MS) {
        checkedTo = next + Math.max(LEAST_LOOK_AHEAD, 2 * Math.ceil(replay.rateLimit ?? candidates.length));
        await this.successes.update(candidates.slice(next, checkedTo));
        checkedAt = clock.now();
      }
      await registry.caughtUp();
      await this.saving;
      if (shift.signal.aborted || !this.isOurs()) return false;

      const counts = { replayed: 0, skipped: 0, excluded: 0, expired: next === 0 ? removed : 0 };
      const deliveries: Delivery[] = [];
      const now = clock.now();
      for (const quota = pace.quota(now); deliveries.length < quota && next < checkedTo; next++) {
        const candidate = candidates[next];
        if (!candidate) break;
        const fate = fateOf(registry, replay, candidate);
        if (typeof fate === 'string') counts[fate]++;
        else counts.replayed = deliveries.push(fate);
      }
      if (deliveries.length > 0) await log.append(deliveryRecords(log, shift.topics.backlog, deliveries));
      pace.spend(deliveries.length, now);

      for (const fate of ['replayed', 'skipped', 'excluded', 'expired'] as const) {
        replay[fate] += counts[fate];
        this.counter.inc({ fate }, counts[fate]);
      }
      Object.assign(replay, {
        cursor: cursorAfter(next),
        reason: null,
        total: Math.max(replay.total, reached(replay)),
      });
      if (clock.now() + pace.waitMs(clock.now()) - this.savedAt >= SAVE_EVERY_MS) await this.save();
    } while (next < candidates.length);
    return true;
  }

  /** A process that lost the election without hearing of it finds that another has moved the cursor. */
  private isOurs(): boolean {
    const { cursor, state } = this.shift.registry.replays.get(this.replay.id) ?? {};
    return (cursor === this.stored.cursor || cursor === this.replay.cursor) && state !== 'done' && state !== undefined;
  }

  private save(): Promise<void> {
    const { registry, clock } = this.shift;
    const saved = this.saving.then(async () => {
      const progress = { ...this.replay };
      const same = (['cursor', 'state', 'reason'] as const).every((field) => progress[field] === this.stored[field]);
      if (same || !this.isOurs()) return;
      await registry.replays.saveProgress(progress.id, progress);
      this.stored = progress;
      this.savedAt = clock.now();
    });
    this.saving = saved.catch(() => {});
    return saved;
  }
}

const reached = ({ replayed, skipped, excluded, expired }: Replay) => replayed + skipped + excluded + expired;
