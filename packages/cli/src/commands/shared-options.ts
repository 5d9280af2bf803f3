/** Flags that several commands take, so that each is spelled and explained once. */

export const PAGING = {
  '--limit <n>': 'How many to show, newest first (default: 50)',
  '--all': 'Show every one',
  '--cursor <cursor>': 'Go on where an earlier list ended',
};

export const TENANT = { '--tenant <name>': "Only this tenant's" };
export const WEBHOOK = { '--webhook <id>': "Only this webhook's" };
export const TYPE = { '--event <type>': 'Only this type, or a prefix such as "sms.*"' };

export const WINDOW = {
  '--from <time>': 'From this time: 2h, 01:10, 2026-01-05, "2026-01-05 10:00" or RFC 3339',
  '--to <time>': 'Up to, not including, this time',
};

export const SCOPE = { ...TENANT, ...WEBHOOK, ...TYPE, '--event-id <id>': "Only this event's", ...WINDOW };

export const DELIVERY_FILTER = {
  ...SCOPE,
  '--status <status>...': 'Any of pending, retrying, delivered, undelivered, gone, cancelled',
  '--code <code>': 'Such as WEBHOOK_TIMEOUT, of the delivery or of its last attempt',
};

export const TOPIC_RANGE = {
  ...WINDOW,
  '--partition <n>': 'The partition, when the topic has several',
  '--from-offset <n>': 'From this offset',
  '--to-offset <n>': 'Up to and including this offset',
};

export const DRY_RUN = { '--dry-run': 'Only count, and change nothing' };
export const YES = { '-y, --yes': 'Do not ask first' };
export const NO_WAIT = { '--no-wait': 'Return once it has been accepted' };
export const OUTPUT = { '-o, --output <file>': 'Write to this file, not to standard output' };

export const REPLAYING = {
  ...DRY_RUN,
  '--rate-limit <rate>': 'At most this many deliveries a second',
  ...YES,
  ...NO_WAIT,
};
