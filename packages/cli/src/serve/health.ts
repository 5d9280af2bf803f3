import type { Checked } from '@hookline/core';

import type { Role } from '../settings/kinds.ts';

const HISTORY_SIDE = ['history', 'recorder', 'replayer'];

export type Phase = 'starting' | 'running' | 'stopping';

export interface Readiness {
  /** `degraded` still takes and delivers events, so it answers 200 and stays in a load balancer. */
  status: 'ready' | 'degraded' | 'unready' | Exclude<Phase, 'running'>;
  troubles: string[];
}

/** What `/readyz` answers from: the process's phase, and each part's own word. */
export class Health {
  phase: Phase = 'starting';
  readonly #parts: { name: string; part: Checked; essential: boolean }[] = [];

  constructor(private readonly roles: ReadonlySet<Role>) {}

  /** A part's trouble makes the process unready, unless it is on the side of history and events still flow here. */
  watch(name: string, part: Checked): void {
    const carriesEvents = [...this.roles].some((role) => !HISTORY_SIDE.includes(role));
    this.#parts.push({ name, part, essential: !(carriesEvents && HISTORY_SIDE.includes(name)) });
  }

  readiness(): Readiness {
    const found = this.#parts.flatMap(({ name, part, essential }) => {
      const trouble = part.trouble();
      return trouble === undefined ? [] : [{ text: `${name}: ${trouble}`, essential }];
    });
    const troubles = found.map(({ text }) => text);
    if (this.phase !== 'running') return { status: this.phase, troubles };
    if (found.some(({ essential }) => essential)) return { status: 'unready', troubles };
    return { status: troubles.length > 0 ? 'degraded' : 'ready', troubles };
  }
}

export const isReady = ({ status }: Readiness): boolean => status === 'ready' || status === 'degraded';
