import type { Status, TopicStatus, Webhook } from '@hookline/wire';
import { connect } from '../client/connect.ts';
import { HOLD_COLUMNS } from '../deliveries/holds.ts';
import type { CommonOptions } from '../program/read-options.ts';
import { colors } from '../terminal/colors.ts';
import { inert } from '../terminal/inert.ts';
import { answer, counted, print } from '../terminal/print.ts';
import { type Columns, loose, printTable } from '../terminal/table.ts';
import { localTime, roughly } from '../terminal/times.ts';

const ago = (at: string | null) => at && roughly(Date.now() - Date.parse(at));

const TOPIC_COLUMNS: Columns<TopicStatus> = {
  TOPIC: ({ topic }) => topic,
  RECORDS: ({ waiting }) => waiting,
  OLDEST: ({ oldestAt }) => ago(oldestAt),
  OVERDUE: ({ overdueMs }) => (overdueMs > 0 ? { text: roughly(overdueMs), tone: 'yellow' } : null),
};

const FAILING_COLUMNS: Columns<Webhook> = {
  WEBHOOK: ({ id }) => id,
  TENANT: ({ tenant }) => tenant,
  'FAILING FOR': ({ failingSince }) => ago(failingSince),
  URL: ({ url }) => loose(url),
  REASON: ({ failingReason }) => loose(failingReason),
};

export async function status(options: CommonOptions): Promise<void> {
  const found = await connect(options).call('getStatus');
  answer(options, found, () => printStatus(found));
}

function printStatus({
  topics,
  oldestOverdue: overdue,
  failing,
  failingCount,
  holds,
  history,
  troubles,
}: Status): void {
  if (troubles.length > 0) print(...troubles.map((trouble) => colors.red(inert(trouble))), '');
  if (topics.length > 0) {
    printTable(TOPIC_COLUMNS, topics);
    print(
      '',
      overdue
        ? `The oldest overdue record is ${roughly(overdue.overdueMs)} late, in ${overdue.topic}.`
        : 'Nothing is overdue.',
    );
  }
  if (!history.available) print(colors.yellow('History is down. Deliveries go on, and are recorded when it is back.'));
  if (history.wholeSince) print(`This history lacks what happened before ${localTime(history.wholeSince)}.`);

  if (failingCount === 0)
    print(
      'No webhook has failed for long enough to raise an alert. For recent failures: deliveries list --status retrying',
    );
  else {
    print('', colors.red(`Failing: ${counted(failingCount, 'webhook')}`));
    printTable(FAILING_COLUMNS, failing);
  }
  if (holds.length === 0) print('Nothing is held.');
  else {
    print('', colors.yellow(`In force: ${counted(holds.length, 'hold')}`));
    printTable(HOLD_COLUMNS, holds);
  }
}
