export const DELIVERY_STATUSES = ['pending', 'retrying', 'delivered', 'undelivered', 'gone', 'cancelled'] as const;
export type DeliveryStatus = (typeof DELIVERY_STATUSES)[number];

/** Why one attempt failed. */
export const ATTEMPT_CODES = ['WEBHOOK_REJECTED', 'WEBHOOK_TIMEOUT', 'WEBHOOK_UNREACHABLE'] as const;
export type AttemptCode = (typeof ATTEMPT_CODES)[number];

/** Why a delivery is in the dead-letter log. */
export const DEAD_LETTER_CODES = ['WEBHOOK_EXHAUSTED', 'WEBHOOK_DISABLED'] as const;
export type DeadLetterCode = (typeof DEAD_LETTER_CODES)[number];

export const CODES = [...ATTEMPT_CODES, ...DEAD_LETTER_CODES] as const;
export type Code = (typeof CODES)[number];
