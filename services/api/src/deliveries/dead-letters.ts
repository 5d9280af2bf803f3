import { type ListedDeadLetter, listDeadLetters } from '@hookline/replays';
import type * as wire from '@hookline/wire';
import type { Context, SomeHandlers } from '../http/call.ts';
import { shownPage, timeText } from '../http/shown.ts';

function shownDeadLetter({ id, replayId, ...letter }: ListedDeadLetter): wire.DeadLetter {
  return {
    deliveryId: id,
    ...letter,
    lastAttemptCode: letter.lastAttemptCode ?? null,
    createdAt: timeText(letter.createdAt),
    deadLetteredAt: timeText(letter.deadLetteredAt),
  };
}

export function deadLetterHandlers(context: Context) {
  return {
    async listDeadLetters({ access, query: { tenant, webhook, limit, cursor, ...range } }) {
      const filter = access.confine({ tenant, webhook });
      return shownPage(await listDeadLetters(context, { range, filter, limit, cursor }), shownDeadLetter);
    },
  } satisfies SomeHandlers;
}
